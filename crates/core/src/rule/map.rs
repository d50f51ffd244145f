//! MAP notation: a rule's whole table in base64, for the cells of its neighbourhood.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::counts::Neighbourhood;
use super::table::{CENTRE, E, N, NE, NW, S, SE, SW, Table, W};

/// As in Golly, the spare bits of the last character may be anything.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// The neighbourhood of a MAP with so many characters.
pub(super) fn neighbourhood(length: usize) -> Option<Neighbourhood> {
    let fits = |around: &Neighbourhood| (2_usize << around.size()).div_ceil(6) == length;
    Neighbourhood::SMALLEST_FIRST.into_iter().find(fits)
}

/// The cases that have a bit in the text, in its order.
fn cases(around: Neighbourhood) -> impl Iterator<Item = usize> {
    // From the highest bit of a case's number down. Golly numbers hexagonal cases from the bottom row.
    let cells: &[usize] = match around {
        Neighbourhood::Moore => &[NW, N, NE, W, CENTRE, E, SW, S, SE],
        Neighbourhood::Hexagonal => &[S, SE, W, CENTRE, E, NW, N],
        Neighbourhood::VonNeumann => &[N, W, CENTRE, E, S],
    };
    let case = |number| crate::bits::ones(number).map(|bit| cells[cells.len() - 1 - bit]).sum();
    (0..1 << cells.len()).map(case)
}

/// The text must have the neighbourhood's length. There is no table unless it is base64.
pub(super) fn decode(text: &str, around: Neighbourhood) -> Option<Table> {
    let (bytes, mut table) = (BASE64.decode(text).ok()?, Table::EMPTY);
    for (bit, case) in cases(around).enumerate() {
        if bytes[bit / 8] << (bit % 8) >= 0x80 {
            table.insert(case);
        }
    }
    Some(table.after(|case| case & (around.cells() | CENTRE)))
}

pub(super) fn encode(table: Table, around: Neighbourhood) -> String {
    let bits: Vec<_> = cases(around).map(|case| u8::from(table.get(case))).collect();
    let byte = |bits: &[u8]| bits.iter().fold(0, |byte, bit| byte << 1 | bit);
    BASE64.encode(bits.chunks(8).map(byte).collect::<Vec<u8>>())
}
