//! One run, and the pages that show it.

mod commands;
mod files;
mod objects;
mod share;
#[cfg(feature = "server")]
mod slow;
mod status;
mod tab;

use std::collections::BTreeMap;
use std::time::Duration;

use bitlife_core::{Grid, Rect, Rule, Soup};
use bitlife_run::{Controller, Speed, Start};
use serde_json::{Value, json};
use web_time::Instant;

use self::status::Population;
use self::tab::Tab;
use crate::error::{Error, Result};
use crate::protocol::message;
use crate::protocol::request::{Command, Request};

/// A page starts at 2 to this power generations a second: one for each picture.
const FIRST_POWER: u32 = 5;

/// The size of the soup that is shown if the user names no board.
const FIRST_SOUP: (u64, u64) = (512, 512);

/// Tells the pages of one session apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TabId(pub u64);

/// The way from a [`Session`] to its pages. No method may wait for a page.
pub trait Link {
    /// Queues a message.
    fn send(&self, tab: TabId, message: Vec<u8>);

    /// Whether so much is queued for a page that it should get no more pictures or files for now.
    fn is_congested(&self, tab: TabId) -> bool;

    /// Whether a request is waiting, for which a long jump should be cut short.
    fn has_input(&self) -> bool;

    /// Whether a page's long work should end, because the user has stopped it or the page has gone.
    fn is_stopped(&self, tab: TabId) -> bool;
}

/// A [`Controller`] that pages drive. Each page has its own camera.
///
/// Its owner waits for requests for up to [`idle_time`](Self::idle_time), gives them to
/// [`handle`](Self::handle), and calls [`advance`](Self::advance).
#[derive(Debug)]
pub struct Session {
    controller: Controller,
    speed: Speed,
    /// Whether to play as soon as there is a page to watch.
    plays_when_seen: bool,
    tabs: BTreeMap<TabId, Tab>,
    population: Population,
    /// The generations of the last step, and its time.
    last_step: (u64, Duration),
}

/// What a command gives back.
#[derive(Debug, Default)]
struct Reply {
    value: Value,
    payload: Vec<u8>,
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self { value, payload: Vec::new() }
    }
}

impl Session {
    /// A session that waits for the user to play.
    pub fn paused(controller: Controller) -> Self {
        Self {
            controller,
            speed: Speed::of_power(FIRST_POWER),
            plays_when_seen: false,
            tabs: BTreeMap::new(),
            population: Population::default(),
            last_step: Default::default(),
        }
    }

    /// A session that begins to play when the first page shows it.
    pub fn playing(controller: Controller) -> Self {
        Self { plays_when_seen: true, ..Self::paused(controller) }
    }

    /// The area of the soup to show if the user names none.
    pub fn first_area() -> Rect {
        Rect::centered(FIRST_SOUP.0, FIRST_SOUP.1)
    }

    /// That soup, on a torus.
    pub fn first_soup() -> Start {
        let grid = Grid::torus(FIRST_SOUP.0, FIRST_SOUP.1).unwrap_or(Grid::INFINITE);
        Start::soup(Soup::new(0), Self::first_area(), grid, Rule::LIFE)
    }

    /// Carries out a request, and replies if it asks for that or fails.
    pub fn handle(
        &mut self,
        tab: TabId,
        Request { id, command, payload }: Request,
        link: &dyn Link,
    ) {
        if !matches!(command, Ok(Command::Next | Command::Move { .. })) {
            // The user may be going back on purpose.
            self.tabs.values_mut().for_each(|tab| tab.ahead = None);
        }
        let done = command.and_then(|command| self.carry_out(tab, command, payload, link));
        if id.is_some() || done.is_err() {
            link.send(tab, reply(id, done));
        }
    }

    /// Forgets a page that has gone.
    pub fn close(&mut self, tab: TabId) {
        self.tabs.remove(&tab);
    }

    /// How long the owner may wait for a request.
    pub fn idle_time(&self) -> Duration {
        self.controller.player().idle_time()
    }

    /// Makes the generations that are due. Before and after, it sends each page what has changed, if
    /// that page has room for it.
    pub fn advance(&mut self, link: &dyn Link) {
        self.show(link);
        let (began, first) = (Instant::now(), self.controller.universe().generation());
        let stepped = self.controller.advance(|| link.has_input());
        self.end_step(stepped, began, first, link);
    }

    fn end_step(
        &mut self,
        stepped: bitlife_run::Result<bool>,
        began: Instant,
        first: u64,
        link: &dyn Link,
    ) {
        let generation = self.controller.universe().generation();
        match stepped {
            Ok(false) => return,
            Ok(true) => self.last_step = (generation - first, began.elapsed()),
            Err(error) => {
                let failure =
                    reply(None, Err(error.during(bitlife_run::Task::Stepping(generation)).into()));
                self.tabs.keys().for_each(|&tab| link.send(tab, failure.clone()));
            }
        }
        self.show(link);
    }

    fn show(&mut self, link: &dyn Link) {
        if self.controller.player().is_replaying() {
            return;
        }
        let mut ready: Vec<_> = self
            .tabs
            .iter_mut()
            .filter(|(id, tab)| tab.is_ready() && !link.is_congested(**id))
            .collect();
        if !ready.is_empty() && std::mem::take(&mut self.plays_when_seen) {
            self.controller.play(self.speed);
        }
        for (id, tab) in &mut ready {
            if let Err(error) = tab.show(&self.controller, &|message| link.send(**id, message)) {
                link.send(**id, reply(None, Err(error)));
            }
        }
        // The pictures go first, since counting a huge board takes a while.
        if !ready.is_empty() {
            self.population.update(&self.controller);
            let status = status::of(&self.controller, self.speed, &self.population);
            for (id, tab) in ready.into_iter().filter(|(_, tab)| tab.status != status) {
                tab.status = status.clone();
                link.send(*id, message(&status, Vec::new()));
            }
        }
    }
}

fn reply(id: Option<u64>, done: Result<Reply>) -> Vec<u8> {
    let failure = |error: Error| json!({ "type": "failure", "id": id, "message": error.message(), "stopped": error.is_stop() });
    match done {
        Ok(Reply { value, payload }) => {
            message(&json!({ "type": "reply", "id": id, "value": value }), payload)
        }
        Err(error) => message(&failure(error), Vec::new()),
    }
}
