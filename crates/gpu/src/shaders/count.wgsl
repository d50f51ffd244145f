// Adds a part of one strip to the population and the bounding box.

struct Job {
    first: u32,
    end: u32,
    strips: u32,
    width: u32,
    // The band's first row on the board, its rows, and those for each invocation.
    top: u32,
    rows: u32,
    strip_rows: u32,
    // Whether to leave out the cells that are alive in `earlier`.
    only_births: u32,
}

// All start at 0, so the least column and row are kept as the greatest of their complements.
struct Totals {
    low: atomic<u32>,
    high: atomic<u32>,
    not_left: atomic<u32>,
    not_top: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
}

@group(0) @binding(0) var<storage, read> cells: array<vec4u>;
@group(0) @binding(1) var<storage, read> earlier: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> totals: Totals;

fn greatest(values: vec4u) -> u32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

fn run(id: u32) {
    let strip = id % job.strips;
    let first = id / job.strips * job.strip_rows;
    let columns = board_columns(strip, job.width) & vec4(OWN);
    var population = 0u;
    var overlay = vec4(0u);
    var top = 0xffffffffu;
    var bottom = 0u;
    for (var y = first; y < min(first + job.strip_rows, job.rows); y++) {
        let index = (HALO + y) * job.strips + strip;
        var live = cells[index] & columns;
        if job.only_births != 0u {
            live &= ~earlier[index];
        }
        let count = dot(countOneBits(live), vec4(1u));
        population += count;
        overlay |= live;
        top = select(top, min(top, y), count > 0u);
        bottom = select(bottom, y, count > 0u);
    }
    if population == 0u {
        return;
    }
    if atomicAdd(&totals.low, population) > ~population {
        atomicAdd(&totals.high, 1u);
    }
    // The board's columns of each word's bit 0.
    let starts = vec4(strip * STRIP_CELLS - 2u * HALO) + vec4(0u, 1u, 2u, 3u);
    let has_life = overlay != vec4(0u);
    atomicMax(&totals.not_left, greatest(select(vec4(0u), ~(starts + 4u * firstTrailingBit(overlay)), has_life)));
    atomicMax(&totals.right, greatest(select(vec4(0u), starts + 4u * firstLeadingBit(overlay), has_life)));
    atomicMax(&totals.not_top, ~(job.top + top));
    atomicMax(&totals.bottom, job.top + bottom);
}
