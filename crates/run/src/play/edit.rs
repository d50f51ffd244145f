//! A controller's edits. Each is one step of undo, and a failed one changes nothing.

use bitlife_core::{Grid, Orientation, Paste, Rect, Rule, Universe};

use super::controller::Controller;
use super::stroke::{Pen, Stroke};
use super::undo::{Change, Patch};
use crate::error::{Error, Result};

impl Controller {
    /// Begins a stroke at this cell.
    ///
    /// # Errors
    /// A lack of memory.
    pub fn begin_stroke(&mut self, cell: (i64, i64), pen: Pen) -> Result<()> {
        let stroke = Stroke::begin(self.caught_up()?, cell, pen);
        self.stroke = (stroke, None);
        self.draw_to(cell)
    }

    /// Continues the stroke in a straight line.
    ///
    /// # Errors
    /// A lack of memory.
    pub fn draw_to(&mut self, cell: (i64, i64)) -> Result<()> {
        self.caught_up()?;
        let line = self.stroke.0.continued(cell);
        self.stroke.0 = line;
        let Some(bounds) = line.bounds(self.universe()) else { return Ok(()) };
        let is_unbroken = self.stroke.1 == Some(self.revision);
        self.edit(bounds, |universe| line.draw(universe))?;
        if let (true, [.., Change::Cells(earlier), Change::Cells(last)]) =
            (is_unbroken, &mut self.changes.undo[..])
        {
            earlier.append(last);
            self.changes.undo.pop();
        }
        self.stroke.1 = Some(self.revision);
        Ok(())
    }

    /// Kills the cells of a rectangle.
    ///
    /// # Errors
    /// A lack of memory, also to undo it.
    pub fn clear(&mut self, rect: Rect) -> Result<()> {
        let Some(rect) = rect.intersection(self.universe().grid().extent()) else { return Ok(()) };
        self.edit(rect, |universe| Ok(universe.clear_rect(rect)?))
    }

    /// Adds the live cells of a pattern, with the top left corner of their bounding box at this cell.
    ///
    /// # Errors
    /// Those of [`Universe::paste`], or a lack of memory to undo it.
    pub fn paste(&mut self, pattern: &Universe, (x, y): (i64, i64)) -> Result<()> {
        let Some(live) = pattern.bounding_box() else { return Ok(()) };
        self.edit(Rect { x, y, ..live }, |universe| Ok(universe.paste(pattern, Paste::at(x, y))?))
    }

    /// Like [`paste`](Self::paste), but it first kills the cells of the rectangle that the pattern came from.
    ///
    /// # Errors
    /// The same.
    pub fn relocate(&mut self, from: Rect, pattern: &Universe, (x, y): (i64, i64)) -> Result<()> {
        let from = from.intersection(self.universe().grid().extent());
        let Some((from, live)) = from.zip(pattern.bounding_box()) else { return Ok(()) };
        self.edit(from.union(Rect { x, y, ..live }), |universe| {
            universe.clear_rect(from)?;
            Ok(universe.paste(pattern, Paste::at(x, y))?)
        })
    }

    /// Turns or mirrors a rectangle about its middle, and returns where it then is. Four quarter turns
    /// bring it back.
    ///
    /// # Errors
    /// Those of [`Universe::paste`], or a lack of memory to undo it.
    pub fn turn(&mut self, rect: Rect, orientation: Orientation) -> Result<Rect> {
        let Some(rect) = rect.intersection(self.universe().grid().extent()) else {
            return Ok(rect);
        };
        let inset = ((i128::from(rect.width) - i128::from(rect.height)) / 2) as i64;
        let turned = match orientation.apply(1, 0) {
            (0, _) => Rect::new(rect.x + inset, rect.y - inset, rect.height, rect.width),
            _ => rect,
        };
        let cells = self.copy_of(rect)?;
        self.edit(rect.union(turned), |universe| {
            universe.clear_rect(rect)?;
            Ok(universe
                .paste(&cells, Paste::at(turned.x, turned.y).part(rect).orientation(orientation))?)
        })?;
        Ok(turned)
    }

    /// The live cells of a rectangle, in their places on the infinite plane.
    ///
    /// # Errors
    /// A lack of memory.
    pub fn copy_of(&mut self, rect: Rect) -> Result<Universe> {
        let options = self.spare_options().engine(bitlife_core::Engine::Auto);
        let universe = self.caught_up()?;
        let mut copy = Universe::with_options(Grid::INFINITE, universe.rule(), &options)?;
        copy.paste(universe, Paste::at(rect.x, rect.y).part(rect))?;
        Ok(copy)
    }

    /// Changes the rule and the grid. The cells keep their places.
    ///
    /// # Errors
    /// If the live cells do not fit the grid, those of [`Universe::set_rule`], or a lack of memory.
    pub fn set_rule(&mut self, rule: Rule, grid: Grid) -> Result<()> {
        let universe = self.caught_up()?;
        let before = universe.rule();
        if grid != universe.grid() {
            return self.move_to(grid, rule);
        }
        if rule.on(grid) != before {
            self.player.edit()?.set_rule(rule)?;
            self.changes.push(Change::Rule(before));
            self.note_change();
        }
        Ok(())
    }

    fn move_to(&mut self, grid: Grid, rule: Rule) -> Result<()> {
        let (old, mut moved) =
            (self.universe(), Universe::with_options(grid, rule, &self.spare_options())?);
        if let Some(live) = old.bounding_box() {
            grid.check_region(live)?;
            moved.paste(old, Paste::at(live.x, live.y))?;
        }
        moved.set_generation(old.generation());
        moved.set_max_memory(self.max_memory())?;
        let before = self.copy()?;
        *self.player.edit()? = moved;
        self.changes.push(Change::Edited(before));
        self.note_change();
        Ok(())
    }

    /// Makes an edit that changes no cell outside `bounds`, unless that wraps round an edge.
    fn edit(
        &mut self,
        bounds: Rect,
        edit: impl FnOnce(&mut Universe) -> Result<(), Error>,
    ) -> Result<()> {
        let mut change = match Patch::of(self.caught_up()?, bounds) {
            Some(patch) => Change::Cells(vec![patch]),
            None => Change::Edited(self.copy()?),
        };
        let done = self.player.edit().and_then(edit);
        match done {
            Ok(()) => self.changes.push(change),
            Err(_) => self.exchange(&mut change)?,
        }
        self.note_change();
        done
    }
}
