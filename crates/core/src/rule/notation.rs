//! The ways to write a rule, and the canonical spelling in each.

use super::counts::{Counts, Neighbourhood};
use super::table::{CENTRE, Table};
use super::{hensel, map};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Notation {
    /// Births and survivals. In Moore's neighbourhood they may have Hensel's letters.
    Counts(Neighbourhood),
    Map(Neighbourhood),
    Wolfram(u8),
}

impl Notation {
    /// The simplest notation that can express a table.
    pub(super) fn plainest(table: Table) -> Self {
        let around = Neighbourhood::of(table);
        if Counts::exactly(table, around).is_some() {
            Self::Counts(around)
        } else if table.is_isotropic() {
            Self::Counts(Neighbourhood::Moore)
        } else {
            Self::Map(around)
        }
    }

    /// Golly's spelling of a table that this notation can express.
    pub(super) fn spell(self, table: Table) -> String {
        match self {
            Self::Counts(around) => {
                let Counts { birth, survival } = Counts::sufficient(table, around);
                let half = |sufficient: u16, centre: usize| -> String {
                    let term = |count: u32| match around {
                        _ if sufficient >> count & 1 == 1 => count.to_string(),
                        Neighbourhood::Moore => with_letters(table, centre, count),
                        _ => String::new(),
                    };
                    (0..=around.size()).map(term).collect()
                };
                let suffix = match around {
                    Neighbourhood::Moore => "",
                    Neighbourhood::Hexagonal => "H",
                    Neighbourhood::VonNeumann => "V",
                };
                format!("B{}/S{}{suffix}", half(birth, 0), half(survival, CENTRE))
            }
            Self::Map(around) => format!("MAP{}", map::encode(table, around)),
            Self::Wolfram(number) => format!("W{number}"),
        }
    }
}

/// A count with the letters at which a cell lives, or with those at which it does not if that is
/// shorter.
fn with_letters(table: Table, centre: usize, count: u32) -> String {
    let letters = |lives: bool| -> String {
        let those =
            hensel::arrangements(count).filter(|(_, case)| table.get(case | centre) == lives);
        those.map(|(letter, _)| char::from(letter)).collect()
    };
    match (letters(true), letters(false)) {
        (listed, _) if listed.is_empty() => listed,
        (listed, others) if listed.len() <= others.len() + 1 => format!("{count}{listed}"),
        (_, others) => format!("{count}-{others}"),
    }
}
