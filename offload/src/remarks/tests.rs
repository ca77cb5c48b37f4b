use super::*;
use crate::report::{Resources, Spills};
use crate::samples;

const STDERR: &str = "\
a.cu:24:10: remark: '_Z4halff' not inlined into '_Z4fillILi3EEvPfi' because it should never be inlined (cost=never): noinline function attribute [-Rpass-missed=inline]
a.cu:9:44: note: could not determine the original source location for toolchain/hip.h:291:3
a.cu:9:44: remark: 'deep' inlined into 'k' with (cost=always): always inline attribute at callsite get:0:3 @ k:3:50; [-Rpass=inline]
a.cu:9:44: note: could not determine the original source location for toolchain/hip.h:291:3
a.cu:12:3: remark: completely unrolled loop with 160 iterations [-Rpass=loop-unroll]
a.cu:20:17: note: could not determine the original source location for toolchain/hip.h:1:3
remark: 'one' inlined into 'other' with (cost=-40, threshold=4125) [-Rpass=inline]
In file included from a.cu:1:
$TOOLCHAIN/cub.cuh:7:3: remark: completely unrolled loop with 2 iterations [-Rpass=loop-unroll]
a.cu:12:3: remark: completely unrolled loop with 160 iterations [-Rpass=loop-unroll]
a.cu:5:11: remark: '__get_x' inlined into 'k' with (cost=always): always inline attribute at callsite k:1:11; [-Rpass=inline]
In file included from a.cu:2:
./util.h:4:36: remark: '_Z4halff' inlined into 'k' with (cost=-25, threshold=5362) at callsite k:2:36; [-Rpass=inline]
a.cu:9:1: remark: 2 virtual registers copies 2.000000e+00 total copies cost generated in function [-Rpass-missed=regalloc]
a.cu:13:3: remark: 28 spills 5.600000e+02 total spills cost 29 reloads 5.600000e+02 total reloads cost generated in loop [-Rpass-missed=regalloc]
a.cu:3:1: warning: unused variable 'x' [-Wunused-variable]
";

fn shown(remarks: Vec<Remark>) -> Vec<String> {
    let remarks = finish(remarks, &samples::names()).into_iter();
    let line = |it: Remark| format!("{}:{} {}: {}", it.file, it.line, it.kind.name(), it.message);
    remarks.map(line).collect()
}

#[test]
fn only_remarks_on_the_users_lines_stay() {
    assert_eq!(
        shown(read(STDERR, &["a.cu", "util.h"])),
        [
            "a.cu:12 unrolled: completely unrolled loop with 160 iterations",
            "a.cu:13 spill: 28 spills and 29 reloads in this loop",
            "a.cu:24 not-inlined: 'half' not inlined into 'fill<3>' because it should never be \
             inlined (cost=never): noinline function attribute",
            "util.h:4 inlined: 'half' inlined into 'k' with (cost=-25, threshold=5362)",
        ]
    );
}

#[test]
fn ptxas_spills_stand_at_their_kernel() {
    let remarks = |stores| {
        let kernel = Kernel {
            name: "fill<3>".into(),
            symbol: "_Z4fillILi3EEvPfi".into(),
            resources: Some(Resources {
                spills: Some(Spills::Bytes { stores, loads: 0 }),
                ..Resources::default()
            }),
        };
        shown(of_spilling_kernels(samples::PTX, &[kernel], &["source.cu"]))
    };
    assert_eq!(
        remarks(8),
        ["source.cu:4 spill: 8 B of spill stores, 0 B of spill loads in 'fill<3>'"]
    );
    assert!(remarks(0).is_empty());
}

#[test]
fn damage_puts_no_remark_outside_the_users_files() {
    for stderr in samples::damaged(STDERR, 300) {
        for remark in finish(read(&stderr, &["a.cu"]), &samples::names()) {
            assert!(remark.file == "a.cu" && remark.line > 0, "{stderr}");
        }
    }
}
