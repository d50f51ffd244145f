//! Speed-up, efficiency and the serial fraction.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What happens to the board as threads are added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scaling {
    /// It stays the same.
    Strong,
    /// It grows in proportion.
    Weak,
}

/// What several threads gain over one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScalingMetrics {
    /// The ratio of cells per second.
    pub(crate) speedup: Option<f64>,
    /// The speed-up divided by the number of threads.
    pub(crate) efficiency: Option<f64>,
    /// The fraction of the work that would have to be serial to explain the speed-up, from 0 to 1.
    /// `None` for one thread.
    pub(crate) serial_fraction: Option<f64>,
}

impl Scaling {
    /// The metrics for `threads` threads that are `speedup` times as fast as one.
    pub(crate) fn metrics(self, threads: usize, speedup: f64) -> ScalingMetrics {
        let p = threads as f64;
        let serial_fraction = (threads > 1).then(|| match self {
            // Amdahl's law, speedup = 1 / (f + (1 - f) / p), solved for f: the Karp-Flatt metric.
            Self::Strong => (p / speedup - 1.0) / (p - 1.0),
            // Gustafson's law, speedup = f + (1 - f) p, solved for f.
            Self::Weak => (p - speedup) / (p - 1.0),
        });
        let serial_fraction = serial_fraction.map(|fraction| fraction.clamp(0.0, 1.0));
        ScalingMetrics { speedup: Some(speedup), efficiency: Some(speedup / p), serial_fraction }
    }
}

impl fmt::Display for Scaling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Strong => "Strong scaling",
            Self::Weak => "Weak scaling",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strong_scaling_recovers_the_fraction_in_amdahls_law() {
        // A quarter is serial: 3 threads take 1/4 + 1/4 of the time.
        let expected = ScalingMetrics {
            speedup: Some(2.0),
            efficiency: Some(2.0 / 3.0),
            serial_fraction: Some(0.25),
        };
        assert_eq!(Scaling::Strong.metrics(3, 2.0), expected);
    }

    #[test]
    fn weak_scaling_recovers_the_fraction_in_gustafsons_law() {
        // A quarter is serial: 5 threads do 1/4 + 5 × 3/4 of the work.
        assert_eq!(Scaling::Weak.metrics(5, 4.0).serial_fraction, Some(0.25));
    }

    #[test]
    fn the_serial_fraction_stays_a_fraction() {
        for scaling in [Scaling::Strong, Scaling::Weak] {
            assert_eq!(scaling.metrics(2, 2.5).serial_fraction, Some(0.0));
            assert_eq!(scaling.metrics(2, 0.5).serial_fraction, Some(1.0));
            assert_eq!(scaling.metrics(1, 1.0).serial_fraction, None);
        }
    }
}
