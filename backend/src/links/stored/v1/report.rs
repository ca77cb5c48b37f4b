//! Reports, down to their listings.

use offload::container::Bundle;
use offload::report::{
    Build, CompilePath, Diagnostic, Disassembly, DriverJob, Frame, FunctionDenormals, Kernel,
    Limit, Line, ListedFunction, Listing, OutputFile, Remark, Report, Role, Run, Severity, Sides,
    SkippedLines, Step, Syntax, Target, Trails,
};
use offload::target::Vendor;

use crate::links::stored::form::{Form, Stored, choices, records};

records! {
    Report {
        toolchain: String,
        notes: Vec<String>,
        targets: Vec<Target>,
        bundles: Vec<Bundle>,
        builds: Vec<Build>,
    }
    Target {
        arch: String,
        vendor: Vendor,
        bridged: bool,
        run: Run,
        hints: Vec<String>,
        asm: Option<Listing>,
        ir: Option<Listing>,
        linked_ir: Option<Listing>,
        preprocessed: Option<Listing>,
        machine: Option<Listing>,
        kernels: Vec<Kernel>,
        denormals: Vec<FunctionDenormals>,
        trails: Option<Trails>,
        sides: Option<Sides>,
        skipped: Vec<SkippedLines>,
        remarks: Vec<Remark>,
        steps: Vec<Step>,
    }
    Run {
        ok: bool,
        command: String,
        stderr: String,
        path: CompilePath,
        limit: Option<Limit>,
        crash: Option<String>,
        diagnostics: Vec<Diagnostic>,
    }
    Diagnostic {
        severity: Severity,
        message: String,
        file: Option<String>,
        line: Option<u32>,
        column: Option<u32>,
        option: Option<String>,
    }
    Listing {
        syntax: Syntax,
        raw: String,
        lines: Vec<Line>,
        empty_reason: Option<String>,
        functions: Vec<ListedFunction>,
        chains: Vec<Frame>,
        files: Vec<String>,
    }
    Line {
        text: String,
        source_line: Option<u32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        spans: Vec<[u32; 3]>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        chain: Option<u32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        role: Option<Role>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        targets: Vec<u32>,
    }
    ListedFunction {
        name: String,
        symbol: String,
        kernel: bool,
        library: bool,
        start: u32,
        end: u32,
    }
    Frame { file: u32, line: u32, caller: Option<u32> }
    Step { name: String, run: Run }
    Build {
        vendor: Vendor,
        archs: Vec<String>,
        run: Run,
        failed_step: Option<String>,
        notes: Vec<String>,
        files: Vec<OutputFile>,
        jobs: Vec<DriverJob>,
    }
    OutputFile { name: String, format: String, bundles: usize }
    DriverJob { name: String, arch: Option<String>, command: String, inputs: Vec<usize> }
    Disassembly { run: Run, listing: Option<Listing> }
}

choices! {
    Vendor { Nvidia, Amd }
    CompilePath { Plain, Preamble }
    Limit { Time, Memory, Output, Processes }
    Severity { Error, Warning, Remark, Note }
    Syntax { Ptx, Gcn, Llvm, X86, Cpp, Disassembly, Text }
    Role { Definition, Declaration, Call, Binary, Folded, Flush, ModeSwitch }
}
