//! What was asked for, and how it was laid out.

use offload::output_mode::{Bundling, OffloadDriver, OutputMode, Side};
use offload::report::{Disassembly, Filters, Report};
use offload::request::{CompileRequest, Language, Link, SourceFile, View};
use offload::scene::{ColumnLayout, Frozen, Layout, Panel, Pointer, Scene, ToolchainIdentity};

use crate::links::Content;
use crate::links::stored::form::{Form, Stored, choices, records};

records! {
    Content { frozen: Frozen, entry: Option<Disassembly> }
    Frozen { scene: Scene, reports: Vec<Report>, toolchains: Vec<ToolchainIdentity> }
    Scene { requests: Vec<CompileRequest>, layout: Layout }
    CompileRequest {
        language: Language,
        source: String,
        filename: Option<String>,
        archs: Vec<String>,
        flags: String,
        toolchain: Option<String>,
        views: Vec<View>,
        files: Vec<SourceFile>,
        highlight: bool,
        filters: Filters,
        output: OutputMode,
    }
    SourceFile { name: String, source: String, flags: String, link: Option<Link> }
    Filters { directives: bool, comments: bool, labels: bool, metadata: bool, mangled: bool }
    OutputMode {
        side: Side,
        assembly: bool,
        bundling: Bundling,
        unnamed: bool,
        relocatable: bool,
        compressed: bool,
        driver: OffloadDriver,
        default_arch: bool,
    }
    Layout {
        columns: Vec<ColumnLayout>,
        panel: Option<Panel>,
        pointer: Option<Pointer>,
        devices: Vec<String>,
        library_functions: bool,
    }
    ColumnLayout {
        request: usize,
        arch: String,
        view: Option<View>,
        raw: bool,
        pinned: bool,
        diff_against: Option<usize>,
        blind: bool,
    }
    ToolchainIdentity {
        id: String,
        identity: String,
        clang_version: String,
        cuda_version: Option<String>,
        hip_version: Option<String>,
    }
}

choices! {
    Language { Cuda, Hip }
    View {
        Asm,
        Ir,
        Denormals,
        Bundle,
        Resources,
        Jobs,
        LinkedIr,
        Preprocessed,
        Machine,
        Remarks,
        Sides,
        Skipped,
        Trails,
    }
    Link { Builtin, File }
    Side { Whole, Device, Host }
    Bundling { Default, Bundled, Unbundled }
    OffloadDriver { Default, Old, New }
    Panel { Denormals, Resources, Sides, Contents, Load, Jobs }
    Pointer {
        Source { file: Option<String>, first: u32, last: u32 },
        Listing { column: usize, first: u32, last: u32 },
        Cell { table: Panel, column: usize, symbol: String },
        Entry { bundle: usize, entry: usize },
    }
}
