//! A scrolling list of equally tall rows, of which only those in sight exist.

use std::ops::Range;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

/// Browsers cap an element's height, Firefox near 17.9 million pixels. A longer list scrolls
/// faster instead.
const TALLEST: f64 = 8e6;
/// Pixels drawn beyond each edge, since the browser scrolls before it tells us.
const MARGIN: f64 = 360.0;

#[derive(Clone, Copy, Default, PartialEq)]
struct Viewport {
    top: f64,
    height: f64,
}

#[derive(PartialEq)]
struct Window {
    rows: Range<usize>,
    /// Where the first of them stands.
    top: f64,
    /// Of the whole list.
    height: f64,
    /// How much of the list is above the top edge.
    above: f64,
}

impl Window {
    fn new(count: usize, row_height: f64, viewport: Viewport) -> Self {
        let full = count as f64 * row_height;
        let height = full.min(TALLEST);
        let range = (height - viewport.height).max(0.0);
        let scrolled = viewport.top.clamp(0.0, range);
        let skipped = ((full - height) * scrolled / range.max(1.0)).round();
        let first = ((scrolled + skipped - MARGIN) / row_height) as usize;
        let end = ((scrolled + skipped + viewport.height + MARGIN) / row_height) as usize;
        Self {
            rows: first..end.min(count),
            top: first as f64 * row_height - skipped,
            above: scrolled + skipped,
            height,
        }
    }
}

/// Tells which rows are in sight, and brings others there.
#[derive(Clone, Copy)]
pub struct Scroller {
    element: NodeRef<Div>,
    viewport: RwSignal<Viewport>,
    count: Signal<usize>,
    row_height: f64,
    /// Notified when the user has scrolled up or down, but not when we did.
    pub scrolled: Trigger,
}

impl Scroller {
    pub fn new(count: Signal<usize>, row_height: u8) -> Self {
        Self {
            element: NodeRef::new(),
            viewport: RwSignal::default(),
            count,
            row_height: row_height.into(),
            scrolled: Trigger::new(),
        }
    }

    fn window(self) -> Window {
        Window::new(self.count.get(), self.row_height, self.viewport.get())
    }

    /// The rows that are at least half in sight.
    pub fn in_sight(self) -> Range<usize> {
        let (above, height) = (self.window().above, self.viewport.get().height);
        let row = |pixels: f64| (pixels / self.row_height).round() as usize;
        row(above)..row(above + height - self.row_height / 2.0).min(self.count.get())
    }

    /// Pixels from the top edge to a row, and from that row's foot to the bottom edge.
    pub fn room_around(self, row: usize) -> (f64, f64) {
        let top = row as f64 * self.row_height - self.window().above;
        (top, self.viewport.get().height - top - self.row_height)
    }

    pub fn put_at_top(self, row: usize) {
        self.scroll(move |_| Some(row));
    }

    /// Scrolls to a row that is out of sight: just enough if it is next to the edge.
    pub fn reveal(self, row: usize) {
        self.scroll(move |seen| match row {
            _ if seen.contains(&row) => None,
            _ if row + 1 == seen.start => Some(row),
            _ if row == seen.end => Some(seen.start + 1),
            _ => Some(row.saturating_sub(seen.len() / 3)),
        });
    }

    pub fn focus(self) {
        if let Some(element) = self.element.get_untracked() {
            _ = element.focus();
        }
    }

    /// Waits for the next frame, by when the list has its new length.
    fn scroll(self, top_row: impl FnOnce(Range<usize>) -> Option<usize> + 'static) {
        request_animation_frame(move || {
            let Some(Some(element)) = self.element.try_get_untracked() else {
                return;
            };
            self.measure();
            if let Some(row) = top_row(untrack(|| self.in_sight())) {
                let full = self.count.get_untracked() as f64 * self.row_height;
                let seen = self.viewport.get_untracked().height;
                let scale = (full.min(TALLEST) - seen) / (full - seen).max(1.0);
                element.set_scroll_top((row as f64 * self.row_height * scale) as i32);
                self.measure();
            }
        });
    }

    /// Says whether the user moved the list since it was last measured.
    fn measure(self) -> bool {
        let Some(Some(element)) = self.element.try_get_untracked() else {
            return false;
        };
        let (last, height) = (self.viewport.get_untracked(), element.client_height());
        let top = element.scroll_top().into();
        self.viewport.set(Viewport {
            top,
            height: height.into(),
        });
        // A list that gets shorter is moved by the browser.
        top != last.top && last.top <= (element.scroll_height() - height + 1).into()
    }
}

#[component]
pub fn Rows(
    class: &'static str,
    label: &'static str,
    count: Signal<usize>,
    /// In pixels. The style sheet gets it as `--row`.
    row_height: u8,
    /// Called once when an index comes into sight; the row then follows its own data.
    #[prop(into)]
    row: Callback<(usize,), AnyView>,
    /// Stays above the rows.
    #[prop(optional)]
    head: Option<AnyView>,
    /// Made for the same `count` and `row_height`.
    #[prop(optional)]
    scroller: Option<Scroller>,
) -> impl IntoView {
    let scroller = scroller.unwrap_or_else(|| Scroller::new(count, row_height));
    let element = scroller.element;
    let watch = StoredValue::new_local(None);
    element.on_load(move |it| watch.set_value(SizeWatch::new(&it, move || _ = scroller.measure())));
    let on_scroll = move |_| {
        if scroller.measure() {
            scroller.scrolled.notify();
        }
    };

    let window = Memo::new(move |_| scroller.window());
    let pixels = |length: f64| format!("{}px", length as i32);
    view! {
        <div
            class=format!("rows {class}")
            style=format!("--row: {row_height}px")
            role="group"
            aria-label=label
            tabindex="0"
            node_ref=element
            on:scroll=on_scroll
        >
            {head}
            <div class="extent" style:height=move || pixels(window.read().height)>
                <div class="in-sight" style:top=move || pixels(window.read().top)>
                    <For
                        each=move || window.read().rows.clone()
                        key=|index| *index
                        children=move |index| row.run((index,))
                    />
                </div>
            </div>
        </div>
    }
}

/// Calls back with an element's first size and each later one, until dropped.
struct SizeWatch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl SizeWatch {
    fn new(element: &web_sys::Element, callback: impl Fn() + 'static) -> Option<Self> {
        let callback = Closure::<dyn Fn()>::new(callback);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self {
            observer,
            _callback: callback,
        })
    }
}

impl Drop for SizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
