//! Which of a picture's characters is alive.

use crate::error::{Error, ErrorKind, Result};

/// The characters that look dead: dots, dashes, and hollow or white shapes.
const DEAD: &str = ".·∙⋅・-‐‑‒–—−_0b□▢▫◻◽⬜☐⬚○◌◦◯⚪◇♢☆△▽♡🤍░";

/// Plaintext's live cells, which one picture may mix.
const CLASSIC: &str = "Oo*";

pub(crate) fn looks_dead(symbol: char) -> bool {
    DEAD.contains(symbol)
}

pub(super) fn is_classic(symbol: char) -> bool {
    symbol == '.' || CLASSIC.contains(symbol)
}

/// Whether a character is printable and not a blank, so that it could stand for a cell.
pub(super) fn is_visible(symbol: char) -> bool {
    !symbol.is_control() && !symbol.is_whitespace() && symbol != char::REPLACEMENT_CHARACTER
}

/// Whether a character is a variation selector, which shows the one before it as emoji or as text.
pub(super) fn is_selector(symbol: char) -> bool {
    matches!(symbol, '\u{fe0e}' | '\u{fe0f}')
}

/// The dead and the live character of a picture, which are learnt as they occur.
#[derive(Default)]
pub(crate) struct Alphabet {
    pub(super) dead: Option<char>,
    pub(super) alive: Option<char>,
    /// Whether the caller has named the live one.
    given: bool,
    /// A second live character, if the picture mixes those of [`CLASSIC`].
    also_alive: Option<char>,
}

impl Alphabet {
    pub(crate) fn new(alive: Option<char>) -> Self {
        Self { alive, given: alive.is_some(), ..Self::default() }
    }

    /// Learns characters in advance. One that does not fit is ignored here, and fails when it is
    /// read.
    pub(crate) fn expect(&mut self, symbols: &[char]) {
        symbols.iter().for_each(|&symbol| _ = self.is_alive(symbol));
    }

    /// Makes the space the dead cell, if a row has one and there is no other yet.
    pub(crate) fn expect_blanks(&mut self, row: &str) {
        self.dead = self.dead.or((row.contains(' ') && !row.contains(looks_dead)).then_some(' '));
    }

    /// Whether `symbol` is alive, which is learnt if it is new. Returns `None` for a third
    /// character.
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

    /// Fails if the live character is still uncertain at the end. Two of [`CLASSIC`] are both alive
    /// only if there is also a dead character. A digit above 1 may be a state or a count, so it is
    /// alive only if the caller says so.
    pub(crate) fn check_decided(&self) -> Result<()> {
        match (self.dead, self.alive, self.also_alive) {
            (None, Some(one), Some(other)) => Err(undecided(one, other)),
            (dead, Some(it @ '2'..='9'), _) if !self.given => {
                Err(undecided(dead.unwrap_or(' '), it))
            }
            _ => Ok(()),
        }
    }

    /// What was expected, for an error message.
    pub(crate) fn describe(&self) -> String {
        let (dead, alive) = (self.dead.unwrap_or('.'), self.alive.unwrap_or('O'));
        format!("a dead cell ({dead}) or a live one ({alive})")
    }
}

pub(super) fn undecided(one: char, other: char) -> Error {
    ErrorKind::WhichIsAlive { characters: [one, other] }.into()
}
