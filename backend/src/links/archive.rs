//! Links as a file that operators move between servers: a heading, then one JSON link a line.
//! A file of all links ends with their number.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result, ensure};
use data_encoding::HEXLOWER_PERMISSIVE;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::id::{Id, Secret};
use super::store::{Row, Store};
use super::stored;

const FORMAT: &str = "offload-explorer links";
/// Rows are committed after this many bytes, so that a running server is never locked out long.
const BATCH_BYTES: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Heading {
    format: String,
    /// Only when all links follow: with it, the same content keeps its ID in the next store.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
    /// Whether an [`Ending`] must follow the links. Files from before there was one lack this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    counted: bool,
}

/// Tells a whole backup from one that was cut between two lines.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Ending {
    links: u64,
}

enum Entry {
    Link(Row),
    Ending(Ending),
    Blank,
}

#[derive(Serialize, Deserialize)]
struct Line {
    id: String,
    created: String,
    version: i64,
    link: Value,
}

/// What an export wrote, and which links it could not.
#[derive(Default)]
pub struct Exported {
    pub links: u64,
    pub faults: Vec<anyhow::Error>,
}

#[derive(Default)]
pub struct Imported {
    pub added: u64,
    /// Those that the store had already, which stay as they were.
    pub known: u64,
    /// Whether the store keeps another secret than the file's.
    pub has_other_secret: bool,
}

/// Writes the links `ids`, or all if there are none.
pub async fn export(store: &Store, ids: &[Id], out: &mut impl Write) -> Result<Exported> {
    let secret = store.kept_secret().await?.filter(|_| ids.is_empty());
    let heading = Heading {
        format: FORMAT.into(),
        secret: secret.map(|secret| HEXLOWER_PERMISSIVE.encode(&secret.0)),
        counted: ids.is_empty(),
    };
    writeln!(out, "{}", serde_json::to_string(&heading)?)?;

    // One damaged link must not keep the others from being saved.
    let mut exported = Exported::default();
    let mut write = |id: &Id, row: Option<&Row>| {
        match row.context("there is no such link").and_then(line) {
            Ok(line) => {
                writeln!(out, "{line}")?;
                exported.links += 1;
            }
            Err(cause) => exported.faults.push(cause.context(id.to_string())),
        }
        anyhow::Ok(())
    };
    for id in ids {
        write(id, store.get(id).await?.as_ref())?;
    }
    if ids.is_empty() {
        let mut rows = store.after(None).await?;
        while let Some(last) = rows.last() {
            rows.iter().try_for_each(|row| write(&row.id, Some(row)))?;
            rows = store.after(Some(&last.id)).await?;
        }
        let ending = Ending {
            links: exported.links,
        };
        writeln!(out, "{}", serde_json::to_string(&ending)?)?;
    }
    out.flush()?;
    Ok(exported)
}

fn line(row: &Row) -> Result<String> {
    Ok(serde_json::to_string(&Line {
        id: row.id.to_string(),
        created: row.created.clone(),
        version: row.version,
        link: serde_json::from_slice(&stored::inflate(&row.body)?)?,
    })?)
}

/// Stops at the first line that cannot be read. Running it again is harmless.
pub async fn import(store: &Store, mut input: impl BufRead, done: &mut Imported) -> Result<()> {
    let mut text = String::new();
    next_line(&mut input, &mut text).context("line 1")?;
    let heading = serde_json::from_str::<Heading>(text.trim_start_matches('\u{feff}')).ok();
    let heading = heading
        .filter(|heading| heading.format == FORMAT)
        .context("this is not a file that `links export` wrote")?;
    if let Some(secret) = heading.secret {
        let bytes = HEXLOWER_PERMISSIVE.decode(secret.as_bytes());
        let secret = Secret::try_from(bytes.unwrap_or_default().as_slice())?;
        done.has_other_secret = store.secret(secret).await? != secret;
    }

    let (mut rows, mut bytes, mut ending) = (Vec::new(), 0, None);
    for number in 2.. {
        let next = next_entry(&mut input, &mut text).with_context(|| format!("line {number}"));
        let goes_on = next.map(|entry| {
            match entry {
                Entry::Link(row) => rows.push(row),
                Entry::Ending(found) => ending = Some(found),
                Entry::Blank => {}
            }
            !text.is_empty()
        });
        bytes += text.len();
        if !rows.is_empty() && (bytes > BATCH_BYTES || !matches!(goes_on, Ok(true))) {
            let offered = rows.len() as u64;
            let added = store.restore(std::mem::take(&mut rows)).await?;
            (done.added, done.known) = (done.added + added, done.known + offered - added);
            bytes = 0;
        }
        if !goes_on? {
            break;
        }
    }
    if heading.counted {
        let Ending { links } = ending
            .context("the file is cut short: its last line, the number of links, is missing")?;
        let found = done.added + done.known;
        ensure!(
            found == links,
            "the file has {found} links, but was written with {links}"
        );
    }
    Ok(())
}

/// Leaves `text` empty at the end of the input.
fn next_line(input: &mut impl BufRead, text: &mut String) -> Result<()> {
    const MOST: usize = stored::MOST_BYTES + 1024;
    text.clear();
    let read = input.take(MOST as u64).read_line(text)?;
    ensure!(
        read < MOST,
        "it is over the limit of {} bytes",
        stored::MOST_BYTES
    );
    Ok(())
}

fn next_entry(input: &mut impl BufRead, text: &mut String) -> Result<Entry> {
    next_line(input, text)?;
    if text.trim().is_empty() {
        return Ok(Entry::Blank);
    }
    if let Ok(ending) = serde_json::from_str(text) {
        return Ok(Entry::Ending(ending));
    }
    let line: Line = serde_json::from_str(text)?;
    let json = serde_json::to_vec(&line.link)?;
    stored::read(line.version, &json)?;
    Ok(Entry::Link(Row {
        id: line.id.parse()?,
        created: line.created,
        version: line.version,
        body: stored::deflate(&json)?,
    }))
}
