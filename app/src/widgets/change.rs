//! How the last edit changed a figure.

use leptos::prelude::*;
use offload::resources::Figure;

/// `text` is as `Figure::change` gives it.
#[component]
pub fn Change(figure: Figure, text: String) -> impl IntoView {
    let is_better = text.starts_with('+') == (figure == Figure::Occupancy);
    let class = if is_better {
        "change better"
    } else {
        "change worse"
    };
    view! { <span class=class title="Since the last edit">{text}</span> }
}
