//! Has each order answered whenever it changes: from a stored report, or by its own stream.

use leptos::prelude::*;
use offload::request::CompileRequest;

use super::stream::Stream;
use crate::state::{Order, OrderId, Page, Shared, Stored};

/// An order as it was last asked for.
struct Placed {
    id: OrderId,
    request: Shared<CompileRequest>,
    /// Of its toolchain.
    identity: Option<String>,
    stored: Option<Shared<Stored>>,
    stream: Stream,
}

pub fn follow(page: Page) {
    let placed = StoredValue::new_local(Vec::<Placed>::new());
    Effect::new(move || {
        if page.held.get() {
            return;
        }
        page.stored.track();
        page.toolchains.track();
        let workspace = page.workspace.read();
        let mut orders = workspace.orders(&page.wants.read());
        page.results
            .maybe_update(|results| results.follow(&workspace, &orders));
        drop(workspace);
        // With no architecture named, the server would choose some.
        orders.retain(|order| !order.columns.is_empty());
        untrack(|| {
            thaw_if_edited(page, &orders);
            let placed = &mut *placed.write_value();
            let mut old = std::mem::take(placed);
            for order in orders {
                let last = old.iter().position(|it| it.id == order.id);
                placed.push(place(page, order, last.map(|index| old.swap_remove(index))));
            }
            for gone in old {
                gone.stream.stop();
                page.results.write().set_trouble(gone.id, None);
            }
        });
    });
    let retry = move |_: &(), _: Option<&()>, _| {
        for it in placed
            .read_value()
            .iter()
            .filter(|it| it.stream.server_failed())
        {
            let sent = page.results.write().ask(it.id, it.request.clone());
            it.stream.send(sent);
        }
    };
    Effect::watch(move || page.retry.track(), retry, false);
}

fn stored_for(page: Page, order: &Order) -> Option<Shared<Stored>> {
    let stored = page.stored.read();
    let answering = stored.iter().filter(|it| it.answers(order));
    answering
        .min_by_key(|it| it.pinned != order.pinned)
        .cloned()
}

/// After an edit, only baselines go on showing what was stored.
fn thaw_if_edited(page: Page, orders: &[Order]) {
    if page.frozen.get() && orders.iter().any(|it| stored_for(page, it).is_none()) {
        page.frozen.set(false);
        let pinned = orders.iter().filter(|it| it.pinned);
        let baselines = pinned.filter_map(|order| {
            let stored = stored_for(page, order)?;
            let as_baseline = || Stored {
                request: stored.request.clone(),
                report: stored.report.clone(),
                pinned: true,
            };
            Some(if stored.pinned {
                stored
            } else {
                as_baseline().into()
            })
        });
        page.stored.set(baselines.collect());
    }
}

fn place(page: Page, order: Order, last: Option<Placed>) -> Placed {
    let stored = stored_for(page, &order);
    let identity = page.identity(order.request.toolchain.as_deref());
    let is_rebuilt = |last: &Placed| last.identity.is_some() && last.identity != identity;
    let is_unchanged = |last: &Placed| {
        last.stored == stored
            && match stored {
                Some(_) => last.request.archs == order.request.archs,
                None => *last.request == order.request && !is_rebuilt(last),
            }
    };
    let stream = match last {
        Some(last) if is_unchanged(&last) => return Placed { identity, ..last },
        Some(last) => last.stream,
        None => Stream::new(page),
    };
    let (id, request) = (order.id, Shared::from(order.request));
    match &stored {
        Some(stored) => {
            stream.stop();
            let results = &mut *page.results.write();
            let sent = results.ask(id, stored.request.clone());
            results.restore(&sent, &stored.report);
        }
        None => {
            let sent = page.results.write().ask(id, request.clone());
            stream.send(sent);
        }
    }
    Placed {
        id,
        request,
        identity,
        stored,
        stream,
    }
}
