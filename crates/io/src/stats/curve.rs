//! Reducing any number of samples to as many as a plot can show.

/// Even half of this, which is what a merge leaves, is more than a plot's width in pixels.
const MAX_BUCKETS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sample {
    pub(super) generation: u64,
    pub(super) population: u128,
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
            low: std::cmp::min_by_key(self.low, next.low, |sample| sample.population),
            high: std::cmp::max_by_key(next.high, self.high, |sample| sample.population),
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
        if self.ends.is_some_and(|(_, latest)| latest.generation == sample.generation) {
            return;
        }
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
        points.sort_unstable();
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
            let population = match generation % 10_007 {
                5000 => 1000,
                7000 => 1,
                _ => 100 + u128::from(generation % 7),
            };
            Sample { generation, population }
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
