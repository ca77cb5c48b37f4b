//! nvcc, with CUDA 12.9. It is installed once, beside the catalogue's other toolchains.

use std::fs;

use offload::report::{DenormalMode, Report, Severity, Target};
use offload::request::View;
use offload::target::Vendor;
use offload::toolchain::{Compiler, ToolchainInfo};
use offload_explorer::sandbox::{End, Job, Limits, Sandbox};
use offload_explorer::toolchain::{Driver, Toolchain};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, Server, catalogue};

const SOURCE: &str = "\
__device__ __noinline__ float scale(float x) { return x * 3.f; } __device__ inline void wait() { __syncthreads(); }
namespace {
__global__ void fill(float *v) {
  __shared__ float tile[64];
  tile[threadIdx.x] = scale(v[0]);
  wait();
  v[threadIdx.x] = tile[63 - threadIdx.x] * v[1];
}
}
#ifndef __CUDA_ARCH__
int host_only;
#endif
void launch(float *v) { fill<<<1, 64>>>(v); }
";

fn server() -> Server {
    catalogue::server(&["nvcc"])
}

fn compile(server: &Server, mut request: Value) -> Report {
    let defaults = json!({
        "language": "cuda", "source": SOURCE, "toolchain": "nvcc", "archs": ["sm_80"]
    });
    for (name, value) in defaults.as_object().unwrap() {
        let fields = request.as_object_mut().unwrap();
        fields.entry(name).or_insert(value.clone());
    }
    serde_json::from_value(server.compile(request)).unwrap()
}

#[track_caller]
fn first_error(target: &Target) -> &str {
    assert!(!target.run.ok);
    &target.run.diagnostics[0].message
}

#[test]
fn nvcc_gives_ptx_sass_resources_and_the_fatbin() {
    let views = [
        "asm",
        "machine",
        "resources",
        "jobs",
        "denormals",
        "preprocessed",
        "skipped",
    ];
    let report = compile(
        &server(),
        json!({"archs": ["sm_80", "sm_90a"], "views": views}),
    );
    let target = &report.targets[0];
    assert!(target.run.ok, "{}", target.run.stderr);
    for (listing, instruction) in [(&target.asm, "bar.sync"), (&target.machine, "BAR.SYNC")] {
        let listing = listing.as_ref().unwrap();
        let mut lines = listing.lines.iter();
        let line = lines.find(|line| line.text.contains(instruction)).unwrap();
        let chain = Vec::from_iter(listing.chain(line).map(|(_, line)| line));
        assert_eq!(chain, [1, 6], "{instruction} is inlined");
    }
    // The banner would make every two versions differ.
    assert_eq!(target.asm.as_ref().unwrap().lines[0].text, ".version 8.8");
    let kernel = &target.kernels[0];
    assert!(kernel.name.ends_with("::fill"), "{}", kernel.name);
    let resources = serde_json::to_value(&kernel.resources).unwrap();
    assert_eq!(resources["shared_bytes"], 256);
    assert!(resources["registers"].as_u64().unwrap() > 4);

    let entries = report.bundles[0].entries.iter();
    let mut entries =
        Vec::from_iter(entries.map(|it| format!("{} {}", it.arch.as_ref().unwrap(), it.kind)));
    entries.sort();
    assert_eq!(
        entries,
        ["sm_80 cubin", "sm_80 ptx", "sm_90a cubin", "sm_90a ptx"]
    );
    let jobs = &report.builds[0].jobs;
    let ptxas = jobs.iter().find(|job| job.name == "ptxas").unwrap();
    assert_eq!(ptxas.arch.as_deref(), Some("sm_80"));
    assert_eq!(jobs[ptxas.inputs[0]].name, "cicc");

    assert_eq!(target.denormals.len(), 2);
    for row in &target.denormals {
        assert_eq!((row.from_ptx, row.f32.output), (true, DenormalMode::Ieee));
    }
    let preprocessed = &target.preprocessed.as_ref().unwrap().lines;
    assert!(preprocessed.len() < 30 && preprocessed.iter().any(|it| it.source_line == Some(13)));
    assert_eq!(target.skipped.len(), 1);

    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("source.cu"), SOURCE).unwrap();
    let in_shell = |command: &str| {
        let mut shell = support::shell(command, folder.path());
        let root = Toolchain::root(&catalogue::cache(), "nvcc");
        let printed = shell.env("TOOLCHAIN", root).output().unwrap().stdout;
        let own = folder.path().canonicalize().unwrap();
        let printed = String::from_utf8(printed).unwrap();
        printed.replace(own.to_str().unwrap(), "$SCRATCH")
    };
    let raw = &target.asm.as_ref().unwrap().raw;
    assert_eq!(in_shell(&target.run.command), *raw);
    let unmapped = in_shell(&target.run.command.replace(" -lineinfo", ""));
    let instructions = |ptx: &str| {
        let lines = ptx.lines().filter(|line| line.ends_with(';'));
        Vec::from_iter(lines.map(String::from))
    };
    assert!(!unmapped.contains(".loc\t"));
    assert_eq!(instructions(&unmapped), instructions(raw));
}

#[test]
fn flags_and_messages_are_nvccs_own() {
    let server = server();
    let flags = "nvcc -O3 --use_fast_math -maxrregcount=32 -Xptxas -v -arch=sm_86";
    let views = ["resources", "trails"];
    let report = compile(
        &server,
        json!({"archs": [], "flags": flags, "views": views}),
    );
    let [target] = &report.targets[..] else {
        panic!("{:?}", report.targets.len());
    };
    assert_eq!((&*target.arch, target.hints.len()), ("sm_86", 0));
    let ptxas = target.steps.iter().find(|it| it.name == "ptxas").unwrap();
    assert!(ptxas.run.ok && ptxas.run.command.contains("-maxrregcount=32"));
    let trails = target.trails.as_ref().unwrap();
    let trail = &trails.functions[0];
    assert_eq!(trail.row.f32.output, DenormalMode::PreserveSign);
    let told = format!("{:?}", offload::denormals::explain("sm_86", trails, trail));
    assert!(
        told.contains("what the PTX shows") && told.contains("mul.ftz.f32"),
        "{told}"
    );

    let target = &compile(&server, json!({"flags": "-ffast-math"})).targets[0];
    assert_eq!(first_error(target), "nvcc: Unknown option '-ffast-math'");
    assert!(target.hints[0].contains("--use_fast_math"));

    let source = "#include \"util.h\"\n__global__ void k() {\n  nope();\n  get(1);\n}\n";
    let header = "\ntemplate <class T> __device__ void get(T t) { t.x; }\n";
    let files = json!([{"name": "util.h", "source": header}]);
    let report = compile(&server, json!({"source": source, "files": files}));
    let diagnostics = report.targets[0].run.diagnostics.iter();
    let places = diagnostics.map(|it| (it.severity, it.file.as_deref(), it.line));
    assert_eq!(
        Vec::from_iter(places),
        [
            (Severity::Error, Some("source.cu"), Some(3)),
            (Severity::Error, Some("util.h"), Some(2)),
            (Severity::Note, Some("source.cu"), Some(4)),
        ]
    );

    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("k.cu"), SOURCE).unwrap();
    let mut command = catalogue::command();
    command.args("compile k.cu --toolchain nvcc --arch sm_80 --view denormals".split(' '));
    let printed = command.current_dir(&folder).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&printed).contains("nvcc has no LLVM IR"));
}

#[test]
fn what_nvcc_cannot_give_is_answered_with_the_reason_that_it_lists() {
    let server = server();
    let all: Vec<ToolchainInfo> =
        serde_json::from_value(server.get("/api/v1/toolchains").json()).unwrap();
    let nvcc = all.iter().find(|it| it.id == "nvcc").unwrap();
    assert_eq!(
        (nvcc.compiler, &*nvcc.clang_version),
        (Compiler::Nvcc, "12.9.86")
    );
    let has = |name: &str| nvcc.archs.iter().any(|it| it.name == name);
    assert!(has("sm_50") && has("sm_90a") && has("sm_121f") && !has("sm_35"));
    let (facts, cuda) = (&nvcc.vendors[0], nvcc.vendors[0].cuda.as_ref().unwrap());
    assert_eq!(
        [&facts.default_arch, &cuda.found_version, &cuda.ptx_version].map(Option::as_deref),
        ["sm_52", "12.9", "8.8"].map(Some)
    );

    let views = [View::Ir, View::LinkedIr, View::Remarks, View::Sides];
    let request = json!({
        "archs": ["sm_80", "gfx90a", "host", "sm_35"], "output": {"side": "host"},
        "views": ["ir", "linked-ir", "remarks", "sides", "bundle"],
    });
    let report = compile(&server, request);
    for view in views {
        let mut steps = report.targets[0].steps.iter();
        let step = steps.find(|it| it.name == view.name()).unwrap();
        let reason = &*step.run.diagnostics[0].message;
        assert_eq!(Some(reason), nvcc.lack(view, Vendor::Nvidia));
    }
    assert_eq!(first_error(&report.targets[1]), nvcc.missing[0].advice);
    assert!(first_error(&report.targets[3]).contains("Unsupported gpu architecture"));

    let library = json!([{"name": "lib.c", "source": "", "link": "builtin"}]);
    let linked = compile(&server, json!({"files": library}));
    let hip = compile(&server, json!({"language": "hip"}));
    let given = [
        first_error(&report.targets[2]),
        first_error(&linked.targets[0]),
        first_error(&hip.targets[0]),
        &report.builds[0].run.diagnostics[0].message,
    ];
    let listed = nvcc.lacking_features.iter().map(|it| &*it.reason);
    assert_eq!(Vec::from_iter(listed), given);
}

/// As if a flag had got past its check, and taken over the shell that nvcc starts.
#[tokio::test]
async fn nvccs_shell_reaches_nothing_outside_the_job() {
    catalogue::install(&["nvcc"]);
    let folder = TempDir::new().unwrap();
    let [secret, planted, program] = ["secret", "planted", "program"].map(|name| {
        let path = folder.path().join(name);
        path.to_str().unwrap().to_owned()
    });
    fs::write(&secret, "hidden\n").unwrap();
    fs::copy("/bin/sh", &program).unwrap();
    let root = Toolchain::root(&catalogue::cache(), "nvcc");
    let driver = Driver::new(Toolchain::open(&root).unwrap(), folder.path()).unwrap();
    let job_of = |tool: &str| {
        let program = driver.toolchain.root.join("cuda/bin").join(tool);
        driver.job(vec![program.to_str().unwrap().into()], Vec::new())
    };
    let in_shell = |script: &str, job| Job {
        command: ["/bin/sh", "-c", script].map(String::from).into(),
        ..job
    };
    for namespaces in [true, false] {
        let sandbox = Sandbox::new(folder.path(), Limits::default()).unwrap();
        let sandbox = sandbox.with_warden(support::BINARY.into(), namespaces);
        let succeeds = async |script: &str| {
            let outcome = sandbox.run(in_shell(script, job_of("nvcc"))).await.unwrap();
            outcome.end == End::Exit(0)
        };
        assert!(succeeds("echo mine >own && read line <own").await);
        for script in [
            format!("read line <'{secret}'"),
            format!("echo >'{planted}'"),
            format!("'{program}' -c :"),
        ] {
            assert!(
                !succeeds(&script).await,
                "{script}, namespaces {namespaces}"
            );
        }
        let for_another_tool = sandbox.run(in_shell(":", job_of("ptxas"))).await;
        assert!(for_another_tool.is_err());
    }
    assert!(!fs::exists(planted).unwrap());

    let mut command = catalogue::command();
    command.env(offload_explorer::sandbox::NAMESPACES_VARIABLE, "off");
    let server = Server::from_command(command, &["--no-warm-up", "--plain"]);
    let report = compile(&server, json!({"views": ["bundle"]}));
    assert!(report.builds[0].run.ok, "{:?}", report.builds[0].run);
    let report = compile(&server, json!({"source": format!("#include \"{secret}\"")}));
    assert!(first_error(&report.targets[0]).contains("Permission denied"));
}
