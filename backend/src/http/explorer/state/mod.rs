//! Compiler Explorer's account of what is on screen, to and from our scenes.

mod address;
mod link;
mod panes;
mod scene;

use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

pub use self::address::decode;
pub use self::link::of_link;
use self::panes::Pane;
pub use self::scene::Translation;
use super::filters::Switches;

/// It has `sessions`, a window layout in `content`, or either of them in `config`.
#[derive(Deserialize, ToSchema)]
#[schema(as = ExplorerState)]
pub struct ClientState {
    sessions: Option<Vec<Session>>,
    /// Refused unless empty.
    #[serde(default)]
    trees: Value,
    #[schema(value_type = Option<Vec<Object>>)]
    content: Option<Vec<Pane>>,
    #[schema(value_type = Option<Object>)]
    config: Option<Box<ClientState>>,
}

/// An editor. One that has a `filename` and no compiler is a header of the source before it.
#[derive(Default, Deserialize, ToSchema)]
#[schema(as = ExplorerSession)]
struct Session {
    /// Counts only where there is no compiler.
    language: Option<String>,
    #[serde(default)]
    source: String,
    filename: Option<String>,
    compilers: Option<Vec<CompilerState>>,
    /// Left out, or refused if they have arguments or input.
    #[schema(value_type = Option<Vec<Value>>)]
    executors: Option<Vec<Executor>>,
    /// Refused unless false.
    #[serde(default)]
    conformanceview: Value,
}

#[derive(Default, Deserialize, ToSchema)]
#[schema(as = ExplorerCompiler)]
struct CompilerState {
    #[serde(alias = "compilerId")]
    id: Option<String>,
    options: Option<String>,
    #[schema(value_type = Option<std::collections::BTreeMap<String, Option<bool>>>)]
    filters: Option<Switches>,
    /// Refused unless empty.
    #[serde(default)]
    libs: Value,
    /// Refused unless empty.
    #[serde(default)]
    tools: Value,
    /// Refused unless empty.
    #[serde(default)]
    overrides: Value,
    /// Further panes. Refused, but for `compilerOutput`.
    #[serde(default)]
    specialoutputs: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Executor {
    arguments: Value,
    stdin: Value,
}
