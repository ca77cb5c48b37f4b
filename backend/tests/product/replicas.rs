//! Two replicas behind nginx, and what their clients see when parts die.

use std::io::{BufRead, BufReader};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use data_encoding::BASE64URL;
use serde_json::{Value, json};

use crate::support::cluster::Cluster;
use crate::support::{ENDLESS_SOURCE, Reply, eventually};

const TOKEN: &str = "between-replicas";

fn request(comment: impl std::fmt::Display) -> Value {
    let source = format!("__global__ void hushed(float *x) {{ *x *= 2; }} // {comment}");
    json!({"language": "cuda", "source": source, "archs": ["sm_80"]})
}

/// Someone who goes through nginx. With an empty name, it sends none.
struct Client {
    url: String,
    name: String,
}

impl Client {
    fn new(cluster: &Cluster, name: impl ToString) -> Self {
        Self {
            url: cluster.url.clone(),
            name: name.to_string(),
        }
    }

    /// A GET if `body` is empty.
    fn begin(
        &self,
        path: &str,
        body: &str,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let mut request = ureq::http::Request::builder()
            .method(if body.is_empty() { "GET" } else { "POST" })
            .uri(format!("{}{path}", self.url))
            .header("referer", format!("{}/clientstate/hushed", self.url))
            .header("authorization", format!("Bearer {TOKEN}"));
        if !self.name.is_empty() {
            request = request.header("offload-client", &self.name);
        }
        let settings = ureq::Agent::config_builder().proxy(None);
        let settings = settings.http_status_as_error(false);
        let settings = settings.output_buffer_size(1 << 20).build();
        settings.new_agent().run(request.body(body).unwrap())
    }

    /// `None` if the answer broke off.
    fn try_to_ask(&self, path: &str, body: &str) -> Option<Reply> {
        let (parts, mut body) = self.begin(path, body).ok()?.into_parts();
        Some(Reply {
            status: parts.status.as_u16(),
            headers: parts.headers,
            body: body.read_to_vec().ok()?,
        })
    }

    /// With the replica that answered. Nobody else may be asking.
    fn ask(&self, cluster: &Cluster, path: &str, body: &str) -> (Reply, usize) {
        let earlier = cluster.answerers().len();
        let reply = self.try_to_ask(path, body).unwrap();
        let logged = eventually("the log's line", || {
            cluster.answerers().get(earlier).copied()
        });
        (
            reply,
            logged.unwrap_or_else(|| panic!("{}", cluster.logs())),
        )
    }
}

/// One for each replica.
fn clients_of_both(cluster: &Cluster) -> [Client; 2] {
    [0, 1].map(|replica| {
        let mut clients = (0..64).map(|n| Client::new(cluster, format!("tab-{n}")));
        let found = clients.find(|it| it.ask(cluster, "/healthz", "").1 == replica);
        found.expect("both replicas get clients")
    })
}

#[test]
fn an_editing_client_stays_on_the_replica_whose_preamble_is_warm() {
    let cluster = Cluster::start(&[]);
    for (replica, client) in clients_of_both(&cluster).iter().enumerate() {
        let mut edits = (0..).map(|n| {
            let (reply, answerer) =
                client.ask(&cluster, "/api/v1/compile", &request(n).to_string());
            assert_eq!((reply.status, answerer), (200, replica));
            reply.json()["targets"][0]["path"] == "preamble"
        });
        // The other replica's warmth is of no use here.
        assert_eq!(edits.next(), Some(false));
        eventually("the fast path", || edits.next()?.then_some(()));
        assert!(edits.take(5).all(|is_fast| is_fast));
    }
    let nameless = Client::new(&cluster, "");
    let answerers = [(); 8].map(|()| nameless.ask(&cluster, "/healthz", "").1);
    assert_eq!(answerers, [answerers[0]; 8]);
}

#[test]
fn replicas_are_alike_and_nginx_passes_everything_on_but_logs_no_secret() {
    let mut cluster = Cluster::start(&["--plain", "--access-token", TOKEN]);
    let clients = clients_of_both(&cluster);
    let alike = |path: &str, body: &str| {
        let [first, second] = clients.each_ref().map(|client| {
            eventually(path, || {
                let (reply, _) = client.ask(&cluster, path, body);
                (!reply.headers.contains_key("retry-after")).then_some(reply)
            })
        });
        assert_eq!(
            first.status,
            200,
            "{}",
            String::from_utf8_lossy(&first.body)
        );
        assert!(first.body == second.body, "{path}");
        assert_eq!(first.headers.get("etag"), second.headers.get("etag"));
        first
    };
    let made = alike("/api/v1/links", &request(0).to_string()).json();
    let id = made["id"].as_str().unwrap();
    assert_eq!(made["url"], format!("{}/s/{id}", cluster.url));
    let lessons = alike("/api/v1/lessons", "").json();
    for path in [
        "/".into(),
        "/link.css".into(),
        "/api/v1/toolchains".into(),
        format!("/api/v1/lessons/{}", lessons[0]["id"].as_str().unwrap()),
        format!("/api/v1/links/{id}"),
        format!("/s/{id}"),
        format!("/s/{id}/preview.png"),
    ] {
        alike(&path, "");
    }
    let session = json!({"id": 1, "language": "cuda", "source": "// hushed?\n".repeat(3800)});
    let state = BASE64URL.encode(json!({"sessions": [session]}).to_string().as_bytes());
    assert!(state.len() > 60_000);
    alike(&format!("/clientstate/{state}"), "");

    let large = request(" ".repeat(3 << 20)).to_string();
    let (refusal, _) = clients[0].ask(&cluster, "/api/v1/compile", &large);
    assert!(
        refusal.json()["detail"]
            .to_string()
            .contains("size of the source")
    );

    // The plan arrives while the compile is minutes from its end.
    let endless = json!({"language": "cuda", "source": ENDLESS_SOURCE, "archs": ["sm_80"]});
    let stream = clients[0].begin("/api/v1/compile/stream", &endless.to_string());
    let mut events = BufReader::new(stream.unwrap().into_body().into_reader()).lines();
    assert!(events.next().unwrap().unwrap().contains("\"plan\""));
    let replica = cluster.replicas[0].as_ref().unwrap();
    eventually("the compiler", || replica.compilers().pop());
    drop(events);
    eventually("its end", || replica.compilers().is_empty().then_some(()));

    cluster.kill(0);
    cluster.kill(1);
    let nobody = clients[0].try_to_ask(&format!("/s/{id}"), "").unwrap();
    assert!(nobody.status == 503 && nobody.headers.contains_key("retry-after"));
    assert_eq!(nobody.json()["status"], 503);
    let is_logged = |logs: &String| logs.contains("GET /s 503");
    let logs = eventually("the log's line", || Some(cluster.logs()).filter(is_logged));
    assert!(logs.contains("GET /clientstate 200"), "{logs}");
    for secret in [id, &state[..40], "hushed", TOKEN] {
        assert!(!logs.contains(secret), "{logs}");
    }
}

/// What the clients have seen so far.
#[derive(Default)]
struct Load {
    is_over: AtomicBool,
    compiles: [AtomicUsize; 2],
    refusals: AtomicUsize,
    broken: AtomicUsize,
    /// Each ID, with the device that its layout names.
    links: Mutex<Vec<(String, String)>>,
}

impl Load {
    /// Counts answers that a dying replica had begun, which nginx cannot repeat.
    fn post(&self, client: &Client, path: &str, body: &Value) -> Option<Reply> {
        thread::sleep(Duration::from_millis(10));
        let reply = client.try_to_ask(path, &body.to_string());
        self.broken.fetch_add(reply.is_none().into(), SeqCst);
        reply
    }

    fn rounds(&self) -> impl Iterator<Item = usize> {
        (0..).take_while(|_| !self.is_over.load(SeqCst))
    }

    fn edit(&self, client: &Client, index: usize) {
        for round in self.rounds() {
            let edit = request(format!("{index} {round}"));
            if let Some(reply) = self.post(client, "/api/v1/compile", &edit) {
                assert_eq!(reply.json()["targets"][0]["ok"], true, "{}", reply.json());
                self.compiles[index].fetch_add(1, SeqCst);
            }
        }
    }

    fn share(&self, client: &Client) {
        for round in self.rounds() {
            let (mut scene, device) = (request(""), format!("sm_80 ({} {round})", client.name));
            scene["layout"] = json!({"devices": [device]});
            let Some(reply) = self.post(client, "/api/v1/links", &scene) else {
                continue;
            };
            if let Some(id) = reply.json()["id"].as_str() {
                self.links.lock().unwrap().push((id.into(), device));
            } else {
                assert!(reply.status == 503 && reply.headers.contains_key("retry-after"));
                assert!(reply.json()["detail"].to_string().contains("database"));
                self.refusals.fetch_add(1, SeqCst);
            }
        }
    }

    /// Returns once each client has had more compiles, and `count` has grown.
    fn await_more(&self, what: &str, count: impl Fn() -> usize) {
        let figures = || {
            let [first, second] = self.compiles.each_ref().map(|it| it.load(SeqCst));
            [first, second, count() / 5]
        };
        let before = figures();
        let has_grown = |now: [usize; 3]| now.iter().zip(before).all(|(now, then)| *now > then + 1);
        eventually(what, || has_grown(figures()).then_some(()));
    }
}

/// Ends the load also when the test fails.
struct Ending<'a>(&'a Load);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, SeqCst);
    }
}

#[test]
fn killing_a_replica_and_then_the_database_under_load_loses_no_link_and_stops_no_compile() {
    let mut cluster = Cluster::start(&["--plain"]);
    let (clients, load) = (clients_of_both(&cluster), &Load::default());
    thread::scope(|scope| {
        let _ending = Ending(load);
        for (index, client) in clients.iter().enumerate() {
            scope.spawn(move || load.edit(client, index));
            scope.spawn(move || load.share(client));
        }
        let links = || load.links.lock().unwrap().len();
        load.await_more("work on both replicas", links);
        cluster.kill(0);
        load.await_more("work on one replica", links);
        cluster.postgres.kill();
        load.await_more("compiles with no database", || load.refusals.load(SeqCst));
        cluster.revive(0);
        cluster.postgres.restart();
        load.await_more("work after it is back", links);
    });
    // Those of the killed replica's two requests.
    assert!(load.broken.load(SeqCst) <= 2);

    for (index, (id, device)) in load.links.lock().unwrap().iter().enumerate() {
        let link = eventually("the link", || {
            let reply = clients[index % 2].try_to_ask(&format!("/api/v1/links/{id}"), "");
            reply.filter(|reply| reply.status != 503)
        });
        assert_eq!(link.json()["layout"]["devices"][0], *device, "{id}");
    }
    eventually("the first client's return", || {
        (clients[0].ask(&cluster, "/healthz", "").1 == 0).then_some(())
    });
}
