//! The ways to install the product, each tried away from the checkout by someone who is not root.

mod cargo_install;
mod service;
mod tarball;

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::install::user::User;
use crate::support::{self, Server};

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Somebody who need not wait for an install.
fn user_with_toolchain() -> User {
    let user = User::unprivileged();
    user.receive(&support::toolchain_root(), "cache/toolchains/clang-21");
    user
}

/// `program` with nothing in its environment but a home: no Rust, Node.js or other program.
fn bare(user: &User, program: &Path) -> Command {
    let mut command = user.run(program);
    command
        .env_clear()
        .env("HOME", user.home.path())
        .env("PATH", user.path("nothing"))
        .env("OFFLOAD_EXPLORER_CACHE", user.path("cache"));
    command
}

fn serve(user: &User, command: Command, options: &[&str]) -> Server {
    let prepared = user.path("prepared");
    let own = ["--no-warm-up", "--prepared-dir", prepared.to_str().unwrap()];
    Server::from_command(command, &[options, &own].concat())
}

#[track_caller]
fn is_a_playground(server: &Server) {
    let page = String::from_utf8(server.get("/").body).unwrap();
    assert!(page.contains("<title>Offload Explorer"), "{page}");
    for script in ["/start.js", "/app.js", "/editor.js", "/style.css"] {
        assert_eq!(server.get(script).status, 200, "{script}");
    }
    for wasm in ["/app_bg.wasm", "/reader_bg.wasm"] {
        assert!(server.get(wasm).body.starts_with(b"\0asm"), "{wasm}");
    }
    assert!(server.get("/api/v1/lessons").json()[0]["id"].is_string());

    let request = json!({
        "language": "cuda",
        "source": "__global__ void twice(float *p) { *p *= 2; }",
        "archs": ["sm_80", "gfx90a"],
        "flags": "-O3",
    });
    let report = server.compile(request.clone());
    for (index, code) in ["st.global", "s_endpgm"].into_iter().enumerate() {
        let raw = report["targets"][index]["asm"]["raw"].as_str();
        assert!(raw.is_some_and(|raw| raw.contains(code)), "{report}");
    }
    let link = server.post("/api/v1/links", &request).json();
    let id = link["id"].as_str().unwrap_or_else(|| panic!("{link}"));
    assert_eq!(server.get(&format!("/s/{id}")).status, 200);
}
