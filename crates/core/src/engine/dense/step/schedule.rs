//! How a board's work is cut up, from its shape, the caches and the threads.

use std::ops::Range;
use std::sync::OnceLock;

use super::small_board;
use crate::cells::words::LINE;
use crate::engine::dense::storage::layout::Layout;
use crate::executor::Pool;
use crate::simd;

/// The most generations in one trip through memory.
pub(crate) const MAX_DEPTH: usize = 32;

/// The largest board that is stepped as a [`small_board`]: 1,024². That is a tenth faster than a
/// wavefront, and its two copies still fit any second-level cache.
const MOST_SMALL_BOARD_WORDS: usize = 1 << 14;

/// A panel is at least this many times as wide as its pass is deep, since its margins are wasted
/// work.
const PANEL_OVER_DEPTH: usize = 10;

/// A band with fewer vectors than this is computed faster than a thread is woken.
const LEAST_BAND_VECTORS: usize = 3500;

/// With fewer stored rows than this, a band is mostly halo.
const LEAST_BAND_ROWS: usize = 8;

/// A thread's share is cut into up to this many bands, so that fast cores can help a slow one.
const MOST_BANDS: usize = 8;

/// Bands of this many rows lose under 1% to their halos, and have shorter seams between panels.
const LONG_BAND_ROWS: usize = 4096;

/// Bands that [chain](Schedule::chains) cost only the copying of their halos, so they may be this short.
const CHAINED_BAND_ROWS: usize = 256;

/// The most that the halos of one thread's chained bands may take.
const CHAINED_HALO_BYTES: usize = 1 << 20;

/// Fewer chained bands than this in a share balance the load too coarsely to be worth their halos.
const LEAST_CHAINED_BANDS: usize = 4;

/// The unused words between two threads' workspaces. A core's prefetcher runs far past the end of
/// its ring, and would keep taking the next ring's lines from the core that writes them.
const GAP_WORDS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Schedule {
    pub(crate) threads: usize,
    /// The stored rows of every band but the last.
    pub(crate) band_rows: usize,
    /// The generations in one pass; no more than the stored rows.
    pub(crate) depth: usize,
    /// The pairs of rows that go through a generation before the next generation starts.
    pub(crate) batch: usize,
    /// The vertical panels that a band is advanced in. If there are several, each is wider than `depth`.
    pub(crate) panels: usize,
    /// Whether the board is stepped as a [`small_board`] where that can be done.
    pub(crate) is_small: bool,
}

impl Schedule {
    pub(crate) fn threads_for(layout: &Layout, pool: &Pool) -> usize {
        let vectors = layout.rows.saturating_mul(layout.columns);
        pool.threads_for((vectors / LEAST_BAND_VECTORS).min(layout.rows / LEAST_BAND_ROWS))
    }

    pub(crate) fn new(layout: &Layout, threads: usize) -> Self {
        let share_rows = layout.rows.div_ceil(threads);
        // A pass costs about two generations in copying, and a row for each generation in halos.
        let mut depth = share_rows.saturating_mul(2).isqrt().min(MAX_DEPTH).min(layout.rows);
        // A slot of the ring holds a pair of rows.
        let slot_bytes = layout.stride().saturating_mul(2 * size_of::<u64>());
        let (mut panels, mut batch) = (1, share_rows.div_ceil(2) + depth);
        // A board that fits any first-level cache is one batch, so the cache sizes are not needed.
        if slot_bytes.saturating_mul(batch) > Caches::LEAST.first / 2 {
            let caches = Caches::detect();
            if slot_bytes > caches.widest_slot() {
                panels = slot_bytes.div_ceil(caches.panel_slot());
                depth = depth.min(layout.columns / panels / PANEL_OVER_DEPTH);
            }
            depth = depth.min(caches.ring() / (slot_bytes / panels)).max(1);
            batch = caches.batch().div_ceil(slot_bytes / panels).min(batch);
        }
        let mut bands = share_rows / LONG_BAND_ROWS;
        let chained = (CHAINED_HALO_BYTES / slot_bytes.saturating_mul(depth))
            .min(share_rows / CHAINED_BAND_ROWS);
        if threads > 1 && panels == 1 && chained >= LEAST_CHAINED_BANDS {
            bands = bands.max(chained);
        }
        let band_rows = match bands.min(MOST_BANDS) {
            0 | 1 => share_rows,
            bands => share_rows.div_ceil(bands).next_multiple_of(2),
        };
        let is_small =
            threads == 1 && layout.rows.saturating_mul(layout.stride()) <= MOST_SMALL_BOARD_WORDS;
        Self { threads, band_rows, depth, batch, panels, is_small }
    }

    /// Whether a band can continue with the ring as the band above it left it.
    pub(crate) fn chains(&self) -> bool {
        self.panels == 1 && self.band_rows.is_multiple_of(2)
    }

    pub(crate) fn bands(&self, layout: &Layout) -> usize {
        layout.rows.div_ceil(self.band_rows)
    }

    /// The stored rows of a band.
    pub(crate) fn band(&self, layout: &Layout, index: usize) -> Range<usize> {
        index * self.band_rows..layout.rows.min((index + 1) * self.band_rows)
    }

    /// The bands whose halos may hold rows of this one, and so the other way round. On a torus,
    /// the padding rows lie between the last rows and the first.
    pub(crate) fn neighbours(&self, layout: &Layout, index: usize) -> Vec<usize> {
        let (bands, mut found) = (self.bands(layout), vec![index]);
        for step in [1, bands - 1] {
            let (mut other, mut rows) = (index, 0);
            while rows < self.depth + layout.stacked_rows() - 1 {
                other = (other + step) % bands;
                rows += self.band(layout, other).len();
                found.extend((!found.contains(&other)).then_some(other));
            }
        }
        found
    }

    /// The sets of halos. With several threads, each band has one for the even passes and one for
    /// the odd.
    pub(crate) fn halo_sets(&self, layout: &Layout) -> usize {
        self.bands(layout) * self.threads.min(2)
    }

    /// The columns of a panel.
    pub(crate) fn panel(&self, layout: &Layout, index: usize) -> Range<usize> {
        let (width, wider) = (layout.columns / self.panels, layout.columns % self.panels);
        let start = |index: usize| index * width + index.min(wider);
        start(index)..start(index + 1)
    }

    /// Three sizes in words, rounded up to cache lines: one band's halos, one thread's ring, and its
    /// seams (plus `GAP_WORDS` with several threads).
    pub(crate) fn scratch_words(&self, layout: &Layout) -> [usize; 3] {
        let (margin, seams) = if self.panels == 1 { (1, 0) } else { (self.depth, 2 * self.depth) };
        let slot = 2 * (self.panel(layout, 0).len() + 2 * margin);
        let vectors = [
            layout.columns.saturating_mul(2 * self.depth),
            (slot * (self.depth + self.batch)).max(if self.is_small {
                small_board::scratch_vectors(layout)
            } else {
                0
            }),
            (self.band_rows.next_multiple_of(2) + 2 * self.depth).saturating_mul(seams),
        ];
        let [halos, ring, seams] = vectors.map(|vectors| {
            vectors.saturating_mul(layout.lanes).div_ceil(LINE).saturating_mul(LINE)
        });
        [halos, ring, seams.saturating_add(if self.threads > 1 { GAP_WORDS } else { 0 })]
    }
}

/// The bytes of a core's first-level and second-level data caches.
#[derive(Clone, Copy)]
struct Caches {
    first: usize,
    second: usize,
}

impl Caches {
    const LEAST: Self = Self { first: 32 << 10, second: 256 << 10 };

    /// Assumed where the CPU does not tell.
    const USUAL: Self = Self { first: 32 << 10, second: 512 << 10 };

    /// A board with larger slots than this many bytes is cut into panels. A generation reads two slots, and
    /// loses little while most of both stay in the first level.
    fn widest_slot(self) -> usize {
        self.first * 2 / 3
    }

    /// The bytes of a panel's slot, so that two fit the first level with room to spare.
    fn panel_slot(self) -> usize {
        self.first / 3
    }

    /// The bytes of a batch's slots, which each generation leaves in the first level for the next.
    fn batch(self) -> usize {
        self.first / 4
    }

    /// The bytes of the ring. The other half of the second level is for the rows that stream by.
    fn ring(self) -> usize {
        self.second / 2
    }

    fn detect() -> Self {
        static FOUND: OnceLock<Caches> = OnceLock::new();
        *FOUND.get_or_init(|| Self {
            first: simd::data_cache_bytes(1).unwrap_or(Self::USUAL.first).max(Self::LEAST.first),
            second: simd::data_cache_bytes(2).unwrap_or(Self::USUAL.second).max(Self::LEAST.second),
        })
    }
}
