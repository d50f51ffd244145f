//! Digs caves in a game's own map: noise, smoothed by a few generations of B5678/S45678.

use bitlife_core::{Board, Error, Grid, Soup};

const WIDTH: usize = 100;
const HEIGHT: usize = 36;

/// The game's map. Bit `x % 64` of word `x / 64` of a row is 1 for rock.
type Map = [[u64; WIDTH.div_ceil(64)]; HEIGHT];

fn smooth(map: &mut Map, generations: u64) -> Result<(), Error> {
    let grid = Grid::torus(WIDTH as u64, HEIGHT as u64)?;
    let mut board = Board::new(grid, "B5678/S45678".parse()?)?;
    for (y, row) in map.iter().enumerate() {
        board.write_words(y, row);
    }
    board.step(generations);
    for (y, row) in map.iter_mut().enumerate() {
        board.read_words(0, y, row);
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut map: Map = [[0; _]; _];
    let noise = Soup::new(7).with_density(0.48)?;
    for (y, row) in (0..).zip(&mut map) {
        noise.row(y, row);
    }
    smooth(&mut map, 5)?;
    for row in map {
        let tile = |x: usize| if row[x / 64] >> (x % 64) & 1 == 1 { '#' } else { ' ' };
        println!("{}", (0..WIDTH).map(tile).collect::<String>());
    }
    Ok(())
}
