//! A search's results in the form that is stored, shown and merged.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Search;
use super::totals::{Found, Reason};
use crate::object::names;
use crate::{Error, Result};

const VERSION: u32 = 1;

/// The results of a [`Search`]. As JSON it is also the search's checkpoint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format, which is 1.
    pub version: u32,
    /// The text that each soup's number is added to.
    pub prefix: String,
    /// The rule.
    pub rule: String,
    /// The soups' symmetry.
    pub symmetry: String,
    /// How many soups are counted.
    pub soups: u64,
    /// Their numbers, as ranges from the first to one past the last.
    pub ranges: Vec<(u64, u64)>,
    /// The commonest first, and equally common ones by their apgcodes.
    pub objects: Vec<Sampled>,
    /// The ten soups with the longest lifespans, the longest first.
    pub longest_lived: Vec<Lifespan>,
    /// The soups whose objects are not all counted.
    pub unsettled: Vec<Unsettled>,
}

/// One kind of object in a search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sampled {
    /// As for an [`Object`](crate::Object).
    pub apgcode: String,
    /// As for an [`Object`](crate::Object).
    pub name: Option<String>,
    /// How many the soups have left.
    pub count: u64,
    /// The [names](crate::SoupName) of the first ten soups that leave it.
    pub samples: Vec<String>,
}

/// A long-lived soup.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lifespan {
    /// Its [name](crate::SoupName).
    pub soup: String,
    /// As for [`Fate::Stable`](crate::Fate::Stable).
    pub lifespan: u64,
}

/// Soups that end in one way, other than in classified objects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unsettled {
    /// How they end.
    pub kind: Ending,
    /// The period of the gun or the puffer.
    pub period: Option<u64>,
    /// How many soups do.
    pub count: u64,
    /// The [names](crate::SoupName) of the first ten.
    pub samples: Vec<String>,
}

/// How an [`Unsettled`] soup ends. Only with the last are any of its objects counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// It leaves a gun.
    Gun,
    /// It leaves a puffer.
    Puffer,
    /// Its population passes 50,000.
    Explodes,
    /// Its population collapses again and again, as a replicator's does.
    Replicates,
    /// It still changes after 120,000 generations, or after 5 × 10⁸ live cells in all generations.
    TooLong,
    /// It settles, but leaves a cluster that is too large to classify.
    Unclassified,
}

/// The name in lower case, such as `too long`.
impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Explodes => "explodes",
            Self::Replicates => "replicates",
            Self::TooLong => "too long",
            Self::Unclassified => "unclassified",
        })
    }
}

impl Search {
    /// The results so far.
    pub fn report(&self) -> Report {
        let (totals, name) = (&self.totals, |&number: &u64| self.soups.name(number).to_string());
        let samples = |found: &Found| found.soups.iter().map(name).collect();
        let object = |(apgcode, found): (&String, &Found)| Sampled {
            apgcode: apgcode.clone(),
            name: names::of(apgcode, self.rule).map(String::from),
            count: found.count,
            samples: samples(found),
        };
        let unsettled = |(&Reason { kind, period }, found): (_, &Found)| Unsettled {
            kind,
            period,
            count: found.count,
            samples: samples(found),
        };
        let mut objects: Vec<_> = totals.objects.iter().map(object).collect();
        objects.sort_by_key(|object| Reverse(object.count));
        Report {
            version: VERSION,
            prefix: self.soups.prefix.clone(),
            rule: self.rule.to_string(),
            symmetry: self.soups.symmetry.to_string(),
            soups: totals.soups(),
            ranges: totals.done.iter().map(|range| (range.start, range.end)).collect(),
            objects,
            longest_lived: totals
                .longest
                .iter()
                .map(|(Reverse(lifespan), soup)| Lifespan { soup: name(soup), lifespan: *lifespan })
                .collect(),
            unsettled: totals.unsettled.iter().map(unsettled).collect(),
        }
    }

    /// Adds the results of other soups of the same search.
    ///
    /// # Errors
    /// [`Error::OtherSearch`], [`Error::CountedTwice`] or [`Error::BadReport`], and nothing changes.
    pub fn merge(&mut self, report: &Report) -> Result<()> {
        if report.version != VERSION {
            return Err(Error::BadReport("it is from a later version of bitlife"));
        }
        let own =
            [self.soups.prefix.clone(), self.rule.to_string(), self.soups.symmetry.to_string()];
        let others =
            [("prefix", &report.prefix), ("rule", &report.rule), ("symmetry", &report.symmetry)];
        if let Some((expected, (what, found))) =
            own.into_iter().zip(others).find(|(own, other)| own != other.1)
        {
            return Err(Error::OtherSearch { what, found: found.clone(), expected });
        }

        let mut totals = self.totals.clone();
        for soups in report.ranges.iter().map(|&(first, end)| first..end) {
            totals.overlap(&soups).map_or(Ok(()), |twice| Err(Error::CountedTwice(twice)))?;
            totals.add_range(soups);
        }
        if totals.soups() - self.totals.soups() != report.soups {
            return Err(Error::BadReport("its ranges do not add up to its soups"));
        }
        let start = format!("{}/{}", report.symmetry, report.prefix);
        let number = |name: &String| {
            let number = name.strip_prefix(&start).and_then(|digits| digits.parse().ok());
            number.ok_or(Error::BadReport("it names a soup of another search"))
        };
        let found = |count, samples: &[String]| {
            Ok::<_, Error>(Found {
                count,
                soups: samples.iter().map(number).collect::<Result<_>>()?,
            })
        };
        for object in &report.objects {
            totals.add_object(&object.apgcode, &found(object.count, &object.samples)?);
        }
        for &Unsettled { kind, period, count, ref samples } in &report.unsettled {
            totals
                .unsettled
                .entry(Reason { kind, period })
                .or_default()
                .merge(&found(count, samples)?);
        }
        for Lifespan { soup, lifespan } in &report.longest_lived {
            totals.add_lifespan(*lifespan, number(soup)?);
        }
        self.totals = totals;
        Ok(())
    }
}
