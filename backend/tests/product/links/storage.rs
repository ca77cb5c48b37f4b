//! What becomes of links on a disk, and in an operator's hands.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::mpsc;

use serde_json::{Value, json};
use tempfile::tempdir;

use super::{
    Kind, Place, SOURCE, import, in_both, numbered, open, operate, request, server, share, text,
    with,
};
use crate::support::{self, Server};

in_both!(
    every_acknowledged_link_survives_a_kill_amid_writes,
    operators_export_import_and_delete_beside_a_running_server,
    a_link_stored_in_version_1_opens_whole,
);

fn every_acknowledged_link_survives_a_kill_amid_writes(kind: Kind) {
    let data = kind();
    let doomed = server(&data, &[]);
    let (sender, acknowledged) = mpsc::channel();
    let writers = [0, 1, 2].map(|writer| {
        let (sender, url) = (sender.clone(), format!("{}/api/v1/links", doomed.url));
        std::thread::spawn(move || {
            let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
            // Only the layout differs, so that one compile serves them all.
            for number in 0.. {
                let device = format!("sm_80 ({writer}.{number})");
                let body = with(json!({"layout": {"devices": [device]}})).to_string();
                let sent = agent.post(&url).send(body);
                let answer = match sent.and_then(|mut it| it.body_mut().read_to_vec()) {
                    Ok(answer) => answer,
                    Err(ureq::Error::StatusCode(503)) => continue,
                    Err(_) => return,
                };
                let answer: serde_json::Value = serde_json::from_slice(&answer).unwrap();
                sender
                    .send((answer["id"].as_str().unwrap().to_owned(), device))
                    .unwrap();
            }
        })
    });
    drop(sender);
    let mut links: Vec<_> = acknowledged.iter().take(20).collect();
    assert_eq!(links.len(), 20);
    // Dropping it sends SIGKILL.
    drop(doomed);
    for writer in writers {
        writer.join().unwrap();
    }
    links.extend(acknowledged);

    let server = server(&data, &[]);
    for (id, device) in links {
        assert_eq!(open(&server, &id)["layout"]["devices"][0], device);
    }
    share(&server, &request());
}

#[test]
fn a_full_disk_refuses_the_link_and_harms_nothing() {
    // A small disk takes a user namespace. Where those are off, no file may be large instead.
    const SMALL: &str = r#"
        unshare -rm true && exec unshare -rm sh -c 'mount -t tmpfs -o size=1m full "$0" && exec "$@"' "$0" "$@"
        trap '' XFSZ; ulimit -f 2048 && exec "$@""#;
    let data = tempdir().unwrap();
    let mut command = Command::new("sh");
    command
        .args(["-c", SMALL])
        .arg(data.path())
        .arg(support::BINARY);
    let options = [
        "--no-warm-up",
        "--plain",
        "--data-dir",
        data.path().to_str().unwrap(),
    ];
    let server = Server::from_command(command, &options);

    let mut random = fastrand::Rng::with_seed(1);
    let mut noisy = || {
        let noise: String = (0..800_000).map(|_| random.alphanumeric()).collect();
        with(json!({"source": format!("{SOURCE}// {noise}")}))
    };
    let id = share(&server, &noisy());
    let before = open(&server, &id);
    let refusal = server.post("/api/v1/links", &noisy());
    let detail = refusal.json()["detail"].to_string();
    assert_eq!(refusal.status, 503, "{detail}");
    assert!(
        detail.contains("not stored") && detail.contains("disk"),
        "{detail}"
    );

    assert_eq!(open(&server, &id), before);
    let small = share(&server, &request());
    assert_eq!(open(&server, &small)["report"], server.compile(request()));
}

#[test]
fn the_data_folder_is_left_alone_until_someone_shares_and_may_be_unusable() {
    let home = tempdir().unwrap();
    support::toolchain_root();
    let mut command = support::command();
    command.env("XDG_DATA_HOME", home.path());
    let server = Server::from_command(command, &["--no-warm-up", "--plain"]);
    server.compile(request());
    assert_eq!(
        server.post("/api/v1/exports/markdown", &request()).status,
        200
    );
    assert_eq!(fs::read_dir(&home).unwrap().count(), 0);

    let folder = home.path().join("offload-explorer");
    fs::write(&folder, "a file in the folder's place").unwrap();
    let refusal = server.post("/api/v1/links", &request());
    assert_eq!(refusal.status, 503);
    assert!(
        text(&refusal.body).contains("its folder cannot be made"),
        "{}",
        refusal.json()
    );
    assert_eq!(server.compile(request())["targets"][0]["ok"], true);

    fs::remove_file(&folder).unwrap();
    share(&server, &request());
    let mode = fs::metadata(folder.join("links.sqlite"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn a_database_url_names_an_sqlite_file_and_others_are_refused_by_name() {
    let (data, elsewhere) = (Place::sqlite(), tempdir().unwrap());
    let file = elsewhere.path().join("kept %41?.db");
    let url = format!(
        "sqlite://{}/kept %2541%3F.db?mode=rwc",
        elsewhere.path().display()
    );
    share(&server(&data, &["--database-url", &url]), &request());
    assert!(file.exists() && data.holds_nothing());

    for (url, cause) in [("sqlite::memory:", "in memory"), ("links.db", "no scheme")] {
        let refused = support::command()
            .args(["serve", "--database-url", url])
            .output()
            .unwrap();
        let said = text(&refused.stderr);
        assert!(said.contains(cause), "{said}");
    }
}

fn operators_export_import_and_delete_beside_a_running_server(kind: Kind) {
    let (data, new_data) = (kind(), kind());
    let (old, new) = (server(&data, &[]), server(&new_data, &[]));

    // More than an export reads at once.

    let ids: Vec<_> = (0..70).map(|n| share(&old, &numbered(n))).collect();
    let archive = operate(&data, &["export"]).stdout;
    let archive = text(&archive);

    let cut = import(&new_data, &archive[..archive.len() - 100]);
    let said = text(&cut.stderr);
    assert!(
        !cut.status.success() && said.contains("added: 69") && said.contains("line 71"),
        "{said}"
    );
    let resaved = format!("\u{feff}{}\r\n", archive.replace('\n', "\r\n"));
    let again = import(&new_data, &resaved);
    assert!(
        text(&again.stderr).contains("added: 1; here already: 69"),
        "{again:?}"
    );
    assert!(
        import(&new_data, &archive.replace("-O2", "-O3"))
            .status
            .success()
    );
    for id in &ids {
        assert_eq!(open(&new, id), open(&old, id));
    }
    assert_eq!(share(&new, &numbered(0)), ids[0]);

    for (bad, cause) in [
        (
            archive.replace("\"version\":1,\"link\"", "\"version\":99,\"link\""),
            "version 99",
        ),
        (archive.replace("\"request\":0", "\"request\":5"), "damaged"),
        (SOURCE.into(), "not a file that `links export` wrote"),
    ] {
        let refused = import(&new_data, &bad);
        assert!(text(&refused.stderr).contains(cause), "{refused:?}");
    }

    let address = format!("{}/s/{}#pointer", old.url, ids[0]);
    let one = operate(&data, &["export", &address]).stdout;
    assert!(text(&one).lines().count() == 2 && !text(&one).contains("secret"));
    assert!(operate(&data, &["delete", &address]).status.success());
    assert_eq!(old.get(&format!("/s/{}", ids[0])).status, 404);
    assert_eq!(operate(&data, &["delete", &ids[0]]).status.code(), Some(1));
    open(&old, &ids[1]);
}

/// Whether `now` has all that `then` has. Later programs may add fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().all(|(key, it)| keeps(&now[key], it))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

/// The sample is what version 1 wrote, and is never written again.
fn a_link_stored_in_version_1_opens_whole(kind: Kind) {
    let archive = fs::read_to_string("tests/product/links/v1.jsonl").unwrap();
    let stored =
        |archive: &str| -> Value { serde_json::from_str(archive.lines().nth(1).unwrap()).unwrap() };
    let data = kind();
    let imported = import(&data, &archive);
    assert!(imported.status.success(), "{imported:?}");
    let server = server(&data, &[]);
    let sample = stored(&archive);
    let id = sample["id"].as_str().unwrap();

    let link = open(&server, id);
    assert_eq!(link["toolchains"][0]["clang_version"], "21.1.8");
    assert_eq!(link["request"]["files"][0]["link"], "builtin");
    let amd = &link["report"]["targets"][1];
    assert_eq!(amd["arch"], "gfx90a:xnack+");
    assert!(amd["asm"]["raw"].as_str().unwrap().contains("s_endpgm"));
    assert_eq!(amd["denormals"][0]["f32"]["output"], "preserve-sign");
    assert_eq!(link["report"]["bundles"][0]["entries"][0]["kind"], "cubin");
    for path in [
        "/s/ID",
        "/s/ID/preview.png",
        "/api/v1/links/ID/exports/markdown",
    ] {
        assert_eq!(server.get(&path.replace("ID", id)).status, 200);
    }

    // Kept results pass through today's types and are stored again.
    let mut again = link["request"].clone();
    again["further"] = json!([link["further"][0]["request"]]);
    again["layout"] = link["layout"].clone();
    again["keep"] = json!({"link": id, "requests": [0, 1]});
    let archive = operate(&data, &["export", &share(&server, &again)]).stdout;
    assert!(keeps(&stored(text(&archive))["link"], &sample["link"]));
}
