//! Reads any bytes as a file. The seeds decide which format gets the most testing.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bitlife_fuzz::check(bytes));
