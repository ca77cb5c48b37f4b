use super::*;
use crate::samples;

#[track_caller]
fn check(module: &str, asm: &str, expected: &[&str]) {
    let rows = read(module, asm, &["source.cu"], &samples::names());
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
            "half external Source PreserveSign,PreserveSign Ieee,Ieee",
            "fill<3> external kernel Source PreserveSign,PreserveSign Ieee,Ieee 0/3",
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
fn damaged_modules_give_at_most_a_row_per_definition() {
    let listings = samples::damaged(samples::GCN, 300);
    for (module, asm) in samples::damaged(samples::IR, 300).zip(listings) {
        let rows = read(&module, &asm, &["source.cu"], &samples::names());
        assert!(rows.len() <= module.matches("\ndefine ").count());
    }
}
