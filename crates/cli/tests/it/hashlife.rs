//! Runs that only HashLife can manage.

use crate::harness::{Dir, GLIDER, GUN, blocks, state};

#[test]
fn a_gun_runs_for_1e18_generations_with_no_flag_and_resumes_from_a_macrocell_or_a_snapshot() {
    let dir = Dir::with("gun.rle", GUN);
    let half = dir.json("run gun.rle -g 3e17 -o half.mc.gz --checkpoint half.blife");
    // It adds a glider of five cells in each period of 30.
    assert_eq!(half["population"], 36 + 50_000_000_000_000_000_u64);
    assert!(half["engine"] == "hashlife" && half["digest"].is_null());
    let whole = state(&dir.json("run gun.rle -g 1e18"));
    for file in ["half.mc.gz", "half.blife"] {
        assert_eq!(state(&dir.json(&format!("info {file}"))), state(&half));
        assert_eq!(state(&dir.json(&format!("run {file} --to-generation 1e18"))), whole);
    }
}

#[test]
fn every_engine_gives_the_same_summary_statistics_and_cycle() {
    let dir = Dir::with("gun.rle", GUN);
    dir.write("glider.rle", GLIDER);
    let [tree, sparse] = ["hashlife", "sparse"].map(|engine| {
        let run =
            dir.json(&format!("run gun.rle -g 1001 --every 77 --stats s.csv --engine {engine}"));
        let cycle = dir.json(&format!("run glider.rle --until-cycle --engine {engine}"));
        assert_eq!(run["engine"], engine);
        (state(&run), dir.read("s.csv"), state(&cycle), cycle["displacement"].clone())
    });
    assert_eq!(tree, sparse);
}

#[test]
fn a_population_past_64_bits_is_shown_exactly() {
    let dir = Dir::with("blocks.mc", blocks());
    let exact = (1_u128 << 76).to_string();
    let ran = dir
        .run("run blocks.mc -g 1e9 --every 1e9 --stats s.csv --plot p.svg -o b.png --json")
        .expect(0);
    assert!(ran.stdout.contains(&format!("\"population\":{exact},")));
    assert_eq!(
        dir.read("s.csv"),
        format!("generation,population\n0,{exact}\n1000000000,{exact}\n")
    );
    assert!(dir.read("p.svg").contains("75,557,863,725,914,323,419,136"));
    dir.run("convert blocks.mc blocks.rle").expect(1).says("limit").says(".mc");
    assert_eq!(dir.names(), ["b.png", "blocks.mc", "p.svg", "s.csv"]);
}

#[test]
fn an_engine_that_cannot_run_the_board_says_what_to_do() {
    let dir = Dir::new();
    dir.run("run --random 64 --engine hashlife").expect(1).says("--topology infinite");
    let line = "run --random 64 --rule B0/S --engine sparse";
    dir.run(line).expect(1).says("drop --engine sparse, or add --emulate-b0");
}

#[cfg(unix)]
#[test]
fn a_step_that_would_never_end_writes_checkpoints_and_stops_on_a_signal() {
    let dir = Dir::with("gun.rle", GUN);
    let start = "run gun.rle --rule Seeds";
    let mut running = dir.spawn(&format!(
        "{start} -g 1e18 --engine hashlife --checkpoint c.blife --checkpoint-every 0.05 --json"
    ));
    crate::harness::wait_until("there is a checkpoint", || dir.path("c.blife").exists());
    running.signal("INT");
    let summary = running.wait().expect(130).json();
    assert_eq!(state(&dir.json("info c.blife")), state(&summary));
    assert_eq!(
        state(&dir.json(&format!("{start} -g {} --engine sparse", summary["generation"]))),
        state(&summary)
    );
}

#[test]
fn a_checkpoint_of_a_regular_pattern_is_a_tree_and_resumes_as_one() {
    let dir = Dir::with("gun.rle", GUN);
    let saved = dir.json("run gun.rle -g 3e6 --checkpoint c.blife -o c.mc");
    assert!(dir.bytes("c.blife").len() < 2 * dir.bytes("c.mc").len());
    let resumed = dir.json("run c.blife -g 0");
    assert_eq!((state(&resumed), &resumed["engine"]), (state(&saved), &"hashlife".into()));
}

#[test]
fn a_tree_of_millions_of_tiles_gets_its_digest_only_on_request() {
    // One block in each square of 64 x 64 cells, of which there are 4^11 or 4^10.
    let blocks = |level: u32| {
        let nodes = (4..=level).map(|level| match (level, level - 3) {
            (..=6, below) => format!("{level} {below} 0 0 0\n"),
            (_, below) => format!("{level} {below} {below} {below} {below}\n"),
        });
        format!("[M2]\n#R B3/S23\n$$..**$..**$\n{}", nodes.collect::<String>())
    };
    let dir = Dir::with("many.mc", blocks(17));
    dir.write("fewer.mc", blocks(16));
    assert!(dir.json("info fewer.mc")["digest"].is_string());
    assert!(
        ["run", "info"].iter().all(|it| dir.json(&format!("{it} many.mc"))["digest"].is_null())
    );
    let asked = dir.json("run many.mc --digest");
    assert!(asked["digest"].is_string() && asked["population"] == 4 << 22);
    assert_eq!(dir.json("info many.mc --digest")["digest"], asked["digest"]);
}
