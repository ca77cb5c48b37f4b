mod ways;

use super::filtered::DEMANGLED_BYTES;
use super::*;
use crate::samples::{self, GCN, IR, PTX};

fn listing(raw: &str) -> Listing {
    read(
        raw.to_owned(),
        Vendor::Amd,
        &Context::new("source.cu", &samples::names()),
    )
}

/// Each line behind its source line, or a dot.
fn render(raw: &str) -> String {
    let lines = listing(raw).lines.into_iter().map(|line| {
        let number = line.source_line.map_or(".".to_owned(), |n| n.to_string());
        format!("\n{number}|{}", line.text)
    });
    lines.collect()
}

#[track_caller]
fn check(raw: &str, expected: &str) {
    let rendered = render(raw);
    assert!(rendered == expected, "got:{rendered}");
}

#[test]
fn ptx() {
    check(PTX, include_str!("../samples/fill.ptx.listing").trim_end());
}

#[test]
fn gcn() {
    check(GCN, include_str!("../samples/fill.s.listing").trim_end());
}

#[test]
fn code_is_the_same_whatever_target_it_names() {
    let same = |raw: &str, from, to| {
        assert!(raw.contains(from));
        same_code(&listing(raw), &listing(&raw.replace(from, to)))
    };
    assert!(same(GCN, "--gfx90a", "--gfx90a:xnack+"));
    assert!(same(PTX, ".target sm_", ".target sm_1"));
    assert!(!same(GCN, "v_mul_f32", "v_add_f32"));
    assert!(!same_code(&listing(""), &listing("")));
}

#[test]
fn llvm() {
    check(IR, include_str!("../samples/fill.ll.listing").trim_end());
}

#[test]
fn ptx_keeps_jump_tables_and_inline_labels_but_no_debug_sections() {
    check(
        ".version 8.7
\t.loc\t1 0 3                           // source.cu:0:3
\t$L_brx_0: .branchtargets
\t\t$L__BB1_5;
\tbrx.idx \t%r14, $L_brx_0;
$L__BB1_5:                              // =>This Inner Loop Header: Depth=1
$L__BB1_50:
\t.loc\t1 4 3                           // source.cu:4:3
\t// begin inline asm
\t{
\t.reg .pred more;
AGAIN:
\t@more bra AGAIN; //again
\t}
\t// end inline asm
$L__func_end0:
\t.file\t1 \"./source.cu\"
\t.section\t.debug_info
\t{
.b64 $L__func_end0                      // DW_AT_high_pc
\t}
\t.section\t.debug_macinfo\t{\t}
.unheard_of 1",
        "
.|.version 8.7
.|  $L_brx_0: .branchtargets
.|  $L__BB1_5;
.|  brx.idx       %r14, $L_brx_0;
.|$L__BB1_5:
4|  {
4|  .reg .pred more;
.|AGAIN:
4|  @more bra     AGAIN; //again
4|  }
.|.unheard_of 1",
    );
}

#[test]
fn gcn_keeps_data_and_comments_that_say_something() {
    check(
        "\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"
\t.type\t\"_Z7größev\",@function
\"_Z7größev\":               ; @\"_Z7gr\\C3\\B6\\C3\\9Fev\"
\tbuffer_store_dword v2, off, s[0:3], s33 ; 4-byte Folded Spill
\t;DEBUG_VALUE: k:p <- undef
                                        ; implicit-def: $vgpr2_vgpr3
\t; wave barrier
\t.set other, \"_Z7größev\"
\t.type\t.L__const.t,@object
\t.section\t.rodata,\"a\",@progbits
.L__const.t:
\t.quad\t0x3ff8000000000000              ; double 1.5
\t.comm\tcounter,4,4
\t.section\t.debug_str,\"MS\",@progbits,1
.Linfo_string0:
\t.asciz\t\"source.cu\"                     ; string offset=0",
        "
.|.amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"
.|
.|\"größe()\":
.|  buffer_store_dword v2, off, s[0:3], s33 ; 4-byte Folded Spill
.|  ; wave barrier
.|.set other, \"größe()\"
.|
.|.L__const.t:
.|  .quad 0x3ff8000000000000 ; double 1.5
.|.comm counter,4,4",
    );
}

#[test]
fn llvm_demangles_escaped_names_and_drops_debug_records() {
    check(
        r#"; ModuleID = 'source.cu'
declare !dbg !9 void @"_Z7gr\C3\B6\C3\9Fev"() #1
    #dbg_value(ptr %0, !17, !DIExpression(), !20)
  call void asm "@_Z4halff, !dbg !1", ""(), !srcloc !49"#,
        r#"
.|declare void @"größe()"() #1
.|  call void asm "@_Z4halff, !dbg !1", ""()
.|
.|; metadata is folded"#,
    );
}

#[test]
fn other_output_stays_as_it_is() {
    let raw = "#define A 1\n\n\nint _Z4halff; // .loc\n";
    check(raw, "\n.|#define A 1\n.|\n.|int _Z4halff; // .loc");
    assert_eq!(listing(raw).syntax, Syntax::Text);
}

#[test]
fn source_lines_need_no_comments_and_no_fixed_folder() {
    let lines = |raw: &str, main_file: &str| -> Vec<_> {
        let listing = read(
            raw.to_owned(),
            Vendor::Nvidia,
            &Context::new(main_file, &Names::default()),
        );
        listing
            .lines
            .iter()
            .filter_map(|line| line.source_line)
            .collect()
    };
    let terse = ".version 8.7\n\t.loc\t1 5 1\n\tret;\n\t.loc\t2 7 1\n\tret;\n\
        \t.file\t1 \"./util.h\"\n\t.file\t2 \"./gr\\303\\266\\303\\237e.cu\"";
    assert_eq!(lines(terse, "größe.cu"), [7]);
    let moved = PTX.replace("\"./source.cu\"", "\"/build/source.cu\"");
    assert_eq!(lines(&moved, "source.cu"), lines(PTX, "source.cu"));
    assert_eq!(lines(PTX, "ce.cu"), [0; 0]);
}

#[test]
fn a_listing_without_code_says_why() {
    let only_data = "\t.text\n\t.p2alignl 6, 3212836864\n\t.fill 256, 4, 3212836864\n".to_owned()
        + &"\t.byte\t0\n".repeat(40)
        + "\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n";
    assert_eq!(listing(&only_data).syntax, Syntax::Gcn);
    let reason = |raw: &str| listing(raw).empty_reason.unwrap();
    assert!(reason(&only_data).contains("drops device functions"));
    assert!(reason("\n").contains("printed nothing"));
    for raw in [PTX, GCN, IR] {
        assert_eq!(listing(raw).empty_reason, None);
    }
}

#[test]
fn kernels_are_named_and_amd_ones_measured() {
    let measured = crate::resources::from_gcn(GCN)
        .remove("_Z4fillILi3EEvPfi")
        .unwrap();
    for (raw, resources) in [(PTX, None), (GCN, Some(measured)), (IR, None)] {
        let fill = Kernel {
            name: "fill<3>".to_owned(),
            symbol: "_Z4fillILi3EEvPfi".to_owned(),
            resources,
        };
        assert_eq!(kernels(raw, &samples::names()), [fill]);
    }
}

#[test]
fn kernels_are_definitions_in_any_spelling() {
    let names = |raw| Vec::from_iter(kernels(raw, &Names::default()).into_iter().map(|k| k.name));
    let ptx = ".version 8.7\n.visible .entry later\n(\n)\n;\n.extern .entry other\n()\n;\n\
        .entry n()                      // @n\n.weak .entry later(\n";
    assert_eq!(names(ptx), ["n", "later"]);
    let annotated = "; ModuleID = 'source.cu'\ndefine void @f() {\ndefine void @k() {\n\
        !4 = !{ptr @k, !\"kernel\", i32 1}";
    assert_eq!(names(annotated), ["k"]);
}

#[test]
fn demangling_cannot_fill_the_memory() {
    let names = Names::from_iter([("_Z1a".to_owned(), "a".repeat(16_000))]);
    let line = format!("  call {}\n", "@_Z1a, ".repeat(200));
    for opening in [".version 8.7\n", "; ModuleID = 'source.cu'\n"] {
        let raw = opening.to_owned() + &line.repeat(100);
        let lines = read(raw, Vendor::Nvidia, &Context::new("source.cu", &names)).lines;
        let bytes: usize = lines.iter().map(|line| line.text.len()).sum();
        assert!((DEMANGLED_BYTES..DEMANGLED_BYTES + (2 << 20)).contains(&bytes));
    }
}

#[test]
fn line_ends_do_not_matter() {
    for raw in [PTX, GCN, IR] {
        assert_eq!(render(&raw.replace('\n', "\r\n")), render(raw));
    }
}

#[test]
fn every_instruction_survives_wherever_it_stands() {
    let squeeze = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    let is_instruction = |line: &&str| {
        let code = line.strip_prefix('\t').unwrap_or_default();
        code.starts_with(|c: char| c == '@' || c.is_ascii_lowercase())
    };
    for raw in [PTX, GCN] {
        let instructions: Vec<&str> = raw.lines().filter(is_instruction).collect();
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut lines: Vec<&str> = raw.lines().collect();
            for line in lines.iter_mut().filter(|line| is_instruction(line)) {
                *line = random.choice(&instructions).unwrap();
            }
            let shown = read(
                lines.join("\n"),
                Vendor::Amd,
                &Context::new("source.cu", &Names::default()),
            );
            let mut shown = shown.lines.iter().map(|line| squeeze(&line.text));
            for instruction in lines.into_iter().filter(is_instruction).map(squeeze) {
                assert!(
                    shown.any(|line| line == instruction),
                    "seed {seed}: {instruction}"
                );
            }
        }
    }
}

#[test]
fn damaged_output_is_still_read() {
    for raw in [PTX, GCN, IR]
        .into_iter()
        .flat_map(|raw| samples::damaged(raw, 300))
    {
        let listing = listing(&raw);
        assert_eq!(listing.raw, raw);
        for line in &listing.lines {
            assert!(!line.text.contains('\n') && line.source_line != Some(0));
        }
        assert!(kernels(&raw, &samples::names()).len() <= 1);
    }
}
