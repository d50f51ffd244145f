//! `run --until-stable`, `census`, `identify` and `search`.

use serde_json::{Value, json};

use crate::harness::Dir;

fn keys<const N: usize>(summary: &Value, keys: [&str; N]) -> Value {
    json!(keys.map(|key| &summary[key]).to_vec())
}

#[test]
fn a_run_says_when_it_has_settled_or_why_it_never_will() {
    let dir = Dir::new();
    for (options, expected) in [
        ("r-pentomino --until-stable", json!(["stable", 1103, null, null])),
        ("r-pentomino --until-stable -g 1000", json!(["done", null, null, null])),
        ("glider --until-stable -g 0", json!(["stable", 0, null, null])),
        ("r-pentomino --until-cycle", json!(["endless", 1103, null, {"cause": "ships"}])),
        ("pi-heptomino --until-cycle", json!(["cycle", null, 173, null])),
        (
            "gosper-gun --until-stable",
            json!(["endless", null, null, {"cause": "gun", "period": 30}]),
        ),
    ] {
        let summary = dir.json(&format!("run --pattern {options}"));
        assert_eq!(
            keys(&summary, ["stopped", "lifespan", "cycle_start", "endless"]),
            expected,
            "{options}"
        );
    }
    for command in ["run --until-stable", "census", "identify"] {
        dir.run(&format!("{command} --random 8 --rule B0/S")).expect(1).says("B0");
    }
}

#[test]
fn a_census_writes_its_table_its_csv_and_its_sheet() {
    let dir = Dir::with("in.rle", "2ob2o5b3o$2ob2o!");
    let table = dir.run("census in.rle --rare 1 --csv a.csv --sheet a.svg").expect(0).stdout;
    assert!(table.ends_with("count  name     apgcode  where\n    2  block    xs4_33\n    1  blinker  xp2_7    (10, 0)\n"), "{table}");
    assert_eq!(dir.read("a.csv"), "apgcode,name,count\nxs4_33,block,2\nxp2_7,blinker,1\n");
    assert_eq!(dir.read("a.svg").matches("h.9v.9").count(), 7);
    assert_eq!(dir.run("census in.rle --csv -").expect(0).stdout, dir.read("a.csv"));
    dir.run("census in.rle --csv in.rle").expect(2).says("overwrite the input");
    dir.run("census in.rle --sheet a.png").expect(2).says("SVG");

    let unsettled = dir.json("census --pattern r-pentomino -g 0");
    assert_eq!(keys(&unsettled, ["stopped", "objects"]), json!(["done", []]));
    assert_eq!(unsettled["unclassified"], json!({"count": 1, "cells": 5, "positions": [[0, 0]]}));
}

#[test]
fn identify_names_objects_and_classics() {
    let dir = Dir::new();
    for (pattern, expected) in [
        ("Long_Boat", json!(["still life", "long-boat", "xs7_25ac", 1, null])),
        ("xq4_27dee6 --period 8", json!(["spaceship", "mwss", "xq4_27dee6", 4, "c/2"])),
        ("gosper-gun", json!(["gun", "gosper-gun", null, 30, null])),
        ("block --rule HighLife", json!(["still life", null, "xs4_33", 1, null])),
    ] {
        let found = dir.json(&format!("identify --pattern {pattern}"));
        assert_eq!(keys(&found, ["kind", "name", "apgcode", "period", "speed"]), expected);
    }
    dir.run("identify --pattern glider --period 3").expect(1).says("does not come back after 3");
}

#[test]
fn a_search_resumes_and_merges_and_its_soups_open() {
    let dir = Dir::new();
    let results = |line: &str| {
        keys(&dir.json(&format!("search {line}")), ["soups", "ranges", "objects", "longest_lived"])
    };
    let whole = results("--prefix k_é --soups 40");
    dir.run("search --prefix k_é --soups 25 --checkpoint first.json").expect(0);
    // As a Windows shell redirects it.
    let second = dir.run("search --prefix k_é --first 25 --soups 15 --json").expect(0).stdout;
    dir.write(
        "second.json",
        format!("\u{feff}{second}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(results("--merge second.json first.json"), whole);
    assert_eq!(results("--prefix k_é --soups 40 --checkpoint first.json"), whole);
    dir.run("search --merge first.json second.json")
        .expect(1)
        .says("soups 25 to 39 would be counted twice");

    let saved = dir.read("first.json");
    dir.run("search --prefix other --soups 1 --checkpoint first.json")
        .expect(1)
        .says("another search");
    dir.write("notes.txt", "mine");
    dir.run("search --prefix other --soups 1 --checkpoint notes.txt")
        .expect(1)
        .says("not the JSON of a search");
    assert_eq!([dir.read("first.json"), dir.read("notes.txt")], [saved, "mine".into()]);

    let longest = &whole[3][0];
    let again =
        dir.json(&format!("run --until-stable --pattern {}", longest["soup"].as_str().unwrap()));
    assert_eq!(again["lifespan"], longest["lifespan"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_keeps_its_totals() {
    let dir = Dir::new();
    let mut running = dir
        .spawn("search --prefix k --soups 1e12 --json --checkpoint c.json --checkpoint-every 0.1");
    crate::harness::wait_until("a checkpoint", || dir.path("c.json").exists());
    running.signal("INT");
    let printed = running.wait().expect(130).json();
    assert!(printed["soups"].as_u64() > Some(0));
    assert_eq!(dir.json("search --merge c.json")["objects"], printed["objects"]);
}
