//! An estimate for a progress bar.

/// A sample is kept only if its time is at least this multiple of the time of the one before, or if
/// it is the latest.
const SPACING: f64 = 1.05;

/// Estimates the fraction of a run's time that has passed, also when the run keeps getting faster.
///
/// HashLife may compute half of a run's generations in the last hundredth of its time. So the
/// estimate assumes that the generations grow as a power of the time, and fits the exponent to the
/// latest two thirds of the time. At a steady speed the exponent is 1. With exponential growth it
/// rises during the run.
#[derive(Debug, Clone, Default)]
pub struct ProgressEstimator {
    /// Pairs of the seconds since the start and the generations completed by then.
    samples: Vec<(f64, f64)>,
}

impl ProgressEstimator {
    /// Records that `generations` were completed `seconds` after the start.
    pub fn record(&mut self, seconds: f64, generations: u64) {
        if self.samples.last().map_or(0.0, |last| last.1) >= generations as f64 {
            return;
        }
        if matches!(self.samples[..], [.., kept, last] if last.0 < kept.0 * SPACING) {
            self.samples.pop();
        }
        self.samples.push((seconds, generations as f64));
    }

    /// The fraction of the time that has passed, for a run of `generations` in total.
    pub fn fraction_done(&self, generations: u64) -> f64 {
        let Some(&(now, made)) = self.samples.last() else { return 0.0 };
        let earlier = self.samples.iter().rev().find(|sample| sample.0 <= now / 3.0);
        let (then, made_then) = *earlier.unwrap_or(&self.samples[0]);
        // With a single sample the quotient is NaN, which `max` ignores.
        let power = ((made / made_then).ln() / (now / then).ln()).max(1.0);
        (made / generations as f64).powf(1.0 / power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The estimate after `seconds` of a run of 100 seconds.
    fn shown(seconds: u32, made: impl Fn(f64) -> f64) -> f64 {
        let mut estimator = ProgressEstimator::default();
        (1..=5 * seconds)
            .map(|tick| f64::from(tick) / 5.0)
            .for_each(|t| estimator.record(t, made(t) as u64));
        assert!(estimator.samples.len() < 150);
        estimator.fraction_done(made(100.0) as u64)
    }

    #[test]
    fn a_steady_or_polynomial_speed_shows_the_true_fraction() {
        for (seconds, power) in [(10, 1), (50, 1), (10, 4), (90, 4)] {
            let fraction = shown(seconds, |t| 1e6 * t.powi(power));
            assert!(
                (fraction - f64::from(seconds) / 100.0).abs() < 0.001,
                "{seconds} {power}: {fraction}"
            );
        }
    }

    #[test]
    fn an_exponential_speed_moves_the_bar_long_before_the_end() {
        // Half-way, one generation in 2^30 has been made.
        let [half, most] = [50, 80].map(|seconds| shown(seconds, |t| (0.6 * t).exp2()));
        assert!((0.15..0.5).contains(&half) && (0.65..0.8).contains(&most), "{half} {most}");
    }
}
