//! Strings of bits packed into words, lowest bit first.

/// A word whose lowest `count` bits are set. For a `count` of 64 or more, all are.
#[inline(always)]
pub(crate) const fn low(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// A word in which every bit has this value.
#[inline(always)]
pub(crate) const fn all(set: bool) -> u64 {
    if set { !0 } else { 0 }
}

/// The bits of the word at `x..x + 64` that lie in `start..end`.
#[inline]
pub(crate) fn within(x: i64, start: i64, end: i64) -> u64 {
    let below = |edge: i64| low(edge.saturating_sub(x).clamp(0, 64) as usize);
    below(end) & !below(start)
}

/// The positions of the set bits, in ascending order.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// An index that is far too large if `index` is negative, or does not fit a 32-bit `usize`.
#[inline(always)]
fn word_index(index: i64) -> usize {
    usize::try_from(index as u64).unwrap_or(usize::MAX)
}

/// The 64 bits from position `at`. Bits outside `words` are zero.
#[inline(always)]
pub(crate) fn extract(words: &[u64], at: i64) -> u64 {
    let word = |index: i64| words.get(word_index(index)).map_or(0, |&word| word);
    word(at >> 6) >> (at & 63) | word((at >> 6) + 1) << 1 << (!at & 63)
}

/// Sets the bits of `piece` from position `at`. Bits outside `words` are dropped.
#[inline(always)]
pub(crate) fn deposit(words: &mut [u64], at: i64, piece: u64) {
    if let Some(word) = words.get_mut(word_index(at >> 6)) {
        *word |= piece << (at & 63);
    }
    if let Some(word) = words.get_mut(word_index((at >> 6) + 1)) {
        *word |= piece >> 1 >> (!at & 63);
    }
}

/// Clears every bit from position `length` on.
pub(crate) fn truncate(words: &mut [u64], length: usize) {
    if let Some([partial, rest @ ..]) = words.get_mut(length / 64..) {
        *partial &= low(length % 64);
        rest.fill(0);
    }
}

/// A byte of 0 or 1 for each bit.
#[inline(always)]
pub(crate) fn unpack(word: u64) -> [u8; 64] {
    /// Each value of eight bits, as eight bytes.
    const SPREAD: [u64; 256] = {
        let (mut table, mut bits) = ([0; 256], 1);
        while bits < 256 {
            table[bits] = table[bits / 2] << 8 | bits as u64 & 1;
            bits += 1;
        }
        table
    };
    bytemuck::cast(word.to_le_bytes().map(|byte| SPREAD[usize::from(byte)].to_le_bytes()))
}

/// A bit for each byte, set unless the byte is 0.
#[inline(always)]
pub(crate) fn pack(bytes: &[u8; 64]) -> u64 {
    /// The lowest bit of each byte of a word.
    const LOWEST_BITS: u64 = u64::MAX / 255;
    bytes.as_chunks().0.iter().rfold(0, |word, &eight| {
        // Adding 127 to a byte's lower bits carries into its highest, unless they are all 0.
        let (eight, lower) = (u64::from_le_bytes(eight), 127 * LOWEST_BITS);
        let nonzero = (((eight & lower) + lower) | eight) >> 7 & LOWEST_BITS;
        // The multiplication moves bit 8n of `nonzero` to bit 56 + n.
        word << 8 | nonzero.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

/// Transposes a square bit matrix: exchanges bit `x` of word `y` with bit `y` of word `x`. `SIDE`
/// is a power of two up to 64. Each round swaps the off-diagonal quarters of every block, and the
/// next round does so for blocks of half the side.
pub(crate) fn transpose<const SIDE: usize>(rows: &mut [u64; SIDE]) {
    #[inline(always)]
    fn round<const HALF: usize>(rows: &mut [u64]) {
        let left_halves = u64::MAX / ((1 << HALF) + 1);
        for square in rows.chunks_exact_mut(2 * HALF) {
            let (upper, lower) = square.split_at_mut(HALF);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> HALF ^ *lower) & left_halves;
                (*upper, *lower) = (*upper ^ differing << HALF, *lower ^ differing);
            }
        }
    }
    round::<32>(rows);
    round::<16>(rows);
    round::<8>(rows);
    round::<4>(rows);
    round::<2>(rows);
    round::<1>(rows);
}
