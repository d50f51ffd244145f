//! Everything that tells the user something: text, errors, exit codes and the progress bar.

pub(crate) mod advice;
pub(crate) mod exit;
pub(crate) mod facts;
pub(crate) mod fate;
pub(crate) mod human;
pub(crate) mod loading;
pub(crate) mod progress_bar;
pub(crate) mod terminal;
