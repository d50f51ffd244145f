//! Life 1.05: blocks of `.` and `*`, each below its `#P x y`.

use std::io::Write;

use bitlife_core::{Grid, Rule};

use super::plaintext::rows::{RowReader, Spacing};
use crate::b0::write_b0;
use crate::comment::{Comment, write_labelled};
use crate::error::{Error, Result, excerpt};
use crate::parse::notes::{MarkedLine, life_version};
use crate::parse::packer::RowPacker;
use crate::parse::parser::Parser;
use crate::parse::placement::Anchor;
use crate::write::output::Output;
use crate::write::scan::for_each_tile;
use crate::write::source::Source;

pub(crate) fn read(parser: &mut Parser<'_>) -> Result<()> {
    parser.canvas.declared.anchor = Anchor::At(0, 0);
    let mut block = Block::default();
    parser
        .top_marked_lines()?
        .iter()
        .try_for_each(|marked| apply_marked_line(parser, marked, &mut block))?;
    let (mut packer, mut reader) = (RowPacker::default(), RowReader::new(Spacing::Packed, None));
    reader.alphabet.expect(&['.', '*']);
    while parser.next_data(|parser, marked| apply_marked_line(parser, marked, &mut block))? {
        parser.canvas.start()?;
        let column = parser.input.location().column;
        reader.check_indent(column, *block.margin.get_or_insert(column), false)?;
        packer.move_to(block.x, block.y, &mut parser.canvas)?;
        reader.read_row(parser, &mut packer)?;
        packer.flush(&mut parser.canvas)?;
        block.y += 1;
    }
    Ok(())
}

/// The coordinates of the next row, and the column of the text in which the block's rows start.
#[derive(Default)]
struct Block {
    x: i128,
    y: i128,
    margin: Option<u64>,
}

/// Acts on a `#` line, which may start a new block.
fn apply_marked_line(
    parser: &mut Parser<'_>,
    marked: &MarkedLine,
    block: &mut Block,
) -> Result<()> {
    let Some(('P' | 'p', text)) = marked.tag() else {
        return apply_rule_or_comment(parser, marked);
    };
    parser.notes.forget(marked);
    let (x, y) = marked.coordinates().or(text.is_empty().then_some((0, 0))).ok_or_else(|| {
        let cause = format!("a block's position {} is not two 64-bit integers", excerpt(text));
        Error::malformed(cause).at(marked.location)
    })?;
    *block = Block { x: x.into(), y: y.into(), margin: None };
    Ok(())
}

/// Acts on the `#` lines that both Life formats have.
pub(super) fn apply_rule_or_comment(parser: &mut Parser<'_>, marked: &MarkedLine) -> Result<()> {
    let normal = matches!(marked.tag(), Some(('N' | 'n', ""))).then_some("B3/S23");
    match normal.or(marked.rule()) {
        Some(rule) => parser.canvas.set_rule(rule).map_err(|error| error.at(marked.location))?,
        None if life_version(&marked.text).is_some() => {}
        None => parser.keep_golly_comment(marked),
    }
    Ok(())
}

pub(crate) fn write(source: &dyn Source, comments: &[Comment], out: &mut Output<'_>) -> Result<()> {
    writeln!(out, "#Life 1.05")?;
    write_labelled(out, "#D ", comments)?;
    match (source.rule(), source.grid()) {
        (rule, grid) if rule == Rule::LIFE && grid == Grid::INFINITE => writeln!(out, "#N")?,
        (rule, grid) => {
            let text = rule.to_string();
            let halves = text.strip_prefix('B').and_then(|halves| halves.split_once("/S"));
            // The format's own notation, such as `23/36`, can only express rules without letters.
            match halves.filter(|_| text.bytes().all(|c| c.is_ascii_digit() || b"B/S".contains(&c)))
            {
                Some((birth, survival)) => writeln!(out, "#R {survival}/{birth}{grid}")?,
                None => writeln!(out, "#R {text}{grid}")?,
            }
        }
    }
    write_b0(source.rule(), out)?;
    let Some(live) = source.bounding_box() else { return Ok(()) };
    // Blocks of one word keep the lines within the format's 80 characters.
    for_each_tile::<64>(source, (live.x, live.y), |column, band, rows| {
        let top = rows.iter().take_while(|&&row| row == 0).count();
        let bottom = rows.len() - rows.iter().rev().take_while(|&&row| row == 0).count();
        let left = rows.iter().fold(0, |any, row| any | row).trailing_zeros();
        let (x, y) = (live.x + column * 64 + i64::from(left), live.y + band * 64 + top as i64);
        writeln!(out, "#P {x} {y}")?;
        for row in rows[top..bottom].iter().map(|row| row >> left) {
            out.cells(&[row], u64::from(64 - row.leading_zeros()).max(1), [*b".", *b"*"])?;
            out.write_all(b"\n")?;
        }
        Ok(())
    })
}
