//! The cells of RLE.

use crate::error::{Error, Result};
use crate::limits::RUN_LENGTH;
use crate::parse::input::Input;
use crate::parse::packer::{PartialWord, RowPacker};
use crate::parse::parser::Parser;
use crate::parse::states::States;

/// Whether a text starts like the body of RLE and like no other format: with runs that end in a
/// `!`, or with runs that include a `$` and a live cell.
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
pub(super) fn read(Parser { input, notes, canvas, .. }: &mut Parser<'_>) -> Result<(i128, i128)> {
    let mut packer = RowPacker::default();
    let mut count = 0;
    let mut line_start = input.location();
    loop {
        if count < 64 {
            let text = input.look_ahead(1);
            let used = packer
                .pack_with(canvas, |partial, words| short_runs(text, &mut count, partial, words))?;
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
                packer.move_to(0, packer.y() + i128::from(rows), canvas)?;
            }
            _ if input.skip_blanks() > 0 => continue,
            _ => {
                let alive = state(input, byte, canvas.declared.states)?;
                packer.run(alive, std::mem::take(&mut count).max(1), canvas)?;
            }
        }
        input.consume(1);
    }
    if count != 0 && input.peek().is_none() {
        return Err(Error::truncated("it ends after a count"));
    }
    packer.flush(canvas)?;
    Ok((packer.x(), packer.y()))
}

/// The effect of a byte on the count and on the row, as numbers, so that applying it takes no
/// branch. In a soup, a branch on the kind of token would be mispredicted half the time.
#[derive(Clone, Copy)]
struct Effect {
    /// The count becomes `count * scale + digit`.
    scale: u8,
    digit: u8,
    /// Masks: all ones if the byte ends a run, and all ones if that run is alive.
    ends: i8,
    alive: i8,
}

/// The effect of each byte. One that [`short_runs`] cannot handle makes the count too large, which
/// ends its loop.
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

/// The fast path: packs runs of `b` and `o` that are shorter than a word, and returns the bytes
/// used.
#[inline(never)]
fn short_runs(
    text: &[u8],
    carried: &mut u64,
    partial: &mut PartialWord,
    words: &mut Vec<u64>,
) -> usize {
    let (mut count, mut local, mut used) = (*carried, *partial, text.len());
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
    (*carried, *partial) = (count, local);
    used
}

fn append_digit(count: u64, digit: u8) -> Result<u64> {
    let count = count.checked_mul(10).and_then(|tens| tens.checked_add(u64::from(digit - b'0')));
    count
        .filter(|&count| count <= RUN_LENGTH)
        .ok_or_else(|| Error::limit("the count is over the limit of 2^63"))
}

/// Whether the state that starts with `letter` is alive. The caller consumes the state's last
/// letter.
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
        // The states from 25 on have two letters, and a line break may fall between them.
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
