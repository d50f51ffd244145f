//! MAP notation: a rule's whole table in base64, for the cells of its neighbourhood.

use super::counts::Neighbourhood;
use super::table::{CENTRE, E, N, NE, NW, S, SE, SW, Table, W};

/// The digits of base64. Each stands for six cases, highest bit first. As in Golly, the spare bits
/// of the last digit may be anything.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The number of digits in a MAP for this neighbourhood.
fn digits(around: Neighbourhood) -> usize {
    (2_usize << around.size()).div_ceil(6)
}

/// The neighbourhood of a MAP of `length` digits.
pub(super) fn neighbourhood(length: usize) -> Option<Neighbourhood> {
    Neighbourhood::SMALLEST_FIRST.into_iter().find(|&around| digits(around) == length)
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
    let case =
        |number| crate::cells::bits::ones(number).map(|bit| cells[cells.len() - 1 - bit]).sum();
    (0..1 << cells.len()).map(case)
}

/// Returns `None` unless `text` is base64. It must have the right length for the neighbourhood.
pub(super) fn decode(text: &str, around: Neighbourhood, order: Order) -> Option<Table> {
    let mut table = Table::EMPTY;
    for (bit, case) in cases(around, order).enumerate() {
        let character = text.as_bytes()[bit / 6];
        let value = DIGITS.iter().position(|&digit| digit == character)?;
        if value >> (5 - bit % 6) & 1 == 1 {
            table.insert(case);
        }
    }
    Some(table.after(|case| case & (around.cells() | CENTRE)))
}

pub(super) fn encode(table: Table, around: Neighbourhood) -> String {
    let mut bits = cases(around, Order::QuickLife).map(|case| usize::from(table.get(case)));
    let mut value = || (0..6).fold(0, |value, _| value << 1 | bits.next().unwrap_or(0));
    (0..digits(around)).map(|_| char::from(DIGITS[value()])).collect()
}
