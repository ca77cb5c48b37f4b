//! `share`

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use offload::examples::PAGE_VIEWS;
use offload::link::{LinkRequest, NewLink};
use offload::scene::{Layout, Pointer};
use serde_json::Value;
use ureq::Body;
use ureq::http::{Response, StatusCode};
use url::Url;

use super::input::Input;
use super::select::lines;
use super::token::TokenOptions;
use crate::export::text::printable;
use crate::install;

/// The server compiles before it answers.
const PATIENCE: Duration = Duration::from_secs(600);
/// How long a server that asks for a pause is obeyed, in all.
const MOST_WAITING: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Args {
    /// The server that compiles the file and keeps the link, such as https://offload.example.org
    #[arg(long, value_name = "URL", env = "OFFLOAD_EXPLORER_SERVER", hide_env_values = true, value_parser = server)]
    server: Url,
    #[command(flatten)]
    token: TokenOptions,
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
    let token = args.token.read()?;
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
    let link = make_link(&args.server, token.as_deref(), &request)
        .with_context(|| format!("{origin} made no link"))?;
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

fn make_link(server: &Url, token: Option<&str>, request: &LinkRequest) -> Result<NewLink> {
    let (request, start) = (serde_json::to_vec(request)?, Instant::now());
    loop {
        let mut response = send(server, token, &request)?;
        let (status, body) = (response.status(), response.body_mut().read_to_vec()?);
        if status.is_success() {
            return serde_json::from_slice(&body)
                .context("its answer is not an Offload Explorer's");
        }
        ensure!(
            status != StatusCode::UNAUTHORIZED || token.is_some(),
            "it is private; give its token in OFFLOAD_EXPLORER_ACCESS_TOKEN or --access-token-file"
        );
        let problem = serde_json::from_slice::<Value>(&body).unwrap_or_default();
        let cause = match problem["detail"].as_str() {
            Some(detail) => printable(detail).to_string(),
            None => format!("it answered with status {status}"),
        };
        let left = MOST_WAITING.saturating_sub(start.elapsed());
        let Some(pause) = retry_after(&response).filter(|pause| *pause <= left) else {
            bail!("{cause}");
        };
        eprintln!("Trying again in {} s: {cause}.", pause.as_secs());
        std::thread::sleep(pause);
    }
}

fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let seconds = response.headers().get("retry-after")?.to_str().ok()?;
    Some(Duration::from_secs(seconds.parse::<u64>().ok()?.max(1)))
}

fn send(server: &Url, token: Option<&str>, request: &[u8]) -> Result<Response<Body>> {
    let mut post = install::fetch::agent()
        .post(server.join("/api/v1/links")?.as_str())
        .config()
        .http_status_as_error(false)
        // The source and the token go only where the user said.
        .max_redirects(0)
        .timeout_per_read(Some(PATIENCE));
    if offload::link::is_loopback(server.host_str().unwrap_or_default()) {
        post = post.proxy(None);
    }
    let mut post = post.build().content_type("application/json");
    if let Some(token) = token {
        post = post.header("authorization", format!("Bearer {token}"));
    }
    Ok(post.send(request)?)
}
