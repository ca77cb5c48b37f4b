//! How each vendor's build went.

use leptos::prelude::*;
use offload::report::Build;
use offload::request::View;
use offload::target::Vendor;

use super::tree::file_title;
use crate::state::{Page, PanelTab};
use crate::widgets::{Problem, Problems, RunLog, Toggle, count, problems};

#[component]
pub fn Builds(
    page: Page,
    /// What stands under a vendor's heading.
    #[prop(into)]
    body: Callback<(Vendor,), AnyView>,
) -> impl IntoView {
    let build = |vendor| view! { <VendorBuild page vendor body=body.run((vendor,)) /> };
    view! { <div class="builds" tabindex="0">{Vendor::ALL.map(build)}</div> }
}

#[component]
fn VendorBuild(page: Page, vendor: Vendor, body: AnyView) -> impl IntoView {
    let build = page.result(move |results| results.build(vendor)?.build.value.clone());
    let output = page.result(move |results| results.build(vendor)?.output.value.clone());
    let freshness = page.result(move |results| results.build_freshness(vendor));
    let problems = Memo::new(move |_| {
        build
            .get()
            .map(|it| build_problems(&it))
            .unwrap_or_default()
    });

    // Another output mode may need fewer tools, and the driver lists its jobs without any.
    let is_probed = page.setting(|it| it.output.is_default() && it.panel != Some(PanelTab::Jobs));
    let lack = Memo::new(move |_| {
        let toolchain = page.toolchain.read();
        let reason = toolchain.as_ref()?.lack(View::Bundle, vendor)?;
        (is_probed.get() && !page.frozen.get()).then(|| reason.to_owned())
    });

    // This comes and goes with every typo, so it stands where it moves nothing.
    let attempted = move || build.get().is_none_or(|it| !it.archs.is_empty());
    let about = move || {
        if let Some(reason) = lack.get() {
            return Some(format!("not built: {reason}"));
        }
        if page.frozen.get() && build.read().is_none() {
            return Some("not stored with the link".into());
        }
        if !attempted() {
            return Some("not built: no architecture compiles".into());
        }
        Some(match output.get()?.files.as_slice() {
            [] => "no file came out".into(),
            [file] => file_title(file),
            files => count(files.len(), "file"),
        })
    };

    let log_asked = RwSignal::new(false);
    let step_failed = Memo::new(move |_| build.get().is_some_and(|it| it.failed_step.is_some()));
    let log_shown = Signal::derive(move || log_asked.get() != step_failed.get());
    let log = move || {
        let run = Signal::derive(move || Some(build.get()?.run.clone()));
        log_shown
            .get()
            .then(|| view! { <RunLog title="Build".into() run /> })
    };
    view! {
        <div
            class="build"
            class:lacking=move || lack.read().is_some()
            hidden=move || !page.has_column(vendor)
            data-vendor=vendor.name()
            data-state=move || freshness.get().name()
        >
            <div class="vendor">
                <h3>{vendor.name()}</h3>
                <span class="about">{about}</span>
                <span class="stale-mark">"stale"</span>
                <Toggle
                    label="Log"
                    title="The build's command, and what it printed"
                    pressed=log_shown
                    attr:disabled=move || !attempted()
                    on_press=move || *log_asked.write() ^= true
                />
            </div>
            <Problems problems=problems.into() editor=page.editor />
            {log}
            {body}
        </div>
    }
}

/// The columns already show a good build's warnings.
fn build_problems(build: &Build) -> Vec<Problem> {
    let mut all = Vec::new();
    if build.archs.is_empty() {
        return all;
    }
    all.extend(build.failed_step.as_deref().map(Problem::failed_step));
    if !build.run.ok {
        all.extend(
            problems(&build.run)
                .into_iter()
                .filter(|it| it.kind == "error"),
        );
    }
    all.extend(
        build
            .notes
            .iter()
            .map(|note| Problem::new("note", note.clone())),
    );
    all
}
