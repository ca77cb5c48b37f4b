//! The lessons: what they claim, and teachers' own folders.

mod format;

use std::fs;
use std::path::Path;

use offload::container;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Server, command};

const KERNEL: &str = "extern \"C\" __global__ void k(int *p) { *p = 1111; }\n";

const LESSON: &str = "\
# Constants

About <b>stores</b>.

```setup
source: k.cu
flags: -O2
columns: sm_80
```

## Another number

What is stored?

- [ ] `1111`
- [x] `2222`

```change
button: Change it
replace: 1111 => 2222
```

The new one.

```check
sm_80 asm has 2222
sm_80 asm lacks 1111
```
";

fn folder(lesson: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.cu"), KERNEL).unwrap();
    fs::write(folder.path().join("01 My Constants.md"), lesson).unwrap();
    fs::write(folder.path().join("README.md"), "Not a lesson.").unwrap();
    folder
}

fn serve(folder: &Path) -> Server {
    Server::with(&[
        "--plain",
        "--no-warm-up",
        "--lessons",
        folder.to_str().unwrap(),
    ])
}

/// The exit status and all that was printed.
fn check(folder: Option<&Path>) -> (Option<i32>, String) {
    let mut command = command();
    command.args(["lessons", "check", "--plain", "--time-limit", "300"]);
    let output = command.args(folder).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code(), printed)
}

#[test]
fn every_claim_of_the_built_in_lessons_holds() {
    let (status, printed) = check(None);
    assert_eq!(status, Some(0), "{printed}");
    assert_eq!(printed.matches(": ok;").count(), 8, "{printed}");
}

#[test]
fn a_claim_that_does_not_hold_is_named_with_its_line() {
    let (status, printed) = check(Some(folder(LESSON).path()));
    assert_eq!(status, Some(0), "{printed}");
    assert!(
        printed.ends_with("Constants.md: ok; steps: 1, checks: 2\n"),
        "{printed}"
    );

    for (old, new, complaint) in [
        (
            "has 2222",
            "has 222",
            ":26: `sm_80 asm has 222` does not hold",
        ),
        (
            "lacks 1111",
            "lacks 2222",
            ":27: `sm_80 asm lacks 2222` does not hold",
        ),
        // A listing that is missing lacks nothing.
        (
            "=> 2222",
            "=> oops",
            ":27: `sm_80 asm lacks 1111` does not hold",
        ),
        ("=> 2222", "=> oops", ":11: sm_80 does not compile"),
        (
            "flags: -O2",
            "toolchain: clang-7",
            ":11: This step needs the toolchain clang-7",
        ),
        ("flags:", "flag:", ":7: `flag` is no key here"),
    ] {
        let (status, printed) = check(Some(folder(&LESSON.replace(old, new)).path()));
        assert_eq!(status, Some(1), "{printed}");
        assert!(
            printed.contains(&format!("Constants.md{complaint}")),
            "{printed}"
        );
    }
}

#[test]
fn a_teachers_folder_is_served_first_and_read_afresh() {
    let folder = folder(LESSON);
    let server = serve(folder.path());
    let list = server.get("/api/v1/lessons").json();
    assert_eq!(list.as_array().unwrap().len(), 9);
    let summary =
        json!({"id": "my-constants", "title": "Constants", "about": "About <b>stores</b>."});
    assert_eq!(list[0], summary);
    let lesson = server.get("/api/v1/lessons/my-constants").json();
    assert_eq!(
        lesson["introduction_html"],
        "<p>About &lt;b&gt;stores&lt;/b&gt;.</p>\n"
    );
    assert_eq!(lesson["steps"][0]["missing"], Value::Null);
    for (path, status) in [
        ("/lessons", 200),
        ("/lessons/my-constants", 200),
        ("/lessons/my-constants/1", 200),
        ("/api/v1/lessons/other", 404),
        ("/api/v1/lessons/my-constants/1/binary/after", 404),
        ("/api/v1/lessons/my-constants/0/binary/after", 404),
    ] {
        assert_eq!(server.get(path).status, status, "{path}");
    }

    let file = folder.path().join("01 My Constants.md");
    fs::write(&file, LESSON.replace("flags: -O2", "toolchain: clang-7")).unwrap();
    let missing = server.get("/api/v1/lessons/my-constants").json()["steps"][0]["missing"].clone();
    assert!(
        missing
            .as_str()
            .unwrap()
            .contains("toolchains add clang-7 PATH"),
        "{missing}"
    );

    fs::write(&file, LESSON.replace("k.cu", "gone.cu")).unwrap();
    let reply = server.get("/api/v1/lessons/my-constants");
    let detail = reply.json()["detail"].as_str().unwrap().to_owned();
    assert_eq!(reply.status, 422);
    assert!(
        detail.starts_with("01 My Constants.md:6: gone.cu: No such file"),
        "{detail}"
    );
    assert_eq!(server.get("/api/v1/lessons").json()[0]["about"], detail);
}

#[test]
fn a_server_does_not_start_on_a_folder_with_a_mistake() {
    let folder = folder(&LESSON.replace("[ ]", "[x]"));
    let mut serve = command();
    serve.args(["serve", "--listen", "127.0.0.1:0", "--lessons"]);
    let output = serve.arg(folder.path()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        said.contains("Constants.md:15: exactly one prediction"),
        "{said}"
    );
}

#[test]
fn the_answering_lines_are_found_in_what_the_reader_has_now() {
    let folder = folder(LESSON);
    let server = serve(folder.path());
    let lesson = server.get("/api/v1/lessons/my-constants").json();
    let mut scene = lesson["steps"][0]["after"]["scene"].clone();
    let evidence = |scene: &Value| {
        let path = "/api/v1/lessons/my-constants/1/evidence";
        server.post(path, scene).json()[0].clone()
    };
    let mut lines = Vec::new();
    for above in ["", "__global__ void first(float *p) { *p = 0; }\n"] {
        let request = &mut scene["requests"][0];
        request["source"] = json!(format!("{above}{}", request["source"].as_str().unwrap()));
        let listing = server.compile(request.clone())["targets"][0]["asm"].clone();
        let found = evidence(&scene);
        let line = found["pointer"]["listing"]["first"].as_u64().unwrap() as usize;
        assert!(
            listing["lines"][line - 1]["text"]
                .as_str()
                .unwrap()
                .contains("2222")
        );
        assert_eq!(
            (&found["holds"], &found["subject"]),
            (&json!(true), &json!("sm_80 PTX"))
        );
        lines.push(line);
    }
    assert!(lines[0] < lines[1]);

    scene["requests"][0]["source"] = json!(KERNEL);
    let found = evidence(&scene);
    assert_eq!(
        (&found["holds"], &found["pointer"]),
        (&json!(false), &Value::Null)
    );
}

#[test]
fn the_lesson_on_a_missing_kernel_image_has_a_real_object() {
    let server = Server::with(&["--plain", "--no-warm-up", "--time-limit", "300"]);
    let object = server
        .get("/api/v1/lessons/no-kernel-image/1/binary/before")
        .body;
    assert!(object.starts_with(b"\x7fELF"));
    let bundles = container::read(&object).bundles;
    let entries: Vec<_> = bundles[0].entries.iter().map(|it| &it.id).collect();
    assert_eq!(entries, ["sm_75", "sm_80"]);
}
