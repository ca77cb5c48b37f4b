//! The entry that is open, wherever its bundle came from.

use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::container::{Bundle, Contents, Entry};
use offload::scene::Pointer;
use offload::target::Vendor;

use crate::server;
use crate::state::{Freshness, Page, PanelTab, Shared};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Build(Vendor),
    File,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub origin: Origin,
    pub bundle: usize,
    pub entry: usize,
}

#[derive(Clone, Copy)]
pub struct Selection {
    pub page: Page,
    chosen: RwSignal<Option<Place>>,
    /// `None` too while the panel is small, or the place has no entry.
    pub place: Memo<Option<Place>>,
    /// With its kernels, once they are read.
    pub entry: Memo<Option<Shared<Entry>>>,
    /// What the worker made of a file's entry; `None` until it has answered.
    pub described: RwSignal<Option<Result<Contents, String>>>,
    /// An index into the entry's kernels.
    pub kernel: RwSignal<usize>,
    /// Whether the entry's text shows instead of its facts.
    pub as_text: RwSignal<bool>,
}

impl Origin {
    pub fn bundles(self, page: Page) -> Option<Shared<Vec<Bundle>>> {
        match self {
            Self::Build(vendor) => {
                let results = page.results.read();
                Some(
                    results
                        .build(vendor)?
                        .output
                        .value
                        .as_ref()?
                        .bundles
                        .clone(),
                )
            }
            Self::File => Some(page.binary.listed()?.bundles),
        }
    }
}

/// Each build with its number of bundles, in the order of a report.
fn builds(page: Page) -> impl Iterator<Item = (Origin, usize)> {
    let origins = Vendor::ALL.map(Origin::Build).into_iter();
    origins.map(move |origin| (origin, origin.bundles(page).map_or(0, |it| it.len())))
}

impl Place {
    /// From indices into a report, which lists the bundles of all builds together.
    fn in_report(page: Page, mut bundle: usize, entry: usize) -> Option<Self> {
        let is_awaited = |vendor: Vendor| {
            page.has_column(vendor)
                && page.results.read().build_freshness(vendor) == Freshness::Stale
        };
        if Vendor::ALL.into_iter().any(is_awaited) {
            return None;
        }
        for (origin, count) in builds(page) {
            if bundle < count {
                return Some(Self {
                    origin,
                    bundle,
                    entry,
                });
            }
            bundle -= count;
        }
        None
    }

    /// An opened file is no part of a report.
    fn pointer(self, page: Page) -> Option<Pointer> {
        let earlier = builds(page).take_while(|it| it.0 != self.origin);
        (self.origin != Origin::File).then(|| Pointer::Entry {
            bundle: earlier.map(|it| it.1).sum::<usize>() + self.bundle,
            entry: self.entry,
        })
    }

    pub fn within(self, bundles: &[Bundle]) -> Option<&Entry> {
        bundles.get(self.bundle)?.entries.get(self.entry)
    }

    /// The entry's inflated bytes.
    pub async fn bytes(self, page: Page) -> Result<Uint8Array, String> {
        let Origin::Build(vendor) = self.origin else {
            return page.binary.reader()?.extract(self.bundle, self.entry).await;
        };
        if page.frozen.get_untracked() {
            return Err("This link does not hold the entry's bytes. Run again builds them.".into());
        }
        let output = (page.results).with_untracked(|it| it.build(vendor)?.output.value.clone());
        let output = output.ok_or("The build is gone.")?;
        let bytes = server::entry_bytes(&output.request, vendor, self.bundle, self.entry).await;
        bytes.map_err(|trouble| trouble.detail())
    }
}

impl Selection {
    pub fn new(page: Page) -> Self {
        let chosen = RwSignal::new(None::<Place>);
        let described = RwSignal::new(None::<Result<Contents, String>>);
        let enlarged = page.setting(|workspace| workspace.panel.is_some());
        let bundles = Memo::new(move |_| chosen.get()?.origin.bundles(page));
        let entry = Memo::new(move |_| {
            let listed = chosen.get()?.within(&bundles.get()?)?.clone();
            let described = described.read();
            let contents = described.as_ref().and_then(|it| it.as_ref().ok());
            let whole = contents.and_then(|it| it.bundles.first()?.entries.first());
            Some(whole.cloned().unwrap_or(listed).into())
        });
        let selection = Self {
            page,
            chosen,
            place: Memo::new(move |_| {
                (chosen.get()).filter(|_| enlarged.get() && entry.read().is_some())
            }),
            entry,
            described,
            kernel: RwSignal::new(0),
            as_text: RwSignal::new(false),
        };
        let forget = move |_: &(), _: Option<&()>, _| selection.choose(None);
        Effect::watch(move || page.binary.opened.track(), forget, false);
        selection.follow_pointer();
        selection
    }

    /// The builds may come after the pointer, and later ones must not open the entry again.
    fn follow_pointer(self) {
        let page = self.page;
        let pending = RwSignal::new(None);
        Effect::new(move || {
            pending.set(match *page.pointer.read() {
                Some(Pointer::Entry { bundle, entry }) => Some((bundle, entry)),
                _ => None,
            })
        });
        Effect::new(move || {
            let place = pending
                .get()
                .and_then(|(bundle, entry)| Place::in_report(page, bundle, entry));
            if let Some(place) = place {
                pending.set(None);
                untrack(|| self.reveal(place));
            }
        });
    }

    fn reveal(self, place: Place) {
        if self.place.get() != Some(place) {
            self.choose(Some(place));
        }
        self.page.workspace.write().panel = Some(PanelTab::Contents);
    }

    /// Opens the entry, or closes it if it is open.
    pub fn toggle(self, place: Place) {
        let is_open = self.place.get_untracked() == Some(place);
        self.choose((!is_open).then_some(place));
        let pointer = untrack(|| place.pointer(self.page)).filter(|_| !is_open);
        self.page.pointer.set(pointer);
        self.page.workspace.write().panel = Some(PanelTab::Contents);
    }

    fn choose(self, chosen: Option<Place>) {
        self.chosen.set(chosen);
        self.described.set(None);
        self.kernel.set(0);
        if let Some(place) = chosen.filter(|place| place.origin == Origin::File)
            && let Ok(reader) = self.page.binary.reader()
        {
            spawn_local(async move {
                let described = reader.describe(place.bundle, place.entry).await;
                if self.chosen.get_untracked() == chosen {
                    self.described.set(Some(described));
                }
            });
        }
    }

    /// The columns know a build's kernels by name. A file's stay mangled: the demangler is a tool
    /// on the server.
    pub fn kernel_name(self, symbol: &str) -> String {
        let results = self.page.results.read();
        let mut kernels = results.targets.iter().flat_map(|it| &it.kernels.value);
        let known = kernels.find_map(|all| all.iter().find(|it| it.symbol == symbol));
        known.map_or(symbol, |it| &it.name).into()
    }
}
