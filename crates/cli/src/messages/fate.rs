//! What has become of a pattern, in words.

use bitlife_io::with_commas;
use bitlife_run::objects::{CycleKeys, Endless, FateKeys};

const NO_MEMORY: &str = "unknown: finding it takes memory for 4 copies of the board";

/// Labels and values for the text output.
pub(crate) fn rows(keys: &FateKeys) -> Vec<(&'static str, String)> {
    let mut rows = Vec::new();
    if let Some(cycle) = keys.cycle.as_ref().filter(|_| keys.endless.is_none()) {
        rows.push(("cycle", describe_cycle(cycle)));
        rows.extend(
            keys.is_found
                .then(|| ("cycle start", cycle.cycle_start.map_or(NO_MEMORY.into(), with_commas))),
        );
    }
    let grows = matches!(keys.endless, Some(Endless::Gun { .. } | Endless::Puffer { .. }));
    if let Some(lifespan) = keys.lifespan.filter(|_| !grows) {
        let unknown = if keys.is_found { NO_MEMORY } else { "not stable yet" };
        rows.push(("lifespan", lifespan.map_or(unknown.into(), with_commas)));
    }
    rows.extend(keys.endless.map(|endless| ("never ends", describe_endless(endless))));
    rows
}

fn describe_cycle(cycle: &CycleKeys) -> String {
    match cycle.period.zip(cycle.displacement) {
        None => "no repeat found".into(),
        Some(_) if cycle.dead => "dead: no live cells are left".into(),
        Some((1, (0, 0))) => "period 1, a still life".into(),
        Some((period, (0, 0))) => format!("period {}", with_commas(period)),
        Some((period, (dx, dy))) => format!("period {}, moving ({dx}, {dy})", with_commas(period)),
    }
}

fn describe_endless(endless: Endless) -> String {
    match endless {
        Endless::Gun { period } => format!("it has a gun of period {}", with_commas(period)),
        Endless::Puffer { period, displacement: (dx, dy) } => {
            format!("it has a puffer of period {}, moving ({dx}, {dy})", with_commas(period))
        }
        Endless::Ships => "it is stable, but ships are flying away; see --until-stable".into(),
    }
}
