//! Where `tracing`'s events go: to a server's log, or plainly to a terminal.

use std::fmt::{self, Write};
use std::{io, panic};

use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

use super::terminal;
use crate::http::REQUEST_LOG;

#[derive(clap::Args)]
#[command(next_help_heading = "Log")]
pub struct LogOptions {
    /// The form of the log, on standard error
    #[arg(
        long,
        value_name = "FORMAT",
        default_value = "text",
        ignore_case = true
    )]
    log_format: Format,
    /// Log a line for each request
    #[arg(long)]
    log_requests: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Libraries are left out, as nothing keeps passwords and users' text out of their events.
fn ours(level: Level) -> Targets {
    Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)
}

pub fn for_server(options: &LogOptions) {
    let mut filter = ours(Level::INFO);
    if !options.log_requests {
        filter = filter.with_target(REQUEST_LOG, LevelFilter::OFF);
    }
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    let log = tracing_subscriber::registry().with(filter);
    match options.log_format {
        Format::Text => log.with(lines).init(),
        Format::Json => log.with(lines.json().flatten_event(true)).init(),
    }
    // A formatted message may quote the text that was being read.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string);
        let cause = panic.payload().downcast_ref::<&str>().copied();
        tracing::error!(place, cause, "An internal error.");
    }));
}

pub fn for_command() {
    let log = tracing_subscriber::registry().with(ours(Level::WARN));
    log.with(Plain).init();
}

struct Plain;

impl<S: Subscriber> Layer<S> for Plain {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let _ = match field.name() {
                "message" => write!(text, " {value:?}"),
                name => write!(text, " {name}={value:?}"),
            };
        });
        let is_error = *event.metadata().level() == Level::ERROR;
        terminal::say(if is_error { "error" } else { "warning" }, text.trim());
    }
}
