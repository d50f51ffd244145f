//! How fast a run is played.

use std::time::Duration;

/// The most pictures shown in a second.
const PICTURES_PER_SECOND: u64 = 32;
/// The highest speed, as a power of two.
const FASTEST: u32 = 60;

/// A power of two of generations per second, or as many as the machine can do. The default
/// is 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed {
    power: u32,
    flat_out: bool,
}

impl Default for Speed {
    fn default() -> Self {
        Self { power: 4, flat_out: false }
    }
}

impl Speed {
    /// Twice as fast, up to 2⁶⁰.
    #[must_use]
    pub fn faster(self) -> Self {
        Self { power: (self.power + 1).min(FASTEST), ..self }
    }

    /// Half as fast, down to 1.
    #[must_use]
    pub fn slower(self) -> Self {
        Self { power: self.power.saturating_sub(1), flat_out: false }
    }

    /// The maximum, or from there the speed that it was before.
    #[must_use]
    pub fn toggled(self) -> Self {
        Self { flat_out: !self.flat_out, ..self }
    }

    /// The generations per second, or none at the maximum.
    pub fn per_second(self) -> Option<u64> {
        (!self.flat_out).then_some(1 << self.power)
    }

    /// The most generations from one picture to the next, after so many in all.
    pub(crate) fn stride(self, made: u64) -> u64 {
        let stride = (1_u64 << self.power).div_ceil(PICTURES_PER_SECOND);
        // A regular pattern skips ahead at no cost, and would run out of generations at once.
        // This way the generation doubles in about two seconds.
        let most = (made / 128).next_power_of_two().max(1 << 20);
        if self.flat_out { most.max(stride) } else { stride }
    }

    /// The least time from one picture to the next.
    pub(crate) fn interval(self) -> Duration {
        let per_second = self.per_second().unwrap_or(u64::MAX);
        Duration::from_secs(1) / per_second.min(PICTURES_PER_SECOND) as u32
    }
}
