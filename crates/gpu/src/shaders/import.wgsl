// Each invocation takes 32 cells of a row's piece (see transfer.rs), and sets the live ones.

struct Job {
    first: u32,
    end: u32,
    strips: u32,
    // The band's first row on the board, and its first piece.
    top: u32,
    first_piece: u32,
}

const PIECE_WORDS = 30u;

@group(0) @binding(0) var<storage, read_write> cells: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read> pieces: array<u32>;

// Bits 0, 4, 8 and so on, as a byte.
fn gather(word: u32) -> u32 {
    var bits = word & 0x11111111u;
    bits = (bits | (bits >> 3u)) & 0x03030303u;
    bits = (bits | (bits >> 6u)) & 0x000f000fu;
    return (bits | (bits >> 12u)) & 0xffu;
}

fn add(word: u32, bits: u32) {
    if bits != 0u {
        atomicOr(&cells[word], bits);
    }
}

fn run(id: u32) {
    let piece = (job.first_piece + id / PIECE_WORDS) * (2u + PIECE_WORDS);
    let live = pieces[piece + 2u + id % PIECE_WORDS];
    let column = pieces[piece + 1u] + 32u * (id % PIECE_WORDS);
    let row = 4u * ((HALO + pieces[piece] - job.top) * job.strips - 1u);
    for (var word = 0u; word < 4u; word++) {
        let place = first_in_word(column, word);
        let bits = gather(live >> place.skipped);
        add(row + place.word, (bits << (FIRST_OWN + place.bit)) & OWN);
        add(row + place.word + 4u, (bits >> (OWN_BITS - place.bit)) << FIRST_OWN);
    }
}
