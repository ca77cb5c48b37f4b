use super::*;

#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let spell = |it: Include| format!("{}{}", if it.angled { "<" } else { "" }, it.name);
    assert_eq!(includes(source).map(spell).collect::<Vec<_>>(), expected);
}

#[test]
fn includes_are_found_however_they_are_written() {
    check(
        "\u{feff}#include \"a.h\"\r\n#include<b/c.h>",
        &["a.h", "<b/c.h"],
    );
    check(
        "/* why */ #  include /* it */ \\\n \"a b.h\" // x",
        &["a b.h"],
    );
    check("#if __has_include (\"a.h\") && N < 2\n#endif", &["a.h"]);
    check("#error can't\nint n = 1'000;\n#include \"a.h\"", &["a.h"]);
    check("auto s = \"/*\";\n#include <a//b.h>", &["<a//b.h"]);
}

#[test]
fn what_only_looks_like_an_include_is_not_one() {
    for source in [
        "// #include \"a.h\"",
        "// long \\\r\n#include \"a.h\"",
        "/*\n#include \"a.h\"\n*/",
        "auto s = R\"x(\n)\"\n#include \"a.h\"\n)x\";",
        "#define S(include) \\\n#include \"a.h\"",
        "#include HEADER\n\"a.h\"",
        "#include \"a.h\n\"",
    ] {
        check(source, &[]);
    }
}

#[test]
fn a_comment_is_coloured_on_each_of_its_lines() {
    let coloured: Vec<Vec<_>> = lines("int n; /* a\r\n\r\nb */ return 1;")
        .iter()
        .map(|line| {
            let spell = |&[start, end, token]: &[u32; 3]| {
                let text = &line.text[start as usize..end as usize];
                format!("{} {text}", TOKENS[token as usize])
            };
            line.spans.iter().map(spell).collect()
        })
        .collect();
    let last = ["comment b */", "keyword return", "number 1"];
    assert_eq!(coloured, [&["type int", "comment /* a"][..], &[], &last]);
}

#[test]
fn any_text_keeps_its_lines_and_has_spans_inside_them() {
    let pieces = [
        "#include", "\"", "'", "<", ">", "R\"", "(", ")", "\n", "\r\n", "\\", "/*", "*/", "//",
        "é", " ", "int", "1",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let source: String = (0..random.usize(..16))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        assert!(includes(&source).all(|it| !it.name.contains('\n')));
        let lines = lines(&source);
        assert!(lines.iter().map(|line| &line.text).eq(source.lines()));
        for line in &lines {
            let mut last = 0;
            for &[start, end, _] in &line.spans {
                let inside = line.text.get(start as usize..end as usize);
                assert!(last <= start && inside.is_some(), "{source:?}");
                last = end;
            }
        }
    }
}
