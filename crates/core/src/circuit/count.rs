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
        count_ones(isa, self.0)
    }
}

/// [`Cpu::count_ones`], inside a kernel.
#[inline(always)]
pub(crate) fn count_ones<I: Isa>(isa: I, words: &[u64]) -> u64 {
    let lanes = I::Vector::LANES;
    let groups = words.chunks_exact(lanes << DIGITS);
    let mut total = word_by_word(groups.remainder());
    if groups.len() == 0 {
        return total;
    }
    let mut digits = [isa.splat(0); DIGITS];
    for group in groups {
        let mut carries = [isa.splat(0); 1 << DIGITS];
        for (index, carry) in carries.iter_mut().enumerate() {
            *carry = isa.load(&group[index * lanes..]);
        }
        // Each digit takes in the carries of the one below, two at a time.
        for (place, digit) in digits.iter_mut().enumerate() {
            for pair in 0..carries.len() >> (place + 1) {
                (*digit, carries[pair]) = add(carries[2 * pair], carries[2 * pair + 1], *digit);
            }
        }
        total += word_by_word(Vector::words(&[carries[0]])) << DIGITS;
    }
    for (place, digit) in digits.into_iter().enumerate() {
        total += word_by_word(Vector::words(&[digit])) << place;
    }
    total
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
