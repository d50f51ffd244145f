//! Any bytes as a file. The seeds decide which reader gets the most of them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bitlife_fuzz::check(bytes));
