//! Settings from a TOML file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use clap::{Arg, Command, ValueHint};
use toml::{Spanned, Value};

use super::{CONFIG, Setting, advice, is_list, name_of, spelled_as_flag};

pub fn read<'a>(path: &Path, serve: &'a Command) -> Result<Vec<Setting<'a>>> {
    let shown = path.display();
    let text = fs::read_to_string(path);
    let text = text.with_context(|| format!("cannot read the settings in {shown}"))?;
    let text = text.trim_start_matches('\u{feff}');
    let place = |offset: usize| {
        let breaks = text.bytes().take(offset).filter(|byte| *byte == b'\n');
        format!("{shown}:{}", breaks.count() + 1)
    };
    // The parser's whole message would quote the line, and with it a token or a password.
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        anyhow!("{} is not TOML: {}", place(start), error.message())
    })?;

    let flags = || serve.get_arguments().filter(|it| it.get_id() != CONFIG);
    let folder = path.parent().unwrap_or(path);
    let mut settings = Vec::new();
    for (key, value) in table {
        let origin = format!("`{}` at {}", key.get_ref(), place(key.span().start));
        let name = spelled_as_flag(key.get_ref());
        let Some(flag) = flags().find(|flag| name_of(flag) == name) else {
            let advice = advice(&name, flags().map(name_of), |it| format!("`{it}`"));
            bail!("{origin} is not a setting; {advice}");
        };
        let values = match value {
            Value::Array(values) if is_list(flag) => values,
            value => vec![value],
        };
        let values = values.into_iter().map(|it| as_text(it, flag, folder));
        let values = values.collect::<Option<_>>();
        let values = values
            .with_context(|| format!("{origin} must be a string, a whole number, true or false"))?;
        settings.push(Setting {
            flag,
            values,
            origin,
        });
    }
    Ok(settings)
}

fn as_text(value: Value, flag: &Arg, folder: &Path) -> Option<String> {
    Some(match value {
        // So that the file means the same, wherever a command is run.
        Value::String(path) if flag.get_value_hint() == ValueHint::AnyPath && !path.is_empty() => {
            folder.join(path).to_string_lossy().into_owned()
        }
        Value::String(text) => text.trim().into(),
        Value::Integer(number) => number.to_string(),
        Value::Boolean(is_on) => is_on.to_string(),
        _ => return None,
    })
}
