//! Chooses the frame of a GIF, which must hold the live cells of every picture.
//!
//! On an infinite grid that depends on where the cells will go, so the run loop first makes a dry
//! run on a copy of the universe.

use std::time::Duration;

use bitlife_io::ErrorKind;
use bitlife_io::picture::{Frame, LiveArea};

use super::plan::Plan;
use super::recorder::Recorder;
use super::runner::Runner;
use crate::destination::Destination;
use crate::error::{During, Result};
use crate::output::{Output, OutputKind};
use crate::simulation::Simulation;
use crate::simulation::local::Local;

/// The frame and the destination of each GIF of a plan that runs to generation `last`.
pub(super) fn frames<'a>(
    plan: &'a Plan,
    simulation: &dyn Simulation,
    last: u64,
) -> Result<Vec<(Frame, &'a Destination)>> {
    let gifs = plan.outputs.iter().filter(|output| output.kind() == OutputKind::Gif);
    gifs.map(|Output { framing, destination, .. }| {
        let frame =
            framing.animation_frame(simulation.board().grid(), || dry_run(plan, simulation, last));
        Ok((frame.during(|| destination.task())?, destination))
    })
    .collect()
}

/// The area that holds the live cells of every sample. The dry run ends early if it is interrupted,
/// if the universe and its copy outgrow the memory limit, or where the real run will fail.
fn dry_run(plan: &Plan, simulation: &dyn Simulation, last: u64) -> bitlife_io::Result<LiveArea> {
    let mut area = LiveArea::of(simulation.board());
    // Boards on a GPU or a cluster are finite, so their frames never need a dry run.
    let Some(universe) = simulation.board().as_universe() else { return Ok(area) };
    let used = universe.memory_used();
    let room = universe.options().get_max_memory().map(|limit| limit.saturating_sub(used));
    if room.is_some_and(|room| room < used) {
        let cause = "there is not enough memory for the copy of the pattern that finds the \
                     animation's frame: give a region";
        return Err(ErrorKind::Limit(cause.into()).into());
    }
    let mut copy = universe.try_clone()?;
    if let Some(room) = room {
        copy.set_max_memory(room)?;
    }
    let interrupted = || simulation.interrupted();
    let mut copy = Local::new(copy, &interrupted);
    // The real run reports its own failures.
    if plan.start_search(&mut copy, last).is_err() {
        return Ok(area);
    }
    let mut runner = Runner {
        plan: &Plan { every: plan.every, ..Plan::new(plan.goal) },
        simulation: &mut copy,
        comments: &[],
        on_event: &mut |_| {},
        recorder: Recorder::for_live_area(&mut area),
        edge: None,
        stepping: Duration::ZERO,
        checkpointed: None,
    };
    let _ = runner.run_to(last);
    runner.save();
    Ok(area)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use bitlife_core::{Options, Rect, Universe};
    use bitlife_io::Reader;
    use bitlife_io::picture::Framing;

    use super::*;
    use crate::batch::plan::Goal;

    const GLIDER: &str = "bo$2bo$3o!";

    fn pattern(rle: &str) -> Universe {
        Reader::new().load(rle.as_bytes(), &Options::new()).unwrap().0
    }

    fn region(universe: &Universe, mut plan: Plan, interrupted: &dyn Fn() -> bool) -> Result<Rect> {
        let framing = Framing::new().scale("1".parse().unwrap());
        plan.outputs.push(Output::new("a.gif").with_framing(framing));
        let local = Local::new(universe.clone(), interrupted);
        Ok(frames(&plan, &local, plan.goal.last(0)?)?[0].0.region())
    }

    #[test]
    fn the_frame_of_a_run_holds_every_picture_and_no_more() {
        // A row of ten grows, then shrinks, so its first and last pictures are not enough.
        for (rle, generations, every) in
            [(GLIDER, 41, 7), ("10o!", 17, 1), ("10o!", 17, 100), ("10o!", 0, 1)]
        {
            let mut universe = pattern(rle);
            let mut plan = Plan::new(Goal::Advance(generations));
            plan.every = every.try_into().unwrap();
            let found = region(&universe, plan, &|| false).unwrap();
            let mut expected = universe.bounding_box().unwrap();
            while universe.generation() < generations {
                universe.step(every.min(generations - universe.generation())).unwrap();
                expected = expected.union(universe.bounding_box().unwrap());
            }
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn an_endless_dry_run_ends_at_a_cycle_or_an_interruption_and_needs_memory() {
        let (mut glider, endless) = (pattern(GLIDER), || Plan::new(Goal::Unlimited));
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
