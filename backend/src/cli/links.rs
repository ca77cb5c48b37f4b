//! `links`, and where they are kept.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::links::{Id, Store, archive};

#[derive(clap::Args)]
pub struct StoreOptions {
    /// The folder for the links that users share [default: `offload-explorer` in your data folder]
    #[arg(long, value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// The database of links, such as sqlite:///srv/links.sqlite [default: links.sqlite in that folder]
    #[arg(long, value_name = "URL", global = true)]
    database_url: Option<String>,
}

impl StoreOptions {
    /// Touches no file.
    pub fn store(&self) -> Result<Store> {
        if let Some(url) = &self.database_url {
            return Store::at_url(url);
        }
        let default = || Some(dirs::data_dir()?.join("offload-explorer"));
        let folder = self.data_dir.clone().or_else(default);
        Ok(Store::in_folder(folder.as_deref()))
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    store: StoreOptions,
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
    let store = args.store.store()?;
    if !matches!(args.action, Action::Import { .. }) {
        // A mistyped folder must not pass for a backup of no links.
        let file = store.file()?;
        ensure!(
            file.try_exists()?,
            "there is no link store at {}; name the server's --data-dir or --database-url",
            file.display()
        );
    }
    let all_done = crate::block_on(async {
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
