//! Choosing a back end: by what this CPU can run, or by its name.

use std::str::FromStr;

use crate::circuit::Probe;
use crate::simd::Cpu;
use crate::{Backend, Error};

impl Backend {
    /// The fastest back end that this CPU can run.
    pub fn best() -> Self {
        Cpu::best().backend()
    }

    /// The back ends that this CPU can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|backend| backend.is_available())
    }

    /// Whether this CPU can run the back end.
    pub fn is_available(self) -> bool {
        Cpu::detect(self).is_some()
    }

    /// Runs nothing but logic gates on registers, for about a nanosecond in each round, and returns
    /// the cell updates that so many gates make under Conway's rule. Divided by the time that it
    /// took, that is the speed which the dense engine cannot pass on this thread.
    ///
    /// # Errors
    /// [`Error::UnsupportedBackend`].
    pub fn run_gates(self, rounds: u64) -> Result<f64, Error> {
        Ok(Cpu::detect(self).ok_or(Error::UnsupportedBackend(self))?.call(Probe(rounds)))
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.replace('-', "");
        let found =
            Self::ALL.into_iter().find(|backend| backend.name().eq_ignore_ascii_case(&name));
        found.ok_or_else(|| Error::UnknownBackend(text.to_owned()))
    }
}
