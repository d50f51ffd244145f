//! How a board's work is cut up, from its shape, the caches and the threads.

use std::ops::Range;

use super::layout::Layout;
use super::whole;
use crate::cells::words::LINE;
use crate::executor::Pool;

/// The most generations in one trip through memory.
pub(super) const MAX_DEPTH: usize = 32;

/// The largest board that is stepped without a wave: 1,024². It gains a tenth, and its two copies
/// still fit any second-level cache.
const MOST_WHOLE_WORDS: usize = 1 << 14;

/// A panel is at least so many times as wide as its pass is deep, since its margins are wasted work.
const PANEL_OVER_DEPTH: usize = 10;

/// A band with fewer vectors than this is computed faster than a thread is woken.
const LEAST_BAND_VECTORS: usize = 1 << 12;

/// With fewer stored rows than this, a band is mostly halo.
const LEAST_BAND_ROWS: usize = 8;

/// A thread's share is cut into up to this many bands, so that others can make up for a slow core.
const MOST_BANDS: usize = 8;

/// Bands of this many rows lose under 1% to their halos, and have shorter seams between panels.
const AMPLE_BAND_ROWS: usize = 4096;

/// Bands that [chain](Plan::chains) cost only the copying of their halos. They may be this short,
/// while the halos of a share take no more than this many bytes.
const CHAINED_BAND_ROWS: usize = 256;
const CHAINED_HALO_BYTES: usize = 1 << 20;

/// Fewer chained bands than this in a share are too coarse to win back their halos.
const LEAST_CHAINED_BANDS: usize = 4;

/// The unused words between two threads' workspaces. A core's prefetcher runs far past the end of
/// its ring, and would keep taking the next ring's lines from the core that writes them.
const GAP_WORDS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    pub(super) threads: usize,
    /// The stored rows of every band but the last.
    pub(super) band_rows: usize,
    /// The generations in one pass; no more than the stored rows.
    pub(super) depth: usize,
    /// The pairs of rows that go through a generation before the next generation starts.
    pub(super) batch: usize,
    /// The vertical panels that a band is advanced in. If there are several, each is wider than `depth`.
    pub(super) panels: usize,
    /// Whether the board is so small that it is stepped [whole](super::whole) where that can be done.
    pub(super) whole: bool,
}

impl Plan {
    pub(super) fn threads_for(layout: &Layout, pool: &Pool) -> usize {
        let vectors = layout.rows.saturating_mul(layout.columns);
        pool.threads_for((vectors / LEAST_BAND_VECTORS).min(layout.rows / LEAST_BAND_ROWS))
    }

    pub(super) fn new(layout: &Layout, threads: usize) -> Self {
        let share_rows = layout.rows.div_ceil(threads);
        // A pass costs about two generations in copying, and a row for each generation in halos.
        let mut depth = share_rows.saturating_mul(2).isqrt().min(MAX_DEPTH).min(layout.rows);
        // A slot of the ring holds a pair of rows.
        let slot_bytes = layout.stride().saturating_mul(2 * size_of::<u64>());
        let (mut panels, mut batch) = (1, share_rows.div_ceil(2) + depth);
        // A board that fits any first-level cache is one batch, and spares the look at the caches.
        if slot_bytes.saturating_mul(batch) > Caches::LEAST.first / 2 {
            let caches = Caches::detect();
            if slot_bytes > caches.widest_slot() {
                panels = slot_bytes.div_ceil(caches.panel_slot());
                depth = depth.min(layout.columns / panels / PANEL_OVER_DEPTH);
            }
            depth = depth.min(caches.ring() / (slot_bytes / panels)).max(1);
            batch = caches.batch().div_ceil(slot_bytes / panels).min(batch);
        }
        let mut bands = share_rows / AMPLE_BAND_ROWS;
        let chained = (CHAINED_HALO_BYTES / slot_bytes.saturating_mul(depth))
            .min(share_rows / CHAINED_BAND_ROWS);
        if threads > 1 && panels == 1 && chained >= LEAST_CHAINED_BANDS {
            bands = bands.max(chained);
        }
        let band_rows = match bands.min(MOST_BANDS) {
            0 | 1 => share_rows,
            bands => share_rows.div_ceil(bands).next_multiple_of(2),
        };
        let whole = threads == 1 && layout.rows.saturating_mul(layout.stride()) <= MOST_WHOLE_WORDS;
        Self { threads, band_rows, depth, batch, panels, whole }
    }

    /// Whether a band can go on from the ring that the band above it has left.
    pub(super) fn chains(&self) -> bool {
        self.panels == 1 && self.band_rows.is_multiple_of(2)
    }

    pub(super) fn bands(&self, layout: &Layout) -> usize {
        layout.rows.div_ceil(self.band_rows)
    }

    /// The columns of a panel.
    pub(super) fn panel(&self, layout: &Layout, index: usize) -> Range<usize> {
        let (width, wider) = (layout.columns / self.panels, layout.columns % self.panels);
        let start = |index: usize| index * width + index.min(wider);
        start(index)..start(index + 1)
    }

    /// The words of a band's halos, a thread's ring, and its seams with the gap that follows them,
    /// each in whole cache lines.
    pub(super) fn scratch_words(&self, layout: &Layout) -> [usize; 3] {
        let (margin, seams) = if self.panels == 1 { (1, 0) } else { (self.depth, 2 * self.depth) };
        let slot = 2 * (self.panel(layout, 0).len() + 2 * margin);
        let vectors = [
            layout.columns.saturating_mul(2 * self.depth),
            (slot * (self.depth + self.batch)).max(if self.whole {
                whole::scratch_vectors(layout)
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

    /// The bytes of a slot from which a board is cut into panels. A generation reads two slots, and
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

    #[cfg(target_arch = "x86_64")]
    fn detect() -> Self {
        static FOUND: std::sync::OnceLock<Caches> = std::sync::OnceLock::new();
        let size = |level: u8| {
            let mut caches = raw_cpuid::CpuId::new().get_cache_parameters()?;
            let cache = caches.find(|cache| {
                cache.level() == level && cache.cache_type() != raw_cpuid::CacheType::Instruction
            })?;
            Some(cache.associativity() * cache.coherency_line_size() * cache.sets())
        };
        *FOUND.get_or_init(|| Self {
            first: size(1).unwrap_or(Self::USUAL.first).max(Self::LEAST.first),
            second: size(2).unwrap_or(Self::USUAL.second).max(Self::LEAST.second),
        })
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn detect() -> Self {
        Self::USUAL
    }
}
