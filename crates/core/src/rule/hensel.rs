//! Alan Hensel's letters, one for each arrangement of neighbours with its rotations and
//! reflections.

use super::counts::Neighbourhood;
use super::table::{CASES, E, N, NE, NW, S, SE, SW, W, mirrored, transposed};

/// One arrangement for each letter, in alphabetical order for each count. With five neighbours or
/// more, a letter says where the dead ones are.
#[rustfmt::skip]
const ARRANGEMENTS: [(u8, usize); 31] = [
    (b'c', NE), (b'e', N),

    (b'a', N | NE), (b'c', NE | SE), (b'e', N | E), (b'i', N | S), (b'k', N | SE), (b'n', NE | SW),

    (b'a', N | NE | E), (b'c', NE | SE | SW), (b'e', N | E | S), (b'i', N | NE | NW),
    (b'j', N | NE | W), (b'k', N | E | SW), (b'n', N | NE | SE), (b'q', N | NE | SW),
    (b'r', N | NE | S), (b'y', N | SE | SW),

    (b'a', N | NE | E | SE), (b'c', NE | SE | SW | NW), (b'e', N | E | S | W),
    (b'i', N | NE | SE | S), (b'j', N | NE | S | W), (b'k', N | NE | SE | W),
    (b'n', N | NE | SE | NW), (b'q', N | NE | E | SW), (b'r', N | NE | E | S),
    (b't', N | NE | S | NW), (b'w', N | NE | SW | W), (b'y', N | NE | SE | SW),
    (b'z', N | NE | S | SW),
];

/// The letter of each set of live neighbours, or 0 if that is none or all of them.
static LETTERS: [u8; CASES] = {
    let (mut letters, mut index) = ([0; CASES], 0);
    while index < ARRANGEMENTS.len() {
        let ((letter, mut case), mut turn) = (ARRANGEMENTS[index], 0);
        // Alternating two reflections reaches all eight orientations.
        while turn < 8 {
            case = if turn % 2 == 0 { mirrored(case) } else { transposed(case) };
            letters[case] = letter;
            if case.count_ones() < 4 {
                letters[case ^ Neighbourhood::Moore.cells()] = letter;
            }
            turn += 1;
        }
        index += 1;
    }
    letters
};

/// The letter of a case's neighbours, or 0 if they are all alike.
pub(super) fn letter(case: usize) -> u8 {
    LETTERS[case & Neighbourhood::Moore.cells()]
}

/// Each letter that exists for `count` live neighbours, with one case that has it.
pub(super) fn arrangements(count: u32) -> impl Iterator<Item = (u8, usize)> {
    let inversion = if count > 4 { Neighbourhood::Moore.cells() } else { 0 };
    let cases = ARRANGEMENTS.into_iter().map(move |(letter, case)| (letter, case ^ inversion));
    cases.filter(move |(_, case)| case.count_ones() == count)
}

/// The part of an error message that lists the valid letters for `count`.
pub(super) fn letters_in_words(count: u32) -> &'static str {
    match count {
        1 | 7 => "after 1 or 7 a letter is c or e",
        2 | 6 => "after 2 or 6 a letter is one of aceikn",
        3 | 5 => "after 3 or 5 a letter is one of aceijknqry",
        4 => "after 4 a letter is one of aceijknqrtwyz",
        _ => "0 and 8 are written with no letter",
    }
}
