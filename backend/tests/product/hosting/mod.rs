//! A server that others use: who gets in, its connections, its settings, and how it is watched.

mod access;
mod connections;
mod settings;
mod shutdown;
mod watching;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::ops::Deref;
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, Reply, Server};

const TOKEN: &str = "open-sesame+/=42";
const BEARER: (&str, &str) = ("authorization", "Bearer open-sesame+/=42");
const KERNEL: &str = "__global__ void nothing() {}";

/// With links of its own.
struct Hosted {
    server: Server,
    data: TempDir,
}

impl Deref for Hosted {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Hosted {
    fn with(options: &[&str]) -> Self {
        Self::from_command(support::command(), options)
    }

    fn from_command(command: Command, options: &[&str]) -> Self {
        support::toolchain_root();
        let data = TempDir::new().unwrap();
        let folder = data.path().to_str().unwrap();
        let own = ["--no-warm-up", "--plain", "--data-dir", folder];
        let server = Server::from_command(command, &[&own, options].concat());
        Self { server, data }
    }

    fn ask(&self, path: &str, headers: &[(&str, &str)]) -> Reply {
        self.send("GET", path, headers, b"")
    }

    fn share(&self, headers: &[(&str, &str)]) -> Reply {
        let body = request(KERNEL).to_string();
        self.send("POST", "/api/v1/links", headers, body.as_bytes())
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.url["http://".len()..]).unwrap();
        // Only ends a test that would otherwise hang.
        let patience = Duration::from_secs(120);
        stream.set_read_timeout(Some(patience)).unwrap();
        stream
    }

    /// A new connection that has sent `text`.
    fn open(&self, text: &str) -> TcpStream {
        let mut stream = self.connect();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// The value of one series, or 0.
    fn metric(&self, series: &str) -> f64 {
        let all = watching::parse(&self.ask("/metrics", &[BEARER]));
        let value = all.get(&format!("offload_explorer_{series}"));
        value.copied().unwrap_or_default()
    }
}

fn request(source: &str) -> Value {
    json!({"language": "cuda", "source": source, "archs": ["sm_80"]})
}

fn detail(reply: &Reply) -> String {
    reply.json()["detail"].as_str().unwrap().into()
}

/// All that comes until the server closes the connection.
fn rest(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    if let Err(cause) = stream.read_to_end(&mut bytes) {
        assert_eq!(cause.kind(), std::io::ErrorKind::ConnectionReset);
    }
    String::from_utf8_lossy(&bytes).into()
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}
