//! A real PostgreSQL, with one empty database.

use std::fs;
use std::net::SocketAddr;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Signal, geteuid};
use sqlx::{AnyConnection, Connection, Executor, Row};
use tempfile::TempDir;

use super::daemon::{self, Daemon};

/// As it stands in a URL. It ends in `@/`.
pub const PASSWORD: &str = "hunter2%40%2F";
const NOBODY: u32 = 65534;

/// Defaults that the product must not rely on: a commit is acknowledged while it is only in memory,
/// and dates are not ISO. Killing processes loses nothing that the kernel has, so fsync can be off.
const SETTINGS: &str = "
synchronous_commit = off
wal_writer_delay = 10s
default_transaction_isolation = serializable
datestyle = German
fsync = off
unix_socket_directories = ''
dynamic_shared_memory_type = mmap
shared_buffers = 16MB
";

pub struct Postgres {
    pub address: SocketAddr,
    daemon: Option<Daemon>,
    folder: TempDir,
}

impl Postgres {
    pub fn start() -> Self {
        let mut postgres = Self {
            address: daemon::private_address(),
            daemon: None,
            folder: daemon::folder(),
        };
        if geteuid().is_root() {
            chown(&postgres.folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let mut initdb = postgres.command(&program("initdb"));
        initdb.args(["--no-sync", "--no-locale", "--encoding=UTF8"]);
        succeed(initdb.args(["--auth=trust", "--username=admin", "data"]));
        let (ip, port) = (postgres.address.ip(), postgres.address.port());
        let settings = format!("{SETTINGS}listen_addresses = '{ip}'\nport = {port}\n");
        fs::write(postgres.file("postgresql.conf"), settings).unwrap();
        postgres.admit("host");
        postgres.restart();
        for statement in [
            "CREATE ROLE ada LOGIN PASSWORD 'hunter2@/'",
            // This collation sorts digits as numbers, and `aa` after `z`.
            "CREATE DATABASE links OWNER ada TEMPLATE template0 \
             LOCALE_PROVIDER icu ICU_LOCALE 'da-u-kn'",
        ] {
            sql(&postgres.admin_url(), statement).unwrap();
        }
        postgres
    }

    pub fn url(&self) -> String {
        format!("postgres://ada:{PASSWORD}@{}/links", self.address)
    }

    fn admin_url(&self) -> String {
        format!("postgres://admin@{}/postgres", self.address)
    }

    pub fn kill(&mut self) {
        self.daemon.take().unwrap().kill();
    }

    /// Returns once it has recovered.
    pub fn restart(&mut self) {
        self.daemon = None;
        let mut command = self.command(&program("postgres"));
        command.args(["-D", "data"]);
        let mut daemon = Daemon::start(command, Signal::QUIT, &self.folder.path().join("log"));
        daemon.await_ready(|| sql(&self.admin_url(), "SELECT 1").is_ok());
        self.daemon = Some(daemon);
    }

    /// From now on the product's user gets in only with TLS. Returns the self-signed certificate.
    pub fn demand_tls(&mut self) -> PathBuf {
        let mut openssl = self.command(Path::new("openssl"));
        openssl.args("req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(' '));
        openssl.args(["-keyout", "data/server.key", "-out", "data/server.crt"]);
        openssl.args(["-subj", "/CN=links", "-addext", "basicConstraints=CA:FALSE"]);
        let name = format!("subjectAltName=IP:{}", self.address.ip());
        succeed(openssl.args(["-addext", &name]));
        fs::write(self.file("postgresql.auto.conf"), "ssl = on\n").unwrap();
        self.admit("hostssl");
        self.restart();
        self.file("server.crt")
    }

    fn admit(&self, way: &str) {
        let rules = format!("host all admin all trust\n{way} all ada all scram-sha-256\n");
        fs::write(self.file("pg_hba.conf"), rules).unwrap();
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join("data").join(name)
    }

    /// PostgreSQL refuses to run as root.
    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env_clear();
        command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

/// Where scripts/setup.sh finds or puts it.
fn program(name: &str) -> PathBuf {
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten();
    let mut folders: Vec<_> = debian.map(|version| version.unwrap().path()).collect();
    folders.sort_by(|a, b| b.cmp(a));
    folders.push(match geteuid().is_root() {
        true => "/opt/offload-explorer-tests/postgresql".into(),
        false => super::cache().join("tools/postgresql"),
    });
    let servers = folders.iter().map(|folder| folder.join("bin/initdb"));
    daemon::program("PostgreSQL", servers).with_file_name(name)
}

#[track_caller]
fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Runs statements in either database, and returns the number in the first row, if there is one.
pub fn sql(url: &str, statements: &'static str) -> sqlx::Result<Option<i64>> {
    sqlx::any::install_default_drivers();
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build()?.block_on(async {
        let mut connection = AnyConnection::connect(url).await?;
        let rows = connection.fetch_all(statements).await?;
        connection.close().await?;
        rows.first().map(|row| row.try_get(0)).transpose()
    })
}
