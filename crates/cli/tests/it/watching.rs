//! Pictures, statistics and cycles, through `bitlife run`.

use std::fs::File;
use std::io::BufReader;

use bitlife_io::picture::color;
use serde_json::{Value, json};

use crate::harness::{Dir, GLIDER};

const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
                   2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn run(dir: &Dir, pattern: &str, options: &str) -> Value {
    let mut command = dir.bitlife();
    command.args(["run", "-", "--json"]).args(options.split(' ')).write_stdin(pattern);
    serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap()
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
fn statistics_run_from_the_first_generation_to_the_last() {
    let dir = Dir::new();
    // The gun adds a glider of five cells to its own 36 every 30 generations.
    run(&dir, &format!("#CXRLE Gen=7\n{GUN}"), "-g 150 --every 60 --stats s.csv --plot s.svg");
    assert_eq!(dir.read("s.csv"), "generation,population\n7,36\n67,46\n127,56\n157,61\n");
    assert!(dir.read("s.svg").contains("first 36 · peak 61 · last 61"));
}

#[test]
fn a_picture_that_is_too_large_is_refused_before_the_run_and_spares_the_old_file() {
    let dir = Dir::new();
    for (name, scale) in [("old.png", "5000"), ("old.gif", "200")] {
        dir.write(name, "old");
        let options = [
            "run", "--random", "100x100", "-g", "1e18", "--engine", "dense", "--scale", scale,
            "-o", name,
        ];
        let output = dir.bitlife().args(options).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("smaller scale"));
        assert_eq!(dir.read(name), "old");
    }
}
