//! Writing RLE a word at a time: the runs lie between the bits where a word changes.

use std::io::{self, Write};

use bitlife_core::Rect;

use crate::b0::write_b0;
use crate::comment::{Comment, write_tagged};
use crate::error::Result;
use crate::write::output::Output;
use crate::write::scan::for_each_word;
use crate::write::source::Source;

const LINE_LENGTH: usize = 70;

pub(crate) fn write(source: &dyn Source, comments: &[Comment], out: &mut Output<'_>) -> Result<()> {
    let live = source.bounding_box();
    let Rect { x, y, width, height } = live.unwrap_or(Rect::new(0, 0, 0, 0));
    write!(out, "#CXRLE Pos={x},{y}")?;
    match source.generation() {
        0 => writeln!(out)?,
        generation => writeln!(out, " Gen={generation}")?,
    }
    write_b0(source.rule(), out)?;
    write_tagged(out, comments)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}{}", source.rule(), source.grid())?;

    let mut runs = RunEncoder { out, line: 0, y, x: 0, run_start: 0, alive: false };
    if let Some(live) = live {
        for_each_word(source, live, x, |y, column, word| {
            Ok(runs.word(y, column as u64 * 64, word)?)
        })?;
    }
    runs.end_live_run()?;
    runs.token(1, b'!')?;
    Ok(writeln!(out)?)
}

struct RunEncoder<'a, 'b> {
    out: &'a mut Output<'b>,
    /// The characters on the current line.
    line: usize,
    y: i64,
    /// The column after the last word seen.
    x: u64,
    /// The run that is still open.
    run_start: u64,
    alive: bool,
}

impl RunEncoder<'_, '_> {
    /// Takes the next word that is not all dead.
    #[inline]
    fn word(&mut self, y: i64, x: u64, word: u64) -> io::Result<()> {
        if (x, y) != (self.x, self.y) {
            self.end_live_run()?;
        }
        if y != self.y {
            self.token(y.abs_diff(self.y), b'$')?;
            (self.y, self.run_start) = (y, 0);
        }
        self.x = x + 64;
        let mut changes = word ^ (word << 1 | u64::from(self.alive));
        if changes == 0 {
            return Ok(());
        }
        // The first run may have begun in an earlier word. The others lie within this one.
        let mut start = changes.trailing_zeros();
        let mut letter = if self.alive { b'o' } else { b'b' };
        self.token(x + u64::from(start) - self.run_start, letter)?;
        changes &= changes - 1;

        let space = self.out.spare::<256>()?;
        let (mut len, mut line) = (0_u8, self.line);
        while changes != 0 {
            let end = changes.trailing_zeros();
            changes &= changes - 1;
            letter ^= b'b' ^ b'o';
            let (digits, size) = COUNTS[(end - start) as usize % 64];
            start = end;
            if line + usize::from(size) >= LINE_LENGTH {
                space[usize::from(len)] = b'\n';
                (len, line) = (len + 1, 0);
            }
            space[usize::from(len)] = digits[0];
            space[usize::from(len + 1)] = digits[1];
            space[usize::from(len + size)] = letter;
            (len, line) = (len + size + 1, line + usize::from(size) + 1);
        }
        self.out.advance(len.into());
        (self.line, self.run_start, self.alive) = (line, x + u64::from(start), word >> 63 == 1);
        Ok(())
    }

    fn end_live_run(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.alive) {
            self.token(self.x - self.run_start, b'o')?;
            self.run_start = self.x;
        }
        Ok(())
    }

    fn token(&mut self, count: u64, letter: u8) -> io::Result<()> {
        if count == 0 {
            return Ok(());
        }
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        if self.line + digits >= LINE_LENGTH {
            self.out.write_all(b"\n")?;
            self.line = 0;
        }
        let space = self.out.spare::<32>()?;
        let mut rest = count;
        for digit in space[..digits].iter_mut().rev() {
            *digit = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        space[digits] = letter;
        self.out.advance(digits + 1);
        self.line += digits + 1;
        Ok(())
    }
}

/// The digits of each count below 64, and how many there are. A count of 1 has none.
static COUNTS: [([u8; 2], u8); 64] = {
    let mut counts = [([0; 2], 0); 64];
    let mut count = 2;
    while count < 64 {
        counts[count as usize] = match count {
            ..10 => ([b'0' + count, 0], 1),
            _ => ([b'0' + count / 10, b'0' + count % 10], 2),
        };
        count += 1;
    }
    counts
};
