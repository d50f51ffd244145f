use serde_json::json;

use crate::harness::{BLINKER, Dir, GLIDER, R_PENTOMINO, state};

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
