//! The limits on a request. `docs/limits.md` lists them beside the limits on a compile.

/// Bytes of source, over the main file and all others.
pub const SOURCE_BYTES: usize = 2 << 20;
/// Bytes in one flag line.
pub const FLAG_BYTES: usize = 16 << 10;
/// Architectures in one request.
pub const ARCHS: usize = 32;
/// Bytes in the name of an architecture, a file or a toolchain.
pub const NAME_BYTES: usize = 200;
/// Files beside the main one.
pub const FILES: usize = 64;
/// Device libraries among them. Each is built once per architecture.
pub const LIBRARIES: usize = 16;
/// Bytes of a JSON request: JSON spends up to six on one byte of source.
pub const BODY_BYTES: usize = 6 * SOURCE_BYTES + (2 << 20);
/// Values in a JSON request. A link with the most requests and files has about 13,000.
pub const BODY_VALUES: usize = 50_000;
/// Bytes of one entry that is sent to be disassembled.
pub const ENTRY_BYTES: usize = 64 << 20;
