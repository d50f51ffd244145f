//! `--paste`, and the grid that the options make.

use serde_json::json;

use crate::harness::{BLINKER, Dir, GLIDER};

#[test]
fn two_pasted_gliders_collide_as_the_same_cells_in_one_file_do() {
    let dir = Dir::with("g.rle", GLIDER);
    dir.write("both.rle", "bo$2bo$3o4$7b3o$7bo$8bo!");
    let expected = dir.json("run both.rle -g 60");
    assert_ne!(expected["population"], 10);
    for start in ["g.rle", "--paste g.rle@0,0"] {
        assert_eq!(
            dir.json(&format!("run {start} --paste g.rle@7,6,rot180 -g 60"))["digest"],
            expected["digest"]
        );
    }
    dir.run("convert g.rle out.rle --paste g.rle@7,6,rot180").expect(0);
    assert!(dir.read("out.rle").ends_with("bo$2bo$3o4$7b3o$7bo$8bo!\n"));
}

#[test]
fn a_paste_goes_round_a_torus_and_is_refused_at_a_dead_edge() {
    let dir = Dir::with("b.rle", BLINKER);
    let summary = dir.json("run --size 10 --paste b.rle@4,0 -g 1");
    assert_eq!(summary["bounding_box"], json!({"x": -5, "y": -1, "width": 1, "height": 3}));
    dir.run("run --size 10 --topology bounded --paste b.rle@4,0")
        .expect(1)
        .says("cannot paste b.rle: the cell (5, 0) is outside");
}

#[test]
fn an_invalid_paste_is_refused_and_one_with_another_rule_gets_a_warning() {
    let dir = Dir::with("b.rle", BLINKER);
    dir.write("high.rle", "x = 1, y = 1, rule = B36/S23\no!");
    dir.run("run b.rle --paste high.rle@9,9")
        .expect(0)
        .says("high.rle: its rule B36/S23 is not the board's");
    dir.run("run b.rle --paste missing.rle@0,0").expect(1).says("missing.rle");
    for (line, cause) in [
        ("--paste b.rle", "FILE@X,Y"),
        ("- --paste -@0,0", "only once"),
        ("--paste b.rle@0,0 --topology torus", "--size"),
        ("--paste b.rle@0,0 --size 9 --literal-b0", "needs --rule"),
        ("--paste b.rle@0,0 --stats b.rle", "overwrite the input"),
    ] {
        dir.run(&format!("run {line}")).expect(2).says(cause);
    }
}

#[test]
fn a_soup_and_a_file_keep_a_shift_or_a_twist_alike_in_another_size() {
    let dir = Dir::with("b.rle", BLINKER);
    for (suffix, expected) in [("T30+5,20", "T40+5,40"), ("K30,20*", "K40,40*")] {
        for start in ["b.rle", "--random 8", "--paste b.rle@0,0"] {
            let summary = dir.json(&format!("run {start} --rule B3/S23:{suffix} --size 40x40"));
            assert_eq!(summary["rule"], format!("B3/S23:{expected}"), "{start}");
        }
    }
}
