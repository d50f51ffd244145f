//! What the front ends add to `bitlife-census`: the names of the classics, the keys of their JSON,
//! and a search with a checkpoint.

mod keys;
mod names;
mod search;

pub use keys::{
    CensusKeys, CountedKeys, CycleKeys, Endless, FateKeys, IdentityKeys, Size, UnclassifiedKeys,
};
pub use names::{IDENTIFY_LIMIT, Period, identify, patterns};
pub use search::{SearchPlan, read_report, search_of};
