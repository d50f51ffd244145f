//! Golly's extended run-length encoding.

mod body;
mod header;
mod write;

use self::body::is_body;
pub(crate) use self::header::is_header;
pub(crate) use self::write::write;
use crate::comment::Comment;
use crate::error::{Error, Result};
use crate::limits::LOOK_AHEAD;
use crate::parse::parser::Parser;
use crate::read::warning::Warning;

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<()> {
    let (width, height) = header::read(parser)?;
    if parser.input.peek().is_none() && (width, height) != (0, 0) {
        return Err(Error::truncated("there are no cells below the header"));
    }
    parser.is_recognised = is_body(parser.input.peek_up_to(LOOK_AHEAD));
    parser.canvas.start()?;
    let (column, row) = body::read(parser)?;
    if parser.input.eat(b'!') {
        return read_trailing_text(parser);
    }
    // Without a `!`, the file is complete only if it reaches the last row, and that row has its
    // full width or ends with a line break.
    let rows = row + i128::from(column > 0);
    let is_last_whole = column >= width.into() || parser.input.location().column == 1;
    if rows < height.into() || rows == height.into() && !is_last_whole {
        return Err(Error::truncated(format!(
            "it has no final \"!\", and ends in row {} of {height}; if it is complete, add the \"!\"",
            rows.max(1)
        )));
    }
    Ok(())
}

/// Whatever follows the `!` is comment, unless it is another pattern.
fn read_trailing_text(Parser { input, notes, .. }: &mut Parser<'_>) -> Result<()> {
    let own_comments = notes.comments.len();
    loop {
        input.skip_space();
        let line = input.peek_line().trim_ascii_end();
        let is_bare = line.ends_with(b"!")
            && line.iter().any(|byte| b"$123456789".contains(byte))
            && is_body(line);
        if is_bare || is_header(line) && line.contains(&b',') {
            notes.comments.truncate(own_comments);
            notes.warnings.push(Warning::MorePatterns);
            return Ok(());
        }
        match input.peek() {
            None => return Ok(()),
            Some(b'#') => notes.read_comment(input)?,
            Some(_) => {
                let text = notes.text(input)?;
                notes.comments.extend((!text.is_empty()).then_some(Comment::Text(text)));
            }
        }
    }
}
