//! Switches the terminal to full-screen mode, and always restores it.

use std::io::{self, BufWriter, Write};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};

use super::buffer::Buffer;

/// Keeps the terminal in raw mode, on its alternate screen and reporting the mouse, until dropped.
pub(super) struct Tty {
    shown: Buffer,
}

impl Tty {
    pub(super) fn open() -> io::Result<Self> {
        // Restore the screen before a panic's message is printed, or it would not be seen.
        let print_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            print_panic(panic);
        }));
        // Make the guard first, so that it also undoes a setup that fails half-way.
        let tty = Self { shown: Buffer::default() };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(tty)
    }

    pub(super) fn show(&mut self, buffer: Buffer) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        if (buffer.columns, buffer.rows) != (self.shown.columns, self.shown.rows) {
            queue!(out, Clear(ClearType::All))?;
            self.shown = Buffer::new(buffer.columns, buffer.rows);
        }
        buffer.write_changes(&self.shown, &mut out)?;
        match buffer.cursor {
            Some((x, y)) => queue!(out, MoveTo(x as u16, y as u16), Show)?,
            None => queue!(out, Hide)?,
        }
        self.shown = buffer;
        out.flush()
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        restore();
    }
}

/// Failures are ignored: they mean that the terminal has hung up.
fn restore() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(io::stdout(), Show, DisableMouseCapture, LeaveAlternateScreen);
}
