//! Under Open MPI's `mpirun`, on loopback and shared memory only.

use std::io::Write;

use crate::harness::{BINARY, Dir, GLIDER, Ran, Running, signal, state, wait_until};

const MPIRUN: &str = "--allow-run-as-root --oversubscribe --bind-to none --timeout 100 \
    --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1";
const SOUP: &str = "run --random 600x500 --rule B2/S";

/// Runs `line` on every rank, after the shell command `prelude`.
fn spawn_after(dir: &Dir, ranks: usize, prelude: &str, line: &str) -> Running {
    let (ranks, script) = (ranks.to_string(), format!("{prelude}\nexec \"$0\" {line} --mpi"));
    // Jobs that start together race to make a shared session directory.
    let sessions = dir.path("sessions");
    std::fs::create_dir_all(&sessions).unwrap();
    let mut args: Vec<_> = MPIRUN.split(' ').collect();
    args.extend(["--mca", "orte_tmpdir_base", sessions.to_str().unwrap()]);
    args.extend(["-n", &ranks, "sh", "-c", &script, BINARY]);
    dir.spawn_program("mpirun", &args)
}

fn mpirun(dir: &Dir, ranks: usize, line: &str) -> Ran {
    spawn_after(dir, ranks, "", line).wait()
}

#[track_caller]
fn assert_one_error(ran: Ran, code: i32, cause: &str) {
    let ran = ran.expect(code).says(cause);
    assert_eq!(ran.stderr.matches("error: ").count(), 1, "{ran:#?}");
}

#[test]
fn any_number_of_ranks_gives_the_same_board_as_one_process() {
    let dir = Dir::new();
    for board in ["--random 1001x523", "--random 200x7 --topology bounded --rule B013/S2"] {
        let expected = state(&dir.json(&format!("run {board} -g 75")));
        for ranks in [1, 2, 3, 5] {
            let summary =
                mpirun(&dir, ranks, &format!("run {board} -g 75 --json")).expect(0).json();
            assert_eq!(state(&summary), expected, "{board} on {ranks}");
            assert_eq!(summary["ranks"], ranks);
        }
    }
}

#[test]
fn ranks_with_threads_and_deep_halos_agree_too() {
    let (dir, line) = (Dir::new(), "run --random 3000x8200 --size 3100x8300 -g 70 -t 2");
    let summary = mpirun(&dir, 2, &format!("{line} --json")).expect(0).json();
    assert_eq!(state(&summary), state(&dir.json(line)));
}

#[test]
fn every_kind_of_file_is_the_same_as_from_one_process() {
    let dir = Dir::new();
    dir.run("run --random 2100x1500 -g 0 -o in.rle").expect(0);
    for output in ["rle", "blife", "png", "pbm", "gif", "gif --region -70,-600,300,700"] {
        let line = |to| {
            format!(
                "run in.rle -g 9 --every 4 --measure births,deaths,bbox --stats {to}.csv -o {to}.{output}"
            )
        };
        dir.run(&line("one")).expect(0);
        mpirun(&dir, 3, &line("many")).expect(0);
        let extension = output.split(' ').next().unwrap();
        let file = |name| dir.bytes(&format!("{name}.{extension}"));
        assert!(file("one") == file("many"), "{output}");
        assert_eq!(dir.read("one.csv"), dir.read("many.csv"));
    }
}

#[test]
fn a_pattern_comes_from_standard_input_and_is_warned_at_a_dead_edge() {
    let (dir, options) = (Dir::with("g.rle", GLIDER), "--size 20x20 --topology bounded -g 90 -o -");
    let mut running = spawn_after(&dir, 3, "", &format!("run - {options}"));
    running.child().stdin.as_mut().unwrap().write_all(GLIDER.as_bytes()).unwrap();
    let ran = running.wait().expect(0).says("dead edge");
    assert_eq!(ran.stdout, dir.run(&format!("run g.rle {options}")).stdout);
}

#[test]
fn a_dead_edge_is_noticed_in_the_generation_that_one_process_notices_it() {
    // Alone on the board, this row spreads to the edges and then dies out.
    let dir = Dir::with("spark.rle", "x = 6, y = 1\n6o!");
    for (options, warned) in [
        ("--size 30x5 -g 1", false),
        ("--size 30x5 -g 2", true),
        ("--size 30x5 -g 40", true),
        ("--size 30x30 -g 40", false),
    ] {
        let line = format!("run spark.rle --topology bounded {options}");
        for ran in [dir.run(&line), mpirun(&dir, 3, &line)] {
            assert_eq!(ran.expect(0).stderr.contains("dead edge"), warned, "{options}");
        }
    }
    assert_eq!(dir.json("run spark.rle --topology bounded --size 30x5 -g 40")["population"], 0);
}

#[test]
fn a_picture_passes_through_the_standard_output_of_mpirun() {
    let (dir, line) = (Dir::new(), "run --random 700x700 -q --format png -o");
    dir.run(&format!("{line} one.png")).expect(0);
    let ran = mpirun(&dir, 2, &format!("{line} -")).expect(0);
    assert!(ran.stdout == String::from_utf8_lossy(&dir.bytes("one.png")));
}

#[test]
fn ranks_started_without_the_option_are_warned_of_once() {
    let ran = spawn_after(&Dir::new(), 3, "exec \"$0\" run --random 8x8", "").wait().expect(0);
    assert_eq!(ran.stderr.matches("add --mpi").count(), 1, "{ran:#?}");
}

#[test]
fn a_checkpoint_of_three_ranks_resumes_on_two_on_five_and_without_mpi() {
    let dir = Dir::new();
    mpirun(&dir, 3, &format!("{SOUP} -g 33 --checkpoint c.blife")).expect(0);
    let (resume, expected) = ("run c.blife -g 17", state(&dir.json(&format!("{SOUP} -g 50"))));
    for ranks in [2, 5] {
        assert_eq!(
            state(&mpirun(&dir, ranks, &format!("{resume} --json")).expect(0).json()),
            expected
        );
    }
    assert_eq!(state(&dir.json(resume)), expected);
}

#[test]
fn a_refusal_is_one_message() {
    let dir = Dir::with("g.rle", GLIDER);
    dir.write("bad.rle", "x = 3, y = 3, rule = B3/S23:T9,9\nbo$2b?!");
    for (line, code, cause) in [
        ("run --random 9x2", 1, "more ranks"),
        ("run --random 9x9 --topology klein", 1, "klein"),
        ("run g.rle", 1, "infinite plane"),
        ("run bad.rle", 1, "line 2"),
        ("run missing.rle", 1, "missing.rle"),
        ("run --random 9x9 -o no/where", 1, "no/where"),
        ("run --random 8192x8192 --max-memory 6M", 1, "2.0 MiB for each of the 3 ranks"),
        ("run --random 9x9 --engine sparse", 2, "sparse"),
        ("bench --size 9x2", 1, "more ranks"),
        ("bench --threads 1,2", 2, "--threads"),
        ("run --random 9x9 --until-cycle", 2, "--until-cycle"),
    ] {
        assert_one_error(mpirun(&dir, 3, line), code, cause);
    }
}

#[test]
fn an_error_on_one_other_rank_ends_the_job_with_its_message() {
    let dir = Dir::new();
    dir.run(&format!("{SOUP} --checkpoint c.blife")).expect(0);
    std::fs::create_dir(dir.path("elsewhere")).unwrap();
    let stray = "[ $OMPI_COMM_WORLD_RANK = 2 ] && cd elsewhere";
    assert_one_error(spawn_after(&dir, 3, stray, "run c.blife").wait(), 1, "rank 2: c.blife");

    dir.run("run c.blife -o elsewhere/c.blife").expect(0);
    assert_one_error(spawn_after(&dir, 3, stray, "run c.blife").wait(), 1, "different boards");
}

#[test]
fn a_failed_write_on_one_rank_leaves_the_last_checkpoint() {
    let dir = Dir::new();
    // The limit, 16 MB in POSIX's blocks, leaves room for MPI's own shared memory files.
    dir.run("run --random 16384x12000 -g 0 --checkpoint c.blife").expect(0);
    let before = dir.bytes("c.blife");
    let limit = "[ $OMPI_COMM_WORLD_RANK = 1 ] && ulimit -f 32000";
    let ran = spawn_after(&dir, 2, limit, "run c.blife --checkpoint c.blife").wait();
    assert_one_error(ran, 1, "rank 1");
    assert!(dir.bytes("c.blife") == before);
    assert_eq!(dir.names(), ["c.blife", "sessions"]);
}

#[test]
fn a_rank_that_is_killed_or_asked_to_stop_leaves_a_good_checkpoint() {
    for name in ["KILL", "TERM", "USR1"] {
        let dir = Dir::new();
        let line = format!("{SOUP} -g 1e15 --checkpoint c.blife --checkpoint-every 0");
        let mut running = spawn_after(&dir, 3, "echo $$ > $OMPI_COMM_WORLD_RANK.pid", &line);
        wait_until("there is a checkpoint", || dir.path("c.blife").exists());
        match name {
            "USR1" => running.signal(name),
            _ => signal(dir.read("1.pid").trim().parse().unwrap(), name),
        }
        running.wait().expect(if name == "KILL" { 137 } else { 130 });

        let saved = dir.json("info c.blife");
        assert_eq!(state(&saved), state(&dir.json(&format!("{SOUP} -g {}", saved["generation"]))));
    }
}

#[test]
fn a_checkpoint_can_go_into_a_fifo() {
    let dir = Dir::new();
    dir.spawn_program("mkfifo", &["pipe.blife"]).wait().expect(0);
    let reader = dir.spawn_program("cp", &["pipe.blife", "c.blife"]);
    mpirun(&dir, 2, &format!("{SOUP} -g 5 --checkpoint pipe.blife")).expect(0);
    reader.wait().expect(0);
    assert_eq!(state(&dir.json("info c.blife")), state(&dir.json(&format!("{SOUP} -g 5"))));
}

#[test]
fn ranks_on_one_host_share_its_cores() {
    let cores = std::thread::available_parallelism().unwrap().get() as u64;
    let summary = mpirun(&Dir::new(), 2, "run --random 8192x8192 --json").expect(0).json();
    assert!((2..=cores.max(2)).contains(&summary["threads"].as_u64().unwrap()), "{summary}");
}

#[test]
fn bench_reports_the_rate_the_waiting_and_the_digest_of_one_process() {
    let (dir, line) =
        (Dir::new(), "bench --weak --size 700x100,90x9 -t 1 -g 40 --repeats 2 --json");
    let report = mpirun(&dir, 3, line).expect(0).json();
    for (index, size) in ["700x300", "90x27"].into_iter().enumerate() {
        let result = &report["results"][index];
        let alone = dir.json(&format!("run --random {size} -g {}", report["digest_generation"]));
        assert_eq!(result["digest"], alone["digest"]);
        assert_eq!(result["ranks"], 3);
        assert!(result["cells_per_second"].as_f64().unwrap() > 0.0);
        assert!((0.0..=1.0).contains(&result["halo_wait"].as_f64().unwrap()), "{result}");
    }
}
