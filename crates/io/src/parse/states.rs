//! Golly's History and Super rules, whose extra states only mark cells. They are read as two
//! states.

use crate::error::{Error, Result};

/// The states that a file's cells may have. The odd ones are alive.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum States {
    Two,
    History,
    Super,
}

impl States {
    /// Chosen by the suffix of the rule's name.
    pub(super) fn of(rule: &str) -> Self {
        match rule.to_ascii_lowercase() {
            rule if rule.ends_with("history") => Self::History,
            rule if rule.ends_with("super") => Self::Super,
            _ => Self::Two,
        }
    }

    pub(crate) fn is_alive(self, state: u32) -> Result<bool> {
        let (name, last) = match self {
            Self::Two => ("a rule of two states", 1),
            Self::History => ("a History rule", 6),
            Self::Super => ("a Super rule", 25),
        };
        match state {
            _ if state > last => Err(Error::malformed(format!("{name} has no state {state}"))),
            6 => Err(Error::malformed("state 6 (F) is a boundary, which changes the evolution")),
            _ => Ok(state % 2 == 1),
        }
    }
}
