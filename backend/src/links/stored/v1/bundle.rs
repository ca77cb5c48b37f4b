//! Bundles and their entries.

use offload::container::{
    Argument, Bundle, Codec, Compression, ElfHeader, Entry, Format, Kind, Stage, StoredKernel,
};
use offload::target::Setting;

use crate::links::stored::form::{Form, Stored, choices, records};

records! {
    Bundle {
        format: Format,
        location: String,
        offset: u64,
        size: u64,
        stage: Stage,
        compression: Option<Compression>,
        damaged: bool,
        entries: Vec<Entry>,
    }
    Compression { version: u16, codec: Codec, inflated_size: u64 }
    Entry {
        id: String,
        arch: Option<String>,
        kind: Kind,
        size: u64,
        offset: u64,
        stored_size: u64,
        codec: Option<Codec>,
        damaged: bool,
        ptx_version: Option<[u16; 2]>,
        elf: Option<ElfHeader>,
        kernels: Option<Vec<StoredKernel>>,
    }
    ElfHeader {
        flags: u32,
        target: Option<String>,
        relocatable: bool,
        code_object_version: Option<u8>,
        sramecc: Option<Setting>,
        xnack: Option<Setting>,
        generic_version: Option<u8>,
    }
    StoredKernel {
        symbol: String,
        registers: Option<u32>,
        scalar_registers: Option<u32>,
        shared_bytes: Option<u64>,
        scratch_bytes: Option<u64>,
        wavefront_size: Option<u32>,
        arguments: Option<Vec<Argument>>,
    }
    Argument { offset: u32, size: u32, kind: Option<String> }
}

choices! {
    Format { OffloadBundle, TextBundle, BundleSections, OffloadBinary, Fatbin, Bare }
    Stage { Final, Unlinked, Leftover }
    Codec { Lz4, Zlib, Zstd }
    Kind {
        Host,
        CodeObject,
        Cubin,
        Ptx,
        Bitcode,
        Assembly,
        Ir,
        Source,
        Spirv,
        LtoIr,
        Container,
        Unknown,
    }
    Setting { Any, Off, On }
}
