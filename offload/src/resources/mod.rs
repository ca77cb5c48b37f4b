//! What kernels need of a GPU, from what each vendor's tools print.

mod amd;
mod mix;
mod nvidia;
pub mod occupancy;
#[cfg(test)]
mod tests;
mod wording;

pub(crate) use amd::from_gcn;
pub use nvidia::{Ptxas, from_ptxas};
pub use wording::Figure;
