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
    /// The same border, seen from the neighbour's band.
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
pub struct Transfer<'a> {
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
    /// Starts the transfers, advances the iterator `work` while they are in flight, and returns
    /// when they are complete.
    ///
    /// Each item of `work` does some of the computation. Between two items, a transport that moves
    /// data only when it is called can be polled. The band finishes any work that is left.
    fn exchange(&self, transfers: &mut [Transfer<'_>], work: &mut dyn Iterator<Item = ()>);
}
