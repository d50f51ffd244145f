use std::sync::Mutex;

use bitlife_core::{Changes, Digest, Grid, Options, Rect, Rule, Soup, Span, Topology, Universe};
use bitlife_io::{Format, Reader, Writer};
use bitlife_mpi::{Band, Error, Network, RankConfig, Transfer};

use crate::channels::{Channels, on_ranks};

type Cells = Vec<Vec<bool>>;

fn cells(bands: &[Band]) -> Cells {
    let rows = |band: &Band| {
        let area = band.area();
        let row = |y| {
            let mut words = vec![0; area.width.div_ceil(64) as usize];
            band.read_words(area.x, y, &mut words);
            (0..area.width as usize).map(|x| words[x / 64] >> (x % 64) & 1 == 1).collect()
        };
        (area.y..area.bottom()).map(row).collect::<Cells>()
    };
    bands.iter().flat_map(rows).collect()
}

fn reference_step(cells: &Cells, rule: Rule, wraps: bool) -> Cells {
    let (width, height) = (cells[0].len() as i64, cells.len() as i64);
    let alive = |x: i64, y: i64| {
        (wraps || (0..width).contains(&x) && (0..height).contains(&y))
            && cells[y.rem_euclid(height) as usize][x.rem_euclid(width) as usize]
    };
    let next = |x, y| rule.lives([-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| alive(x + dx, y + dy))));
    (0..height).map(|y| (0..width).map(|x| next(x, y)).collect()).collect()
}

/// A random rule with no symmetry.
fn asymmetric_rule(seed: u64) -> Rule {
    let (mut table, mut case) = ([0; 8], 0);
    Soup::new(seed).row(0, &mut table);
    Rule::from_fn(|_| {
        case += 1;
        table[(case - 1) / 64] >> ((case - 1) % 64) & 1 == 1
    })
}

/// The bands of a soup. They are made on this thread, which caches the rule's circuit.
fn soup(grid: Grid, rule: Rule, ranks: usize) -> Vec<Band> {
    let band = |rank| {
        let mut band = Band::new(grid, rule, &RankConfig::new(rank, ranks)).unwrap();
        band.fill(Soup::new(3));
        band
    };
    (0..ranks).map(band).collect()
}

fn run(grid: Grid, rule: Rule, ranks: usize, steps: &[u64]) -> Vec<Band> {
    let mut bands = soup(grid, rule, ranks);
    on_ranks(&mut bands, |band, network| steps.iter().for_each(|&step| band.step(step, network)));
    bands
}

fn whole(grid: Grid, rule: Rule, generations: u64) -> Universe {
    let mut universe = Universe::new(grid, rule).unwrap();
    universe.fill(Soup::new(3)).unwrap();
    universe.step(generations).unwrap();
    universe
}

fn assert_same(bands: &[Band], universe: &Universe) {
    let context = format!("{}{} on {}", universe.rule(), universe.grid(), bands.len());
    assert_eq!(bands.iter().map(Band::digest).sum::<Digest>(), universe.digest(), "{context}");
    assert_eq!(bands.iter().map(Band::population).sum::<u64>(), universe.population());
    let boxes = bands.iter().filter_map(Band::bounding_box);
    assert_eq!(boxes.reduce(|a, b| a.union(b)), universe.bounding_box());
    assert!(bands.iter().all(|band| band.generation() == universe.generation()));
}

#[test]
fn bands_of_every_thickness_follow_the_reference() {
    // The replicator rule never dies down, and spreads any fault at the speed of light.
    let rules = ["B3/S23", "B1357/S1357"].map(|text| text.parse::<Rule>().unwrap());
    let literal = "B03/S124".parse::<Rule>().unwrap().with_literal_b0();
    for topology in [Topology::Torus, Topology::Bounded] {
        for (width, height) in [(1, 5), (65, 5), (63, 7), (64, 11), (9, 81), (5, 260)] {
            let random = [width, width + 100].map(|seed| asymmetric_rule(seed).with_literal_b0());
            for rule in [rules[0], rules[1], literal, random[0], random[1]] {
                let grid = Grid::new(topology, width, height).unwrap();
                let mut expected = cells(&soup(grid, rule, 1));
                for _ in 0..21 {
                    expected = reference_step(&expected, rule, topology == Topology::Torus);
                }
                for ranks in [1, 2, 3, 5] {
                    let found = cells(&run(grid, rule, ranks, &[1, 0, 17, 3]));
                    assert!(found == expected, "{rule}{grid} on {ranks} ranks");
                }
            }
        }
    }
}

#[test]
fn the_births_and_deaths_of_all_bands_are_the_references() {
    for topology in [Topology::Torus, Topology::Bounded] {
        for (height, ranks) in [(5, 1), (5, 2), (5, 5), (7, 3), (90, 2)] {
            for rule in [Rule::LIFE, asymmetric_rule(height).with_literal_b0()] {
                let mut bands = soup(Grid::new(topology, 70, height).unwrap(), rule, ranks);
                let (before, found) = (cells(&bands), Mutex::new(Changes::default()));
                let after = reference_step(&before, rule, topology == Topology::Torus);
                on_ranks(&mut bands, |band, network| {
                    let changes = band.step_counted(network);
                    *found.lock().unwrap() += changes;
                });
                let pairs = || before.iter().flatten().zip(after.iter().flatten());
                let count = |pair| pairs().filter(|&it| it == pair).count() as u128;
                let expected =
                    Changes { births: count((&false, &true)), deaths: count((&true, &false)) };
                assert_eq!((found.into_inner().unwrap(), cells(&bands)), (expected, after.clone()));
            }
        }
    }
}

#[test]
fn bands_add_up_to_one_process_also_with_b0_and_deep_halos() {
    for grid in [":T130,8193", ":P130,32769", ":T70,50", ":P70,3"] {
        let rules = ["B3/S23", "B013/S2", "B0134/S01238", "B02/S3H"]
            .map(|text| text.parse::<Rule>().unwrap().with_emulated_b0());
        for rule in rules.into_iter().chain([asymmetric_rule(grid.len() as u64)]) {
            let grid = grid.parse().unwrap();
            for ranks in [2, 3] {
                assert_same(&run(grid, rule, ranks, &[3, 70]), &whole(grid, rule, 73));
            }
        }
    }
}

#[test]
fn wide_bands_agree_across_their_strips_and_at_the_ends_of_rows() {
    // A sum of cells spreads any fault at the speed of light, and this one tells every side apart.
    let rule =
        Rule::from_fn(|[[nw, n, _], [w, cell, e], [_, s, se]]| nw ^ n ^ w ^ cell ^ e ^ (s & se));
    for topology in [Topology::Torus, Topology::Bounded] {
        for width in [32_704, 32_705, 32_768, 32_769, 49_000] {
            let grid = Grid::new(topology, width, 257).unwrap();
            assert_same(&run(grid, rule, 2, &[19]), &whole(grid, rule, 19));
        }
    }
    // The deepest halo uses up the whole margin of a strip.
    let grid = Grid::torus(32_705, 32_768).unwrap();
    assert_same(&run(grid, rule, 2, &[64]), &whole(grid, rule, 64));
}

#[test]
fn each_rank_keeps_its_rows_of_a_file() {
    let wide = Grid::torus(9001, 7).unwrap();
    let mut scattered = Universe::new(wide, Rule::LIFE).unwrap();
    for i in 0..200 {
        scattered
            .insert(Span { x: i * 997 % 8900 - 4500, y: i % 7 - 3, words: &[0b1101] })
            .unwrap();
    }
    for universe in [whole(Grid::torus(131, 23).unwrap(), Rule::LIFE, 5), scattered] {
        for format in [Format::Rle, Format::Snapshot, Format::Life106, Format::Macrocell] {
            let mut file = Vec::new();
            Writer::new(format).write(&universe, &mut file).unwrap();
            let reader = Reader::new().grid(universe.grid());
            let bands = [0, 1, 2].map(|rank| {
                let config = RankConfig::new(rank, 3);
                Band::load(&config, |sink| reader.stream(&file[..], sink)).unwrap().0
            });
            assert_same(&bands, &reader.load(&file[..], &Options::new()).unwrap().0);
            assert_eq!(bands.iter().map(Band::digest).sum::<Digest>(), universe.digest());
        }
    }
}

#[test]
fn the_first_ranks_take_the_rows_left_over() {
    let bands = soup(Grid::torus(4, 8).unwrap(), Rule::LIFE, 3);
    let areas: Vec<_> = bands.iter().map(Band::area).collect();
    assert_eq!(areas, [Rect::new(-2, -4, 4, 3), Rect::new(-2, -1, 4, 3), Rect::new(-2, 2, 4, 2)]);
}

#[test]
fn what_cannot_be_shared_is_refused_by_its_cause() {
    let refusal =
        |grid: &str, config| Band::new(grid.parse().unwrap(), Rule::LIFE, &config).unwrap_err();
    for grid in ["", ":T0,20", ":T30+5,20", ":K30*,20", ":C30,20", ":S30"] {
        assert!(matches!(refusal(grid, RankConfig::new(0, 2)), Error::Topology(_)), "{grid}");
    }
    assert!(matches!(refusal(":T9,2", RankConfig::new(0, 3)), Error::TooManyRanks { .. }));
    let config = RankConfig::new(0, 2).options(Options::new().max_memory(1 << 30));
    assert!(matches!(refusal(":T1000000", config), Error::Memory { needed: 62_500_000_000.., .. }));

    let stream = |sink: &mut dyn bitlife_io::Sink| Reader::new().stream(&b"3o!"[..], sink);
    assert!(matches!(Band::load(&RankConfig::new(0, 2), stream), Err(Error::Topology(_))));
}

#[test]
fn a_network_that_leaves_the_work_undone_gives_the_same_board() {
    struct Blocking<'a>(&'a Channels);
    impl Network for Blocking<'_> {
        fn exchange(&self, transfers: &mut [Transfer<'_>], _: &mut dyn Iterator<Item = ()>) {
            self.0.exchange(transfers, &mut std::iter::empty());
        }
    }
    let grid = Grid::torus(70, 90).unwrap();
    let mut bands = soup(grid, Rule::LIFE, 2);
    on_ranks(&mut bands, |band, network| band.step(12, &Blocking(network)));
    assert_same(&bands, &whole(grid, Rule::LIFE, 12));
}
