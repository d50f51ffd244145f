//! `bitlife bench`, with samples too short to say anything about speed.

use serde_json::{Value, json};

use crate::harness::Dir;

const BRIEFLY: &str = "bench --generations 4 --repeats 3";

fn report(arguments: &str) -> Value {
    Dir::new().json(&format!("{BRIEFLY} {arguments}"))
}

/// One key of every result.
fn column(report: &Value, key: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

/// The digest that `bitlife run` gives for this soup, at the generation of the report's digests.
fn digest_of_run(report: &Value, soup: &str) -> Value {
    let generations = &report["digest_generation"];
    Dir::new().json(&format!("run -t 1 -g {generations} --random {soup}"))["digest"].take()
}

#[test]
fn there_is_one_result_for_each_size_and_thread_count() {
    let report = report("--size 200x100,65x70,200x100 --threads 3,1,3");
    assert_eq!(column(&report, "width"), json!([200, 200, 65, 65]));
    assert_eq!(column(&report, "height"), json!([100, 100, 70, 70]));
    assert_eq!(column(&report, "threads"), json!([1, 3, 1, 3]));
    assert_eq!(column(&report, "generations"), json!([4, 4, 4, 4]));
    let machine = &report["machine"];
    assert!(machine["cpu"].is_string() && machine["backend"].is_string(), "{machine}");
    assert!(machine["cores"].as_u64() >= Some(1) && machine["caches"].is_array(), "{machine}");
}

#[test]
fn the_figures_follow_from_the_samples() {
    let report = report("--size 3000x2000 --threads 1,2");
    let number = |index: usize, key: &str| report["results"][index][key].as_f64().unwrap();
    let close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;
    let mut samples: Vec<f64> =
        serde_json::from_value(column(&report, "samples")[1].take()).unwrap();
    samples.sort_by(f64::total_cmp);
    assert_eq!(samples.len(), 3);
    assert!(close(number(1, "cells_per_second"), samples[1]));
    assert!(close(number(1, "speedup"), samples[1] / number(0, "cells_per_second")));
    assert!(close(number(1, "efficiency"), number(1, "speedup") / 2.0));
    assert!((0.0..=1.0).contains(&number(1, "serial_fraction")) && number(1, "spread") >= 0.0);
    assert_eq!(number(0, "speedup"), 1.0);
    assert!(close(number(1, "roof_share"), samples[1] / number(1, "logic_limit")));
    assert!(close(number(1, "generations_per_second"), samples[1] / 6e6));
    assert!(number(1, "memory_bandwidth") > 0.0 && report["results"][1]["memory_limit"].is_null());
}

#[test]
fn every_thread_count_has_the_digest_of_an_ordinary_run() {
    let report = report("--size 3000x2000 --threads 1,2,3");
    let digest = digest_of_run(&report, "3000x2000");
    assert_eq!(column(&report, "digest"), json!([digest, digest, digest]));
    assert!(report["results"][2]["threads_used"].as_u64() > Some(1));
}

#[test]
fn the_rule_topology_and_back_end_are_the_ones_asked_for() {
    let settings = "--rule HighLife --topology klein --backend portable";
    let report = report(&format!("--size 90x70 --threads 1 {settings}"));
    assert_eq!(
        report["results"][0]["digest"],
        digest_of_run(&report, &format!("90x70 {settings}"))
    );
    assert_eq!([&report["rule"], &report["machine"]["backend"]], ["B36/S23", "portable"]);
}

#[test]
fn weak_scaling_grows_the_board_with_the_threads() {
    let report = report("--weak --size 100x50 --threads 1,3");
    assert_eq!(report["scaling"], "weak");
    assert_eq!(column(&report, "height"), json!([50, 150]));
    assert_eq!(report["results"][1]["digest"], digest_of_run(&report, "100x150"));
}

#[test]
fn one_thread_is_the_baseline_even_when_it_is_not_listed() {
    let report = report("--size 3000x2000 --threads 2");
    assert_eq!(column(&report, "threads"), json!([2]));
    assert!(report["results"][0]["serial_fraction"].is_number());
}

#[test]
fn idle_threads_have_no_scaling_metrics_and_a_single_sample_has_no_spread() {
    let report = Dir::new().json("bench --size 256 -t 1-3 -g 4 --repeats 1");
    assert_eq!(column(&report, "threads"), json!([1, 2, 3]));
    assert_eq!(column(&report, "speedup"), json!([1.0, null, null]));
    assert_eq!(column(&report, "efficiency"), json!([1.0, null, null]));
    for key in ["serial_fraction", "spread"] {
        assert_eq!(column(&report, key), json!([null, null, null]));
    }
}

#[test]
fn each_back_end_of_a_list_is_a_series_with_the_same_digest() {
    let report = report("--size 90x70 --threads 1 --backend portable,auto,portable");
    let mut backends = vec!["portable".to_owned(), bitlife_core::Backend::best().to_string()];
    backends.dedup();
    assert_eq!(column(&report, "backend"), json!(backends));
    assert_eq!(
        column(&report, "digest"),
        json!(vec![digest_of_run(&report, "90x70"); backends.len()])
    );
}

#[test]
fn the_other_engines_make_the_same_generations_of_a_soup_on_every_thread_count() {
    for engine in ["sparse", "hashlife"] {
        let report = Dir::new()
            .json(&format!("bench --engine {engine} --size 100 -t 1,2 --sample-time 0.002"));
        let digest = digest_of_run(&report, "100 --topology infinite");
        assert_eq!(column(&report, "digest"), json!([digest, digest]));
        assert_eq!(report["results"][0]["generations"], report["results"][1]["generations"]);
        assert!(report["engine"] == engine && report["results"][0]["roof_share"].is_null());
    }
}

#[test]
fn a_pattern_is_timed_under_its_own_rule() {
    let dir = Dir::new();
    dir.write("a.rle", "x = 7, y = 3, rule = B36/S23\nbo$3bo$2o2b3o!");
    let report = dir.json("bench a.rle --engine hashlife -t 1 -g 1000 --repeats 1");
    assert_eq!([&report["pattern"], &report["rule"]], ["a.rle", "B36/S23"]);
    assert_eq!(report["results"][0]["digest"], dir.json("run a.rle -g 32")["digest"]);
    dir.run("bench a.rle --engine dense").expect(1).says("choose another --engine");
    dir.write("block.rle", "2o$2o!");
    dir.run("bench block.rle --engine sparse -t 1 --repeats 1").expect(0).says("little to time");
}

#[cfg(target_os = "linux")]
#[test]
fn pinned_threads_compute_the_same_and_the_report_says_where() {
    let report = report("--size 3000x2000 --threads 1,3 --pin spread");
    let digest =
        Dir::new().json("run --random 3000x2000 -g 32 -t 3 --pin compact")["digest"].take();
    assert_eq!(column(&report, "digest"), json!([digest, digest]));
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    assert_eq!([&report["pin"], &report["machine"]["affinity"]["mask"]], ["spread", mask.trim()]);
}

/// A report as version 0.1.0 wrote it, with scaling metrics although one thread was idle.
const EARLIER: &str = r#"{"version":"0.1.0","machine":{"cpu":"Old \u001b[2J","cores":2,"physical_cores":2,
    "caches":[],"backend":"avx2","os":"linux","arch":"x86_64"},"scaling":"strong","rule":"B3/S23",
    "topology":"torus","repeats":1,"digest_generation":32,"warnings":[],"results":[{"width":64,"height":64,
    "ranks":1,"threads":2,"threads_used":1,"generations":4,"cells_per_second":1e9,"min_cells_per_second":1e9,
    "max_cells_per_second":1e9,"spread":0.0,"samples":[1e9],"speedup":1.12,"efficiency":0.56,
    "serial_fraction":0.79,"halo_wait":null,"digest":"\u0007"}]}"#;

#[test]
fn saved_results_are_compared_even_those_of_an_earlier_version() {
    let dir = Dir::new();
    let report = report("--size 64 --threads 1,2");
    dir.write("new.json", format!("\u{feff}{report}"));
    dir.write(
        "old.json",
        EARLIER
            .replace(r#""\u0007""#, &report["results"][0]["digest"].to_string())
            .replace("0.1.0", r"0.1.0\u0007"),
    );
    let table = dir.run("bench --compare old.json new.json --plot both.svg").expect(0).stdout;
    let ratio = report["results"][1]["cells_per_second"].as_f64().unwrap() / 1e9;
    assert!(table.contains("over A ") && table.contains(&format!(" {ratio:.2} ")), "{table}");
    assert!(
        table.contains(report["date"].as_str().unwrap()) && !table.contains("efficiency  serial"),
        "{table}"
    );
    let svg = dir.read("both.svg");
    assert!(svg.contains("A: 64 × 64") && svg.contains("B: 64 × 64"));
    assert!(!(table + &svg).contains(['\x1b', '\x07']));
}

#[test]
fn a_file_that_is_not_a_report_is_refused_by_name() {
    let dir = Dir::new();
    for (text, cause) in [
        ("width,height".to_owned(), "not what bitlife bench --json writes"),
        (EARLIER.replace(r#""threads":2"#, r#""threads":0"#), "result 1 has an impossible figure"),
        (EARLIER.replace("1e9", "1e308"), "result 1 has an impossible figure"),
    ] {
        dir.write("bad.json", text);
        dir.run("bench --compare bad.json").expect(1).says("bad.json").says(cause);
    }
}

#[test]
fn samples_can_be_given_a_time_and_boards_can_be_one_cell() {
    let table = Dir::new().run("bench --size 1x1,9x9 -t 1,2 --sample-time 0.002").expect(0).stdout;
    assert_eq!(
        table.lines().filter(|line| line.trim_start().starts_with("1x1")).count(),
        2,
        "{table}"
    );
    assert!(table.contains("speed-up") && table.contains("(1 used) 2"), "{table}");
}

#[test]
fn default_sizes_that_do_not_fit_are_left_out() {
    let report = report("--max-memory 20M --threads 1");
    assert_eq!(column(&report, "width"), json!([1024, 4096]));
}

#[test]
fn too_many_threads_get_a_warning() {
    let threads = std::thread::available_parallelism().unwrap().get() + 1;
    let ran = Dir::new().run(&format!("{BRIEFLY} --json --size 64x64 --threads {threads}"));
    let warning = format!("more threads ({threads}) than hardware threads");
    let report = ran.expect(0).says(&warning).json();
    assert!(report["warnings"][0].as_str().unwrap().contains(&warning), "{report}");
}

#[test]
fn the_table_the_csv_and_the_plot_come_from_one_run() {
    let dir = Dir::new();
    let arguments = "--size 64x32 --threads 1,2 --csv out.csv --plot out.svg";
    let table = dir.run(&format!("{BRIEFLY} {arguments}")).expect(0).stdout;
    let csv = dir.read("out.csv");
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 3);
    assert_eq!(rows[0][..4], ["width", "height", "threads", "cells_per_second"]);
    assert_eq!(rows[2][..3], ["64", "32", "2"]);
    assert!(table.contains(rows[2][8]), "the digest is missing from\n{table}");
    let svg = dir.read("out.svg");
    assert!(svg.starts_with("<svg") && svg.trim_end().ends_with("</svg>") && svg.contains("ideal"));
}

#[test]
fn csv_on_standard_output_moves_the_table_to_standard_error() {
    let ran = Dir::new().run(&format!("{BRIEFLY} --size 64x64 --threads 1 --csv -"));
    let csv = ran.expect(0).says("efficiency").stdout;
    assert!(csv.starts_with("width,") && csv.lines().count() == 2, "{csv}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_fails_at_the_end_does_not_stop_the_other_outputs() {
    let dir = Dir::new();
    let ran = dir.run(&format!("{BRIEFLY} --size 64x64 --csv /dev/full --plot out.svg"));
    assert!(ran.expect(1).says("cannot write /dev/full").stdout.contains("64x64"));
    assert!(dir.read("out.svg").contains("</svg>"));
}

#[test]
fn what_cannot_succeed_is_refused_before_any_timing() {
    let dir = Dir::new();
    for (arguments, code, cause) in [
        ("--size 64x64,2e9x2e9", 1, "not enough memory"),
        ("--size 8192x8192 --max-memory 1M", 1, "--max-memory allows 1.0 MiB"),
        ("--size 64x2e9 --weak --threads 2", 1, "64x4000000000"),
        ("--size 64x32 --topology sphere", 1, "64x32"),
        ("--csv absent/out.csv", 1, "absent/out.csv"),
        ("--plot absent/out.svg", 1, "absent/out.svg"),
        ("--plot out.png", 2, ".svg"),
        ("--plot out.svg --csv out.svg", 2, "different files"),
        ("--json --csv -", 2, "standard output"),
        ("--topology infinite", 2, "finite boards"),
        ("--topology sphere --weak", 2, "square"),
        ("--threads 1,0", 2, "--threads"),
        ("--threads 4-2", 2, "upwards"),
        ("--threads 1-5000", 2, "from 1 to 4096"),
        ("--engine hashlife --topology torus", 2, "infinite plane"),
        ("absent.rle", 2, "--engine"),
        ("absent.rle --engine sparse", 1, "absent.rle"),
        ("- --engine sparse", 2, "ordinary file"),
        ("--compare a.json", 2, "cannot be used with"),
        ("--size 0x5", 2, "--size"),
        ("--repeats 0", 2, "--repeats"),
    ] {
        // If the timing started, the test would time out.
        let ran = dir.spawn(&format!("bench -g 1e15 {arguments}")).wait();
        assert_eq!(ran.expect(code).says(cause).stdout, "", "{arguments}");
    }
}

#[test]
fn parallel_work_has_a_serial_share_and_joins() {
    let report = report("--size 3000x2000 --threads 1,2");
    let [one, two] = [0, 1].map(|index| &report["results"][index]);
    assert!(one["serial_share"].is_null() && one["joins_per_second"].is_null(), "{one}");
    assert!((0.0..1.0).contains(&two["serial_share"].as_f64().unwrap()), "{two}");
    assert!(two["joins_per_second"].as_f64() > Some(0.0), "{two}");
}

#[test]
fn auto_runs_a_soup_on_a_torus_to_its_end() {
    let report = Dir::new().json("bench --engine auto --size 200 --threads 1 --repeats 2");
    assert_eq!((&report["engine"], &report["topology"]), (&json!("auto"), &json!("torus")));
    let warm_up = report["digest_generation"].as_u64().unwrap();
    assert_eq!(column(&report, "generations"), json!([30_000 - warm_up]));
}
