//! The numbers that identify squares, and groups of 2 × 2 squares.

/// The level of a leaf. A square of level `n` has 2ⁿ cells on a side.
pub(crate) const LEAF: u32 = 5;

/// A square's number: its [`NodeKind`] in the lowest bit, and above that its index among the
/// squares of that kind. It takes 31 bits. The empty square of every level is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(pub(crate) u32);

/// The two kinds of square: an inner node has four quarters, and a leaf has cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeKind {
    Inner,
    Leaf,
}

impl Id {
    pub(crate) const EMPTY: Self = Self(0);

    /// The most squares of one kind.
    pub(crate) const MAX_COUNT: usize = 1 << 30;

    #[inline(always)]
    pub(crate) fn new(kind: NodeKind, index: usize) -> Self {
        Self((index as u32) << 1 | kind as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize >> 1
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> NodeKind {
        if self.0 & 1 == 1 { NodeKind::Leaf } else { NodeKind::Inner }
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

/// Four squares of one level: the northern pair and the southern, each with its western square in
/// the low half of the word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Quad(pub(crate) [u64; 2]);

impl Quad {
    /// Takes the north-west, north-east, south-west and south-east squares. All groups of four in
    /// this engine are in that order.
    #[inline(always)]
    pub(crate) fn new([nw, ne, sw, se]: [Id; 4]) -> Self {
        let pair = |west: Id, east: Id| u64::from(west.0) | u64::from(east.0) << 32;
        Self([pair(nw, ne), pair(sw, se)])
    }

    #[inline(always)]
    pub(crate) fn ids(self) -> [Id; 4] {
        let [north, south] = self.0;
        [Id(north as u32), Id((north >> 32) as u32), Id(south as u32), Id((south >> 32) as u32)]
    }

    #[inline(always)]
    pub(crate) fn map(self, mut change: impl FnMut(Id) -> Id) -> Self {
        let [nw, ne, sw, se] = self.ids();
        Self::new([change(nw), change(ne), change(sw), change(se)])
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    /// The nine overlapping quads among the 4 × 4 quarters of four nodes, in reading order.
    #[inline(always)]
    pub(crate) fn windows([nw, ne, sw, se]: [Self; 4]) -> [Self; 9] {
        let row = |west: u64, east: u64| [west, west >> 32 | east << 32, east];
        let rows = [
            row(nw.0[0], ne.0[0]),
            row(nw.0[1], ne.0[1]),
            row(sw.0[0], se.0[0]),
            row(sw.0[1], se.0[1]),
        ];
        std::array::from_fn(|i| Self([rows[i / 3][i % 3], rows[i / 3 + 1][i % 3]]))
    }

    /// The quarters of four nodes that are empty but for this quad in their middle.
    pub(crate) fn surrounded(self) -> [Self; 4] {
        let [north, south] = self.0;
        [[0, north << 32], [0, north >> 32], [south << 32, 0], [south >> 32, 0]].map(Self)
    }

    #[inline(always)]
    pub(crate) fn hash(self) -> u64 {
        fold(self.0[0] ^ 0x9e37_79b9_7f4a_7c15, self.0[1] ^ 0xbf58_476d_1ce4_e5b9)
    }
}

/// A folded multiply for hashing: the XOR of both halves of the 128-bit product.
#[inline(always)]
pub(crate) fn fold(a: u64, b: u64) -> u64 {
    // On a 32-bit target that product is a call, so this mixes with two of 64 bits.
    if usize::BITS == 32 {
        let mix = |word: u64| word.wrapping_mul(0x94d0_49bb_1331_11eb);
        let mixed = mix(mix(a).rotate_left(32) ^ b);
        return mixed ^ (mixed >> 32);
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
