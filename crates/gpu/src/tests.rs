//! The board against the CPU's, and against a per-cell reference. They fail without their adapter, which
//! is Mesa's software one unless `BITLIFE_ADAPTER` names another.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use bitlife_core::{Changes, GateSet, Grid, Rect, Rule, Soup, Span, Topology, Universe};
use bitlife_io::{Format, Header, Source, Writer};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::{Board, Error, Gpu, Tuning};

fn gpu(buffer_bytes: u64) -> Gpu {
    let mut gpu =
        Gpu::named(&std::env::var("BITLIFE_ADAPTER").unwrap_or("llvmpipe".into())).unwrap();
    gpu.buffer_bytes = gpu.buffer_bytes.min(buffer_bytes);
    gpu
}

fn load(gpu: &Gpu, universe: &Universe, max_memory: u64) -> Result<Board, Error> {
    let loaded = Board::load(gpu, max_memory, |sink| {
        sink.begin(Header::new(universe.rule(), universe.grid(), universe.generation()))?;
        universe.try_for_each_span(Rect::ALL, |span| sink.span(span))
    });
    loaded.map(|(board, ())| board)
}

fn soup(grid: &str, rule: Rule) -> Universe {
    let mut universe = Universe::new(grid.parse().unwrap(), rule).unwrap();
    universe.fill(Soup::new(1)).unwrap();
    universe
}

fn cells(source: &dyn Source, within: Rect) -> BTreeSet<(i64, i64)> {
    let mut cells = BTreeSet::new();
    let mut add = |Span { x, y, words }: Span<'_>| {
        cells.extend(
            (0..64 * words.len())
                .filter(|i| words[i / 64] >> (i % 64) & 1 == 1)
                .map(|i| (x + i as i64, y)),
        );
        Ok(())
    };
    source.for_each_span(within, &mut add).unwrap();
    cells
}

#[track_caller]
fn assert_same(board: &Board, universe: &Universe, case: &str) {
    let facts = |it: &dyn Source| (it.generation(), it.population(), it.bounding_box());
    assert_eq!(
        (facts(board), board.digest().unwrap()),
        (facts(universe), universe.digest()),
        "{case}"
    );
}

/// One generation of a rule as it is written, a cell at a time.
fn reference(live: &BTreeSet<(i64, i64)>, grid: Grid, rule: Rule) -> BTreeSet<(i64, i64)> {
    let area = grid.extent();
    let wrap = |at: i64, start: i64, side: u64| match grid.topology() {
        Topology::Torus => start + (at - start).rem_euclid(side as i64),
        _ => at,
    };
    let is_alive =
        |x, y| live.contains(&(wrap(x, area.x, area.width), wrap(y, area.y, area.height)));
    let all = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
    all.filter(|&(x, y)| {
        rule.lives([-1, 0, 1].map(|down| [-1, 0, 1].map(|across| is_alive(x + across, y + down))))
    })
    .collect()
}

#[test]
fn any_size_rule_tuning_and_step_gives_the_cpus_cells_across_the_seams_of_small_buffers() {
    let cases = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    let mut gpu = gpu(u64::MAX);
    for seed in 0..cases {
        let mut random = SplitMix64::seed_from_u64(seed);
        let mut below = |end: u64| random.next_u64() % end;
        // Around the ends of strips, and below the depth of a pass.
        let width =
            [1 + below(9), 88 + below(18) + 112 * below(3), 1 + below(1100)][below(3) as usize];
        let height = [1 + below(9), 1 + below(90), 250 + below(20)][below(3) as usize];
        let grid =
            Grid::new([Topology::Torus, Topology::Bounded][below(2) as usize], width, height)
                .unwrap();
        let rule = match seed % 8 {
            0 | 1 => Rule::LIFE,
            2 => Rule::from_fn(|_| below(2) == 0),
            3 => ["B2-a/S12", "B2/S34H", "B013/S12V", "W110", "B0123-c/S01e", "B/S"]
                [(seed / 8 % 6) as usize]
                .parse()
                .unwrap(),
            _ => {
                let [births, survivals] =
                    [(); 2].map(|()| (0..9).filter(|_| below(5) < 2).collect::<Vec<_>>());
                Rule::new(&births, &survivals).unwrap()
            }
        };
        let rule = if below(3) == 0 { rule } else { rule.with_emulated_b0() };
        let mut universe = Universe::new(grid, rule).unwrap();
        let area = if below(4) == 0 { Rect::new(-3, -2, 7, 6) } else { grid.extent() };
        universe.sow(area, Soup::new(seed)).unwrap();
        universe.set_generation(below(4));

        let band_rows = [1 + below(9), 1 + below(100), 1000][below(3) as usize];
        gpu.buffer_bytes = (band_rows + 17) * 16 * (width + 16).div_ceil(112);
        let mut board = load(&gpu, &universe, u64::MAX).unwrap();
        board.tuning = Tuning {
            depth: (4 * board.tuning.depth).min(8).min(1 << (1 + below(4))),
            strip_rows: [1 + below(40) as u32, 128][below(2) as usize],
            workgroup: 32 << below(4),
            gates: [GateSet::ThreeInputs, GateSet::TwoInputs][usize::from(below(3) == 0)],
        };
        let case = format!("seed {seed}: {rule}{grid} in bands of {band_rows}, {}", board.tuning);
        for generations in [0, 1, below(20), 8 * below(4)] {
            let before = (generations == 1).then(|| cells(&board, Rect::ALL));
            board.step(generations).unwrap();
            universe.step(generations).unwrap();
            assert_same(&board, &universe, &case);
            if let Some(before) = before.filter(|_| rule.is_literal_b0() || !rule.births(0)) {
                assert_eq!(cells(&board, Rect::ALL), reference(&before, grid, rule), "{case}");
            }
        }
        let before = cells(&board, Rect::ALL);
        let changes = board.step_counted().unwrap();
        universe.step(1).unwrap();
        assert_same(&board, &universe, &case);
        let after = cells(&universe, Rect::ALL);
        let [births, deaths] = [&after - &before, &before - &after].map(|it| it.len() as u128);
        assert_eq!(changes, Changes { births, deaths }, "{case}");
        let window =
            Rect::new(below(width) as i64 - width as i64, -(below(9) as i64), below(2 * width), 9);
        assert_eq!(cells(&board, window), cells(&universe, window), "{case}");
    }
}

#[test]
fn spans_may_come_in_any_order_overlap_and_start_off_the_board() {
    let (grid, mut random) = (Grid::bounded(3000, 50).unwrap(), SplitMix64::seed_from_u64(0));
    let mut universe = Universe::new(grid, Rule::LIFE).unwrap();
    let (board, ()) = Board::load(&gpu(12_000), u64::MAX, |sink| {
        sink.begin(Header::new(Rule::LIFE, grid, 0))?;
        for _ in 0..200 {
            let words: Vec<_> = (0..random.next_u64() % 40)
                .map(|_| random.next_u64() * (random.next_u64() % 2))
                .collect();
            let (x, y) =
                ((random.next_u64() % 400) as i64 - 1500, (random.next_u64() % 50) as i64 - 25);
            for span in
                [Span { x, y, words: &words }, Span { x: -1500 - 127, y, words: &[0, 1 << 63] }]
            {
                universe.insert(span)?;
                sink.span(span)?;
            }
        }
        Ok(())
    })
    .unwrap();
    assert_same(&board, &universe, "");
}

#[test]
fn a_board_of_many_submissions_can_be_stopped_and_tuned_without_changing_a_cell() {
    let mut universe = soup(":T6000,5000", Rule::LIFE);
    let mut board = load(&gpu(u64::MAX), &universe, u64::MAX).unwrap();
    board
        .step_watched(u64::MAX, |at| {
            if at < 40 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
        .unwrap();
    board.tune().unwrap();
    board.step(9).unwrap();
    universe.step(board.generation()).unwrap();
    assert_same(&board, &universe, "");
    assert!(matches!(board.step(u64::MAX), Err(Error::Core(_))));
}

#[test]
fn a_memory_limit_makes_smaller_bands_until_nothing_fits() {
    let (gpu, mut universe) = (gpu(u64::MAX), soup(":T2000,4000", Rule::LIFE));
    let Err(Error::Memory { needed, limit: Some(1_000_000) }) = load(&gpu, &universe, 1_000_000)
    else {
        panic!("the cells alone take that")
    };
    let mut board = load(&gpu, &universe, needed).unwrap();
    assert!(board.memory_used() == needed && needed < 1_400_000);
    board.step(8).and(universe.step(8).map_err(Error::from)).unwrap();
    assert_same(&board, &universe, "");
}

#[test]
fn other_grids_are_refused_by_name() {
    let gpu = gpu(u64::MAX);
    for (grid, name) in [
        ("", "infinite plane"),
        (":T0,9", "unbounded"),
        (":T9+1,9", "shifted torus"),
        (":K9*,9", "klein"),
        (":C9,9", "cross"),
        (":S9", "sphere"),
    ] {
        let refusal =
            load(&gpu, &Universe::new(grid.parse().unwrap(), Rule::LIFE).unwrap(), u64::MAX)
                .unwrap_err();
        assert!(refusal.to_string().contains(name), "{refusal}");
    }
}

#[test]
fn a_lost_device_is_an_error_for_a_step_and_for_every_writer() {
    let gpu = gpu(u64::MAX);
    let mut board = load(&gpu, &soup(":T300,200", Rule::LIFE), u64::MAX).unwrap();
    board.step(3).unwrap();
    let lose = |_| {
        gpu.device.destroy();
        ControlFlow::Continue(())
    };
    assert!(matches!(board.step_watched(1 << 40, lose), Err(Error::Lost(_))));
    assert!(matches!(
        (board.generation(), board.step(1), board.digest()),
        (3, Err(Error::Lost(_)), Err(Error::Lost(_)))
    ));
    for &format in Format::ALL {
        let refusal = Writer::new(format).write(&board, Vec::new()).unwrap_err().to_string();
        assert!(refusal.contains("the GPU has stopped working"), "{format}: {refusal}");
    }
}

#[test]
fn a_submission_that_never_ran_is_noticed() {
    let mut board = load(&gpu(u64::MAX), &soup(":T30,20", Rule::LIFE), u64::MAX).unwrap();
    board.storage.get_mut().queue.submissions += 1;
    assert!(board.step(1).unwrap_err().to_string().contains("dropped some of its work"));
    assert!(board.generation() == 0 && board.digest().is_err());
}

#[test]
fn a_long_run_of_short_steps_gets_tuned() {
    let mut board = load(&gpu(u64::MAX), &soup(":T30,20", Rule::LIFE), u64::MAX).unwrap();
    board.untuned = Some(std::time::Duration::from_secs(5));
    board.step(1).unwrap();
    assert_eq!((board.generation(), board.untuned), (1, None));
}
