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

/// What `bitlife run` makes of a soup by the generation of the report's digests.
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
    let report = report("--size 300x200 --threads 1,2");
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
    let report = report("--size 64x64 --threads 2");
    assert_eq!(column(&report, "threads"), json!([2]));
    assert!(report["results"][0]["serial_fraction"].is_number());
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
fn more_threads_than_cores_get_a_warning() {
    let threads = std::thread::available_parallelism().unwrap().get() + 1;
    let ran = Dir::new().run(&format!("{BRIEFLY} --json --size 64x64 --threads {threads}"));
    let warning = format!("more threads ({threads}) than cores");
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
fn a_file_that_fails_at_the_end_does_not_cost_the_other_results() {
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
        ("--size 8192x8192 --max-memory 1M", 1, "--max-memory allows 1.00 MiB"),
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
        ("--size 0x5", 2, "--size"),
        ("--repeats 0", 2, "--repeats"),
    ] {
        // Were it to start, the test would time out.
        let ran = dir.spawn(&format!("bench -g 1e15 {arguments}")).wait();
        assert_eq!(ran.expect(code).says(cause).stdout, "", "{arguments}");
    }
}
