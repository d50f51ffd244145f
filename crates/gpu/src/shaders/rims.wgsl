// Copies one cell from the end of a torus's row to the rim at its other end.

struct Job {
    first: u32,
    end: u32,
    strips: u32,
    width: u32,
}

// Atomic, since one invocation may read a word in which another changes other bits.
@group(0) @binding(0) var<storage, read_write> cells: array<atomic<u32>>;

// The state of a stored column's cell.
fn cell(row: u32, column: u32) -> u32 {
    let place = first_in_word(column, column % 4u);
    return (atomicLoad(&cells[row + place.word]) >> (FIRST_OWN + place.bit)) & 1u;
}

fn run(id: u32) {
    let row = 4u * (HALO + id / (2u * HALO)) * job.strips;
    let distance = id % HALO;
    let is_west = id / HALO % 2u == 0u;
    let rim = select(HALO + job.width + distance, HALO - 1u - distance, is_west);
    let original = HALO + select(distance % job.width, job.width - 1u - distance % job.width, is_west);
    if cell(row, rim) != cell(row, original) {
        let place = first_in_word(rim, rim % 4u);
        atomicXor(&cells[row + place.word], 1u << (FIRST_OWN + place.bit));
    }
}
