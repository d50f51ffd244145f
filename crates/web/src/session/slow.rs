//! Pictures during a step that takes longer than a frame.
//!
//! The step goes to another thread. Meanwhile each close view is drawn from an [`Excerpt`], which keeps
//! pace with where the board is expected to be, and has room to pan.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use bitlife_core::Rect;
use bitlife_run::Excerpt;

use super::tab::Tab;
use super::{Link, Session, TabId};
use crate::protocol::picture::Blocks;
use crate::protocol::request::{Command, Request};

/// A step is slow from this long.
const SLOW: Duration = Duration::from_millis(35);

/// The time between two pictures, and between two looks at the requests.
const FRAME: Duration = Duration::from_millis(15);
const POLL: Duration = Duration::from_millis(4);

/// An excerpt reaches this many cells beyond the view, for each second that the step takes.
const MARGIN_PER_SECOND: f64 = 4096.0;
const MAX_MARGIN: u64 = 2048;

impl Request {
    /// Whether a session can handle it during a slow step.
    pub(crate) fn needs_no_board(&self) -> bool {
        matches!(self.command, Ok(Command::Next | Command::Move { .. })) && self.id.is_none()
    }
}

impl Session {
    /// Like [`advance`](Self::advance). During a slow step it also takes requests from `next_request`,
    /// which gives only those that [need no board](Request::needs_no_board).
    pub(crate) fn advance_with_threads(
        &mut self,
        link: &dyn Link,
        next_request: &mut dyn FnMut() -> Option<(TabId, Request)>,
    ) {
        let (player, (generations, took)) = (self.controller.player(), self.last_step);
        if took < SLOW
            || !player.is_playing()
            || !player.idle_time().is_zero()
            || player.universe().as_tree().is_some()
        {
            return self.advance(link);
        }
        self.show(link);
        let (board, first) =
            (self.controller.universe().grid().extent(), self.controller.universe().generation());
        let (mut excerpts, has_input) = (self.excerpts(), AtomicBool::new(false));
        let (began, mut shown, (done, result)) = (Instant::now(), Instant::now(), mpsc::channel());
        let stepped = thread::scope(|scope| {
            let (controller, has_input) = (&mut self.controller, &has_input);
            thread::Builder::new().spawn_scoped(scope, move || {
                done.send(controller.advance(|| has_input.load(Relaxed))).is_ok()
            })?;
            loop {
                match result.recv_timeout(POLL) {
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        has_input.store(link.has_input(), Relaxed)
                    }
                    // If the thread has panicked, so does the scope.
                    ended => return ended.unwrap_or(Ok(false)),
                }
                while let Some((id, request)) = next_request() {
                    match (self.tabs.entry(id).or_default(), request.command) {
                        (tab, Ok(Command::Move { serial, to })) => tab.move_camera(serial, to),
                        (tab, _) => tab.note_drawn(),
                    }
                }
                let share = began.elapsed().div_duration_f64(took).min(1.0);
                let due = if shown.elapsed() >= FRAME {
                    first + (generations as f64 * share) as u64
                } else {
                    first
                };
                for (id, excerpt) in excerpts.iter_mut().filter(|(id, _)| !link.is_congested(*id)) {
                    if let Some(picture) =
                        self.tabs.get_mut(id).and_then(|tab| picture(tab, excerpt, board, due))
                    {
                        link.send(*id, picture);
                        shown = Instant::now();
                    }
                }
            }
        });
        self.end_step(stepped, began, first, link);
    }

    /// One for each page that shows single cells, as far as the memory allows.
    fn excerpts(&self) -> Vec<(TabId, Excerpt)> {
        let (universe, mut spare) = (self.controller.universe(), self.controller.spare_memory());
        let margin = ((self.last_step.1.as_secs_f64() * MARGIN_PER_SECOND) as u64).min(MAX_MARGIN);
        let excerpt = |(&id, tab): (&TabId, &Tab)| {
            let blocks = Blocks::in_view(tab.camera()?, universe.grid().extent());
            let Rect { x, y, width, height } = Some(blocks).filter(|it| it.are_cells())?.region;
            let area = Rect::new(
                x - margin as i64,
                y - margin as i64,
                width + 2 * margin,
                height + 2 * margin,
            );
            spare = spare.checked_sub(area.width * area.height / 4)?;
            Some((id, Excerpt::new(universe, area).ok()?))
        };
        self.tabs.iter().filter_map(excerpt).collect()
    }
}

/// The message of a new picture, if there is one: of a later generation, or after a move.
fn picture(tab: &mut Tab, excerpt: &mut Excerpt, board: Rect, generation: u64) -> Option<Vec<u8>> {
    let blocks = Blocks::in_view(tab.camera()?, board);
    if !tab.is_ready() || !blocks.are_cells() || !excerpt.covers(blocks.region) {
        return None;
    }
    let shown = tab.ahead.unwrap_or(0).max(excerpt.generation());
    excerpt.step_towards(generation.max(shown), blocks.region).ok()?;
    (tab.has_moved || excerpt.generation() > shown).then(|| {
        let rows = blocks.rows_of_cells(|rect, words| excerpt.read_rect(rect, words));
        tab.ahead = Some(excerpt.generation());
        tab.picture(blocks, rows, excerpt.generation())
    })
}
