//! The samples and the check of bitlife-io's own tests, for the fuzzer.

#![allow(dead_code, unused, reason = "the tests themselves are not compiled here")]

#[path = "../../crates/io/tests/it/ambiguity.rs"]
mod ambiguity;
#[path = "../../crates/io/tests/it/errors.rs"]
mod errors;
#[path = "../../crates/io/tests/it/fuzz.rs"]
mod fuzz;
#[path = "../../crates/io/tests/it/matrices.rs"]
mod matrices;
#[path = "../../crates/io/tests/it/model.rs"]
mod model;
#[path = "../../crates/io/tests/it/npy.rs"]
mod npy;
#[path = "../../crates/io/tests/it/reading.rs"]
mod reading;
#[path = "../../crates/io/tests/it/trees.rs"]
mod trees;
#[path = "../../crates/io/tests/it/typed_text.rs"]
mod typed_text;

/// The tests' sample files in this format.
pub fn seeds(format: bitlife_io::Format) -> Vec<Vec<u8>> {
    fuzz::seeds(format)
}

/// Reads the bytes as a file, and panics if the reader misbehaves. Their hash chooses its settings.
pub fn check(bytes: &[u8]) {
    let mut rng = model::Rng(crc32fast::hash(bytes).into());
    fuzz::check(bytes, &mut rng);
    let mut fixed = bytes.to_vec();
    fuzz::fix_checksums(&mut fixed);
    if bytes.starts_with(b"\x89BLIFE") && fixed != bytes {
        fuzz::check(&fixed, &mut rng);
    }
}
