//! The page's menu of examples.

use offload::examples::{EXAMPLES, MENU};
use serde_json::{Value, json};

use crate::support::Server;

/// What each example is there to show, in the assembly for sm_80, gfx90a and gfx1100.
fn instructions(id: &str) -> [&'static str; 3] {
    match id {
        "saxpy" => ["fma.rn.f32", "v_fmac_f32", "v_fmac_f32"],
        "denormals" | "library" => [".ftz.f32", "denorm_mode_32 0", "denorm_mode_32 0"],
        "matmul" | "reduce" => ["ld.shared", "ds_read", "ds_load"],
        "cub" | "rocprim" => ["shfl.sync", "_dpp", "_dpp"],
        "tensor" => [
            "wmma.mma.sync",
            "v_mfma_f32_16x16x16",
            "v_wmma_f32_16x16x16",
        ],
        "histogram" => ["atom.shared", "ds_add_u32", "ds_add_u32"],
        "templates" => ["fma.rn.f64", "_f64", "_f64"],
        "complex" => ["mul.f32", "mul_f32", "mul_f32"],
        "nbody" => ["rsqrt", "v_rsq_f32", "v_rsq_f32"],
        _ => panic!("say what {id} shows"),
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
fn every_example_builds_cleanly_for_the_opening_architectures() {
    let server = Server::with(&["--plain", "--no-warm-up", "--time-limit", "300"]);
    let archs = server.get("/api/v1/toolchains").json()[0]["opening_archs"].clone();
    assert_eq!(archs, json!(["sm_80", "gfx90a", "gfx1100"]));
    assert!(MENU.len() >= 12);
    for ((id, ..), example) in MENU.into_iter().zip(EXAMPLES) {
        let mut request = server.get(&format!("/api/v1/examples/{id}")).json();
        assert_eq!(request, json!(example.request(Vec::new())));
        request["archs"] = archs.clone();
        request["views"] = json!(["asm", "bundle"]);
        let report = server.compile(request);
        for (target, wanted) in items(&report["targets"]).iter().zip(instructions(id)) {
            let about = format!("{id} on {}: {}", target["arch"], target["stderr"]);
            let mut diagnostics = items(&target["diagnostics"]).iter();
            assert!(
                diagnostics.all(|it| it["option"] == "-Wunknown-cuda-version"),
                "{about}"
            );
            assert!(
                target["asm"]["raw"].as_str().unwrap().contains(wanted),
                "{about}"
            );
        }
        let built: Vec<_> = items(&report["builds"])
            .iter()
            .map(|it| &it["ok"])
            .collect();
        assert_eq!(built, [true, true], "{id}: {}", report["builds"]);
    }
    assert_eq!(server.get("/api/v1/examples/none").status, 404);
}
