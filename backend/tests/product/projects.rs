//! The files that `compile` takes beside the source, and `--watch` on them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

use crate::folder::{BARE, Ended, Folder, KEYWORDS, assert_has};
use crate::support::eventually;

/// The kernel stores the sum of a number from each header: 4242, or 0x1092.
fn project() -> Folder {
    let main = "#include <lib/api.h>\n#include \"near.h\"\n#include \"../common/far.h\"\n\
        // #include \"../unused.h\"\n__global__ void k(int *p) { *p = API + NEAR + far() + DEEP; }\n";
    Folder::with(&[
        ("src/k.hip", main),
        (
            "src/near.h",
            "\u{feff}#include \"sub/deep.h\"\r\n#define NEAR 200\r\n",
        ),
        (
            "src/sub/deep.h",
            "#pragma once\n#include \"../near.h\"\n#define DEEP 2\n",
        ),
        (
            "common/far.h",
            "__device__ int far() { int idle; return 40; }\n",
        ),
        (
            "include/lib/api.h",
            "#include \"keywords.h\"\n#define API 4000\n",
        ),
        ("include/lib/keywords.h", KEYWORDS),
        ("unused.h", ""),
        ("build/Makefile", ""),
    ])
}

fn assembly(report: &Value) -> &str {
    report["targets"][0]["asm"]["raw"]
        .as_str()
        .unwrap_or_default()
}

#[test]
fn headers_are_found_as_the_compiler_finds_them_from_any_folder() {
    let folder = project();
    let absolute = format!("src/k.hip -- -I{}", folder.path("include").display());
    let reports = [
        (".", "src/k.hip -- -Iinclude -Imissing"),
        ("build", "../src/k.hip -- -I ../include"),
        ("src", "k.hip -- --include-directory=../include/"),
        (".", &absolute),
    ]
    .map(|(start, arguments)| {
        let arguments = format!("--plain --json --arch gfx90a {arguments} {BARE} -Wunused");
        let output = folder
            .command(&arguments)
            .current_dir(folder.path(start))
            .output();
        Ended::from(output.unwrap()).report()
    });
    assert!(assembly(&reports[0]).contains("0x1092"));
    assert!(reports.iter().all(|report| *report == reports[0]));
    let target = &reports[0]["targets"][0];
    assert_eq!(target["diagnostics"][0]["file"], "common/far.h");

    // The command shown is the one for the project itself.
    let by_hand = folder.shell(target["command"].as_str().unwrap());
    assert_eq!(by_hand.succeeded(), assembly(&reports[0]));
}

#[test]
fn only_what_is_included_is_taken() {
    let (folder, outside) = (project(), Folder::with(&[("secret.h", "int secret;")]));
    let (header, elsewhere) = (outside.path("secret.h"), outside.path(""));
    let probes = format!(
        "#if 0\n#include \"{}\"\n#include <secret.h>\n#endif\n",
        header.display()
    );
    folder.write("include/lib/keywords.h", probes + KEYWORDS);
    let flags = format!("-Iinclude -I{} {BARE}", elsewhere.display());
    let script = folder.compile(&format!(
        "src/k.hip --arch gfx90a --export script -- {flags}"
    ));
    let script = script.succeeded();
    assert!(script.contains("#define DEEP"));
    assert!(!script.contains("int secret") && !script.contains("write unused.h"));
}

#[test]
fn forced_and_named_headers_and_standard_input() {
    let source = "#include NAMED\n#include \"beside.h\"\n__global__ void k(int *p) { *p = A + B; }";
    let folder = Folder::with(&[
        ("piped.txt", source),
        ("config/keywords.h", KEYWORDS),
        ("inc/named.h", "#define A 4200"),
        ("beside.h", "#define B 42"),
    ]);
    let flags = format!("-include config/keywords.h -Iinc '-DNAMED=<named.h>' {BARE}");
    let mut command = folder.command(&format!(
        "- --language HIP --plain --json --arch gfx90a --header inc/named.h -- {flags}"
    ));
    command.stdin(fs::File::open(folder.path("piped.txt")).unwrap());
    assert!(assembly(&Ended::from(command.output().unwrap()).report()).contains("0x1092"));
    folder.compile("-").refused("--language cuda");
}

#[test]
fn each_library_has_its_own_flags_and_linking() {
    let main = "extern \"C\" __device__ float half(float), twice(float);\n\
        __global__ void k(float *p) { *p = half(twice(*p)); }";
    let folder = Folder::with(&[
        ("k.hip", &format!("{KEYWORDS}{main}")),
        (
            "half.c",
            "#include <factor.h>\nfloat half(float x) { return x * FACTOR; }",
        ),
        ("inc/factor.h", "#define FACTOR 0.5f"),
        ("twice.c", "float twice(float x) { return x + x; }"),
    ]);
    let libraries = "--library half.c --library-flags '-Iinc -fdenormal-fp-math=dynamic' \
        --library twice.c --link file --library-flags -fdenormal-fp-math=dynamic";
    let text = folder.compile(&format!(
        "k.hip --arch gfx90a --view denormals {libraries} -- {BARE} -fgpu-flush-denormals-to-zero"
    ));
    let rows = [
        "half internal f32 preserve-sign",
        "twice external f32 dynamic",
    ];
    assert_has(&text.succeeded(), &rows);
    let misplaced = folder.compile("k.hip --link file --library twice.c");
    misplaced.refused("--link comes after the --library");
}

#[test]
fn a_project_past_a_limit_is_refused_with_the_place() {
    let folder = Folder::with(&[("k.cu", "#include \"0.h\"")]);
    for number in 0..70 {
        folder.write(
            &format!("{number}.h"),
            format!("#include \"{}.h\"", number + 1),
        );
    }
    folder
        .compile("k.cu")
        .refused("63.h includes 64.h: that is over the limit of 64 files");
    folder.write("1.h", b"// caf\xe9");
    folder.compile("k.cu").refused("1.h is not UTF-8");
    folder.write("0.h", "#include \"1.h\"\n".repeat(100_000));
    folder.write("1.h", " ".repeat(1 << 20));
    folder
        .compile("k.cu")
        .refused("with 1.h, the files are over the limit");
}

struct Watch(Child, Receiver<Value>);

impl Watch {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(&format!("--watch --json --arch gfx90a {arguments}"));
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (lines, (sender, reports)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            let mut reports = lines
                .lines()
                .map_while(|line| serde_json::from_str(&line.ok()?).ok());
            reports.try_for_each(|report| sender.send(report))
        });
        Self(child, reports)
    }

    /// The next report that has `text`.
    fn sees(&self, text: &str) -> Value {
        let next = || self.1.recv_timeout(Duration::from_secs(180)).expect(text);
        let mut reports = std::iter::repeat_with(next);
        reports
            .find(|report| report.to_string().contains(text))
            .unwrap()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn watching_follows_saves_renames_and_headers_that_come_later() {
    let folder = project();
    let watch = Watch::start(&folder, &format!("--plain src/k.hip -- -Iinclude {BARE}"));
    watch.sees("0x1092");

    folder.write("src/near.h", "#define NEAR 201\n#define DEEP 2\n");
    watch.sees("0x1093");
    for (far, sum) in [(42, "0x1095"), (43, "0x1096")] {
        folder.write(
            "common/.far.h.new",
            format!("__device__ int far() {{ return {far}; }}"),
        );
        fs::rename(
            folder.path("common/.far.h.new"),
            folder.path("common/far.h"),
        )
        .unwrap();
        watch.sees(sum);
    }

    folder.write("src/near.h", "#include \"later/on.h\"\n");
    watch.sees("'later/on.h' file not found");
    folder.write("src/later/on.h", "#define NEAR 204\n#define DEEP 2\n");
    watch.sees("0x1099");

    let main = folder.read("src/k.hip");
    fs::rename(folder.path("src/k.hip"), folder.path("src/k.hip~")).unwrap();
    folder.write("src/k.hip", main.replace("+ DEEP", "+ DEEP + 1"));
    watch.sees("0x109a");
}

#[test]
fn a_watched_project_takes_the_fast_path_unless_it_shadows_a_library_header() {
    let folder = project();
    let main = format!("#include <stdint.h>\n{}", folder.read("src/k.hip"));
    folder.write("src/k.hip", &main);
    let arguments = format!("src/k.hip -- -Iinclude {BARE}");
    let plain = || {
        folder
            .compile(&format!("--json --arch gfx90a {arguments}"))
            .report()
    };
    let watch = Watch::start(&folder, &arguments);
    watch.sees("0x1092");
    let mut added = 0;
    let mut edit = || {
        added += 1;
        let api = format!("#include \"keywords.h\"\n#define API {}\n", 4000 + added);
        folder.write("include/lib/api.h", api);
        watch.sees(&format!("{:#x}", 4242 + added))
    };
    let is_quick = |report: &Value| report["targets"][0]["path"] == "preamble";
    eventually("the fast path", || Some(edit()).filter(is_quick));
    // By now a compiler has been started ahead of the files.
    for quick in [edit(), edit(), edit()] {
        assert!(is_quick(&quick));
    }
    assert_eq!(assembly(&edit()), assembly(&plain()));

    // `stdint.h` includes this name, and the source mentions it, so it is taken.
    folder.write(
        "include/bits/wordsize.h",
        "#include_next <bits/wordsize.h>\n#define EXTRA 1000\n",
    );
    let mention = "#if 0\n#include <bits/wordsize.h>\n#endif\n";
    folder.write(
        "src/k.hip",
        main.replace("+ DEEP", "+ DEEP + EXTRA") + mention,
    );
    let shadowed = watch.sees(&format!("{:#x}", 5242 + added));
    assert_eq!(assembly(&shadowed), assembly(&plain()));
}

#[test]
fn a_source_cannot_have_a_private_file_exported() {
    let home = tempfile::tempdir().unwrap();
    let project = home.path().join("project");
    std::fs::create_dir(&project).unwrap();
    let includes = ["../notes.txt", "link.h", ".env", "../util.h", "table"]
        .map(|name| format!("#include \"{name}\"\n"));
    for (name, text) in [
        ("notes.txt", "PRIVATE"),
        ("project/.env", "PRIVATE"),
        ("util.h", "// a header"),
        ("project/table", "// a table"),
        (
            "project/k.cu",
            &format!("#if 0\n{}#endif\n", includes.concat()),
        ),
    ] {
        std::fs::write(home.path().join(name), text).unwrap();
    }
    std::os::unix::fs::symlink("../notes.txt", project.join("link.h")).unwrap();
    let mut command = crate::support::command();
    let output = command
        .args(["compile", "k.cu", "--arch", "sm_80", "--export", "script"])
        .current_dir(project)
        .output()
        .unwrap();
    let [script, said] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(
        script.contains("// a header")
            && script.contains("// a table")
            && !script.contains("PRIVATE"),
        "{said}"
    );
    assert_eq!(said.matches("--header takes it").count(), 3, "{said}");
}
