//! A request that has passed its checks.

use std::sync::Arc;

use offload::output_mode::OutputMode;
use offload::report::Filters;
use offload::request::{Language, View};
use offload::target::{HOST, Vendor};

use super::libraries::BuiltLibrary;
use super::unit::{Sources, Unit, names_folder};
use crate::toolchain::library::Library;
use crate::toolchain::{Compile, Driver, Product};

pub struct Plan {
    pub driver: Arc<Driver>,
    pub language: Language,
    pub sources: Arc<Sources>,
    pub archs: Vec<String>,
    pub flags: Vec<String>,
    pub libraries: Vec<Library>,
    pub notes: Vec<String>,
    pub views: Vec<View>,
    pub highlight: bool,
    pub filters: Filters,
    pub output: OutputMode,
    /// Keeps off the fast path.
    pub plain: bool,
}

/// The passes that one command of the driver runs.
#[derive(Clone)]
pub struct Passes {
    pub vendor: Vendor,
    pub archs: Vec<String>,
    /// Whether the product is the host pass's.
    pub host: bool,
    /// Those of every architecture, all built.
    pub libraries: Vec<BuiltLibrary>,
    /// The plan's, and the libraries' bitcode.
    sources: Arc<Sources>,
}

impl Plan {
    /// A name that belongs to no vendor goes to the language's own driver, which rejects it. So
    /// does the host side, unless every other column is the other vendor's.
    pub fn vendor(&self, arch: &str) -> Vendor {
        let own = self.language.vendor();
        let mut vendors = self.archs.iter().filter_map(|arch| Vendor::of(arch));
        match arch {
            HOST if vendors.clone().all(|vendor| vendor != own) => vendors.next(),
            _ => Vendor::of(arch),
        }
        .unwrap_or(own)
    }

    pub fn passes(
        &self,
        vendor: Vendor,
        archs: Vec<String>,
        libraries: Vec<BuiltLibrary>,
    ) -> Passes {
        let bitcode = libraries
            .iter()
            .flat_map(|library| library.output.files.iter().cloned());
        Passes {
            vendor,
            archs,
            host: false,
            sources: match libraries.is_empty() {
                true => self.sources.clone(),
                false => Arc::new(self.sources.with(bitcode)),
            },
            libraries,
        }
    }

    /// The host pass needs neither an architecture nor the device's libraries.
    pub fn host_pass(&self, vendor: Vendor) -> Passes {
        Passes {
            host: true,
            ..self.passes(vendor, Vec::new(), Vec::new())
        }
    }

    pub fn unit(&self, passes: &Passes, product: Product) -> Unit {
        let libraries: Vec<_> = passes
            .libraries
            .iter()
            .map(|it| it.bitcode.clone())
            .collect();
        let compile = Compile {
            language: self.language,
            vendor: passes.vendor,
            archs: &passes.archs,
            host: passes.host,
            main_file: &self.sources.main_file,
            flags: &self.flags,
            libraries: &libraries,
        };
        // Headers are precompiled without the user's other files, which such flags could bring in.
        // `Unit::stand_ins` guards against that for the commonest.
        let searches = |flag: &String| {
            !names_folder(flag)
                && ["-I", "-i", "--include", "-X", "-Wp,"]
                    .iter()
                    .any(|start| flag.starts_with(start))
        };
        let has_fast_path = [
            Product::Assembly,
            Product::Ir,
            Product::LinkedIr,
            Product::Build(OutputMode::default()),
        ]
        .contains(&product)
            && !self.plain
            && !self.driver.is_nvcc()
            && !self.sources.may_include_main_from_its_folder()
            && (self.sources.others.is_empty() || !self.flags.iter().any(searches));
        Unit {
            has_fast_path,
            command: self.driver.command(compile, product),
            product,
            driver: self.driver.clone(),
            sources: passes.sources.clone(),
        }
    }
}
