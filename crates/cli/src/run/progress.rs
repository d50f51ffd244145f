//! The progress of a run: its rate and the time left.

use std::time::{Duration, Instant};

use bitlife_core::{Engine, Grid};
use bitlife_io::with_commas;
use bitlife_run::ProgressEstimator;

use crate::messages::human;
use crate::messages::progress_bar::{self, ProgressBar};

/// A run that ends sooner never shows a bar.
const DELAY: Duration = Duration::from_millis(300);
const REFRESH: Duration = Duration::from_millis(200);
/// The rate is averaged over about this long, since a board's speed changes as it settles.
const AVERAGING_SECONDS: f64 = 3.0;

#[derive(Debug)]
pub(crate) struct Progress {
    first: u64,
    last: Option<u64>,
    cells: Option<f64>,
    /// When to draw next.
    due: Instant,
    previous: (Instant, u64),
    per_second: Option<f64>,
    estimator: ProgressEstimator,
    began: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new(first: u64, last: Option<u64>, grid: Grid) -> Self {
        let now = Instant::now();
        Self {
            first,
            last,
            cells: human::area(grid),
            due: now + DELAY,
            previous: (now, first),
            per_second: None,
            estimator: ProgressEstimator::default(),
            began: now,
            bar: ProgressBar::new(),
        }
    }

    pub(crate) fn update(&mut self, generation: u64, engine: Engine) {
        let Some(bar) = &self.bar else { return };
        let now = Instant::now();
        if now < self.due {
            return;
        }
        self.due = now + REFRESH;
        let (then, earlier) = std::mem::replace(&mut self.previous, (now, generation));
        let seconds = (now - then).as_secs_f64();
        let latest = (generation - earlier) as f64 / seconds;
        let weight = (seconds / AVERAGING_SECONDS).min(1.0);
        let per_second = self.per_second.map_or(latest, |old| old + (latest - old) * weight);
        self.per_second = Some(per_second);

        let (elapsed, done) = ((now - self.began).as_secs_f64(), generation - self.first);
        self.estimator.record(elapsed, done);
        let estimate = self.last.map(|last| match engine {
            Engine::HashLife => {
                let share = self.estimator.fraction_done(last - self.first);
                (share, elapsed / share - elapsed)
            }
            _ => {
                (done as f64 / (last - self.first) as f64, (last - generation) as f64 / per_second)
            }
        });
        let message = self.message(generation, per_second, estimate.map(|(_, seconds)| seconds));
        let start = estimate.map(|(share, _)| {
            format!("{} {:>3.0}% ", progress_bar::bar(share, 20), 100.0 * share.clamp(0.0, 1.0))
        });
        bar.draw(&(start.unwrap_or_default() + &message));
    }

    fn message(&self, generation: u64, per_second: f64, seconds_left: Option<f64>) -> String {
        let rate = match self.cells {
            Some(cells) => format!("{} cells/s", human::rate(cells * per_second)),
            None => format!("{} generations/s", human::rate(per_second)),
        };
        let left = match seconds_left
            .and_then(|seconds| Duration::try_from_secs_f64(seconds.ceil()).ok())
        {
            Some(time) if time.as_secs() < 60 => format!(", {} s left", time.as_secs()),
            Some(time) => format!(", {} left", human::duration(time)),
            None => String::new(),
        };
        format!("generation {}, {rate}{left}", with_commas(generation))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_has_the_rate_and_the_time_left() {
        let board = Progress::new(0, Some(3000), Grid::torus(1000, 1000).unwrap());
        assert_eq!(
            board.message(1000, 10.0, Some(200.0)),
            "generation 1,000, 10.0 M cells/s, 3 min 20 s left"
        );
        let plane = Progress::new(0, None, Grid::INFINITE);
        assert_eq!(plane.message(5, 2500.0, None), "generation 5, 2.50 k generations/s");
    }
}
