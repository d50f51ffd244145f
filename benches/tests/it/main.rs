//! The baselines compute the same cells as the engine.

mod ladder;
