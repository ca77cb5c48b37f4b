//! Backing up, restoring and moving, by the commands in the docs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Kind, Place, import, in_both, numbered, open, operate, server, share, text};
use crate::support::manual;

in_both!(a_running_server_is_backed_up_and_restored_and_a_cut_backup_is_noticed);

fn a_running_server_is_backed_up_and_restored_and_a_cut_backup_is_noticed(kind: Kind) {
    let (data, new_data) = (kind(), kind());
    let folder = tempfile::tempdir().unwrap();
    let documented = |heading, place: &Place| {
        let mut commands = manual::commands("docs/links.md", heading);
        commands.env("OFFLOAD_EXPLORER_DATABASE_URL", place.url());
        commands.current_dir(&folder).output().unwrap()
    };
    let old = server(&data, &[]);
    let ids: Vec<_> = (0..5).map(|n| share(&old, &numbered(n))).collect();
    let is_done = AtomicBool::new(false);
    let saved = std::thread::scope(|scope| {
        scope.spawn(|| {
            for number in (5..).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                share(&old, &numbered(number));
            }
        });
        let saved = documented("Backup", &data);
        is_done.store(true, Ordering::Relaxed);
        saved
    });
    assert!(saved.status.success(), "{saved:?}");
    let file = folder.path().join("links.jsonl");
    let backup = fs::read_to_string(&file).unwrap();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);

    // The wrong place neither passes for an empty store nor costs the last good backup.
    let mistaken = documented("Backup", &new_data);
    assert!(
        text(&mistaken.stderr).contains("no link store"),
        "{mistaken:?}"
    );
    assert!(!mistaken.status.success());
    assert_eq!(fs::read_to_string(&file).unwrap(), backup);

    let new = server(&new_data, &[]);
    let restored = documented("Restore", &new_data);
    assert!(restored.status.success(), "{restored:?}");
    for id in &ids {
        assert_eq!(open(&new, id), open(&old, id));
    }
    assert_eq!(share(&new, &numbered(0)), ids[0]);

    let lines: Vec<_> = backup.split_inclusive('\n').collect();
    let (last, without_a_link) = (lines.len() - 1, [&lines[..1], &lines[2..]].concat());
    for (part, cause) in [
        (&lines[..0], "not a file that"),
        (&lines[..1], "cut short"),
        (&lines[..3], "cut short"),
        (&lines[..last], "cut short"),
        (&without_a_link[..], "but was written with"),
    ] {
        let refused = import(&new_data, &part.concat());
        assert!(!refused.status.success());
        assert!(text(&refused.stderr).contains(cause), "{refused:?}");
    }
    let uncounted = lines[..last].concat().replace(",\"counted\":true", "");
    assert!(import(&new_data, &uncounted).status.success());
}

#[test]
fn links_move_to_postgresql_and_back_with_their_ids() {
    let places = [Place::sqlite(), Place::postgres(), Place::sqlite()];
    let mut old = server(&places[0], &[]);
    let mut ids = vec![share(&old, &numbered(0))];
    for (from, to) in places.iter().zip(&places[1..]) {
        let copy = || {
            let mut commands = manual::commands("docs/links.md", "Moving to another database");
            let moved = commands
                .env("OLD", from.url())
                .env("NEW", to.url())
                .output();
            assert!(moved.as_ref().unwrap().status.success(), "{moved:?}");
        };
        copy();
        ids.push(share(&old, &numbered(ids.len())));
        let new = server(to, &[]);
        copy();
        for (number, id) in ids.iter().enumerate() {
            assert_eq!(open(&new, id), open(&old, id));
            assert_eq!(share(&new, &numbered(number)), *id);
        }
        old = new;
    }
    let [_, there, back] = places.each_ref().map(|it| operate(it, &["export"]).stdout);
    let [mut there, mut back] = [&there, &back].map(|it| Vec::from_iter(text(it).lines()));
    there.sort_unstable();
    back.sort_unstable();
    assert_eq!(there, back);
}
