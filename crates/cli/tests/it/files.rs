//! Reading and writing files and pipes, with `run`, `info` and `convert`.

use std::io::Read;

use serde_json::json;

use crate::harness::{Dir, GLIDER, state};

#[test]
fn every_format_gives_back_the_same_cells() {
    let dir = Dir::new();
    let expected = dir.json("run --random 75x40 -g 3 -o soup.blife");
    for name in
        "a.rle a.rle.gz a.cells a.lif a.mc a.json a.csv a.pbm a.npy a.board a.blife a.blife.gz"
            .split(' ')
    {
        dir.run(&format!("convert soup.blife {name}")).expect(0);
        assert_eq!(
            dir.json(&format!("info {name} --size 75x40"))["digest"],
            expected["digest"],
            "{name}"
        );
    }
    assert_eq!(dir.json("info a.rle.gz")["gzip"], true);
}

#[test]
fn the_format_comes_from_the_option_then_the_extension_then_the_input_and_is_otherwise_rle() {
    let dir = Dir::with("in.txt", ".O\nOO\n");
    for (line, name, format) in [
        ("run in.txt -o a.rle --format life105", "a.rle", "life105"),
        ("run in.txt -o b.MC", "b.MC", "mc"),
        ("run in.txt -o c.out", "c.out", "cells"),
        ("run --random 9x9 -o d.out", "d.out", "rle"),
    ] {
        dir.run(line).expect(0);
        assert_eq!(dir.json(&format!("info {name}"))["format"], format);
    }
}

#[test]
fn what_a_format_cannot_hold_gets_a_warning() {
    let dir = Dir::new();
    dir.run("run --random 9x9 --rule HighLife -o a.json").expect(0).says("rule").says("topology");
    assert_eq!(dir.run("run --random 9x9 --rule HighLife -o a.rle").expect(0).stderr, "");
}

#[test]
fn info_describes_a_file_and_comments_survive_a_run() {
    let dir = Dir::with("g.rle", format!("#N Glider\n#O Guy\n#C It flies.\n{GLIDER}"));
    let summary = dir.json("run g.rle -g 4 --size 80000x1000 -o after.rle");
    let info = dir.json("info after.rle");
    assert_eq!(state(&info), state(&summary));
    for (key, value) in [
        ("format", json!("rle")),
        ("topology", json!("torus")),
        ("width", json!(80_000)),
        ("height", json!(1000)),
        ("name", json!("Glider")),
        ("author", json!("Guy")),
        ("comments", json!(["It flies."])),
    ] {
        assert_eq!(info[key], value);
    }
    assert!(info["memory_dense"].as_u64().unwrap() >= 10_000_000);
    assert!(dir.run("info g.rle").expect(0).stdout.contains("infinite plane"));
}

#[test]
fn info_counts_a_board_that_it_cannot_hold() {
    let dir = Dir::new();
    let summary = dir.json("run --random 4000x4000 -o big.blife");
    let info = dir.json("info big.blife --max-memory 1M");
    assert_eq!(state(&info)[..4], state(&summary)[..4]);
    assert_eq!(info["digest"], json!(null));
}

#[test]
fn bad_input_is_named_with_its_place_and_leaves_the_output_alone() {
    let dir = Dir::with("bad.rle", "x = 3, y = 3\nbo$2b?!");
    dir.write("out.rle", "precious");
    for line in ["run bad.rle -o out.rle --stats s.csv", "convert bad.rle out.rle", "info bad.rle"]
    {
        dir.run(line).expect(1).says("bad.rle").says("line 2, column 6");
    }
    dir.run("run missing.rle").expect(1).says("missing.rle");
    assert_eq!(dir.read("out.rle"), "precious");
    assert_eq!(dir.names(), ["bad.rle", "out.rle"]);
}

#[test]
fn an_unwritable_path_is_reported_before_the_run() {
    for option in ["-o", "--checkpoint", "--stats", "--plot"] {
        let line = format!("run --random 500x500 --rule B2/S -g 1e15 {option} no/where");
        Dir::new().run(&line).expect(1).says("cannot write no/where");
    }
}

#[test]
fn no_file_is_overwritten_by_another_options_content() {
    let dir = Dir::with("g.rle", GLIDER);
    for options in ["--stats ./g.rle", "--checkpoint g.rle", "-o a --plot ./a", "-o - --stats -"] {
        dir.run(&format!("run g.rle {options}")).expect(2);
    }
    assert_eq!(dir.read("g.rle"), GLIDER);
    dir.write("g.txt", GLIDER);
    dir.run("run g.txt --checkpoint g.txt").expect(2).says("overwrite the input");
    dir.run("run g.rle -g 4 -o g.rle").expect(0);
    assert_eq!(dir.json("info g.rle")["generation"], 4);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for options in ["-o -", "-o - --format png", "--stats - -g 1e15"] {
        let dir = Dir::new();
        // Each output must be larger than the pipe's buffer, or it may end before the pipe closes.
        let mut running = dir.spawn(&format!("run --random 2000x2000 --rule B2/S {options}"));
        running.child().stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
        assert_eq!(running.wait().expect(0).stderr, "", "{options}");
        assert!(dir.names().is_empty());
    }
}

#[test]
fn the_other_files_are_still_written_after_a_pipe_closes() {
    let dir = Dir::with("g.rle", GLIDER);
    let mut running = dir.spawn("run g.rle -g 1e15 --stats - -o r.rle");
    running.child().stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    running.wait().expect(0);
    assert_eq!(dir.json("info r.rle")["generation"], 1_000_000_000_000_000_u64);
}

#[cfg(unix)]
#[test]
fn statistics_destroy_neither_a_log_nor_an_input_under_another_name() {
    let dir = Dir::with("in.csv", "0,1\n1,1\n");
    dir.write("log", "earlier\n");
    std::fs::hard_link(dir.path("in.csv"), dir.path("link.csv")).unwrap();
    dir.run_limited("-c 0", "run in.csv -q --stats /dev/stderr 2>>log").expect(0);
    assert_eq!(dir.read("log"), "earlier\ngeneration,population\n0,3\n1,4\n");
    for line in ["run - --stats in.csv <in.csv", "run link.csv --stats in.csv"] {
        dir.run_limited("-c 0", line).expect(2).says("overwrite the input");
    }
    assert_eq!(dir.read("in.csv"), "0,1\n1,1\n");
}

#[test]
fn every_output_of_a_soup_says_its_seed_and_density() {
    let dir = Dir::new();
    let summary = dir.json("run --random 9x8 --seed 7 --density 0.3 -o a.rle -o b.png -o c.gif -o d --format cells --scale 2");
    assert_eq!([&summary["seed"], &summary["density"]], [&json!(7), &json!(0.3)]);
    for name in ["a.rle", "b.png", "c.gif", "d"] {
        assert!(
            String::from_utf8_lossy(&dir.bytes(name))
                .contains("9x8 soup of seed 7 and density 0.3"),
            "{name}"
        );
    }
    assert_eq!(
        ["a.rle", "d"].map(|name| dir.json(&format!("info {name}"))["format"].clone()),
        ["rle", "cells"]
    );
    dir.run("run --random 9x8 -o a.rle -o ./a.rle").expect(2).says("same place");
}

#[test]
fn an_output_that_may_mislead_or_not_open_elsewhere_gets_a_warning() {
    let dir = Dir::with("wide.rle", "o1000000bo!");
    for (line, warning) in [
        ("convert wide.rle a.png --scale 1", "cannot open a PNG"),
        ("convert wide.rle a.cells", "Golly cannot open plaintext"),
        ("convert wide.rle a.mc --rule B03/S23", "Golly cannot open a macrocell"),
        ("run wide.rle --rule B03/S238 --stats a.csv", "differ from the background"),
    ] {
        dir.run(line).expect(0).says(warning);
    }
    assert_eq!(dir.run("run wide.rle --rule B03/S238 -o a.mc -o a.png").expect(0).stderr, "");
}

#[test]
fn a_pattern_can_be_named_and_a_picture_can_be_told_its_live_character() {
    let dir = Dir::with("pq.txt", "PQP\nPPQ\nQQQ\n");
    dir.run("run pq.txt").expect(1).says("--alive CHAR");
    let expected = dir.json("run pq.txt --alive Q");
    for start in ["--pattern Glider", "--paste glider@0,0", "--paste xq4_153@0,0,flip-y"] {
        assert_eq!(state(&dir.json(&format!("run {start}"))), state(&expected), "{start}");
    }
    assert!(dir.run("run --pattern xs4_33 -q -o -").expect(0).stdout.ends_with("2o$2o!\n"));
    assert!(dir.run("patterns").expect(0).stdout.contains("glider gun of period 30"));
    dir.run("run --pattern glidr").expect(2).says("bitlife patterns");
}

#[test]
fn a_run_of_cells_too_long_to_list_can_be_counted_and_clipped() {
    let dir = Dir::with("long.rle", "100000000000o!");
    assert_eq!(dir.json("info long.rle")["population"], 100_000_000_000_u64);
    assert_eq!(dir.json("info long.rle --size 100 --clip")["population"], 100);
    dir.write(
        "wide.rle",
        format!("x = 0, y = 0, rule = B3/S23:P2000000000,99\n{}!", "2000000000o$".repeat(99)),
    );
    assert_eq!(dir.json("info wide.rle --max-memory 10M")["population"], 198_000_000_000_u64);
}
