//! How fast the viewer plays.

use std::fmt;
use std::time::Duration;

/// The most pictures shown in a second.
const PICTURES_PER_SECOND: u64 = 32;
/// The highest speed, as a power of two.
const FASTEST: u32 = 60;

/// A power of two of generations per second, or as many as the machine can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Speed {
    power: u32,
    flat_out: bool,
}

impl Default for Speed {
    fn default() -> Self {
        Self { power: 4, flat_out: false }
    }
}

impl Speed {
    pub(super) fn faster(self) -> Self {
        Self { power: (self.power + 1).min(FASTEST), ..self }
    }

    pub(super) fn slower(self) -> Self {
        Self { power: self.power.saturating_sub(1), flat_out: false }
    }

    /// The maximum, or from there the speed that it was before.
    pub(super) fn toggled(self) -> Self {
        Self { flat_out: !self.flat_out, ..self }
    }

    /// The most generations from one picture to the next, after so many in all.
    pub(super) fn stride(self, made: u64) -> u64 {
        let stride = (1_u64 << self.power).div_ceil(PICTURES_PER_SECOND);
        // A regular pattern skips ahead at no cost, and would run out of generations at once.
        // This way the generation doubles in about two seconds.
        let most = (made / 128).next_power_of_two().max(1 << 20);
        if self.flat_out { most.max(stride) } else { stride }
    }

    /// The least time from one picture to the next.
    pub(super) fn interval(self) -> Duration {
        let per_second = if self.flat_out { u64::MAX } else { 1 << self.power };
        Duration::from_secs(1) / per_second.min(PICTURES_PER_SECOND) as u32
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.power {
            _ if self.flat_out => f.write_str("max"),
            power @ 20.. => write!(f, "2^{power}/s"),
            power => write!(f, "{}/s", crate::human::count(1_u64 << power)),
        }
    }
}
