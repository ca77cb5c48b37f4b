//! The page in Chromium, against the real server.

#[path = "../support/browser.rs"]
mod browser;
#[path = "../support/mod.rs"]
mod support;
#[allow(dead_code, reason = "the tests of `inspect` use the rest")]
#[path = "../product/inspect/workshop.rs"]
mod workshop;

mod accessibility;
mod arranging;
mod binaries;
mod bundles;
mod client_state;
mod columns;
mod comparison;
mod denormals;
mod diffs;
mod editing;
mod hosted;
mod lessons;
mod links;
mod listing;
mod long_listings;
mod mapping;
mod messages;
mod navigation;
mod opening;
mod page;
mod panels;
mod replicas;
mod resources;
mod saved_work;
mod sides;
mod tabs;
mod target_ids;
mod toolchains;
mod wiretap;
