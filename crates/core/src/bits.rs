//! Strings of bits packed into words, lowest bit first.

/// A word whose lowest `count` bits are set; all of them from 64 up.
#[inline(always)]
pub(crate) const fn low(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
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

/// The 64 bits from position `at`. Bits outside `words` are zero.
#[inline(always)]
pub(crate) fn extract(words: &[u64], at: i64) -> u64 {
    // A negative index wraps to one that is far too large.
    let word = |index: i64| words.get(index as usize).map_or(0, |&word| word);
    word(at >> 6) >> (at & 63) | word((at >> 6) + 1) << 1 << (!at & 63)
}

/// Sets the bits of `piece` from position `at`. Bits outside `words` are dropped.
#[inline(always)]
pub(crate) fn deposit(words: &mut [u64], at: i64, piece: u64) {
    if let Some(word) = words.get_mut((at >> 6) as usize) {
        *word |= piece << (at & 63);
    }
    if let Some(word) = words.get_mut(((at >> 6) + 1) as usize) {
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
