// What every shader starts with. layout.rs draws the strips, and queue.rs says what the rest must declare.

const HALO = 8u;
const STRIP_CELLS = 112u;
// The bits of a word that hold a strip's own cells: how many, from which, and as a mask.
const OWN_BITS = 28u;
const FIRST_OWN = 2u;
const OWN = 0x3ffffffcu;

var<immediate> job: Job;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) at: vec3u) {
    let id = job.first + at.x;
    if id < job.end {
        run(id);
    }
}

// In each word of a strip, the bits of the stored columns before `column`.
fn before(strip: u32, column: u32) -> vec4u {
    let cells = clamp(i32(column + HALO) - i32(strip * STRIP_CELLS), 0, 128);
    let bits = (vec4(u32(cells)) + vec4(3u, 2u, 1u, 0u)) / 4u;
    return select((vec4(1u) << bits) - 1u, vec4(0xffffffffu), bits == vec4(32u));
}

// The bits of a strip, and of the cells beside it, that are on a board of this width.
fn board_columns(strip: u32, width: u32) -> vec4u {
    return before(strip, HALO + width) & ~before(strip, HALO);
}

// The first cell from some stored column on that lies in a given word of its strip.
struct Place {
    // How far it is from that column.
    skipped: u32,
    // Its word, counted along the row, and which of that word's own bits it is.
    word: u32,
    bit: u32,
}

fn first_in_word(column: u32, word: u32) -> Place {
    let skipped = (word - column) % 4u;
    let along = (column + skipped) / 4u;
    return Place(skipped, 4u * (along / OWN_BITS) + word, along % OWN_BITS);
}
