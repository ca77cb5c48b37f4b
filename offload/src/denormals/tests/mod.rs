mod flags;
mod linking;
mod machine;

use super::*;
use crate::samples;

/// Reads a module that needs no library of the toolchain's.
fn read(linked_ir: &str, asm: &str, user_libraries: &[Library]) -> Trails {
    let compiled = Compiled {
        linked_ir,
        asm,
        user_files: &["source.cu"],
        user_libraries,
        names: &samples::names(),
    };
    let trails = trails(compiled, user_libraries, None);
    let of_trails = trails.functions.iter().map(|trail| trail.row.clone());
    assert_eq!(Vec::from_iter(of_trails), rows(compiled));
    trails
}

#[track_caller]
fn check(module: &str, asm: &str, expected: &[&str]) {
    let trails = read(module, asm, &[]).functions;
    let rows = Vec::from_iter(trails.into_iter().map(|trail| trail.row));
    let rendered = rows.iter().map(|row| {
        let kernel = if row.kernel { " kernel" } else { "" };
        let descriptor = row
            .descriptor
            .map(|d| format!(" {}/{}", d.mode_32, d.mode_16_64));
        let [f32, f64] = [row.f32, row.f64].map(|m| format!("{:?},{:?}", m.output, m.input));
        let FunctionDenormals {
            function,
            linkage,
            origin,
            ..
        } = row;
        format!(
            "{function} {linkage}{kernel} {origin:?} {f32} {f64}{}",
            descriptor.unwrap_or_default()
        )
    });
    assert_eq!(Vec::from_iter(rendered), expected);
}

#[test]
fn a_kernel_has_its_descriptor_beside_its_attributes() {
    check(
        samples::IR,
        samples::GCN,
        &[
            "fill<3> external kernel Source PreserveSign,PreserveSign Ieee,Ieee 0/3",
            "half external Source PreserveSign,PreserveSign Ieee,Ieee",
        ],
    );
}

#[test]
fn both_spellings_give_the_same_modes() {
    for (strings, fpenv, modes) in [
        ("nounwind", "nounwind", "Ieee,Ieee Ieee,Ieee"),
        (
            r#""denormal-fp-math"="preserve-sign,ieee""#,
            "denormal_fpenv(preservesign|ieee)",
            "PreserveSign,Ieee PreserveSign,Ieee",
        ),
        (
            r#""denormal-fp-math-f32"="positive-zero,positive-zero""#,
            "denormal_fpenv(float: positivezero)",
            "PositiveZero,PositiveZero Ieee,Ieee",
        ),
        (
            r#""denormal-fp-math"="dynamic" "denormal-fp-math-f32"="ieee,ieee""#,
            "denormal_fpenv(dynamic, float: ieee)",
            "Ieee,Ieee Dynamic,Dynamic",
        ),
        (
            r#""denormal-fp-math"="novel,ieee""#,
            "denormal_fpenv(novel|ieee)",
            "Unknown,Ieee Unknown,Ieee",
        ),
    ] {
        for attribute in [strings, fpenv] {
            let module = format!("define void @f() #7 {{\n}}\nattributes #7 = {{ {attribute} }}");
            check(&module, "", &[&format!("f external Unknown {modes}")]);
            let spelled = read(&module, "", &[]).functions.remove(0).attribute;
            assert_eq!(spelled.as_deref().unwrap_or("nounwind"), attribute);
        }
    }
}

#[test]
fn the_origin_is_the_file_of_the_subprogram() {
    check(
        r#"; *** IR Dump Before Annotation2MetadataPass on [module] ***
define linkonce_odr dso_local void @"_Z7gr\C3\B6\C3\9Fev"() comdat !dbg !2 {
define internal noundef float @__ocml_sqrt_f32(float noundef %0) {
declare void @elsewhere()
!1 = !DIFile(filename: "$TOOLCHAIN/include/source.cu", directory: "")
!2 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 53)"#,
        "",
        &[
            "größe linkonce_odr Header Ieee,Ieee Ieee,Ieee",
            "__ocml_sqrt_f32 internal Library Ieee,Ieee Ieee,Ieee",
        ],
    );
}

#[test]
fn damaged_output_gives_at_most_a_trail_per_definition_and_each_can_be_told() {
    for (arch, asm) in [("gfx90a", samples::GCN), ("sm_80", samples::PTX)] {
        for (module, asm) in samples::damaged(samples::IR, 150).zip(samples::damaged(asm, 150)) {
            let library = Library {
                name: "lib.c".into(),
                link: crate::request::Link::File,
                definitions: Definitions::read(&module).into(),
            };
            let trails = read(&module, &asm, &[library]);
            assert!(trails.functions.len() <= module.matches("\ndefine ").count());
            for trail in &trails.functions {
                let chapters = explain(arch, &trails, trail);
                assert_eq!(chapters.last().unwrap().title, "Machine");
                let mut lines = chapters.iter().flat_map(|chapter| &chapter.lines);
                assert!(lines.all(|line| line.matches('`').count() % 2 == 0));
            }
        }
    }
}

#[test]
fn columns_are_matched_by_symbol_then_by_name_and_the_toolchains_functions_come_last() {
    let row = |function: &str, symbol: &str, origin| FunctionDenormals {
        function: function.into(),
        symbol: symbol.into(),
        origin,
        ..read("define void @f() {", "", &[]).functions.remove(0).row
    };
    use crate::report::Origin::{Library, Source};
    let left = [
        row("nv", "nv", Library),
        row("f", "f1", Source),
        row("f", "f2", Source),
    ];
    let right = [
        row("f", "f3", Source),
        row("f", "f1", Source),
        row("g", "g", Source),
    ];
    let table = Table::new(&[&left, &right]);
    assert_eq!(table.own_rows, 3);
    assert_eq!(
        table.rows,
        [
            [Some(1), Some(1)],
            [Some(2), Some(0)],
            [None, Some(2)],
            [Some(0), None]
        ]
    );
}

#[test]
fn a_mode_without_a_majority_stands_out() {
    use crate::report::DenormalMode::{Dynamic, Ieee};
    assert!(!stands_out(Ieee, [Ieee]));
    assert!(!stands_out(Ieee, [Ieee, Ieee, Dynamic]));
    assert!(stands_out(Dynamic, [Ieee, Ieee, Dynamic]));
    assert!(stands_out(Ieee, [Ieee, Dynamic]));
}
