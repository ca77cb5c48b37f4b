use super::{Context, machine};
use crate::report::{Filters, Listing};
use crate::samples::{self, GCN, OBJDUMP, PTX, SASS};

fn read(raw: &str, assembly: &str, filters: Filters) -> Listing {
    let names = samples::names();
    let context = Context {
        filters,
        ..Context::new("source.cu", &names)
    };
    machine(raw.into(), assembly, &context)
}

/// The first line that holds `text`: its source line, its tidied text, and where it leads.
fn outline(listing: &Listing, text: &str) -> String {
    let mut lines = listing.lines.iter();
    let line = lines.find(|line| line.text.contains(text)).expect(text);
    let mut words = Vec::from_iter(line.text.split_whitespace().map(String::from));
    words.extend(
        listing
            .chain(line)
            .map(|(file, at)| format!("@{file}:{at}")),
    );
    let targets = line.targets.iter();
    words.extend(targets.map(|it| format!("-> {}", listing.lines[*it as usize].text)));
    format!("{} {}", line.source_line.unwrap_or(0), words.join(" "))
}

fn functions(listing: &Listing) -> Vec<(&str, bool)> {
    let functions = listing.functions.iter();
    functions.map(|it| (it.name.as_str(), it.kernel)).collect()
}

#[test]
fn sass_is_traced_through_the_ptx() {
    let sass = read(SASS, PTX, Filters::default());
    assert_eq!(functions(&sass), [("fill<3>", true), ("half", false)]);
    assert_eq!(
        ["MOV ", "FADD", "CALL", "FMUL", "RET", "BRA"].map(|text| outline(&sass, text)),
        [
            "4 MOV R1, c[0x0][0x28] // 0000",
            "6 @P0 FADD R5, R0, R0 // 00f0 @util.h:1 @source.cu:6",
            "8 CALL.REL.NOINC half(float) // 0120 -> half(float):",
            "3 FMUL R7, R4, 0.5 // 0150",
            "3 RET.REL.NODEC R4 void fill<3>(float*, int) // 0180",
            "3 BRA .L_x_0 // 0190 -> .L_x_0:",
        ]
    );
}

#[test]
fn a_code_object_is_traced_through_the_assembly() {
    let object = read(OBJDUMP, GCN, Filters::default());
    assert_eq!(functions(&object), [("half", false), ("fill<3>", true)]);
    assert_eq!(
        ["v_mul", "...", "s_cbranch", "v_add", "s_swappc"].map(|text| outline(&object, text)),
        [
            "3 v_mul_f32_e32 v0, 0.5, v0 // 1704: 0A0000F0",
            "0 ... // padding",
            "5 s_cbranch_scc1 .L0 // 1C24: BF850008 -> .L0:",
            "6 v_add_f32_e64 v1, s4, s4 // 1C38: D1010001 00000804 @util.h:1 @source.cu:6",
            "8 s_swappc_b64 s[30:31], s[4:5] // 1C68: BE9E1E04 -> half(float):",
        ]
    );
}

#[test]
fn padding_and_what_inline_assembly_expands_to_do_not_put_the_rest_out_of_step() {
    let gcn = GCN.replace(
        "// mine",
        ".rept 3\nv_nop\n.endr\n.macro unused\ns_trap 1\n.endm",
    );
    let added = "\tv_nop // 0: 0\n".repeat(3) + "\tglobal_load_dword";
    let dump = OBJDUMP
        .replace("\tglobal_load_dword", &added)
        .replace("\tv_add_f32", "\ts_nop 0 // 0: 0\n\tv_add_f32");
    let lines = |listing: Listing, is_added: bool| {
        let lines = listing.lines.into_iter();
        let lines = lines.filter(|line| line.text.ends_with("// 0: 0") == is_added);
        Vec::from_iter(lines.map(|line| line.source_line))
    };
    let expanded = || read(&dump, &gcn, Filters::default());
    assert_eq!(lines(expanded(), true), [None, Some(7), Some(7), Some(7)]);
    assert_eq!(
        lines(expanded(), false),
        lines(read(OBJDUMP, GCN, Filters::default()), false)
    );
}

#[test]
fn each_filter_keeps_its_own() {
    let mut filters = [Filters::default(); 5];
    filters[0].directives = true;
    filters[1].comments = true;
    filters[2].labels = true;
    filters[3].metadata = true;
    filters[4].mangled = true;
    let kept = [
        "  NOP ",
        "//-----",
        ".L_x_1:",
        "SHI_REGISTERS",
        "$_Z4halff:",
    ];
    for (filters, own) in filters.into_iter().zip(kept) {
        let lines = read(SASS, PTX, filters).lines;
        for text in kept {
            let is_kept = lines.iter().any(|line| line.text.contains(text));
            assert_eq!(is_kept, text == own, "{text} with {filters:?}");
        }
    }
}

#[test]
fn damage_leaves_functions_and_targets_inside_the_listing() {
    for (dump, assembly) in [(SASS, PTX), (OBJDUMP, GCN)] {
        for (dump, assembly) in samples::damaged(dump, 200).zip(samples::damaged(assembly, 200)) {
            let listing = read(&dump, &assembly, Filters::default());
            let count = listing.lines.len() as u32;
            let mut functions = listing.functions.iter();
            assert!(functions.all(|it| it.start < it.end && it.end <= count));
            let mut targets = listing.lines.iter().flat_map(|line| &line.targets);
            assert!(targets.all(|target| *target < count));
        }
    }
}

#[cfg(feature = "highlight")]
#[test]
fn both_kinds_are_highlighted() {
    let tokens = |raw, assembly, text| {
        let mut listing = read(raw, assembly, Filters::default());
        crate::highlight::apply(&mut listing);
        let line = listing
            .lines
            .iter()
            .find(|it| it.text.contains(text))
            .unwrap();
        let spans = line.spans.iter().map(|&[start, end, token]| {
            let name = crate::report::TOKENS[token as usize];
            format!("{name} {}", &line.text[start as usize..end as usize])
        });
        Vec::from_iter(spans).join(", ")
    };
    assert_eq!(
        tokens(SASS, PTX, "@P0 STG"),
        "register @P0, opcode STG.E, register R2.64, number -0x4, register R5, comment // 0100"
    );
    assert_eq!(
        tokens(SASS, PTX, "CALL"),
        "opcode CALL.REL.NOINC, symbol half(float), comment // 0120"
    );
    assert_eq!(
        tokens(OBJDUMP, GCN, "s_cbranch"),
        "opcode s_cbranch_scc1, label .L0, comment // 1C24: BF850008"
    );
}
