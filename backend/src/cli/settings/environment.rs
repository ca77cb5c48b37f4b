//! Settings from variables.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use clap::Command;

use super::{Setting, advice, is_list, name_of, spelled_as_flag};

const PREFIX: &str = "OFFLOAD_EXPLORER_";

/// Variables of ours that are no command's flag: the product's, the build's and the tests'.
const OTHERS: [&str; 4] = ["cache", "namespaces", "wasm-rustc", "cases"];

pub fn read<'a>(cli: &Command, serve: &'a Command) -> Result<Vec<Setting<'a>>> {
    let mut known = BTreeSet::from(OTHERS.map(String::from));
    add_variables(cli, &mut known);
    known.extend(serve.get_arguments().map(|flag| name_of(flag).into()));

    let mut settings = Vec::new();
    for (variable, value) in std::env::vars_os() {
        let origin = variable.to_string_lossy().into_owned();
        let Some(name) = origin
            .to_ascii_uppercase()
            .strip_prefix(PREFIX)
            .map(spelled_as_flag)
        else {
            continue;
        };
        let Some(flag) = serve.get_arguments().find(|flag| name_of(flag) == name) else {
            if known.contains(&name) || is_from_kubernetes(&origin, &value.to_string_lossy()) {
                continue;
            }
            let spell = |it: &str| format!("{PREFIX}{}", it.to_ascii_uppercase().replace('-', "_"));
            let advice = advice(&name, known.iter().map(String::as_str), spell);
            bail!("the variable {origin} is not a setting; {advice}");
        };
        let value = value.to_str().map(str::trim);
        let value = value.with_context(|| format!("{origin} is not UTF-8"))?;
        // A token that came out empty must not leave the server open.
        if value.is_empty() && !name.starts_with("access-token") {
            continue;
        }
        let values = match is_list(flag) {
            true => value.split(',').map(|it| it.trim().into()).collect(),
            false => vec![value.into()],
        };
        settings.push(Setting {
            flag,
            values,
            origin,
        });
    }
    Ok(settings)
}

/// Those that single flags of any command read by themselves.
fn add_variables(command: &Command, names: &mut BTreeSet<String>) {
    let variables = command.get_arguments().filter_map(|flag| flag.get_env());
    let ours = variables.filter_map(|it| it.to_str()?.strip_prefix(PREFIX));
    names.extend(ours.map(spelled_as_flag));
    for inner in command.get_subcommands() {
        add_variables(inner, names);
    }
}

/// A pod gets these for each service, whose name may well start like ours.
fn is_from_kubernetes(variable: &str, value: &str) -> bool {
    let mut after_port = variable.split("_PORT_").skip(1);
    variable.ends_with("_SERVICE_HOST")
        || variable.contains("_SERVICE_PORT")
        || (variable.ends_with("_PORT") && value.contains("://"))
        || after_port.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
