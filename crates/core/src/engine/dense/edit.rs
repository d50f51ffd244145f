//! Edits in a universe's coordinates. A board's memory is all allocated, so they cannot fail.

use super::Board;
use crate::cells::bits;
use crate::cells::patch::Patch;
use crate::{Blend, Engine, Error, Span};

impl Board {
    /// Sets the cells that are live in a span, given the columns of the first and the last.
    pub(crate) fn set_span(&mut self, span: Span<'_>, (first, last): (i64, i64), alive: bool) {
        let (x, y) = self.position(first, span.y);
        // The words from the first live cell to the last, or from just before it.
        let (from, to) = (first - span.x, last - span.x);
        if to - from < 64 {
            bits::ones(bits::extract(span.words, from)).for_each(|i| self.set(x + i, y, alive));
        } else if let Some(x) = x.checked_sub((from % 64) as usize) {
            self.set_words(x, y, &span.words[(from / 64) as usize..=(to / 64) as usize], alive);
        } else {
            let words = (from..=to).step_by(64).map(|at| bits::extract(span.words, at));
            self.set_words(x, y, &words.collect::<Vec<_>>(), alive);
        }
    }

    pub(crate) fn patch(&mut self, patch: &Patch<'_>) -> Result<(), Error> {
        patch.cleared().iter().for_each(|&part| self.set_rect(part, false));
        let mut scratch = Vec::new();
        (patch.spans)(Engine::Dense, &mut |span| {
            match (span.extent(), patch.blend) {
                (None, _) => {}
                (Some(ends), Blend::Toggle) => self.toggle_span(span, ends, &mut scratch),
                (Some(ends), Blend::Add | Blend::Replace) => self.set_span(span, ends, true),
            }
            Ok(())
        })
    }

    fn toggle_span(&mut self, span: Span<'_>, (first, last): (i64, i64), cells: &mut Vec<u64>) {
        let (x, y) = self.position(first, span.y);
        let toggled = |k: usize| bits::extract(span.words, first - span.x + 64 * k as i64);
        cells.resize((last - first) as usize / 64 + 1, 0);
        self.read_words(x, y, cells);
        cells.iter_mut().enumerate().for_each(|(k, old)| *old &= toggled(k));
        self.set_live(Span { x: first, words: cells, ..span }, false);
        cells.iter_mut().enumerate().for_each(|(k, killed)| *killed ^= toggled(k));
        self.set_live(Span { x: first, words: cells, ..span }, true);
    }

    fn set_live(&mut self, span: Span<'_>, alive: bool) {
        if let Some(ends) = span.extent() {
            self.set_span(span, ends, alive);
        }
    }
}
