//! Converting between packed rows and one byte per cell.

use crate::simd::{Cpu, Isa, Kernel, prefetch_close};

/// How many bytes ahead to prefetch. The hardware prefetcher does not follow a caller that
/// alternates between rows.
const AHEAD: usize = 4096;

/// Packs a row: writes a bit for each byte, lowest first and set unless the byte is 0, and zeros in
/// the rest of the last word. Returns whether every byte was 0 or 1.
///
/// # Panics
/// If there are more bytes than bits.
#[doc(hidden)]
pub fn pack_cells(bytes: &[u8], words: &mut [u64]) -> bool {
    Cpu::best().call(Pack(bytes, words))
}

/// Writes a byte of 0 or 1 for each bit of a packed row, lowest bit first, as far as the bytes go.
///
/// # Panics
/// If there are more bytes than bits.
#[doc(hidden)]
pub fn unpack_cells(words: &[u64], bytes: &mut [u8]) {
    Cpu::best().call(Unpack(words, bytes));
}

struct Pack<'a>(&'a [u8], &'a mut [u64]);

impl Kernel for Pack<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) -> bool {
        let ((whole, rest), mut overlay) = (self.0.as_chunks(), [0; 64]);
        let (words, after) = self.1.split_at_mut(whole.len());
        if !rest.is_empty() {
            overlay[..rest.len()].copy_from_slice(rest);
            after[0] = isa.pack_bytes(&overlay);
        }
        let mut all = overlay;
        for (word, bytes) in words.iter_mut().zip(whole) {
            prefetch_close(bytes.as_ptr().wrapping_add(AHEAD));
            *word = isa.pack_bytes(bytes);
            (0..64).for_each(|index| all[index] |= bytes[index]);
        }
        isa.pack_bytes(&all.map(|byte| byte & !1)) == 0
    }
}

struct Unpack<'a>(&'a [u64], &'a mut [u8]);

impl Kernel for Unpack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        let (whole, rest) = self.1.as_chunks_mut();
        let (words, after) = self.0.split_at(whole.len());
        for (bytes, &word) in whole.iter_mut().zip(words) {
            prefetch_close(bytes.as_ptr().wrapping_add(AHEAD));
            *bytes = isa.unpack_word(word);
        }
        if !rest.is_empty() {
            rest.copy_from_slice(&isa.unpack_word(after[0])[..rest.len()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::digest::mix;

    #[test]
    fn every_back_end_packs_and_unpacks_each_byte_and_sees_any_that_is_no_cell() {
        for (cpu, length) in
            Cpu::all().into_iter().flat_map(|cpu| (1..200).map(move |length| (cpu, length)))
        {
            let mut bytes: Vec<_> =
                (0..length).map(|index| mix((index * length) as u64) as u8 & 1).collect();
            let (mut words, mut again) = (vec![!0; usize::div_ceil(length, 64)], vec![9; length]);
            for are_cells in [true, false] {
                assert_eq!(cpu.call(Pack(&bytes, &mut words)), are_cells);
                for bit in 0..64 * words.len() {
                    assert_eq!(
                        words[bit / 64] >> (bit % 64) & 1 == 1,
                        bytes.get(bit).is_some_and(|&byte| byte != 0)
                    );
                }
                cpu.call(Unpack(&words, &mut again));
                assert!(again.iter().copied().eq(bytes.iter().map(|&byte| byte.min(1))));
                bytes[mix(length as u64) as usize % length] = 2 << (length % 7);
            }
        }
    }
}
