//! The `bitlife` command.

fn main() {}
