use super::{Context, read};
use crate::report::{Filters, Listing, Role, Syntax};
use crate::samples::{self, IR, damaged};
use crate::target::Vendor;

const PREPROCESSED: &str = r#"# 1 "source.cu"
# 1 "<built-in>" 1
#include "wrapper.h" /* clang -E -fkeep-system-includes */
# 1 "<built-in>"

# 1 "source.cu" 2
#include <complex> /* clang -E -fkeep-system-includes */
# 1 "source.cu"

# 2 "source.cu" 2
# 1 "./util.h" 1
int helper();
# 3 "source.cu" 2


int x = 4 +
# 21 "source.cu"
  helper();
"#;

const HOST: &str = "\t.file\t\"source.cu\"
\t.text
\t.type\t_Z4halff,@function
_Z4halff:                               # @_Z4halff
.L_Z4halff$local:
\t.type\t.L_Z4halff$local,@function
\t.file\t0 \".\" \"source.cu\"
\t.loc\t0 3 0                           # source.cu:3:0
\t.cfi_startproc
.LBB0_1:
\tjne\t.LBB0_1
.Ltmp0:
\tretq
.Lfunc_end0:
\t.type\t__cuda_module_ctor,@function
__cuda_module_ctor:
\tcallq\t_Z4halff@PLT
.Lfunc_end1:
\t.type\t.L__unnamed_3,@object           # @2
\t.section\t.nv_fatbin,\"a\",@progbits
.L__unnamed_3:
\t.asciz\t\"P\\355U\\272\"
\t.type\t__cuda_fatbin_wrapper,@object
\t.section\t.nvFatBinSegment,\"aw\",@progbits
__cuda_fatbin_wrapper:
\t.quad\t.L__unnamed_3
\t.section\t\".note.GNU-stack\",\"\",@progbits
";

fn filtered(raw: &str, filters: Filters) -> Listing {
    let names = samples::names();
    let context = Context {
        filters,
        ..Context::new("source.cu", &names)
    };
    read(raw.into(), Vendor::Nvidia, &context)
}

fn rendered(listing: &Listing) -> String {
    let lines = listing.lines.iter().map(|line| {
        let number = line.source_line.map_or(".".into(), |it| it.to_string());
        format!("\n{number}|{}", line.text)
    });
    lines.collect()
}

fn with_role(listing: &Listing, role: Role) -> Vec<usize> {
    let indexes = 0..listing.lines.len();
    (indexes.filter(|&index| listing.lines[index].role == Some(role))).collect()
}

#[test]
fn preprocessed_source_has_a_line_for_each_folded_header() {
    let listing = filtered(PREPROCESSED, Filters::default());
    let expected = "
.|#include \"wrapper.h\" // folded, added by the command
1|#include <complex> // folded
.|
.|// util.h
.|int helper();
.|
.|// source.cu
5|int x = 4 +
21|  helper();";
    assert_eq!(rendered(&listing), expected);
    assert_eq!(listing.syntax, Syntax::Cpp);
    assert_eq!(with_role(&listing, Role::Folded), [0, 1]);
    assert!(listing.chain(&listing.lines[4]).eq([("util.h", 1)]));
}

#[test]
fn host_assembly_shows_registration_and_one_line_for_the_binary() {
    let listing = filtered(HOST, Filters::default());
    let expected = "
.|half(float):
.|.LBB0_1:
3|  jne     .LBB0_1
3|  retq
.|
.|__cuda_module_ctor:
.|  callq   half(float)@PLT
.|
.|.L__unnamed_3: # the embedded device code
.|
.|__cuda_fatbin_wrapper:
.|  .quad .L__unnamed_3";
    assert_eq!(rendered(&listing), expected);
    assert_eq!(listing.syntax, Syntax::X86);
    assert_eq!(with_role(&listing, Role::Binary), [8]);
    assert_eq!(with_role(&listing, Role::Call), [6]);
    assert_eq!(listing.lines[6].targets, [0]);
    // It has no line information, and still must not be folded away as a library's.
    assert!(listing.functions.iter().all(|it| !it.library));
}

#[test]
fn ir_has_functions_calls_branches_and_inlining() {
    let listing = filtered(IR, Filters::default());
    let functions = listing.functions.iter().map(|it| (&*it.name, it.kernel));
    assert!(functions.eq([("half", false), ("fill<3>", true)]));
    let starts = Vec::from_iter(listing.functions.iter().map(|it| it.start as usize));
    assert_eq!(with_role(&listing, Role::Definition), starts);
    let [call] = with_role(&listing, Role::Call)[..] else {
        panic!("inline assembly is no call");
    };
    assert_eq!(listing.lines[call].targets, [starts[0] as u32]);

    let line = |text| {
        listing
            .lines
            .iter()
            .find(|it| it.text.contains(text))
            .unwrap()
    };
    let targets = line("br i1").targets.iter();
    let targets = targets.map(|&it| &listing.lines[it as usize].text[..2]);
    assert!(targets.eq(["4:", "8:"]));
    let chain = listing.chain(line("%7 = fmul"));
    assert!(chain.eq([("util.h", 1), ("source.cu", 6)]));
}

#[test]
fn filters_bring_back_what_ir_hides() {
    let has = |filters, text| rendered(&filtered(IR, filters)).contains(text);
    let off = Filters::default();
    for (filters, text) in [
        (
            Filters {
                metadata: true,
                ..off
            },
            ", !dbg !15, !tbaa !16",
        ),
        (
            Filters {
                metadata: true,
                ..off
            },
            "nvvm-reflect-ftz",
        ),
        (
            Filters {
                directives: true,
                ..off
            },
            "attributes #2",
        ),
        (
            Filters {
                comments: true,
                ..off
            },
            "; Function Attrs",
        ),
        (
            Filters {
                mangled: true,
                ..off
            },
            "@_Z4halff(",
        ),
    ] {
        assert!(has(filters, text) && !has(off, text), "{text}");
    }
}

#[test]
fn damaged_stages_keep_their_functions_and_targets_within_the_listing() {
    for raw in [PREPROCESSED, HOST, IR]
        .iter()
        .flat_map(|it| damaged(it, 200))
    {
        let listing = filtered(&raw, Filters::default());
        let ends = listing.functions.iter().map(|it| it.end - 1);
        let targets = listing.lines.iter().flat_map(|it| it.targets.clone());
        let count = listing.lines.len() as u32;
        assert!(ends.chain(targets).all(|index| index < count), "{raw}");
    }
}

#[test]
fn a_files_name_costs_no_more_than_a_path_can() {
    let marker = format!("# 1 \"{}\"", "é".repeat(100_000));
    let (file, _) = crate::line_markers::marker(&marker).unwrap();
    assert_eq!(file, "é".repeat(512));
}
