//! Any text as a rule with a grid. What is accepted must read back from its own spelling.

#![no_main]

use bitlife_core::{Grid, Rule};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Rule::parse_with_grid(text) {
        Ok((rule, grid)) => {
            let grid = grid.filter(|&grid| grid != Grid::INFINITE);
            let spelling = format!("{rule}{}", grid.unwrap_or(Grid::INFINITE));
            assert_eq!(Rule::parse_with_grid(&spelling), Ok((rule, grid)));
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
});
