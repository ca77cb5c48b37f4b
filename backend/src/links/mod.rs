//! Frozen links: scenes with the server's own results, kept for good under a name of their content.
//!
//! Knows nothing of HTTP or terminals.

pub mod archive;
mod database;
mod freeze;
mod id;
mod layout;
pub mod preview;
mod store;
mod stored;
pub mod summary;

use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use offload::link::{Keep, LinkRequest};
use offload::report::{Disassembly, Report, Run};
use offload::scene::Frozen;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

pub use self::database::Database;
pub use self::freeze::freeze;
pub use self::id::Id;
use self::id::Secret;
pub use self::store::Store;
use crate::engine::{Engine, Refusal, capacity};

const NOT_STORED: &str = "the link was not stored";

/// All that a link holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    pub frozen: Frozen,
    /// The text of the bundle entry that the layout points at.
    pub entry: Option<Disassembly>,
}

pub struct Opened {
    /// The day in UTC.
    pub created: String,
    pub content: Content,
}

pub struct Links {
    pub engine: Arc<Engine>,
    pub store: Store,
}

impl Links {
    /// Returns once the link is on the disk, with notes on what it could not hold. Fails with a
    /// [`Refusal`] if the request is at fault.
    pub async fn share(&self, request: LinkRequest) -> Result<(Id, Vec<&'static str>)> {
        // First, so that nobody waits for a compile only to hear that the database is down.
        let secret = self.store.kept_secret().await.context(NOT_STORED)?;
        let pointed = request.layout.pointer.is_some();
        let content = self.content(request).await?;
        let mut notes = Vec::new();
        if pointed && content.frozen.scene.layout.pointer.is_none() {
            notes.push("The selection is not in these results, so the link points at nothing.");
        }
        if content.runs().any(|run| run.limit.is_some()) {
            notes.push(
                "A command was stopped at a limit, and the link shows that. \
                 If the server was only busy, share again for a complete link.",
            );
        }

        let encode = || anyhow::Ok((stored::fingerprint(&content)?, stored::encode(content)?));
        let (fingerprint, body) = in_turn(encode).await?;
        let keep = async {
            let secret = match secret {
                Some(secret) => secret,
                None => self.store.secret(Secret::random()?).await?,
            };
            let id = secret.name(&fingerprint);
            self.store.add(&id, stored::VERSION, body).await?;
            anyhow::Ok(id)
        };
        Ok((keep.await.context(NOT_STORED)?, notes))
    }

    /// What [`Self::share`] would store.
    pub async fn content(&self, request: LinkRequest) -> Result<Content> {
        let (scene, keep) = request.into_parts();
        let earlier = match keep {
            Some(Keep { link, requests }) => {
                let gone = || Refusal::Invalid("the link to keep results from is not here".into());
                let id = link.parse().map_err(|_| gone())?;
                let content = self.open(&id).await?.ok_or_else(gone)?.content;
                Some(freeze::Earlier { content, requests })
            }
            None => None,
        };
        freeze::content(&self.engine, scene, earlier.as_ref()).await
    }

    /// Runs no compiler.
    pub async fn open(&self, id: &Id) -> Result<Option<Opened>> {
        let Some(row) = self.store.get(id).await? else {
            return Ok(None);
        };
        let decode = move || stored::read(row.version, &stored::inflate(&row.body)?);
        Ok(Some(Opened {
            content: in_turn(decode).await?,
            created: row.created,
        }))
    }
}

/// For work that grows with a link's size. Once begun it cannot be cancelled, so it keeps its turn
/// though its request is gone.
pub async fn in_turn<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static TURNS: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(2 * capacity::cores()));
    let turn = TURNS.acquire().await?;
    let done = spawn_blocking(move || (work(), turn).0).await;
    done.context("an internal error")?
}

impl Content {
    fn runs(&self) -> impl Iterator<Item = &Run> {
        fn of(report: &Report) -> impl Iterator<Item = &Run> {
            let targets = report.targets.iter().flat_map(|target| {
                let steps = target.steps.iter().map(|step| &step.run);
                steps.chain([&target.run])
            });
            targets.chain(report.builds.iter().map(|build| &build.run))
        }
        let entry = self.entry.iter().map(|entry| &entry.run);
        self.frozen.reports.iter().flat_map(of).chain(entry)
    }
}
