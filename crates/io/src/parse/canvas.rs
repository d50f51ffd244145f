//! Moves a parser's cells to their place on the grid, checks that they fit, and hands them to the
//! sink.
//!
//! Coordinates are `i128` here, so that no sum of a file's numbers can overflow.

use std::ops::Range;

use bitlife_core::{COORDINATE_LIMIT, Engine, Grid, Node, Rect, Span, TILE_BYTES, Tree, Universe};

use super::placement::{Anchor, Declared, Overrides};
use super::spool::{Cells, Spool};
use crate::error::{Error, ErrorKind, Result};
use crate::read::sink::{CanvasTarget, Sink};
use crate::read::warning::Warning;

/// Where a parser puts its cells, in the file's own coordinates.
pub(crate) struct Canvas<'a> {
    /// A parser fills this in before it calls [`start`](Self::start). One that never calls it must
    /// do so before it returns.
    pub(crate) declared: Declared,
    overrides: &'a Overrides,
    /// `None` during format detection, when the cells are dropped.
    target: Option<CanvasTarget<'a>>,
    started: bool,
    placement: Option<Placement>,
    /// Stores the cells until `placement` is known.
    spool: Spool,
    /// The live cells that were dropped for being off the grid.
    clipped: u64,
    scratch: Vec<u64>,
}

/// Where the file's cells go. Both areas are in the parser's coordinates.
struct Placement {
    grid: Grid,
    offset: (i128, i128),
    board: Area,
    /// The part of the board that the sink wants.
    window: Area,
}

#[derive(Clone)]
pub(crate) struct Area {
    pub(crate) columns: Range<i128>,
    pub(crate) rows: Range<i128>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(overrides: &'a Overrides, target: Option<CanvasTarget<'a>>) -> Self {
        Self {
            declared: Declared::NOTHING,
            overrides,
            target,
            started: false,
            placement: None,
            spool: Spool::new(),
            clipped: 0,
            scratch: Vec::new(),
        }
    }

    /// A canvas with the same settings that drops its cells.
    pub(crate) fn discarding(&self) -> Self {
        Self::new(self.overrides, None)
    }

    /// The grid as declared so far. During format detection it is infinite.
    pub(crate) fn grid(&self) -> Result<Grid> {
        match self.target {
            Some(_) => {
                Ok(self.overrides.header(&self.declared).map_err(Error::without_location)?.grid)
            }
            None => Ok(Grid::INFINITE),
        }
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.overrides.memory_limit()
    }

    pub(crate) fn overrides(&self) -> &Overrides {
        self.overrides
    }

    /// Fails if `bytes` of buffered cells would pass the memory limit.
    pub(crate) fn check_memory(&self, bytes: u64) -> Result<()> {
        let limit = self.memory_limit();
        if bytes > limit {
            Err(Error::limit(format!("the cells pass the memory limit of {limit} bytes")))
        } else {
            Ok(())
        }
    }

    /// Makes `area` of a text picture the whole board, if it has exactly the size that the caller
    /// gave. This is not too late, because such a picture's cells are still in the spool.
    pub(crate) fn use_as_whole_board(&mut self, area: Rect) {
        if self.overrides.size == Some((area.width, area.height))
            && matches!(self.declared.anchor, Anchor::Sized(..))
        {
            self.declared.anchor = Anchor::filling(area);
        }
    }

    /// Declares a rule, with any grid suffix.
    pub(crate) fn set_rule(&mut self, text: &str) -> Result<()> {
        let before = self.declared;
        self.declared.set_rule(text, self.overrides)?;
        if self.started && self.declared != before {
            return Err(Error::malformed("the rule changes below the first cells; move it up"));
        }
        Ok(())
    }

    /// Ends the declarations. Cells go straight to the sink from now on, if their place is known.
    pub(crate) fn start(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.started, true) && self.target.is_some() {
            // An error here comes from a setting or from the sink, so it gets no location.
            if let Some((x, y)) = self.overrides.offset(self.declared.anchor, self.grid()?) {
                self.begin((x.into(), y.into())).map_err(Error::without_location)?;
            }
        }
        Ok(())
    }

    /// Places any cells that are in the spool. Returns a warning if cells were clipped.
    pub(crate) fn finish(mut self) -> Result<Option<Warning>> {
        self.start()?;
        if self.placement.is_none() {
            let grid = self.overrides.header(&self.declared)?.grid;
            let offset = self
                .overrides
                .offset(self.declared.anchor, grid)
                .map(|(x, y)| (x.into(), y.into()));
            let centered = self.spool.bounds.map(|bounds| self.overrides.centered(bounds, grid));
            self.begin(offset.or(centered).unwrap_or((0, 0)))?;
        }
        let spool = std::mem::replace(&mut self.spool, Spool::new());
        spool.replay(|x, y, cells| match cells {
            Cells::Words(words) => self.put(x.into(), y.into(), words),
            Cells::Run(length) => {
                self.put_run(x.into()..i128::from(x) + i128::from(length), y.into())
            }
        })?;
        Ok((self.clipped > 0).then_some(Warning::Clipped { cells: self.clipped }))
    }

    fn begin(&mut self, offset: (i128, i128)) -> Result<()> {
        let header = self.overrides.header(&self.declared)?;
        let grid = header.grid;
        let board = grid.extent();
        let window = sink(&mut self.target).begin(header)?.intersection(board);
        let area = |rect: Rect| {
            let (x, y) = (i128::from(rect.x) - offset.0, i128::from(rect.y) - offset.1);
            Area { columns: x..x + i128::from(rect.width), rows: y..y + i128::from(rect.height) }
        };
        let window = area(window.unwrap_or(Rect::new(0, 0, 0, 0)));
        self.placement = Some(Placement { grid, offset, board: area(board), window });
        Ok(())
    }

    /// Calls `work` with the universe's memory limit lowered by `bytes`, which the parser is using.
    pub(crate) fn with_memory_reserved<T>(
        &mut self,
        bytes: u64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let Some(limit) = self.target.as_ref().and_then(CanvasTarget::max_memory) else {
            return work(self);
        };
        self.target.iter_mut().try_for_each(|it| it.set_max_memory(limit.saturating_sub(bytes)))?;
        let result = work(self);
        let restored = self.target.iter_mut().try_for_each(|it| it.set_max_memory(limit));
        result.and_then(|value| restored.map(|()| value))
    }

    /// Makes the tree of `nodes` the whole pattern, without expanding it. Returns `false` if the
    /// target is not a universe that can use HashLife.
    pub(crate) fn adopt_tree(&mut self, nodes: &[Node]) -> Result<bool> {
        let header = self.overrides.header(&self.declared)?;
        let Some(CanvasTarget::Universe(sink)) = &self.target else { return Ok(false) };
        if header.grid != Grid::INFINITE || !sink.options.allows(Engine::HashLife) {
            return Ok(false);
        }
        let tree = Tree::from_nodes(nodes, header.rule, &sink.options)?;
        let mut universe =
            Universe::from(if self.overrides.center { tree.centered()? } else { tree });
        universe.set_generation(header.generation);
        // No other cells follow, so the offset does not matter.
        self.begin((0, 0))?;
        if let Some(CanvasTarget::Universe(sink)) = &mut self.target {
            sink.universe = Some(universe);
        }
        Ok(true)
    }

    /// Stores cells in the spool. `place` is as for [`Spool::push`].
    fn spool_cells(&mut self, place: [i128; 4], cells: Cells<'_>) -> Result<()> {
        if self.target.is_some() {
            self.spool.push(place, cells)?;
        }
        self.check_memory(self.spool.bytes)
    }

    /// Adds the live cells of `words`, whose bit 0 is at (x, y).
    pub(crate) fn put(&mut self, x: i128, y: i128, words: &[u64]) -> Result<()> {
        let Some((x, words, live)) = trimmed(x, words) else { return Ok(()) };
        let Some(place) = &self.placement else {
            return self.spool_cells([x, live.start, live.end - 1, y], Cells::Words(words));
        };
        if place.window.holds(&live, y) {
            return sink(&mut self.target).span(place.span(x, y, words));
        }
        if !place.board.holds(&live, y) {
            if !self.clips() {
                let left_inside = place.board.holds(&(live.start..live.start + 1), y);
                return Err(place.outside(if left_inside { live.end - 1 } else { live.start }, y));
            }
            let dropped =
                (x..).step_by(64).zip(words).map(|(x, word)| word & !place.board.mask(x, y));
            let dropped: u64 = dropped.map(|word| u64::from(word.count_ones())).sum();
            self.clipped = self.clipped.saturating_add(dropped);
        }
        if !place.window.rows.contains(&y) {
            return Ok(());
        }
        self.scratch.clear();
        let kept = (x..).step_by(64).zip(words).map(|(x, word)| word & place.window.mask(x, y));
        self.scratch.extend(kept);
        match trimmed(x, &self.scratch) {
            Some((x, words, _)) => sink(&mut self.target).span(place.span(x, y, words)),
            None => Ok(()),
        }
    }

    /// Adds a run of live cells, in time that depends only on the part that is kept.
    pub(crate) fn put_run(&mut self, mut columns: Range<i128>, y: i128) -> Result<()> {
        let Some(place) = &self.placement else {
            return self.spool_cells(
                [columns.start, columns.start, columns.end - 1, y],
                Cells::Run(length(&columns)),
            );
        };
        let on_board = place.board.part(&columns, y);
        let dropped = length(&columns) - length(&on_board);
        if dropped > 0 && !self.clips() {
            let left_inside = !on_board.is_empty() && on_board.start == columns.start;
            return Err(place.outside(if left_inside { on_board.end } else { columns.start }, y));
        }
        self.clipped = self.clipped.saturating_add(dropped);
        columns = place.window.part(&columns, y);
        let Span { x: left, y: row, .. } = place.span(columns.start, y, &[]);
        if columns.is_empty()
            || sink(&mut self.target).take_run(Rect::new(left, row, length(&columns), 1))?
        {
            return Ok(());
        }
        self.check_tiles_fit(length(&columns) / 64)?;
        const FULL: [u64; 1024] = [!0; 1024];
        while length(&columns) >= 64 {
            let words = &FULL[..(length(&columns) / 64).min(FULL.len() as u64) as usize];
            self.put(columns.start, y, words)?;
            columns.start += 64 * words.len() as i128;
        }
        self.put(columns.start, y, &[(1 << length(&columns)) - 1])
    }

    /// Fails if live cells in this number of `tiles` of 64 × 16 would pass the memory limit.
    pub(crate) fn check_tiles_fit(&self, tiles: u64) -> Result<()> {
        let board = self.placement.as_ref().and_then(|place| place.grid.bounds());
        let packed = board.map_or(u64::MAX, |board| board.width.div_ceil(8) * board.height);
        let (needed, limit) = (tiles.saturating_mul(TILE_BYTES).min(packed), self.memory_limit());
        if needed > limit {
            return Err(Error::limit(format!(
                "the pattern expands to about {} MiB, and the memory limit is {} MiB",
                needed.div_ceil(1 << 20),
                limit >> 20
            )));
        }
        Ok(())
    }

    /// If all of `area` is to be clipped, counts its `population` as clipped and returns `true`.
    pub(crate) fn clips_all_of(&mut self, area: &Area, population: u64) -> bool {
        let off = self.clips() && self.placement.as_ref().is_some_and(|p| !p.board.meets(area));
        self.clipped = self.clipped.saturating_add(if off { population } else { 0 });
        off
    }

    /// The rows of `area` that the sink wants. If part of it is off the grid, all rows must be read
    /// to find the cells that do not fit.
    pub(crate) fn wanted_rows(&self, area: &Area) -> Range<i128> {
        let Range { start, end } = area.rows;
        match &self.placement {
            Some(Placement { board, window, .. })
                if board.holds(&area.columns, start) && board.holds(&area.columns, end - 1) =>
            {
                window.rows.start.clamp(start, end)..window.rows.end.clamp(start, end)
            }
            _ => start..end,
        }
    }

    pub(crate) fn is_off_grid(&self, x: i128, y: i128) -> bool {
        self.placement.as_ref().is_some_and(|place| !place.board.holds(&(x..x + 1), y))
    }

    fn clips(&self) -> bool {
        self.overrides.clip
            && self.placement.as_ref().is_some_and(|place| place.grid != Grid::INFINITE)
    }
}

fn sink<'t>(target: &'t mut Option<CanvasTarget<'_>>) -> &'t mut dyn Sink {
    target.as_mut().expect("a trial places no cells").sink()
}

impl Placement {
    fn span<'w>(&self, x: i128, y: i128, words: &'w [u64]) -> Span<'w> {
        Span { x: (x + self.offset.0) as i64, y: (y + self.offset.1) as i64, words }
    }

    fn outside(&self, x: i128, y: i128) -> Error {
        let limits = -i128::from(COORDINATE_LIMIT)..i128::from(COORDINATE_LIMIT);
        let (x, y) = (x + self.offset.0, y + self.offset.1);
        if limits.contains(&x) && limits.contains(&y) {
            ErrorKind::Outside { x: x as i64, y: y as i64, grid: self.grid }.into()
        } else {
            bitlife_core::Error::CoordinateLimit.into()
        }
    }
}

impl Area {
    fn holds(&self, columns: &Range<i128>, y: i128) -> bool {
        self.rows.contains(&y)
            && self.columns.start <= columns.start
            && columns.end <= self.columns.end
    }

    fn meets(&self, other: &Self) -> bool {
        !overlap(&self.columns, &other.columns).is_empty()
            && !overlap(&self.rows, &other.rows).is_empty()
    }

    /// The part of `columns` in row `y` that lies in the area.
    fn part(&self, columns: &Range<i128>, y: i128) -> Range<i128> {
        if self.rows.contains(&y) { overlap(&self.columns, columns) } else { 0..0 }
    }

    /// A bit for each of the 64 cells from (x, y), set if the cell lies in the area.
    fn mask(&self, x: i128, y: i128) -> u64 {
        let part = self.part(&(x..x + 64), y);
        if part.is_empty() { 0 } else { !0 >> (64 - length(&part)) << (part.start - x) }
    }
}

fn overlap(a: &Range<i128>, b: &Range<i128>) -> Range<i128> {
    a.start.max(b.start)..a.end.min(b.end)
}

fn length(range: &Range<i128>) -> u64 {
    (range.end - range.start).max(0) as u64
}

/// Drops the zero words at both ends. Returns the column of the first word that is left, the words,
/// and the range of columns from the first live cell to the last.
fn trimmed(x: i128, words: &[u64]) -> Option<(i128, &[u64], Range<i128>)> {
    let first = words.iter().position(|&word| word != 0)?;
    let last = words.iter().rposition(|&word| word != 0)?;
    let (start, end) = (x + 64 * first as i128, x + 64 * (last as i128 + 1));
    let live = start + i128::from(words[first].trailing_zeros())
        ..end - i128::from(words[last].leading_zeros());
    Some((start, &words[first..=last], live))
}
