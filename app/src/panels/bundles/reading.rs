//! An entry as disassembly, PTX or IR.

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::container::Kind;
use offload::limits::ENTRY_BYTES;
use offload::report::{Disassembly, Run};
use web_sys::{AbortController, AbortSignal};

use super::selection::{Origin, Place, Selection};
use crate::state::Page;
use crate::widgets::{Button, CopyButton, Lines, Problem, Problems, Text, bytes, problems};
use crate::{server, share};

/// What an entry of this kind opens as, if anything here reads it.
pub fn text_name(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::CodeObject | Kind::Cubin => Some("Disassembly"),
        Kind::Ptx => Some("PTX"),
        Kind::Bitcode | Kind::Ir => Some("IR"),
        Kind::Assembly => Some("Assembly"),
        Kind::Source => Some("Source"),
        _ => None,
    }
}

/// A file's text is shown as it is, so that it need not be uploaded.
fn stays_here(place: Place, kind: Kind) -> bool {
    place.origin == Origin::File && !matches!(kind, Kind::CodeObject | Kind::Cubin | Kind::Bitcode)
}

#[derive(Clone, Default)]
struct Shown {
    text: Option<Text>,
    command: String,
    problems: Vec<Problem>,
}

#[component]
pub fn Reading(selection: Selection, place: Place, kind: Memo<Kind>) -> impl IntoView {
    let page = selection.page;
    let size = Memo::new(move |_| selection.entry.get().map_or(0, |it| it.size));
    let agreed = RwSignal::new(false);
    let may_read =
        move || place.origin != Origin::File || stays_here(place, kind.get()) || agreed.get();
    move || {
        if size.get() > ENTRY_BYTES as u64 {
            let most = bytes(ENTRY_BYTES as u64);
            let refusal = format!("Only an entry of up to {most} opens here. Download this one.");
            return view! { <p class="empty">{refusal}</p> }.into_any();
        }
        view! {
            <Show when=may_read fallback=move || view! { <Consent size agreed /> }>
                <Listing page place kind />
            </Show>
        }
        .into_any()
    }
}

#[component]
fn Consent(size: Memo<u64>, agreed: RwSignal<bool>) -> impl IntoView {
    view! {
        <div class="consent">
            <p>
                "The disassembler runs on the server. It would get this entry's "
                {move || bytes(size.get())}
                ", and nothing else of the file."
            </p>
            <Button
                label="Upload this entry and disassemble it"
                on_press=move || agreed.set(true)
            />
        </div>
    }
}

#[component]
fn Listing(page: Page, place: Place, kind: Memo<Kind>) -> impl IntoView {
    let bundles = Memo::new(move |_| place.origin.bundles(page));
    let (shown, waiting) = (RwSignal::new(Shown::default()), RwSignal::new(true));
    // Each build is read anew, and the last text stays until then.
    Effect::new(move |_: Option<Option<AbortOnDrop>>| {
        bundles.get()?;
        let abort = AbortController::new().ok()?;
        let (signal, kind) = (abort.signal(), kind.get());
        waiting.set(true);
        spawn_local(async move {
            let answer = fetch(page, place, kind, &signal).await;
            if !signal.aborted() {
                shown.try_set(answer.unwrap_or_else(|cause| Shown {
                    problems: vec![Problem::new("error", cause)],
                    ..Shown::default()
                }));
                waiting.try_set(false);
            }
        });
        Some(AbortOnDrop(abort))
    });
    let text = Memo::new(move |_| shown.read().text.clone());
    let whole = move || {
        text.get_untracked()
            .map(|it| it.whole())
            .unwrap_or_default()
    };
    let problems = Signal::derive(move || shown.read().problems.clone());
    let status = move || match waiting.get() && text.read().is_none() {
        true => "Reading…".into(),
        false => shown.read().command.clone(),
    };
    view! {
        <div class="body ages" data-state=move || if waiting.get() { "stale" } else { "fresh" }>
            <div class="figures">
                <span class="about" title=status>{status}</span>
                <CopyButton label="Copy" text=whole />
            </div>
            <Problems problems editor=page.editor />
            <Lines class="listing" label="The entry's text" text=text.into() />
        </div>
    }
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

async fn fetch(page: Page, place: Place, kind: Kind, abort: &AbortSignal) -> Result<Shown, String> {
    let is_frozen = place.origin != Origin::File && page.frozen.get_untracked();
    if is_frozen && let Some(stored) = share::stored_entry(page) {
        return Ok(shown(Disassembly::clone(&stored)));
    }
    let bytes = place.bytes(page).await?;
    if stays_here(place, kind) {
        return Ok(Shown {
            text: Some(Text::plain(&String::from_utf8_lossy(&bytes.to_vec()))),
            ..Shown::default()
        });
    }
    let toolchain = page.workspace.read_untracked().toolchain.clone();
    let answer = server::disassemble(&bytes, kind, toolchain, abort).await;
    answer.map(shown).map_err(|trouble| trouble.detail())
}

fn shown(answer: Disassembly) -> Shown {
    let mut problems = placeless_problems(&answer.run);
    let empty = answer
        .listing
        .as_ref()
        .and_then(|it| it.empty_reason.clone());
    problems.extend(empty.map(|reason| Problem::new("note", reason)));
    Shown {
        text: answer.listing.map(|it| Text::Filtered(it.into())),
        command: answer.run.command,
        problems,
    }
}

/// A disassembler's line numbers are not the source's.
fn placeless_problems(run: &Run) -> Vec<Problem> {
    let all = problems(run).into_iter();
    all.map(|it| Problem::new(it.kind, it.message)).collect()
}
