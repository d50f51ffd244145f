//! Pictures of a board: PNG stills, GIF animations, and shades for a screen.
//!
//! A [`Framing`] holds the caller's choices, and gives a [`Frame`]: a definite region, scale and style.
//! Small regions are drawn as enlarged cells. Large ones are density maps, counted straight from
//! the packed words.
//!
//! ```
//! use bitlife_core::{Grid, Rule, Soup, Universe};
//! use bitlife_io::picture::{Framing, write_png};
//!
//! let mut universe = Universe::new(Grid::torus(64, 32)?, Rule::LIFE)?;
//! universe.fill(Soup::new(1))?;
//! let frame = Framing::new().scale("4".parse()?).frame(&universe)?;
//! assert_eq!((frame.width(), frame.height()), (256, 128));
//!
//! let mut file = Vec::new();
//! write_png(&universe, frame, &mut file)?;
//! assert!(file.starts_with(b"\x89PNG"));
//! # Ok::<(), bitlife_io::Error>(())
//! ```

mod block_row;
mod caption;
mod density;
mod frame;
mod framing;
mod gif;
mod live_area;
mod palette;
mod png;
mod scale;
mod shades;
mod small_blocks;
mod theme;

pub use self::frame::Frame;
pub use self::framing::{Framing, Show};
pub use self::gif::GifWriter;
pub use self::live_area::LiveArea;
pub use self::png::{Png, write_png};
pub use self::scale::Scale;
pub use self::shades::Shades;
pub use self::theme::{Rgb, Theme, color};
