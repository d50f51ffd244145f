//! Grids: how large the world is, and how its edges join.

mod joins;

use std::{fmt, str::FromStr};

use crate::{Error, Rect};

/// How the edges of a grid join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// There are no edges.
    #[default]
    Infinite,
    /// The cells beyond the edges are always dead.
    Bounded,
    /// Opposite edges join.
    Torus,
    /// Opposite edges join, one pair of them reversed.
    Klein,
    /// Opposite edges join, both pairs reversed.
    Cross,
    /// The top edge joins the left, and the bottom edge the right.
    Sphere,
}

/// The name in lower case.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Infinite => "infinite",
            Self::Bounded => "bounded",
            Self::Torus => "torus",
            Self::Klein => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
        })
    }
}

/// A size and a topology: any of Golly's grids. The default is the infinite plane.
///
/// As text it is a rule's suffix, which also describes shifted edges, tubes and strips:
///
/// ```
/// use bitlife_core::Grid;
///
/// assert_eq!(Grid::torus(30, 20)?.to_string(), ":T30,20");
/// let tube: Grid = ":T0,20".parse()?;
/// assert_eq!((tube.width(), tube.height()), (None, Some(20)));
/// # Ok::<(), bitlife_core::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    topology: Topology,
    /// The top and bottom edges.
    horizontal: EdgePair,
    /// The left and right edges.
    vertical: EdgePair,
}

/// A pair of opposite edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct EdgePair {
    /// Zero when infinite.
    length: u64,
    twisted: bool,
    shift: i64,
}

const LETTERS: [(char, Topology); 5] = [
    ('P', Topology::Bounded),
    ('T', Topology::Torus),
    ('K', Topology::Klein),
    ('C', Topology::Cross),
    ('S', Topology::Sphere),
];

const FORM: &str = "write P, T, K, C or S and then the size, as in T30,20";

impl Grid {
    /// The infinite plane.
    pub const INFINITE: Self = {
        let edges = EdgePair { length: 0, twisted: false, shift: 0 };
        Self { topology: Topology::Infinite, horizontal: edges, vertical: edges }
    };

    /// The greatest finite width or height.
    pub const MAX_SIDE: u64 = 2_000_000_000;

    /// A grid of this size. A Klein bottle has its top and bottom edges reversed, and
    /// [`Topology::Infinite`] ignores the size.
    ///
    /// # Errors
    /// [`Error::Grid`] for a side of 0 or above [`Grid::MAX_SIDE`], or a sphere that is not square.
    pub fn new(topology: Topology, width: u64, height: u64) -> Result<Self, Error> {
        let grid = Self {
            topology,
            horizontal: EdgePair { length: width, twisted: topology == Topology::Klein, shift: 0 },
            vertical: EdgePair { length: height, ..EdgePair::default() },
        };
        if topology == Topology::Infinite {
            Ok(Self::INFINITE)
        } else {
            grid.resized(width, height)
        }
    }

    /// A grid with dead edges.
    ///
    /// # Errors
    /// As for [`Grid::new`].
    pub fn bounded(width: u64, height: u64) -> Result<Self, Error> {
        Self::new(Topology::Bounded, width, height)
    }

    /// A grid whose opposite edges join.
    ///
    /// # Errors
    /// As for [`Grid::new`].
    pub fn torus(width: u64, height: u64) -> Result<Self, Error> {
        Self::new(Topology::Torus, width, height)
    }

    /// The grid with other sides, but the same topology, twist and shift. The infinite plane
    /// becomes a torus.
    ///
    /// ```
    /// use bitlife_core::Grid;
    ///
    /// let shifted: Grid = ":T30+5,20".parse()?;
    /// assert_eq!(shifted.resized(40, 40)?.to_string(), ":T40+5,40");
    /// # Ok::<(), bitlife_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Grid::new`].
    pub fn resized(mut self, width: u64, height: u64) -> Result<Self, Error> {
        if self == Self::INFINITE {
            self.topology = Topology::Torus;
        }
        (self.horizontal.length, self.vertical.length) = (width, height);
        let checked = match width.min(height) {
            0 => Err("the width and the height must be at least 1"),
            _ => self.normalised(),
        };
        let text = || format!("{width}x{height} {}", self.topology);
        checked.map_err(|reason| Error::Grid { text: text(), reason })
    }

    /// The grid with the same sides, joined in another way. A twist or a shift is kept only if
    /// the topology is the same.
    ///
    /// # Errors
    /// [`Error::NeedsFiniteGrid`] if the topology cannot have this grid's infinite sides, and
    /// [`Error::Grid`] for a sphere that is not square.
    pub fn with_topology(self, topology: Topology) -> Result<Self, Error> {
        match (topology, self.width(), self.height()) {
            _ if topology == self.topology => Ok(self),
            (Topology::Infinite, ..) => Ok(Self::INFINITE),
            (_, Some(width), Some(height)) => Self::new(topology, width, height),
            (Topology::Bounded | Topology::Torus, ..) if self != Self::INFINITE => {
                Ok(Self { topology, ..self })
            }
            _ => Err(Error::NeedsFiniteGrid { what: "this topology" }),
        }
    }

    /// Checks that all of a rectangle is on the grid.
    ///
    /// # Errors
    /// [`Error::RegionOutside`] if it is not.
    #[doc(hidden)]
    pub fn check_region(self, region: Rect) -> Result<(), Error> {
        let board = self.extent();
        let is_inside = region.is_empty() || region.intersection(board) == Some(region);
        if is_inside || self == Self::INFINITE {
            Ok(())
        } else {
            Err(Error::RegionOutside { region, board })
        }
    }

    /// Checks that a grid from a rule's suffix agrees with a topology that was named beside it.
    ///
    /// # Errors
    /// [`Error::Grid`] if it does not.
    #[doc(hidden)]
    pub fn check_topology(self, topology: Topology) -> Result<(), Error> {
        if topology == self.topology {
            return Ok(());
        }
        let reason = "the rule's grid contradicts the topology; give only one of them";
        Err(Error::Grid { text: self.to_string(), reason })
    }

    /// The grid with another topology, another width and height, both or neither.
    ///
    /// # Errors
    /// Those of [`resized`](Self::resized) and [`with_topology`](Self::with_topology).
    #[doc(hidden)]
    pub fn reshaped(
        self,
        topology: Option<Topology>,
        size: Option<(u64, u64)>,
    ) -> Result<Self, Error> {
        match (topology, size) {
            (Some(Topology::Infinite), _) => Ok(Self::INFINITE),
            (Some(new), Some((width, height))) if new != self.topology => {
                Self::new(new, width, height)
            }
            (_, Some((width, height))) => self.resized(width, height),
            (_, None) => self.with_topology(topology.unwrap_or(self.topology)),
        }
    }

    /// How the edges join.
    pub fn topology(self) -> Topology {
        self.topology
    }

    /// The number of columns, unless it is infinite.
    pub fn width(self) -> Option<u64> {
        Some(self.horizontal.length).filter(|&length| length != 0)
    }

    /// The number of rows, unless it is infinite.
    pub fn height(self) -> Option<u64> {
        Some(self.vertical.length).filter(|&length| length != 0)
    }

    /// The cells of a finite grid, in a [`Universe`](crate::Universe)'s coordinates: the top left
    /// cell is (−⌊width/2⌋, −⌊height/2⌋).
    pub fn bounds(self) -> Option<Rect> {
        self.width().and(self.height()).map(|_| self.extent())
    }

    /// Whether the grid has this cell, in a [`Universe`](crate::Universe)'s coordinates.
    pub fn contains(self, x: i64, y: i64) -> bool {
        self.extent().contains(x, y)
    }

    /// The cells of any grid. An infinite side ends where the coordinates do.
    pub fn extent(self) -> Rect {
        let width = self.width().unwrap_or(Rect::ALL.width);
        let height = self.height().unwrap_or(Rect::ALL.height);
        Rect::centered(width, height)
    }

    /// Whether the edges join in some other way than a plain torus's.
    pub(crate) fn is_twisted(self) -> bool {
        self.has_twisted_sides() || self.horizontal.twisted || self.horizontal.shift != 0
    }

    /// Whether a row that crosses the left or right edge continues somewhere other than in the same
    /// row.
    pub(crate) fn has_twisted_sides(self) -> bool {
        matches!(self.topology, Topology::Cross | Topology::Sphere)
            || self.vertical.twisted
            || self.vertical.shift != 0
    }

    /// Checks the grid, and brings it into the form in which Golly would write it.
    fn normalised(mut self) -> Result<Self, &'static str> {
        let topology = self.topology;
        let both = [self.horizontal, self.vertical];
        let count = |test: fn(&EdgePair) -> bool| both.iter().filter(|edges| test(edges)).count();
        let (infinite, twists, shifts) =
            (count(|e| e.length == 0), count(|e| e.twisted), count(|e| e.shift != 0));
        if count(|edges| edges.length > Self::MAX_SIDE) > 0 {
            return Err("a side is at most 2,000,000,000 cells");
        }
        match topology {
            Topology::Klein if twists == 2 => return Err("only one pair of edges can be twisted"),
            Topology::Klein => self.vertical.twisted = !self.horizontal.twisted,
            _ if twists > 0 => return Err("only a Klein bottle takes a twist (*)"),
            Topology::Sphere if both[0].length != both[1].length => {
                return Err("a sphere's width and height must be equal");
            }
            _ => {}
        }
        if infinite > 0 && !matches!(topology, Topology::Bounded | Topology::Torus) {
            return Err("only P and T can have an infinite side (0)");
        }
        for edges in [&mut self.horizontal, &mut self.vertical] {
            let length = edges.length as i64;
            edges.shift = match topology {
                _ if edges.shift == 0 => 0,
                _ if infinite > 0 => return Err("a grid with an infinite side takes no shift"),
                _ if shifts == 2 => return Err("only one pair of edges can be shifted"),
                Topology::Torus => edges.shift % length,
                _ if edges.twisted => i64::from(length % 2 == 0 && edges.shift % length != 0),
                _ => return Err("only a torus, or a Klein bottle's twisted edges, can be shifted"),
            };
        }
        Ok(if infinite == 2 { Self::INFINITE } else { self })
    }
}

impl EdgePair {
    /// Parses text such as `30`, `30*`, `30+5` and `30*+1`.
    fn parse(text: &str) -> Option<Self> {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let digits = size.strip_suffix('*').unwrap_or(size);
        digits.bytes().all(|digit| digit.is_ascii_digit()).then_some(())?;
        Some(Self {
            length: if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u64::MAX) },
            twisted: digits != size,
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }
}

/// Reads a rule's suffix, with or without its colon. No text at all is the infinite plane.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        let suffix = compact.strip_prefix(':').unwrap_or(&compact);
        if suffix.is_empty() {
            return Ok(Self::INFINITE);
        }
        let grid = LETTERS.iter().find_map(|&(letter, topology)| {
            let sizes = suffix.strip_prefix(letter)?;
            let (width, height) = sizes.split_once(',').unwrap_or((sizes, ""));
            let horizontal = EdgePair::parse(width)?;
            let square = EdgePair { length: horizontal.length, ..EdgePair::default() };
            let vertical = if height.is_empty() { square } else { EdgePair::parse(height)? };
            Some(Self { topology, horizontal, vertical })
        });
        let checked = grid.ok_or(FORM).and_then(Self::normalised);
        checked
            .map_err(|reason| Error::Grid { text: text.trim().chars().take(80).collect(), reason })
    }
}

/// The canonical suffix with its colon, or nothing for the infinite plane.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match LETTERS.iter().find(|&&(_, topology)| topology == self.topology) {
            None => String::new(),
            Some((letter, Topology::Sphere)) => format!(":{letter}{}", self.horizontal),
            Some((letter, _)) => format!(":{letter}{},{}", self.horizontal, self.vertical),
        })
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::INFINITE {
            write!(f, "Grid(infinite)")
        } else {
            write!(f, "Grid({self})")
        }
    }
}

impl fmt::Display for EdgePair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.length, if self.twisted { "*" } else { "" })?;
        if self.shift == 0 { Ok(()) } else { write!(f, "{:+}", self.shift) }
    }
}
