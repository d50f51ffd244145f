//! Which of a picture's characters is alive.

use crate::error::{Error, ErrorKind, Result};

/// Dots, dashes and their kin, and hollow or white shapes.
const DEAD: &str = ".·∙⋅・-‐‑‒–—−_0b□▢▫◻◽⬜☐⬚○◌◦◯⚪◇♢☆△▽♡🤍░";

/// Plaintext's live cells, which one picture may mix.
const CLASSIC: &str = "Oo*";

pub(crate) fn looks_dead(symbol: char) -> bool {
    DEAD.contains(symbol)
}

pub(super) fn is_classic(symbol: char) -> bool {
    symbol == '.' || CLASSIC.contains(symbol)
}

/// Whether a character could be drawn for a cell, where it is no blank.
pub(super) fn is_visible(symbol: char) -> bool {
    !symbol.is_control() && !symbol.is_whitespace() && symbol != char::REPLACEMENT_CHARACTER
}

/// Whether a character only says how the one before it is to be drawn: as an emoji, or as text.
pub(super) fn is_selector(symbol: char) -> bool {
    matches!(symbol, '\u{fe0e}' | '\u{fe0f}')
}

#[derive(Default)]
pub(crate) struct Alphabet {
    pub(super) dead: Option<char>,
    pub(super) alive: Option<char>,
    /// Whether the caller has named the live one.
    given: bool,
    /// A second of plaintext's live cells.
    also_alive: Option<char>,
}

impl Alphabet {
    pub(crate) fn new(alive: Option<char>) -> Self {
        Self { alive, given: alive.is_some(), ..Self::default() }
    }

    /// Learns the characters that are known to come. One that it cannot place fails when it does.
    pub(crate) fn expect(&mut self, symbols: &[char]) {
        symbols.iter().for_each(|&symbol| _ = self.is_alive(symbol));
    }

    /// Makes the space the dead cell, if a row has one and there is no other yet.
    pub(crate) fn expect_blanks(&mut self, row: &str) {
        self.dead = self.dead.or((row.contains(' ') && !row.contains(looks_dead)).then_some(' '));
    }

    /// None for a third character.
    pub(crate) fn is_alive(&mut self, symbol: char) -> Result<Option<bool>> {
        let looks_dead = self.given || looks_dead(symbol);
        Ok(match (self.dead, self.alive) {
            (_, Some(alive)) if alive == symbol => Some(true),
            (Some(dead), _) if dead == symbol => Some(false),
            _ if !is_visible(symbol) => None,
            (None | Some('.'), Some(alive))
                if !self.given && CLASSIC.contains(alive) && CLASSIC.contains(symbol) =>
            {
                self.also_alive = Some(symbol);
                Some(true)
            }
            (None, _) if looks_dead => {
                self.dead = Some(symbol);
                Some(false)
            }
            (_, None) if !looks_dead => {
                self.alive = Some(symbol);
                Some(true)
            }
            (Some(other), None) | (None, Some(other)) => return Err(undecided(other, symbol)),
            _ => None,
        })
    }

    /// Two of plaintext's live cells are both alive only beside a dead one. A digit above 1 may be a
    /// state or a count, so it is alive only if the caller says so.
    pub(crate) fn check_decided(&self) -> Result<()> {
        match (self.dead, self.alive, self.also_alive) {
            (None, Some(one), Some(other)) => Err(undecided(one, other)),
            (dead, Some(it @ '2'..='9'), _) if !self.given => {
                Err(undecided(dead.unwrap_or(' '), it))
            }
            _ => Ok(()),
        }
    }

    /// For an error.
    pub(crate) fn describe(&self) -> String {
        let (dead, alive) = (self.dead.unwrap_or('.'), self.alive.unwrap_or('O'));
        format!("a dead cell ({dead}) or a live one ({alive})")
    }
}

pub(super) fn undecided(one: char, other: char) -> Error {
    ErrorKind::WhichIsAlive { characters: [one, other] }.into()
}
