//! Steps a 16,384 × 16,384 soup once a frame, sixty times a second, and copies a moving window of
//! it into a one-bit frame buffer. Nothing outside the window is read.

use std::thread;
use std::time::{Duration, Instant};

use bitlife_core::{Error, Grid, Options, Rule, Soup, Universe};
use bitlife_par::Threads;

const FRAMES: u32 = 180;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const WIDTH: usize = 1920;
const HEIGHT: usize = 1080;

fn main() -> Result<(), Error> {
    let options = Options::new().executor(Threads::current());
    let mut universe = Universe::with_options(Grid::torus(16_384, 16_384)?, Rule::LIFE, &options)?;
    universe.fill(Soup::new(42))?;

    let mut screen = vec![[0; WIDTH / 64]; HEIGHT];
    let (start, mut busy) = (Instant::now(), Duration::ZERO);
    for frame in 1..=FRAMES {
        let began = Instant::now();
        universe.step(1)?;
        let (left, top) = (3 * i64::from(frame) - 960, -540);
        for (y, row) in (top..).zip(&mut screen) {
            universe.read_words(left, y, row);
        }
        busy += began.elapsed();

        // A real program would hand `screen` to its window here.
        if frame % 60 == 0 {
            let lit: u32 = screen.as_flattened().iter().map(|word| word.count_ones()).sum();
            println!("generation {}: {lit} live cells in view", universe.generation());
        }
        thread::sleep((FRAME * frame).saturating_sub(start.elapsed()));
    }
    println!("a frame took {:.1?} of its {FRAME:.1?}", busy / FRAMES);
    Ok(())
}
