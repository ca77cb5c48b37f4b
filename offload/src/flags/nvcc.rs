//! clang's spelling of nvcc's flags.

use super::options::takes_value;

/// Advice on the nvcc flags in `args` that the driver refused in `stderr`, or reads as another.
pub fn hints(args: &[String], stderr: &str) -> Vec<String> {
    let mut hints = Vec::new();
    let mut words = args.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let next = words.clone().next();
        if takes_value(word) {
            words.next();
        }
        let (flag, joined) = word
            .split_once('=')
            .map_or((word, None), |(f, v)| (f, Some(v)));
        let name = flag.trim_start_matches('-');
        let value = joined.or(next).unwrap_or_default();
        // With a blank before its value, the driver may complain of just the value.
        let stray_value = joined.is_none() && stderr.contains(&format!("directory: '{value}'"));
        let refused = stray_value || stderr.contains(&format!("'{word}'"));
        if flag.starts_with('-')
            && (refused || MISREAD.contains(&flag))
            && let Some(advice) = advice(name, value)
        {
            let hint = format!("`{word}` is nvcc's. {advice}");
            if !hints.contains(&hint) {
                hints.push(hint);
            }
        }
    }
    hints
}

/// clang takes these for `-G <size>`, `-l ineinfo`, `-u se_fast_math` and the like.
const MISREAD: [&str; 8] = [
    "-G",
    "-lineinfo",
    "-use_fast_math",
    "-dc",
    "-dlto",
    "-dopt",
    "-Xcompiler",
    "-default-stream",
];

fn advice(name: &str, value: &str) -> Option<String> {
    let spelled = |flags: &str| Some(format!("With clang, write `{flags}`."));
    let needless = |why: &str| Some(format!("Leave it out: {why}."));
    let on = value != "false";
    let each = |prefix: &str| {
        let flags = value.split([',', ' ']).filter(|flag| !flag.is_empty());
        spelled(&Vec::from_iter(flags.map(|flag| format!("{prefix} {flag}"))).join(" "))
    };
    match name {
        "arch" | "gpu-architecture" | "code" | "gpu-code" | "gencode" | "generate-code" => {
            let archs = architectures(value).unwrap_or_else(|| "sm_80".into());
            spelled(&format!("--offload-arch={archs}"))
        }
        "G" | "device-debug" => spelled("-g -O0"),
        "lineinfo" | "generate-line-info" => spelled("-gline-directives-only"),
        "rdc" | "relocatable-device-code" if !on => spelled("-fno-gpu-rdc"),
        "rdc" | "relocatable-device-code" | "dc" | "device-c" => spelled("-fgpu-rdc"),
        "dlto" | "dlink-time-opt" => spelled("-fgpu-rdc -foffload-lto"),
        "use_fast_math" | "use-fast-math" => spelled("-ffast-math -fgpu-flush-denormals-to-zero"),
        "ftz" if on => spelled("-fgpu-flush-denormals-to-zero"),
        "ftz" => spelled("-fno-gpu-flush-denormals-to-zero"),
        "fmad" if on => spelled("-ffp-contract=fast"),
        "fmad" => spelled("-ffp-contract=off"),
        "prec-div" if on => spelled("-mllvm -nvptx-prec-divf32=2"),
        "prec-div" => spelled("-mllvm -nvptx-prec-divf32=1"),
        "prec-sqrt" if on => spelled("-mllvm -nvvm-reflect-add=__CUDA_PREC_SQRT=1"),
        "prec-sqrt" => needless("under clang sqrtf is approximate already"),
        "Xptxas" | "ptxas-options" => each("-Xcuda-ptxas"),
        "Xfatbin" => each("-Xcuda-fatbinary"),
        "Xcompiler" | "compiler-options" => each("-Xarch_host"),
        "maxrregcount" => spelled(&format!("-Xcuda-ptxas --maxrregcount={value}")),
        "res-usage" | "resource-usage" => spelled("-Xcuda-ptxas -v"),
        "std" => spelled(&format!("-std={value}")),
        "O" | "optimize" if value.parse::<u8>().is_ok() => spelled(&format!("-O{value}")),
        "dopt" => spelled("-O3"),
        "Werror" if value.contains('-') => spelled("-Werror"),
        "keep" => spelled("-save-temps"),
        "default-stream" if value == "per-thread" => {
            spelled("-DCUDA_API_PER_THREAD_DEFAULT_STREAM")
        }
        "default-stream" => needless("the legacy stream is the default"),
        "expt-relaxed-constexpr" => needless("clang lets device code call constexpr functions"),
        "extended-lambda" | "expt-extended-lambda" => needless("clang allows device lambdas"),
        "ptx" | "cubin" | "fatbin" => {
            needless("the listing is PTX, and the bundle holds the cubins")
        }
        "ccbin"
        | "compiler-bindir"
        | "allow-unsupported-compiler"
        | "forward-unknown-to-host-compiler" => needless("clang is the host compiler too"),
        "cudart" => needless("nothing is linked here"),
        "t" | "threads" => needless("architectures already compile in parallel"),
        "Xcudafe" | "diag-suppress" => needless("clang turns a warning off by name, with -Wno-"),
        "restrict" => needless("clang has no such flag, so mark the parameters __restrict__"),
        "src-in-ptx" | "source-in-ptx" => needless("the listing is already tied to source lines"),
        "extra-device-vectorization" => needless("clang has no such flag"),
        _ => None,
    }
}

/// The real architectures in `sm_80`, `compute_80` or `arch=compute_80,code=[sm_80,sm_86]`.
pub fn architectures(value: &str) -> Option<String> {
    let code = value.split_once("code=").map_or(value, |(_, code)| code);
    let mut archs: Vec<String> = code
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter_map(|word| word.strip_prefix("sm_").or(word.strip_prefix("compute_")))
        .map(|number| format!("sm_{number}"))
        .collect();
    archs.dedup();
    (!archs.is_empty()).then(|| archs.join(","))
}
