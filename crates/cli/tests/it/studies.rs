//! Measures, ensembles, histories and regions, through `bitlife run`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::{Dir, GLIDER, state};

type Cells = BTreeSet<(i64, i64)>;

/// The shape and the elements of an array of bytes.
fn npy(file: &[u8]) -> (Vec<usize>, &[u8]) {
    let (header, cells) = file.split_at(10 + usize::from(file[8]));
    let header = String::from_utf8_lossy(header);
    let sides = header.split(['(', ')']).nth(1).unwrap().split(',');
    let shape: Vec<usize> = sides.filter_map(|side| side.trim().parse().ok()).collect();
    assert_eq!(shape.iter().product::<usize>(), cells.len());
    (shape, cells)
}

fn cells_of(frame: &[u8], width: usize, (left, top): (i64, i64)) -> Cells {
    let live = (0..frame.len()).filter(|&index| frame[index] == 1);
    live.map(|index| (left + (index % width) as i64, top + (index / width) as i64)).collect()
}

/// Conway's rule on the plane, a cell at a time.
fn reference_step(live: &Cells) -> Cells {
    let around = |&(x, y): &(i64, i64)| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1));
    let lives = |cell: &(i64, i64)| match around(cell).filter(|it| live.contains(it)).count() {
        3 => true,
        4 => live.contains(cell),
        _ => false,
    };
    live.iter().flat_map(around).filter(lives).collect()
}

fn r_pentomino(generations: usize) -> Vec<Cells> {
    let first = Cells::from([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
    std::iter::successors(Some(first), |it| Some(reference_step(it)))
        .take(generations + 1)
        .collect()
}

fn bounds(cells: &Cells) -> [i64; 4] {
    let [xs, ys] = [|it: &(i64, i64)| it.0, |it: &(i64, i64)| it.1]
        .map(|of| BTreeSet::from_iter(cells.iter().map(of)));
    let [(x, right), (y, bottom)] =
        [xs, ys].map(|all| (*all.first().unwrap(), *all.last().unwrap()));
    [x, y, right - x + 1, bottom - y + 1]
}

const ON_BOARD: &str = "--paste r-pentomino@0,0 --size 200x100";

#[test]
fn every_measure_is_the_references_on_every_engine_and_at_every_spacing() {
    let (dir, run) = (Dir::new(), r_pentomino(40));
    let row = |generation: usize, area: Option<i64>| {
        let (now, [x, y, width, height]) = (&run[generation], bounds(&run[generation]));
        let changes = generation.checked_sub(1).map_or(",".into(), |before| {
            format!("{},{}", (now - &run[before]).len(), (&run[before] - now).len())
        });
        let density = now.len() as f64 / area.unwrap_or(width * height) as f64;
        format!("{generation},{},{changes},{density},{x},{y},{width},{height}\n", now.len())
    };
    let spacings = [
        ("1", Vec::from_iter(0..=40)),
        ("17", vec![0, 17, 34, 40]),
        ("2x", vec![0, 1, 2, 4, 8, 16, 32, 40]),
    ];
    for (start, area) in [
        ("--pattern r-pentomino --engine sparse", None),
        ("--pattern r-pentomino --engine hashlife", None),
        ("--pattern r-pentomino --until-stable", None),
        (&format!("{ON_BOARD} --engine dense"), Some(20_000)),
        (&format!("{ON_BOARD} --engine sparse"), Some(20_000)),
        (&format!("{ON_BOARD} --until-cycle"), Some(20_000)),
    ] {
        for (every, generations) in &spacings {
            let line = format!(
                "run {start} -g 40 --every {every} --measure births,deaths,density,bounding-box --stats -"
            );
            let rows: String =
                generations.iter().map(|&generation| row(generation, area)).collect();
            let expected =
                format!("generation,population,births,deaths,density,x,y,width,height\n{rows}");
            assert_eq!(dir.run(&line).expect(0).stdout, expected, "{line}");
        }
    }
    let stable =
        dir.run("run --pattern blinker --until-stable --every 1000 --measure deaths --stats -");
    assert!(stable.stdout.ends_with(",3,2\n"), "{stable:?}");
}

#[test]
fn an_ensemble_is_its_single_runs_in_the_order_of_the_seeds() {
    let dir = Dir::new();
    let options = "--random 24x20 --density 0.4 --until-stable --measure births --every 1.5x";
    let (mut csv, mut summaries) = ("generation,population,births,seed\n".to_owned(), Vec::new());
    let facts = |it: &Value| (state(it), it["lifespan"].clone(), it["seed"].clone());
    for seed in [7, 2, 3, 4] {
        summaries.push(facts(&dir.json(&format!("run {options} --seed {seed} --stats one.csv"))));
        csv.extend(dir.read("one.csv").lines().skip(1).map(|row| format!("{row},{seed}\n")));
    }
    for threads in [1, 3] {
        let line =
            format!("run {options} --seeds 7,2-4 -t {threads} --stats all.csv --plot all.svg");
        let lines = dir.run(&format!("{line} --json")).expect(0).stdout;
        assert!(lines.lines().map(|line| facts(&line.parse().unwrap())).eq(summaries.clone()));
        assert_eq!(dir.read("all.csv"), csv);
        assert!(dir.read("all.svg").contains("mean of 4 runs"));
    }
    let table = dir.run("run --random 8 --seeds 0-199 --until-stable -t 2").expect(0).stdout;
    let seeds = table.lines().skip(1).map(|line| line.split_whitespace().next().unwrap().parse());
    assert!(table.contains("lifespan") && seeds.eq((0..200).map(Ok)));
}

#[test]
fn an_ensemble_says_what_it_counts_under_an_emulated_b0_rule() {
    Dir::new()
        .run("run --random 16 --seeds 0-1 --rule B03/S23 --emulate-b0 --stats s.csv")
        .says("background");
}

#[cfg(unix)]
#[test]
fn an_interruption_leaves_an_ensembles_files_and_a_history_readable() {
    let dir = Dir::new();
    let mut running =
        dir.spawn("run --random 64 --seeds 0-1e15 -g 10 --stats s.csv --plot p.svg -q");
    crate::harness::wait_until("rows come", || {
        dir.path("s.csv").metadata().is_ok_and(|it| it.len() > 999)
    });
    running.signal("INT");
    running.wait().expect(130);
    assert!(dir.read("s.csv").ends_with('\n') && dir.read("p.svg").contains("mean of"));

    let mut running = dir.spawn("run --random 8 --rule B2/S -g 1e10 --history h.npy --stats h.csv");
    crate::harness::wait_until("rows come", || {
        dir.path("h.csv").metadata().is_ok_and(|it| it.len() > 99)
    });
    running.signal("INT");
    running.wait().expect(130);
    assert_eq!(npy(&dir.bytes("h.npy")).0, [dir.read("h.csv").lines().count() - 1, 8, 8]);
}

#[test]
fn a_history_has_every_sample_in_one_frame() {
    let (dir, run) = (Dir::new(), r_pentomino(30));
    let sampled = [0, 12, 24, 30].map(|generation| &run[generation]);
    let all = bounds(&sampled.iter().flat_map(|cells| cells.iter().copied()).collect());
    for (start, [x, y, width, height]) in [
        ("--pattern r-pentomino", all),
        ("--pattern r-pentomino --region -3,1,70,2", [-3, 1, 70, 2]),
        (ON_BOARD, [-100, -50, 200, 100]),
    ] {
        let summary = dir.json(&format!("run {start} -g 30 --every 12 --history h.npy"));
        assert_eq!(
            summary["history_region"],
            json!({"x": x, "y": y, "width": width, "height": height})
        );
        let file = dir.bytes("h.npy");
        let (shape, bytes) = npy(&file);
        assert_eq!(shape, [4, height as usize, width as usize]);
        for (frame, cells) in bytes.chunks(bytes.len() / 4).zip(sampled) {
            let is_inside =
                |it: &(i64, i64)| (x..x + width).contains(&it.0) && (y..y + height).contains(&it.1);
            assert_eq!(
                cells_of(frame, shape[2], (x, y)),
                cells.iter().copied().filter(is_inside).collect()
            );
        }
    }
    dir.run("run --pattern glider --until-cycle --history g.npy").expect(0);
    assert_eq!(npy(&dir.bytes("g.npy")).0, [5, 4, 4]);
    dir.run("run --pattern acorn -g 1e9 --history g.npy").expect(1).says("2^40 cells");
}

#[test]
fn a_region_crops_data_on_every_engine() {
    let (dir, cells) = (Dir::new(), r_pentomino(30).remove(30));
    let inside: Cells =
        cells.into_iter().filter(|it| it.0 >= -8 && (0..3).contains(&it.1)).collect();
    for start in ["--pattern r-pentomino", "--pattern r-pentomino --engine hashlife", ON_BOARD] {
        dir.run(&format!(
            "run {start} -g 30 --region -8,0,130,3 -o a.npy -o a.rle -o a.mc -o a.blife"
        ))
        .expect(0);
        let file = dir.bytes("a.npy");
        assert_eq!(
            (npy(&file).0, cells_of(npy(&file).1, 130, (-8, 0))),
            (vec![3, 130], inside.clone())
        );
        for name in ["a.rle", "a.mc", "a.blife"] {
            let (info, [x, y, width, height]) =
                (dir.json(&format!("info {name}")), bounds(&inside));
            let expected =
                json!([inside.len(), {"x": x, "y": y, "width": width, "height": height}]);
            assert_eq!(
                json!([info["population"], info["bounding_box"]]),
                expected,
                "{start} {name}"
            );
        }
    }
    dir.run("run a.rle -o b.rle -o a.png --region 0,0,1,1")
        .expect(0)
        .says("as well as the picture");
    for (options, cause) in [
        ("-o a.npy --region 0,0,5e6,5e6", "over the limit"),
        ("-o a.rle --region 100,100,5,5", "leaves the board"),
        ("--history a.npy --region 100,100,5,5", "leaves the board"),
    ] {
        dir.run(&format!("run --random 99 --rule B2/S -g 1e18 {options}")).expect(1).says(cause);
    }
    dir.run("run a.rle -o a.rle -o a.png --region 0,0,1,1").expect(2).says("crops every output");
}

#[test]
fn a_plot_and_a_gif_of_a_long_run_take_few_samples_while_statistics_keep_all() {
    let dir = Dir::with("g.rle", GLIDER);
    let pictures = || gif::Decoder::new(&dir.bytes("a.gif")[..]).unwrap().into_iter().count();
    dir.run("run --pattern pulsar -g 2^60 --plot a.svg -o a.gif --scale 1").expect(0);
    assert!(dir.read("a.svg").contains("first 48") && (290..=301).contains(&pictures()));
    dir.run("run g.rle -g 1000 --size 8 -o a.gif --scale 1 --stats a.csv").expect(0);
    assert_eq!((pictures(), dir.read("a.csv").lines().count()), (201, 1002));
    dir.run("run g.rle -g 1e12 --until-cycle --size 8 -o a.gif --scale 1").expect(0);
    assert_eq!(pictures(), 33);
}

#[test]
fn a_picture_leaves_out_distant_ships_and_says_so() {
    let dir = Dir::new();
    let width = || u32::from_be_bytes(dir.bytes("a.png")[16..20].try_into().unwrap());
    let line = "run --pattern r-pentomino -g 1103 --scale 1 -o a.png";
    // Without its six gliders, the R-pentomino ends 109 cells wide.
    assert_eq!((dir.json(line)["ships_left_out"].as_u64(), width()), (Some(6), 109));
    assert!(dir.run(line).stdout.contains("6 distant ships; --region all"));
    assert_eq!(
        (dir.json(&format!("{line} --region all")).get("ships_left_out"), width()),
        (None, 501)
    );
    assert_eq!(
        dir.json("run --pattern r-pentomino -g 3000 --scale 1 -o a.gif")["ships_left_out"],
        6
    );
}

#[test]
fn patterns_go_by_name_in_every_command() {
    let dir = Dir::new();
    assert_eq!(dir.json("info --pattern pulsar")["population"], 48);
    dir.run("convert --pattern glider g.cells").expect(0);
    assert!(dir.read("g.cells").ends_with(".O.\n..O\nOOO\n"));
    for line in ["run glider", "info glider", "convert glider a.rle"] {
        dir.run(line).expect(1).says("--pattern glider");
    }
    dir.write("glider", "3o!");
    assert_eq!(dir.json("info glider")["population"], 3);
}

#[test]
fn options_that_would_do_nothing_or_cannot_be_read_are_refused() {
    for (line, cause) in [
        ("run --random 8 --measure births", "--stats or --plot"),
        ("run --random 8 --stats - --measure birth", "none of population"),
        ("run --random 8 --stats - --every 1x", "at least 1.001"),
        ("run --random 8 --stats - --every 1.5", "such as 1.1x"),
        ("run --random 8 --seeds 9-1", "such as 0-99"),
        ("run --random 8 --seeds 1-9 -o a.rle", "--output"),
        ("run --pattern glider --seeds 1-9", "--seeds"),
        ("run --random 8 --history a.npy.gz", "name it .npy"),
        ("run --random 8 --history a.npy -o a.npy", "the same place"),
        ("run --random 8 --region all", "--region needs"),
        ("run --random 8 -o a.rle --theme light", "for PNG and GIF"),
        ("run --random 8 -o a.png --theme red", "is not a theme"),
        ("run --random 8 -o a.png --trails", "for GIF"),
        ("info", "--pattern NAME"),
        ("convert a.rle", "an input and an output"),
        ("convert a.rle b.rle --pattern glider", "not both"),
    ] {
        Dir::new().run(line).expect(2).says(cause);
    }
}
