use std::io::Read;

use serde_json::json;

use crate::harness::{Dir, GLIDER, state};

#[test]
fn every_format_gives_back_the_same_cells() {
    let dir = Dir::new();
    let expected = dir.json("run --random 75x40 -g 3 -o soup.blife");
    for name in "a.rle a.rle.gz a.cells a.lif a.mc a.json a.csv a.pbm a.blife a.blife.gz".split(' ')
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
fn the_format_is_the_options_else_the_extensions_else_the_inputs_else_rle() {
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
fn what_a_format_cannot_hold_is_said() {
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
    for options in ["-o -", "-o - --format png", "--stats - -g 1e15 -o never.rle"] {
        let dir = Dir::new();
        // Every output must be larger than the pipe's buffer, or it may be complete before the close.
        let mut running = dir.spawn(&format!("run --random 2000x2000 --rule B2/S {options}"));
        running.child().stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
        assert_eq!(running.wait().expect(0).stderr, "", "{options}");
        assert!(dir.names().is_empty());
    }
}
