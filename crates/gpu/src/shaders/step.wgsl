// Steps a part of one strip by DEPTH generations. kernel/mod.rs fills in the two comments in capitals.

struct Job {
    first: u32,
    end: u32,
    strips: u32,
    width: u32,
    height: u32,
    // The board's row at the top of the buffer, which wraps round if it is above the board.
    top: u32,
    // The rows to write, and those for each invocation.
    rows: u32,
    strip_rows: u32,
    // The height of a torus that lies in one buffer, and so needs no halos. Otherwise 0.
    period: u32,
}

@group(0) @binding(0) var<storage, read> old_cells: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> new_cells: array<vec4u>;

// Kills the cells beyond a dead edge.
fn on_board(cells: vec4u, columns: vec4u, row: u32) -> vec4u {
    if WRAPS {
        return cells;
    }
    return cells & columns & vec4(select(0u, 0xffffffffu, job.top + row < job.height));
}

// A strip and those beside it, as they are stored. Beyond a rim they are another row's, which does no harm.
struct Strips {
    west: vec4u,
    own: vec4u,
    east: vec4u,
}

fn load(index: u32) -> Strips {
    return Strips(old_cells[max(index, 1u) - 1u], old_cells[index], old_cells[index + 1u]);
}

// The middle strip, with the nearest cells of the others in its outer bits.
fn joined(strips: Strips) -> vec4u {
    let west = strips.west >> vec4(OWN_BITS);
    let east = strips.east << vec4(OWN_BITS);
    let beside = west ^ ((west ^ east) & vec4(0xffff0000u));
    return beside ^ ((beside ^ strips.own) & vec4(OWN));
}

// Where the buffer has the cells of a row, which may be above the top of a torus.
fn stored_row(y: u32) -> u32 {
    let above = y < HALO && job.period > 0u;
    return select(y, HALO + job.period - 1u - (HALO - 1u - y) % job.period, above);
}

fn stored_row_after(row: u32) -> u32 {
    // With a period of 0, this changes nothing.
    return select(row + 1u, HALO, WRAPS && row + 1u == HALO + job.period);
}

fn run(id: u32) {
    let strip = id % job.strips;
    let first = HALO + id / job.strips * job.strip_rows;
    let rows = min(job.strip_rows, HALO + job.rows - first);
    let columns = board_columns(strip, job.width);
    var source = stored_row(first - DEPTH);
    // A card has room for few invocations of this size, too few to hide the wait for memory. So each pair of
    // rows is loaded a turn early, and not touched until then. The pair after the last is never used.
    var next_upper = load(source * job.strips + strip);
    source = stored_row_after(source);
    var next_lower = load(source * job.strips + strip);
    // KEPT
    for (var y = first - DEPTH; y < first + rows + DEPTH; y += 2u) {
        let index = y * job.strips + strip;
        var upper = on_board(joined(next_upper), columns, y);
        var lower = on_board(joined(next_lower), columns, y + 1u);
        source = stored_row_after(source);
        next_upper = load(source * job.strips + strip);
        source = stored_row_after(source);
        next_lower = load(source * job.strips + strip);
        // GENERATIONS
        let written = y - DEPTH - first;
        if written < rows {
            new_cells[index - DEPTH * job.strips] = upper;
        }
        if written + 1u < rows {
            new_cells[index + job.strips - DEPTH * job.strips] = lower;
        }
    }
}
