//! A file that the user opened. A web worker reads it in slices, and it never leaves the browser.

mod opening;
mod reader;

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::container::{Bundle, Problem};
use web_sys::File;

pub use self::opening::{DropZone, OpenButton, open};
pub use self::reader::Reader;
use crate::state::Shared;

#[derive(Clone, Copy)]
pub struct Binary {
    pub opened: RwSignal<Option<Opened>>,
    reader: StoredValue<Option<Reader>, LocalStorage>,
}

#[derive(Clone, PartialEq)]
pub struct Opened {
    pub name: String,
    pub size: u64,
    /// `None` while it is being read.
    pub listed: Option<Result<Listed, String>>,
}

#[derive(Clone, PartialEq)]
pub struct Listed {
    /// Without their kernels.
    pub bundles: Shared<Vec<Bundle>>,
    pub problems: Vec<Problem>,
}

impl Default for Binary {
    fn default() -> Self {
        Self {
            opened: RwSignal::new(None),
            reader: StoredValue::new_local(None),
        }
    }
}

impl Binary {
    pub fn open(self, file: File) {
        self.close();
        let mut opened = Opened {
            name: file.name(),
            size: file.size() as u64,
            listed: None,
        };
        self.opened.set(Some(opened.clone()));
        let reader = Reader::start(file);
        self.reader.set_value(reader.clone().ok());
        spawn_local(async move {
            let contents = async { reader?.list().await }.await;
            opened.listed = Some(contents.map(|it| Listed {
                bundles: it.bundles.into(),
                problems: it.problems,
            }));
            self.opened.set(Some(opened));
        });
    }

    pub fn close(self) {
        if let Some(reader) = self.reader.write_value().take() {
            reader.stop();
        }
        self.opened.set(None);
    }

    pub fn reader(self) -> Result<Reader, String> {
        let reader = self.reader.get_value();
        reader.ok_or_else(|| "No file is open.".into())
    }

    pub fn listed(self) -> Option<Listed> {
        self.opened.get()?.listed?.ok()
    }
}
