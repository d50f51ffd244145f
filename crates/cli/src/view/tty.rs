//! Taking over the terminal, and always giving it back.

use std::io;

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::execute;
use ratatui::{DefaultTerminal, Frame};

/// The terminal, raw, on its alternate screen and reporting the mouse until this is dropped. After a
/// panic, ratatui's hook restores the screen before the message is printed.
pub(super) struct Tty(Option<DefaultTerminal>);

impl Tty {
    pub(super) fn open() -> io::Result<Self> {
        // The guard exists first, so that a start that fails half-way is undone too.
        let mut tty = Self(None);
        tty.0 = Some(ratatui::try_init()?);
        execute!(io::stdout(), EnableMouseCapture)?;
        Ok(tty)
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.0.as_mut().map_or(Ok(()), |terminal| terminal.draw(draw).map(drop))
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        if let Some(mut terminal) = self.0.take()
            && terminal.show_cursor().is_err()
        {
            // The terminal has hung up. Ratatui would try again, and panic as it reports that.
            std::mem::forget(terminal);
        }
        // Nothing can be done about a failure here, and there is nowhere to update it.
        let _ = execute!(io::stdout(), DisableMouseCapture);
        let _ = ratatui::try_restore();
    }
}
