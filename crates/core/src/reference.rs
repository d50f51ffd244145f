//! The plain, per-cell Life that the engines are tested against. It shares no code with them.

use std::collections::{BTreeMap, BTreeSet};
use std::num::Wrapping;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_hash::FxHashSet;

use crate::{Changes, Grid, Rule};

/// Live cells as (y, x), so that they sort in reading order.
pub(crate) type Cells = BTreeSet<(i64, i64)>;

/// How the edges join, after the diagrams in Golly's manual.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Join {
    Dead,
    /// With the shifts of the horizontal and of the vertical edges.
    Torus(i64, i64),
    TwistedTop(i64),
    TwistedSide(i64),
    Cross,
    Sphere,
}

/// A world whose top left cell is (0, 0). A side of 0 is infinite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct World {
    pub(crate) width: i64,
    pub(crate) height: i64,
    pub(crate) join: Join,
}

impl World {
    pub(crate) fn grid(self) -> Grid {
        let Self { width: w, height: h, join } = self;
        let suffix = match join {
            Join::Dead => format!("P{w},{h}"),
            Join::Torus(a, b) => format!("T{w}{a:+},{h}{b:+}"),
            Join::TwistedTop(shift) => format!("K{w}*{shift:+},{h}"),
            Join::TwistedSide(shift) => format!("K{w},{h}*{shift:+}"),
            Join::Cross => format!("C{w},{h}"),
            Join::Sphere => format!("S{w}"),
        };
        suffix.parse().unwrap()
    }

    pub(crate) fn contains(self, x: i64, y: i64) -> bool {
        (self.width == 0 || (0..self.width).contains(&x))
            && (self.height == 0 || (0..self.height).contains(&y))
    }

    /// The cell on the grid that a position stands for, after crossing any joined edge.
    pub(crate) fn cell_at(self, x: i64, y: i64) -> Option<(i64, i64)> {
        if self.contains(x, y) {
            return Some((x, y));
        }
        let Self { width: w, height: h, join } = self;
        let wrap = |v: i64, side: i64| if side == 0 { v } else { v.rem_euclid(side) };
        let (over_x, over_y) =
            (if w == 0 { 0 } else { x.div_euclid(w) }, if h == 0 { 0 } else { y.div_euclid(h) });
        let (x, y) = match join {
            Join::Dead => return None,
            Join::Torus(a, b) => (x + a * over_y, y + b * over_x),
            Join::TwistedTop(shift) if over_y != 0 => (w - 1 - x - shift, y),
            Join::TwistedSide(shift) if over_x != 0 => (x, h - 1 - y - shift),
            Join::TwistedTop(_) | Join::TwistedSide(_) => (x, y),
            Join::Cross | Join::Sphere if over_x != 0 && over_y != 0 => {
                (x.clamp(0, w - 1), y.clamp(0, h - 1))
            }
            Join::Cross if over_y != 0 => (w - 1 - x, y),
            Join::Cross => (x, h - 1 - y),
            Join::Sphere => (y.clamp(0, h - 1), x.clamp(0, w - 1)),
        };
        Some((wrap(x, w), wrap(y, h)))
    }

    /// The stored cells after a step from `generation`.
    pub(crate) fn step(self, rule: Rule, generation: u64, cells: &Cells) -> Cells {
        // With B0, a stored cell is one that differs from the background.
        let background = |generation: u64| {
            let comes_alive = rule.lives([[false; 3]; 3]) && !rule.is_literal_b0();
            comes_alive && (rule.lives([[true; 3]; 3]) || generation % 2 == 1)
        };
        let (before, after) = (background(generation), background(generation + 1));
        let decide = |(y, x): (i64, i64), stored: &dyn Fn((i64, i64)) -> bool| {
            let alive = |dx, dy| self.cell_at(x + dx, y + dy).is_some_and(stored) != before;
            rule.lives([-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| alive(dx, dy)))) != after
        };
        if (1..1 << 22).contains(&self.width.saturating_mul(self.height)) {
            let mut matrix = vec![vec![false; self.width as usize]; self.height as usize];
            cells.iter().for_each(|&(y, x)| matrix[y as usize][x as usize] = true);
            let all = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (y, x)));
            return all
                .filter(|&cell| decide(cell, &|(x, y)| matrix[y as usize][x as usize]))
                .collect();
        }
        let stored: FxHashSet<_> = cells.iter().map(|&(y, x)| (x, y)).collect();
        let around =
            |&(x, y)| (0..9).filter_map(move |i| self.cell_at(x + i % 3 - 1, y + i / 3 - 1));
        let near: FxHashSet<_> = stored.iter().flat_map(around).collect();
        let near = near.into_iter().map(|(x, y)| (y, x));
        near.filter(|&cell| decide(cell, &|cell| stored.contains(&cell))).collect()
    }

    /// Whether a cell is on a dead edge.
    pub(crate) fn touches_edge(self, cells: &Cells) -> bool {
        let on_edge =
            |&(y, x): &(i64, i64)| !self.contains(x - 1, y - 1) || !self.contains(x + 1, y + 1);
        matches!(self.join, Join::Dead) && cells.iter().any(on_edge)
    }
}

/// The top left cell and the size of the smallest rectangle around some cells.
pub(crate) fn bounding_box(cells: &Cells) -> Option<(i64, i64, u64, u64)> {
    let (left, right) = (cells.iter().map(|c| c.1).min()?, cells.iter().map(|c| c.1).max()?);
    let (top, bottom) = (cells.first()?.0, cells.last()?.0);
    Some((left, top, (right - left + 1) as u64, (bottom - top + 1) as u64))
}

pub(crate) fn changes(earlier: &Cells, later: &Cells) -> Changes {
    let only_in = |these: &Cells, those| these.difference(those).count() as u128;
    Changes { births: only_in(later, earlier), deaths: only_in(earlier, later) }
}

/// The digest as its documentation defines it.
pub(crate) fn digest(cells: &Cells) -> u64 {
    const G: Wrapping<u64> = Wrapping(0x9e37_79b9_7f4a_7c15);
    let mix = |mut z: Wrapping<u64>| {
        z = (z ^ z >> 30) * Wrapping(0xbf58_476d_1ce4_e5b9);
        z = (z ^ z >> 27) * Wrapping(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    };
    let mut words = BTreeMap::<_, Wrapping<u64>>::new();
    for &(y, x) in cells {
        *words.entry([y, x.div_euclid(64)]).or_default() += 1 << x.rem_euclid(64);
    }
    let term = |(place, word): ([i64; 2], Wrapping<u64>)| {
        let [y, n] = place.map(|number| Wrapping(number as u64));
        mix(word ^ mix(mix(y + G) + n * G))
    };
    words.into_iter().map(term).sum::<Wrapping<u64>>().0
}

/// An environment variable of the tests. WebAssembly has none, and takes the compiler's.
macro_rules! setting {
    ($name:literal) => {{
        #[cfg(target_family = "wasm")]
        let value = option_env!($name).map(String::from);
        #[cfg(not(target_family = "wasm"))]
        let value = std::env::var($name).ok();
        value
    }};
}
pub(crate) use setting;

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let config = ProptestConfig {
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    };
    // WebAssembly has one thread for all the tests.
    let cases = if cfg!(target_family = "wasm") { cases.div_ceil(3) } else { cases };
    // Setting proptest's own variables makes a longer run with other cases.
    if std::env::var_os("PROPTEST_CASES").is_some() {
        config
    } else {
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..config }
    }
}

/// The rule whose births are the low nine bits and whose survivals the next nine.
pub(crate) fn numbered_rule(number: u32) -> Rule {
    let counts = |set: u32| (0..9).filter(|n| set >> n & 1 == 1).collect::<Vec<u8>>();
    Rule::new(&counts(number), &counts(number >> 9)).unwrap()
}

/// A rule with a random bit for each of the 512 cases, and so with no symmetry. Its births are few
/// where few cells are alive, or nearly every such rule would explode.
pub(crate) fn lopsided_rule() -> impl Strategy<Value = Rule> {
    (prop::collection::vec(0..16_usize, 512), any::<bool>()).prop_map(|(chances, calm)| {
        let mut chances = chances.into_iter();
        Rule::from_fn(|cells| {
            let alive = cells.as_flattened().iter().filter(|&&cell| cell).count();
            chances.next().unwrap() < if calm { (2 * alive).min(6) } else { 8 }
        })
    })
}

/// A rule that counts the neighbours of a hexagonal or a von Neumann cell.
pub(crate) fn fewer_neighbours_rule() -> impl Strategy<Value = Rule> {
    prop_oneof!["B[0-6]{0,3}/S[0-6]{0,5}H", "B[0-4]{0,3}/S[0-4]{0,4}V"]
        .prop_map(|text| text.parse().unwrap())
}

pub(crate) fn any_rule() -> impl Strategy<Value = Rule> {
    let names = &["HighLife", "DayAndNight", "Seeds", "Replicator", "tlife", "JustFriends", "W110"];
    prop_oneof![
        5 => Just(Rule::LIFE),
        2 => proptest::sample::select(names).prop_map(|name| name.parse().unwrap()),
        2 => (0..1u32 << 18).prop_map(numbered_rule),
        1 => fewer_neighbours_rule(),
        3 => lopsided_rule(),
    ]
    .prop_map(Rule::with_emulated_b0)
}

/// Every kind of finite grid, at one of these sizes.
pub(crate) fn finite_world(
    sizes: impl Strategy<Value = (i64, i64)>,
) -> impl Strategy<Value = World> {
    (sizes, 0..14, -9..9i64).prop_map(|((width, height), kind, shift)| {
        let join = match kind {
            0 => Join::Torus(shift, 0),
            1 => Join::Torus(0, shift),
            2 => Join::TwistedTop(shift & 1 & !width),
            3 => Join::TwistedSide(shift & 1 & !height),
            4 => Join::Cross,
            5 => return World { width: height, height, join: Join::Sphere },
            6..10 => Join::Dead,
            _ => Join::Torus(0, 0),
        };
        World { width, height, join }
    })
}

/// An executor that starts a new thread for each task. WebAssembly has none, and runs them in turn.
#[derive(Debug)]
pub(crate) struct Scoped(pub(crate) usize);

impl crate::Executor for Scoped {
    fn threads(&self) -> usize {
        self.0
    }

    fn run(&self, tasks: usize, task: &(dyn Fn() + Sync)) {
        if cfg!(target_family = "wasm") {
            return (0..tasks).for_each(|_| task());
        }
        std::thread::scope(|scope| (0..tasks).for_each(|_| drop(scope.spawn(task))));
    }
}
