//! Conway's rule, in as few gates as are known.
//!
//! Both circuits came from a search and are tested on every input; neither is proved minimal.
//! With the triples, they cost 16.5 two-input gates or 7.5 three-input gates for each vector.

use super::{Triple, Wire};

/// The next states of the middle cells of the second and the third triple.
#[inline(always)]
pub(crate) fn pair<V: Wire>([a, b, c, d]: [Triple<V>; 4]) -> [V; 2] {
    if V::THREE_INPUTS {
        [three_inputs(a, b, c, b.cell), three_inputs(d, b, c, c.cell)]
    } else {
        [two_inputs(a, b, c, b.cell), two_inputs(d, b, c, c.cell)]
    }
}

/// A cell lives if its block of nine holds 3, or holds 4 and the cell is alive. `outer` is the
/// triple beside `b` and `c`. The three gates that read only those two serve both cells of a pair.
#[inline(always)]
fn two_inputs<V: Wire>(outer: Triple<V>, b: Triple<V>, c: Triple<V>, cell: V) -> V {
    let lows_differ = b.low ^ c.low;
    let one_high = b.high ^ c.high;
    let both_high = b.high & c.high;

    let partial = outer.low ^ b.low;
    let odd = partial ^ c.low;
    let lows_mixed = partial | lows_differ;
    let in_range = (lows_mixed | outer.mixed) ^ both_high;
    let wrong_half = one_high ^ outer.high ^ lows_mixed;
    in_range & (!wrong_half & (odd | cell))
}

/// The same decision. Again the first three gates serve both cells.
#[inline(always)]
fn three_inputs<V: Wire>(outer: Triple<V>, b: Triple<V>, c: Triple<V>, cell: V) -> V {
    let few = V::three::<0x17>(c.high, b.high, b.low);
    let leaning = V::three::<0x2b>(c.high, b.high, b.low);
    let agree = V::three::<0x81>(leaning, c.low, b.low);

    let odd = V::three::<0x96>(outer.low, c.low, b.low);
    let missing = V::three::<0x5c>(agree, leaning, odd);
    let three_or_four = V::three::<0x6b>(few, missing, outer.high);
    V::three::<0x32>(odd, three_or_four, cell)
}
