//! A real client of Compiler Explorer, from PyPI.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::{CUDA, HIP, SOURCE, each, sharing_server};
use crate::support::{self, Server};

/// What it prints, on both streams.
fn run(url: &str, folder: &Path, arguments: &[&str]) -> String {
    let output = Command::new(support::cache().join("tools/python/bin/cexpl"))
        .args(["-H", url])
        .args(arguments)
        .env("no_proxy", "*")
        .current_dir(folder)
        .output()
        .expect("scripts/test installs cexpl");
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!printed.contains("Traceback"), "{printed}");
    printed
}

#[test]
fn cexpl_lists_compiles_shares_and_shows_refusals() {
    let (server, folder) = sharing_server();
    fs::write(folder.path().join("twice.cu"), SOURCE).unwrap();
    fs::write(folder.path().join("twice.hip"), SOURCE).unwrap();
    fs::write(folder.path().join("broken.cu"), "int x = y;\n").unwrap();
    let cexpl = |arguments: &[&str]| run(&server.url, folder.path(), arguments);
    let prints = |arguments: &[&str], wanted: &[&str]| {
        let printed = cexpl(arguments);
        assert!(wanted.iter().all(|it| printed.contains(it)), "{printed}");
        printed
    };

    assert_eq!(cexpl(&["--list-langs"]), "cuda - CUDA C++\nhip - HIP\n");
    let listed = prints(&["--list-compilers", "hip"], &[HIP, "hip-clang-21-sm_80"]);
    assert!(!listed.contains(CUDA));

    let ours = server.compile(json!({"language": "cuda", "source": SOURCE, "flags": "-O1"}));
    let lines = each(&ours["targets"][0]["asm"]["lines"], "text");
    let listing = lines.join("\n") + "\n";
    let stderr = ours["targets"][0]["stderr"].as_str().unwrap();
    let printed = cexpl(&["--cflags=-O1", "twice.cu"]);
    assert_eq!(printed.replace("STDERR:\n", ""), listing + stderr);
    prints(
        &["--verbose", "--compare", "twice.hip"],
        &[HIP, "--offload-arch=gfx90a", "2 x[0] *= 2;\n", "s_endpgm"],
    );
    prints(&["broken.cu"], &["source.cu:1:9: error: use of undeclared"]);

    let printed = prints(&["--link", "--skip-asm", "--cflags=-O1", "twice.cu"], &[]);
    let start = format!("URL: {}/z/", server.url);
    let id = printed
        .lines()
        .find_map(|it| it.strip_prefix(&start))
        .expect(&printed);
    let link = server.get(&format!("/api/v1/links/{id}")).json();
    assert_eq!(
        each(&link["report"]["targets"][0]["asm"]["lines"], "text"),
        lines
    );

    for arguments in [&["--exec", "twice.cu"][..], &["-e", "-v", "-s", "twice.cu"]] {
        prints(arguments, &["error: Execution is not supported"]);
    }
    prints(&["--cflags=-O3 'open", "twice.cu"], &["is never closed"]);
    prints(&["-c", "g82", "twice.cu"], &["Compiler g82 not found"]);
}

#[test]
fn cexpl_reaches_a_private_server_with_the_token_in_its_address() {
    let server = Server::with(&["--no-warm-up", "--access-token", "the-teams-token"]);
    let list = |url: &str| run(url, Path::new("."), &["--list-langs"]);
    assert!(list(&server.url).contains("Could not list"));
    let with_token = server.url.replace("://", "://me:the-teams-token@");
    assert!(list(&with_token).contains("CUDA C++"));
}
