//! Soups are as dense as asked, and the same wherever they are put.

use bitlife_core::{Board, Engine, Error, Grid, Options, Rule, Soup, Universe};

fn filled(grid: &str, soup: Soup) -> Board {
    let mut board = Board::new(grid.parse().unwrap(), Rule::LIFE).unwrap();
    board.fill(soup);
    board
}

#[test]
fn the_population_is_within_four_deviations_of_the_density() {
    for density in [0.0, 1e-4, 0.1, 0.25, 1.0 / 3.0, 0.5, 0.9, 0.9999, 1.0] {
        let soup = Soup::new(9).with_density(density).unwrap();
        let population = filled("T1000", soup).population() as f64;
        let deviation = (1e6 * density * (1.0 - density)).sqrt();
        assert!((population - 1e6 * density).abs() <= 4.0 * deviation, "{density}: {population}");
        assert!((soup.density() - density).abs() < 1e-18 && soup.seed() == 9);
    }
}

#[test]
fn a_density_that_is_no_probability_is_refused() {
    for density in [-0.1, 1.0001, 50.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(Soup::new(0).with_density(density), Err(Error::Density(_))));
    }
}

#[test]
fn a_small_board_holds_the_corner_of_a_large_one() {
    let soup = Soup::new(4).with_density(0.3).unwrap();
    let large = filled("T700,40", soup);
    for small in ["P65,7", "K65*,7"] {
        let corner = large.live_cells().filter(|&(x, y)| x < 65 && y < 7);
        assert!(filled(small, soup).live_cells().eq(corner), "{small}");
    }
}

#[test]
fn a_soup_replaces_the_cells_in_either_engine() {
    let board = filled("T131,41", Soup::new(4));
    for engine in [Engine::Dense, Engine::Sparse] {
        let options = Options::new().engine(engine);
        let mut universe = Universe::with_options(board.grid(), Rule::LIFE, &options).unwrap();
        universe.fill(Soup::new(3)).unwrap();
        universe.fill(Soup::new(4)).unwrap();
        let centred = board.live_cells().map(|(x, y)| (x as i64 - 65, y as i64 - 20));
        assert!(universe.live_cells().eq(centred), "{engine}");
    }
}

#[test]
fn an_infinite_side_cannot_be_filled() {
    for grid in [Grid::INFINITE, "T0,20".parse().unwrap()] {
        let filled = Universe::new(grid, Rule::LIFE).unwrap().fill(Soup::new(0));
        assert!(matches!(filled, Err(Error::NeedsFiniteGrid { .. })));
    }
}
