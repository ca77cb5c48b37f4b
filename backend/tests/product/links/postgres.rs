//! What only a database across a network can do: be misnamed, be down, hang, and be shared.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};
use std::thread;

use super::{Place, import, numbered, open, request, server, share, text};
use crate::support::postgres::{PASSWORD, Postgres};
use crate::support::{self, Server, eventually};

fn server_at(url: &str) -> Server {
    super::server_with(&["--database-url", url])
}

/// Every way to a link is refused for now, with `cause`, and compiles go on.
#[track_caller]
fn assert_unavailable(server: &Server, id: &str, cause: &str) {
    let paths = [
        "/api/v1/links/ID",
        "/api/v1/links/ID/exports/lit",
        "/s/ID",
        "/s/ID/embed",
        "/s/ID/preview.png",
    ];
    let reads = paths.map(|path| server.get(&path.replace("ID", id)));
    for reply in reads
        .iter()
        .chain([&server.post("/api/v1/links", &request())])
    {
        let said = text(&reply.body);
        assert_eq!(reply.status, 503, "{said}");
        assert!(reply.headers.contains_key("retry-after"));
        assert!(said.contains("database") && said.contains(cause), "{said}");
        assert!(!said.contains("hunter2"));
    }
    assert_eq!(server.compile(request())["targets"][0]["ok"], true);
}

#[test]
fn mistakes_in_the_url_are_named_at_start_without_the_password() {
    for (url, cause) in [
        ("mysql://ada:hunter2@db.invalid/links", "mysql databases"),
        ("host=db.invalid password=hunter2:", "no scheme"),
        ("postgres://ada:hunter2@/links", "empty host"),
        (
            "postgres://ada:hunter2@db.invalid:port/links",
            "invalid port",
        ),
        ("postgres://ada:12/hunter2@db.invalid/links", "%2F"),
        ("postgres:ada:hunter2", "lacks its //"),
        ("postgres://db.invalid/links?pasword=hunter2", "\"pasword\""),
        (
            "postgresql://ada:hunter2@db.invalid/?sslmode=yes",
            "\"yes\"",
        ),
        (
            "POSTGRES://ada:hunter2@db.invalid/?sslrootcert=none",
            "sslrootcert",
        ),
    ] {
        let run = |arguments: &[&str]| {
            let mut command = support::command();
            command.env("OFFLOAD_EXPLORER_DATABASE_URL", url);
            command.args(arguments).output().unwrap()
        };
        let refused = run(&["serve"]);
        let said = text(&refused.stderr);
        assert_eq!(refused.status.code(), Some(2));
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
        for command in [&["serve", "--help"][..], &["links", "export", "--help"]] {
            let help = run(command).stdout;
            assert!(text(&help).contains("--database-url") && !text(&help).contains("hunter2"));
        }
    }
}

#[test]
fn tls_is_used_and_what_keeps_a_server_out_is_in_its_log_at_start() {
    let mut postgres = Postgres::start();
    let (certificate, url) = (postgres.demand_tls(), postgres.url());
    let verified = format!(
        "{url}?sslmode=verify-full&sslrootcert={}",
        certificate.display()
    );
    let server = server_at(&verified.replace("postgres:", "postgresql:"));
    let id = share(&server, &request());
    server.await_log("fsync off");
    assert_eq!(open(&server_at(&url), &id), open(&server, &id));

    for (url, cause) in [
        (
            url.replace(PASSWORD, "hunter2"),
            "password authentication failed",
        ),
        (url.replace("/links", "/postgres"), "permission denied"),
        (url.replace("/links", "/lynx"), "\"lynx\" does not exist"),
        (format!("{url}?sslmode=disable"), "no encryption"),
        (format!("{url}?sslmode=verify-full"), "certificate"),
    ] {
        let server = server_at(&url);
        server.await_log("cannot be used");
        eventually(cause, || {
            let reply = server.get(&format!("/api/v1/links/{id}"));
            assert_eq!(reply.status, 503);
            text(&reply.body)
                .contains(&cause.replace('"', "\\\""))
                .then_some(())
        });
        server.await_log(cause);
        assert!(!server.log().contains("hunter2"));
    }
}

#[test]
fn a_server_starts_without_the_database_and_loses_nothing_when_it_is_killed() {
    let mut postgres = Postgres::start();
    postgres.kill();
    let server = server_at(&postgres.url());
    server.await_log("Connection refused");
    assert_unavailable(&server, "0000000000000000", "Connection refused");

    postgres.restart();
    let ids = [0, 1, 2].map(|number| share(&server, &numbered(number)));
    postgres.kill();
    assert_unavailable(&server, &ids[0], "Connection refused");
    postgres.restart();
    for id in &ids {
        let created = open(&server, id)["created"].to_string();
        assert_eq!(created.find('-'), Some("\"YYYY".len()), "{created}");
    }
    server.await_log("answers again");
}

/// Passes bytes on to `target`. A connection is silent for good once `era` is not what it was when
/// the connection began, or if that was odd.
fn relay(target: SocketAddr, era: Arc<AtomicUsize>) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let Ok(far) = TcpStream::connect(target) else {
                return;
            };
            let born = era.load(Ordering::SeqCst);
            let there = (near.try_clone().unwrap(), far.try_clone().unwrap());
            for (mut from, mut to) in [there, (far, near)] {
                let era = era.clone();
                thread::spawn(move || {
                    let mut bytes = [0; 8192];
                    while let Ok(count @ 1..) = from.read(&mut bytes) {
                        if born.is_multiple_of(2) && era.load(Ordering::SeqCst) == born {
                            to.write_all(&bytes[..count]).ok();
                        }
                    }
                    to.shutdown(std::net::Shutdown::Both).ok();
                });
            }
        }
    });
    address
}

#[test]
fn a_database_that_hangs_is_given_up_on_and_found_again() {
    let postgres = Postgres::start();
    let era = Arc::new(AtomicUsize::new(0));
    let [real, relayed] = [postgres.address, relay(postgres.address, era.clone())];
    let server = server_at(
        &postgres
            .url()
            .replace(&real.to_string(), &relayed.to_string()),
    );
    let id = share(&server, &request());
    let link = open(&server, &id);

    era.store(1, Ordering::SeqCst);
    assert_unavailable(&server, &id, "no answer within 5 s");
    era.store(2, Ordering::SeqCst);
    assert_eq!(open(&server, &id), link);
    share(&server, &numbered(0));
}

fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (barrier, work) = (&Barrier::new(count), &work);
    thread::scope(|scope| {
        let start = |index| {
            scope.spawn(move || {
                barrier.wait();
                work(index)
            })
        };
        let racers: Vec<_> = (0..count).map(start).collect();
        racers.into_iter().map(|it| it.join().unwrap()).collect()
    })
}

#[test]
fn processes_that_meet_an_empty_database_at_once_agree_on_tables_and_secret() {
    let heading = serde_json::json!({"format": "offload-explorer links", "secret": "0".repeat(64)});
    for data in [Place::sqlite(), Place::postgres()] {
        for made in at_once(6, |_| import(&data, &heading.to_string())) {
            assert!(made.status.success(), "{made:?}");
        }
        data.sql("DELETE FROM secret");
        let servers = [0, 1, 2].map(|_| server(&data, &[]));
        let ids = at_once(3, |index| share(&servers[index], &request()));
        assert!(ids.iter().all(|id| *id == ids[0]), "{ids:?}");
    }
}
