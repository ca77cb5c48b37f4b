//! The containers that carry device code.
//!
//! [`list`] reads only headers and tables, so it suits files of any size. [`describe`] and
//! [`extract`] read the entries themselves. Nothing here fails as a whole: a damaged file gives
//! what could be read, and a [`Problem`] for the rest.

mod archive;
mod bundle;
mod code_object;
mod compressed;
mod cubin;
mod elf;
mod entry_id;
mod extract;
mod fatbin;
mod file_format;
mod host;
mod inflate;
mod kinds;
pub mod limits;
mod lister;
mod magic;
mod model;
mod msgpack;
mod offload_binary;
mod payload;
mod ptx;
mod region;
mod source;
mod summary;
mod wording;

pub(crate) use cubin::code_sizes;
pub use entry_id::explain;
pub use extract::{describe, extract, extract_each};
pub use file_format::file_format;
pub use kinds::{Codec, Format, Kind, Stage};
pub use lister::list;
pub use model::*;
pub use source::Source;
pub use summary::{ArchSummary, summarize};
pub use wording::join;

/// Lists a file, and describes its entries too if they are small enough for that to be quick.
pub fn open(source: &dyn Source) -> Contents {
    let mut contents = list(source);
    let sizes = contents.bundles.iter().map(Bundle::inflated_size);
    if sizes.fold(0, u64::saturating_add) <= limits::DESCRIBED_BYTES {
        describe_all(source, &mut contents);
    }
    contents
}

/// [`open`] for a file in memory.
pub fn read(bytes: &[u8]) -> Contents {
    open(&bytes)
}

/// [`describe`] for every bundle of a listing.
pub fn describe_all(source: &dyn Source, contents: &mut Contents) {
    for bundle in &mut contents.bundles {
        let problems = describe(source, bundle);
        let room = limits::PROBLEMS.saturating_sub(contents.problems.len());
        contents.problems.extend(problems.into_iter().take(room));
    }
}

#[cfg(test)]
mod tests;
