//! What was asked for, and how it was laid out.

use offload::report::{Disassembly, Report};
use offload::request::{CompileRequest, View};
use offload::scene::{ColumnLayout, Frozen, Layout, Panel, Pointer, Scene, ToolchainIdentity};

use crate::links::Content;
use crate::links::stored::form::{Form, Stored, choices, records};

records! {
    Content { frozen: Frozen, entry: Option<Disassembly> }
    Frozen { scene: Scene, reports: Vec<Report>, toolchains: Vec<ToolchainIdentity> }
    Scene { requests: Vec<CompileRequest>, layout: Layout }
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
    Panel { Denormals, Resources, Sides, Contents, Load, Jobs }
    Pointer {
        Source { file: Option<String>, first: u32, last: u32 },
        Listing { column: usize, first: u32, last: u32 },
        Cell { table: Panel, column: usize, symbol: String },
        Entry { bundle: usize, entry: usize },
    }
}
