//! Reducing any number of samples to as many as a plot can show.

/// Even half of this, which is what a merge leaves, is more than a plot's width in pixels.
const MAX_BUCKETS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sample {
    pub(super) generation: u64,
    pub(super) value: f64,
}

/// The lowest and the highest of some consecutive samples. Keeping both preserves every peak.
#[derive(Clone, Copy, Debug)]
struct Bucket {
    low: Sample,
    high: Sample,
}

impl Bucket {
    fn join(self, next: Self) -> Self {
        Self {
            low: if next.low.value < self.low.value { next.low } else { self.low },
            high: if next.high.value > self.high.value { next.high } else { self.high },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Curve {
    /// The first sample and the latest.
    ends: Option<(Sample, Sample)>,
    buckets: Vec<Bucket>,
    /// Each bucket stands for `2^halvings` samples.
    halvings: u32,
    samples: u64,
}

impl Curve {
    pub(super) fn push(&mut self, sample: Sample) {
        self.ends = Some((self.ends.map_or(sample, |(first, _)| first), sample));
        if self.samples >> self.halvings == MAX_BUCKETS as u64 {
            self.buckets = self.buckets.chunks_exact(2).map(|two| two[0].join(two[1])).collect();
            self.halvings += 1;
        }
        let single = Bucket { low: sample, high: sample };
        match self.buckets.get_mut((self.samples >> self.halvings) as usize) {
            Some(bucket) => *bucket = bucket.join(single),
            None => self.buckets.push(single),
        }
        self.samples += 1;
    }

    /// The samples to draw, by generation. They include the first, the last and the extremes.
    pub(super) fn points(&self) -> Vec<Sample> {
        let extremes = self.buckets.iter().map(|bucket| (bucket.low, bucket.high));
        let mut points: Vec<_> = extremes.chain(self.ends).flat_map(<[Sample; 2]>::from).collect();
        points.sort_unstable_by_key(|point| point.generation);
        points.dedup();
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_is_bounded_and_keeps_the_ends_and_every_lone_spike() {
        let sample = |generation| {
            let value = match generation % 10_007 {
                5000 => 1000.0,
                7000 => 1.0,
                _ => (100 + generation % 7) as f64,
            };
            Sample { generation, value }
        };
        let mut curve = Curve::default();
        (3..300_000).for_each(|generation| curve.push(sample(generation)));

        let points = curve.points();
        assert!((MAX_BUCKETS..=2 * MAX_BUCKETS + 2).contains(&points.len()));
        assert!(points.iter().all(|&point| point == sample(point.generation)));
        let spikes = (5000..300_000).step_by(10_007).chain((7000..300_000).step_by(10_007));
        for generation in spikes.chain([3, 299_999]) {
            assert!(points.contains(&sample(generation)), "{generation}");
        }
    }
}
