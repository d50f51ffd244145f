//! Rules of two states, on the 3 × 3 cells around a cell.

mod counts;
mod hensel;
mod larger_than_life;
mod map;
mod names;
mod notation;
mod parse;
pub(crate) mod table;

use std::array::from_fn;
use std::{fmt, str::FromStr};

use crate::{Error, Grid};
pub(crate) use counts::{Counts, Neighbourhood};
use notation::Notation;
use parse::ParseError;
use table::{CASES, Table};

/// Any rule that decides a cell's next state, dead or alive, from the 3 × 3 cells around it.
///
/// ```
/// use bitlife_core::Rule;
///
/// let rule: Rule = "23/36".parse()?;
/// assert_eq!(rule, "HighLife".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// assert_eq!("b2cekin_s12".parse::<Rule>()?.to_string(), "B2-a/S12");
/// # Ok::<(), bitlife_core::Error>(())
/// ```
///
/// A rule keeps the notation that it was read in, and only rules that print alike are equal. So
/// Conway's rule as a MAP is not [`Rule::LIFE`], though it runs as fast.
/// `Rule::from_fn(|cells| rule.lives(cells))` gives any rule its plainest notation.
///
/// # B0
/// Under a rule with B0, empty space comes alive. On a finite grid that happens literally. An
/// infinite side cannot be filled, so there the rule is [emulated](Rule::with_emulated_b0), as in
/// Golly.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    table: Table,
    emulated_b0: bool,
    notation: Notation,
    /// What `births` and `survives` answer.
    counts: Counts,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::life_like(Counts::from_digits("3", "23"));

    /// The Life-like rule with these neighbour counts for birth and for survival.
    ///
    /// # Errors
    /// [`Error::Rule`] for a count above 8.
    pub fn new(birth: &[u8], survival: &[u8]) -> Result<Self, Error> {
        if let Some(&count) = birth.iter().chain(survival).find(|&&count| count > 8) {
            let error = ParseError::too_many(Neighbourhood::Moore, count.into());
            return Err(rule_error(format!("B{birth:?}/S{survival:?}"), error));
        }
        let set = |counts: &[u8]| counts.iter().fold(0, |set, count| set | 1 << count);
        Ok(Self::life_like(Counts { birth: set(birth), survival: set(survival) }))
    }

    /// The rule under which a cell is alive in the next generation if `lives` says so of the 3 × 3
    /// cells around it, which are indexed `[y][x]` from the top left. It is written in the
    /// plainest notation that can express it.
    ///
    /// ```
    /// use bitlife_core::Rule;
    ///
    /// let parity = Rule::from_fn(|[[_, n, _], [w, _, e], [_, s, _]]| n ^ w ^ e ^ s);
    /// assert_eq!(parity.to_string(), "B13/S13V");
    /// assert!(parity.lives([[false, true, true], [false; 3], [false; 3]]));
    /// ```
    pub fn from_fn(mut lives: impl FnMut([[bool; 3]; 3]) -> bool) -> Self {
        let table =
            Table::from_fn(|case| lives(from_fn(|y| from_fn(|x| case & table::cell(x, y) != 0))));
        Self::with_notation(table, Notation::plainest(table))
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

    /// Whether the middle one of 3 × 3 cells, indexed `[y][x]` from the top left, is alive in the
    /// next generation. This is the rule as written, before anything is done about B0.
    pub const fn lives(self, cells: [[bool; 3]; 3]) -> bool {
        let (mut case, mut index) = (0, 0);
        while index < 9 {
            case = case << 1 | cells[index / 3][index % 3] as usize;
            index += 1;
        }
        self.table.get(case)
    }

    /// Whether a dead cell with this many live neighbours comes to life, however they are arranged.
    ///
    /// So under `B2-a3/S` this is true for 3 and false for 2; [`Rule::lives`] tells arrangements
    /// apart. A cell has eight neighbours, unless the rule is not Life-like and ignores some: it
    /// has four if the rule ignores the corners (von Neumann), and six if only NE and SW
    /// (hexagonal).
    pub const fn births(self, neighbours: u8) -> bool {
        neighbours <= 8 && self.counts.birth >> neighbours & 1 == 1
    }

    /// Whether a live cell with this many live neighbours stays alive, however they are arranged.
    /// They are counted as for [`Rule::births`].
    pub const fn survives(self, neighbours: u8) -> bool {
        neighbours <= 8 && self.counts.survival >> neighbours & 1 == 1
    }

    /// Whether the rule only counts the eight neighbours, so that [`Rule::births`] and
    /// [`Rule::survives`] tell all about it.
    pub fn is_life_like(self) -> bool {
        self.counts.table(Neighbourhood::Moore) == self.table
    }

    /// The same rule with B0 applied as written, as it is when it has just been read. The rule's
    /// text does not show the difference.
    #[must_use]
    pub const fn with_literal_b0(self) -> Self {
        Self { emulated_b0: false, ..self }
    }

    /// The same rule with B0 applied as Golly does: the stored cells are those that differ from the
    /// background. If a cell dies among nothing but live ones (without S8), odd generations are
    /// stored inverted. Otherwise the rule with live and dead exchanged runs on the stored cells.
    /// A rule without B0 is unchanged.
    #[must_use]
    pub const fn with_emulated_b0(self) -> Self {
        Self { emulated_b0: self.births(0), ..self }
    }

    /// The rule as it runs on a grid: B0 is emulated if a side is infinite.
    #[must_use]
    #[doc(hidden)]
    pub fn on(self, grid: Grid) -> Self {
        if grid.bounds().is_some() { self } else { self.with_emulated_b0() }
    }

    /// Whether this rule has B0, applied as written.
    pub const fn is_literal_b0(self) -> bool {
        self.births(0) && !self.emulated_b0
    }

    /// Whether this rule has B0, applied as Golly does.
    pub const fn is_emulated_b0(self) -> bool {
        self.emulated_b0
    }

    /// The truth tables that apply to the stored cells, in a step from an even and from an odd
    /// generation.
    pub(crate) fn stored_tables(self) -> [Table; 2] {
        if self.alternates() {
            [!self.table, self.table.with_inverted_input()]
        } else if self.emulated_b0 {
            [!self.table.with_inverted_input(); 2]
        } else {
            [self.table; 2]
        }
    }

    /// Whether the background is alive in odd generations only.
    #[doc(hidden)]
    pub fn alternates(self) -> bool {
        self.emulated_b0 && !self.table.get(CASES - 1)
    }

    const fn life_like(counts: Counts) -> Self {
        let around = Neighbourhood::Moore;
        let (table, notation) = (counts.table(around), Notation::Counts(around));
        Self { table, emulated_b0: false, notation, counts }
    }

    fn with_notation(table: Table, notation: Notation) -> Self {
        let counts = Counts::sufficient(table, Neighbourhood::of(table));
        Self { table, emulated_b0: false, notation, counts }
    }
}

fn rule_error(text: String, ParseError { reason, found }: ParseError) -> Error {
    Error::Rule { text, reason, found }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

/// Reads the notations that Golly's QuickLife reads. Letter case matters only in a MAP's base64.
///
/// | family | examples |
/// |---|---|
/// | Life-like | `B36/S23`, `b36s23`, `S23/B36`, `B234`, `23/36` (survival first), `B36/23` |
/// | Hensel | `B2-a/S12` |
/// | hexagonal, von Neumann | `B2/S34H`, `B13/S012V` |
/// | MAP | `MAP` and 86, 22 or 6 characters |
/// | Wolfram | `W110` |
/// | Generations with two states | `B3/S23/C2`, `23/3/2` |
/// | Larger than Life with range 1 and two states | `R1,C2,S2-3,B3` |
/// | names | `HighLife`, `tlife` |
///
/// `History` or `Super` may follow. That changes only the order of a hexagonal MAP's bits, as in
/// Golly.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match parse::parse(text) {
            Ok((table, notation)) => Ok(Self::with_notation(table, notation)),
            Err(error) => Err(rule_error(text.trim().chars().take(100).collect(), error)),
        }
    }
}

/// Golly's canonical spelling, such as `B36/S23`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.notation.spell(self.table))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self}{})", if self.emulated_b0 { ", emulated B0" } else { "" })
    }
}
