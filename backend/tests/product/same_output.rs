//! The fast path against the plain driver: the reports must be equal in all but `path`.

use std::sync::Arc;

use offload::examples::EXAMPLES;
use offload::report::{CompilePath, Report, Run};
use offload::request::{CompileRequest, Language, SourceFile, View};
use offload_explorer::engine::{self, Engine, Lifetime, Settings};
use offload_explorer::install::catalogue;
use offload_explorer::sandbox::{Limits, Sandbox};
use tempfile::TempDir;

use crate::{cases, support};

const ALL_VIEWS: [View; 6] = [
    View::Asm,
    View::Ir,
    View::Denormals,
    View::Trails,
    View::Bundle,
    View::Resources,
];

pub struct Pair {
    quick: Arc<Engine>,
    plain: Arc<Engine>,
    _prepared: TempDir,
}

fn runs(report: &mut Report) -> impl Iterator<Item = &mut Run> {
    let targets = report.targets.iter_mut().flat_map(|target| {
        target
            .steps
            .iter_mut()
            .map(|step| &mut step.run)
            .chain([&mut target.run])
    });
    targets.chain(report.builds.iter_mut().map(|build| &mut build.run))
}

/// Without the random part of the driver's temporary files' names, which differs from run to run.
fn comparable(report: &Report) -> String {
    let json = serde_json::to_string_pretty(report)
        .unwrap()
        .replace("\\n", "\n");
    let is_random = |part: &str| {
        part.len() > 6
            && part.as_bytes()[..6].iter().all(u8::is_ascii_hexdigit)
            && part.as_bytes()[6] == b'.'
    };
    let stable = json
        .split('-')
        .map(|part| if is_random(part) { &part[6..] } else { part });
    let lines = stable.collect::<Vec<_>>().join("-");
    lines
        .lines()
        .filter(|line| !line.contains("Compile time = "))
        .collect::<Vec<_>>()
        .join("\n")
}

impl Pair {
    fn new() -> Self {
        support::toolchain_root();
        Self::in_cache(&support::cache())
    }

    pub fn in_cache(cache: &std::path::Path) -> Self {
        let prepared = TempDir::new().unwrap();
        let limits = Limits {
            time: std::time::Duration::from_secs(600),
            ..Limits::default()
        };
        let engine = |fast_path| {
            Engine::new(Settings {
                cache: cache.into(),
                default_toolchain: catalogue::DEFAULT,
                prepared: prepared.path().into(),
                sandbox: Sandbox::new(cache, limits)
                    .unwrap()
                    .with_warden(support::BINARY.into(), true),
                // The quick engine must compile each time that it is asked.
                memory_cache_bytes: if fast_path { 0 } else { 1 << 28 },
                disk_cache_bytes: 1 << 30,
                total_memory: u64::MAX,
                queue: 8,
                waiting_processes: 1,
                fast_path,
                lifetime: Lifetime::Command,
            })
        };
        Self {
            quick: engine(true).unwrap(),
            plain: engine(false).unwrap(),
            _prepared: prepared,
        }
    }

    /// Compares the two engines, and then lets the quick one prepare. Returns the report.
    pub async fn compare(&self, request: &CompileRequest) -> Report {
        let compile =
            |engine: &Arc<Engine>| engine::collect(engine.stream(request.clone()).unwrap());
        let report = compile(&self.quick).await.unwrap();
        let mut quick = report.clone();
        if runs(&mut quick)
            .map(|run| std::mem::take(&mut run.path))
            .filter(|path| *path == CompilePath::Preamble)
            .count()
            > 0
        {
            let (quick, plain) = (
                comparable(&quick),
                comparable(&compile(&self.plain).await.unwrap()),
            );
            let differing = quick
                .lines()
                .zip(plain.lines())
                .find(|(quick, plain)| quick != plain);
            assert!(
                quick == plain,
                "quick, then plain: {differing:#?}\n{:?} {}\n{}",
                request.archs,
                request.flags,
                request.source
            );
        }
        futures_util::future::join_all(
            self.quick
                .take_preparations()
                .into_iter()
                .map(|work| self.quick.prepare(work)),
        )
        .await;
        report
    }

    /// For each target, whether a second request takes the fast path.
    async fn compare_twice(&self, request: &CompileRequest) -> Vec<bool> {
        self.compare(request).await;
        is_quick(&self.compare(request).await)
    }
}

fn is_quick(report: &Report) -> Vec<bool> {
    report
        .targets
        .iter()
        .map(|target| target.run.path == CompilePath::Preamble)
        .collect()
}

fn request(
    language: Language,
    source: &str,
    archs: &[&str],
    flags: &str,
    views: &[View],
) -> CompileRequest {
    let archs = archs.iter().map(|&arch| arch.into()).collect();
    CompileRequest {
        archs,
        flags: flags.into(),
        views: views.into(),
        ..CompileRequest::new(language, source)
    }
}

/// Cases with the same includes share a header, so most meet one that was proved on another.
#[tokio::test]
async fn every_case() {
    let (pair, mut paths) = (Pair::new(), Vec::new());
    for case in cases::all() {
        let archs: Vec<_> = case.archs.iter().map(String::as_str).collect();
        let quick = pair
            .compare_twice(&request(
                case.language,
                &case.source,
                &archs,
                &case.flags,
                &ALL_VIEWS,
            ))
            .await;
        paths.extend(
            quick
                .into_iter()
                .zip(archs)
                .map(|(quick, arch)| (quick, format!("{} {arch}", case.id))),
        );
    }
    let slow: Vec<_> = paths.iter().filter(|(quick, _)| !quick).collect();
    assert!(slow.len() * 4 < paths.len(), "{slow:?}");
}

#[tokio::test]
async fn the_first_examples_at_each_level() {
    let pair = Pair::new();
    for flags in [
        "-O0",
        "-O1",
        "-O3",
        "-Os -ffast-math -fgpu-flush-denormals-to-zero",
    ] {
        // The others have several files, or headers that take seconds.
        for example in &EXAMPLES[..6] {
            let views = if flags == "-O3" {
                &ALL_VIEWS[..]
            } else {
                &[View::Asm, View::Denormals]
            };
            let request = request(
                example.language,
                example.source,
                &["sm_80", "gfx1100"],
                flags,
                views,
            );
            pair.compare(&request).await;
            let report = pair.compare(&request).await;
            assert_eq!(is_quick(&report), [true, true], "{} {flags}", example.id);
            assert!(
                report
                    .builds
                    .iter()
                    .all(|build| build.run.path == CompilePath::Preamble),
                "{}",
                example.id
            );
        }
    }
}

const PREAMBLE_LINES: [&str; 24] = [
    "#include <cassert>",
    "#include <cstdio>",
    "#include <array>",
    "#include <string_view>",
    "#include \"cmath\"",
    "#  include <complex> // why",
    "#define NDEBUG\n#include <cassert>",
    "#undef NDEBUG\n#include <assert.h>",
    "#define TWICE(x) ((x) + \\\n  (x) + missing_in_macro)",
    "#define TWICE(x) (2 * (x))",
    "#undef FROM_FLAGS\n#define FROM_FLAGS 9",
    "#if __COUNTER__ == 0 && __LINE__ > 1\n#include <limits>\n#endif",
    "#ifdef __HIP__\n#include <utility>\n#else\n#define ON_NVIDIA\n#endif",
    "#if 0\n#include <no_such_header>\n#endif",
    "/* two\n   lines é */",
    "",
    "#include \"unguarded.h\"",
    "#include \"guarded.h\"",
    "#pragma clang diagnostic ignored \"-Wunused-variable\"",
    "#pragma push_macro(\"FROM_FLAGS\")\n#undef FROM_FLAGS\n#include <cstddef>\n#pragma pop_macro(\"FROM_FLAGS\")",
    "#pragma pack(push, 1)",
    "#line 500",
    "#warning in the preamble",
    "#if __has_include(\"guarded.h\")\n#define HAS_HEADER\n#include <climits>\n#endif",
];
const BROKEN_PREAMBLE_LINES: [&str; 3] = [
    "#include <no_such_header>",
    "#error in the preamble",
    "#define size_t 3\n#include <vector>",
];

const BODIES: [&str; 21] = [
    "__global__ void k(int *p) { *p = __COUNTER__ * 1000 + __LINE__ + FROM_FLAGS + __INCLUDE_LEVEL__; }",
    "__global__ void k(const char **p) { p[0] = __FILE__; p[1] = __BASE_FILE__; }",
    "__global__ void k(int *p) { int unused; *p = TWICE(*p); }",
    "#define TWICE(x) x\n#define FROM_FLAGS 1\nstatic int unused_function() { return 1; }",
    "#include <cassert>\n__global__ void k(int *p) { assert(*p > 0); }",
    "#include \"guarded.h\"\n#include \"unguarded.h\"\n__global__ void k(int *p) { *p = guarded() + sizeof(Packed); }",
    "#ifdef HAS_HEADER\n__global__ void with() {}\n#else\n__global__ void without() {}\n#endif",
    "__global__ void k(float *p) { *p = sqrtf(1, 2) + thredIdx.x; }",
    "__global__ void k(float *p) { *p = sinf(*p) + powf(p[1], p[2]); if (",
    "__global__ void k(int *p) { printf(\"%d\\n\", *p); }",
    "__global__ void k(std::complex<float> *z) { *z = z[1] / z[2]; }",
    "__global__ void k(int *p) { std::array<int &, 2> wrong; }",
    "__global__ void k(char *p) { *p = std::string_view(\"abc\", 3).at(1); }",
    "int on_host();\n__host__ __device__ int both() { return on_host(); }\n__global__ void k(int *p) { *p = both(); }",
    "template <class T> __device__ __attribute__((noinline)) T f(T x) { return max(x, T(2)); }\n__device__ int table[2] = {1, 2};\n__global__ void k(int *p) { *p = f(*p) + f(1.f * table[*p]); }",
    "int sqrtf;\nstruct dim3 {};",
    "#define __forceinline__ inline\n#define __host__\n__global__ void k() {}",
    "#ifndef AGAIN\n#define AGAIN\n#include __FILE__\n#else\n__global__ void k(float *p) { *p = 1; }\n#endif",
    "__global__ void k(int *p) { *p = std::string_view(\"abc\", 3).substr(p[1]).size(); }\nint f() { return oops; }",
    "#define PASTE(a, b) a##b\n__global__ void k(int *p) { *p = PASTE(mis, sing); }",
    "#define PASTE(a, b) a##b\n__global__ void k(int *p) { int PASTE(un, used); }",
];

#[tokio::test]
async fn awkward_preambles() {
    let seed = std::env::var("SEED").map_or(2027, |seed| seed.parse().unwrap());
    let (pair, mut random, mut quick) = (Pair::new(), fastrand::Rng::with_seed(seed), 0);
    let header = |name: &str, source: &str| SourceFile {
        name: name.into(),
        source: source.into(),
        flags: String::new(),
        link: None,
    };
    let files = vec![
        header(
            "guarded.h",
            "#pragma once\n#include <cstdint>\nstruct Packed { char c; int i; };\ninline __device__ int guarded() { return __COUNTER__; }\n",
        ),
        header(
            "unguarded.h",
            "#ifdef SEEN\n#undef SEEN\n#else\n#define SEEN\n#endif\n",
        ),
    ];
    for round in 0..24 {
        let (language, arch) = [
            (Language::Cuda, "sm_80"),
            (Language::Hip, "gfx90a"),
            (Language::Cuda, "gfx1100"),
            (Language::Hip, "sm_90"),
        ][round % 4];
        let mut lines: Vec<_> = (0..random.usize(..7))
            .map(|_| PREAMBLE_LINES[random.usize(..PREAMBLE_LINES.len())])
            .collect();
        let runtime = if language == Language::Hip {
            "#include <hip/hip_runtime.h>"
        } else {
            ""
        };
        for line in [runtime]
            .into_iter()
            .chain(BROKEN_PREAMBLE_LINES.get(round).copied())
        {
            lines.insert(random.usize(..=lines.len()), line);
        }
        let flags = format!("-O{} -Wall -Wextra -DFROM_FLAGS=5", random.usize(..4));
        let (mark, line_end) = [("", "\n"), ("\u{feff}", "\r\n")][usize::from(random.u8(..3) == 0)];
        let bodies: Vec<_> = (0..5)
            .map(|_| BODIES[random.usize(..BODIES.len())])
            .collect();
        for body in ["__global__ void first(int *p) { *p = 1; }"]
            .iter()
            .chain(&bodies)
        {
            let source = format!("{mark}{}\n{body}\n", lines.join("\n")).replace('\n', line_end);
            let request = CompileRequest {
                files: files.clone(),
                ..request(language, &source, &[arch], &flags, &[View::Asm])
            };
            quick += usize::from(is_quick(&pair.compare(&request).await)[0]);
        }
    }
    assert!(quick >= 24, "only {quick} of 120 edits took the fast path");
}

#[tokio::test]
async fn every_body_under_headers_that_another_proved() {
    let pair = Pair::new();
    let includes = "#define TWICE(x) ((x) + missing_in_macro)\n#include <cstdio>\n#include <array>\n#include <complex>\n#include <string_view>\n";
    let mut quick = 0;
    for body in BODIES {
        for body in ["__global__ void first(int *p) { *p = 1; }", body] {
            let request = request(
                Language::Cuda,
                &format!("{includes}{body}\n"),
                &["sm_80", "gfx90a"],
                "-O2 -Wall -DFROM_FLAGS=5",
                &[View::Asm, View::Ir],
            );
            quick += is_quick(&pair.compare(&request).await)
                .into_iter()
                .filter(|&quick| quick)
                .count();
        }
    }
    assert!(
        quick >= 3 * BODIES.len() - 20,
        "only {quick} took the fast path"
    );
}

#[tokio::test]
async fn stages_sides_and_the_host_stay_quick_over_edits() {
    let pair = Pair::new();
    let views = [View::Asm, View::LinkedIr, View::Ir, View::Sides];
    for (arch, flags) in [("sm_80", "-O2"), ("gfx90a", "-O0")] {
        let mut report = Report::default();
        for edit in ["1", "1", "2", "3 + p[2]"] {
            let source = format!(
                "#include <cstdio>
                __global__ void k(float *p) {{ p[threadIdx.x] = sqrtf(*p) * {edit}; }}
                int main() {{ k<<<1, 2>>>(nullptr); printf(\"%d\", __LINE__); }}"
            );
            let request = request(Language::Cuda, &source, &[arch, "host"], flags, &views);
            report = pair.compare(&request).await;
        }
        for target in &report.targets {
            let stages = target.steps.iter().filter(|step| step.name.ends_with("ir"));
            let runs = stages.map(|step| &step.run).chain([&target.run]);
            let paths = Vec::from_iter(runs.map(|run| run.path));
            assert_eq!(paths, [CompilePath::Preamble; 3], "{arch} {}", target.arch);
        }
    }
}

#[tokio::test]
async fn flags_that_look_inside_the_compiler() {
    let pair = Pair::new();
    for flags in [
        "-O2 -g",
        "-O2 -g0",
        "-O2 -fgpu-rdc",
        "-O2 -Rpass=inline",
        "-O2 -mllvm -print-after=instcombine",
        "-O2 -Wunused-macros",
        "-fsyntax-only",
        "-O2 -Wall -fcolor-diagnostics -fdiagnostics-absolute-paths",
        "-O2 -fno-verbose-asm",
    ] {
        for body in [BODIES[0], BODIES[14], BODIES[4], BODIES[7]] {
            let source = format!("#define FROM_FLAGS 3\n#include <cstdio>\n{body}\n");
            pair.compare(&request(
                Language::Cuda,
                &source,
                &["gfx90a"],
                flags,
                &[View::Asm],
            ))
            .await;
        }
    }
}

#[tokio::test]
async fn library_code_takes_the_fast_path() {
    let pair = Pair::new();
    for (language, arch, source) in [
        (
            Language::Hip,
            "gfx942",
            include_str!("../../benches/speed/sources/complex.hip"),
        ),
        (
            Language::Hip,
            "sm_80",
            include_str!("../../benches/speed/sources/complex.hip"),
        ),
        (
            Language::Hip,
            "gfx90a",
            include_str!("../../benches/speed/sources/rocprim.hip"),
        ),
        (
            Language::Cuda,
            "sm_80",
            include_str!("../../benches/speed/sources/cub.cu"),
        ),
    ] {
        let edit = |number| {
            request(
                language,
                &source.replace("EDIT", number),
                &[arch],
                "-O3",
                &[View::Asm],
            )
        };
        pair.compare(&edit("77")).await;
        assert_eq!(
            is_quick(&pair.compare(&edit("78")).await),
            [true],
            "{source}"
        );
    }
}

#[tokio::test]
async fn everyday_edits_stay_on_the_fast_path() {
    let pair = Pair::new();
    let first = "#include <cassert> // why\n__global__ void name(int *p) { int table[3] = {1, 2, 3}; assert(p); *p = table[*p]; }\n";
    let edit = |from, to| {
        request(
            Language::Cuda,
            &first.replace(from, to),
            &["sm_80"],
            "-O2 -Werror",
            &[View::Asm],
        )
    };
    assert!(pair.compare(&edit("", "")).await.targets[0].run.ok);
    for (from, to) in [
        ("name", "renamed"),
        ("why", "why not"),
        ("*p];", "*p] +;"),
        ("3}", "4}"),
    ] {
        assert_eq!(
            is_quick(&pair.compare(&edit(from, to)).await),
            [true],
            "{to}"
        );
    }
}
