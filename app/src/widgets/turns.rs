//! Cuts long work into slices, between which the browser paints and takes input.

use std::time::Duration;

use js_sys::{Date, Promise};
use leptos::prelude::window;
use wasm_bindgen_futures::JsFuture;

const SLICE_MS: f64 = 12.0;

pub struct Slice {
    started_ms: f64,
}

impl Slice {
    pub fn start() -> Self {
        Self {
            started_ms: Date::now(),
        }
    }

    /// Gives the browser a turn, if this slice's time is up.
    pub async fn end_if_due(&mut self) {
        if Date::now() - self.started_ms > SLICE_MS {
            self.end().await;
        }
    }

    pub async fn end(&mut self) {
        sleep(Duration::ZERO).await;
        *self = Self::start();
    }
}

pub async fn sleep(time: Duration) {
    let timer = Promise::new(&mut |resolve, _| {
        let ms = time.as_millis() as i32;
        let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, ms);
    });
    let _ = JsFuture::from(timer).await;
}
