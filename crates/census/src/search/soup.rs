//! apgsearch's soups: 16 × 16 cells from a hash of their name, and copies of those that make a
//! symmetry.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::Error;

const SIDE: usize = 16;

/// Bit `x` of row `y` is a cell.
type Square = [u16; SIDE];

/// A soup's rows. Its square is their bottom right quarter.
pub(super) type Rows = [u32; 2 * SIDE];

/// The symmetry of a search's soups, named as in Catagolue. The last digit is the number of cells
/// that meet at the centre: 1 in a cell, 2 on an edge, and 4 at a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, non_camel_case_types, reason = "these are the field's names")]
pub enum Symmetry {
    #[default]
    C1,
    C2_1,
    C2_2,
    C2_4,
    C4_1,
    C4_4,
    D2_Plus1,
    D2_Plus2,
    D2_X,
    D4_Plus1,
    D4_Plus2,
    D4_Plus4,
    D4_X1,
    D4_X4,
    D8_1,
    D8_4,
}

use Symmetry::*;

impl Symmetry {
    /// Each of them, with its name.
    pub const ALL: [(Self, &'static str); 16] = [
        (C1, "C1"),
        (C2_1, "C2_1"),
        (C2_2, "C2_2"),
        (C2_4, "C2_4"),
        (C4_1, "C4_1"),
        (C4_4, "C4_4"),
        (D2_Plus1, "D2_+1"),
        (D2_Plus2, "D2_+2"),
        (D2_X, "D2_x"),
        (D4_Plus1, "D4_+1"),
        (D4_Plus2, "D4_+2"),
        (D4_Plus4, "D4_+4"),
        (D4_X1, "D4_x1"),
        (D4_X4, "D4_x4"),
        (D8_1, "D8_1"),
        (D8_4, "D8_4"),
    ];

    pub(crate) fn names() -> String {
        Self::ALL.map(|(_, name)| name).join(", ")
    }

    /// The columns and the rows that the copies share with the square.
    fn overlap(self) -> (usize, usize) {
        match self {
            C2_1 | C4_1 | D2_Plus1 | D4_Plus1 | D4_X1 | D8_1 => (1, 1),
            C2_2 | D4_Plus2 => (0, 1),
            _ => (0, 0),
        }
    }

    pub(super) fn rows(self, id: &str) -> Rows {
        let hash = Sha256::digest(id);
        let mut square: Square = std::array::from_fn(|y| {
            u16::from_be_bytes([hash[2 * y], hash[2 * y + 1]]).reverse_bits()
        });
        // Catagolue has always had these soups transposed, except under this prefix.
        if self == C2_2 && !id.starts_with("l_") {
            square = transposed(square);
        }
        // `square` is also turned by a half, and `beside` is mirrored into the other two quarters.
        let (square, beside) = match self {
            C4_1 | C4_4 => (square, transposed(square)),
            D4_X1 | D4_X4 => (folded(square), folded(transposed(square))),
            D2_X | D8_1 | D8_4 => (folded(square), folded(square)),
            _ => (square, square),
        };
        let [above, left, opposite] = match self {
            C1 | D2_X => [None; 3],
            C2_1 | C2_2 | C2_4 => [None, None, Some(square)],
            D2_Plus1 | D2_Plus2 => [Some(beside), None, None],
            _ => [Some(beside), Some(beside), Some(square)],
        };
        let ((shared_x, shared_y), mut rows) = (self.overlap(), Rows::default());
        let half_rows = |right: Option<Square>, left: Option<Square>, y: usize| {
            let [right, left] = [right, left].map(|half| half.map_or(0, |half| half[y]));
            u32::from(right) << SIDE | u32::from(left.reverse_bits()) << shared_x
        };
        for y in 0..SIDE {
            rows[SIDE + y] |= half_rows(Some(square), left, y);
            rows[SIDE - 1 - y + shared_y] |= half_rows(above, opposite, y);
        }
        rows
    }
}

fn transposed(square: Square) -> Square {
    std::array::from_fn(|y| (0..SIDE).fold(0, |row, x| row | (square[x] >> y & 1) << x))
}

/// The cells on and above the diagonal, and their mirror image below it.
fn folded(square: Square) -> Square {
    let mirrored = transposed(square);
    std::array::from_fn(|y| square[y] & !0 << y | mirrored[y] & !(!0 << y))
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::ALL[*self as usize].1)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        found.map(|&(symmetry, _)| symmetry).ok_or_else(|| Error::UnknownSymmetry(text.into()))
    }
}

/// One soup of a search. As text it is the symmetry, a slash, the prefix and the soup's number.
///
/// ```
/// let soup: bitlife_census::SoupName = "D8_1/k_test123".parse()?;
/// assert!(soup.cells().all(|(x, y)| x.abs() < 16 && y.abs() < 16));
/// # Ok::<(), bitlife_census::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SoupName {
    pub(super) symmetry: Symmetry,
    /// The prefix and the number.
    pub(super) id: String,
}

impl SoupName {
    /// Its live cells as (x, y), in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> + use<> {
        let rows = self.symmetry.rows(&self.id).into_iter().zip(-(SIDE as i64)..);
        rows.flat_map(|(row, y)| crate::cell::ones(row.into()).map(move |x| (x - SIDE as i64, y)))
    }
}

impl fmt::Display for SoupName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.symmetry, self.id)
    }
}

impl FromStr for SoupName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts =
            text.split_once('/').filter(|(_, id)| id.ends_with(|c: char| c.is_ascii_digit()));
        let (symmetry, id) = parts.ok_or_else(|| Error::NotASoupName(text.into()))?;
        Ok(Self { symmetry: symmetry.parse()?, id: id.into() })
    }
}
