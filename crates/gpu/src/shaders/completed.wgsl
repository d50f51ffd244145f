// Counts a submission that has run to its end.

struct Job {
    first: u32,
    end: u32,
}

@group(0) @binding(0) var<storage, read_write> completed: u32;

fn run(id: u32) {
    completed += 1u;
}
