//! What each command does.

use std::cell::Cell;
use std::time::Duration;

use bitlife_core::{Engine, Grid, Orientation, Paste, Rect, Soup, Topology, Universe};
use bitlife_run::{Speed, Start};
use serde_json::json;
use web_time::Instant;

use super::{Link, Reply, Session, TabId, files, objects};
use crate::error::{Error, Result};
use crate::protocol::message;
use crate::protocol::picture::Blocks;
use crate::protocol::request::{Command, File, NewBoard, NewSoup};
use crate::protocol::text::{Area, RuleText, Text};

/// The picture of a held pattern has at most this many blocks to a side.
const HELD_BLOCKS: u64 = 1024;

/// The time between two reports of progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

impl Session {
    pub(super) fn carry_out(
        &mut self,
        id: TabId,
        command: Command,
        payload: Vec<u8>,
        link: &dyn Link,
    ) -> Result<Reply> {
        let (controller, tab) = (&mut self.controller, self.tabs.entry(id).or_default());
        // The user has not asked for what the browser keeps, and so hears nothing of it.
        let reported = (!matches!(command, Command::Keep(_))).then(Instant::now);
        let work = Work { link, tab: id, reported: reported.into() };
        let stopped = &|| link.is_stopped(id);
        match command {
            Command::Next => tab.note_drawn(),
            Command::Move { serial, to } => tab.move_camera(serial, to),
            Command::Fit { serial, what } => tab.fit(serial, what, controller.caught_up()?)?,

            Command::Play => controller.play(self.speed),
            Command::Pause | Command::Stop => {
                self.plays_when_seen = false;
                controller.pause();
            }
            Command::Speed(power) => {
                self.speed = power.map_or(Speed::MAX, Speed::of_power);
                if controller.player().is_playing() {
                    controller.play(self.speed);
                }
            }
            Command::Step => {
                controller.pause();
                controller.step();
            }
            Command::StepBack => {
                controller.pause();
                controller.step_back()?;
            }
            Command::Restart => controller.restart()?,
            Command::GoTo(Text(generation)) => controller.go_to(generation)?,

            Command::BeginStroke { at, pen } => {
                controller.pause();
                controller.begin_stroke(at.cell(), pen)?;
            }
            Command::DrawTo(at) => controller.draw_to(at.cell())?,
            Command::Clear(area) => controller.clear(area.rect())?,
            Command::Turn { area, how: Text(how) } => {
                return Ok(json!(Area::from(controller.turn(area.rect(), how)?)).into());
            }
            Command::Rule(Text(RuleText(rule, grid))) => {
                controller.set_rule(rule, grid.unwrap_or(controller.universe().grid()))?;
            }
            Command::Undo => controller.undo()?,
            Command::Redo => controller.redo()?,

            Command::Copy(area) => return files::copy(controller, area.map(Area::rect), &work),
            Command::Hold(file) => {
                tab.held = None;
                let options = controller.spare_options().engine(Engine::Auto);
                return describe(
                    tab.held.insert(files::start(file, payload).load_until(&options, stopped)?.0),
                );
            }
            Command::TurnHeld(Text(how)) => {
                let turned = turn(tab.held.as_ref().ok_or(Error::NoCells)?, how)?;
                return describe(tab.held.insert(turned));
            }
            Command::Lift(area) => {
                controller.pause();
                tab.held = None;
                return describe(tab.held.insert(controller.copy_of(area.rect())?));
            }
            Command::Place { at, from } => {
                let held = tab.held.as_ref().ok_or(Error::NoCells)?;
                match from {
                    Some(from) => controller.relocate(from.rect(), held, at.cell())?,
                    None => controller.paste(held, at.cell())?,
                }
                tab.held = None;
            }

            Command::Open(file) => controller.load(files::start(file, payload), stopped)?,
            Command::Soup(soup) => {
                controller.load(soup_start(&soup, controller.universe())?, stopped)?
            }
            Command::Empty(board) => {
                controller.load(
                    Start::empty(
                        grid_of(&board)?,
                        Some(controller.universe().rule().with_literal_b0()),
                    ),
                    stopped,
                )?;
                controller.pause();
            }
            Command::Save(Text(format)) => return files::save(controller, format, &work),
            Command::Keep(moment) => return files::keep(controller, moment, &work),
            Command::Resume => controller.resume(&files::start(File::default(), payload))?,
            Command::SavePicture { theme: Text(theme), lines } => {
                let camera = tab.camera().ok_or(Error::OutOfView)?;
                return files::save_picture(controller, camera, (theme, lines), &work);
            }

            Command::Library => return objects::library(),
            Command::LiveArea => {
                return Ok(json!(Area::from(
                    controller.caught_up()?.bounding_box().ok_or(Error::NoCells)?
                ))
                .into());
            }
            Command::Identify(area) => {
                return objects::identify(controller, area.map(Area::rect), &work);
            }
            Command::Census(when) => return objects::census(controller, when, &work),
        }
        Ok(Reply::default())
    }
}

/// Long work for one page, which hears of its progress and can stop it.
pub(super) struct Work<'a> {
    link: &'a dyn Link,
    tab: TabId,
    reported: Cell<Option<Instant>>,
}

/// What a report of progress counts.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Unit {
    Bytes,
    Generations,
}

impl Work<'_> {
    pub(super) fn is_stopped(&self) -> bool {
        self.link.is_stopped(self.tab)
    }

    pub(super) fn is_congested(&self) -> bool {
        self.link.is_congested(self.tab)
    }

    pub(super) fn report(&self, done: u64, unit: Unit) {
        if self.reported.get().is_some_and(|last| last.elapsed() >= PROGRESS_INTERVAL) {
            self.reported.set(Some(Instant::now()));
            let progress = json!({ "type": "progress", "done": Text(done), "unit": unit });
            self.link.send(self.tab, message(&progress, Vec::new()));
        }
    }
}

fn grid_of(
    &NewBoard { width: Text(width), height: Text(height), topology }: &NewBoard,
) -> Result<Grid> {
    // A soup on the infinite plane has the same limit on its size as any other.
    let finite = if topology == Topology::Infinite { Topology::Bounded } else { topology };
    Ok(Grid::new(finite, width.get(), height.get())?.with_topology(topology)?)
}

fn soup_start(NewSoup { board, density, seed }: &NewSoup, present: &Universe) -> Result<Start> {
    let (grid, area) = (grid_of(board)?, Rect::centered(board.width.0.get(), board.height.0.get()));
    Ok(Start::soup(
        Soup::new(seed.0).with_density(*density)?,
        area,
        grid,
        present.rule().with_literal_b0(),
    ))
}

fn turn(pattern: &Universe, how: Orientation) -> Result<Universe> {
    let mut turned = Universe::with_options(Grid::INFINITE, pattern.rule(), pattern.options())?;
    turned.paste(pattern, Paste::at(0, 0).orientation(how))?;
    Ok(turned)
}

fn describe(held: &Universe) -> Result<Reply> {
    let blocks = Blocks::covering(held.bounding_box().ok_or(Error::NoCells)?, HELD_BLOCKS);
    Ok(Reply {
        value: json!({ "blocks": blocks.header(), "rule": Text(held.rule()) }),
        payload: blocks.rows(held)?,
    })
}
