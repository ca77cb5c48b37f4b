try {
  const { default: start } = await import("./app.js");
  await start();
} catch (error) {
  const message = document.createElement("p");
  message.className = "unavailable";
  message.textContent = `Offload Explorer could not start (${error}). Reload to try again.`;
  // A link stays readable.
  document.body.replaceChildren(message, ...document.querySelectorAll(".static-link"));
}
