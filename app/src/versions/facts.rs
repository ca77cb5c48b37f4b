//! What each toolchain says of itself.

use leptos::prelude::*;
use offload::toolchain::ToolchainInfo;
use offload::versions::{Fact, explain};

#[component]
pub fn Facts(toolchains: Memo<Vec<ToolchainInfo>>) -> impl IntoView {
    move || toolchains.get().into_iter().map(toolchain).collect_view()
}

fn toolchain(toolchain: ToolchainInfo) -> AnyView {
    let fact = |Fact { label, lines }: Fact| {
        let lines = lines.into_iter().map(line).collect_view();
        view! { <dt>{label}</dt><dd>{lines}</dd> }
    };
    let facts = explain(&toolchain).into_iter().map(fact).collect_view();
    let default = toolchain.default.then_some(" (default)");
    let id = toolchain.id.clone();
    view! {
        <div class="toolchain-facts" data-toolchain=id>
            <h3>{toolchain.id}{default}</h3>
            <dl>{facts}</dl>
        </div>
    }
    .into_any()
}

fn line(text: String) -> AnyView {
    let piece = |(index, text): (usize, &str)| match (index % 2, text.to_owned()) {
        (0, text) => text.into_any(),
        (_, text) => view! { <code>{text}</code> }.into_any(),
    };
    let pieces: Vec<_> = text.split('`').enumerate().map(piece).collect();
    view! { <p>{pieces}</p> }.into_any()
}
