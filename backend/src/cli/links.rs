//! `links`, and where they are kept.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::links::{Database, Id, Store, archive};

/// How long PostgreSQL may take over a user's request, and over a batch of an operator's.
const SERVER_PATIENCE: Duration = Duration::from_secs(5);
const OPERATOR_PATIENCE: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
struct Place {
    /// The folder for the links that users share [default: `offload-explorer` in your data folder]
    #[arg(long, value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// The database of links: postgres://USER@HOST/DATABASE or sqlite:///FILE [default: links.sqlite in that folder]
    #[arg(long, value_name = "URL", global = true)]
    database_url: Option<String>,
}

impl Place {
    fn database(&self, patience: Duration) -> Result<Database> {
        if let Some(url) = &self.database_url {
            return Database::at_url(url, patience);
        }
        let default = || Some(dirs::data_dir()?.join("offload-explorer"));
        let folder = self.data_dir.clone().or_else(default);
        Ok(Database::in_folder(folder.as_deref()))
    }
}

#[derive(clap::Args)]
pub struct StoreOptions {
    #[command(flatten)]
    place: Place,
    /// The size of all links together, past which new ones are refused
    #[arg(long, value_name = "MIB", default_value_t = 10240)]
    link_quota: u32,
}

impl StoreOptions {
    /// Touches no database.
    pub fn store(&self) -> Result<Store> {
        let database = self.place.database(SERVER_PATIENCE)?;
        Ok(Store::new(database, self.link_quota))
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    place: Place,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print links, one a line, for `import`
    Export {
        /// IDs or addresses [default: all links, and the secret behind their IDs]
        #[arg(value_name = "LINK", value_parser = id)]
        links: Vec<Id>,
    },
    /// Add the links that `export` printed; those already here stay as they are
    Import {
        /// `-` reads standard input
        file: PathBuf,
    },
    /// Delete links for good
    Delete {
        /// IDs or addresses
        #[arg(value_name = "LINK", value_parser = id, required = true)]
        links: Vec<Id>,
    },
}

/// An ID, or any address that has one after `/s/`.
fn id(text: &str) -> Result<Id> {
    let rest = text.rsplit_once("/s/").map_or(text, |(_, rest)| rest);
    rest.split(['/', '?', '#']).next().unwrap_or(rest).parse()
}

pub fn run(args: Args) -> Result<ExitCode> {
    let database = args.place.database(OPERATOR_PATIENCE)?;
    let all_done = crate::block_on(async {
        if !matches!(args.action, Action::Import { .. }) {
            // A mistyped folder or database must not pass for a backup of no links.
            database.ensure_made().await?;
        }
        let store = Store::new(database, u32::MAX);
        match &args.action {
            Action::Export { links } => export(&store, links).await,
            Action::Import { file } => import(&store, file).await.map(|()| true),
            Action::Delete { links } => delete(&store, links).await,
        }
    })?;
    Ok(if all_done {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

async fn export(store: &Store, links: &[Id]) -> Result<bool> {
    let exported = archive::export(store, links, &mut BufWriter::new(io::stdout())).await?;
    for fault in &exported.faults {
        eprintln!("error: {fault:#}");
    }
    eprintln!("Links exported: {}.", exported.links);
    Ok(exported.faults.is_empty())
}

async fn import(store: &Store, file: &Path) -> Result<()> {
    let input: Box<dyn BufRead> = if file == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        let opened = File::open(file).with_context(|| format!("cannot read {}", file.display()))?;
        Box::new(BufReader::new(opened))
    };
    let mut done = archive::Imported::default();
    let end = archive::import(store, input, &mut done).await;
    eprintln!("Links added: {}; here already: {}.", done.added, done.known);
    if done.has_other_secret {
        eprintln!(
            "This store keeps its own key, so sharing an imported link again gives a new ID."
        );
    }
    end.with_context(|| format!("importing {}", file.display()))
}

async fn delete(store: &Store, links: &[Id]) -> Result<bool> {
    let mut all_found = true;
    for id in links {
        if store.delete(id).await? {
            eprintln!("Deleted {id}.");
        } else {
            eprintln!("error: there is no link {id}");
            all_found = false;
        }
    }
    Ok(all_found)
}
