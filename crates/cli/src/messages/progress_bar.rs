//! A progress bar: one line on standard error, which is redrawn in place.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::cursor::MoveToColumn;
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};

static IS_DRAWN: AtomicBool = AtomicBool::new(false);

/// Erases its line when dropped.
#[derive(Debug)]
pub(crate) struct ProgressBar(());

impl ProgressBar {
    /// Returns `None` unless standard error is a terminal that can redraw a line.
    pub(crate) fn new() -> Option<Self> {
        let is_capable = std::env::var("TERM").map_or(cfg!(windows), |name| name != "dumb");
        (is_capable && io::stderr().is_terminal()).then(|| Self(()))
    }

    /// Replaces the line with `text`, cut off so that it does not wrap.
    pub(crate) fn draw(&self, text: &str) {
        let columns = terminal::size().map_or(80, |(columns, _)| usize::from(columns));
        IS_DRAWN.store(true, Ordering::Relaxed);
        replace_line(&format!("{text:.*}", columns.saturating_sub(1)));
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        erase();
    }
}

/// A bar of `width` characters, of which `fraction` are filled.
pub(crate) fn bar(fraction: f64, width: usize) -> String {
    let filled = "█".repeat(((fraction * width as f64) as usize).min(width));
    format!("{filled:░<width$}")
}

/// Erases the bar, if one is drawn, to make room for a message. Its next update draws it again.
pub(super) fn erase() {
    if IS_DRAWN.swap(false, Ordering::Relaxed) {
        replace_line("");
    }
}

fn replace_line(text: &str) {
    let clear_rest = Clear(ClearType::UntilNewLine);
    let _ = execute!(io::stderr().lock(), MoveToColumn(0), Print(text), clear_rest);
}
