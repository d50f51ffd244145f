//! What a GIF or a history must know before the run: how long it will be, and where the cells will go.
//! Where the plan does not tell, a copy of the universe makes a dry run.

use std::cell::OnceCell;
use std::ops::ControlFlow;

use bitlife_core::{Rect, Universe};
use bitlife_io::ErrorKind;
use bitlife_io::picture::{Frame, LiveArea};

use super::every::{Every, Schedule};
use super::plan::Plan;
use crate::caveat::Caveat;
use crate::error::{Error, Result};
use crate::output::Output;
use crate::region::{MOST_CELLS_IN_MOTION, MOST_CELLS_IN_STILL, Region, Scene};
use crate::simulation::Simulation;
use crate::simulation::local::Local;

/// The most cells of a history, over all its frames.
const MOST_HISTORY_CELLS: u128 = 1 << 40;

pub(super) struct Survey<'a> {
    plan: &'a Plan,
    simulation: &'a dyn Simulation,
    first: u64,
    /// The plan's last generation, and the one at which its fate will end it.
    last: u64,
    end: OnceCell<u64>,
}

pub(super) struct Animation {
    pub(super) schedule: Schedule,
    pub(super) frame: Frame,
    pub(super) caveats: Vec<Caveat>,
}

/// The size of a run's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HistoryShape {
    /// The number of samples.
    pub frames: u64,
    /// The cells of each.
    pub region: Rect,
}

impl<'a> Survey<'a> {
    pub(super) fn new(plan: &'a Plan, simulation: &'a dyn Simulation) -> Result<Self> {
        let first = simulation.board().generation();
        Ok(Self { plan, simulation, first, last: plan.goal.last(first)?, end: OnceCell::new() })
    }

    pub(super) fn animation(&self, output: &Output) -> Result<Animation> {
        let schedule = match self.plan.every {
            Every::Auto => Schedule::of_gif(self.first, self.end()?),
            every => Schedule::of_data(every, self.first),
        };
        let mut scene = Scene::default();
        let mut area = LiveArea::default();
        let grid = self.simulation.board().grid();
        if output.framing().depends_on_cells(grid) {
            let end = self.end()?;
            let mut credit = 0;
            self.dry_run(schedule, &mut |universe| {
                // A large pattern is searched for ships only in some of its pictures, and in the last.
                credit += MOST_CELLS_IN_MOTION;
                if universe.population() <= credit || universe.generation() == end {
                    scene = Scene::of(universe, output.region, MOST_CELLS_IN_STILL);
                    credit = 0;
                } else if !scene.has_far_ships() {
                    scene = Scene::of(universe, Region::All, 0);
                }
                area.include(scene.area);
                Ok(())
            })?;
        }
        let frame = output.framing().animation_frame(grid, || Ok(area))?;
        Ok(Animation { schedule, frame, caveats: scene.caveats(frame) })
    }

    /// A history is data, so by default it leaves out no ship.
    pub(super) fn history(&self, region: Region) -> Result<HistoryShape> {
        let (schedule, grid) =
            (Schedule::of_data(self.plan.every, self.first), self.simulation.board().grid());
        let frames = schedule.samples(self.end()?);
        let checked = |region: Rect| {
            let cells = (u128::from(region.width) * u128::from(region.height))
                .saturating_mul(frames.into());
            match cells <= MOST_HISTORY_CELLS {
                true => Ok(HistoryShape { frames, region }),
                false => Err(Error::LongHistory { frames, region }),
            }
        };
        if let Some(region) = region.on(grid)?.or(grid.bounds()) {
            return checked(region);
        }
        let mut area = LiveArea::default();
        self.dry_run(schedule, &mut |universe| {
            area.include(LiveArea::of(universe));
            checked(area.region(grid, 0)).map(drop)
        })?;
        checked(area.region(grid, 0))
    }

    /// The generation at which the run will end.
    fn end(&self) -> Result<u64> {
        if let Some(&end) = self.end.get().or(self.plan.until.is_none().then_some(&self.last)) {
            return Ok(end);
        }
        let Some(copy) = self.copy()? else { return Ok(self.last) };
        let interrupted = || self.simulation.interrupted();
        let mut copy = Local::new(copy, &interrupted);
        // The real run reports its own failures.
        if self.plan.start_search(&mut copy, self.last).is_ok() {
            _ = copy.advance(self.last - self.first, &mut |_, _| ControlFlow::Continue(()));
        }
        Ok(*self.end.get_or_init(|| copy.board().generation()))
    }

    /// Shows `visit` every sample. It ends early if it is interrupted, if the universe and its copy
    /// outgrow the memory limit, or where the real run will fail.
    fn dry_run(
        &self,
        schedule: Schedule,
        visit: &mut dyn FnMut(&Universe) -> Result<()>,
    ) -> Result<()> {
        let end = self.end()?;
        let Some(mut copy) = self.copy()? else { return Ok(()) };
        let watch = |_| match self.simulation.interrupted() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        visit(&copy)?;
        while copy.generation() < end && !self.simulation.interrupted() {
            let stride = schedule.after(copy.generation()).min(end) - copy.generation();
            let stepped = copy.step_watched(stride, watch);
            visit(&copy)?;
            if stepped.is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Boards on a GPU or a cluster have no copy. They are finite and wait for no fate, so they need none.
    fn copy(&self) -> Result<Option<Universe>> {
        let Some(universe) = self.simulation.board().as_universe() else { return Ok(None) };
        let used = universe.memory_used();
        let room = universe.options().get_max_memory().map(|limit| limit.saturating_sub(used));
        if room.is_some_and(|room| room < used) {
            let cause = "there is not enough memory for the copy of the pattern that finds the run's \
                         frame and length: give a region and the generations";
            return Err(Error::Io(ErrorKind::Limit(cause.into()).into()));
        }
        let mut copy = universe.try_clone()?;
        room.into_iter().try_for_each(|room| copy.set_max_memory(room))?;
        Ok(Some(copy))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use bitlife_core::Options;
    use bitlife_io::Reader;
    use bitlife_io::picture::Framing;

    use super::*;
    use crate::batch::plan::Goal;

    const GLIDER: &str = "bo$2bo$3o!";

    fn pattern(rle: &str) -> Universe {
        Reader::new().load(rle.as_bytes(), &Options::new()).unwrap().0
    }

    fn region(universe: &Universe, plan: Plan, interrupted: &dyn Fn() -> bool) -> Result<Rect> {
        let output = Output::new("a.gif").with_framing(Framing::new().scale("1".parse().unwrap()));
        let local = Local::new(universe.clone(), interrupted);
        Ok(Survey::new(&plan, &local)?.animation(&output)?.frame.region())
    }

    #[test]
    fn the_frame_of_a_run_holds_every_picture_and_no_more() {
        // A row of ten grows, then shrinks, so its first and last pictures are not enough.
        for (rle, generations, every) in
            [(GLIDER, 41, 7), ("10o!", 17, 1), ("10o!", 17, 100), ("10o!", 0, 1)]
        {
            let mut universe = pattern(rle);
            let mut plan = Plan::new(Goal::Advance(generations));
            plan.every = Every::Linear(every.try_into().unwrap());
            let history =
                plan.history_shape(&Local::new(universe.clone(), &|| false), Region::Main);
            let found = region(&universe, plan, &|| false).unwrap();
            let (mut expected, mut frames) = (universe.bounding_box().unwrap(), 1);
            while universe.generation() < generations {
                universe.step(every.min(generations - universe.generation())).unwrap();
                (expected, frames) = (expected.union(universe.bounding_box().unwrap()), frames + 1);
            }
            assert_eq!(
                (found, history.unwrap()),
                (expected, HistoryShape { frames, region: expected })
            );
        }
    }

    #[test]
    fn an_endless_dry_run_ends_at_a_cycle_or_an_interruption_and_needs_memory() {
        let every = Every::Linear(1.try_into().unwrap());
        let (mut glider, endless) =
            (pattern(GLIDER), || Plan { every, ..Plan::new(Goal::Unlimited) });
        let until_cycle = Plan { until: Some(bitlife_census::Until::Cycle), ..endless() };
        assert_eq!(region(&glider, until_cycle, &|| false).unwrap(), Rect::new(0, 0, 4, 4));

        let asked_before = Cell::new(false);
        let after_one_step = || asked_before.replace(true);
        assert_eq!(region(&glider, endless(), &after_one_step).unwrap(), Rect::new(0, 0, 3, 4));

        glider.set_max_memory(glider.memory_used()).unwrap();
        let error = region(&glider, endless(), &|| false).unwrap_err();
        assert!(error.root().to_string().contains("region"));
    }
}
