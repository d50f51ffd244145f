//! Checkpoints, signals and failed writes.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::harness::{Dir, R_PENTOMINO, Running, state, wait_until};
use crate::pty::Pty;

/// Under this rule the board never settles.
const SOUP: &str = "run --random 600x500 --rule B2/S";

/// An endless run that has written its first checkpoint.
fn checkpointing(dir: &Dir, more: &str) -> Running {
    let running = dir.spawn(&format!("{SOUP} -g 1e15 --checkpoint c.blife {more}"));
    wait_until("there is a checkpoint", || dir.path("c.blife").exists());
    running
}

fn uninterrupted(dir: &Dir, generation: &Value) -> [Value; 5] {
    state(&dir.json(&format!("{SOUP} -g {generation}")))
}

#[test]
fn resuming_equals_an_uninterrupted_run() {
    let dir = Dir::with("r.rle", R_PENTOMINO);
    for start in [
        "--random 333x111",
        "--random 90x70 --topology klein",
        "--random 90x70 --rule B013/S2",
        "--random 90x70 --rule B013/S2 --emulate-b0",
        "r.rle",
    ] {
        dir.run(&format!("run {start} -g 37 --checkpoint c.blife")).expect(0);
        dir.run("run c.blife -g 20 --checkpoint c.blife").expect(0);
        let resumed = dir.json("run c.blife --to-generation 200");
        assert_eq!(state(&resumed), state(&dir.json(&format!("run {start} -g 200"))), "{start}");
    }
}

#[test]
fn a_kill_at_any_moment_leaves_a_good_checkpoint() {
    for milliseconds in [0, 1, 3, 7, 15, 31] {
        let dir = Dir::new();
        let mut running = checkpointing(&dir, "--checkpoint-every 0");
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        running.child().kill().unwrap();
        assert_eq!(running.wait().code, None);

        let resumed = dir.json("run c.blife -g 5 --checkpoint c.blife");
        assert_eq!(state(&resumed), uninterrupted(&dir, &resumed["generation"]));
    }
}

#[test]
fn a_signal_stops_at_a_complete_generation_and_writes_everything() {
    for signal in ["INT", "TERM", "USR1", "HUP"]
        .into_iter()
        .filter(|&it| it != "HUP" || cfg!(target_os = "linux"))
    {
        let dir = Dir::new();
        let options = "--checkpoint-every 0.02 -o out.rle --stats s.csv --every 1000 --json";
        let mut running = checkpointing(&dir, options);
        running.signal(signal);
        let summary = running.wait().expect(130).says("interrupted").json();

        assert_eq!(summary["stopped"], "interrupted");
        assert_eq!(state(&summary), uninterrupted(&dir, &summary["generation"]));
        assert_eq!(state(&dir.json("info c.blife")), state(&summary));
        assert_eq!(state(&dir.json("info out.rle")), state(&summary));
        let last_row = format!("{},{}", summary["generation"], summary["population"]);
        assert!(dir.read("s.csv").lines().last().unwrap().starts_with(&last_row));
        assert_eq!(dir.names(), ["c.blife", "out.rle", "s.csv"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_that_was_ignored_from_the_start_stays_ignored() {
    let dir = Dir::new();
    let script = format!(
        "trap '' HUP INT; exec \"$0\" {SOUP} -g 1e15 --checkpoint c.blife --checkpoint-every 0"
    );
    let mut running = dir.spawn_program("sh", &["-c", &script, crate::harness::BINARY]);
    for signal in ["HUP", "INT", "HUP", "INT", "TERM"] {
        wait_until("there is a new checkpoint", || {
            std::fs::remove_file(dir.path("c.blife")).is_ok()
        });
        running.signal(signal);
    }
    running.wait().expect(130);
}

#[test]
fn a_result_that_cannot_be_renamed_to_its_target_is_kept_under_another_name() {
    let dir = Dir::new();
    let mut running = checkpointing(&dir, "--checkpoint-every 0.02 -o out.rle");
    std::fs::create_dir(dir.path("out.rle")).unwrap();
    running.signal("TERM");
    running.wait().expect(1).says("cannot write out.rle").says("is kept as");
    let kept = dir.names().into_iter().find(|name| name.starts_with("out.rle.kept-")).unwrap();
    assert_eq!(dir.json(&format!("info {kept}"))["digest"], dir.json("info c.blife")["digest"]);
}

#[test]
fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
    let dir = Dir::new();
    dir.run(&format!("{SOUP} -g 10 --checkpoint c.blife -o out.rle")).expect(0);
    let before = (dir.bytes("c.blife"), dir.bytes("out.rle"));
    for line in [
        "run c.blife -g 1e15 --checkpoint c.blife --checkpoint-every 0 -o out.rle",
        "run c.blife --checkpoint c.blife",
        "convert c.blife out.rle",
    ] {
        dir.run_limited("-f 8", line).expect(1).says("cannot write");
        assert!(before == (dir.bytes("c.blife"), dir.bytes("out.rle")), "{line}");
        assert_eq!(dir.names(), ["c.blife", "out.rle"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_full_disk_does_not_lose_the_other_files() {
    let dir = Dir::new();
    for options in ["--checkpoint /dev/full -o kept", "-o /dev/full --checkpoint kept"] {
        dir.run(&format!("{SOUP} -g 9 {options}")).expect(1).says("/dev/full");
        assert_eq!(state(&dir.json("info kept")), uninterrupted(&dir, &9.into()));
        std::fs::remove_file(dir.path("kept")).unwrap();
    }
}

#[test]
fn failing_statistics_stop_the_run_and_keep_the_board() {
    let dir = Dir::new();
    let line = "run --random 40x40 --rule B2/S -g 1e15 --stats s.csv -o kept.rle --json";
    let summary = dir.run_limited("-f 8", line).expect(1).says("s.csv").json();
    assert_eq!(state(&dir.json("info kept.rle")), state(&summary));
    let rows = dir.read("s.csv");
    assert!(rows.len() > 4000 && rows.ends_with('\n'), "{rows}");
}

/// A run whose last output is a FIFO that nobody reads, so that it never ends by itself.
fn stuck_in_saving(dir: &Dir, more: &str) -> Running {
    dir.spawn_program("mkfifo", &["last.csv"]).wait().expect(0);
    dir.spawn(&format!("{SOUP} -o last.csv {more}"))
}

#[test]
fn small_files_come_first_and_ctrl_c_is_acknowledged_while_saving() {
    let dir = Dir::new();
    let mut running = stuck_in_saving(&dir, "-o small.pbm --plot p.svg");
    wait_until("the small files are there", || {
        ["small.pbm", "p.svg"].iter().all(|name| dir.path(name).exists())
    });
    running.signal("INT");
    let mut said = BufReader::new(running.child().stderr.as_mut().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().contains("Ctrl-C again")));
    running.signal("INT");
    running.wait().expect(130);
}

#[test]
fn a_second_ctrl_c_leaves_no_partial_file() {
    // A GIF is a partial file for the whole run, and the run blocks on the statistics' FIFO.
    let dir = Dir::new();
    dir.spawn_program("mkfifo", &["s.csv"]).wait().expect(0);
    let mut running = dir.spawn(&format!("{SOUP} -o a.gif --stats s.csv"));
    wait_until("there is a partial file", || dir.path(".a.gif.0.partial").exists());
    wait_until("it gives up", || {
        let has_ended = running.child().try_wait().unwrap().is_some();
        if !has_ended {
            running.signal("INT");
        }
        has_ended
    });
    running.wait().expect(130);
    assert_eq!(dir.names(), ["s.csv"]);
}

#[test]
fn on_a_terminal_a_bar_shows_the_rate_and_time_left_until_ctrl_c() {
    let dir = Dir::new();
    let mut pty = Pty::spawn(&dir, &format!("TERM=xterm exec \"$0\" {SOUP} -g 1e9 -o out.rle"));
    pty.wait_until(|screen| {
        ["0%", "cells/s", " left"].iter().all(|it| screen.contents().contains(it))
    });
    pty.press("\x03");
    pty.wait_for("digest");
    assert_eq!(pty.finish(), 130);
    assert_eq!(dir.json("info out.rle")["width"], 600);
}
