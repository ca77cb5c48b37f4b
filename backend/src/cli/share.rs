//! `share`

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use offload::examples::PAGE_VIEWS;
use offload::link::{LinkRequest, NewLink};
use offload::scene::{Layout, Pointer};
use serde_json::Value;
use url::Url;

use super::input::Input;
use super::select::lines;
use crate::export::text::printable;
use crate::install;

/// The server compiles before it answers.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Args {
    /// The server that compiles the file and keeps the link, such as https://offload.example.org
    #[arg(long, value_name = "URL", env = "OFFLOAD_EXPLORER_SERVER", value_parser = server)]
    server: Url,
    /// Point at lines of the source, such as 12, 12-15 or util.h:3
    #[arg(long, value_name = "LINES", value_parser = lines)]
    lines: Option<Pointer>,
    /// Print the answer as the HTTP API gives it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

/// Any address on the server will do, such as one of its links.
fn server(text: &str) -> Result<Url> {
    let url = Url::parse(text.trim()).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .context("it must start with http:// or https://")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut request = args.input.request(&PAGE_VIEWS)?;
    request.highlight = true;
    let others = request.files.iter().map(|file| file.name.as_str());
    let names: Vec<_> = [request.main_file()].into_iter().chain(others).collect();
    let origin = args.server.origin().ascii_serialization();
    eprintln!("Sending {} to {origin}.", printable(&names.join(", ")));

    let request = LinkRequest {
        request,
        further: Vec::new(),
        layout: Layout {
            pointer: args.lines,
            ..Layout::default()
        },
        keep: None,
    };
    let link = send(&args.server, &request).with_context(|| format!("{origin} made no link"))?;
    if args.json {
        println!("{}", serde_json::to_string(&link)?);
        return Ok(ExitCode::SUCCESS);
    }
    println!("{}", printable(&link.url));
    for line in link.notes.iter().chain([&link.readers]) {
        eprintln!("{}", printable(line));
    }
    Ok(ExitCode::SUCCESS)
}

fn send(server: &Url, request: &LinkRequest) -> Result<NewLink> {
    let mut post = install::fetch::agent()
        .post(server.join("/api/v1/links")?.as_str())
        .config()
        .http_status_as_error(false)
        // The source goes only where the user said.
        .max_redirects(0)
        .timeout_per_read(Some(PATIENCE));
    if offload::link::is_loopback(server.host_str().unwrap_or_default()) {
        post = post.proxy(None);
    }
    let post = post.build().content_type("application/json");
    let mut response = post.send(serde_json::to_vec(request)?)?;
    let (status, body) = (response.status(), response.body_mut().read_to_vec()?);
    let problem = serde_json::from_slice::<Value>(&body).unwrap_or_default();
    if let Some(detail) = problem["detail"].as_str() {
        bail!("{}", printable(detail));
    }
    ensure!(status.is_success(), "it answered with status {status}");
    serde_json::from_slice(&body).context("its answer is not an Offload Explorer's")
}
