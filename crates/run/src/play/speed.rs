//! How fast a run is played.

use std::time::Duration;

/// The most pictures shown in a second.
const PICTURES_PER_SECOND: u64 = 32;
/// The highest speed, as a power of two.
const MAX_POWER: u32 = 60;

/// A speed in generations per second: a power of two, or the maximum that the machine can do. The
/// default is 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed {
    power: u32,
    is_max: bool,
}

impl Default for Speed {
    fn default() -> Self {
        Self { power: 4, is_max: false }
    }
}

impl Speed {
    /// As fast as the machine can.
    pub const MAX: Self = Self { power: 4, is_max: true };

    /// The speed of 2 to this power generations per second, up to 2⁶⁰.
    pub fn of_power(power: u32) -> Self {
        Self { power: power.min(MAX_POWER), is_max: false }
    }

    /// Twice as fast, up to 2⁶⁰.
    #[must_use]
    pub fn faster(self) -> Self {
        Self { power: (self.power + 1).min(MAX_POWER), ..self }
    }

    /// Half as fast, down to 1.
    #[must_use]
    pub fn slower(self) -> Self {
        Self { power: self.power.saturating_sub(1), is_max: false }
    }

    /// Switches to the maximum speed, or from the maximum back to the previous speed.
    #[must_use]
    pub fn toggle_max(self) -> Self {
        Self { is_max: !self.is_max, ..self }
    }

    /// The generations per second, or none at the maximum.
    pub fn per_second(self) -> Option<u64> {
        (!self.is_max).then_some(1 << self.power)
    }

    /// The most generations from one picture to the next, after `elapsed` generations of play.
    pub(super) fn stride(self, elapsed: u64) -> u64 {
        let stride = (1_u64 << self.power).div_ceil(PICTURES_PER_SECOND);
        // A regular pattern can skip ahead at no cost, and would reach the last possible generation
        // at once. With this limit, the generation number doubles about every two seconds.
        let most = (elapsed / 128).next_power_of_two().max(1 << 20);
        if self.is_max { most.max(stride) } else { stride }
    }

    /// The least time from one picture to the next.
    pub(super) fn interval(self) -> Duration {
        let per_second = self.per_second().unwrap_or(u64::MAX);
        Duration::from_secs(1) / per_second.min(PICTURES_PER_SECOND) as u32
    }
}
