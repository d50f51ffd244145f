//! Replays a run to find the first generation from which it is its model.
//!
//! Once the run is the model it stays so, unless a ship comes near another part. So the first match
//! can be found by halving, and only the encounters after it need a closer look.

use bitlife_core::Universe;

use super::model::Model;
use super::past::copy_of;
use crate::error::step;
use crate::{Interrupted, Result};

/// The lifespan is usually near, so this many generations are tried one by one, with no copy.
const SINGLE_STEPS: u64 = 512;

/// The run is known to be the model from `now` on.
pub(super) fn find(
    mut replay: Universe,
    model: &mut Model,
    now: u64,
    interrupted: Interrupted<'_>,
) -> Result<u64> {
    loop {
        step_to_match(&mut replay, model, now, interrupted)?;
        let lifespan = replay.generation();
        if !step_to_mismatch(&mut replay, model, now, interrupted)? {
            return Ok(lifespan);
        }
    }
}

/// Stays at a match, or stops at one that follows a mismatch.
fn step_to_match(
    replay: &mut Universe,
    model: &mut Model,
    now: u64,
    interrupted: Interrupted<'_>,
) -> Result<()> {
    let last_single = replay.generation().saturating_add(SINGLE_STEPS);
    while replay.generation() < last_single {
        if replay.generation() == now || model.matches(replay, interrupted)? {
            return Ok(());
        }
        step(replay, 1, interrupted)?;
    }
    if model.matches(replay, interrupted)? {
        return Ok(());
    }
    let (mut matching, mut stride) = (now, SINGLE_STEPS);
    while matching - replay.generation() > 1 {
        let mut probe = copy_of(replay)?;
        step(&mut probe, stride.min((matching - replay.generation()) / 2), interrupted)?;
        match model.matches(&probe, interrupted)? {
            true => matching = probe.generation(),
            false => (*replay, stride) = (probe, stride.saturating_mul(2)),
        }
    }
    step(replay, 1, interrupted)
}

/// Steps through the encounters up to `now`. Returns whether it has stopped at a mismatch.
fn step_to_mismatch(
    replay: &mut Universe,
    model: &mut Model,
    now: u64,
    interrupted: Interrupted<'_>,
) -> Result<bool> {
    // On a finite grid, parts that keep apart in the future have always done so.
    if replay.grid().bounds().is_some() {
        return Ok(false);
    }
    let encounters = model.encounters(replay.generation().into()..now.into()).into_iter();
    let mut checks: Vec<_> =
        encounters.flat_map(|it| it.times.map(move |time| (time as u64 + 1, it.place))).collect();
    checks.sort_by_key(|&(time, _)| time);
    for checks in checks.chunk_by(|a, b| a.0 == b.0) {
        step(replay, checks[0].0 - replay.generation(), interrupted)?;
        let places = checks.iter().map(|&(_, place)| place);
        let all = places.reduce(bitlife_core::Rect::union).unwrap_or_default();
        if !model.matches_within(replay, all, interrupted)? {
            return Ok(true);
        }
    }
    Ok(false)
}
