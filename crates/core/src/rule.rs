//! Life-like rules and their spellings.

use std::{fmt, str::FromStr};

use crate::{Error, Grid};

/// A Life-like rule: the neighbour counts at which a cell is born, and those at which it survives.
///
/// ```
/// use bitlife_core::Rule;
///
/// let rule: Rule = "23/36".parse()?;
/// assert_eq!(rule, "HighLife".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), bitlife_core::Error>(())
/// ```
///
/// # B0
/// A rule with B0 would fill all of empty space. As in Golly, the stored cells are then those that
/// differ from the background: without S8, odd generations are stored inverted; with S8, the rule
/// with live and dead exchanged runs on the stored cells. [`Rule::with_literal_b0`] turns this off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    counts: Counts,
    literal_b0: bool,
}

/// What one generation does to the stored cells. Bit `n` stands for `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counts {
    pub(crate) birth: u16,
    pub(crate) survival: u16,
}

impl Counts {
    const ALL: u16 = 0x1ff;

    /// The counts from digits 0 to 8, which the caller has checked.
    pub(crate) const fn from_digits(birth: &str, survival: &str) -> Self {
        const fn set(digits: &[u8]) -> u16 {
            match digits {
                [] => 0,
                [digit, rest @ ..] => 1 << (*digit - b'0') | set(rest),
            }
        }
        Self { birth: set(birth.as_bytes()), survival: set(survival.as_bytes()) }
    }

    fn with_inverted_output(self) -> Self {
        Self { birth: self.birth ^ Self::ALL, survival: self.survival ^ Self::ALL }
    }

    fn with_inverted_input(self) -> Self {
        let mirrored = |set: u16| set.reverse_bits() >> 7;
        Self { birth: mirrored(self.survival), survival: mirrored(self.birth) }
    }
}

/// Names, in lower case and without spaces or punctuation, with their births and survivals.
const NAMES: [(&str, &str, &str); 22] = [
    ("life", "3", "23"),
    ("conway", "3", "23"),
    ("conwayslife", "3", "23"),
    ("highlife", "36", "23"),
    ("seeds", "2", ""),
    ("dayandnight", "3678", "34678"),
    ("daynight", "3678", "34678"),
    ("lifewithoutdeath", "3", "012345678"),
    ("34life", "34", "34"),
    ("diamoeba", "35678", "5678"),
    ("2x2", "36", "125"),
    ("morley", "368", "245"),
    ("move", "368", "245"),
    ("anneal", "4678", "35678"),
    ("replicator", "1357", "1357"),
    ("fredkin", "1357", "02468"),
    ("maze", "3", "12345"),
    ("mazectric", "3", "1234"),
    ("coral", "3", "45678"),
    ("drylife", "37", "23"),
    ("amoeba", "357", "1358"),
    ("gnarl", "1", "1"),
];

const TOO_MANY: &str = "a cell has at most 8 neighbours";

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::from_counts(Counts::from_digits("3", "23"));

    /// The rule with these neighbour counts for birth and for survival.
    ///
    /// # Errors
    /// [`Error::Rule`] for a count above 8.
    pub fn new(birth: &[u8], survival: &[u8]) -> Result<Self, Error> {
        if birth.iter().chain(survival).any(|&count| count > 8) {
            return Err(Error::Rule {
                text: format!("B{birth:?}/S{survival:?}"),
                reason: TOO_MANY,
            });
        }
        let set = |counts: &[u8]| counts.iter().fold(0, |set, count| set | 1 << count);
        Ok(Self::from_counts(Counts { birth: set(birth), survival: set(survival) }))
    }

    /// Reads a rule that may carry a grid suffix, such as `B3/S23:T30,20`.
    ///
    /// # Errors
    /// [`Error::Rule`] or [`Error::Grid`].
    pub fn parse_with_grid(text: &str) -> Result<(Self, Option<Grid>), Error> {
        match text.split_once(':') {
            Some((rule, grid)) => Ok((rule.parse()?, Some(grid.parse()?))),
            None => Ok((text.parse()?, None)),
        }
    }

    /// Whether a dead cell with this many live neighbours comes to life.
    pub const fn births(self, neighbours: u8) -> bool {
        neighbours <= 8 && self.counts.birth >> neighbours & 1 == 1
    }

    /// Whether a live cell with this many live neighbours stays alive.
    pub const fn survives(self, neighbours: u8) -> bool {
        neighbours <= 8 && self.counts.survival >> neighbours & 1 == 1
    }

    /// The same rule with B0 taken at its word, which only a finite grid can hold.
    /// A rule without B0 is unchanged. The rule's text does not show the difference.
    #[must_use]
    pub const fn with_literal_b0(self) -> Self {
        Self { literal_b0: self.births(0), ..self }
    }

    /// Whether this rule has B0, taken at its word.
    pub const fn is_literal_b0(self) -> bool {
        self.literal_b0
    }

    /// What happens to the stored cells in a step from an even and from an odd generation.
    pub(crate) fn stored_counts(self) -> [Counts; 2] {
        let counts = self.counts;
        if !self.births(0) || self.literal_b0 {
            [counts; 2]
        } else if self.survives(8) {
            [counts.with_inverted_input().with_inverted_output(); 2]
        } else {
            [counts.with_inverted_output(), counts.with_inverted_input()]
        }
    }

    /// Whether even and odd generations do different things to the stored cells.
    pub(crate) fn alternates(self) -> bool {
        self.births(0) && !self.survives(8) && !self.literal_b0
    }

    const fn from_counts(counts: Counts) -> Self {
        Self { counts, literal_b0: false }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

/// Reads `B36/S23`, `b36s23`, `S23/B36`, `B2/S`, `B234`, `23/36` (survival first), or a name such as
/// `HighLife`, in any case.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let name = compact.replace(['&', '-', '_', '\''], "");
        let digits = match NAMES.iter().find(|named| named.0 == name) {
            Some(&(_, birth, survival)) => Ok((birth, survival)),
            None => split(&compact).ok_or_else(|| diagnose(&compact)),
        };
        let reason = match digits {
            Ok(_) if compact.contains('9') => TOO_MANY,
            Ok((birth, survival)) => {
                let counts = |digits: &str| digits.bytes().map(|d| d - b'0').collect::<Vec<_>>();
                return Self::new(&counts(birth), &counts(survival));
            }
            Err(reason) => reason,
        };
        Err(Error::Rule { text: text.trim().chars().take(80).collect(), reason })
    }
}

/// The birth digits and the survival digits of a rule in lower case.
fn split(text: &str) -> Option<(&str, &str)> {
    fn halves(text: &str, second: char) -> (&str, &str) {
        let (first, rest) = text.split_once(second).unwrap_or((text, ""));
        (first.strip_suffix(['/', '_']).unwrap_or(first), rest)
    }
    let (birth, survival) = if let Some(rest) = text.strip_prefix('b') {
        halves(rest, 's')
    } else {
        let (survival, birth) = match text.strip_prefix('s') {
            Some(rest) => halves(rest, 'b'),
            None => text.split_once('/')?,
        };
        (birth, survival)
    };
    birth.bytes().chain(survival.bytes()).all(|c| c.is_ascii_digit()).then_some((birth, survival))
}

/// Names the family of a rule that is not Life-like.
fn diagnose(text: &str) -> &'static str {
    let only = |letters: &str| text.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    let like = |suffix: char| text.strip_suffix(suffix).and_then(split).is_some();
    if text.is_empty() {
        "it is empty; write a rule such as B3/S23"
    } else if text.contains(':') {
        "a grid suffix is not expected here"
    } else if like('v') {
        "the von Neumann neighbourhood (V) is not supported"
    } else if like('h') {
        "the hexagonal neighbourhood (H) is not supported"
    } else if only("/bscg") && (text.matches('/').count() == 2 || text.starts_with('g')) {
        "Generations rules, with more than two states, are not supported"
    } else if only("/bs-ceaiknjqrytwz")
        && text.contains(|c| "ceaiknjqrytwz".contains(c))
        && text.contains(['/', 'b'])
        && text.contains(|c: char| c.is_ascii_digit())
    {
        "non-totalistic rules (Hensel notation) are not supported"
    } else if text.starts_with('r') && text.contains(',') {
        "Larger than Life rules are not supported"
    } else if text.starts_with("map") {
        "MAP rules are not supported"
    } else {
        "it is not a two-state birth/survival rule such as B3/S23, and rule tables are not supported"
    }
}

/// The canonical spelling, such as `B36/S23`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |set: u16| -> String {
            (0..9).filter(|n| set >> n & 1 == 1).map(|n| char::from(b'0' + n)).collect()
        };
        f.pad(&format!("B{}/S{}", digits(self.counts.birth), digits(self.counts.survival)))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self}{})", if self.literal_b0 { ", literal B0" } else { "" })
    }
}
