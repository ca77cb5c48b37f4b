//! Timeouts, and the bound on connections.

use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, prlimit, setrlimit};

use super::{Hosted, request, rest};
use crate::support::{self, ENDLESS_SOURCE, eventually};

const PROBE: &str = "GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n";
const LAST_PROBE: &str = "GET /healthz HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n";

fn upload(bytes: usize) -> String {
    format!("POST /api/v1/compile HTTP/1.1\r\nhost: localhost\r\ncontent-length: {bytes}\r\n\r\n")
}

#[test]
fn slow_and_idle_clients_are_dropped() {
    let server = Hosted::with(&["--client-timeout", "2"]);
    let (silent, idle) = (server.connect(), server.open(PROBE));
    let stalled = server.open(&upload(100));
    thread::scope(|scope| {
        for start in ["GET / HTTP/1.1\r\nx-slow: ".into(), upload(1 << 20)] {
            let mut dripping = server.open(&start);
            scope.spawn(move || {
                eventually("a dripping client dropped", || {
                    dripping.write_all(b"a").err()
                })
            });
        }
        // It asks for more than any buffer holds, and reads nothing.
        let mut deaf = server.connect();
        let ask = b"GET /api/v1/openapi.json HTTP/1.1\r\nhost: localhost\r\n\r\n".repeat(500);
        eventually("a deaf client dropped", || deaf.write_all(&ask).err());
    });
    assert_eq!(rest(silent), "");
    assert!(rest(idle).ends_with("ok\n"));
    let answer = rest(stalled);
    assert!(
        answer.starts_with("HTTP/1.1 408") && answer.contains("1 kB a second"),
        "{answer}"
    );
}

#[test]
fn a_slow_upload_and_a_long_compile_outlast_the_timeout() {
    let server = Hosted::with(&["--client-timeout", "3", "--time-limit", "4"]);
    let (body, padding) = (request(ENDLESS_SOURCE).to_string(), [b' '; 4000]);
    let mut stream = server.open(&upload(body.len() + 40 * padding.len()));
    for _ in 0..40 {
        stream.write_all(&padding).unwrap();
        thread::sleep(Duration::from_millis(100));
    }
    stream.write_all(body.as_bytes()).unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
}

#[test]
fn one_address_gets_half_of_the_connections_and_a_proxy_all() {
    for (proxy, most) in [("192.0.2.1", 4), ("127.0.0.1", 8)] {
        let options = ["--connections", "8", "--client-timeout", "600"];
        let server = Hosted::with(&[&options[..], &["--trusted-proxy", proxy]].concat());
        let mut held: Vec<_> = (0..most).map(|_| server.connect()).collect();
        let refusal = rest(server.connect());
        assert!(refusal.starts_with("HTTP/1.1 503") && refusal.contains("retry-after"));
        let mut last = held.pop().unwrap();
        last.write_all(LAST_PROBE.as_bytes()).unwrap();
        assert!(rest(last).ends_with("ok\n"));
        let is_served = || rest(server.open(LAST_PROBE)).ends_with("ok\n");
        eventually("a free seat", || is_served().then_some(()));
    }
}

#[test]
fn descriptors_are_raised_and_running_out_is_survived() {
    let limit = |current| Rlimit {
        current: Some(current),
        maximum: Some(600),
    };
    let mut command = support::command();
    // SAFETY: one system call.
    unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Nofile, limit(64))?)) };
    let server = Hosted::from_command(command, &[]);
    server.await_log("descriptors=600 connections=300");

    let id = Some(Pid::from_child(&server.process));
    prlimit(id, Resource::Nofile, limit(1)).unwrap();
    let waiting = server.open(LAST_PROBE);
    server.await_log("Too many open files");
    prlimit(id, Resource::Nofile, limit(600)).unwrap();
    assert!(rest(waiting).ends_with("ok\n"));
    assert_eq!(server.log().matches("Too many open files").count(), 1);
}
