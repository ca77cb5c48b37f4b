//! What a toolchain says of itself, in words for the page and the terminal alike.

use std::collections::HashSet;

use crate::toolchain::{CudaFacts, CudaSupport, ToolchainInfo, VendorFacts};

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub label: String,
    /// With code between backticks.
    pub lines: Vec<String>,
}

impl ToolchainInfo {
    /// Such as `clang 21.1.8`.
    pub fn compiler_version(&self) -> String {
        format!("{} {}", self.compiler.name(), self.clang_version)
    }

    /// Whether the driver lists the processor of `arch`.
    pub fn knows(&self, arch: &str) -> bool {
        let processor = arch.split(':').next().unwrap_or_default();
        self.archs.iter().any(|it| it.name == processor)
    }
}

/// By compiler, then from the oldest to the newest, and then likewise by CUDA.
pub fn sort(toolchains: &mut [ToolchainInfo]) {
    let numbers = |version: &str| -> Vec<u32> {
        let parts = version.split(|c: char| !c.is_ascii_digit());
        parts.map_while(|part| part.parse().ok()).collect()
    };
    let key = |it: &ToolchainInfo| {
        let cuda = numbers(it.cuda_version.as_deref().unwrap_or_default());
        (it.compiler.name(), numbers(&it.clang_version), cuda)
    };
    toolchains.sort_by(|a, b| key(a).cmp(&key(b)).then_with(|| a.id.cmp(&b.id)));
}

/// Those that have something to say.
pub fn explain(toolchain: &ToolchainInfo) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut add = |label: &str, mut lines: Vec<String>| {
        let mut seen = HashSet::new();
        lines.retain(|line| seen.insert(line.clone()));
        if !lines.is_empty() {
            let label = label.into();
            facts.push(Fact { label, lines });
        }
    };
    let vendors = || toolchain.vendors.iter();
    let cuda = vendors().find_map(|it| it.cuda.as_ref());
    add("Compiler", vec![toolchain.compiler_version()]);
    if let Some(cuda) = cuda {
        add("CUDA", support(toolchain, cuda));
        add("PTX version", Vec::from_iter(cuda.ptx_version.clone()));
    }
    add("HIP", Vec::from_iter(toolchain.hip_version.clone()));
    add(
        "Default architecture",
        vendors().map(default_arch).collect(),
    );
    add(
        "Code object versions",
        vendors().filter_map(code_objects).collect(),
    );
    let tools = Some(toolchain.tools.join(", ")).filter(|it| !it.is_empty());
    add("Tools", Vec::from_iter(tools));
    let additions = vendors().flat_map(|it| &it.additions);
    let additions = additions.map(|it| match &*it.flags {
        "" => it.reason.clone(),
        flags => format!("`{flags}`: {}", it.reason),
    });
    add("Added to commands", additions.collect());
    add("Lent to it", toolchain.lent.clone());
    add("Lacks", lacks(toolchain));
    facts
}

fn support(toolchain: &ToolchainInfo, cuda: &CudaFacts) -> Vec<String> {
    let installed = toolchain.cuda_version.as_deref().unwrap_or("unknown");
    let found = cuda.found_version.as_deref().unwrap_or("no version");
    let name = toolchain.compiler.name();
    let support = match cuda.support {
        CudaSupport::Full => "supports it fully",
        CudaSupport::Partial => "supports it partially",
        CudaSupport::Unknown => "does not know it",
    };
    let summary = format!("{installed} installed; this {name} reports {found} and {support}");
    let warning = cuda.warning.iter().map(|it| format!("It warns: `{it}`"));
    [summary].into_iter().chain(warning).collect()
}

fn default_arch(facts: &VendorFacts) -> String {
    let arch = facts.default_arch.as_deref().unwrap_or("unknown");
    let error = facts.default_arch_error.as_ref();
    let error = error.map(|it| format!(", which the driver refuses: `{it}`"));
    format!(
        "{}: {arch}{}",
        facts.vendor.name(),
        error.unwrap_or_default()
    )
}

fn code_objects(facts: &VendorFacts) -> Option<String> {
    let name = |&version: &u32| match facts.default_code_object_version == Some(version) {
        true => format!("{version} (default)"),
        false => version.to_string(),
    };
    let versions = Vec::from_iter(facts.code_object_versions.iter().map(name));
    (!versions.is_empty()).then(|| versions.join(", "))
}

fn lacks(toolchain: &ToolchainInfo) -> Vec<String> {
    let vendors = toolchain.missing.iter();
    let vendors = vendors.map(|it| format!("{}: {}", it.vendor.name(), it.advice));
    let views = toolchain.lacks.iter().map(|it| {
        let (view, vendor) = (it.view.name(), it.vendor.name());
        format!("The {view} view for {vendor}: {}", it.reason)
    });
    let features = toolchain.lacking_features.iter();
    let features = features.map(|it| it.reason.clone());
    vendors.chain(views).chain(features).collect()
}
