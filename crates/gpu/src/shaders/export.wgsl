// Copies 32 cells of a rectangle, in natural order.

struct Job {
    first: u32,
    end: u32,
    strips: u32,
    // The rectangle's first stored row and column, its width, and the words for each of its rows.
    row: u32,
    column: u32,
    width: u32,
    stride: u32,
}

@group(0) @binding(0) var<storage, read> cells: array<u32>;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;

// The lowest byte, as bits 0, 4, 8 and so on.
fn spread(byte: u32) -> u32 {
    var bits = byte & 0xffu;
    bits = (bits | (bits << 12u)) & 0x000f000fu;
    bits = (bits | (bits << 6u)) & 0x03030303u;
    return (bits | (bits << 3u)) & 0x11111111u;
}

fn own(word: u32) -> u32 {
    return (cells[word] & OWN) >> FIRST_OWN;
}

fn run(id: u32) {
    let row = 4u * (job.row + id / job.stride) * job.strips;
    let x = 32u * (id % job.stride);
    var live = 0u;
    for (var word = 0u; word < 4u; word++) {
        let place = first_in_word(job.column + x, word);
        let bits = (own(row + place.word) >> place.bit) | (own(row + place.word + 4u) << (OWN_BITS - place.bit));
        live |= spread(bits) << place.skipped;
    }
    let wanted = job.width - min(x, job.width);
    words[id] = select(live & ((1u << wanted) - 1u), live, wanted >= 32u);
}
