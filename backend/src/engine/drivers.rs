//! The toolchains that are installed now. Each request looks again, so that one that is installed,
//! removed or rebuilt while the server runs is seen at once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use moka::sync::Cache;

use super::Refusal;
use crate::toolchain::{Driver, Toolchain};

pub struct Drivers {
    cache: PathBuf,
    pub default: &'static str,
    /// By ID.
    opened: Cache<String, Arc<Driver>>,
}

impl Drivers {
    pub fn new(cache: &Path, default: &'static str) -> Result<Self> {
        let drivers = Self {
            cache: cache.into(),
            default,
            opened: Cache::new(256),
        };
        drivers.open(default).context("no toolchain is installed")?;
        Ok(drivers)
    }

    /// The usable ones, with the default first.
    pub fn all(&self) -> Vec<Arc<Driver>> {
        let mut ids = Toolchain::ids(&self.cache);
        ids.sort_by_key(|id| id != self.default);
        ids.iter().filter_map(|id| self.open(id).ok()).collect()
    }

    /// With no `id`, the default.
    pub fn find(&self, id: Option<&str>) -> Result<Arc<Driver>, Refusal> {
        let id = id
            .map(str::trim)
            .filter(|id| !id.is_empty())
            .unwrap_or(self.default);
        // What the user typed is compared with the folders' names, and never made a path.
        let ids = Toolchain::ids(&self.cache);
        let Some(id) = ids.iter().find(|known| known.eq_ignore_ascii_case(id)) else {
            return Err(Refusal::Invalid(format!(
                "there is no toolchain {id:?}; installed: {}",
                ids.join(", ")
            )));
        };
        self.open(id)
            .map_err(|cause| Refusal::Invalid(super::publish(&cause)))
    }

    fn open(&self, id: &str) -> Result<Arc<Driver>> {
        let toolchain = Toolchain::open(&Toolchain::root(&self.cache, id))?.as_built()?;
        if let Some(known) = self
            .opened
            .get(id)
            .filter(|known| known.toolchain.manifest == toolchain.manifest)
        {
            return Ok(known);
        }
        let mut driver = Driver::new(toolchain, &self.cache)?;
        if !driver.has_tool("llvm-cxxfilt") && id != self.default {
            driver.demangler = Some(self.open(self.default)?);
        }
        let driver = Arc::new(driver);
        self.opened.insert(id.into(), driver.clone());
        Ok(driver)
    }
}
