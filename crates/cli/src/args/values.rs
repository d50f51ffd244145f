//! Parsers for the values of options.

use std::fmt;
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use bitlife_core::Grid;
use bitlife_io::with_commas;
use bitlife_run::Every;

const MAX_THREADS: u64 = 4096;

/// `WxH`, or one number for a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) width: u64,
    pub(crate) height: u64,
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| match count(text.trim()) {
            Ok(side @ 1..=Grid::MAX_SIDE) => Ok(side),
            Ok(_) => Err(format!("a side must be from 1 to {}", with_commas(Grid::MAX_SIDE))),
            Err(_) => Err("expected WIDTHxHEIGHT, such as 1920x1080".to_owned()),
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Ok(Self { width: side(width)?, height: side(height)? })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// `1000000`, `1_000_000`, `1e6`, `2.5e3` or `2^20`. Exact: no float is involved.
pub(crate) fn count(text: &str) -> Result<u64, String> {
    let text = text.replace('_', "");
    let malformed = || "expected a whole number, such as 1000, 1_000_000, 1e6 or 2^20".to_owned();
    let too_large = || format!("the most is {}", u64::MAX);
    if let Some((base, power)) = text.split_once('^') {
        let (base, power) =
            base.parse::<u64>().ok().zip(power.parse().ok()).ok_or_else(malformed)?;
        return base.checked_pow(power).ok_or_else(too_large);
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // `1.000` means a thousand in many countries, so a decimal point is accepted only with an
    // exponent.
    let ambiguous = mantissa.contains('.') && mantissa.len() == text.len();
    let fraction = fraction.trim_end_matches('0');
    let digits = [whole, fraction].concat();
    if ambiguous || whole.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(malformed());
    }
    let exponent: u32 = exponent.parse().map_err(|_| malformed())?;
    let zeros = exponent.checked_sub(fraction.len() as u32).ok_or_else(malformed)?;
    let value = || digits.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros)?);
    value().ok_or_else(too_large)
}

/// A [`count`] from 1 up.
pub(crate) fn positive(text: &str) -> Result<NonZeroU64, String> {
    NonZeroU64::new(count(text)?).ok_or_else(|| "must be at least 1".to_owned())
}

/// A number of generations, or a ratio such as `1.1x`.
pub(crate) fn every(text: &str) -> Result<Every, String> {
    match text.ends_with(['x', 'X', '×']) {
        true => text.parse().map(Every::Geometric).map_err(|error| error.to_string()),
        false => {
            positive(text).map(Every::Linear).map_err(|error| error + "; or a ratio, such as 1.1x")
        }
    }
}

/// One seed, or an inclusive range such as `0-99`.
pub(crate) fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let seeds =
        count(first.trim()).ok().zip(count(last.trim()).ok()).map(|(first, last)| first..=last);
    seeds
        .filter(|seeds| !seeds.is_empty())
        .ok_or_else(|| "expected seeds such as 0-99, or 1,5,10-20".into())
}

pub(crate) fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = Some(count(text)?).filter(|&threads| threads <= MAX_THREADS);
    threads
        .and_then(|threads| NonZeroUsize::new(threads as usize))
        .ok_or_else(|| format!("must be from 1 to {MAX_THREADS}"))
}

/// A number of threads, or an inclusive range such as `1-16`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ThreadRange([NonZeroUsize; 2]);

impl ThreadRange {
    pub(crate) fn counts(self) -> impl Iterator<Item = NonZeroUsize> {
        (self.0[0].get()..=self.0[1].get()).filter_map(NonZeroUsize::new)
    }
}

impl FromStr for ThreadRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let ends = Some([threads(first)?, threads(last)?]).filter(|ends| ends.is_sorted());
        ends.map(Self).ok_or_else(|| "a range goes upwards, such as 1-16".to_owned())
    }
}

/// `512M` and `512MiB` count in 1024s, `512MB` in 1000s.
pub(crate) fn bytes(text: &str) -> Result<u64, String> {
    // The parser needs a leading digit, which `+1G` and `.5G` lack.
    let text = format!("0{}", text.trim().trim_start_matches('+'));
    let sizes = parse_size::Config::new();
    let sizes = if text.ends_with(['b', 'B']) { sizes } else { sizes.with_binary() };
    let bytes = sizes.parse_size(text).ok().filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| "expected a size, such as 512M, 1.5GiB or 2GB".to_owned())
}

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.replace('_', "").parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "expected a number of seconds, such as 60 or 0.5".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact_in_every_spelling() {
        for text in ["1000000", "1_000_000", "1e6", "1E+6", "0.1e7", "1.0e6", "10^6", "1_000^2"] {
            assert_eq!(count(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(count("9.007199254740993e15"), Ok((1 << 53) + 1));
        assert_eq!(count("18446744073709551615"), Ok(u64::MAX));
    }

    #[test]
    fn what_is_not_a_whole_number_is_refused() {
        let bad = [
            "", "-1", "1.5", "1.000", "1,000", "1.25e1", "1e-1", "e5", "1e", "2e19", "1e99",
            "2^64", "2^", "^2", "2^-1", "2^2^2", "1.5^2",
        ];
        for text in bad {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_have_two_sides_or_are_square() {
        assert_eq!("1e6x32".parse(), Ok(Size { width: 1_000_000, height: 32 }));
        assert_eq!("64".parse(), Ok(Size { width: 64, height: 64 }));
        for text in ["0x5", "5x", "x", "1x2x3", "3e9x1"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    #[test]
    fn memory_sizes_tell_binary_from_decimal_units() {
        let sizes = ["100", "512M", "1.5 GiB", "2gb", "1e6"].map(|text| bytes(text).unwrap());
        assert_eq!(sizes, [100, 1 << 29, 3 << 29, 2_000_000_000, 1_000_000]);
        let sizes = [".5g", "1_024k", "1e3M", "4Ki", "7 B"].map(|text| bytes(text).unwrap());
        assert_eq!(sizes, [1 << 29, 1 << 20, 1000 << 20, 4096, 7]);
        for text in ["", "0", "-1G", "G", "5X", "5Mx", "5é", "nan", "inf"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }
}
