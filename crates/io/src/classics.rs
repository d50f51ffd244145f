//! Well-known patterns of Conway's Life, by name.

use std::fmt;

use Behaviour::{Gun, Methuselah, Oscillator, Spaceship, StillLife};

/// A well-known pattern of Conway's Life.
///
/// ```
/// use bitlife_core::Options;
/// use bitlife_io::{Classic, Reader};
///
/// let acorn = Classic::named("Acorn").expect("it is a classic");
/// let (universe, _) = Reader::new().load(acorn.rle().as_bytes(), &Options::new())?;
/// assert_eq!(universe.population(), 7);
/// # Ok::<(), bitlife_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classic(&'static str, Behaviour, &'static str);

/// What a pattern does. The numbers are generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// It never changes.
    StillLife,
    /// It comes back with this period.
    Oscillator(u64),
    /// It comes back elsewhere with this period.
    Spaceship(u64),
    /// It sends out a glider with this period.
    Gun(u64),
    /// It settles or dies only after this long.
    Methuselah(u64),
}

impl Classic {
    /// All of them, grouped by their behaviour.
    pub const ALL: &[Self] = &[
        Self("block", StillLife, "2o$2o!"),
        Self("beehive", StillLife, "b2o$o2bo$b2o!"),
        Self("loaf", StillLife, "b2o$o2bo$bobo$2bo!"),
        Self("boat", StillLife, "2o$obo$bo!"),
        Self("tub", StillLife, "bo$obo$bo!"),
        Self("eater", StillLife, "2o$obo$2bo$2b2o!"),
        Self("blinker", Oscillator(2), "3o!"),
        Self("toad", Oscillator(2), "b3o$3o!"),
        Self("beacon", Oscillator(2), "2o$2o$2b2o$2b2o!"),
        Self("clock", Oscillator(2), "2bo$obo$bobo$bo!"),
        Self(
            "pulsar",
            Oscillator(3),
            "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
        ),
        Self("octagon", Oscillator(5), "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!"),
        Self("figure-eight", Oscillator(8), "3o$3o$3o$3b3o$3b3o$3b3o!"),
        Self("koks-galaxy", Oscillator(8), "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
        Self("tumbler", Oscillator(14), "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
        Self("pentadecathlon", Oscillator(15), "2bo4bo$2ob4ob2o$2bo4bo!"),
        Self(
            "queen-bee-shuttle",
            Oscillator(30),
            "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!",
        ),
        Self("glider", Spaceship(4), "bo$2bo$3o!"),
        Self("lwss", Spaceship(4), "bo2bo$o$o3bo$4o!"),
        Self("mwss", Spaceship(4), "3bo$bo3bo$o$o4bo$5o!"),
        Self("hwss", Spaceship(4), "3b2o$bo4bo$o$o5bo$6o!"),
        Self("loafer", Spaceship(7), "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
        Self(
            "copperhead",
            Spaceship(10),
            "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
        ),
        Self(
            "gosper-gun",
            Gun(30),
            "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
        ),
        Self(
            "simkin-gun",
            Gun(120),
            "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!",
        ),
        Self("herschel", Methuselah(128), "o$3o$obo$2bo!"),
        Self("diehard", Methuselah(130), "6bo$2o$bo3b3o!"),
        Self("b-heptomino", Methuselah(148), "ob2o$3o$bo!"),
        Self("pi-heptomino", Methuselah(173), "3o$obo$obo!"),
        Self("thunderbird", Methuselah(243), "3o2$bo$bo$bo!"),
        Self("r-pentomino", Methuselah(1103), "b2o$2o$bo!"),
        Self("acorn", Methuselah(5206), "bo$3bo$2o2b3o!"),
        Self("rabbits", Methuselah(17_331), "o3b3o$3o2bo$bo!"),
    ];

    /// Looks a pattern up by name, ignoring case, spaces and punctuation. A name with a dot or a
    /// slash is taken for a path, and finds nothing.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|classic| Self::is_same_name(classic.0, name))
    }

    /// Whether [`named`](Self::named) would take `typed` for `name`.
    #[doc(hidden)]
    pub fn is_same_name(name: &str, typed: &str) -> bool {
        let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        !typed.contains(['.', '/', '\\']) && plain(name) == plain(typed)
    }

    /// Its name, in lower case and with hyphens.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// What it does.
    pub fn behaviour(self) -> Behaviour {
        self.1
    }

    /// The pattern as an RLE file, for a [`Reader`](crate::Reader).
    pub fn rle(self) -> String {
        format!("#N {}\n{}\n", self.0, self.2)
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StillLife => write!(f, "still life"),
            Oscillator(period) => write!(f, "oscillator of period {period}"),
            Spaceship(period) => write!(f, "spaceship of period {period}"),
            Gun(period) => write!(f, "glider gun of period {period}"),
            Methuselah(lifespan) => write!(f, "methuselah, for {lifespan} generations"),
        }
    }
}
