//! The server and the command line, as their users meet them.

#[path = "../support/mod.rs"]
mod support;

mod api;
mod bridge;
mod caches;
mod cases;
mod cli;
mod conformance;
mod denormals;
mod diff;
mod examples;
mod explorer;
mod exports;
mod folder;
mod hosting;
mod inspect;
mod install;
mod kubernetes;
mod lessons;
mod libraries;
mod links;
mod machine;
mod mapping;
mod nvcc;
mod nvcc_flags;
mod output_modes;
mod overload;
mod own_toolchains;
mod packages;
mod projects;
mod replicas;
mod resources;
mod same_output;
mod sandbox;
mod sides;
mod stages;
mod terminal;
mod toolchains;
mod versions;
