//! Flags, variables and the file.

use std::fs;

use tempfile::tempdir;

use super::{BEARER, Hosted, KERNEL, TOKEN, request, said};
use crate::support::{self, Server};

#[test]
fn a_flag_counts_before_a_variable_and_that_before_the_file() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("server.toml");
    let text = "\u{feff}public_url = 'http://file.example'\r\naccess-token-file = 'absent'\r\n\
        Log-Requests = true\r\ntrusted-proxy = ['127.0.0.1', '::1']\r\nlink-rate = 0\r\n";
    fs::write(&file, text).unwrap();
    let flag = ["--public-url", "http://flag.example"];
    for (variable, flags, host) in [
        ("", &[][..], "file"),
        (" http://variable.example\r", &[], "variable"),
        ("http://variable.example", &flag, "flag"),
    ] {
        let mut command = support::command();
        command.env("OFFLOAD_EXPLORER_CONFIG", &file).envs([
            ("OFFLOAD_EXPLORER_PUBLIC_URL", variable),
            ("OFFLOAD_EXPLORER_ACCESS_TOKEN", TOKEN),
            // Those of other commands, and those that Kubernetes adds for services.
            ("OFFLOAD_EXPLORER_SERVER", "http://other.example"),
            ("OFFLOAD_EXPLORER_APT_SUITE", "trixie"),
            ("OFFLOAD_EXPLORER_SERVICE_HOST", "10.0.0.1"),
            ("OFFLOAD_EXPLORER_SERVICE_PORT_HTTP", "80"),
            ("OFFLOAD_EXPLORER_PORT", "tcp://10.0.0.1:80"),
            ("OFFLOAD_EXPLORER_DB_PORT_5432_TCP_ADDR", "10.0.0.2"),
        ]);
        let server = Hosted::from_command(command, flags);
        server.await_log(&format!("http://{host}.example"));
        let forwarded = ("x-forwarded-for", "192.0.2.1");
        assert_eq!(server.ask("/link.css", &[BEARER, forwarded]).status, 200);
        assert_eq!(server.get("/link.css").status, 401);
        server.await_log("address=192.0.2.1");
    }
}

#[test]
fn links_finds_the_store_through_the_servers_settings() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("server.toml");
    fs::write(&file, "data-dir = 'kept'\nplain = true\nno-warm-up = true").unwrap();
    let file = file.to_str().unwrap();
    let link = Server::with(&["--config", file]).post("/api/v1/links", &request(KERNEL));
    let id = link.json()["id"].as_str().unwrap().to_owned();

    let (mut by_file, mut by_variable) = (support::command(), support::command());
    by_file.args(["links", "export", "--config", file]);
    by_variable.args(["links", "export"]);
    by_variable.env("OFFLOAD_EXPLORER_DATA_DIR", folder.path().join("kept"));
    for mut command in [by_file, by_variable] {
        let output = said(&command.output().unwrap());
        assert!(output.contains(&id), "{output}");
    }
}

#[test]
fn mistakes_are_named_at_start_and_secrets_are_not() {
    let folder = tempdir().unwrap();
    let check = |flags: &str, variable: &str, file: &str, named: &str| {
        fs::write(folder.path().join("s.toml"), file).unwrap();
        let mut command = support::command();
        command.args(["serve", "--config", "s.toml"]);
        command.args(flags.split_whitespace());
        // With no cache folder to write to, a mistake that slips through still starts no server.
        command.env("OFFLOAD_EXPLORER_CACHE", "s.toml/cache");
        if let Some((name, value)) = variable.split_once('=') {
            command.env(format!("OFFLOAD_EXPLORER_{name}"), value);
        }
        let output = command.current_dir(folder.path()).output().unwrap();
        let said = said(&output);
        assert!(said.contains(named) && !said.contains("hunter"), "{said}");
        assert_eq!(output.status.success(), flags == "--help");
    };
    for (flags, named) in [
        ("--listen 0.0.0.0:0", "takes --public-url"),
        ("--listen 8080", "such as 127.0.0.1:8080"),
        (
            "--public-url https://a.example/gpu",
            "a path is not supported",
        ),
        ("--public-url a.example", "like https://"),
        ("--trusted-proxy nginx", "10.0.0.0/8"),
        ("--access-token hunter2", "8 to 1024"),
        (
            "--access-token-file absent",
            "cannot read the access token in absent",
        ),
    ] {
        check(flags, "", "", named);
    }
    for (variable, named) in [
        (
            "ACESS_TOKEN=hunter22",
            "did you mean OFFLOAD_EXPLORER_ACCESS_TOKEN?",
        ),
        ("ACCESS_TOKEN=", "the access token is empty"),
        ("PORT=80", "OFFLOAD_EXPLORER_PORT is not a setting"),
        (
            "TIME_LIMIT=0",
            "OFFLOAD_EXPLORER_TIME_LIMIT has a bad value: 0 is not in 1..=3600",
        ),
        ("LOG_FORMAT=xml", "one of text, json"),
        (
            "PLAIN=maybe",
            "OFFLOAD_EXPLORER_PLAIN must be true or false",
        ),
    ] {
        check("", variable, "", named);
    }
    for (file, named) in [
        (
            "\nlisten-on = 1",
            "`listen-on` at s.toml:2 is not a setting; did you mean `listen`?",
        ),
        (
            "link-rate = 'many'",
            "`link-rate` at s.toml:1 has a bad value",
        ),
        ("listen = ['a', 'b']", "must be a string"),
        ("\n\naccess-token = hunter22", "s.toml:3 is not TOML"),
        (
            "access-token = 'hunter22'\naccess-token-file = 'f'",
            "not both",
        ),
    ] {
        check("", "", file, named);
    }
    check("--help", "ACCESS_TOKEN=hunter22", "", "--access-token");
    check(
        "--help",
        "DATABASE_URL=postgres://a:hunter22@b/c",
        "",
        "--config",
    );
}
