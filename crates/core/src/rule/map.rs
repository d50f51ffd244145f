//! MAP notation: a rule's whole table in base64, for the cells of its neighbourhood.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::counts::Neighbourhood;
use super::table::{CENTRE, E, N, NE, NW, S, SE, SW, Table, W};
use crate::cells::bits;

/// As in Golly, the spare bits of the last character may be anything.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// The neighbourhood of a MAP of `length` characters.
pub(super) fn neighbourhood(length: usize) -> Option<Neighbourhood> {
    let fits = |around: &Neighbourhood| (2_usize << around.size()).div_ceil(6) == length;
    Neighbourhood::SMALLEST_FIRST.into_iter().find(fits)
}

/// How the cells of a hexagonal case are numbered. Golly's algorithms differ in that.
#[derive(Clone, Copy)]
pub(super) enum Order {
    /// From the bottom row, as in QuickLife and HashLife. A MAP is always written this way.
    QuickLife,
    /// From the top row, as in Generations and under `History` and `Super`.
    Reading,
}

/// The cases that have a bit in the text, in its order.
fn cases(around: Neighbourhood, order: Order) -> impl Iterator<Item = usize> {
    // From the highest bit of a case's number down.
    let cells: &[usize] = match (around, order) {
        (Neighbourhood::Moore, _) => &[NW, N, NE, W, CENTRE, E, SW, S, SE],
        (Neighbourhood::Hexagonal, Order::QuickLife) => &[S, SE, W, CENTRE, E, NW, N],
        (Neighbourhood::Hexagonal, Order::Reading) => &[NW, N, W, CENTRE, E, S, SE],
        (Neighbourhood::VonNeumann, _) => &[N, W, CENTRE, E, S],
    };
    let case = |number| bits::ones(number).map(|bit| cells[cells.len() - 1 - bit]).sum();
    (0..1 << cells.len()).map(case)
}

/// Returns `None` unless `text` is base64. It must have the right length for the neighbourhood.
pub(super) fn decode(text: &str, around: Neighbourhood, order: Order) -> Option<Table> {
    let (bytes, mut table) = (BASE64.decode(text).ok()?, Table::EMPTY);
    for (bit, case) in cases(around, order).enumerate() {
        if bytes[bit / 8] << (bit % 8) >= 0x80 {
            table.insert(case);
        }
    }
    Some(table.after(|case| case & (around.cells() | CENTRE)))
}

pub(super) fn encode(table: Table, around: Neighbourhood) -> String {
    let bits: Vec<_> =
        cases(around, Order::QuickLife).map(|case| u8::from(table.get(case))).collect();
    let byte = |bits: &[u8]| bits.iter().fold(0, |byte, bit| byte << 1 | bit);
    BASE64.encode(bits.chunks(8).map(byte).collect::<Vec<u8>>())
}
