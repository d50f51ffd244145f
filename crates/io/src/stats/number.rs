//! Numbers as people read them.

/// The number with commas between its thousands, as in `1,234,567`.
pub fn with_commas(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}
