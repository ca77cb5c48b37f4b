//! GPU libraries that others built, downloaded into the cache folder on first use.

use std::fs;
use std::path::{Path, PathBuf};

use offload_explorer::install::catalogue::Package;
use offload_explorer::install::hip::apt;
use offload_explorer::install::{Sources, fetch, unpack};

/// conda-forge's cuRAND: 167 MB, with eleven fatbins.
pub fn libcurand() -> PathBuf {
    cached("libcurand.so", |work| {
        let inside = "targets/x86_64-linux/lib/libcurand.so.10.3.10.19";
        let package = Package {
            title: "cuRAND".into(),
            subdir: "linux-64".into(),
            file: "libcurand-10.3.10.19-h676940d_1.conda".into(),
            size: 46_221_876,
            sha256: "3d40daf956b220cc367a6306ede1e259446fb844051bcfed87c46539cc1aaf03".into(),
            take: [(inside.into(), "library".into())].into(),
            links: [].into(),
        };
        let origin = Sources::from_env().unwrap().mirrors.origin();
        let unpack = |package: &Package, file: &Path| unpack::conda(package, file, work);
        fetch::each(&[&package], &origin, work, unpack).unwrap();
        work.join("library")
    })
}

/// Debian's rocRAND, from the newest suite that the mirror serves.
pub fn librocrand() -> PathBuf {
    cached("librocrand.so", |work| {
        let suites = apt::suites(&Sources::from_env().unwrap().mirrors).unwrap();
        let mut attempts = suites
            .iter()
            .map(|suite| suite.download(&["librocrand1"], work));
        let downloaded =
            attempts.any(|attempt| attempt.inspect_err(|error| eprintln!("{error:#}")).is_ok());
        assert!(downloaded, "no suite has librocrand1");
        let rules = [("usr/lib/x86_64-linux-gnu".into(), "lib".into())].into();
        unpack::deb(&named_like(work, "librocrand1_"), &rules, work).unwrap();
        named_like(&work.join("lib"), "librocrand.so")
    })
}

/// `obtain` works in a folder of its own, so the library appears whole or not at all.
fn cached(name: &str, obtain: impl FnOnce(&Path) -> PathBuf) -> PathBuf {
    let folder = super::cache().join("test-libraries");
    let library = folder.join(name);
    if !library.exists() {
        fs::create_dir_all(&folder).unwrap();
        let work = tempfile::tempdir_in(&folder).unwrap();
        fs::rename(obtain(work.path()), &library).unwrap();
    }
    library
}

fn named_like(folder: &Path, prefix: &str) -> PathBuf {
    let mut files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let found = files.find(|file| file.file_name().to_string_lossy().starts_with(prefix));
    found.unwrap().path()
}
