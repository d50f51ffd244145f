//! How fast the viewer plays.

use std::fmt;
use std::time::Duration;

/// The most pictures shown in a second.
const PICTURES_PER_SECOND: u64 = 32;
/// The step past 2⁶⁰ generations a second, at which there is no waiting at all.
const FLAT_OUT: u32 = 61;

/// A power of two of generations per second, or as many as the machine can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Speed(u32);

impl Default for Speed {
    fn default() -> Self {
        Self(4)
    }
}

impl Speed {
    pub(super) const MAX: Self = Self(FLAT_OUT);

    pub(super) fn faster(self) -> Self {
        Self((self.0 + 1).min(FLAT_OUT))
    }

    pub(super) fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// The most generations from one picture to the next, after so many in all.
    pub(super) fn stride(self, made: u64) -> u64 {
        match self {
            // A regular pattern skips ahead at no cost, and would run out of generations at once.
            // This way the generation doubles in about two seconds.
            Self::MAX => (made / 128).next_power_of_two().max(1 << 20),
            _ => (1_u64 << self.0).div_ceil(PICTURES_PER_SECOND),
        }
    }

    /// The least time from one picture to the next.
    pub(super) fn interval(self) -> Duration {
        Duration::from_secs(1) / (1 << self.0).min(PICTURES_PER_SECOND) as u32
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MAX => f.write_str("max"),
            Self(power @ 20..) => write!(f, "2^{power}/s"),
            _ => write!(f, "{}/s", crate::human::count(1_u64 << self.0)),
        }
    }
}
