//! When a playing board steps next, and by how many generations.

use std::time::Duration;

use web_time::Instant;

use super::speed::Speed;

/// A step and its picture should take this long, so that there are over 30 in a second. The picture
/// counts for at most half.
const PERIOD: Duration = Duration::from_millis(30);

/// The dense engine is at its fastest from this many generations on, so no step is cut shorter.
const PASS: u64 = 32;

/// A step may be this many times as long as the last.
const MOST_GROWTH: f64 = 4.0;

/// A board that has fallen behind makes up for at most this many pictures in one step.
const MOST_MISSED: u32 = 8;

/// The rate is measured over at least this long.
const RATE_WINDOW: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Pace {
    speed: Speed,
    pub(super) next_step: Instant,
    /// The generations that fit the period.
    fitting: u64,
    /// How long the last step was held up after the end of the one before.
    gap: Duration,
    ended: Instant,
    /// The time and the generation at which the current measurement of the rate began.
    since: Option<(Instant, u64)>,
    /// Generations per second, as measured.
    pub(super) rate: f64,
}

impl Pace {
    pub(super) fn new(speed: Speed, first_step: Duration, rate: f64) -> Self {
        let (now, gap) = (Instant::now(), Duration::ZERO);
        Self {
            speed,
            next_step: now + first_step,
            fitting: PASS,
            gap,
            ended: now,
            since: None,
            rate,
        }
    }

    /// Begins to measure anew, after a jump to another board or generation.
    pub(super) fn reset(&mut self) {
        (self.fitting, self.since) = (PASS, None);
    }

    /// The generations of the step that is due, after `elapsed` generations of play. HashLife's time
    /// says little about its step's length, so a tree gets all that the speed asks for.
    pub(super) fn take_step(&mut self, elapsed: u64, is_tree: bool) -> u64 {
        let (now, interval, stride) =
            (Instant::now(), self.speed.interval(), self.speed.stride(elapsed));
        self.gap = (now - self.ended.max(self.next_step)).min(PERIOD / 2);
        let missed = (now - self.next_step).div_duration_f64(interval) as u32;
        let pictures = if is_tree { 1 } else { 1 + missed.min(MOST_MISSED) };
        let due = stride.saturating_mul(pictures.into());
        let wanted = if is_tree { due } else { due.min(self.fitting) };
        let is_behind = wanted < due || missed > MOST_MISSED;
        self.next_step =
            if is_behind { now } else { now.max(self.next_step + interval * pictures) };
        wanted
    }

    /// Learns from a step of `generations` that has reached `generation`.
    pub(super) fn note_step(&mut self, generations: u64, took: Duration, generation: u64) {
        let fitting = (generations as f64
            * (PERIOD - self.gap).div_duration_f64(took).min(MOST_GROWTH))
            as u64;
        self.fitting = (fitting - fitting % PASS).max(PASS);
        let now = Instant::now();
        self.ended = now;
        let (opened, first) = *self.since.get_or_insert((now, generation));
        if now - opened >= RATE_WINDOW {
            self.rate = generation.saturating_sub(first) as f64 / (now - opened).as_secs_f64();
            self.since = Some((now, generation));
        }
    }
}
