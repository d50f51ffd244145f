//! Grids: how large the world is, and how its edges join.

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
    horizontal: Edges,
    /// The left and right edges.
    vertical: Edges,
}

/// A pair of opposite edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Edges {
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
        let edges = Edges { length: 0, twisted: false, shift: 0 };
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
            horizontal: Edges { length: width, twisted: topology == Topology::Klein, shift: 0 },
            vertical: Edges { length: height, ..Edges::default() },
        };
        let checked = match topology {
            Topology::Infinite => Ok(Self::INFINITE),
            _ if width == 0 || height == 0 => Err("the width and the height must be at least 1"),
            _ => grid.normalised(),
        };
        checked
            .map_err(|reason| Error::Grid { text: format!("{width}x{height} {topology}"), reason })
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
    pub(crate) fn extent(self) -> Rect {
        let width = self.width().unwrap_or(Rect::ALL.width);
        let height = self.height().unwrap_or(Rect::ALL.height);
        Rect::new(-((width / 2) as i64), -((height / 2) as i64), width, height)
    }

    /// Whether the edges join in some other way than a plain torus's.
    pub(crate) fn is_twisted(self) -> bool {
        self.has_twisted_sides() || self.horizontal.twisted || self.horizontal.shift != 0
    }

    /// Whether a row that goes over the left or the right edge goes on as another.
    pub(crate) fn has_twisted_sides(self) -> bool {
        matches!(self.topology, Topology::Cross | Topology::Sphere)
            || self.vertical.twisted
            || self.vertical.shift != 0
    }

    /// The cell that stands in for a *ghost*, a cell outside the grid by no more than its
    /// shorter side; none if it is dead.
    pub(crate) fn behind(self, x: i64, y: i64) -> Option<(i64, i64)> {
        let extent = self.extent();
        let past_x = i64::from(x >= extent.right()) - i64::from(x < extent.x);
        let past_y = i64::from(y >= extent.bottom()) - i64::from(y < extent.y);
        let (across, down) = (self.horizontal, self.vertical);
        // As far inside its edge as the ghost is outside.
        let inward = |at: i64, past: i64, first: i64, end: i64| match past {
            0 => at,
            ..0 => first + (first - 1 - at),
            _ => end - 1 - (at - end),
        };
        let inward = || {
            (
                inward(x, past_x, extent.x, extent.right()),
                inward(y, past_y, extent.y, extent.bottom()),
            )
        };
        match self.topology {
            Topology::Infinite | Topology::Bounded => None,
            _ if (past_x != 0 && across.length == 0) || (past_y != 0 && down.length == 0) => None,
            Topology::Cross | Topology::Sphere if past_x != 0 && past_y != 0 => Some(inward()),
            Topology::Sphere => Some((inward().1, inward().0)),
            topology => {
                let cross = topology == Topology::Cross;
                Some((across.along(x, past_y, cross), down.along(y, past_x, cross)))
            }
        }
    }

    /// The same grid as Golly would write it.
    fn normalised(mut self) -> Result<Self, &'static str> {
        let topology = self.topology;
        let both = [self.horizontal, self.vertical];
        let count = |test: fn(&Edges) -> bool| both.iter().filter(|edges| test(edges)).count();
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

impl Edges {
    /// Where a position along these edges ends up after crossing them in the direction `crossed`
    /// (−1, or 1, or 0 for not at all), brought into the grid.
    fn along(self, position: i64, crossed: i64, reversed: bool) -> i64 {
        if self.length == 0 {
            return position;
        }
        let length = self.length as i64;
        let offset = position + length / 2;
        let moved = if crossed != 0 && (self.twisted || reversed) {
            length - 1 - offset - self.shift
        } else {
            offset + crossed * self.shift
        };
        (if (0..length).contains(&moved) { moved } else { moved.rem_euclid(length) }) - length / 2
    }

    /// Reads such as `30`, `30*`, `30+5` and `30*+1`.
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
            let horizontal = Edges::parse(width)?;
            let square = Edges { length: horizontal.length, ..Edges::default() };
            let vertical = if height.is_empty() { square } else { Edges::parse(height)? };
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

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.length, if self.twisted { "*" } else { "" })?;
        if self.shift == 0 { Ok(()) } else { write!(f, "{:+}", self.shift) }
    }
}
