use super::*;
use crate::report::{Kernel, Resources};
use crate::samples;

const FILL: &str = "_Z4fillILi3EEvPfi";
const PTXAS: &str = "\
ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'b' for 'sm_80'
ptxas info    : Function properties for b
    2656 bytes stack frame, 4200 bytes spill stores, 5468 bytes spill loads
ptxas info    : Used 128 registers, used 0 barriers, 352 bytes cmem[0]
ptxas info    : Compiling entry function '_Z4fillILi3EEvPfi' for 'sm_80'
ptxas info    : Function properties for _Z4fillILi3EEvPfi
    48 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 12 registers, used 1 barriers, 48 bytes cumulative stack size, 256 bytes smem, 360 bytes cmem[0]
ptxas info    : Function properties for _Z4halff
    16 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads
";
const BOUNDED: &str = ".visible .entry b(\n)\n.maxntid 16, 6, 1 // @b\n{\n\t// begin inline asm\n\
    \t{add.f16 %rs1,%rs1,%rs1; neg.f16 %rs1,%rs1;\n}\n\t// end inline asm\n\tret;\n}\n";

fn measure(run: Ptxas) -> Vec<Option<Resources>> {
    let kernels = [FILL, "b", "unreported"].map(|symbol| Kernel {
        name: symbol.to_owned(),
        symbol: symbol.to_owned(),
        resources: None,
    });
    let measured = from_ptxas(run, &kernels).into_iter();
    measured.map(|kernel| kernel.resources).collect()
}

fn row(resources: &Resources) -> String {
    Figure::ALL.map(|it| it.text(resources)).join(" | ")
}

#[test]
fn each_nvidia_kernel_gets_its_own_figures() {
    let run = Ptxas {
        ptx: &[samples::PTX, BOUNDED].concat(),
        stderr: PTXAS,
        sass: Some(samples::SASS),
        ..Ptxas::default()
    };
    let [Some(fill), Some(b), None] = &measure(run)[..] else {
        panic!("a kernel is missing")
    };
    assert_eq!(
        row(fill),
        "12 | – | – | 256 B | ≥ 48 B | none | unknown | 26 | 32 | 100%"
    );
    assert!(fill.caveats[0].contains("frames of up to 16 B and spill up to 8 B"));
    assert_eq!(
        row(b),
        "128 | – | – | 0 B | 2,656 B | 4,200 B | unknown | 3 PTX | 32 | 23%"
    );
    let occupancy = b.occupancy.as_ref().unwrap();
    assert_eq!(
        occupancy.describe(),
        "15 of 64 warps per SM at 96 threads, limited by registers"
    );
    assert_eq!(occupancy.by_block_size.len(), 3);
    assert_eq!(
        b.mix.as_ref().unwrap().describe(),
        "PTX: 2 float, 1 control"
    );
    assert_eq!(Figure::Registers.change(b, fill).unwrap(), "−116");
    assert_eq!(Figure::Instructions.change(b, fill), None);
}

#[test]
fn an_unknown_architecture_has_no_occupancy_and_says_so() {
    let stderr = &PTXAS.replace("sm_80", "sm_990");
    let b = measure(Ptxas {
        stderr,
        ..Ptxas::default()
    })
    .remove(1)
    .unwrap();
    assert_eq!(Figure::Occupancy.text(&b), "unknown");
    assert!(b.caveats[0].contains("sm_990"));
}

#[test]
fn amd_figures_are_the_listings() {
    let fill = &from_gcn(samples::GCN)[FILL];
    assert_eq!(
        row(fill),
        "2 | 37 | 0 | 0 B | 0 B | none | 128 B | 21 | 64 | 100%"
    );
    assert_eq!(
        fill.mix.as_ref().unwrap().describe(),
        "GCN: 1 float, 2 move, 7 scalar, 6 memory, 3 control, 2 sync"
    );
}

#[test]
fn a_symbolic_occupancy_is_unknown_and_says_so() {
    let symbolic = samples::GCN.replace("Occupancy: 8", "Occupancy: occupancy(8, 8, 512, f.sgpr)");
    let fill = &from_gcn(&symbolic)[FILL];
    assert_eq!((fill.registers, &fill.occupancy), (2, &None));
    assert!(fill.caveats.concat().contains("an expression"));
}

#[test]
fn damage_loses_no_kernel_and_measures_no_other() {
    let damaged = samples::damaged(PTXAS, 300).zip(samples::damaged(samples::PTX, 300));
    for ((stderr, ptx), sass) in damaged.zip(samples::damaged(samples::SASS, 300)) {
        let run = Ptxas {
            ptx: &ptx,
            stderr: &stderr,
            cubin: ptx.as_bytes(),
            relocatable: true,
            sass: Some(&sass),
        };
        assert!(matches!(measure(run)[..], [_, _, None]));
    }
    for gcn in samples::damaged(samples::GCN, 300) {
        for occupancy in from_gcn(&gcn).into_values().filter_map(|it| it.occupancy) {
            let mut points = occupancy.by_block_size.iter();
            assert!(points.all(|(waves, _)| *waves <= occupancy.most_waves));
        }
    }
}
