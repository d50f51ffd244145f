//! Neighbourhoods, and rules that only count the live cells in one.

use super::table::{CASES, CENTRE, E, N, NE, NW, S, SE, SW, Table, W};

/// The cells around the centre that a rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbourhood {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    pub(super) const SMALLEST_FIRST: [Self; 3] = [Self::VonNeumann, Self::Hexagonal, Self::Moore];

    pub(super) const fn cells(self) -> usize {
        match self {
            Self::Moore => N | W | E | S | NW | SE | NE | SW,
            Self::Hexagonal => N | W | E | S | NW | SE,
            Self::VonNeumann => N | W | E | S,
        }
    }

    pub(super) const fn count(self, case: usize) -> u32 {
        (case & self.cells()).count_ones()
    }

    pub(super) const fn size(self) -> u32 {
        self.cells().count_ones()
    }

    /// A rule's neighbourhood: Moore's for a Life-like rule, and otherwise the smallest that
    /// contains every cell that the rule depends on.
    pub(crate) fn of(table: Table) -> Self {
        let decides = |around: &Self| table == table.after(|case| case & (around.cells() | CENTRE));
        match Counts::exactly(table, Self::Moore) {
            Some(_) => Self::Moore,
            None => Self::SMALLEST_FIRST.into_iter().find(decides).unwrap_or(Self::Moore),
        }
    }
}

/// Sets of neighbour counts. Bit `n` stands for `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counts {
    pub(super) birth: u16,
    pub(super) survival: u16,
}

impl Counts {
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

    /// The counts at which a cell lives, however those neighbours are arranged.
    pub(super) fn sufficient(table: Table, around: Neighbourhood) -> Self {
        let mut sets = [(2 << around.size()) - 1; 2];
        for case in (!table).cases() {
            sets[usize::from(case & CENTRE != 0)] &= !(1 << around.count(case));
        }
        Self { birth: sets[0], survival: sets[1] }
    }

    /// The counts of a rule that depends only on the number of live neighbours, or `None` for any
    /// other.
    pub(crate) fn exactly(table: Table, around: Neighbourhood) -> Option<Self> {
        Some(Self::sufficient(table, around)).filter(|counts| counts.table(around) == table)
    }

    pub(crate) const fn table(self, around: Neighbourhood) -> Table {
        let (mut table, mut case) = (Table::EMPTY, 0);
        while case < CASES {
            let set = if case & CENTRE == 0 { self.birth } else { self.survival };
            if set >> around.count(case) & 1 == 1 {
                table.insert(case);
            }
            case += 1;
        }
        table
    }
}
