//! Opening a link, beside compiling its content, and among a million others.

use std::path::Path;

use offload::examples::{EXAMPLES, PAGE_VIEWS};
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tempfile::TempDir;

use crate::support::{self, Server};
use crate::timing::{figure, median, medians, row, timed, timed_compile};

/// Random IDs, so that the index is as scattered as a real one. The bodies are never read.
const FILL: &str = "PRAGMA cache_size = -262144;
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 500000)
    INSERT OR IGNORE INTO links (id, created, version, body)
    SELECT substr('0123456789abcdefghijklmnopqrstuv', n % 32 + 1, 1)
        || substr(lower(hex(randomblob(8))), 2), '2000-01-01', 1, zeroblob(200)
    FROM numbers";

fn server(data: &Path) -> Server {
    Server::with(&[
        "--no-warm-up",
        "--plain",
        "--link-rate",
        "0",
        "--data-dir",
        data.to_str().unwrap(),
    ])
}

fn share(server: &Server, request: &Value) -> String {
    let made = server.post("/api/v1/links", request).json();
    made["id"].as_str().unwrap().into()
}

fn time(server: &Server, path: &str) -> f64 {
    let (time, reply) = timed(|| server.get(path));
    assert_eq!(reply.status, 200);
    time
}

fn add_half_a_million(data: &Path) {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(async {
        let options = SqliteConnectOptions::new().filename(data.join("links.sqlite"));
        let mut connection = options.connect().await.unwrap();
        sqlx::raw_sql(FILL).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    });
}

pub fn opening() {
    let [few, many] = [(); 2].map(|()| TempDir::new_in(support::cache()).unwrap());
    let (small, large) = (server(few.path()), server(many.path()));
    let example = &EXAMPLES[0];
    let one_listing = json!({"language": example.language, "source": example.source,
        "flags": example.flags, "archs": ["sm_80"]});
    let mut page = one_listing.clone();
    page["archs"] = json!(["sm_80", "gfx90a", "gfx1100"]);
    (page["views"], page["highlight"]) = (json!(PAGE_VIEWS), json!(true));

    for (name, request) in [("one listing", &one_listing), ("the opening page", &page)] {
        let id = share(&small, request);
        let compiles = (0..5).map(|round| {
            let mut edited = request.clone();
            edited["source"] = json!(format!("{}// {name} {round}", example.source));
            timed_compile(&small, &edited).0
        });
        let compiling = median(compiles);
        for (way, path) in [("as JSON", "/api/v1/links"), ("as HTML", "/s")] {
            let opening = median((0..51).map(|_| time(&small, &format!("{path}/{id}"))));
            row(&format!("{name}, {way}"), (compiling, opening));
        }
    }

    // Each of these is opened once, so that none is quick for having been opened before.
    let share_some = |server: &Server, numbers: std::ops::Range<u32>| -> Vec<_> {
        let numbered = numbers.map(|number| {
            let mut request = page.clone();
            request["layout"] = json!({"devices": [format!("sm_80 ({number})")]});
            format!("/api/v1/links/{}", share(server, &request))
        });
        numbered.collect()
    };
    let among_few = share_some(&small, 0..100);
    let mut among_many = Vec::new();
    for numbers in [0..50, 50..100] {
        among_many.extend(share_some(&large, numbers));
        add_half_a_million(many.path());
    }
    let mut paths = among_few.iter().zip(&among_many);
    let (before, after) = medians(100, || {
        let (one, other) = paths.next().unwrap();
        (time(&small, one), time(&large, other))
    });
    figure("opening among a hundred links", before, " ms");
    figure("opening among a million", after, " ms");
}
