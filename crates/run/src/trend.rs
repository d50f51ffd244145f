//! An estimate for a progress bar.

/// Of samples closer in time than this ratio, only the first is kept for good.
const SPACING: f64 = 1.05;

/// How much of its time a run has behind it, when its pace keeps rising.
///
/// HashLife may make half of a run's generations in the last hundredth of its time. So the
/// generations are taken to grow as a power of the time, the one that fits the latest two thirds of it.
/// At a steady pace that power is 1, and at an exponential one it rises as the run goes on.
#[derive(Debug, Clone, Default)]
pub struct Trend {
    /// Seconds, and the generations that were first seen to be made by then.
    samples: Vec<(f64, f64)>,
}

impl Trend {
    /// Notes that so many generations were made in so many seconds since the start.
    pub fn record(&mut self, seconds: f64, generations: u64) {
        if self.samples.last().map_or(0.0, |last| last.1) >= generations as f64 {
            return;
        }
        if matches!(self.samples[..], [.., kept, last] if last.0 < kept.0 * SPACING) {
            self.samples.pop();
        }
        self.samples.push((seconds, generations as f64));
    }

    /// The share of the time for so many generations that has passed.
    pub fn share_of_time(&self, generations: u64) -> f64 {
        let Some(&(now, made)) = self.samples.last() else { return 0.0 };
        let earlier = self.samples.iter().rev().find(|sample| sample.0 <= now / 3.0);
        let (then, made_then) = *earlier.unwrap_or(&self.samples[0]);
        // With one sample this is not a number, which `max` passes over.
        let power = ((made / made_then).ln() / (now / then).ln()).max(1.0);
        (made / generations as f64).powf(1.0 / power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share that is shown after so many of a run's 100 seconds.
    fn shown(seconds: u32, made: impl Fn(f64) -> f64) -> f64 {
        let mut trend = Trend::default();
        (1..=5 * seconds)
            .map(|tick| f64::from(tick) / 5.0)
            .for_each(|t| trend.record(t, made(t) as u64));
        assert!(trend.samples.len() < 150);
        trend.share_of_time(made(100.0) as u64)
    }

    #[test]
    fn a_steady_or_polynomial_pace_shows_the_true_share() {
        for (seconds, power) in [(10, 1), (50, 1), (10, 4), (90, 4)] {
            let share = shown(seconds, |t| 1e6 * t.powi(power));
            assert!(
                (share - f64::from(seconds) / 100.0).abs() < 0.001,
                "{seconds} {power}: {share}"
            );
        }
    }

    #[test]
    fn an_exponential_pace_moves_the_bar_long_before_the_end() {
        // Half-way, one generation in 2^30 has been made.
        let [half, most] = [50, 80].map(|seconds| shown(seconds, |t| (0.6 * t).exp2()));
        assert!((0.15..0.5).contains(&half) && (0.65..0.8).contains(&most), "{half} {most}");
    }
}
