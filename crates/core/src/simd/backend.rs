//! The instruction sets, by name.

use std::fmt;

/// An instruction set that the engines can run on. All give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Plain Rust, for any CPU.
    Portable,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors and three-input gates on x86-64 (AVX-512 F, BW, DQ and VL).
    Avx512,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
}

impl Backend {
    /// The fastest comes first.
    pub(crate) const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }
}

/// The name in lower case.
impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
