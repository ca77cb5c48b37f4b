use leptos::prelude::*;

/// One choice among several, by its index.
#[component]
pub fn Select(
    class: &'static str,
    label: &'static str,
    options: Signal<Vec<String>>,
    chosen: Signal<usize>,
    #[prop(into)] on_choose: Callback<(usize,)>,
) -> impl IntoView {
    let option = move |(index, text): (usize, String)| {
        view! { <option prop:selected=move || chosen.get() == index>{text}</option> }
    };
    view! {
        <select
            class=class
            aria-label=label
            on:change:target=move |event| on_choose.run((event.target().selected_index() as usize,))
        >
            {move || options.get().into_iter().enumerate().map(option).collect_view()}
        </select>
    }
}
