//! Cells as the elements of an array of numbers.

use std::str::FromStr;

use bitlife_core::{pack_cells, unpack_cells};

use crate::error::{Error, excerpt};

/// Elements wider than a byte are first converted to a byte per cell, this many at a time.
const PIECE: usize = 1024;

/// How an array stores 0 and 1: as Booleans, integers or floats of up to 8 bytes, in either byte
/// order.
///
/// It parses from NumPy's type strings.
///
/// ```
/// let element: bitlife_io::Element = ">i2".parse()?;
/// let mut words = [0];
/// assert_eq!(element.pack(&[0, 1, 0, 0, 0, 1], &mut words), Ok(()));
/// assert_eq!(words, [0b101]);
/// assert_eq!(element.pack(&[0, 1, 1, 0], &mut words), Err(1));
/// # Ok::<(), bitlife_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    size: usize,
    /// How 1 and −0.0 are stored, with the bytes read as a little-endian number.
    one: u64,
    negative_zero: u64,
    /// Whether every byte but 0 is alive, as in NumPy.
    is_boolean: bool,
}

impl Element {
    /// A byte of 0 or 1.
    pub const BYTE: Self = Self { size: 1, one: 1, negative_zero: 0, is_boolean: false };

    /// A byte that is true unless it is 0.
    pub const BOOLEAN: Self = Self { is_boolean: true, ..Self::BYTE };

    /// A pixel of a PGM image with this highest value.
    pub(crate) fn grey(white: u16) -> Self {
        match white {
            ..256 => Self { one: white.into(), ..Self::BYTE },
            _ => Self { size: 2, one: white.swap_bytes().into(), ..Self::BYTE },
        }
    }

    /// The element of a NumPy type string such as `<f8`: the byte order, the kind and the size.
    fn from_type_string(text: &str) -> Option<Self> {
        let (is_big_endian, kind) = match text.split_at_checked(1)? {
            ("<", kind) | ("|", kind @ ("b1" | "i1" | "u1")) => (false, kind),
            (">", kind) => (true, kind),
            _ => return None,
        };
        let (size, one, negative_zero) = match kind {
            "b1" => return Some(Self::BOOLEAN),
            "i1" | "u1" => (1, 1, 0),
            "i2" | "u2" => (2, 1, 0),
            "i4" | "u4" => (4, 1, 0),
            "i8" | "u8" => (8, 1, 0),
            "f2" => (2, 0x3c00, 1 << 15),
            "f4" => (4, 1_f32.to_bits().into(), 1 << 31),
            "f8" => (8, 1_f64.to_bits(), 1 << 63),
            _ => return None,
        };
        let [one, negative_zero] = [one, negative_zero].map(|value: u64| {
            if is_big_endian { value.swap_bytes() >> (64 - 8 * size) } else { value }
        });
        Some(Self { size, one, negative_zero, is_boolean: false })
    }

    /// The size of an element in bytes.
    pub fn size(self) -> usize {
        self.size
    }

    /// Whether an element is alive, or `None` if it is neither 0 nor 1.
    #[inline]
    pub(crate) fn cell(self, bytes: &[u8]) -> Option<bool> {
        let value = bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        let value = if self.is_boolean { value.min(1) } else { value };
        ((value == 0) | (value == self.one) | (value == self.negative_zero))
            .then_some(value == self.one)
    }

    /// Packs a row of elements, as [`pack_cells`] does.
    ///
    /// # Errors
    /// The index of the first element that is neither 0 nor 1.
    ///
    /// # Panics
    /// May panic if there are more elements than bits.
    pub fn pack(self, row: &[u8], words: &mut [u64]) -> Result<(), usize> {
        let are_cells = match self.size {
            1 if self.one == 1 => pack_cells(row, words) || self.is_boolean,
            1 => self.pack_wide(row, words, u8::from_le_bytes),
            2 => self.pack_wide(row, words, u16::from_le_bytes),
            4 => self.pack_wide(row, words, u32::from_le_bytes),
            _ => self.pack_wide(row, words, u64::from_le_bytes),
        };
        let first_invalid = || row.chunks(self.size).position(|bytes| self.cell(bytes).is_none());
        if are_cells { Ok(()) } else { first_invalid().map_or(Ok(()), Err) }
    }

    /// Returns whether every element was 0 or 1.
    fn pack_wide<const N: usize, T: Copy + Eq>(
        self,
        row: &[u8],
        words: &mut [u64],
        read: impl Fn([u8; N]) -> T,
    ) -> bool {
        let [zero, one, negative_zero] =
            [0, self.one, self.negative_zero].map(|value| read(first_bytes(value)));
        let (mut cells, mut are_cells) = ([0; PIECE], true);
        for (piece, words) in row.as_chunks().0.chunks(PIECE).zip(words.chunks_mut(PIECE / 64)) {
            for (cell, &bytes) in cells.iter_mut().zip(piece) {
                let value = read(bytes);
                are_cells &= (value == zero) | (value == one) | (value == negative_zero);
                *cell = u8::from(value == one);
            }
            pack_cells(&cells[..piece.len()], words);
        }
        are_cells
    }

    /// Fills a row of elements from packed cells.
    ///
    /// # Panics
    /// If there are more elements than bits.
    pub fn unpack(self, words: &[u64], row: &mut [u8]) {
        match self.size {
            1 => unpack_cells(words, row),
            2 => self.unpack_wide::<2>(words, row),
            4 => self.unpack_wide::<4>(words, row),
            _ => self.unpack_wide::<8>(words, row),
        }
    }

    /// Unpacks four cells at a time, with a lookup table.
    fn unpack_wide<const N: usize>(self, words: &[u64], row: &mut [u8]) {
        let table: [[[u8; N]; 4]; 16] = std::array::from_fn(|bits| {
            std::array::from_fn(|bit| first_bytes(self.one * (bits as u64 >> bit & 1)))
        });
        let spread = |index: usize| table[(words[index / 16] >> (index % 16 * 4)) as usize % 16];
        let (fours, rest) = row.as_chunks_mut().0.as_chunks_mut();
        fours.iter_mut().enumerate().for_each(|(index, four)| *four = spread(index));
        if !rest.is_empty() {
            rest.copy_from_slice(&spread(fours.len())[..rest.len()]);
        }
    }
}

fn first_bytes<const N: usize>(value: u64) -> [u8; N] {
    std::array::from_fn(|index| value.to_le_bytes()[index])
}

impl FromStr for Element {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_type_string(text).ok_or_else(|| {
            Error::unknown_format(format!(
                "{} is not a type of Booleans, integers or floats of up to 8 bytes",
                excerpt(text)
            ))
        })
    }
}
