//! The systemd unit's command and the example settings, with the user's home in place of `/`.

use std::fs;

use super::{bare, checkout, serve, user_with_toolchain};

fn deployed(file: &str) -> String {
    fs::read_to_string(checkout().join("deploy").join(file)).unwrap()
}

#[test]
fn the_units_command_takes_the_example_settings_with_every_line_switched_on() {
    let (user, unit) = (user_with_toolchain(), deployed("offload-explorer.service"));
    let line = unit.lines().find_map(|it| it.strip_prefix("ExecStart="));
    let words = Vec::from_iter(line.unwrap().split(' '));
    let ["/usr/local/bin/offload-explorer", "serve", flag, path] = words[..] else {
        panic!("{words:?}")
    };

    let settings = user.path(&path[1..]);
    let example = deployed("settings.toml").replace("\"/var/", "\"../../var/");
    let lines = example.lines().map(|line| match line.strip_prefix('#') {
        Some(key) if !key.starts_with(' ') => key,
        _ => line,
    });
    fs::create_dir_all(settings.parent().unwrap()).unwrap();
    fs::write(&settings, Vec::from_iter(lines).join("\n")).unwrap();
    fs::write(settings.with_file_name("token"), "a-token-for-this-test\n").unwrap();

    let server = serve(&user, bare(&user, &user.binary), &[flag, &path[1..]]);
    let request = br#"{"language": "cuda", "source": "", "archs": ["sm_80"]}"#;
    assert_eq!(
        server.send("POST", "/api/v1/links", &[], request).status,
        401
    );
    let token = [("authorization", "Bearer a-token-for-this-test")];
    let link = server.send("POST", "/api/v1/links", &token, request).json();
    let url = link["url"].as_str().unwrap_or_default();
    assert!(url.starts_with("https://offload.example.org/s/"), "{link}");
    assert!(user.path("var/lib/offload-explorer").is_dir());
}
