//! What a reader finds the way by: functions, targets, chains, roles and filters.

use super::*;
use crate::report::Role;

fn index_of(listing: &Listing, text: &str) -> usize {
    let mut lines = listing.lines.iter();
    lines.position(|line| line.text.contains(text)).expect(text)
}

fn targets<'a>(listing: &'a Listing, text: &str) -> Vec<&'a str> {
    let targets = listing.lines[index_of(listing, text)].targets.iter();
    Vec::from_iter(targets.map(|&at| &*listing.lines[at as usize].text))
}

fn gcn(body: &str) -> Listing {
    listing(&format!(
        "\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n\t.type\tf,@function\nf:\n{body}"
    ))
}

#[test]
fn functions_span_their_code() {
    for (raw, last) in [(PTX, "}"), (GCN, "  s_endpgm")] {
        let listing = listing(raw);
        let [half, fill] = &listing.functions[..] else {
            panic!("{:?}", listing.functions)
        };
        assert_eq!((&*half.name, &*half.symbol), ("half", "_Z4halff"));
        assert_eq!((half.kernel, fill.kernel), (false, true));
        assert!(!half.library && !fill.library);
        let lines = &listing.lines[fill.lines()];
        assert!(lines[0].text.contains("fill<3>") && lines[0].role == Some(Role::Definition));
        assert_eq!(lines.last().unwrap().text, last);
        assert_eq!(listing.function_at(fill.lines().end - 1), Some(fill));
        assert_eq!(listing.function_at(half.lines().end), None);
    }
}

#[test]
fn branches_and_calls_know_their_targets() {
    let (ptx, gcn) = (listing(PTX), listing(GCN));
    assert_eq!(targets(&ptx, "bra"), ["$L__BB1_2:"]);
    assert!(targets(&ptx, "call.uni")[0].ends_with(" half(float)("));
    assert_eq!(targets(&gcn, "s_cbranch"), [".LBB1_2:"]);
    assert_eq!(targets(&gcn, "s_swappc"), ["half(float):"]);
    assert_eq!(targets(&gcn, "@rel32@lo"), ["half(float):"]);
}

#[test]
fn a_call_whose_address_may_have_changed_has_no_target() {
    let through = |between: &str| {
        let listing = gcn(&format!(
            "\ts_add_u32 s4, s4, f@gotpcrel32@lo+4\n\ts_addc_u32 s5, s5, f@gotpcrel32@hi+12\n\
             \ts_load_dwordx2 s[6:7], s[4:5], 0x0\n{between}\n\ts_swappc_b64 s[30:31], s[6:7]"
        ));
        targets(&listing, "s_swappc").len()
    };
    assert_eq!(through("\ts_mov_b32 s4, 0\n.Ltmp1:"), 1);
    assert_eq!(through("\tv_readfirstlane_b32 s7, v1"), 0);
    assert_eq!(through(".LBB0_1:"), 0);
}

#[test]
fn inlined_code_has_its_chain_and_the_users_line() {
    for (raw, add) in [(PTX, "add.f32"), (GCN, "v_add_f32")] {
        let listing = listing(raw);
        let line = &listing.lines[index_of(&listing, add)];
        assert_eq!(line.source_line, Some(6));
        assert!(listing.chain(line).eq([("util.h", 1), ("source.cu", 6)]));
    }
    let place = |comment: &str| {
        let listing = gcn(&format!("\t.loc\t1 1 1 ; {comment}\n\ts_nop 0"));
        let line = listing.lines.last().unwrap();
        let chain = listing.chain(line).map(|(file, at)| format!("{file}:{at}"));
        (line.source_line, Vec::from_iter(chain).join(" "))
    };
    for (comment, line, chain) in [
        ("source.cu:4:1", Some(4), ""),
        ("source.cu:0:1", None, ""),
        ("source.cu:0 @[ source.cu:4:1 ]", None, "source.cu:4"),
        // All that clang 19 says of inlined code.
        ("a/b.h:9:1", None, "a/b.h:9"),
        ("b.h:0 @[ source.cu:4 ]", Some(4), "source.cu:4"),
        (
            "b@2.h:9:1 @[ source.cu:2:7 @[ source.cu:4:1 ] ]",
            Some(2),
            "b@2.h:9 source.cu:2 source.cu:4",
        ),
    ] {
        assert_eq!(place(comment), (line, chain.into()), "{comment}");
    }
}

#[test]
fn a_function_is_a_librarys_if_none_of_it_is_the_users() {
    let is_library = |raw: &str, user_files| {
        let names = Names::default();
        let context = Context {
            user_files,
            ..Context::new("source.cu", &names)
        };
        read(raw.into(), Vendor::Nvidia, &context).functions[0].library
    };
    let in_header = PTX.replace("// source.cu:3:", "// ./util.h:3:");
    assert!(is_library(&in_header, &[]));
    assert!(!is_library(&in_header, &["util.h"]));
    let unlocated = PTX.replace("\t.loc\t", "// ");
    assert!(!is_library(&unlocated, &[]));
}

#[test]
fn calls_and_denormal_instructions_have_roles() {
    for (code, role) in [
        ("@%p1 mul.ftz.f32 %r1, %r1, %r1;", Some(Role::Flush)),
        ("mul.f32 %ftz, %r1, %r1;", None),
        ("s_denorm_mode 12", Some(Role::ModeSwitch)),
        ("s_swappc_b64 s[30:31], s[4:5]", Some(Role::Call)),
    ] {
        let line = gcn(&format!("\t{code}")).lines.pop().unwrap();
        assert_eq!(line.role, role, "{code}");
    }
}

#[test]
fn each_filter_adds_its_lines_and_leaves_the_code() {
    type Toggle = fn(&mut Filters) -> &mut bool;
    let cases: [(Toggle, &str, &str); 9] = [
        (|it| &mut it.directives, PTX, ".address_size"),
        (|it| &mut it.directives, GCN, ".p2align"),
        (|it| &mut it.comments, PTX, "%bb.1"),
        (|it| &mut it.comments, GCN, "%bb.1"),
        (|it| &mut it.labels, PTX, "$L__func_begin0:"),
        (|it| &mut it.labels, GCN, ".Ltmp0:"),
        (|it| &mut it.metadata, GCN, ".amdhsa_next_free_vgpr"),
        (|it| &mut it.metadata, GCN, ".vgpr_count:"),
        (|it| &mut it.mangled, GCN, "_Z4halff:"),
    ];
    let names = samples::names();
    for (toggle, raw, text) in cases {
        let mut context = Context::new("source.cu", &names);
        *toggle(&mut context.filters) = true;
        let (with, without) = (read(raw.into(), Vendor::Amd, &context), listing(raw));
        let has = |listing: &Listing| listing.lines.iter().any(|line| line.text.contains(text));
        assert!(has(&with) && !has(&without), "{text}");
        let jumps = |it: &Listing| it.lines.iter().filter(|l| !l.targets.is_empty()).count();
        assert_eq!((with.functions.len(), jumps(&with)), (2, jumps(&without)));
    }
}

#[test]
fn registers_overlap_by_bank_and_range() {
    let overlap = |a, b| Register::new(a).overlaps(Register::new(b));
    for (a, b) in [
        ("v5", "v[4:7]"),
        ("s[4:5]", "s[5:6]"),
        ("v1.l", "v1"),
        ("vcc", "vcc_lo"),
        ("@!%p1", "%p1"),
        ("R5", "R4.64"),
        ("@!P0", "P0"),
    ] {
        assert!(overlap(a, b) && overlap(b, a), "{a} {b}");
    }
    for (a, b) in [
        ("v8", "v[4:7]"),
        ("s4", "v4"),
        ("%r1", "%r10"),
        ("%r1", "%rd1"),
        ("%a1", "%a1.i"),
        ("vcc_hi", "vcc_lo"),
        ("UR4", "R4"),
    ] {
        assert!(!overlap(a, b), "{a} {b}");
    }
}

#[test]
fn every_index_of_a_damaged_listing_is_in_range() {
    let names = samples::names();
    let raws = [PTX, GCN, IR].map(|raw| samples::damaged(raw, 200));
    for (seed, raw) in (0..).zip(raws.into_iter().flatten()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut context = Context::new("source.cu", &names);
        context.filters = Filters {
            directives: random.bool(),
            comments: random.bool(),
            labels: random.bool(),
            metadata: random.bool(),
            mangled: random.bool(),
        };
        let listing = read(raw, Vendor::Amd, &context);
        let cuts = listing.functions.iter().flat_map(|it| [it.start, it.end]);
        assert!(cuts.chain([listing.lines.len() as u32]).is_sorted());
        for line in &listing.lines {
            assert!((line.targets.iter()).all(|&at| (at as usize) < listing.lines.len()));
            assert_eq!(line.chain.is_some(), listing.chain(line).next().is_some());
        }
    }
}

#[test]
fn search_overlooks_case_and_padding() {
    let found = |text: &'static str, query| {
        Vec::from_iter(search::occurrences(text, query).map(|range| &text[range]))
    };
    assert_eq!(found("  ld.f32   %f1", " LD.F32 %f"), ["ld.f32   %f"]);
    assert_eq!(found("aaa größe", "aa"), ["aa"]);
    assert_eq!(found("größe größe", "öß"), ["öß"; 2]);
    assert!(found("a b", "ab").is_empty() && found("a b", " ").is_empty());
}

#[test]
fn an_anchor_is_found_in_its_own_listing_and_by_source_line_in_another() {
    let (ptx, gcn) = (listing(PTX), listing(GCN));
    for (one, other) in [(&ptx, &gcn), (&gcn, &ptx)] {
        for function in &one.functions {
            for index in function.lines() {
                let anchor = Anchor::at(one, index).unwrap();
                assert_eq!(anchor.find_in(one), Some(index));
                let there = anchor.find_in(other).unwrap();
                assert_eq!(other.function_at(there).unwrap().symbol, function.symbol);
                if let Some(line) = one.lines[index].source_line {
                    assert_eq!(other.lines[there].source_line, Some(line));
                }
            }
        }
    }
    assert_eq!(Anchor::at(&ptx, 0), None);
}
