use super::*;
use crate::report::InstructionClass::*;
use crate::samples;

const SETS: [InstructionSet; 3] = [
    InstructionSet::Ptx,
    InstructionSet::Gcn,
    InstructionSet::Sass,
];

#[test]
fn a_line_is_explained_by_its_instruction_or_directive() {
    use Syntax::{Disassembly, Gcn, Ptx};
    for (syntax, line, term, words) in [
        (Ptx, "  @!%p1 bra $L__BB1_2;", "bra", "Jumps"),
        (Ptx, "  ret;", "ret", "Returns"),
        (Ptx, "  {add.f16 %rs1,%rs2,%rs3;", "add.f16", "Floating"),
        (Ptx, "  add.s64 %rd2, %rd1, %rd5;", "add.s64", "integers"),
        (
            Ptx,
            "ld.volatile.shared::cta.b32",
            "ld.volatile.shared::cta.b32",
            "shared",
        ),
        (Ptx, ".visible .entry void f<3>(", ".entry", "kernel"),
        (
            Gcn,
            "  v_fmac_f32_e32 v1, s0, v2",
            "v_fmac_f32_e32",
            "rounding",
        ),
        (
            Gcn,
            "  s_or_saveexec_b64 s[0:1], vcc",
            "s_or_saveexec_b64",
            "mask",
        ),
        (Gcn, "  .weak f", ".weak", "symbol"),
        (
            Disassembly,
            "  s_endpgm // 1C74: BF810000",
            "s_endpgm",
            "Ends",
        ),
        (
            Disassembly,
            "  @P0 IMAD.MOV.U32 R1, RZ",
            "IMAD.MOV.U32",
            "copy",
        ),
        (Disassembly, "  { MOV R8, R2 // 0010", "MOV", "Copies"),
    ] {
        let entry = explain(syntax, line).expect(line);
        assert_eq!(entry.term, term);
        assert!(entry.text.contains(words), "{line}: {}", entry.text);
    }
    let manual = explain(Ptx, "cvta.to.global.u64").unwrap().url;
    assert!(manual.ends_with("index.html#data-movement-and-conversion-instructions-cvta"));
}

#[test]
fn what_is_no_instruction_is_not_explained() {
    for line in [
        "",
        "$L__BB0_1:",
        "  // add",
        "  bogus.f32 %r1;",
        "add max(int):",
    ] {
        assert_eq!(explain(Syntax::Ptx, line), None, "{line}");
    }
    assert_eq!(explain(Syntax::Llvm, "  ret void"), None);
}

#[test]
fn classes_go_by_family_and_type() {
    let [ptx, gcn, sass] = SETS;
    for (set, term, class) in [
        (ptx, "max.f32", Some(Float)),
        (ptx, "max.s32", Some(Integer)),
        (ptx, "st.local.v4.b32", Some(Scratch)),
        (ptx, "mma.sync.aligned.m16n8k8.row.col.f32", Some(Matrix)),
        (ptx, ".reg", None),
        (gcn, "v_mul_lo_u32", Some(Integer)),
        (gcn, "v_pk_mul_f32", Some(Float)),
        (gcn, "v_cvt_f32_i32_e32", Some(Move)),
        (gcn, "s_load_dwordx2", Some(Memory)),
        (gcn, "ds_read2_b32", Some(Shared)),
        (gcn, "my_macro", Some(Other)),
        (sass, "HGMMA.64x8x16.F32", Some(Matrix)),
        (sass, "UIADD3", Some(Scalar)),
    ] {
        assert_eq!(set.class(term), class, "{term}");
    }
}

#[test]
fn every_family_is_well_formed_and_can_be_reached() {
    let classes = "directive matrix float typed integer move scalar memory shared scratch control \
                   sync other";
    for set in SETS {
        for family in set.families() {
            let text = family.text;
            assert!(classes.split(' ').any(|it| it == family.class), "{text}");
            assert!(family.manual.starts_with("https://"), "{text}");
            assert!(text.ends_with('.') && text.len() < 160, "{text}");
            for pattern in &family.patterns {
                let term = pattern.join(".").replace('*', "");
                assert_eq!(set.family(&term).map(|it| it.text), Some(text), "{term}");
            }
        }
    }
}

#[test]
fn a_term_is_always_a_part_of_its_line() {
    for (syntax, sample) in [(Syntax::Ptx, samples::PTX), (Syntax::Gcn, samples::GCN)] {
        for text in samples::damaged(sample, 10) {
            for line in text.lines() {
                let entry = explain(syntax, line);
                assert!(entry.is_none_or(|it| line.contains(&it.term)), "{line}");
            }
        }
    }
}
