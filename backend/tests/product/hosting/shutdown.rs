//! SIGTERM and SIGINT.

use std::io::Write;
use std::net::TcpStream;

use rustix::process::Signal;

use super::{Hosted, KERNEL, request, rest};
use crate::support::{ENDLESS_SOURCE, eventually};

fn exit_code(server: &mut Hosted) -> Option<i32> {
    let process = &mut server.server.process;
    eventually("the server's end", || process.try_wait().unwrap()).code()
}

#[test]
fn work_in_flight_is_finished_and_idle_connections_are_not_waited_for() {
    let mut server = Hosted::with(&["--client-timeout", "600", "--shutdown-timeout", "600"]);
    let body = request(KERNEL).to_string();
    let idle = server.connect();
    let mut sharing = server.open(&format!(
        "POST /api/v1/links HTTP/1.1\r\nhost: localhost\r\nexpect: 100-continue\r\n\
         content-length: {}\r\n\r\n",
        body.len()
    ));
    // The server has begun on it, and asks for the body.
    sharing.peek(&mut [0]).unwrap();
    server.signal(Signal::TERM);
    assert_eq!(rest(idle), "");
    assert!(TcpStream::connect(&server.url["http://".len()..]).is_err());
    sharing.write_all(body.as_bytes()).unwrap();
    let answer = rest(sharing);
    assert!(
        answer.contains("200 OK") && answer.contains("/s/"),
        "{answer}"
    );
    assert_eq!(exit_code(&mut server), Some(0));
}

#[test]
fn readiness_ends_first_and_a_second_signal_ends_all() {
    let mut server = Hosted::with(&["--shutdown-delay", "600"]);
    assert_eq!(server.get("/readyz").status, 200);
    server.signal(Signal::INT);
    server.await_log("Shutting down");
    assert_eq!(
        ["/readyz", "/healthz"].map(|it| server.get(it).status),
        [503, 200]
    );
    assert_eq!(server.compile(request(KERNEL))["targets"][0]["ok"], true);

    // A browser is given a page that asks again, for any refusal that passes.
    let page = server.ask("/readyz", &[("accept", "text/html")]);
    assert_eq!(
        (page.status, &page.headers["refresh"]),
        (503, &page.headers["retry-after"])
    );
    assert!(String::from_utf8_lossy(&page.body).contains("shutting down. This page tries again"));

    server.signal(Signal::INT);
    assert_eq!(exit_code(&mut server), Some(1));
}

#[test]
fn a_runaway_is_cut_off_at_the_timeout() {
    let mut server = Hosted::with(&["--shutdown-timeout", "1", "--time-limit", "600"]);
    let _runaway = server.begin(&request(ENDLESS_SOURCE));
    let compiler = eventually("a compiler", || server.compilers().pop());
    server.signal(Signal::TERM);
    assert_eq!(exit_code(&mut server), Some(1));
    assert!(
        server
            .log()
            .contains("cut off at the --shutdown-timeout: 1")
    );
    let is_gone = || {
        std::fs::read(format!("/proc/{compiler}/cmdline"))
            .unwrap_or_default()
            .is_empty()
    };
    eventually("the compiler's end", || is_gone().then_some(()));
}
