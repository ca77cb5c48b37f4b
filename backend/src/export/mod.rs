//! A scene with its results, as text to take elsewhere. Runs nothing and reads no file.

pub mod columns;
pub mod comparison;
mod excerpt;
pub mod html;
mod lit;
mod markdown;
mod script;
mod selection;
mod shell;
pub mod tables;
pub mod text;

use offload::scene::Frozen;
use serde::{Deserialize, Serialize};

pub use self::markdown::comparison as comparison_comment;
pub use self::shell::files;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, utoipa::ToSchema,
)]
#[serde(rename_all = "lowercase")]
#[schema(as = ExportFormat)]
pub enum Format {
    /// For a review comment
    Markdown,
    /// One self-contained page
    Html,
    /// A shell script that runs the same commands
    Script,
    /// A test with RUN lines and FileCheck patterns
    Lit,
}

pub struct File {
    /// ASCII, and safe in a header.
    pub name: String,
    pub media_type: &'static str,
    pub text: String,
}

/// Why a scene cannot have a format.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unexportable(String);

pub fn render(format: Format, frozen: &Frozen, link: Option<&str>) -> Result<File, Unexportable> {
    const PLAIN: &str = "text/plain; charset=utf-8";
    let (extension, media_type, text) = match format {
        Format::Markdown => (
            "md",
            "text/markdown; charset=utf-8",
            markdown::comment(frozen, link),
        ),
        Format::Html => ("html", "text/html; charset=utf-8", html::file(frozen, link)),
        Format::Script => ("sh", PLAIN, script::script(frozen, link)),
        Format::Lit => ("test", PLAIN, lit::test(frozen, link)?),
    };
    let file = main_file(frozen).rsplit('/').next().unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    Ok(File {
        name: format!("{}.{extension}", text::slug(stem)),
        media_type,
        text,
    })
}

/// Such as `saxpy.cu on sm_80, gfx90a`.
pub fn title(frozen: &Frozen) -> String {
    let mut archs = Vec::new();
    for column in columns::of(frozen) {
        if !archs.contains(&column.target.arch) {
            archs.push(column.target.arch.clone());
        }
    }
    format!("{} on {}", main_file(frozen), archs.join(", "))
}

fn main_file(frozen: &Frozen) -> &str {
    let first = frozen.scene.requests.first();
    first.map_or("source", |request| request.main_file())
}

/// The index of a request with the columns' toolchain, unless they have several.
fn only_toolchain(frozen: &Frozen, columns: &[&columns::Column]) -> Option<usize> {
    let id = |request: usize| &frozen.reports[request].toolchain;
    let mut requests = columns.iter().map(|it| it.layout.request);
    let first = requests.next().unwrap_or(0);
    requests.all(|it| id(it) == id(first)).then_some(first)
}

/// Makes each `toolchains env` in `text` name the toolchain of the request with this index.
fn naming_toolchain(text: &str, frozen: &Frozen, request: usize) -> String {
    // An imported link may hold any text as the ID.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._+-".contains(c);
    let id = frozen.reports.get(request).map(|it| &it.toolchain);
    match id.filter(|id| id.chars().all(is_plain)) {
        Some(id) => text.replace("toolchains env", &format!("toolchains env {id}")),
        None => text.into(),
    }
}

/// Such as `clang 21.1.8, CUDA 12.9, HIP 6.4.3`.
pub fn versions(frozen: &Frozen) -> String {
    let each = frozen.toolchains.iter().map(|it| it.versions());
    each.collect::<Vec<_>>().join("; ")
}
