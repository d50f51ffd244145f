//! Files for bitlife.
