//! A session for one page, as WebAssembly. `crates/web/page/worker.js` drives it.
#![cfg(target_family = "wasm")]

use std::sync::LazyLock;
use std::time::Duration;

use bitlife_core::Options;
use bitlife_run::Controller;
use bitlife_web::{Link, Request, Session, TabId};
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// Half of what WebAssembly can address. Its memory never shrinks, and has gaps.
const MAX_MEMORY: u64 = 2 << 30;

const TAB: TabId = TabId(0);

#[wasm_bindgen]
extern "C" {
    /// The Worker's functions for reaching the page.
    pub type Page;

    #[wasm_bindgen(method, js_name = send)]
    fn post(this: &Page, message: &[u8]);

    #[wasm_bindgen(method, js_name = hasInput)]
    fn signals_input(this: &Page) -> bool;

    #[wasm_bindgen(method, js_name = isStopped)]
    fn signals_stop(this: &Page) -> bool;
}

impl Link for Page {
    fn send(&self, _: TabId, message: Vec<u8>) {
        self.post(&message);
    }

    fn is_congested(&self, _: TabId) -> bool {
        false
    }

    fn has_input(&self) -> bool {
        self.signals_input()
    }

    fn is_stopped(&self, _: TabId) -> bool {
        self.signals_stop()
    }
}

fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

#[wasm_bindgen]
pub struct Standalone {
    session: Session,
    page: Page,
}

#[wasm_bindgen]
impl Standalone {
    /// A session that plays the first soup.
    #[wasm_bindgen(constructor)]
    pub fn new(page: Page) -> Result<Self, JsError> {
        let start = Session::first_soup();
        let (universe, origin) =
            start.load_with(&Options::new().clock(clock).max_memory(MAX_MEMORY))?;
        Ok(Self { session: Session::playing(Controller::new(universe, start, origin)), page })
    }

    pub fn handle(&mut self, message: Vec<u8>) {
        self.session.handle(TAB, Request::parse(message), &self.page);
    }

    /// Returns the milliseconds until it has more to do.
    pub fn advance(&mut self) -> f64 {
        self.session.advance(&self.page);
        1000.0 * self.session.idle_time().as_secs_f64()
    }
}
