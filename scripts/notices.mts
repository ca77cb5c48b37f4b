// Prints the licences of the crates and npm packages in the binary, each text once.
// It runs in the project's folder, and its argument is a folder to work in.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Package {
  name: string;
  version: string;
  license?: string;
  authors?: string[];
  folder: string;
}

const run = (program: string, options: string, cwd?: string) =>
  execFileSync(program, options.split(" "), { cwd, encoding: "utf8", maxBuffer: 1 << 28 });

/** What `roots` link on `target`. Macros and build scripts leave no code of their own. */
function crates(roots: string, target: string): Package[] {
  type Crate = Omit<Package, "folder"> & { source: string | null; manifest_path: string };
  const { packages }: { packages: Crate[] } = JSON.parse(
    run("cargo", `metadata --locked --format-version 1 --filter-platform ${target}`),
  );
  const linked = run(
    "cargo",
    `tree --locked --edges normal,no-proc-macro --prefix none --target ${target} ${roots}`,
  );
  const names = new Set(linked.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return packages
    .filter((it) => it.source && names.has(`${it.name} v${it.version}`))
    .map((it) => ({ ...it, folder: dirname(it.manifest_path) }));
}

/** What the editor bundles. esbuild only does the bundling. */
function editorPackages(scratch: string): Package[] {
  for (const file of ["package.json", "package-lock.json", ".npmrc"]) {
    copyFileSync(join("app/editor", file), join(scratch, file));
  }
  run("npm", "ci --ignore-scripts --omit=dev --prefer-offline --no-audit --no-fund", scratch);
  type Locked = Pick<Package, "version" | "license"> & { dev?: boolean };
  const lock = readFileSync(join(scratch, "package-lock.json"), "utf8");
  const { packages }: { packages: Record<string, Locked> } = JSON.parse(lock);
  return Object.entries(packages)
    .filter(([path, it]) => path && !it.dev && !path.includes("esbuild"))
    .map(([path, it]) => ({
      ...it,
      name: path.replace(/.*node_modules\//, ""),
      folder: join(scratch, path),
    }));
}

/** Also those of the C code and fonts that a crate carries in its folders. */
function* licenceFiles(folder: string, depth = 2): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      if (depth > 0) yield* licenceFiles(path, depth - 1);
    } else if (/^(licen[cs]e|copying|copyright|notice|ofl)(?!.*\.(rs|js|ts)$)/i.test(entry.name)) {
      yield path;
    }
  }
}

const scratch = process.argv[2];
if (!scratch) throw new Error("name a folder to work in");
const holders = new Map<string, Set<string>>();
for (const { name, version, license, authors, folder } of [
  ...crates("--package offload-explorer", "x86_64-unknown-linux-gnu"),
  ...crates(
    "--package offload-explorer-app --package offload-explorer-reader",
    "wasm32-unknown-unknown",
  ),
  ...editorPackages(scratch),
]) {
  const texts = [...licenceFiles(folder)].map((file) => readFileSync(file, "utf8").trim());
  const by = authors?.length ? ` Its authors: ${authors.join(", ")}.` : "";
  for (const text of texts.length ? texts : [`The package has no licence file.${by}`]) {
    holders.getOrInsert(text, new Set()).add(`${name} ${version} (${license})`);
  }
}

console.log(`Offload Explorer's binary holds Rust's standard library (MIT OR Apache-2.0), glyphs drawn
from Noto Sans Mono (SIL Open Font License 1.1), and these packages.`);
for (const [text, names] of holders) {
  console.log(["", "=".repeat(80), ...names, "-".repeat(80), text].join("\n"));
}
