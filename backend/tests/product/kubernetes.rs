//! deploy/kubernetes, in a real API server with no nodes, and its settings in the real binary.

use std::fs;
use std::process::{Command, Output};

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::daemon::{self, Daemon};
use crate::support::postgres::Postgres;
use crate::support::{self, Server, eventually, manual};

const TOKEN: &str = "for-this-test";

fn tool(name: &str) -> Command {
    let installed = support::cache().join("tools/kubernetes/bin").join(name);
    let mut command = Command::new(daemon::program(name, [installed]));
    command.env_clear();
    command
}

struct Api {
    url: String,
    _daemons: [Daemon; 2],
    folder: TempDir,
}

impl Api {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let file = |name| folder.path().join(name);
        let [front, clients, peers] = [(); 3].map(|()| daemon::private_address());
        let mut etcd = tool("etcd");
        etcd.current_dir(&folder).args([
            format!("--listen-client-urls=http://{clients}"),
            format!("--advertise-client-urls=http://{clients}"),
            format!("--listen-peer-urls=http://{peers}"),
            format!("--initial-advertise-peer-urls=http://{peers}"),
            format!("--initial-cluster=default=http://{peers}"),
        ]);
        let etcd = Daemon::start(etcd, Signal::KILL, &file("etcd.log"));

        let mut openssl = Command::new("openssl");
        openssl.args("ecparam -genkey -noout -name prime256v1 -out key".split(' '));
        assert!(openssl.current_dir(&folder).status().unwrap().success());
        fs::write(file("tokens"), format!("{TOKEN},admin,1,system:masters\n")).unwrap();
        let mut server = tool("kube-apiserver");
        server.current_dir(&folder).args([
            format!("--etcd-servers=http://{clients}"),
            format!("--bind-address={}", front.ip()),
            format!("--advertise-address={}", front.ip()),
            format!("--secure-port={}", front.port()),
        ]);
        server.args([
            "--cert-dir=.",
            "--token-auth-file=tokens",
            "--authorization-mode=RBAC",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=192.0.2.0/24",
            "--service-account-issuer=https://issuer.invalid",
            "--service-account-key-file=key",
            "--service-account-signing-key-file=key",
        ]);
        let mut server = Daemon::start(server, Signal::KILL, &file("api.log"));
        server.await_ready(|| std::net::TcpStream::connect(front).is_ok());
        let api = Self {
            url: format!("https://{front}"),
            _daemons: [server, etcd],
            folder,
        };
        let ask = || api.kubectl(&["get", "namespace", "default"]);
        eventually("the API server", || ask().status.success().then_some(()));
        api
    }

    fn kubectl(&self, arguments: &[&str]) -> Output {
        let mut kubectl = tool("kubectl");
        kubectl.env("HOME", self.folder.path());
        kubectl.args(["--server", &self.url, "--token", TOKEN]);
        kubectl
            .arg("--certificate-authority")
            .arg(self.folder.path().join("apiserver.crt"));
        kubectl.args(["--namespace=offload-explorer", "--warnings-as-errors"]);
        kubectl.args(arguments).output().unwrap()
    }
}

/// The pod as the API server keeps it, once it has taken all the manifests.
fn applied_pod() -> Value {
    let api = Api::start();
    let folder = manual::path("deploy/kubernetes");
    let applied = api.kubectl(&["apply", "--validate=strict", "-k", folder.to_str().unwrap()]);
    assert!(applied.status.success(), "{applied:?}");
    let made = String::from_utf8(applied.stdout).unwrap().lines().count();
    assert_eq!(made, fs::read_dir(folder).unwrap().count() - 1);

    // So the restricted standard was in force.
    let loosening = r#"{"spec": {"template": {"spec": {"hostPID": true}}}}"#;
    let patch = [
        "patch",
        "deployment/offload-explorer",
        "--dry-run=server",
        "-p",
        loosening,
    ];
    let refused = api.kubectl(&patch);
    let said = String::from_utf8_lossy(&refused.stderr);
    assert!(
        !refused.status.success() && said.contains("PodSecurity"),
        "{said}"
    );

    let found = api.kubectl(&["get", "deployment/offload-explorer", "--output=json"]);
    let deployment: Value = serde_json::from_slice(&found.stdout).unwrap();
    deployment["spec"]["template"]["spec"].clone()
}

#[test]
fn the_api_server_takes_the_manifests_and_the_binary_runs_as_they_say() {
    let (pod, postgres) = (applied_pod(), Postgres::start());
    assert_eq!(pod["enableServiceLinks"], false);
    let secret = json!({"database-url": postgres.url(), "access-token": TOKEN});
    let launch = |container: &Value| {
        let mut command = support::command();
        // As under the runtime's seccomp profile.
        command.env("OFFLOAD_EXPLORER_NAMESPACES", "off");
        for variable in container["env"].as_array().into_iter().flatten() {
            let key = variable["valueFrom"]["secretKeyRef"]["key"].as_str();
            let value = key.map_or(&variable["value"], |key| &secret[key]);
            command.env(variable["name"].as_str().unwrap(), value.as_str().unwrap());
        }
        let arguments: Vec<String> = serde_json::from_value(container["args"].clone()).unwrap();
        (command, arguments)
    };

    let (mut command, arguments) = launch(&pod["initContainers"][0]);
    let installed = command.args(arguments).output().unwrap();
    assert!(installed.status.success(), "{installed:?}");

    let container = &pod["containers"][0];
    let (command, arguments) = launch(container);
    assert_eq!(arguments[0], "serve");
    let options = arguments[1..]
        .iter()
        .map(String::as_str)
        .chain(["--no-warm-up"]);
    let server = Server::from_command(command, &Vec::from_iter(options));
    for probe in ["startupProbe", "livenessProbe", "readinessProbe"] {
        let path = container[probe]["httpGet"]["path"].as_str().unwrap();
        assert_eq!(server.get(path).status, 200, "{probe}");
    }
    assert_eq!(server.get("/").status, 401);
    let body = json!({"language": "cuda", "source": "__global__ void k() {}", "archs": ["sm_80"]});
    let bearer = format!("Bearer {TOKEN}");
    let send = |method, path: &str, body: &str| {
        eventually(path, || {
            let reply = server.send(method, path, &[("authorization", &bearer)], body.as_bytes());
            (!reply.headers.contains_key("retry-after")).then(|| reply.json())
        })
    };
    let made = send("POST", "/api/v1/links", &body.to_string());
    let id = made["id"].as_str().unwrap();
    assert_eq!(made["url"], format!("https://offload.example.org/s/{id}"));
    let link = send("GET", &format!("/api/v1/links/{id}"), "");
    assert_eq!(link["report"]["targets"][0]["ok"], true);
}
