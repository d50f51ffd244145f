//! Pictures, statistics and cycles, through `bitlife run`.

use std::fs::File;
use std::io::BufReader;

use bitlife_io::picture::color;
use serde_json::{Value, json};

use crate::harness::{BLINKER, Dir, GLIDER, GUN, R_PENTOMINO, state};

fn run(dir: &Dir, pattern: &str, options: &str) -> Value {
    dir.run_with_stdin(&format!("run - --json {options}"), pattern).expect(0).json()
}

/// Rows of `o` and `.`, separated by `/`.
fn text(pixels: &[u8], width: usize, channels: usize) -> String {
    let cell = |pixel: &[u8]| match [0, 255].iter().position(|&shade| pixel[..3] == color(shade)) {
        Some(alive) => ['.', 'o'][alive],
        None => '?',
    };
    let rows = pixels.chunks(width * channels).map(|row| row.chunks(channels).map(cell).collect());
    rows.collect::<Vec<String>>().join("/")
}

#[test]
fn cycles_have_their_known_answers() {
    let dir = Dir::new();
    for (pattern, options, answer) in [
        ("3o!", "-g 2", json!([2, [0, 0], false, 2])),
        ("10o!", "-g 1000", json!([15, [0, 0], false, 17])),
        (GLIDER, "--every 3 --plot p.svg", json!([4, [1, 1], false, 4])),
        (GLIDER, "--size 8x8", json!([32, [0, 0], false, 32])),
        (GLIDER, "--size 8x8 -g 31", json!([null, null, false, 31])),
        ("6bo$2o$bo3b3o!", "-g 1000", json!([1, [0, 0], true, 130])),
        (GUN, "-g 2000", json!([null, null, false, 2000])),
    ] {
        let summary = run(&dir, pattern, &format!("--until-cycle {options}"));
        let found = ["period", "displacement", "dead", "generation"].map(|key| &summary[key]);
        assert_eq!(json!(found), answer, "{pattern} {options}");
    }
}

#[test]
fn a_png_shows_the_last_generation_in_the_region_and_at_the_scale() {
    let dir = Dir::new();
    for (options, picture) in [
        ("--scale 1", ".o./..o/ooo"),
        ("--scale 2 --region 1,2,3,2", "....oo/....oo/oooooo/oooooo"),
        ("--scale 1/2 --region -1,1,4,2", ".?"),
    ] {
        run(&dir, GLIDER, &format!("-g 4 -o board.png {options}"));
        let mut decoder =
            png::Decoder::new(BufReader::new(File::open(dir.path("board.png")).unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().width;
        assert_eq!(text(&pixels, width as usize, 3), picture, "{options}");
    }
}

#[test]
fn a_gif_shows_the_first_generation_every_nth_and_the_last_in_one_frame() {
    let dir = Dir::new();
    run(&dir, GLIDER, "-g 12 --every 8 --scale 1 -o run.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(dir.path("run.gif")).unwrap()).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (6, 6));
    let parts: Vec<_> = (decoder.into_iter().map(Result::unwrap))
        .map(|part| {
            format!("{},{} {}", part.left, part.top, text(&part.buffer, part.width.into(), 4))
        })
        .collect();
    let expected = [
        "0,0 .o..../..o.../ooo.../....../....../......",
        "0,0 ...../...../...o./....o/..ooo",
        "2,2 ..../..o./...o/.ooo",
    ];
    assert_eq!(parts, expected);
}

#[test]
fn statistics_count_from_the_generation_that_the_file_gives() {
    let dir = Dir::new();
    // The gun adds a glider of five cells to its own 36 every 30 generations.
    run(&dir, &format!("#CXRLE Gen=7\n{GUN}"), "-g 150 --every 60 --stats s.csv --plot s.svg");
    assert_eq!(dir.read("s.csv"), "generation,population\n7,36\n67,46\n127,56\n157,61\n");
    assert!(dir.read("s.svg").contains("first 36 · highest sample 61 · last 61"));
}

#[test]
fn a_picture_that_is_too_large_is_refused_before_the_run_and_spares_the_old_file() {
    let dir = Dir::new();
    for (name, scale) in [("old.png", "5000"), ("old.gif", "200")] {
        dir.write(name, "old");
        let line = format!("run --random 100x100 -g 1e18 --engine dense --scale {scale} -o {name}");
        dir.run(&line).expect(1).says("smaller scale");
        assert_eq!(dir.read(name), "old");
    }
}

fn rows(csv: &str) -> Vec<String> {
    csv.lines().map(|line| line.split(',').take(2).collect::<Vec<_>>().join(",")).collect()
}

#[test]
fn statistics_run_from_the_first_generation_to_the_last() {
    let dir = Dir::with("r.rle", R_PENTOMINO);
    let all = dir.run("run r.rle -g 3 --stats -").expect(0).says("digest");
    assert_eq!(rows(&all.stdout), ["generation,population", "0,5", "1,6", "2,7", "3,9"]);

    let sampled = dir.json("run r.rle -g 5 --every 2 --stats s.csv --plot p.svg");
    assert_eq!(rows(&dir.read("s.csv"))[1..], ["0,5", "2,7", "4,8", "5,9"]);
    assert!(dir.read("p.svg").contains("r.rle"));
    assert_eq!(state(&sampled), state(&dir.json("run r.rle -g 5")));
    assert_eq!(rows(&dir.run("run r.rle -g 0 --stats -").stdout)[1..], ["0,5"]);
}

#[test]
fn known_cycles_are_found() {
    let dir = Dir::with("glider", GLIDER);
    dir.write("blinker", BLINKER);
    dir.write("ten", "10o!");
    dir.write("pair", "2o!");
    for (input, period, displacement) in [
        ("blinker", 2, [0, 0]),
        ("ten", 15, [0, 0]),
        ("glider", 4, [1, 1]),
        ("glider --size 8x8", 32, [0, 0]),
        ("pair", 1, [0, 0]),
    ] {
        let summary = dir.json(&format!("run {input} --until-cycle"));
        assert_eq!(summary["period"], period, "{input}");
        assert_eq!(summary["displacement"], json!(displacement), "{input}");
        assert_eq!(summary["dead"], input == "pair");
        assert_eq!(summary["stopped"], "cycle");
    }
    assert!(dir.run("run pair --until-cycle").stdout.contains("dead"));
    assert!(dir.run("run glider --until-cycle").stdout.contains("period 4, moving (1, 1)"));
}

#[test]
fn the_search_for_a_cycle_ends_after_g() {
    let summary = Dir::with("r.rle", R_PENTOMINO).json("run r.rle --until-cycle -g 300");
    assert_eq!(summary["generation"], 300);
    assert_eq!([summary.get("period"), summary.get("displacement")], [Some(&json!(null)); 2]);
}

#[test]
fn a_png_has_the_region_at_the_scale() {
    let dir = Dir::new();
    dir.run("run --random 100x100 -o a.png --region -10,-5,20,7 --scale 3").expect(0);
    let png = dir.bytes("a.png");
    assert_eq!(&png[1..4], b"PNG");
    assert_eq!(png[16..24], [0, 0, 0, 60, 0, 0, 0, 21]);
}

#[test]
fn a_gif_has_the_first_generation_every_nth_and_the_last() {
    let dir = Dir::with("g.rle", GLIDER);
    let summary = dir.json("run g.rle -g 10 --every 3 -o g.gif --frame-delay 0.5");
    assert_eq!(state(&summary), state(&dir.json("run g.rle -g 10")));
    let bytes = dir.bytes("g.gif");
    let mut gif = gif::Decoder::new(&bytes[..]).unwrap();
    let delays = std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay));
    assert_eq!(delays.collect::<Vec<_>>(), [50; 5]);
}
