//! Edits of 4,096² cells of a soup, on each engine and one thread.

use std::cell::LazyCell;

use bitlife_core::{
    Blend, Engine, Error, Grid, Options, Orientation, Paste, Rect, Rule, Soup, Universe,
};
use criterion::{BatchSize, Criterion};

use crate::setup::{group, torus};

const SIDE: u64 = 4096;

/// Off the boundaries of words, tiles and leaves.
const AREA: Rect = Rect::new(-2001, -2003, SIDE, SIDE);

type Edit<'a> = &'a dyn Fn(&mut Universe) -> Result<(), Error>;

fn soup(engine: Engine, seed: u64) -> Universe {
    let grid = if engine == Engine::Dense { torus(SIDE + 200) } else { Grid::INFINITE };
    let made = Universe::with_options(grid, Rule::LIFE, &Options::new().engine(engine))
        .and_then(|mut universe| universe.sow(AREA, Soup::new(seed)).map(|()| universe));
    made.expect("a soup that fits in memory")
}

pub(crate) fn all(criterion: &mut Criterion) {
    let mut group = group(criterion, "editing");
    let (cells, high_life) = (vec![1; (SIDE * SIDE) as usize], "HighLife".parse().expect("a rule"));
    for engine in [Engine::Dense, Engine::Sparse, Engine::HashLife] {
        let [target, source] = [0, 1].map(|seed| LazyCell::new(move || soup(engine, seed)));
        let paste = Paste::at(AREA.x + 5, AREA.y + 7).blend(Blend::Replace);
        let edits: [(&str, Edit<'_>); 8] = [
            ("clear", &|universe| universe.clear_rect(AREA)),
            ("fill", &|universe| universe.fill_rect(AREA)),
            ("paste", &|universe| universe.paste(&source, paste)),
            ("paste-turned", &|universe| {
                universe.paste(&source, paste.orientation(Orientation::Rotate90))
            }),
            ("toggle", &|universe| universe.paste(&source, paste.blend(Blend::Toggle))),
            ("write-bytes", &|universe| universe.write_bytes(AREA, &cells)),
            ("clone", &|universe| universe.try_clone().map(drop)),
            ("set-rule", &|universe| universe.set_rule(high_life)),
        ];
        for (name, edit) in edits {
            group.bench_function(format!("{name}/{engine}"), |bencher| {
                let edit = |universe: &mut Universe| edit(universe).expect("an edit that fits");
                bencher.iter_batched_ref(|| target.clone(), edit, BatchSize::PerIteration);
            });
        }
    }
}
