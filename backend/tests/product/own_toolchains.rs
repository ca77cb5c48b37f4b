//! The operator's own LLVM, ROCm and CUDA.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::install::user::{fails, says, succeeds};
use crate::support::{self, catalogue};
use crate::toolchains::{KERNEL, OwnCache, described, request};

/// Where Debian's `clang-19` package puts it.
const DEBIAN_LLVM: &str = "/usr/lib/llvm-19";

#[test]
fn an_outside_build_runs_confined_and_a_rebuild_changes_its_identity() {
    let (cache, tree, debian) = (
        OwnCache::new(),
        TempDir::with_prefix("my build ").unwrap(),
        Path::new(DEBIAN_LLVM),
    );
    let inside = |name| tree.path().join(name);
    for folder in ["bin", "lib/clang/19"] {
        fs::create_dir_all(inside(folder)).unwrap();
    }
    for (from, to) in [
        ("bin/clang", "bin/clang-19"),
        ("lib/clang/19/include", "lib/clang/19/include"),
    ] {
        succeeds(
            Command::new("cp")
                .arg("-rL")
                .arg(debian.join(from))
                .arg(inside(to)),
        );
    }
    symlink("clang-19", inside("bin/clang")).unwrap();
    fs::write(inside("CMakeCache.txt"), "private").unwrap();
    let header = inside("lib/clang/19/include/patch.h");
    fs::write(&header, "#define PATCH 1111\n").unwrap();

    let said = succeeds(&mut cache.add(" Mine", tree.path()));
    says(
        &said,
        &[
            "Added mine: clang 19.",
            "lent: host headers, AMD device libraries, CUDA 12.9",
        ],
    );
    let server = cache.server(&[]);
    let compile = |source: &str, archs: &[&str]| server.compile(request("mine", source, archs));
    let report = compile(
        &KERNEL.replace("warpSize", "sinf(*p)"),
        &["sm_80", "gfx90a"],
    );
    for target in report["targets"].as_array().unwrap() {
        assert_eq!(target["kernels"][0]["name"], "k", "{target:#}");
    }
    says(
        report["targets"][1]["asm"]["raw"].as_str().unwrap(),
        &["Debian clang version"],
    );
    assert!(!report.to_string().contains("my build"));
    let peek = compile(
        &format!("#include \"{}\"", inside("CMakeCache.txt").display()),
        &["sm_80"],
    );
    assert!(peek["targets"][0]["ok"] == false && !peek.to_string().contains("private"));

    let patched = |edit: u32| {
        let source =
            format!("#include <patch.h>\n__global__ void k(int *p) {{ p[{edit}] = PATCH; }}");
        compile(&source, &["sm_80"])["targets"][0].take()
    };
    let mut edits = 0;
    support::eventually("the fast path", || {
        edits += 1;
        server.await_idle();
        (patched(edits)["path"] == "preamble").then_some(())
    });
    let identity = || described(&server, "mine").unwrap()["identity"].clone();
    let first = identity();
    fs::write(&header, "#define PATCH 2222\n").unwrap();
    for edit in [edits, edits + 1] {
        says(patched(edit)["asm"]["raw"].as_str().unwrap(), &["2222"]);
    }
    let second = identity();
    succeeds(
        Command::new("cp")
            .arg(debian.join("bin/clang"))
            .arg("--remove-destination")
            .arg(inside("bin/clang-19")),
    );
    assert!(first != second && second != identity());

    fs::remove_file(inside("bin/clang-19")).unwrap();
    let refusal = server
        .post("/api/v1/compile", &request("mine", KERNEL, &[]))
        .json();
    says(
        refusal["detail"].as_str().unwrap(),
        &["mine needs `toolchains add` again"],
    );
    assert!(described(&server, "mine").is_none() && described(&server, "clang-21").is_some());
}

#[test]
fn an_installation_of_cuda_or_rocm_is_taken_and_a_wrong_path_changes_nothing() {
    catalogue::install(&["clang-21-cuda-12.0"]);
    let (cache, other) = (
        OwnCache::new(),
        catalogue::cache().join("toolchains/clang-21-cuda-12.0"),
    );
    let broken = TempDir::new().unwrap();
    symlink("/bin/false", broken.path().join("clang")).unwrap();
    for (name, path, cause) in [
        ("a", Path::new("/no/such/tree"), "opening /no/such/tree"),
        (
            "a",
            &other.join("host"),
            "is no LLVM tree (it lacks bin/clang)",
        ),
        ("a", broken.path(), "-dumpversion` failed"),
        ("../a", &other, "is not allowed"),
        ("clang-22", &other, "is in the catalogue"),
    ] {
        says(&fails(&mut cache.add(name, path)), &[cause]);
    }
    assert_eq!(cache.installed(), ["clang-21"]);

    says(
        &succeeds(&mut cache.add("cuda", &other.join("cuda"))),
        &["Added cuda: clang 21.1.8, CUDA 12.0"],
    );
    let rocm = TempDir::new().unwrap();
    for (from, to) in [
        ("llvm", "llvm"),
        ("rocm/include", "include"),
        ("rocm/share", "share"),
        ("device-libs", "amdgcn"),
    ] {
        symlink(other.join(from), rocm.path().join(to)).unwrap();
    }
    says(
        &succeeds(&mut cache.add("rocm", rocm.path())),
        &["lent: host headers, CUDA 12.9\n"],
    );
    let mut request = request("rocm", KERNEL, &["gfx90a"]);
    request["views"] = json!(["bundle"]);
    let report = cache.server(&["--plain"]).compile(request);
    assert_eq!(
        report["bundles"][0]["entries"][1]["kind"], "code-object",
        "{report:#}"
    );
}
