//! Sends each change of one order, one at a time, so that answers cannot overtake each other.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use offload::event::Event;
use offload::limits::SOURCE_BYTES;
use offload::request::CompileRequest;
use web_sys::{AbortController, AbortSignal};

use super::patience::Patience;
use super::{STREAM, events, http, pauses, retry_delay};
use crate::state::{Page, Sent, Trouble};

/// After this long without listings, the user is told that the work goes on.
const OVERDUE_AFTER: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Stream {
    page: Page,
    state: Rc<RefCell<State>>,
}

#[derive(Default)]
struct State {
    /// What the user has now.
    wanted: Option<Sent>,
    flight: Option<Flight>,
    /// Calls `advance`.
    timer: Option<TimeoutHandle>,
    patience: Patience,
    failures: u32,
    server_failed: bool,
    /// Runs from the first request since listings last came, however many edits follow.
    overdue_timer: Option<TimeoutHandle>,
    is_overdue: bool,
}

struct Flight {
    abort: AbortController,
    sent_ms: f64,
    /// Once they are in, only slower views remain, and an edit does not wait for those.
    listings_due: bool,
}

impl Stream {
    pub fn new(page: Page) -> Self {
        let state = Rc::default();
        Self { page, state }
    }

    pub fn send(&self, wanted: Sent) {
        self.state.borrow_mut().wanted = Some(wanted);
        self.advance();
    }

    /// Drops whatever is in flight or waiting.
    pub fn stop(&self) {
        self.end_wait();
        let state = self.state.take();
        state.timer.iter().for_each(TimeoutHandle::clear);
        state.flight.iter().for_each(|flight| flight.abort.abort());
    }

    pub fn server_failed(&self) -> bool {
        self.state.borrow().server_failed
    }

    /// Sends the request as it is now, as soon as the one in flight may be dropped.
    fn advance(&self) {
        let state = &mut *self.state.borrow_mut();
        if let Some(timer) = state.timer.take() {
            timer.clear();
        }
        let now = js_sys::Date::now();
        if let Some(flight) = &state.flight {
            let age = (now - flight.sent_ms).abs();
            if flight.listings_due
                && let Some(left) = state.patience.left(age)
            {
                state.timer = self.advance_after(Duration::from_millis(left as u64));
                return;
            }
            flight.abort.abort();
        }
        if let Some((left, _)) = pauses::left(STREAM) {
            state.flight = None;
            state.timer = self.advance_after(left);
            return;
        }
        let (Ok(abort), Some(wanted)) = (AbortController::new(), state.wanted.clone()) else {
            return;
        };
        spawn_local(self.clone().fly(wanted, abort.signal()));
        state.server_failed = false;
        state.flight = Some(Flight {
            abort,
            sent_ms: now,
            listings_due: true,
        });
        if state.overdue_timer.is_none() {
            let stream = self.clone();
            let announce = move || {
                stream.state.borrow_mut().is_overdue = true;
                stream.page.results.write().overdue += 1;
            };
            state.overdue_timer = set_timeout_with_handle(announce, OVERDUE_AFTER).ok();
        }
    }

    fn end_wait(&self) {
        let state = &mut *self.state.borrow_mut();
        if let Some(timer) = state.overdue_timer.take() {
            timer.clear();
        }
        if std::mem::take(&mut state.is_overdue) {
            self.page.results.write().overdue -= 1;
        }
    }

    fn advance_after(&self, delay: Duration) -> Option<TimeoutHandle> {
        let stream = self.clone();
        set_timeout_with_handle(move || stream.advance(), delay).ok()
    }

    fn is_superseded(&self, sent: &Sent) -> bool {
        let wanted = &self.state.borrow().wanted;
        wanted
            .as_ref()
            .is_some_and(|it| it.revision > sent.revision)
    }

    async fn fly(self, sent: Sent, abort: AbortSignal) {
        let outcome = self.read(&sent, &abort).await;
        if abort.aborted() {
            return;
        }
        self.end_wait();
        let may_pass = outcome.as_ref().is_err_and(Trouble::may_pass);
        self.state.borrow_mut().server_failed = matches!(outcome, Err(Trouble::ServerFailed(_)));
        self.page.results.update(|results| match outcome {
            Ok(()) => results.finish(&sent),
            Err(trouble) if may_pass => results.set_trouble(sent.order, Some(trouble)),
            Err(trouble) => results.give_up(&sent, trouble),
        });
        self.state.borrow_mut().flight = None;
        if self.is_superseded(&sent) {
            self.advance();
        } else if may_pass {
            let state = &mut *self.state.borrow_mut();
            let pause = pauses::left(STREAM).map(|(left, _)| left);
            state.timer = self.advance_after(pause.unwrap_or(retry_delay(state.failures)));
            state.failures += 1;
        }
    }

    /// Moves the answer into the results, piece by piece.
    async fn read(&self, sent: &Sent, abort: &AbortSignal) -> Result<(), Trouble> {
        let body = encode(&sent.request)?.into();
        let response = http::ask(STREAM, Some((http::JSON, &body)), Some(abort)).await?;
        let mut lines = http::JsonLines::of(response)?;
        let results = self.page.results;
        let (mut planned, mut listings) = (Vec::new(), 0);
        loop {
            let event = events::parse(lines.next().await?).await?;
            if abort.aborted() {
                return Ok(());
            }
            match event {
                Event::Plan { archs, notes, .. } => {
                    if sent.order.is_none() && !self.is_superseded(sent) {
                        self.open_archs_from_flags(archs.get(sent.request.archs.len()..));
                    }
                    results.write().plan(sent, &archs, notes);
                    planned = archs;
                }
                Event::Target { target, .. } => {
                    results.write().add_target(sent, target);
                    listings += 1;
                    if listings == planned.len() {
                        self.listings_arrived(sent);
                    }
                }
                Event::Detail { index, detail } => {
                    if let Some(arch) = planned.get(index) {
                        results.write().add_detail(sent, arch, detail);
                    }
                }
                Event::Built(built) => results.write().add_build(sent, &planned, built),
                Event::Failed(failure) => return Err(events::trouble(failure)),
                Event::Done {} => return Ok(()),
            }
        }
    }

    fn listings_arrived(&self, sent: &Sent) {
        self.end_wait();
        {
            let state = &mut *self.state.borrow_mut();
            state.failures = 0;
            if let Some(flight) = &mut state.flight {
                flight.listings_due = false;
            }
        }
        if self.is_superseded(sent) {
            self.advance();
        } else {
            self.state.borrow_mut().patience = Patience::default();
        }
    }

    /// A plan has the architectures asked for, and then those that the flags name.
    fn open_archs_from_flags(&self, archs: Option<&[String]>) {
        let (page, archs) = (self.page, archs.unwrap_or_default());
        let has_any =
            (page.workspace).with_untracked(|it| it.columns.iter().any(|it| it.from_flags));
        if has_any || !archs.is_empty() {
            page.rearrange(|workspace| workspace.set_archs_from_flags(archs));
            // Their listings may be next in the same chunk, before any effect has run.
            let workspace = page.workspace.read_untracked();
            page.results
                .write()
                .follow(&workspace, &workspace.orders(&[]));
        }
    }
}

pub(super) fn encode(request: &CompileRequest) -> Result<String, Trouble> {
    // The server may hang up on a huge upload, which would read as a lost connection.
    let files = request.files.iter().map(|file| file.source.len());
    let size = request.source.len() + files.sum::<usize>();
    if size > SOURCE_BYTES {
        return Err(Trouble::Refused(format!(
            "The source is {size} bytes; the limit is {SOURCE_BYTES}."
        )));
    }
    serde_json::to_string(request).map_err(|error| Trouble::Refused(error.to_string()))
}
