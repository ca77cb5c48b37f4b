//! What is read out of the listings and the modules.

use offload::report::{
    BeforeLinking, Cause, ClassCount, DenormalMode, DenormalModes, DescriptorModes, Diagnostic,
    Emission, Finding, FindingKind, FunctionDenormals, FunctionSides, InstructionClass, Kernel,
    Limiter, Mix, ModeInstruction, Occupancy, OccupancyUnit, Origin, Pass, Remark, RemarkKind,
    Resources, Side, SideAttribute, SideCause, SideReason, Sides, SkippedLines, Spills, Trail,
    Trails,
};
use offload::request::Link;

use crate::links::stored::form::{Form, Stored, choices, records};

records! {
    Kernel { name: String, symbol: String, resources: Option<Resources> }
    Resources {
        registers: u32,
        shared_bytes: u64,
        scratch_bytes: u64,
        scratch_is_open: bool,
        scalar_registers: Option<u32>,
        accumulator_registers: Option<u32>,
        spills: Option<Spills>,
        code_bytes: Option<u64>,
        wave_size: Option<u32>,
        max_block_size: Option<u32>,
        mix: Option<Mix>,
        occupancy: Option<Occupancy>,
        caveats: Vec<String>,
    }
    Mix { of: String, counts: Vec<ClassCount> }
    ClassCount { class: InstructionClass, count: u32 }
    Occupancy {
        waves: u32,
        most_waves: u32,
        unit: OccupancyUnit,
        block_size: Option<u32>,
        limits: Vec<Limiter>,
        by_block_size: Vec<(u32, Option<Limiter>)>,
    }
    FunctionDenormals {
        function: String,
        symbol: String,
        linkage: String,
        kernel: bool,
        origin: Origin,
        library: Option<String>,
        f32: DenormalModes,
        f64: DenormalModes,
        descriptor: Option<DescriptorModes>,
        findings: Vec<Finding>,
        #[serde(default)]
        from_ptx: bool,
    }
    DenormalModes { output: DenormalMode, input: DenormalMode }
    DescriptorModes { mode_32: u8, mode_16_64: u8 }
    Finding { kind: FindingKind, message: String }
    Trails {
        cause: Option<Cause>,
        reflect_ftz: Option<u32>,
        has_machine_code: bool,
        functions: Vec<Trail>,
    }
    Cause {
        options: Vec<String>,
        default_options: Vec<String>,
        deciding_flags: Vec<String>,
        idle_flags: Vec<String>,
    }
    Trail {
        row: FunctionDenormals,
        attribute: Option<String>,
        before: Option<BeforeLinking>,
        instructions: Option<Vec<ModeInstruction>>,
        host: Option<usize>,
        kernel: Option<usize>,
    }
    BeforeLinking {
        library: String,
        link: Link,
        linkage: String,
        attribute: Option<String>,
        f32: DenormalModes,
        f64: DenormalModes,
    }
    ModeInstruction { text: String, count: u32 }
    Sides { device: Pass, host: Pass, functions: Vec<FunctionSides> }
    Pass { arch: String, ok: bool, errors: Vec<Diagnostic> }
    FunctionSides {
        function: String,
        signature: String,
        header: Option<String>,
        file: String,
        line: u32,
        side: Side,
        attributes: Vec<SideAttribute>,
        reason: SideReason,
        on_device: Emission,
        on_host: Emission,
    }
    SideAttribute { name: String, implicit: bool }
    SideReason { cause: SideCause, derived: bool, text: String }
    SkippedLines { file: String, first: u32, last: u32 }
    Remark { file: String, line: u32, column: Option<u32>, kind: RemarkKind, message: String }
}

choices! {
    Side { Host, Device, Both, Kernel }
    Spills { Bytes { stores: u64, loads: u64 }, Registers { vector: u64, scalar: u64 } }
    InstructionClass {
        Matrix,
        Float,
        Integer,
        Move,
        Scalar,
        Memory,
        Shared,
        Scratch,
        Control,
        Sync,
        Other,
    }
    OccupancyUnit { Sm, Simd }
    Limiter { Registers, ScalarRegisters, SharedMemory, Barriers, Blocks, BlockSize }
    Origin { Source, Header, Library, Unknown }
    DenormalMode { Ieee, PreserveSign, PositiveZero, Dynamic, Unknown }
    FindingKind { IncompatibleCall, CallSiteAttribute, Specialised, LibraryFlushes }
    SideCause {
        Written,
        Unmarked,
        Constexpr,
        Lambda,
        Pragma,
        WrapperHeader,
        Template,
        Builtin,
        Defaulted,
        Unknown,
    }
    Emission { Yes(it: Vec<String>), No, Refused, Unknown }
    RemarkKind { Spill, Unrolled, NotUnrolled, NotInlined, Inlined }
}
