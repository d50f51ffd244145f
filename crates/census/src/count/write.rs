//! A census as CSV, and as a sheet of pictures. Apgcodes and names need no escaping in either.

use std::io::{self, Write};

use super::{Census, Counted};
use crate::cell::{Cell, bounds};

/// A sheet shows at most this many kinds, in this many columns.
const MOST_SHOWN: usize = 1000;
const COLUMNS: usize = 6;

/// In pixels: each kind's card, the square that is its picture, and a cell at the most.
const CARD: [usize; 2] = [170, 160];
const PICTURE: f64 = 100.0;
const MOST_CELL: f64 = 12.0;

/// A longer label is cut short. Its card's tooltip has the whole apgcode.
const LABEL_CHARACTERS: usize = 22;

impl Census {
    /// Writes the columns `apgcode`, `name` and `count`. Unclassified clusters get a last row.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        writeln!(out, "apgcode,name,count")?;
        for Counted { object, count, .. } in &self.objects {
            writeln!(out, "{},{},{count}", object.apgcode, object.name.unwrap_or(""))?;
        }
        if self.unclassified.count > 0 {
            writeln!(out, ",unclassified,{}", self.unclassified.count)?;
        }
        out.flush()
    }

    /// Draws the 1,000 commonest objects with their names and counts, as SVG.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_sheet(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        let (shown, hidden) = self.objects.split_at(self.objects.len().min(MOST_SHOWN));
        let bottom = CARD[1] * shown.len().div_ceil(COLUMNS);
        let (width, height) = (CARD[0] * COLUMNS, bottom + 40);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13" text-anchor="middle">"#
        )?;
        writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        for (index, counted) in shown.iter().enumerate() {
            let (x, y) = (CARD[0] * (index % COLUMNS) + CARD[0] / 2, CARD[1] * (index / COLUMNS));
            writeln!(out, r#"<g transform="translate({x} {y})">{}</g>"#, card(counted))?;
        }
        let mut footer = format!("objects: {}, kinds: {}", self.total(), self.objects.len());
        for (count, what) in
            [(hidden.len() as u64, "kinds not shown"), (self.unclassified.count, "unclassified")]
        {
            if count > 0 {
                footer += &format!(", {what}: {count}");
            }
        }
        writeln!(out, r#"<text x="50%" y="{}" fill="dimgray">{footer}</text></svg>"#, bottom + 24)?;
        out.flush()
    }
}

fn card(Counted { object, count, .. }: &Counted) -> String {
    let size = bounds(&object.cells.iter().copied().map(Cell::from).collect::<Vec<_>>());
    let scale = MOST_CELL.min(PICTURE / size.width.max(size.height) as f64);
    let (left, top) =
        (-scale * size.width as f64 / 2.0, 10.0 + (PICTURE - scale * size.height as f64) / 2.0);
    let path: String = object.cells.iter().map(|(x, y)| format!("M{x} {y}h.9v.9h-.9z")).collect();
    let name = object.name.unwrap_or(&object.apgcode);
    let label = if name.len() > LABEL_CHARACTERS {
        format!("{name:.*}…", LABEL_CHARACTERS - 1)
    } else {
        name.into()
    };
    format!(
        r#"<title>{}</title><path transform="translate({left:.1} {top:.1}) scale({scale:.3})" d="{path}"/><text y="130">{label}</text><text y="148" font-weight="bold">{count}</text>"#,
        object.apgcode
    )
}
