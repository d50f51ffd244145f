//! The cells of RLE.

use crate::error::{Error, Result};
use crate::limits::RUN_LENGTH;
use crate::parse::input::Input;
use crate::parse::parser::Parse;
use crate::parse::pen::{Pen, Tip};
use crate::parse::states::States;

/// Whether a text starts with what only RLE has: runs up to a `!` on their line, or with a `$` and a
/// live cell among them.
pub(super) fn is_body(text: &[u8]) -> bool {
    let is_part = |byte: u8| {
        byte.is_ascii_digit() || byte.is_ascii_whitespace() || b"bo.Axy$\xc2\xa0".contains(&byte)
    };
    let (runs, rest) = text.split_at(text.iter().take_while(|&&byte| is_part(byte)).count());
    let has = |bytes: &[u8]| runs.iter().any(|byte| bytes.contains(byte));
    let is_ended = rest.starts_with(b"!")
        && (has(b"123456789") || runs.last().is_some_and(|last| !last.is_ascii_whitespace()));
    is_ended && has(b"boAxy$") || has(b"$") && has(b"oAxy")
}

/// Reads up to a `!` or the end, and returns the column and the row that it has reached.
pub(super) fn read(Parse { input, notes, canvas, .. }: &mut Parse<'_>) -> Result<(i128, i128)> {
    let mut pen = Pen::default();
    let mut count = 0;
    let mut line_start = input.location();
    loop {
        if count < 64 {
            let text = input.look(1);
            let used = pen.draw(canvas, |tip, words| short_runs(text, &mut count, tip, words))?;
            input.consume(used);
        }
        let Some(byte) = input.peek().filter(|&byte| byte != b'!') else { break };
        match byte {
            b'\n' | b'\r' => {
                input.skip_space();
                line_start = input.location();
                continue;
            }
            b'#' if input.location() == line_start => {
                notes.read_comment(input)?;
                continue;
            }
            b'0' if count == 0 => {
                return Err(Error::malformed("a count is 0 or starts with 0; leave it out"));
            }
            b'0'..=b'9' => count = append_digit(count, byte)?,
            b'$' => {
                let rows = std::mem::take(&mut count).max(1);
                pen.move_to(0, pen.y() + i128::from(rows), canvas)?;
            }
            _ if input.skip_blanks() > 0 => continue,
            _ => {
                let alive = state(input, byte, canvas.declared.states)?;
                pen.run(alive, std::mem::take(&mut count).max(1), canvas)?;
            }
        }
        input.consume(1);
    }
    if count != 0 && input.peek().is_none() {
        return Err(Error::truncated("it ends after a count"));
    }
    pen.flush(canvas)?;
    Ok((pen.x(), pen.y()))
}

/// What a byte does to the count and to the row, as numbers, so that applying it takes no branch.
/// In a soup a branch on the kind of token would be wrong every other time.
#[derive(Clone, Copy)]
struct Effect {
    /// The count becomes `count * scale + digit`.
    scale: u8,
    digit: u8,
    /// All ones if the byte ends a run, and if that run is alive.
    ends: i8,
    alive: i8,
}

/// Bytes that are not for [`short_runs`] make the count too large for it.
static EFFECTS: [Effect; 256] = {
    let mut effects = [Effect { scale: 0, digit: u8::MAX, ends: 0, alive: 0 }; 256];
    let mut digit = 0;
    while digit < 10 {
        effects[(b'0' + digit) as usize] = Effect { scale: 10, digit, ends: 0, alive: 0 };
        digit += 1;
    }
    effects[b'b' as usize] = Effect { scale: 0, digit: 0, ends: -1, alive: 0 };
    effects[b'o' as usize] = Effect { scale: 0, digit: 0, ends: -1, alive: -1 };
    effects
};

/// Draws runs of `b` and `o` that are shorter than a word, and returns the bytes used.
#[inline(never)]
fn short_runs(text: &[u8], carried: &mut u64, tip: &mut Tip, words: &mut Vec<u64>) -> usize {
    let (mut count, mut local, mut used) = (*carried, *tip, text.len());
    for (at, &byte) in text.iter().enumerate() {
        let effect = EFFECTS[usize::from(byte)];
        let (ends, alive) = (i64::from(effect.ends) as u64, i64::from(effect.alive) as u64);
        let next = count * u64::from(effect.scale) + u64::from(effect.digit);
        // After a digit the count must lie in 1..=63.
        if next.wrapping_add(!ends) >= 63 {
            used = at;
            break;
        }
        let length = (count + u64::from(count == 0)) & ends;
        local.push(((1 << length) - 1) & alive, length as u32, words);
        count = next;
    }
    (*carried, *tip) = (count, local);
    used
}

fn append_digit(count: u64, digit: u8) -> Result<u64> {
    let count = count.checked_mul(10).and_then(|tens| tens.checked_add(u64::from(digit - b'0')));
    count
        .filter(|&count| count <= RUN_LENGTH)
        .ok_or_else(|| Error::limit("the count is over the limit of 2^63"))
}

/// Whether the state that starts with this letter is alive. Its last letter is left to be consumed.
fn state(input: &mut Input<'_>, letter: u8, states: States) -> Result<bool> {
    let number = |letter: u8| u32::from(letter - b'A') + 1;
    match letter {
        b'b' | b'.' => Ok(false),
        b'o' | b'A' | b'x' | b'y' => Ok(true),
        b'B'..=b'X' if states == States::Two => Err(Error::malformed(format!(
            "\"{}\" is a state that this rule lacks; dead and live cells are lower-case b and o",
            char::from(letter)
        ))),
        b'B'..=b'X' => states.is_alive(number(letter)),
        // The states from 25 on have two letters, which a wrapped line may part.
        b'p' if states == States::Super => {
            input.consume(1);
            input.skip_space();
            match input.peek() {
                Some(letter @ b'A'..=b'X') => states.is_alive(24 + number(letter)),
                _ => Err(input.unexpected("A after p")),
            }
        }
        _ => Err(input.unexpected("b, o, $, ! or a count")),
    }
}
