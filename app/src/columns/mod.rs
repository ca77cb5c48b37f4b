//! The columns: each compiles one input for one architecture.

mod column;
mod figures;
mod heading;
mod keys;

mod log;
mod moving;
mod options;
mod picker;
mod tabs;
mod twins;

use leptos::prelude::*;
use offload::target::{HOST, Vendor, processors, products};

use self::column::Column;
pub use self::moving::enter;
use self::picker::Picker;
use self::twins::Twins;
use crate::state::{ColumnId, Page, TargetResult};

#[component]
pub fn Columns(page: Page) -> impl IntoView {
    let twins = Twins::new(page);
    let column = move |id| {
        let arch = StoredValue::new(untrack(|| page.column(id).arch));
        view! { <Column of=ColumnOf { page, id, arch } twins /> }
    };
    view! {
        <div class="targets">
            <div class="columns">
                <For each=move || page.columns.get() key=|id| *id children=column />
            </div>
            <Picker page />
        </div>
    }
}

/// Which column a component belongs to.
#[derive(Clone, Copy)]
struct ColumnOf {
    page: Page,
    id: ColumnId,
    arch: StoredValue<String>,
}

impl ColumnOf {
    /// A part of this column's result, or its default before the first answer.
    fn result<T: Default + PartialEq + Send + Sync + 'static>(
        self,
        part: fn(&TargetResult) -> T,
    ) -> Memo<T> {
        self.page.target(self.id, part)
    }

    fn label(self) -> String {
        self.page.column(self.id).label
    }

    fn is_host(self) -> bool {
        *self.arch.read_value() == HOST
    }
}

/// The products built on `arch`, best known first.
fn product_names(arch: &str) -> Vec<&'static str> {
    let products = products::for_arch(arch);
    products.map(|product| product.name).collect()
}

/// The vendor with the processors that a generic target runs on, or else with `products`.
fn runs_on(arch: &str, products: &[&str]) -> String {
    if arch == HOST {
        return "the CPU's side".into();
    }
    let vendor = Vendor::of(arch).map_or("", Vendor::name);
    let members: Vec<_> = processors::members(arch.split(':').next().unwrap_or(arch)).collect();
    match members.is_empty() {
        true => format!("{vendor} {}", products.join(", ")),
        false => format!("{vendor} {}", members.join(", ")),
    }
}
