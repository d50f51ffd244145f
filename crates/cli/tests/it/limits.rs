//! Memory limits.

use crate::harness::{Dir, state};

#[test]
fn a_board_too_large_is_refused_with_what_it_needs_and_what_is_free() {
    let dir = Dir::new();
    for options in ["", " --topology infinite", " --engine sparse"] {
        let ran = dir.run(&format!("run --random 1e9x1e9{options}")).expect(1);
        ran.says("PiB is needed").says("is free");
    }
    dir.run("run --random 8192x8192 --max-memory 1M").expect(1).says("--max-memory allows 1.0 MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn the_address_space_limit_counts() {
    let dir = Dir::new();
    dir.run_limited("-v 400000", "run --random 65536x65536").expect(1).says("ulimit leaves");
    dir.run_limited("-v 400000", "run --random 4096x4096").expect(0);
}

#[cfg(target_os = "linux")]
#[test]
fn auto_finishes_in_any_address_space_that_the_dense_engine_does() {
    let (dir, run) = (Dir::new(), "run --random 6000 --density 0.05 -t 1 -g 400 --json");
    let dense_within = |kib: u64| {
        let ran = dir.run_limited(&format!("-v {kib}"), &format!("{run} --engine dense"));
        (ran.code == Some(0)).then(|| (kib, state(&ran.json())))
    };
    let (least, expected) = (1..100).find_map(|step| dense_within(4096 * step)).unwrap();
    for kib in (least..).step_by(2048).take(10) {
        assert_eq!(
            state(&dir.run_limited(&format!("-v {kib}"), run).expect(0).json()),
            expected,
            "{kib}"
        );
    }
}

#[test]
fn a_pattern_that_outgrows_the_limit_stops_and_writes_its_last_generation() {
    let dir = Dir::with("seed.rle", "x = 3, y = 3, rule = B23/S23\nb2o$2o$bo!");
    let ran = dir.run("run seed.rle -g 1e9 --max-memory 300K -o last.rle --json").expect(1);
    let summary = ran.says("stopped at generation").says("memory").json();
    assert_eq!(summary["stopped"], "error");
    assert!(summary["generation"].as_u64().unwrap() > 10);
    let unlimited = dir.json(&format!("run seed.rle -g {}", summary["generation"]));
    assert_eq!(state(&dir.json("info last.rle")), state(&unlimited));
}

#[test]
fn pictures_count_against_the_memory_limit() {
    let (dir, line) = (Dir::new(), "run --random 8192 -g 2 -o o.gif --scale 1");
    dir.run(&format!("{line} --max-memory 100M"))
        .expect(1)
        .says("pictures")
        .says("not enough memory");
    #[cfg(target_os = "linux")]
    dir.run_limited("-v 100000", line).expect(1).says("ulimit leaves");
    assert!(dir.names().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_picture_that_runs_out_of_memory_is_an_error_and_the_other_files_are_written() {
    let dir = Dir::new();
    let line = "run --random 1000000x4 -g 2 -o o.png --scale 1 -o o.blife";
    let mut limits =
        (16_000..80_000).step_by(2000).map(|limit| dir.run_limited(&format!("-v {limit}"), line));
    limits
        .find(|done| done.stderr.contains("o.png"))
        .expect("some limit is too low for the picture")
        .expect(1);
    assert_eq!(dir.names(), ["o.blife"]);
}

/// Runs a command whose last output goes to standard output, and returns its peak memory in MiB.
/// That leaves out its code, which is twice as large in a debug build.
#[cfg(target_os = "linux")]
fn peak_mib(dir: &Dir, line: &str) -> u64 {
    use std::io::Read;

    let mut running = dir.spawn(line);
    let (id, mut out) = (running.child().id(), running.child().stdout.take().unwrap());
    let (mut buffer, mut peak) = (vec![0; 1 << 16], 0);
    // The command cannot exit while its remaining output is larger than the pipe's buffer.
    while out.read(&mut buffer).unwrap() > 0 {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let kib = |key: &str| -> Option<u64> {
            status
                .lines()
                .find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"))?
                .trim()
                .parse()
                .ok()
        };
        peak = kib("VmHWM:")
            .zip(kib("RssFile:"))
            .map_or(peak, |(most, code)| most.saturating_sub(code) >> 10);
    }
    running.wait().expect(0);
    peak
}

#[cfg(target_os = "linux")]
#[test]
fn the_limit_holds_for_the_whole_process_while_each_engine_runs_and_is_saved() {
    let dir = Dir::new();
    for (mib, start) in [
        (40, "--random 2560 --topology infinite --engine hashlife -g 64"),
        (4, "--random 3072 --engine dense"),
        (6, "--random 3072 --topology infinite --engine sparse"),
    ] {
        let line = format!("run {start} --max-memory {mib}M -o a.blife -o a.png -o - --format mc");
        let peak = peak_mib(&dir, &line);
        assert!((mib / 4..mib + 8).contains(&peak), "{peak} MiB for {line}");
    }
}

#[test]
fn a_still_gif_counts_against_the_memory_limit() {
    let dir = Dir::with("wide.rle", "x = 9000, y = 9000\no8999$8999bo!");
    dir.run("convert wide.rle o.gif --scale 1 --max-memory 20M").expect(1).says("pictures");
    assert_eq!(dir.names(), ["wide.rle"]);
}
