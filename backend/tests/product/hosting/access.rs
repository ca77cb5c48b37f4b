//! Public addresses, proxies, the token and the rate of links.

use std::fs;

use data_encoding::BASE64;

use super::{BEARER, Hosted, KERNEL, TOKEN, detail, rest, said};
use crate::support;

const PUBLIC: &str = "https://offload.example";

#[test]
fn the_public_url_makes_links_and_decides_hosts_and_origins() {
    let server = Hosted::with(&[
        "--public-url",
        "HTTPS://Offload.Example:443/",
        "--trusted-proxy",
        "127.0.0.0/8",
    ]);
    let link = server
        .share(&[("host", "replicas"), ("origin", PUBLIC)])
        .json();
    assert_eq!(
        link["url"],
        format!("{PUBLIC}/s/{}", link["id"].as_str().unwrap())
    );
    assert_eq!(link["local"], false);

    let (public, internal) = (("host", "offload.example"), ("host", "a.internal:8080"));
    for (path, headers, status) in [
        ("/link.css", &[public, ("origin", PUBLIC)][..], 200),
        ("/link.css", &[("host", "10.1.2.3:8080")], 200),
        ("/link.css", &[("origin", server.url.as_str())], 200),
        (
            "/link.css",
            &[internal, ("x-forwarded-host", public.1)],
            200,
        ),
        ("/link.css", &[internal], 403),
        (
            "/link.css",
            &[("host", "offload.example.other.example")],
            403,
        ),
        (
            "/link.css",
            &[public, ("origin", "http://offload.example")],
            403,
        ),
        ("/link.css", &[public, ("origin", "null")], 403),
        ("/readyz", &[internal], 200),
        ("/metrics", &[internal], 200),
    ] {
        assert_eq!(server.ask(path, headers).status, status, "{headers:?}");
    }
}

#[test]
fn only_a_trusted_proxy_is_believed() {
    let forwarded = [
        ("x-forwarded-for", "192.0.2.1, 192.0.2.2"),
        ("x-forwarded-proto", "https"),
    ];
    for (proxy, address, scheme) in [
        ("127.0.0.1", "192.0.2.2", "https://"),
        ("192.0.2.0/24", "127.0.0.1", "http://"),
    ] {
        let server = Hosted::with(&["--trusted-proxy", proxy, "--log-requests"]);
        let link = server.share(&forwarded).json();
        assert!(link["url"].as_str().unwrap().starts_with(scheme), "{link}");
        server.await_log(&format!("address={address}\n"));
    }
}

#[test]
fn a_token_keeps_all_but_the_probes_private() {
    let server = Hosted::with(&["--access-token", TOKEN]);
    assert_eq!(server.share(&[]).status, 401);
    let link = server.share(&[BEARER]).json();
    let id = link["id"].as_str().unwrap();
    let basic = format!("basic {}", BASE64.encode(format!("x:{TOKEN}").as_bytes()));
    for path in [
        "/link.css".into(),
        "/metrics".into(),
        "/api/v1/lessons".into(),
        "/api/v1/openapi.json".into(),
        format!("/s/{id}"),
        format!("/s/{id}/embed"),
        format!("/s/{id}/preview.png"),
        format!("/api/v1/links/{id}"),
        format!("/api/v1/links/{id}/exports/markdown"),
    ] {
        let shown = [BEARER.1, &basic, &BEARER.1[..20], "Bearer", "Basic eDo="];
        let statuses = shown.map(|it| server.ask(&path, &[("authorization", it)]).status);
        assert_eq!(statuses, [200, 200, 401, 401, 401], "{path}");
        let refusal = server.get(&path);
        assert!(detail(&refusal).contains("Bearer"));
        assert!(refusal.headers.contains_key("www-authenticate"));
    }
    let statuses = ["/healthz", "/readyz", "/", "/s/unknown"].map(|it| server.get(it).status);
    assert_eq!(statuses, [200, 200, 401, 401]);
    // The refusal reaches a client that is still sending.
    let large = server.send("POST", "/api/v1/compile", &[], &vec![b' '; 12 << 20]);
    assert_eq!(large.status, 401);
}

#[test]
fn signing_in_gives_a_cookie_for_every_server_with_that_token() {
    let server = Hosted::with(&["--access-token", TOKEN, "--public-url", PUBLIC]);
    let submit = |path: &str, token: &str| {
        let token: String = url::form_urlencoded::byte_serialize(token.as_bytes()).collect();
        rest(server.open(&format!(
            "POST {path} HTTP/1.1\r\nhost: offload.example\r\naccept: text/html\r\n\
             content-type: application/x-www-form-urlencoded\r\nconnection: close\r\n\
             content-length: {}\r\n\r\ntoken={token}",
            token.len() + 6
        )))
    };
    let wrong = submit("/", "guessed-it");
    assert!(wrong.starts_with("HTTP/1.1 401") && wrong.contains("not this server's token"));
    assert!(!wrong.contains("set-cookie") && !wrong.contains("guessed-it"));
    assert!(submit("//other.example/", TOKEN).contains("location: /other.example/\r\n"));

    let answer = submit("/s/abc?x=1", &format!(" {TOKEN}\n"));
    assert!(answer.contains("location: /s/abc?x=1\r\n"), "{answer}");
    let cookie = answer
        .lines()
        .find_map(|it| it.strip_prefix("set-cookie: "));
    let (cookie, attributes) = cookie.unwrap().split_once("; ").unwrap();
    assert!(attributes.ends_with("HttpOnly; SameSite=Lax; Secure") && !cookie.contains(TOKEN));
    let cookies = format!("other=1; {cookie}");
    for (token, status) in [(TOKEN, 200), ("a-new-token", 401)] {
        let other = Hosted::with(&["--access-token", token]);
        assert_eq!(
            other.ask("/link.css", &[("cookie", &cookies)]).status,
            status
        );
    }
}

#[test]
fn links_have_a_rate_for_each_client_and_each_address() {
    let server = Hosted::with(&["--link-rate", "1", "--trusted-proxy", "127.0.0.1"]);
    // These are counted and then found empty, so that no compile lets the minute pass.
    let ask = |address, name: &str| {
        let headers = [("x-forwarded-for", address), ("offload-client", name)];
        server.send("POST", "/api/v1/links", &headers, b"")
    };
    let refusal = |address, name: &dyn Fn(u32) -> String| {
        assert_eq!(ask(address, &name(0)).status, 400);
        let mut replies = (1..100).map(|it| ask(address, &name(it)));
        let refusal = replies.find(|it| it.status == 429).unwrap();
        let seconds = refusal.headers["retry-after"].to_str().unwrap();
        assert!((1..=60).contains(&seconds.parse().unwrap()));
        detail(&refusal)
    };
    assert!(refusal("192.0.2.1", &|_| "same".into()).contains("one client is 1 a minute"));
    assert!(refusal("192.0.2.1", &|it| it.to_string()).contains("one address is 10 a minute"));
    assert_eq!(ask("192.0.2.2", "same").status, 400);
}

#[test]
fn share_sends_the_token_and_waits_when_it_is_told_to() {
    let server = Hosted::with(&["--access-token", TOKEN, "--link-rate", "20"]);
    let folder = server.data.path();
    fs::write(folder.join("k.cu"), KERNEL).unwrap();
    fs::write(folder.join("token"), format!("\u{feff}{TOKEN}\r\n")).unwrap();
    let share = |token: Option<(&str, &str)>| {
        let mut command = support::command();
        command.args(["share", "k.cu", "--arch", "sm_80", "--server", &server.url]);
        said(&command.envs(token).current_dir(folder).output().unwrap())
    };
    assert!(share(None).contains("it is private"));
    let wrong = share(Some(("OFFLOAD_EXPLORER_ACCESS_TOKEN", "guessed-it")));
    assert!(wrong.contains("not this server's access token"), "{wrong}");

    // On a slow machine, the server may have a link to spare again by the time it is asked.
    let output = support::eventually("a pause", || {
        while server.send("POST", "/api/v1/links", &[BEARER], b"").status != 429 {}
        let output = share(Some(("OFFLOAD_EXPLORER_ACCESS_TOKEN_FILE", "token")));
        output.contains("Trying again in").then_some(output)
    });
    assert!(
        output.starts_with(&format!("{}/s/", server.url)),
        "{output}"
    );
    assert_eq!(output.matches("Trying again").count(), 1);
}
