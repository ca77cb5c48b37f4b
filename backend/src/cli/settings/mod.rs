//! Lets each flag of `serve` come from the environment or from a file, for `links` and `share` too.
//!
//! A setting becomes the flag that it stands for, so clap's definition is the only one.

mod environment;
mod file;

use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::builder::{BoolishValueParser, TypedValueParser};
use clap::error::ContextKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

const CONFIG: &str = "config";
const COMMANDS: [&str; 3] = ["serve", "links", "share"];
const HELP: &str = "Each option can also be a variable, as in OFFLOAD_EXPLORER_DATA_DIR, or a key of \
    the --config file, as in data-dir = \"/srv/links\". A flag counts before a variable, and a \
    variable before the file.";

/// One variable or key.
struct Setting<'a> {
    flag: &'a Arg,
    values: Vec<String>,
    /// Where it came from, in words.
    origin: String,
}

/// Adds `--config`.
pub fn offer(cli: Command) -> Command {
    let config = Arg::new(CONFIG)
        .long(CONFIG)
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .global(true)
        .help_heading("Settings")
        .help("The server's settings, in TOML");
    let with_config = |command: Command| command.arg(config.clone()).after_help(HELP);
    cli.mut_subcommand("serve", with_config)
        .mut_subcommand("links", with_config)
}

/// Parses the command line, completed with the settings that it leaves open.
pub fn matches(definition: fn() -> Command) -> Result<ArgMatches> {
    let typed = definition().get_matches();
    let Some((name, flags)) = typed.subcommand().filter(|it| COMMANDS.contains(&it.0)) else {
        return Ok(typed);
    };
    let cli = definition();
    let [serve, command] = ["serve", name].map(|it| cli.find_subcommand(it).expect("it exists"));
    let takes = |flag: &Arg| {
        command
            .get_arguments()
            .any(|it| it.get_id() == flag.get_id())
    };

    let variables = environment::read(&cli, serve)?;
    let config = match name {
        "share" => None,
        _ => flags.get_one::<PathBuf>(CONFIG).cloned().or_else(|| {
            let named = variables.iter().find(|it| it.flag.get_id() == CONFIG);
            named.map(|it| it.values.concat().into())
        }),
    };
    let keys = config.map(|path| file::read(&path, serve)).transpose()?;

    let is_typed = |flag: &&Arg| {
        takes(flag) && flags.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let mut decided: Vec<&Arg> = serve.get_arguments().filter(is_typed).collect();
    let are_rivals = |one: &Arg, other: &Arg| {
        let rivals = serve.get_arg_conflicts_with(one);
        (rivals.into_iter().chain([one])).any(|it| it.get_id() == other.get_id())
    };
    let mut added = Vec::new();
    for mut layer in [variables, keys.unwrap_or_default()] {
        layer.retain(|it| takes(it.flag) && !decided.iter().any(|by| are_rivals(it.flag, by)));
        for (index, setting) in layer.iter().enumerate() {
            let mut earlier = layer[..index].iter();
            if let Some(rival) = earlier.find(|it| are_rivals(it.flag, setting.flag)) {
                bail!("give {} or {}, not both", rival.origin, setting.origin);
            }
            added.extend(setting.arguments(serve)?);
        }
        decided.extend(layer.iter().map(|it| it.flag));
    }
    let mut line: Vec<OsString> = std::env::args_os().collect();
    // After the program and the command.
    line.splice(2..2, added.into_iter().map(OsString::from));
    Ok(definition().get_matches_from(line))
}

impl Setting<'_> {
    fn arguments(&self, serve: &Command) -> Result<Vec<String>> {
        let (name, origin) = (name_of(self.flag), &self.origin);
        let mut arguments = Vec::new();
        for value in &self.values {
            if self.flag.get_action().takes_values() {
                let argument = format!("--{name}={value}");
                if let Err(error) = serve.clone().try_get_matches_from(["serve", &argument]) {
                    bail!("{origin} has a bad value: {}", cause(&error));
                }
                arguments.push(argument);
            } else {
                let is_on = BoolishValueParser::new().parse_ref(serve, None, value.as_ref());
                let is_on = is_on.map_err(|_| anyhow!("{origin} must be true or false"))?;
                arguments.extend(is_on.then(|| format!("--{name}")));
            }
        }
        Ok(arguments)
    }
}

/// Without the value, which may be a secret in the wrong place.
fn cause(error: &clap::Error) -> String {
    let choices = error.get(ContextKind::ValidValue).map(ToString::to_string);
    match (error.source(), choices.filter(|it| !it.is_empty())) {
        (Some(cause), _) => cause.to_string(),
        (_, Some(choices)) => format!("it must be one of {choices}"),
        _ => "it is empty or malformed".into(),
    }
}

fn name_of(flag: &Arg) -> &str {
    flag.get_long().unwrap_or_default()
}

fn is_list(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Append)
}

/// A variable's or key's name as a flag's.
fn spelled_as_flag(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// What to say of a `name` that is none of `known`. `spell` writes one as the user would.
fn advice<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    spell: impl Fn(&str) -> String,
) -> String {
    let flags = known.map(|it| Arg::new(it.to_owned()).long(it.to_owned()));
    let chooser = Command::new("").disable_help_flag(true).args(flags);
    let error = chooser
        .try_get_matches_from(["", &format!("--{name}")])
        .err();
    match error
        .as_ref()
        .and_then(|it| it.get(ContextKind::SuggestedArg))
    {
        Some(flag) => format!("did you mean {}?", spell(&flag.to_string()[2..])),
        None => "`serve --help` lists them".into(),
    }
}
