//! Reads sessions out of a state that is a tree of panes. The arrangement is not kept.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::{CompilerState, Executor, Session};
use crate::http::explorer::filters::Switches;
use crate::http::explorer::{quoted, unsupported};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Pane {
    content: Vec<Pane>,
    component_name: Option<String>,
    component_state: Option<Box<Component>>,
}

/// The members that editors, compilers and executors have between them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Component {
    id: Value,
    /// An editor's text, or else the `id` of the editor.
    source: Value,
    lang: Option<String>,
    filename: Option<String>,
    compiler: Value,
    options: Value,
    filters: Option<Switches>,
    libs: Value,
    overrides: Value,
    exec_args: Value,
    exec_stdin: Value,
}

/// Adds a sentence to `unsupported` for each pane that it leaves out.
pub fn sessions(panes: Vec<Pane>, unsupported: &mut Vec<String>) -> Vec<Session> {
    let mut components = Vec::new();
    flatten(panes, &mut components);
    // A pane may stand before the editor that it names.
    components.sort_by_key(|(name, _)| name != "codeEditor");
    let (mut sessions, mut editors) = (Vec::<Session>::new(), HashMap::new());
    let text = |value: Value| serde_json::from_value::<String>(value).ok();
    for (name, it) in components {
        let editor = it.source.as_u64().and_then(|id| editors.get(&id).copied());
        match (&*name, editor) {
            ("codeEditor", _) => {
                editors.extend(it.id.as_u64().map(|id| (id, sessions.len())));
                sessions.push(Session {
                    language: it.lang,
                    source: text(it.source).unwrap_or_default(),
                    filename: it.filename,
                    ..Session::default()
                });
            }
            ("compiler", Some(editor)) => {
                let Session { compilers, .. } = &mut sessions[editor];
                compilers.get_or_insert_default().push(CompilerState {
                    id: text(it.compiler),
                    options: text(it.options),
                    filters: it.filters,
                    libs: it.libs,
                    overrides: it.overrides,
                    ..CompilerState::default()
                });
            }
            ("executor", Some(editor)) => {
                let Session { executors, .. } = &mut sessions[editor];
                executors.get_or_insert_default().push(Executor {
                    arguments: it.exec_args,
                    stdin: it.exec_stdin,
                });
            }
            // Each of our columns has its messages.
            ("output", _) => {}
            ("tree", _) => unsupported.push(unsupported::PROJECTS.into()),
            ("compiler" | "executor", None) => {
                unsupported.push("A compiler without an editor is not supported.".into());
            }
            _ => unsupported.push(format!("The pane {} is not supported.", quoted(&name))),
        }
    }
    sessions
}

/// The JSON parser has bounded the depth.
fn flatten(panes: Vec<Pane>, into: &mut Vec<(String, Box<Component>)>) {
    for pane in panes {
        let component = |name| (name, pane.component_state.unwrap_or_default());
        into.extend(pane.component_name.map(component));
        flatten(pane.content, into);
    }
}
