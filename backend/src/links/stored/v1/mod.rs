//! Version 1 of the stored form. The names in these tables are on people's disks.
//!
//! A field that is new to a report takes `#[serde(default)]` here, and one that is renamed keeps
//! its stored name by `#[serde(rename = "…")]`. Any other change needs a version 2 beside this one.

mod analysis;
mod bundle;
mod report;
mod scene;
