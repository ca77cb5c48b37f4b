//! A column's key figures.

use leptos::prelude::*;
use offload::report::{FunctionDenormals, Kernel, Origin};
use offload::target::Vendor;

use super::ColumnOf;
use crate::widgets::grouped;

#[derive(Clone, PartialEq)]
struct Figure {
    text: String,
    title: String,
}

#[component]
pub fn Figures(of: ColumnOf) -> impl IntoView {
    let vendor = Vendor::of(&of.arch.read_value());
    let kernels = of.result(|target| target.kernels.value.clone());
    let denormals = of.result(|target| target.denormals.value.clone());
    let registers = Memo::new(move |_| registers(&kernels.get()?, vendor));
    let f32_mode = Memo::new(move |_| f32_mode(&denormals.get()?));
    let figure = |class: &'static str, figure: Memo<Option<Figure>>| {
        move || {
            let Figure { text, title } = figure.get()?;
            Some(view! { <span class=class title=title>{text}</span> })
        }
    };
    view! {
        <div class="figures">
            {figure("registers ages", registers)}
            {figure("f32-mode ages", f32_mode)}
            <span class="stale-mark">"stale"</span>
        </div>
    }
}

fn registers(kernels: &[Kernel], vendor: Option<Vendor>) -> Option<Figure> {
    const MOST_NAMED: usize = 20;
    let unit = match vendor {
        Some(Vendor::Amd) => "VGPRs",
        _ => "registers",
    };
    let known = || {
        kernels
            .iter()
            .filter_map(|it| Some((&it.name, it.resources.as_ref()?)))
    };
    let most = known().map(|(_, it)| it.registers).max()?;
    let differ = known().any(|(_, it)| it.registers != most);
    let lines = known().take(MOST_NAMED).map(|(name, it)| {
        let (shared, scratch) = (grouped(it.shared_bytes), grouped(it.scratch_bytes));
        format!(
            "{name}: {} {unit}, {shared} B shared, {scratch} B scratch",
            it.registers
        )
    });
    Some(Figure {
        text: format!("{}{most} {unit}", if differ { "up to " } else { "" }),
        title: lines.collect::<Vec<_>>().join("\n"),
    })
}

fn f32_mode(functions: &[FunctionDenormals]) -> Option<Figure> {
    let own = functions
        .iter()
        .filter(|it| it.kernel || it.origin == Origin::Source);
    let mut modes = own.map(|function| function.f32);
    let first = modes.next()?;
    let text = match modes.any(|other| other != first) {
        true => "f32 mixed".into(),
        false => format!("f32 {first}"),
    };
    let title = "The f32 denormal mode of your functions (output, then input if it differs)".into();
    Some(Figure { text, title })
}
