//! deploy/nginx.conf in a real nginx, before two replicas that share a real PostgreSQL.

use std::fs;
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use rustix::process::Signal;
use tempfile::TempDir;

use super::daemon::{self, Daemon};
use super::postgres::Postgres;
use super::{Server, manual};

pub struct Cluster {
    pub url: String,
    pub postgres: Postgres,
    /// `None` while it is dead.
    pub replicas: [Option<Server>; 2],
    addresses: [SocketAddr; 2],
    options: &'static [&'static str],
    _nginx: Daemon,
    folder: TempDir,
}

impl Cluster {
    /// `options` are for each replica.
    pub fn start(options: &'static [&'static str]) -> Self {
        let [front, first, second] = [(); 3].map(|()| daemon::private_address());
        let folder = daemon::folder();
        let here = format!("{}/", folder.path().display());
        let mut settings = fs::read_to_string(manual::path("deploy/nginx.conf")).unwrap();
        for (theirs, ours) in [
            ("listen 80;", format!("listen {front};")),
            ("192.0.2.1:8080", first.to_string()),
            ("192.0.2.2:8080", second.to_string()),
            ("/run/", here.clone()),
            ("/var/log/nginx/", here.clone()),
            ("/var/lib/nginx/", here),
        ] {
            assert!(settings.contains(theirs), "{theirs}");
            settings = settings.replace(theirs, &ours);
        }
        let file = folder.path().join("nginx.conf");
        fs::write(&file, settings).unwrap();
        let unpacked = super::cache().join("tools/nginx/usr/sbin/nginx");
        let program = daemon::program("nginx", ["/usr/sbin/nginx".into(), unpacked]);
        let mut command = Command::new(program);
        command
            .args(["-e", "stderr", "-g", "daemon off;", "-c"])
            .arg(file);
        let mut nginx = Daemon::start(command, Signal::TERM, &folder.path().join("stderr.log"));
        nginx.await_ready(|| TcpStream::connect(front).is_ok());

        let mut cluster = Self {
            url: format!("http://{front}"),
            postgres: Postgres::start(),
            replicas: [None, None],
            addresses: [first, second],
            options,
            _nginx: nginx,
            folder,
        };
        cluster.revive(0);
        cluster.revive(1);
        cluster
    }

    /// With SIGKILL.
    pub fn kill(&mut self, replica: usize) {
        self.replicas[replica] = None;
    }

    /// It comes back with empty caches.
    pub fn revive(&mut self, replica: usize) {
        let (address, database) = (self.addresses[replica].to_string(), self.postgres.url());
        let options = [
            &["--listen", &address, "--database-url", &database][..],
            &["--public-url", &self.url, "--trusted-proxy", "127.0.0.1"],
            &["--no-warm-up", "--time-limit", "300", "--link-rate", "0"],
            self.options,
        ];
        self.replicas[replica] = Some(Server::with(&options.concat()));
    }

    /// All that nginx has logged.
    pub fn logs(&self) -> String {
        let names = ["offload-explorer.log", "error.log", "stderr.log"];
        names.map(|name| self.read(name)).concat()
    }

    /// For each request that has ended, the replica that nginx asked last.
    pub fn answerers(&self) -> Vec<Option<usize>> {
        let answerer = |line: &str| {
            let is_last = |address: &SocketAddr| line.ends_with(&format!("{address}\""));
            self.addresses.iter().position(is_last)
        };
        self.read("offload-explorer.log")
            .lines()
            .map(answerer)
            .collect()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}
