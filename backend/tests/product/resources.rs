//! Resources and occupancy, against the vendors' own tools.

use std::fmt::Write;
use std::fs;

use offload::limits;
use offload::report::{InstructionClass, Limiter, Resources, Spills, Target};
use offload::resources::occupancy::nvidia::{Multiprocessor, Needs};
use offload::target::{Sm, Vendor};
use serde_json::json;

use crate::machine::{KERNELS, SPILL, by_hand, plain_object, request, targets};
use crate::support::{Server, shell};

fn measured(target: &Target) -> impl Iterator<Item = (&str, &Resources)> {
    let kernels = target.kernels.iter();
    kernels.map(|it| (&*it.symbol, it.resources.as_ref().unwrap()))
}

/// The number after the first `key` that follows `start`.
#[track_caller]
fn number(text: &str, start: &str, key: &str) -> u64 {
    let (_, rest) = text.split_once(start).expect(start);
    let (_, rest) = rest.split_once(key).expect(key);
    let mut digits = rest.trim_start().split(|c: char| !c.is_ascii_digit());
    digits.next().unwrap().parse().expect(key)
}

fn printed(command: &str, files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = shell(&format!("({command}) 2>&1"), folder.path())
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success(),
        "{command}: {}\n{printed:.2000}",
        output.status
    );
    printed
}

/// All that ptxas builds for.
fn multiprocessors() -> Vec<(Sm, Multiprocessor)> {
    let help = printed("$TOOLCHAIN/cuda/bin/ptxas --help", &[]);
    let names = help.split('\'').filter(|word| word.starts_with("sm_"));
    let mut all = Vec::from_iter(names.filter_map(Sm::parse).map(|it| Sm::plain(it.number)));
    all.sort();
    all.dedup();
    assert!(all.len() > 15, "{all:?}");
    let known = |sm| {
        (
            sm,
            Multiprocessor::of(sm).unwrap_or_else(|| panic!("{sm} is unknown")),
        )
    };
    all.into_iter().map(known).collect()
}

#[test]
fn nvidia_occupancy_is_that_of_the_toolkits_calculator() {
    let mut random = fastrand::Rng::with_seed(6);
    let (mut questions, mut ours) = (String::new(), Vec::new());
    for (sm, unit) in multiprocessors() {
        for _ in 0..5000 {
            let shared_bytes = random.u64(..=48 << 10) >> random.u8(..18);
            let (registers, barriers) = (
                random.u32(..256) >> random.u8(..3),
                random.u32(..=16) >> random.u8(..5),
            );
            let threads = random.u32(1..=1024).div_ceil(1 << random.u8(..4));
            let question = format!(
                "{} {} {} {} {} {} {registers} {shared_bytes} {barriers} {threads}",
                sm.major(),
                sm.number % 10,
                unit.warps * 32,
                unit.registers_per_block,
                unit.shared_bytes,
                unit.reserved_bytes
            );
            writeln!(questions, "{question}").unwrap();
            let needs = Needs {
                registers,
                shared_bytes,
                barriers,
            };
            ours.push((question, unit.residency(needs, threads)));
        }
    }
    let answers = printed(
        "cc -w -I $TOOLCHAIN/cuda/include occupancy.c && ./a.out < questions",
        &[
            ("occupancy.c", include_str!("machine/occupancy.c")),
            ("questions", &questions),
        ],
    );
    assert_eq!(answers.lines().count(), ours.len());
    for ((question, ours), answer) in ours.iter().zip(answers.lines()) {
        let bit = |limit: &Limiter| match limit {
            Limiter::BlockSize => 1,
            Limiter::Registers | Limiter::ScalarRegisters => 2,
            Limiter::SharedMemory => 4,
            Limiter::Blocks => 8,
            Limiter::Barriers => 16,
        };
        let (blocks, limits) = answer.split_once(' ').unwrap();
        assert_eq!(ours.blocks.to_string(), blocks, "{question}");
        let (ours, limits) = (
            ours.limits.iter().map(bit).sum::<u32>(),
            limits.parse::<u32>().unwrap(),
        );
        // Where barriers are tighter than all else, the calculator still names the runner-up.
        assert!(
            ours == limits || ours == 16 && limits > 16,
            "{question}: {ours}, {limits}"
        );
    }
}

/// The calculator takes this from a device.
#[test]
fn ptxas_agrees_on_how_many_threads_a_multiprocessor_holds() {
    for (sm, unit) in multiprocessors() {
        let kernel = |name, blocks| {
            format!(".entry {name}() .maxntid 256 .minnctapersm {blocks} {{ ret; }}")
        };
        let (fits, exceeds) = (
            kernel("fits", unit.warps / 8),
            kernel("exceeds", unit.warps / 8 + 1),
        );
        let ptx = format!(".version 8.8\n.target {sm}\n.address_size 64\n{fits}\n{exceeds}\n");
        let command = format!("$TOOLCHAIN/cuda/bin/ptxas --gpu-name {sm} a.ptx");
        let said = printed(&command, &[("a.ptx", &ptx)]);
        assert!(
            said.contains("exceeds") && !said.contains("fits"),
            "{sm}: {said}"
        );
    }
}

/// The model must arrive at the compiler's figure, and not merely repeat it.
#[track_caller]
fn assert_amd_occupancy(target: &Target) {
    let raw = &target.asm.as_ref().unwrap().raw;
    for (symbol, resources) in measured(target) {
        let told = number(raw, &format!(".amdhsa_kernel {symbol}\n"), "; Occupancy:");
        let occupancy = resources.occupancy.as_ref().expect(&target.arch);
        let best = occupancy.by_block_size.iter().map(|it| it.0).max().unwrap();
        let about = format!("{} {symbol}: {resources:?}", target.arch);
        assert_eq!([occupancy.waves, best].map(u64::from), [told; 2], "{about}");
        assert_eq!(
            occupancy.limits.is_empty(),
            best == occupancy.most_waves,
            "{about}"
        );
    }
}

#[test]
fn amd_occupancy_is_the_compilers_on_every_processor() {
    let server = Server::plain();
    let mut random = fastrand::Rng::with_seed(8);
    let mut source = String::from("__attribute__((global)) void empty() {}\n");
    for index in 0..40 {
        let (vector, scalar) = (random.u32(..256) >> random.u8(..3), random.u32(..96));
        let shared = 1 + (random.u32(..8000) >> random.u8(..12));
        let bound = [64, 128, 192, 256][random.usize(..4)];
        writeln!(
            source,
            "__attribute__((global, amdgpu_flat_work_group_size(1, {bound}))) void k{index}(int *p) {{
               __attribute__((shared)) int tile[{shared}];
               asm volatile(\"\" ::: \"v{vector}\", \"s{scalar}\");
               tile[p[1]] = p[2];
               *p = tile[*p];
             }}"
        )
        .unwrap();
    }
    let listed = server.get("/api/v1/toolchains").json();
    let names = listed[0]["archs"].as_array().unwrap().iter();
    let names = names.map(|it| it["name"].as_str().unwrap());
    let archs = Vec::from_iter(names.filter(|it| it.starts_with("gfx")));
    assert!(archs.len() > 40, "{archs:?}");
    let rdna = ["gfx1010", "gfx1030", "gfx1100", "gfx1102", "gfx1201"];
    let batches = archs.chunks(limits::ARCHS).map(|it| (it, ""));
    for (archs, mode) in batches.chain([(&rdna[..], "-mwavefrontsize64"), (&rdna, "-mcumode")]) {
        let flags = format!("-O1 -nogpuinc -nogpulib {mode}");
        let request = json!({"language": "hip", "source": source, "archs": archs, "flags": flags});
        for target in targets(&server, request) {
            assert_amd_occupancy(&target);
            let (_, empty) = measured(&target).next().unwrap();
            // Around a flaw, the compiler gives these two a fixed number of scalar registers.
            let is_limited = !empty.occupancy.as_ref().unwrap().limits.is_empty();
            assert_eq!(
                is_limited,
                ["gfx802", "gfx805"].contains(&&*target.arch),
                "{}",
                target.arch
            );
        }
    }
}

#[test]
fn the_figures_are_those_of_the_plain_drivers_object() {
    let server = Server::plain();
    let (source, archs) = (&[KERNELS, SPILL].concat(), ["sm_80", "gfx90a", "gfx1100"]);
    let views = ["asm", "resources", "machine"];
    for target in targets(&server, request(source, &archs, "-O3", &views)) {
        let read = |tool| {
            let command = format!("{} && $TOOLCHAIN/{tool} plain.o", plain_object(&target));
            by_hand(&target, source, &command)
        };
        let told = match target.vendor {
            Vendor::Nvidia => {
                read("llvm/bin/llvm-nm -P -t d plain.o && $TOOLCHAIN/cuda/bin/cuobjdump -res-usage")
            }
            Vendor::Amd => {
                read("llvm/bin/llvm-nm -P -t d plain.o && $TOOLCHAIN/llvm/bin/llvm-readelf --notes")
            }
        };
        assert_eq!(target.kernels.len(), 5);
        for (symbol, ours) in measured(&target) {
            let about = format!("{} {symbol}: {ours:?}", target.arch);
            let size = told
                .lines()
                .find_map(|line| line.strip_prefix(symbol)?.split(' ').nth(3)?.parse().ok());
            let basics = [ours.registers.into(), ours.shared_bytes, ours.scratch_bytes];
            if target.vendor == Vendor::Nvidia {
                let start = format!("Function {symbol}:");
                let keys = ["REG:", "SHARED:", "STACK:"];
                assert_eq!(
                    basics,
                    keys.map(|key| number(&told, &start, key)),
                    "{about}"
                );
                assert_eq!(ours.code_bytes, size, "{about}");
            } else {
                let mut entries = told.split("\n  - ");
                let entry = entries
                    .find(|it| it.contains(&format!(" {symbol}.kd\n")))
                    .unwrap();
                let field = |key| number(entry, "", key);
                let keys = [
                    ".vgpr_count:",
                    ".group_segment_fixed_size:",
                    ".private_segment_fixed_size:",
                ];
                assert_eq!(basics, keys.map(field), "{about}");
                let (vector, scalar) = (field(".vgpr_spill_count:"), field(".sgpr_spill_count:"));
                assert_eq!(ours.spills, Some(Spills::Registers { vector, scalar }));
                assert_eq!(
                    [ours.scalar_registers, ours.wave_size].map(|it| u64::from(it.unwrap())),
                    [".sgpr_count:", ".wavefront_size:"].map(field)
                );
                assert_eq!(
                    ours.accumulator_registers.is_some(),
                    target.arch == "gfx90a"
                );
                assert_eq!(ours.code_bytes, size, "{about}");
            }
            let mix = ours.mix.as_ref().unwrap();
            let has = |class| mix.counts.iter().any(|it| it.class == class);
            assert_ne!(mix.of, "PTX");
            assert_eq!(ours.spilled(), symbol == "crowded", "{about}");
            assert_eq!(
                has(InstructionClass::Scratch),
                symbol == "crowded",
                "{about}"
            );
            assert_eq!(has(InstructionClass::Shared), symbol == "tiled", "{about}");
            let points = ours.occupancy.as_ref().unwrap().by_block_size.len() as u32;
            let bound = if symbol == "tiled" { 256 } else { 1024 };
            assert_eq!(
                (ours.max_block_size, points * ours.wave_size.unwrap()),
                (Some(bound), bound)
            );
        }
        if target.vendor == Vendor::Amd {
            assert_amd_occupancy(&target);
        }
    }

    let alone = targets(&server, request(source, &["sm_80"], "-O3", &["resources"]));
    let (_, crowded) = measured(&alone[0]).find(|it| it.0 == "crowded").unwrap();
    assert_eq!(crowded.mix.as_ref().unwrap().of, "PTX");
    assert_eq!(
        crowded.occupancy.as_ref().unwrap().describe(),
        "32 of 64 warps per SM at 1,024 threads, limited by registers"
    );
}

#[test]
fn what_a_call_leaves_open_is_said() {
    let server = Server::plain();
    let source = "__device__ int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2) + 1; }
                  __global__ void k(int *p) { *p = f(*p); }";
    for target in targets(
        &server,
        request(source, &["sm_80", "gfx90a"], "-O3", &["resources"]),
    ) {
        let (_, resources) = measured(&target).next().unwrap();
        assert!(resources.scratch_is_open, "{resources:?}");
        assert!(resources.caveats[0].contains("stack"), "{resources:?}");
    }
}
