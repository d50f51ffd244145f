// Copies the ends of one row of a torus to its rims.

struct Job {
    first: u32,
    end: u32,
    strips: u32,
    width: u32,
}

@group(0) @binding(0) var<storage, read_write> cells: array<u32>;

fn cell(row: u32, column: u32) -> u32 {
    let place = first_in_word(column, column % 4u);
    return (cells[row + place.word] >> (FIRST_OWN + place.bit)) & 1u;
}

fn set_cell(row: u32, column: u32, state: u32) {
    let place = first_in_word(column, column % 4u);
    cells[row + place.word] = insertBits(cells[row + place.word], state, FIRST_OWN + place.bit, 1u);
}

fn run(id: u32) {
    let row = 4u * (HALO + id) * job.strips;
    // All are read before any is written, so that the reads do not wait for one another.
    var west = 0u;
    var east = 0u;
    for (var i = 0u; i < HALO; i++) {
        west |= cell(row, HALO + job.width - 1u - i % job.width) << i;
        east |= cell(row, HALO + i % job.width) << i;
    }
    for (var i = 0u; i < HALO; i++) {
        set_cell(row, HALO - 1u - i, west >> i);
        set_cell(row, HALO + job.width + i, east >> i);
    }
}
