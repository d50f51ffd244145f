//! What a search has found so far. The order in which soups are added makes no difference.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::report::Ending;

/// The first soups with an object are kept, up to this many.
const SAMPLES: usize = 10;

/// The longest-lived soups are kept, up to this many.
const LONGEST: usize = 10;

/// A count, and the first soups that added to it.
#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    pub(super) count: u64,
    pub(super) soups: Vec<u64>,
}

impl Found {
    /// Counts one more, in a soup that is not before any other.
    pub(super) fn add(&mut self, soup: u64) {
        self.count += 1;
        if self.soups.len() < SAMPLES && self.soups.last() != Some(&soup) {
            self.soups.push(soup);
        }
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
        self.soups.clear();
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.soups.extend(&other.soups);
        self.soups.sort_unstable();
        self.soups.truncate(SAMPLES);
    }
}

/// Why a soup's objects are not all counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reason {
    pub(super) kind: Ending,
    pub(super) period: Option<u64>,
}

impl From<Ending> for Reason {
    fn from(kind: Ending) -> Self {
        Self { kind, period: None }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Totals {
    /// The soups that are counted. The ranges are in order, and do not touch.
    pub(super) done: Vec<Range<u64>>,
    pub(super) objects: BTreeMap<String, Found>,
    pub(super) unsettled: BTreeMap<Reason, Found>,
    /// Lifespans and soups, the longest first.
    pub(super) longest: Vec<(Reverse<u64>, u64)>,
    /// Soups that may belong there, each with a generation that its lifespan does not exceed.
    pub(super) candidates: Vec<(u64, u64)>,
}

impl Totals {
    pub(super) fn soups(&self) -> u64 {
        self.done.iter().map(|range| range.end - range.start).sum()
    }

    /// The parts of a range that are not counted yet.
    pub(super) fn missing(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.done.iter().map(|range| range.end));
        let ends = self.done.iter().map(|range| range.start).chain([u64::MAX]);
        let gaps =
            starts.zip(ends).map(|(start, end)| start.max(wanted.start)..end.min(wanted.end));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    /// The first of these soups that are counted already.
    pub(super) fn overlap(&self, soups: &Range<u64>) -> Option<Range<u64>> {
        let mut common =
            self.done.iter().map(|done| done.start.max(soups.start)..done.end.min(soups.end));
        common.find(|range| !range.is_empty())
    }

    pub(super) fn add_range(&mut self, soups: Range<u64>) {
        self.done.extend(Some(soups).filter(|soups| !soups.is_empty()));
        self.done.sort_by_key(|range| range.start);
        self.done.dedup_by(|next, range| {
            let touches = range.end == next.start;
            if touches {
                range.end = next.end;
            }
            touches
        });
    }

    pub(super) fn add_object(&mut self, apgcode: &str, found: &Found) {
        match self.objects.get_mut(apgcode) {
            Some(own) => own.merge(found),
            None => self.objects.entry(apgcode.into()).or_default().merge(found),
        }
    }

    pub(super) fn add_unsettled(&mut self, reason: Reason, soup: u64) {
        self.unsettled.entry(reason).or_default().merge(&Found { count: 1, soups: vec![soup] });
    }

    pub(super) fn add_candidate(&mut self, generation: u64, soup: u64) {
        if self.would_list(generation) {
            self.candidates.push((generation, soup));
        }
    }

    pub(super) fn would_list(&self, lifespan: u64) -> bool {
        self.longest.get(LONGEST - 1).is_none_or(|&(Reverse(shortest), _)| lifespan >= shortest)
    }

    pub(super) fn add_lifespan(&mut self, lifespan: u64, soup: u64) {
        self.longest.push((Reverse(lifespan), soup));
        self.longest.sort_unstable();
        self.longest.truncate(LONGEST);
    }
}
