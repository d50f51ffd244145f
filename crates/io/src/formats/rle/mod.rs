//! Golly's extended run-length encoding.

mod body;
mod header;
mod write;

pub(crate) use self::body::is_body;
pub(crate) use self::header::is_header;
pub(crate) use self::write::write;
use crate::parse::Parse;
use crate::parse::notes::Preamble;
use crate::{Comment, Error, Result, Warning};

pub(crate) fn read(parse: &mut Parse<'_>, preamble: Preamble) -> Result<()> {
    let (width, height) = header::read(parse, preamble)?;
    if parse.input.peek().is_none() && (width, height) != (0, 0) {
        return Err(Error::truncated("there are no cells below the header"));
    }
    parse.canvas.start()?;
    let rows = body::read(parse)?;
    if parse.input.eat(b'!') {
        return read_postscript(parse);
    }
    if rows < height {
        parse.notes.warnings.push(Warning::MissingRows { found: rows, declared: height });
    }
    Ok(())
}

/// Whatever follows the `!` is comment.
fn read_postscript(Parse { input, notes, .. }: &mut Parse<'_>) -> Result<()> {
    loop {
        input.skip_space();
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
