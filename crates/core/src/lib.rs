//! Bit-packed Game of Life engines.
