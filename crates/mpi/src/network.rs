//! How bands reach their neighbours.

/// One of a band's two borders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// Above its first row.
    Top,
    /// Below its last row.
    Bottom,
}

impl Side {
    /// The same border, as the neighbour calls it.
    pub fn opposite(self) -> Self {
        match self {
            Self::Top => Self::Bottom,
            Self::Bottom => Self::Top,
        }
    }
}

/// The rows that cross one border, in both directions.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trade<'a> {
    /// Which border. Two ranks on a torus are each other's neighbour on both.
    pub side: Side,
    /// The neighbour.
    pub rank: usize,
    /// To be sent.
    pub outgoing: &'a [u64],
    /// To be filled with what the neighbour sends across its opposite side; as long as `outgoing`.
    pub incoming: &'a mut [u64],
}

/// Carries halo rows between ranks.
pub trait Network {
    /// Starts the trades, draws on `work` meanwhile, and returns when the trades are complete.
    ///
    /// Each item of `work` is a piece of computing. Between two, a transport that moves data only
    /// while it is being called can do so. The band does whatever work is left over.
    fn exchange(&self, trades: &mut [Trade<'_>], work: &mut dyn Iterator<Item = ()>);
}
