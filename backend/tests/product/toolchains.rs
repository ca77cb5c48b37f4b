//! Several toolchains side by side: what they share, and what they say of themselves.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::install::user::{fails, says, succeeds};
use crate::support::{self, Server, catalogue};

pub const KERNEL: &str = "__global__ void k(float *p) { p[threadIdx.x] = warpSize; }";

pub fn described(server: &Server, id: &str) -> Option<Value> {
    let all = server.get("/api/v1/toolchains").json();
    all.as_array()
        .unwrap()
        .iter()
        .find(|it| it["id"] == id)
        .cloned()
}

pub fn request(toolchain: &str, source: &str, archs: &[&str]) -> Value {
    json!({"language": "cuda", "source": source, "archs": archs, "toolchain": toolchain, "flags": "-O2"})
}

/// A cache that starts with the default toolchain, and that a test may change.
pub struct OwnCache(TempDir);

impl OwnCache {
    pub fn new() -> Self {
        catalogue::install(&[]);
        let cache = Self(TempDir::new_in(catalogue::cache()).unwrap());
        let toolchains = cache.0.path().join("toolchains");
        fs::create_dir(&toolchains).unwrap();
        let default = catalogue::cache().join("toolchains/clang-21");
        succeeds(Command::new("cp").arg("-al").arg(default).arg(toolchains));
        cache
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = support::command();
        command
            .env("OFFLOAD_EXPLORER_CACHE", self.0.path())
            .args(arguments);
        command
    }

    pub fn add(&self, name: &str, path: &Path) -> Command {
        self.command(&["toolchains", "add", name, path.to_str().unwrap()])
    }

    pub fn server(&self, options: &[&str]) -> Server {
        Server::from_command(self.command(&[]), &[&["--no-warm-up"], options].concat())
    }

    pub fn installed(&self) -> Vec<String> {
        offload_explorer::toolchain::Toolchain::ids(self.0.path())
    }
}

#[test]
fn each_pairing_tells_what_its_driver_does() {
    let expected = [
        (
            "clang-14",
            "sm_35",
            "gfx803",
            "unknown",
            "7.5",
            json!([2, 3, 4]),
            4,
        ),
        (
            "clang-19",
            "sm_52",
            "gfx906",
            "unknown",
            "8.5",
            json!([4, 5, 6]),
            5,
        ),
        (
            "clang-21",
            "sm_52",
            "gfx906",
            "unknown",
            "8.7",
            json!([4, 5, 6]),
            6,
        ),
        (
            "clang-22",
            "sm_52",
            "gfx906",
            "partial",
            "8.8",
            json!([4, 5, 6]),
            6,
        ),
        (
            "clang-23",
            "sm_52",
            "gfx906",
            "full",
            "8.8",
            json!([4, 5, 6]),
            6,
        ),
    ];
    let server = catalogue::server(&expected.each_ref().map(|it| it.0));
    for (id, nvidia, amd, support, ptx, versions, version) in expected {
        let vendors = &described(&server, id).unwrap()["vendors"];
        let cuda = &vendors[0]["cuda"];
        assert_eq!(
            json!([
                vendors[0]["default_arch"],
                vendors[1]["default_arch"],
                cuda["support"],
                cuda["ptx_version"]
            ]),
            json!([nvidia, amd, support, ptx]),
            "{id}"
        );
        assert_eq!(cuda["warning"].is_null(), support == "full", "{id}");
        assert_eq!(vendors[1]["code_object_versions"], versions, "{id}");
        assert_eq!(vendors[1]["default_code_object_version"], version, "{id}");
    }
    assert_eq!(
        described(&server, "clang-14").unwrap()["opening_archs"],
        json!(["sm_80", "gfx90a"])
    );
}

#[test]
fn what_we_add_is_in_the_command_and_is_right_for_each_pass() {
    let server = catalogue::server(&["clang-22"]);
    let source = "static_assert(__AMDGCN_WAVEFRONT_SIZE ==
#ifdef __GFX11__
32);
#else
64);
#endif
__global__ void k() {}";
    let mut request = request("clang-22", source, &["gfx90a:xnack+", "gfx1100"]);
    request["views"] = json!(["asm", "bundle"]);
    let report = server.compile(request);
    for (target, lanes) in report["targets"].as_array().unwrap().iter().zip([64, 32]) {
        says(
            target["command"].as_str().unwrap(),
            &[&format!("-D__AMDGCN_WAVEFRONT_SIZE={lanes}")],
        );
        says(
            target["asm"]["raw"].as_str().unwrap(),
            &[&format!(".wavefront_size: {lanes}")],
        );
    }
    assert_eq!(report["builds"][0]["ok"], true, "{:#}", report["builds"]);
}

#[test]
fn a_missing_tool_is_named_and_not_borrowed() {
    let server = catalogue::server(&["clang-23"]);
    let mut request = request("clang-23", KERNEL, &["gfx90a"]);
    request["views"] = json!(["asm", "bundle", "machine"]);
    let report = server.compile(request);
    let (target, info) = (
        &report["targets"][0],
        described(&server, "clang-23").unwrap(),
    );
    assert_eq!(target["kernels"][0]["name"], "k");
    assert_eq!(info["lent"], json!(["the demangler of clang-21"]));
    let reasons =
        [&target["steps"][0], &report["builds"][0]].map(|run| &run["diagnostics"][0]["message"]);
    assert_eq!(
        reasons,
        [&info["lacks"][0]["reason"], &info["lacks"][1]["reason"]]
    );
    assert_eq!(reasons[0], "clang-23 has no lld and no llvm-objdump.");
    assert_eq!(report["bundles"], json!([]));
}

#[test]
fn a_dropped_architecture_gets_the_tools_message_and_a_pairing() {
    let server = catalogue::server(&[
        "clang-22-cuda-13.2",
        "clang-23-cuda-13.2",
        "clang-21-cuda-12.0",
    ]);
    for (toolchain, arch, message, pairing) in [
        (
            "clang-23-cuda-13.2",
            "sm_70",
            "sm_70",
            "clang-23 (CUDA 12.9)",
        ),
        (
            "clang-22-cuda-13.2",
            "sm_70",
            "sm_70",
            "clang-22 (CUDA 12.9)",
        ),
        (
            "clang-21-cuda-12.0",
            "sm_100",
            "between 12.8",
            "clang-21 (CUDA 12.9)",
        ),
        (
            "clang-21",
            "sm_35",
            "between 7.0 and 11.8",
            "toolchains add",
        ),
    ] {
        let mut request = request(toolchain, KERNEL, &[arch]);
        request["views"] = json!(["asm", "resources"]);
        let target = server.compile(request)["targets"][0].take();
        let failed = if target["ok"] == true {
            &target["steps"][0]
        } else {
            &target
        };
        assert_eq!(failed["ok"], false, "{target:#}");
        says(failed["stderr"].as_str().unwrap(), &[message]);
        says(
            &format!("{} {}", target["hints"], failed["diagnostics"]),
            &[pairing],
        );
    }
}

#[test]
fn a_running_server_sees_a_toolchain_come_and_go_and_common_parts_are_shared() {
    let (cache, id) = (OwnCache::new(), "clang-21-cuda-12.0");
    let server = cache.server(&["--plain"]);
    let status = || {
        server
            .post("/api/v1/compile", &request(id, KERNEL, &["sm_80"]))
            .status
    };
    assert_eq!(status(), 422);

    let nothing = TempDir::new().unwrap();
    let from_nothing = [
        "toolchains",
        "install",
        id,
        "--packages",
        nothing.path().to_str().unwrap(),
    ];
    says(
        &fails(&mut cache.command(&from_nothing)),
        &["the folder lacks it"],
    );
    assert_eq!(cache.installed(), ["clang-21"]);

    says(
        &succeeds(&mut cache.command(&["toolchains", "list"])),
        &["CUDA 12.0 (40.1 MB to download)"],
    );
    let said = succeeds(&mut cache.command(&["toolchains", "install", id]));
    says(
        &said,
        &[
            "clang and LLVM 21: shared with clang-21",
            "CUDA 12.0: 40.1 MB",
        ],
    );
    let inode = |id, file| {
        fs::metadata(cache.0.path().join("toolchains").join(id).join(file))
            .unwrap()
            .ino()
    };
    for (file, is_shared) in [
        ("llvm/bin/clang", true),
        ("rocm/share/hip/version", true),
        ("cuda/bin/ptxas", false),
    ] {
        assert_eq!(
            inode(id, file) == inode("clang-21", file),
            is_shared,
            "{file}"
        );
    }
    assert_eq!(
        described(&server, id).unwrap()["vendors"][0]["cuda"]["found_version"],
        "12.0"
    );
    assert_eq!(status(), 200);

    says(
        &fails(&mut cache.command(&["toolchains", "remove", "clang-21"])),
        &["is the default"],
    );
    says(
        &succeeds(&mut cache.command(&["toolchains", "remove", id])),
        &["freed 59.8 MB"],
    );
    assert_eq!((status(), described(&server, id)), (422, None));
    says(
        &succeeds(&mut cache.command(&["doctor"])),
        &["Compiles can be served"],
    );
}
