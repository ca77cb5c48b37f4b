//! `--library`, each with the options that follow it.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, Error, ValueHint, value_parser};
use offload::request::Link;

use super::named::Named;

pub struct Library {
    pub file: PathBuf,
    pub link: Link,
    /// Typed as in a shell.
    pub flags: String,
}

/// clap's derive keeps no order between different options.
pub struct Libraries(pub Vec<Library>);

impl clap::Args for Libraries {
    fn augment_args(command: Command) -> Command {
        let option = |name| Arg::new(name).long(name).action(ArgAction::Append);
        command.args([
            option("library")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .value_hint(ValueHint::FilePath)
                .help("A device library to compile and link: .c, .cl, .cu, .hip or .ll"),
            option("link")
                .value_name("HOW")
                .ignore_case(true)
                .value_parser(Named::<Link>::among(["builtin", "file"]))
                .help("How the --library before it is linked; builtin unless given"),
            option("library-flags")
                .value_name("FLAGS")
                .allow_hyphen_values(true)
                .value_hint(ValueHint::Other)
                .help("The flags of the --library before it, as one argument"),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Libraries {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let library = |(place, file)| {
            let (link, flags) = (Link::Builtin, String::new());
            (place, Library { file, link, flags })
        };
        let (places, mut all): (Vec<usize>, Vec<Library>) =
            placed(matches, "library").map(library).unzip();
        let owner = |option: &str, place: usize| {
            let before = places.partition_point(|&library| library < place);
            before.checked_sub(1).ok_or_else(|| {
                let message = format!("--{option} comes after the --library that it is for");
                Error::raw(ErrorKind::MissingRequiredArgument, message)
            })
        };
        for (place, link) in placed(matches, "link") {
            all[owner("link", place)?].link = link;
        }
        for (place, flags) in placed::<String>(matches, "library-flags") {
            all[owner("library-flags", place)?].flags += &format!("{flags} ");
        }
        Ok(Self(all))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

/// An option's values, with their places on the command line.
fn placed<T: Clone + Send + Sync + 'static>(
    matches: &ArgMatches,
    option: &str,
) -> impl Iterator<Item = (usize, T)> {
    let places = matches.indices_of(option).into_iter().flatten();
    places.zip(matches.get_many(option).into_iter().flatten().cloned())
}
