//! Functions from libraries, and the findings.

use super::*;
use crate::report::FindingKind;
use crate::request::Link;

/// `!1` places a function in the user's file, and `!3` in a header.
const TAIL: &str = r#"
attributes #0 = { nounwind }
attributes #1 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #2 = { "denormal-fp-math"="dynamic,dynamic" }
attributes #3 = { alwaysinline "denormal-fp-math"="dynamic,preserve-sign" }
!0 = !DIFile(filename: "source.cu", directory: ".")
!1 = distinct !DISubprogram(name: "f", file: !0)
!2 = !DIFile(filename: "toolchain/math.h", directory: ".")
!3 = distinct !DISubprogram(name: "f", file: !2)
"#;

/// `header` is what follows the `@`, after any linkage.
fn function(linkage: &str, header: &str, callees: &[&str]) -> String {
    let call = |callee: &&str| format!("  %r = tail call float @{callee}(ptr @other) #0\n");
    let calls: String = callees.iter().map(call).collect();
    format!("\ndefine {linkage} float @{header} {{\n{calls}}}\n")
}

fn library(name: &str, link: Link, functions: &[String]) -> Library {
    Library {
        name: name.into(),
        link,
        definitions: Definitions::read(&(functions.concat() + TAIL)).into(),
    }
}

fn findings(trails: &Trails) -> Vec<(&str, FindingKind)> {
    let rows = trails.functions.iter().map(|trail| &trail.row);
    rows.flat_map(|row| row.findings.iter().map(|it| (&*row.function, it.kind)))
        .collect()
}

#[test]
fn a_callee_is_compatible_where_it_agrees_or_is_dynamic() {
    for (caller, callee, clashes) in [
        (0, 0, false),
        (0, 2, false),
        (1, 2, false),
        (1, 0, true),
        (2, 0, true),
        (1, 3, true),
        (3, 2, false),
    ] {
        let module = function("", &format!("a() #{caller} !dbg !1"), &["b"])
            + &function("", &format!("b() #{callee} !dbg !1"), &[]);
        let expected = Vec::from_iter(clashes.then_some(("a", FindingKind::IncompatibleCall)));
        let trails = read(&(module + TAIL), "", &[]);
        assert_eq!(findings(&trails), expected, "#{caller} calls #{callee}");
    }
}

#[test]
fn a_flushing_library_is_found_behind_a_header_but_not_behind_the_users_own_function() {
    let module = [
        function("", "outer() #0 !dbg !1", &["inner"]),
        function("", "inner() #0 !dbg !1", &["wrapper"]),
        function("internal", "wrapper() #0 !dbg !3", &["deep"]),
        function("internal", "deep() #1", &[]),
    ];
    assert_eq!(
        findings(&read(&(module.concat() + TAIL), "", &[])),
        [
            ("inner", FindingKind::LibraryFlushes),
            ("wrapper", FindingKind::IncompatibleCall)
        ]
    );
}

#[test]
fn local_namesakes_go_with_the_library_that_calls_them() {
    let libraries = [("a", "#1"), ("b", "#2")].map(|(name, group)| {
        let exported = function("", &format!("{name}() #2"), &["helper"]);
        let helper = function("internal", &format!("helper() {group}"), &[]);
        library(&format!("{name}.c"), Link::File, &[exported, helper])
    });
    let module = [
        function("", "a() #2", &["helper.4"]),
        function("", "b() #2", &["helper"]),
        function("internal", "helper() #2", &[]),
        function("internal", "helper.4() #1", &[]),
    ];
    let trails = read(&(module.concat() + TAIL), "", &libraries);
    let homes = trails.functions.iter().map(|trail| {
        let before = trail.before.as_ref().unwrap();
        format!("{} {} {}", trail.row.symbol, before.library, before.f32)
    });
    assert_eq!(
        Vec::from_iter(homes),
        [
            "a a.c dynamic",
            "b b.c dynamic",
            "helper b.c dynamic",
            "helper.4 a.c preserve-sign"
        ]
    );
}

#[test]
fn the_sources_own_definition_is_not_taken_for_the_librarys() {
    let libraries = [library(
        "lib.c",
        Link::Builtin,
        &[function("weak", "f() #2", &[])],
    )];
    let trails = read(
        &(function("", "f() #1 !dbg !1", &[]) + TAIL),
        "",
        &libraries,
    );
    assert_eq!(trails.functions[0].before, None);
    assert_eq!(findings(&trails), []);
}

#[test]
fn the_order_of_a_modules_functions_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(5);
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let mut kinds = Vec::new();
    for _ in 0..200 {
        let mut functions = names.map(|name| {
            let place = ["", " !dbg !1", " !dbg !3"][random.usize(..3)];
            let header = format!("{name}() #{}{place}", random.u8(..4));
            let callees = [(); 2].map(|()| names[random.usize(..names.len())]);
            function(["", "internal"][random.usize(..2)], &header, &callees)
        });
        let dynamic = functions.clone().map(|it| it.replace("() #1", "() #2"));
        let libraries = [library("lib.c", Link::Builtin, &dynamic)];
        let asm = "\t.type\ta,@function\n.Lfunc_end0:\n\t.type\td,@function\n.Lfunc_end1:";
        let first = read(&(functions.concat() + TAIL), asm, &libraries);
        random.shuffle(&mut functions);
        assert_eq!(read(&(functions.concat() + TAIL), asm, &libraries), first);
        kinds.extend(findings(&first).into_iter().map(|(_, kind)| kind));
    }
    assert!(kinds.contains(&FindingKind::Specialised));
}
