//! Threads for bitlife.
