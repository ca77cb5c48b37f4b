use fastrand::Rng;

use super::directives::directives;
use super::*;
use crate::report::SideCause;
use crate::samples::{self, damaged};

/// clang 21's dump of this, where `lib.h` has `pick` for each side, `unused` and `Pair`.
///
/// ```text
/// 1  #include "lib.h"
/// 2  namespace ns { template <class T> DEVICE T used(T x) { return x; } }
/// 3  __attribute__((global)) void k() {
/// 4    Pair pair(pick(ns::used(1)));
/// 5    [] {}();
/// 6  }
/// ```
const DUMP: &str = include_str!("sample.ast");

fn rows<'a>(pieces: impl IntoIterator<Item = &'a [u8]>, module: &str) -> Vec<FunctionSides> {
    let mut filter = AstFilter::new(&["source.cu"]);
    pieces.into_iter().for_each(|piece| filter.feed(piece));
    let device = Reading {
        declarations: &filter.finish(str::to_owned),
        circumstances: &Circumstances::default(),
        module: Some((module, &samples::names())),
    };
    let host = Reading {
        module: None,
        ..device
    };
    table(device, host, Side::Device, &["source.cu"])
}

#[test]
fn keeps_what_the_user_wrote_and_the_overloads_that_were_called() {
    let rows = rows(
        [DUMP.as_bytes()],
        "target triple = \"nvptx64\"\ndefine void @k() {\n}\n",
    );
    let found = rows.iter().map(|row| {
        let (name, header) = (&*row.function, row.header.as_deref());
        (name, header, row.line, row.side, row.reason.cause)
    });
    let header = Some("./lib.h");
    assert_eq!(
        Vec::from_iter(found),
        [
            ("ns::used", None, 2, Side::Device, SideCause::Written),
            ("k", None, 3, Side::Kernel, SideCause::Written),
            ("k::(lambda)", None, 5, Side::Both, SideCause::Lambda),
            ("pick", header, 4, Side::Device, SideCause::Written),
            ("Pair::Pair", header, 4, Side::Both, SideCause::Constexpr),
        ]
    );
    assert_eq!(rows[0].on_device, Emission::No);
    assert_eq!(rows[1].on_device, Emission::Yes(vec!["k".into()]));
    assert_eq!(rows[1].on_host, Emission::Refused);
}

#[test]
fn a_dump_may_be_cut_anywhere() {
    let whole = rows([DUMP.as_bytes()], "");
    assert_eq!(whole[1].on_device, Emission::Unknown);
    for size in [1, 2, 7, 100, 4096] {
        assert_eq!(rows(DUMP.as_bytes().chunks(size), ""), whole);
    }
    let long = DUMP.replace(" lvalue", &format!(" lvalue{}", " ".repeat(20_000)));
    assert_eq!(rows(long.as_bytes().chunks(9000), "")[0], whole[0]);
}

#[test]
fn damaged_dumps_give_rows_in_the_users_files() {
    for (dump, module) in damaged(DUMP, 300).zip(damaged(samples::IR, 300)) {
        for row in rows([dump.as_bytes()], &module) {
            assert_eq!(row.file, "source.cu", "{dump}");
        }
    }
}

#[test]
fn the_dump_and_the_demangler_agree_on_plain_names() {
    for (name, plain) in [
        ("ns::Box<a::b, 3>::get[abi:cxx11]", "ns::Box::get"),
        ("std::operator<<<float>", "std::operator<<"),
        ("operator< <int>", "operator<"),
        ("Box<int>::operator->", "Box::operator->"),
        ("operator<=>", "operator<=>"),
        ("operator>><Box<int>>", "operator>>"),
        ("Box<int>::operator a::b<int>", "Box::operator "),
        ("operator new[]", "operator new[]"),
        ("operators::~Box<T>", "operators::~Box"),
        ("(anonymous namespace)::sq", "(anonymous namespace)::sq"),
    ] {
        assert_eq!(names::plain(name), plain);
    }
    assert_eq!(
        names::parameters("void (const complex<float> *__restrict, int (*)(int)) const"),
        names::parameters("(std::complex<float> const*, int (*)(int))"),
    );
    assert_ne!(names::parameters("(int)"), names::parameters("(int *)"));
}

#[test]
fn directives_are_told_from_comments_and_literals() {
    let source = "\u{feff}#if A\r\n/*\n#if B\n*/ # /* */ else\nR\"x(\n#if C\n)\")x\"; 1'000 /*\n#if D\n*/\n\
        // \\\n#if E\nit's\n%:elif \\\n F\n#include <a/*b>\n\"/*\" x # if G\n#end\\\nif";
    let found = directives(source);
    let found = found
        .iter()
        .map(|it| (&*it.name, it.first_line, it.last_line));
    assert_eq!(
        Vec::from_iter(found),
        [
            ("if", 1, 1),
            ("else", 4, 4),
            ("elif", 13, 14),
            ("include", 15, 15),
            ("endif", 17, 18)
        ]
    );
}

#[test]
fn editing_code_does_not_change_the_probe() {
    let copies = |source| Probe::new(&[("k.cu", source)]).1;
    let before = copies("#if A\nint x;\n#endif\n");
    assert_eq!(before, copies("\n\n#if A\nint y;\nint z;\n#endif\nint w;"));
    assert_ne!(before, copies("#if B\nint x;\n#endif\n"));
    // Here the lines do matter.
    assert_ne!(
        copies("#if __LINE__\n#endif"),
        copies("\n#if __LINE__\n#endif")
    );
}

#[test]
fn skipped_lines_are_ordered_apart_and_within_the_file() {
    const LINES: [&str; 9] = [
        "#if A", "#else", "#elif B", "#endif", "code", "/*", "*/", "é\\", "__LINE__",
    ];
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let lines = Vec::from_iter((0..random.usize(..30)).map(|_| LINES[random.usize(..9)]));
        let (probe, copies) = Probe::new(&[("k.cu", &lines.join("\n"))]);
        let marks = copies[0].lines().filter(|it| it.starts_with("#define"));
        let taken = marks
            .enumerate()
            .filter(|(at, _)| *at == 0 || random.bool());
        let macros: String = taken.flat_map(|(_, mark)| [mark, " \n"]).collect();
        let mut before = 0;
        for range in probe.skipped(&macros) {
            assert!(
                before < range.first && range.first <= range.last,
                "{lines:?}"
            );
            assert!(range.last as usize <= lines.len(), "{lines:?}");
            before = range.last;
        }
    }
}
