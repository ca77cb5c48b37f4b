//! Real installs into empty caches, from real packages.

mod mirror;
pub mod user;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use self::mirror::{Fault, Mirror};
use self::user::{User, fails, packages, says, succeeds};
use crate::support;

const KERNEL: &str = "__global__ void twice(float *p) { *p *= 2; }";
const CUDA_LIBRARIES: &str = "
    #include <cub/block/block_reduce.cuh>
    #include <thrust/complex.h>
    __global__ void sum(float *p) {
        p[0] = cub::BlockReduce<float, 256>().Sum(abs(thrust::complex<float>(p[threadIdx.x], 1)));
    }";
const HIP_LIBRARIES: &str = "
    #include <hip/hip_runtime.h>
    #include <hip/hip_fp16.h>
    #include <hipcub/hipcub.hpp>
    #include <thrust/complex.h>
    __global__ void sum(float *p, __half *h) {
        thrust::complex<float> z(p[threadIdx.x], __half2float(*h));
        p[0] = hipcub::BlockReduce<float, 256>().Sum(sinf(abs(z)));
    }";

/// The largest package, which is asked for first, and the smallest, which is asked for last.
const FIRST: &str = "libllvm21";
const LAST: &str = "cuda-nvcc-dev";

fn install_from_folder(user: &User) -> String {
    succeeds(user.install("--packages").arg(packages()))
}

/// Options that leave HIP out, since a conda channel is no Debian mirror.
fn only(mirror: &Mirror) -> String {
    format!("--packages {0} --apt-mirror {0}", mirror.url)
}

#[test]
fn a_folder_of_packages_gives_both_vendors_and_their_libraries() {
    let user = User::new();
    says(
        &succeeds(&mut user.command("toolchains list")),
        &["available  clang 21.1.8", "MB"],
    );
    says(
        &fails(&mut user.command("doctor")),
        &["not installed", "toolchains install"],
    );
    says(
        &fails(&mut user.command("toolchains env")),
        &["not installed"],
    );

    let log = install_from_folder(&user);
    says(
        &log,
        &[
            "NVIDIA's licence",
            "from the folder of packages",
            "CUDA 12.9, HIP ",
        ],
    );
    assert!(
        !log.contains(['\r', '\x1b']),
        "bars outside a terminal: {log:?}"
    );
    assert_eq!(user.leftovers(), [""; 0]);
    assert!(user.toolchain().join("cuda/LICENSE").is_file());
    says(
        &succeeds(&mut user.command("toolchains list")),
        &["installed  clang 21.1.8"],
    );
    says(
        &succeeds(&mut user.install("CLANG-21")),
        &["already installed"],
    );
    says(
        &succeeds(&mut user.command("doctor")),
        &["NVIDIA     ok", "AMD        ok"],
    );
    says(
        &succeeds(&mut user.compile("k.cu", CUDA_LIBRARIES, "sm_80")),
        &["shfl.sync"],
    );
    says(
        &succeeds(&mut user.compile("k.hip", HIP_LIBRARIES, "gfx90a")),
        &["s_endpgm"],
    );

    let exports = succeeds(&mut user.command("toolchains env"));
    let script =
        format!(r#"{exports} test -d "$BRIDGE" && "$TOOLCHAIN/llvm/bin/clang++" --version"#);
    let version = succeeds(Command::new("sh").args(["-c", &script]));
    says(
        &version,
        &[user.manifest()["clang_version"].as_str().unwrap()],
    );

    let before = user.manifest();
    fs::remove_file(user.toolchain().join("cuda/bin/ptxas")).unwrap();
    says(
        &fails(&mut user.command("doctor")),
        &["have changed", "cannot be served"],
    );
    install_from_folder(&user);
    assert!(user.toolchain().join("cuda/bin/ptxas").is_file());
    assert_eq!(user.manifest(), before);
}

#[test]
fn two_installs_at_once_share_one_download_from_a_flaky_mirror() {
    let faults = [
        ("/lld", Fault::Cut),
        ("/icu", Fault::Damage),
        ("/zstd", Fault::Status(503)),
    ];
    let mirror = Mirror::start(packages(), &faults);
    let user = User::new();
    let installs = [(); 2].map(|()| {
        let mut first_start = user.compile("k.cu", KERNEL, "sm_80");
        first_start.env("OFFLOAD_EXPLORER_PACKAGES", &mirror.url);
        first_start.env("OFFLOAD_EXPLORER_APT_MIRROR", &mirror.url);
        first_start
    });
    for install in installs.map(|mut install| install.spawn().unwrap()) {
        let output = install.wait_with_output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        says(&String::from_utf8_lossy(&output.stdout), &[".entry"]);
    }
    assert_eq!(mirror.requests_for(FIRST), 1);
    assert_eq!(
        faults.map(|(package, _)| mirror.requests_for(package)),
        [2; 3]
    );
    assert_eq!(user.leftovers(), [""; 0]);
}

#[test]
fn a_failed_or_killed_install_leaves_no_toolchain_and_the_next_goes_on() {
    let user = User::new();
    let damaged = Mirror::start(packages(), &[(FIRST, Fault::Damage); 4]);
    says(
        &fails(&mut user.install(&only(&damaged))),
        &[FIRST, "damaged", "SHA-256"],
    );
    assert!(!user.toolchain().exists());
    assert_eq!(user.leftovers(), ["downloads"]);

    let mirror = Mirror::start(packages(), &[(FIRST, Fault::Stall)]);
    let mut killed = user.install(&only(&mirror)).spawn().unwrap();
    mirror.wait_for(FIRST);
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(!user.toolchain().exists());
    assert_eq!(user.leftovers().len(), 2, "the stage and the downloads");

    succeeds(&mut user.install(&only(&mirror)));
    assert_eq!(
        mirror.requests_for("libclang-cpp"),
        0,
        "the failed install had fetched it"
    );
    assert_eq!(user.leftovers(), [""; 0]);
    says(&succeeds(&mut user.command("doctor")), &["NVIDIA     ok"]);
}

#[test]
fn without_hip_cuda_works_and_an_unprivileged_user_adds_hip_5_7_later() {
    let mirror = Mirror::start(packages(), &[]);
    let user = User::unprivileged();
    says(
        &succeeds(&mut user.install(&only(&mirror))),
        &["no HIP", "To add HIP"],
    );
    let cuda_only = user.manifest();
    let advice = cuda_only["hip_advice"].as_str().unwrap();
    assert!(
        !advice.contains('/'),
        "visitors would see a path or an address: {advice}"
    );
    assert!(!user.toolchain().join("rocm").exists());
    says(
        &succeeds(&mut user.command("doctor")),
        &["NVIDIA     ok", "AMD        missing", advice],
    );

    fs::create_dir_all(user.path("unsigned/dists/forky")).unwrap();
    fs::write(user.path("unsigned/dists/forky/Release"), "Suite: forky").unwrap();
    let unsigned = url::Url::from_file_path(user.path("unsigned")).unwrap();
    let refusal = fails(&mut user.install(&format!("--apt-mirror {unsigned} --apt-suite forky")));
    says(&refusal, &["is not signed", "To add HIP"]);
    assert_eq!(user.manifest(), cuda_only);

    // From the machine's own mirror. Debian's bookworm has HIP 5.2, which is passed over.
    let log = succeeds(&mut user.install("--apt-suite bookworm,trixie,noble"));
    says(&log, &["not usable", "HIP 5.7"]);
    assert_ne!(user.manifest()["identity"], cuda_only["identity"]);
    assert!(user.manifest()["hip_advice"].is_null());
    says(
        &succeeds(&mut user.command("doctor")),
        &["NVIDIA     ok", "AMD        ok"],
    );
    says(
        &succeeds(&mut user.compile("k.hip", HIP_LIBRARIES, "gfx1100")),
        &["s_endpgm"],
    );
    says(
        &succeeds(&mut user.compile("k.cu", KERNEL, "gfx90a")),
        &["s_endpgm"],
    );
}

/// Lays out a ROCm installation whose headers are a link to `include`.
fn rocm_tree(root: &Path, include: &Path, version_file: &str, major: u32, minor: u32) {
    let file = root.join(version_file);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    let version =
        format!("HIP_VERSION_MAJOR={major}\nHIP_VERSION_MINOR={minor}\nHIP_VERSION_PATCH=0\n");
    fs::write(file, version).unwrap();
    symlink(include, root.join("include")).unwrap();
}

#[test]
fn existing_installations_stand_in_for_packages_once_they_compile() {
    let real = support::toolchain_root();
    let (real_cuda, real_headers) = (real.join("cuda"), real.join("rocm/include"));
    let mirror = Mirror::start(packages(), &[]);
    let user = User::new();
    symlink(real_cuda, user.path("cuda")).unwrap();
    rocm_tree(&user.path("rocm"), &real_headers, "bin/.hipVersion", 6, 4);
    let mut install = user.install(&format!("{} --cuda cuda", only(&mirror)));
    says(
        &succeeds(install.env("ROCM_PATH", user.path("rocm"))),
        &["CUDA 12.9, HIP 6.4"],
    );
    assert_eq!(mirror.requests_for("/cuda-"), 0);
    let installed = user.manifest();

    fs::create_dir_all(user.path("headers/hip")).unwrap();
    fs::write(
        user.path("headers/hip/hip_runtime.h"),
        "#error for another compiler",
    )
    .unwrap();
    rocm_tree(
        &user.path("foreign"),
        &user.path("headers"),
        "share/hip/version",
        9,
        0,
    );
    rocm_tree(&user.path("old"), &real_headers, "share/hip/version", 5, 2);
    for (options, cause) in [
        ("--rocm foreign", "for another compiler"),
        ("--rocm old", "HIP 5.2 is too old"),
        ("--rocm cuda", "lacks include/hip/hip_runtime.h"),
        ("--cuda rocm", "lacks include/cuda.h"),
    ] {
        says(&fails(&mut user.install(options)), &[cause]);
        assert_eq!(user.manifest(), installed, "{options}");
    }

    // The toolchain holds copies, so it outlives the installations.
    fs::remove_file(user.path("cuda")).unwrap();
    fs::remove_dir_all(user.path("rocm")).unwrap();
    says(
        &succeeds(&mut user.command("doctor")),
        &["NVIDIA     ok", "AMD        ok"],
    );
}

#[test]
fn hip_packages_may_be_compressed_as_ubuntu_does() {
    let user = User::new();
    fs::create_dir(user.path("zstd")).unwrap();
    for entry in fs::read_dir(packages()).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        let copy = user.path("zstd").join(&name);
        if name.starts_with("libamdhip64-dev") {
            let files = user.path("files");
            succeeds(
                Command::new("dpkg-deb")
                    .arg("--raw-extract")
                    .args([&entry.path(), &files]),
            );
            succeeds(
                Command::new("dpkg-deb")
                    .args(["-Zzstd", "-z1", "--build"])
                    .args([files, copy]),
            );
        } else if name.ends_with(".conda") {
            symlink(entry.path(), copy).unwrap();
        }
    }
    let log = succeeds(&mut user.install("--packages zstd"));
    says(&log, &["from the folder of packages"]);
    assert!(!log.contains("not usable"), "{log}");
    assert!(user.manifest()["hip_version"].is_string());
}

#[test]
fn a_wrong_source_is_named_and_installs_nothing() {
    let user = User::new();
    let mirror = Mirror::start(packages(), &[]);
    let secret = mirror.url.replace("//", "//me:secret@");
    fs::create_dir(user.path("empty")).unwrap();
    for (options, cause) in [
        ("clang-3", "the catalogue has clang-14, clang-19"),
        ("--packages nowhere", "neither a folder nor"),
        ("--packages empty", "the folder lacks it"),
        ("--apt-suite a]b", "a suite is a name"),
        (&format!("--packages {secret}/secret"), "404"),
    ] {
        let message = fails(&mut user.install(options));
        says(&message, &[cause]);
        assert!(!message.contains("secret"), "{message}");
        assert!(!user.toolchain().exists());
    }
    assert!(mirror.requests_for(FIRST) <= 1, "a refusal is final");
    assert_eq!(
        mirror.requests_for(LAST),
        0,
        "the first failure stops the rest"
    );

    fs::write(user.path("file"), "").unwrap();
    for command in ["doctor", "toolchains install"] {
        let message = fails(
            user.command(command)
                .env("OFFLOAD_EXPLORER_CACHE", user.path("file/cache")),
        );
        says(&message, &["file/cache", "OFFLOAD_EXPLORER_CACHE"]);
    }
}

#[test]
fn downloads_go_through_the_proxy() {
    let (mirror, proxy) = (
        Mirror::start(packages(), &[]),
        Mirror::start(packages(), &[]),
    );
    let user = User::new();
    let mut install = user.install(&only(&mirror));
    fails(
        install
            .env("ALL_PROXY", &proxy.url)
            .env_remove("NO_PROXY")
            .env_remove("no_proxy"),
    );
    assert_ne!(
        proxy.requests_for(mirror.url.trim_start_matches("http://")),
        0
    );
    assert_eq!(mirror.requests_for(""), 0);
}
