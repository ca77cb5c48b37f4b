//! What offload artifacts mean, and the request and report types that carry them.
//!
//! This crate takes text or bytes and returns values. It never sees a path, a process or a clock,
//! so the page runs the same code as the server.

#![forbid(unsafe_code)]

pub mod changes;
pub mod checks;
pub mod container;

pub mod denormals;
pub mod diagnostics;
pub mod diff;
pub mod event;
pub mod examples;
pub mod files;
pub mod flags;
pub mod glossary;
#[cfg(feature = "highlight")]
pub mod highlight;
mod ir;
pub mod jobs;
pub mod lesson;
pub mod limits;
mod line_markers;
pub mod link;
pub mod listing;
pub mod load;
pub mod number;
pub mod output_mode;
pub mod remarks;
pub mod report;
pub mod request;
pub mod resources;
#[cfg(test)]
mod samples;
pub mod scene;
pub mod sides;
pub mod source;
mod spelling;
pub mod symbols;
pub mod target;
pub mod toolchain;
pub mod versions;
