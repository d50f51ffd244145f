//! The operators `&`, `|`, `^` and `-` on universes, and counting how two of them differ.
//!
//! Two boards are combined word by word, and two trees node by node. Any other pair goes through
//! spans, unless one of them is a tree: that may be too large to list, so the other becomes one too.

use std::borrow::Cow;
use std::convert::Infallible;
use std::ops::{BitAnd, BitOr, BitXor, Sub};

use super::{State, Universe};
use crate::cells::changes::SetOperation;
use crate::{Board, Changes, Engine, Error, Rect, Span, Tree};

impl Universe {
    /// Counts the cells that are alive only in `later`, and those that are alive only here. It builds
    /// no universe of them, as `^` would.
    ///
    /// ```
    /// use bitlife_core::{Grid, Rule, Soup, Universe};
    ///
    /// let mut soup = Universe::new(Grid::torus(256, 256)?, Rule::LIFE)?;
    /// soup.fill(Soup::new(1))?;
    /// let mut damaged = soup.clone();
    /// damaged.set(0, 0, !soup.get(0, 0))?;
    /// soup.step(100)?;
    /// damaged.step(100)?;
    /// assert_eq!(soup.changes_to(&damaged)?.total(), (&soup ^ &damaged)?.exact_population());
    /// # Ok::<(), bitlife_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::GridsDiffer`]. If just one is a tree, also [`Error::Memory`] or [`Error::Allocation`].
    pub fn changes_to(&self, later: &Self) -> Result<Changes, Error> {
        self.check_same_grid(later)?;
        if let Some((earlier, later)) = self.matching_boards(later) {
            return Ok(earlier.changes_to(later));
        }
        if self.as_tree().or(later.as_tree()).is_some() {
            return Ok(self.to_tree()?.changes_to(&*later.to_tree()?));
        }
        let mut births = 0;
        let Ok(()) = later.each_span_with::<Infallible>(self, |span, earlier| {
            births += Changes::between(earlier, span.words).births;
            Ok(())
        });
        Ok(Changes::from_births(self.exact_population(), later.exact_population(), births))
    }

    fn combined(&self, operation: SetOperation, right: &Self) -> Result<Self, Error> {
        self.check_same_grid(right)?;
        if let Some((left, right)) = self.matching_boards(right) {
            let mut result = left.try_clone()?;
            result.combine(operation, right);
            return Ok(result.into());
        }
        if self.as_tree().or(right.as_tree()).is_some() && self.options().allows(Engine::HashLife) {
            let mut result = match self.to_tree()? {
                Cow::Borrowed(tree) => tree.try_clone()?,
                Cow::Owned(tree) => tree,
            };
            result.combine(operation, &*right.to_tree()?)?;
            return Ok(result.into());
        }
        let mut result = Self::with_options(self.grid(), self.rule(), self.options())?;
        result.set_generation(self.generation());
        self.each_span_with(right, |span, words| {
            words.iter_mut().zip(span.words).for_each(|(b, &a)| *b = a & operation.apply(a, *b));
            result.insert(Span { words, ..span })
        })?;
        if let [_, true] = operation.keeps_lone_cells() {
            right.as_tree().map_or(Ok(()), Tree::check_listable)?;
            right.each_span_with(self, |span, words| {
                words.iter_mut().zip(span.words).for_each(|(a, &b)| *a = b & !*a);
                result.insert(Span { words, ..span })
            })?;
        }
        Ok(result)
    }

    fn check_same_grid(&self, other: &Self) -> Result<(), Error> {
        let (left, right) = (self.grid(), other.grid());
        if left == right { Ok(()) } else { Err(Error::GridsDiffer { grids: [left, right].into() }) }
    }

    fn matching_boards<'a>(&'a self, other: &'a Self) -> Option<(&'a Board, &'a Board)> {
        self.as_board().zip(other.as_board()).filter(|(own, other)| own.has_layout_of(other))
    }

    /// The cells of a universe on the infinite plane, as a tree.
    fn to_tree(&self) -> Result<Cow<'_, Tree>, Error> {
        if let State::Tree(tree) = &self.state {
            return Ok(Cow::Borrowed(tree));
        }
        let mut tree = Tree::new(self.rule(), self.options(), 0)?;
        tree.generation = self.generation();
        self.try_for_each_span(Rect::ALL, |span| tree.insert(span))?;
        Ok(Cow::Owned(tree))
    }

    /// Visits each span of live cells, with a copy of the words that `other` has in the same place.
    fn each_span_with<E>(
        &self,
        other: &Self,
        mut visit: impl FnMut(Span<'_>, &mut [u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut words = Vec::new();
        self.try_for_each_span(Rect::ALL, |span| {
            words.resize(span.words.len(), 0);
            other.read_words(span.x, span.y, &mut words);
            visit(span, &mut words)
        })
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $operation:ident, $cells:literal) => {
        #[doc = concat!("A new universe with the cells that are alive ", $cells, ".")]
        /// It has the rule, generation and options of the left one. The error is
        /// [`Error::GridsDiffer`], or a lack of memory.
        impl $operator for &Universe {
            type Output = Result<Universe, Error>;

            fn $method(self, right: Self) -> Self::Output {
                self.combined(SetOperation::$operation, right)
            }
        }
    };
}

operator!(BitAnd, bitand, And, "in both");
operator!(BitOr, bitor, Or, "in either");
operator!(BitXor, bitxor, Xor, "in just one");
operator!(Sub, sub, Minus, "only in the left one");
