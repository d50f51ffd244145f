//! One page's camera, and the pictures that it gets.

use std::num::NonZeroU32;

use bitlife_core::{Engine, Rect, Universe};
use bitlife_io::picture::Scale;
use bitlife_run::{Camera, Controller, Follow};
use serde_json::{Value, json};

use super::share::TimeShare;
use super::status;
use crate::error::{Error, Result};
use crate::protocol::message;
use crate::protocol::picture::Blocks;
use crate::protocol::request::{Fit, Move};
use crate::protocol::text::{Point, Text};

/// The pictures that may be on their way to a page. A slower page just gets fewer.
const MOST_IN_FLIGHT: u8 = 2;

/// While a dense board runs, a picture of more cells than this is an estimate.
const MOST_COUNTED_CELLS: u128 = 1 << 29;

/// The limits on a window's side, and on a cell's, in the screen's pixels.
const MAX_WINDOW_SIDE: u32 = 8192;
const MAX_CELL_PIXELS: u32 = 256;

/// A cell's side in CSS pixels: the most that fitting chooses, and that of a crowded board's first view.
const FITTED_CELL: f64 = 16.0;
const CROWDED_CELL: f64 = 3.0;

/// A board with at least one live cell in this many is crowded.
const CROWDED_CELLS_PER_LIVE: u128 = 50;

/// Fitting leaves the pattern's side divided by this free around it.
const MARGIN_DIVISOR: u64 = 12;

#[derive(Debug, Default)]
pub(super) struct Tab {
    /// There is none until the page has told its size.
    view: Option<View>,
    serial: u64,
    in_flight: u8,
    /// The board that the page knows of, and the revision of its last picture.
    board: Option<u64>,
    revision: u64,
    /// Whether the user has moved the camera since that picture.
    pub(super) has_moved: bool,
    /// The generation of that picture, if it came from an excerpt. A step that ends early leaves the
    /// board behind it, and the next pictures then wait, so that time does not run backwards.
    pub(super) ahead: Option<u64>,
    is_estimate: bool,
    share: TimeShare<5>,
    /// The last that the page was sent.
    pub(super) status: Value,
    /// The pattern that the user is about to place.
    pub(super) held: Option<Universe>,
}

#[derive(Debug)]
struct View {
    camera: Camera,
    follow: Follow,
    /// The screen's pixels in one of CSS.
    ratio: f64,
}

impl Tab {
    pub(super) fn is_ready(&self) -> bool {
        self.view.is_some() && self.in_flight < MOST_IN_FLIGHT
    }

    pub(super) fn note_drawn(&mut self) {
        self.in_flight = self.in_flight.saturating_sub(1);
    }

    pub(super) fn camera(&self) -> Option<&Camera> {
        self.view.as_ref().map(|view| &view.camera)
    }

    pub(super) fn move_camera(&mut self, serial: u64, to: Move) {
        (self.serial, self.has_moved) = (serial, true);
        match (to, &mut self.view) {
            (Move::Resize { width, height, ratio }, view) => {
                let (window, ratio) = (
                    (width.min(MAX_WINDOW_SIDE), height.min(MAX_WINDOW_SIDE)),
                    ratio.clamp(0.25, 8.0),
                );
                let camera = Camera::new(window, (FITTED_CELL * ratio) as u32);
                view.get_or_insert(View { camera, follow: Follow::Off, ratio })
                    .camera
                    .resize(window);
            }
            (Move::Look { at, scale: Text(scale) }, Some(view)) => {
                let scale = if scale.pixels_per_cell() > MAX_CELL_PIXELS {
                    enlarged(MAX_CELL_PIXELS)
                } else {
                    scale
                };
                view.camera.look_at(at.cell(), scale);
                view.follow = if view.follow == Follow::On { Follow::On } else { Follow::Off };
            }
            (Move::Follow, Some(view)) => view.follow = Follow::On,
            (Move::Stay, Some(view)) => view.follow = Follow::Off,
            (_, None) => {}
        }
    }

    pub(super) fn fit(&mut self, serial: u64, what: Fit, universe: &Universe) -> Result<()> {
        (self.serial, self.has_moved) = (serial, true);
        let Some(view) = &mut self.view else { return Ok(()) };
        let board = universe.grid().bounds();
        let cells = match what {
            Fit::Board if board.is_some() => board,
            _ => universe.bounding_box().or(board),
        };
        view.camera.fit(with_margin(cells.ok_or(Error::NoCells)?));
        if view.follow != Follow::On || cells == board {
            view.follow = Follow::Off;
        }
        Ok(())
    }

    /// Sends the board's origin and a picture, if they have changed.
    pub(super) fn show(&mut self, controller: &Controller, send: &dyn Fn(Vec<u8>)) -> Result<()> {
        let (Some(view), universe) = (&mut self.view, controller.universe()) else { return Ok(()) };
        if self.board.replace(controller.board_number()) != Some(controller.board_number()) {
            view.show_first(universe);
            self.has_moved = true;
            send(message(&status::origin(controller), Vec::new()));
        }
        let is_behind =
            controller.player().is_playing() && self.ahead >= Some(universe.generation());
        let is_running = controller.player().is_playing() || controller.player().goal().is_some();
        let is_stale = self.revision != controller.revision() || self.is_estimate && !is_running;
        let is_due = is_stale && self.share.allows(controller);
        if !self.has_moved && (is_behind || !is_due) {
            return Ok(());
        }
        (self.revision, self.has_moved, self.ahead) = (controller.revision(), false, None);
        let (blocks, rows) = self.share.spend(|| {
            view.follow.update(&mut view.camera, universe);
            let blocks = Blocks::in_view(&view.camera, universe.grid().extent());
            self.is_estimate = is_running
                && universe.engine() == Engine::Dense
                && blocks.cells() > MOST_COUNTED_CELLS;
            match self.is_estimate {
                true => (blocks, blocks.estimated_rows(universe, MOST_COUNTED_CELLS / 4)),
                false => (blocks, blocks.rows(universe)),
            }
        });
        send(self.picture(blocks, rows?, universe.generation()));
        Ok(())
    }

    /// The message of a picture, which then counts as on its way.
    pub(super) fn picture(&mut self, blocks: Blocks, rows: Vec<u8>, generation: u64) -> Vec<u8> {
        (self.in_flight, self.has_moved) = (self.in_flight + 1, false);
        let camera = self.view.as_ref().map(|View { camera, follow, .. }| {
            json!({
                "serial": self.serial,
                "at": Point::from(camera.center()),
                "pixels": camera.scale().pixels_per_cell(),
                "cells": Text(camera.scale().cells_per_pixel()),
                "following": *follow == Follow::On,
            })
        });
        let header = json!({ "type": "picture", "generation": Text(generation), "blocks": blocks.header(), "camera": camera });
        message(&header, rows)
    }
}

impl View {
    /// Shows a crowded board cell by cell, and any other whole.
    fn show_first(&mut self, universe: &Universe) {
        let (board, live) = (universe.grid().bounds(), universe.bounding_box());
        let crowded = enlarged((CROWDED_CELL * self.ratio).round() as u32);
        self.camera.fit(with_margin(board.unwrap_or(Rect::centered(1, 1))));
        if board.is_none() || self.camera.scale().pixels_per_cell() < crowded.pixels_per_cell() {
            let cells = live.unwrap_or(Rect::centered(1, 1));
            self.camera.fit(with_margin(cells));
            let area = u128::from(cells.width) * u128::from(cells.height);
            if self.camera.scale().pixels_per_cell() < crowded.pixels_per_cell()
                && universe.exact_population() > area / CROWDED_CELLS_PER_LIVE
            {
                self.camera.look_at(cells.center(), crowded);
            }
        }
        self.follow = Follow::initial(&self.camera, universe);
    }
}

fn with_margin(cells: Rect) -> Rect {
    let margin = cells.width.min(cells.height).div_ceil(MARGIN_DIVISOR);
    let (x, y) = (cells.x - margin as i64, cells.y - margin as i64);
    Rect::new(x, y, cells.width + 2 * margin, cells.height + 2 * margin)
}

fn enlarged(pixels: u32) -> Scale {
    Scale::enlarged(NonZeroU32::new(pixels).unwrap_or(NonZeroU32::MIN))
}
