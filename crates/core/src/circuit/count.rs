//! Counting set bits with adders, so that only one vector in sixteen is counted a word at a time.

use crate::simd::{Cpu, Isa, Kernel, Vector};

/// The binary digits of the running count that each bit position keeps.
const DIGITS: usize = 4;

impl Cpu {
    /// The number of set bits.
    pub(crate) fn count_ones(self, words: &[u64]) -> u64 {
        self.call(Count(words))
    }
}

struct Count<'a>(&'a [u64]);

impl Kernel for Count<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> u64 {
        let lanes = I::Vector::LANES;
        let groups = self.0.chunks_exact(lanes << DIGITS);
        let mut total = word_by_word(groups.remainder());
        if groups.len() == 0 {
            return total;
        }
        let mut digits = [isa.splat(0); DIGITS];
        for group in groups {
            let mut vectors = [isa.splat(0); 1 << DIGITS];
            for (index, vector) in vectors.iter_mut().enumerate() {
                *vector = isa.load(&group[index * lanes..]);
            }
            total += word_by_word(Vector::words(&[add_to_digits(vectors, &mut digits)])) << DIGITS;
        }
        for (place, digit) in digits.into_iter().enumerate() {
            total += word_by_word(Vector::words(&[digit])) << place;
        }
        total
    }
}

/// Adds `N` vectors to a count that each bit position keeps modulo `N`, in binary digits from the lowest.
/// Returns the carry, which stands for `N`.
#[inline(always)]
pub(crate) fn add_to_digits<V: Vector, const N: usize>(mut carries: [V; N], digits: &mut [V]) -> V {
    // Each digit takes in the carries of the one below, two at a time.
    for (place, digit) in digits.iter_mut().enumerate() {
        for pair in 0..N >> (place + 1) {
            (*digit, carries[pair]) = add(carries[2 * pair], carries[2 * pair + 1], *digit);
        }
    }
    carries[0]
}

/// A full adder: the sum and the carry.
#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> (V, V) {
    if V::THREE_INPUT_GATES {
        (V::gate::<0x96>(c, a, b), V::gate::<0xe8>(c, a, b))
    } else {
        ((a ^ b) ^ c, (a & b) | ((a ^ b) & c))
    }
}

#[inline(always)]
fn word_by_word(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_words_is_counted_as_bit_by_bit() {
        for words in [(0..600).map(crate::cells::digest::mix).collect(), vec![!0; 600]] {
            for length in (0..600).step_by(7) {
                let words = &words[1..=length];
                let ones = (0..64 * length).filter(|bit| words[bit / 64] >> (bit % 64) & 1 == 1);
                let expected = ones.count() as u64;
                Cpu::all().into_iter().for_each(|cpu| assert_eq!(cpu.count_ones(words), expected));
            }
        }
    }
}
