//! The reading of a lesson's file, which needs no compiler.

use std::fs;
use std::path::Path;

use offload::lesson::Lesson;
use offload_explorer::lessons::{Mistake, Script, Shelf, parse};

use super::{KERNEL, LESSON};

fn read(text: &str) -> Result<Script, Mistake> {
    parse(text, &|name| match name {
        "k.cu" => Ok(KERNEL.into()),
        _ => built_in(name).map_err(|cause| cause.kind().to_string()),
    })
}

fn built_in(name: &str) -> std::io::Result<String> {
    fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../public/lessons")
            .join(name),
    )
}

fn built_in_texts() -> Vec<String> {
    let shelf = Shelf::new(Vec::new(), true);
    let books = shelf.books().unwrap();
    books
        .iter()
        .map(|book| built_in(&book.file).unwrap())
        .collect()
}

fn all_html(lesson: &Lesson) -> String {
    let mut html = lesson.introduction_html.clone();
    for step in &lesson.steps {
        html.extend([&step.question_html, &step.answer_html].map(String::as_str));
        html.extend(step.options.iter().map(|it| it.html.as_str()));
    }
    html
}

#[test]
fn each_built_in_step_asks_changes_and_checks() {
    for text in built_in_texts() {
        let Script { lesson, checks, .. } = read(&text).unwrap();
        for (step, checks) in lesson.steps.iter().zip(checks) {
            assert!(step.options.len() >= 2, "{}", step.title);
            assert_ne!(step.before, step.after, "{}", step.title);
            assert!(!checks.after.is_empty(), "{}", step.title);
        }
    }
}

#[test]
fn a_lesson_reads_the_same_however_it_was_saved() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for text in built_in_texts() {
        let sources = |name: &str| Ok(saved(&built_in(name).unwrap()));
        assert_eq!(parse(&saved(&text), &sources), read(&text));
    }
    let sloppy = LESSON
        .replace("```setup", "``` Setup ")
        .replace("columns: sm_80", "  Columns :  SM_80   ASM ");
    assert_eq!(read(&sloppy), read(LESSON));
}

#[test]
fn mistakes_have_their_line_and_cause() {
    let steps = format!(
        "{}## Another",
        "## S\n```change\nbutton: b\n```\n".repeat(32)
    );
    let long = "x".repeat(128 << 10);
    for (old, new, line, cause) in [
        ("# Constants", "Constants", 1, "starts with its title"),
        ("About", &long, 1, "over the limit of 131072 bytes"),
        ("## Another", &steps, 139, "over the limit of 32 steps"),
        (
            "<b>stores</b>",
            "[a](javascript:go)",
            3,
            "must start with https://",
        ),
        ("<b>stores</b>", "![a](/a.png)", 3, "cannot show images"),
        ("k.cu", "../k.cu", 6, "is not allowed"),
        ("k.cu", "/k.cu", 6, "is not allowed"),
        ("k.cu", "k.txt", 6, "must end in .cu or .hip"),
        ("flags: -O2", "flags: '-O2", 7, "quote"),
        ("flags: -O2", "flags -O2", 7, "`key: value`"),
        ("flags: -O2", "library: scale.c static", 7, "builtin, file"),
        ("flags: -O2", "devices: abacus", 7, "abacus"),
        ("columns: sm_80", "columns: sm_80 sas", 8, "`sas` is no tab"),
        ("columns: sm_80", "columns: sm_80, SM80", 8, "two columns"),
        ("columns: sm_80", "", 11, "the `columns` first"),
        ("```change", "```chance", 11, "needs a `change` block"),
        ("- [ ] ", "- ", 15, "each item starts with"),
        ("button: Change it", "", 18, "needs `button:"),
        ("1111 =>", "p =>", 20, "2 times, not once"),
        ("sm_80 asm has", "sm_90 asm has", 26, "sm_90 has no column"),
        ("sm_80 asm has", "amd files has", 26, "AMD has no column"),
        ("asm has 2222", "asm had 2222", 26, "needs `has`"),
        ("asm has 2222", "asm has ...", 26, "something to look for"),
        ("asm has 2222", "log equals sm_80", 26, "only listings"),
    ] {
        let mistake = read(&LESSON.replacen(old, new, 1)).unwrap_err();
        assert!(
            mistake.line == line && mistake.cause.contains(cause),
            "{cause}: {mistake:?}"
        );
    }
}

#[test]
fn damaged_lessons_give_a_mistake_within_the_file_or_harmless_html() {
    const PIECES: &[&str] = &[
        "\n",
        "\n\n",
        "\r",
        "```",
        "```check\n",
        "```change\n",
        "## ",
        "# ",
        "- [x] ",
        "> ",
        "    ",
        ":",
        "=>",
        "...",
        "é",
        "\0",
        "|a|\n|-|\n",
        "<script>",
        "\n<div onclick=x>\n",
        "<!--",
        "[a](data:x)",
        "<x:y>",
        "[a]: data:x\n",
        "[a]",
        "![a](/b)",
        "[a](/b \"\\\"><script>\")",
    ];
    let texts = built_in_texts();
    let mut sound = 0;
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = random.choice(&texts).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..2) * random.usize(..40));
            text.replace_range(start..end, random.choice(PIECES).unwrap());
        }
        match read(&text) {
            Ok(Script { lesson, checks, .. }) => {
                sound += 1;
                assert_eq!(lesson.steps.len(), checks.len(), "seed {seed}");
                let html = all_html(&lesson);
                for forbidden in [
                    "<script",
                    "<div",
                    "<img",
                    "<!--",
                    "href=\"data",
                    "href=\"x:",
                ] {
                    assert!(!html.contains(forbidden), "seed {seed}: {html}");
                }
            }
            Err(Mistake { line, cause }) => {
                let lines = 1..=text.split('\n').count();
                assert!(lines.contains(&line) && !cause.is_empty(), "seed {seed}");
            }
        }
    }
    assert!((100..1400).contains(&sound), "{sound}");
}
