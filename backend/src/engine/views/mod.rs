//! Reads the tools' output into the pieces of a report.

mod ast;
mod build;
mod column;
mod denormals;
mod entry;
mod machine;
mod nvcc;
mod remarks;
mod resources;
mod sides;
mod skipped;
mod stages;
mod weights;

pub use build::VendorBuild;
pub use column::Column;
use offload::highlight;
use offload::report::Listing;
use offload::symbols::Names;
use offload::target::Vendor;

use super::plan::Plan;
use super::unit::Output;

/// What the driver printed, read as the plan asks.
fn listing(plan: &Plan, vendor: Vendor, output: &Output, names: &Names) -> Listing {
    let context = offload::listing::Context {
        main_file: &plan.sources.main_file,
        user_files: &plan.sources.names(),
        names,
        filters: plan.filters,
    };
    let mut listing = offload::listing::read(output.stdout.clone(), vendor, &context);
    if plan.highlight {
        highlight::apply(&mut listing);
    }
    listing
}

/// Reading a large listing must not stall other requests.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}
