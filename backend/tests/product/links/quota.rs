//! The bound on the size of all links.

use serde_json::{Value, json};

use super::{Kind, SOURCE, import, in_both, open, operate, patiently, server, share, text, with};

in_both!(
    the_quota_refuses_only_new_links_until_room_is_made,
    links_from_before_the_quota_count_and_a_later_programs_tables_do_no_harm,
);

/// Stored, it takes about 0.3 MiB. Only the layout differs, so that one compile serves them all.
fn large(number: usize) -> Value {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: String = (0..400_000).map(|_| random.alphanumeric()).collect();
    let layout = json!({"devices": [format!("sm_80 ({number})")]});
    with(json!({"source": format!("{SOURCE}// {noise}"), "layout": layout}))
}

const MISCOUNT: &str = "SELECT bytes - (SELECT SUM(LENGTH(body)) FROM links) FROM total";

fn the_quota_refuses_only_new_links_until_room_is_made(kind: Kind) {
    let data = kind();
    let server = &server(&data, &["--link-quota", "1"]);
    let try_to_share = |number| patiently(|| server.post("/api/v1/links", &large(number)));
    let replies: Vec<_> = std::thread::scope(|scope| {
        let racers = [0, 1, 2, 3, 4, 5].map(|number| scope.spawn(move || try_to_share(number)));
        racers.map(|racer| racer.join().unwrap()).into()
    });
    let (kept, refused): (Vec<_>, Vec<_>) = (0..6).partition(|&it| replies[it].status == 200);
    assert_eq!(kept.len(), 3);
    for &number in &refused {
        let said = text(&replies[number].body);
        assert_eq!(replies[number].status, 503, "{said}");
        for words in ["quota of 1 MiB", "--link-quota", "links delete"] {
            assert!(said.contains(words), "{said}");
        }
    }
    let id = share(server, &large(kept[0]));
    assert_eq!(id, replies[kept[0]].json()["id"]);
    let link = open(server, &id);

    let archive = operate(&data, &["export"]).stdout;
    assert!(operate(&data, &["delete", &id]).status.success());
    share(server, &large(refused[0]));
    assert_eq!(try_to_share(refused[1]).status, 503);

    assert!(import(&data, text(&archive)).status.success());
    assert_eq!(open(server, &id), link);
    assert!(data.sql("SELECT bytes FROM total").unwrap() > 1 << 20);
    assert_eq!(data.sql(MISCOUNT), Some(0));
}

fn links_from_before_the_quota_count_and_a_later_programs_tables_do_no_harm(kind: Kind) {
    let data = kind();
    let id = share(&server(&data, &[]), &large(0));
    // The name that is taken stands for whatever stops an upgrade, such as a full disk.
    data.sql(
        "DROP TABLE total; DELETE FROM _sqlx_migrations WHERE version = 2;
         CREATE TABLE total (taken TEXT)",
    );
    let upgraded = server(&data, &[]);
    let link = open(&upgraded, &id);
    let refusal = upgraded.post("/api/v1/links", &large(1));
    assert_eq!(refusal.status, 503);
    data.sql("DROP TABLE total");
    share(&upgraded, &large(1));
    assert_eq!(data.sql(MISCOUNT), Some(0));

    data.sql(
        "ALTER TABLE links ADD COLUMN later TEXT;
         INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
         SELECT 999, 'later', success, checksum, 0 FROM _sqlx_migrations WHERE version = 1",
    );
    for older in [upgraded, server(&data, &[])] {
        assert_eq!(open(&older, &id), link);
        share(&older, &large(older.process.id() as usize));
    }
    assert_eq!(data.sql("SELECT COUNT(*) FROM links"), Some(4));
}
