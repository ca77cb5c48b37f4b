use std::path::Path;

use offload_explorer::export::{self, Format};
use serde_json::json;

use super::{frozen_by, render, two_kernels};
use crate::folder::{Folder, assert_has};
use crate::support::{BINARY, catalogue};

#[test]
fn each_column_is_run_again_with_its_own_toolchain() {
    let mut older = two_kernels();
    older["toolchain"] = "clang-19".into();
    let column = |request: u32| json!({"request": request, "arch": "gfx90a", "view": "asm"});
    let scene = frozen_by(
        &catalogue::server(&["clang-19"]),
        &[two_kernels(), older],
        json!([column(0), column(1)]),
    );

    let commands = ["env clang-21)\"\n$TOOLCHAIN", "env clang-19)\"\n$TOOLCHAIN"];
    assert_has(&render(Format::Markdown, &scene), &commands);
    let refusal = export::render(Format::Lit, &scene, None).err().unwrap();
    assert_has(&refusal.to_string(), &["one compiler"]);

    let folder = Folder::with(&[("again.sh", &render(Format::Script, &scene))]);
    let ended = folder.shell(&format!(
        "PATH={}:$PATH OFFLOAD_EXPLORER_CACHE={} sh again.sh results",
        Path::new(BINARY).parent().unwrap().display(),
        catalogue::cache().display()
    ));
    assert_eq!(ended.succeeded().matches(": the same").count(), 2);
}
