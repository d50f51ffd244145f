//! The instruction sets: their names, and which of them this CPU can run.

use std::fmt;
use std::str::FromStr;

use super::Cpu;
use crate::Error;
use crate::circuit::Probe;

/// An instruction set that the engines can run on. All give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// For any CPU: plain Rust, which is SSE2 on x86-64.
    Portable,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors and three-input gates on x86-64 (AVX-512 F, BW, DQ and VL).
    Avx512,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
    /// 128-bit vectors in WebAssembly.
    Simd128,
}

impl Backend {
    /// The fastest comes first.
    pub(crate) const ALL: [Self; 5] =
        [Self::Avx512, Self::Avx2, Self::Neon, Self::Simd128, Self::Portable];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }
}

/// The name in lower case.
impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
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
    /// the cell updates that this many gates make under Conway's rule. Divided by the time that it
    /// took, that is the speed which the dense engine cannot pass on this thread.
    ///
    /// # Errors
    /// [`Error::UnsupportedBackend`].
    #[doc(hidden)]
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
