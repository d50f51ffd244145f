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

/// Whatever follows the `!` is comment, unless it is another pattern.
fn read_postscript(Parse { input, notes, .. }: &mut Parse<'_>) -> Result<()> {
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
