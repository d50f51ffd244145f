//! `bitlife run`: the board, the goal and the summary.

use serde_json::json;

use crate::harness::{BLINKER, Dir, GLIDER, R_PENTOMINO, state};

#[test]
fn the_classic_matrix_advances_from_pipe_to_pipe() {
    let ran = Dir::new().run_with_stdin("run - -o -", "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n");
    let ran = ran.expect(0).says("population");
    assert_eq!(ran.stdout, "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n");
    assert!(!ran.stderr.contains("warning"), "{ran:?}");
}

#[test]
fn a_glider_moves_one_cell_in_four_generations() {
    let summary = Dir::with("g.rle", GLIDER).json("run g.rle -g 4e3");
    assert_eq!(summary["generation"], 4000);
    assert_eq!(summary["population"], 5);
    assert_eq!(summary["bounding_box"], json!({"x": 1000, "y": 1000, "width": 3, "height": 3}));
    assert_eq!(summary["rule"], "B3/S23");
    assert_eq!(summary["cells_per_second"], json!(null));
    assert_eq!(summary["stopped"], "done");
    assert!(summary.get("period").is_none());
}

#[test]
fn the_r_pentomino_settles_with_116_cells() {
    assert_eq!(Dir::with("r.rle", R_PENTOMINO).json("run r.rle -g 1103")["population"], 116);
}

#[test]
fn the_rate_is_cells_times_generations_over_seconds() {
    let summary =
        Dir::new().json("run --random 300x200 -g 50 -t 1 --engine dense --backend portable");
    let cells =
        summary["cells_per_second"].as_f64().unwrap() * summary["seconds"].as_f64().unwrap();
    assert!((cells - 3e6).abs() < 1.0, "{summary}");
    assert_eq!(summary["rule"], "B3/S23:T300,200");
    let engine_info = ["engine", "backend", "threads"].map(|key| summary[key].clone());
    assert_eq!(engine_info, [json!("dense"), json!("portable"), json!(1)]);
}

#[test]
fn only_the_seed_and_density_change_a_soup() {
    let dir = Dir::new();
    let run = |more: &str| state(&dir.json(&format!("run --random 700x500 -g 37 {more}")));
    let expected = run("--seed 0 --density 0.5");
    for options in ["-t 1", "-t 3", "--engine sparse", "--engine dense", "--backend portable"] {
        assert_eq!(run(options), expected, "{options}");
    }
    assert_ne!(run("--seed 1"), expected);
    assert_eq!(run("--density 0")[2], json!(null));
}

#[test]
fn options_choose_a_soups_grid() {
    let dir = Dir::new();
    for (options, rule) in [
        ("--topology bounded", "B3/S23:P20,10"),
        ("--topology infinite", "B3/S23"),
        ("--size 100x50", "B3/S23:T100,50"),
        ("--rule highlife:K30*,20", "B36/S23:K30*,20"),
        ("--rule B3/S23:T30,20 --topology torus", "B3/S23:T30,20"),
        ("--rule B3/S23:P0,20", "B3/S23:P0,20"),
    ] {
        let summary = dir.json(&format!("run --random 20x10 -g 0 {options}"));
        assert_eq!(summary["rule"], rule);
        assert_eq!(summary["digest"], dir.json("run --random 20x10 -g 0")["digest"], "{options}");
    }
}

#[test]
fn a_clipped_soup_is_the_middle_of_the_whole_one() {
    let dir = Dir::new();
    dir.run("run --random 301x20 --size 70x9").expect(2).says("--clip");
    dir.run("run --random 301x20 -g 0 -o whole.rle").expect(0);
    assert_eq!(
        state(&dir.json("run --random 301x20 --size 70x9 --clip -g 0")),
        state(&dir.json("run whole.rle --size 70x9 --clip -g 0")),
    );
}

#[test]
fn a_pattern_that_does_not_fit_needs_clip() {
    let dir = Dir::with("row.rle", "x = 9, y = 1\n9o!");
    dir.run("run row.rle --size 4x4").expect(1).says("row.rle").says("--clip");
    let ran = dir.run("run row.rle --size 4x4 --clip -g 0 --json").expect(0).says("warning");
    assert_eq!(ran.json()["population"], 4);
    dir.run("run row.rle --topology torus").expect(1).says("--size");
}

#[test]
fn b0_fills_a_finite_board_unless_it_is_gollys_or_emulated_on_request() {
    let (dir, empty) = (
        Dir::with("m.json", "[[0,0,0],[0,0,0],[0,0,0]]"),
        "run --random 9x9 --density 0 --rule B0/S",
    );
    dir.write("g.rle", "x = 0, y = 0, rule = B0/S:P3,3\n!");
    for (line, population) in [
        (empty, 81),
        (&format!("{empty} --emulate-b0"), 0),
        (&format!("{empty} --topology infinite"), 0),
        ("run m.json --rule B0/S", 9),
        ("run m.json --rule B0/S --emulate-b0", 0),
        ("run --pattern block --size 8 --rule B0/S", 48),
        ("run g.rle", 0),
        ("run g.rle --literal-b0", 9),
    ] {
        assert_eq!(dir.json(line)["population"], population, "{line}");
    }
    for name in ["saved.rle", "saved.mc"] {
        dir.run(&format!("{empty} -g 0 -o {name}")).expect(0).says("Golly will emulate");
        assert_eq!(dir.json(&format!("run {name}"))["population"], 81);
    }
    dir.run(&format!("{empty} --literal-b0 --topology infinite")).expect(1).says("B0");
}

#[test]
fn to_generation_is_absolute_and_never_goes_back() {
    let dir = Dir::with("g.rle", format!("#CXRLE Pos=0,0 Gen=100\n{GLIDER}"));
    let summary = dir.json("run g.rle --to-generation 108");
    assert_eq!((&summary["generation"], &summary["generations"]), (&json!(108), &json!(8)));
    dir.run("run g.rle --to-generation 99").expect(1).says("generation 100");
    dir.run("run g.rle -g 18446744073709551615").expect(1).says("last possible");
}

#[test]
fn a_settled_pattern_reaches_a_far_generation() {
    let summary = Dir::with("b.rle", BLINKER).json("run b.rle -g 1000000000000000001");
    assert_eq!(summary["bounding_box"], json!({"x": 1, "y": -1, "width": 1, "height": 3}));
}

#[test]
fn a_pattern_that_reaches_a_dead_edge_is_warned_of_once() {
    let dir = Dir::with("g.rle", GLIDER);
    let warnings = |line: &str| dir.run(line).expect(0).stderr.matches("dead edge").count();
    assert_eq!(warnings("run g.rle --size 30x30 --topology bounded -g 500"), 1);
    assert_eq!(warnings("run g.rle --size 30x30 --topology bounded -g 8"), 0);
    assert_eq!(warnings("run g.rle --size 30x30 -g 500"), 0);
    assert_eq!(warnings("run --random 30x30 --topology bounded -g 8"), 0);
}

#[test]
fn off_a_terminal_nothing_but_the_summary_is_printed() {
    let dir = Dir::new();
    let ran = dir.run("run --random 64x64 -g 1200").expect(0);
    assert!(ran.stdout.contains("generation    1,200") && ran.stderr.is_empty(), "{ran:?}");
    assert_eq!(dir.run("run --random 64x64 -q").expect(0).stdout, "");
}

#[test]
fn an_ambiguous_input_is_refused_with_the_option_that_chooses() {
    let dir = Dir::with("a.csv", "1,2\n1,1\n0,1\n");
    dir.run("run a.csv").expect(1).says("--input-format coordinates or --input-format csv");
    assert_eq!(dir.json("info a.csv --input-format csv")["width"], 2);
    let same = dir.run("run a.csv --input-format coordinates --size 9 -g 0 -o -").expect(0);
    assert_eq!(same.stdout, "x,y\n0,1\n1,1\n1,2\n");
    dir.write("flat.csv", "a1,a2,a3,a4\n0,1,1,0\n");
    dir.run("run flat.csv").expect(1).says("--size");
}

#[test]
fn contradictory_options_and_unsupported_extensions_are_bad_usage() {
    let dir = Dir::with("g.rle", GLIDER);
    for start in ["run g.rle", "run --random 64", "info g.rle", "convert g.rle out.rle"] {
        dir.run(&format!("{start} --rule B3/S23:T64,64 --topology bounded"))
            .expect(2)
            .says("contradicts");
    }
    for line in [
        "run g.rle -o x.npz",
        "convert g.rle x.H5.gz",
        "run g.rle --stats x.xlsx",
        "run g.rle --checkpoint x.pkl",
    ] {
        dir.run(line).expect(2).says("does not write");
    }
    assert_eq!(dir.names(), ["g.rle"]);
}
