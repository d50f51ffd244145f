//! Threads change no cell. What is expected comes from the dense engine on the calling thread,
//! which `bitlife-core` tests against a per-cell reference.

mod outcome;
mod pools;
mod thread_counts;
