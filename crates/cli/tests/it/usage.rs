//! Help, completions, and errors in the command line.

use bitlife_core::Backend;

use crate::harness::{Dir, GLIDER};

#[test]
fn bad_usage_exits_with_2_and_names_the_option() {
    let dir = Dir::new();
    dir.run("run").expect(2).says("--random");
    dir.run("run a.rle --seed 1").expect(2).says("--seed");
    for options in [
        "-g 1.5",
        "-g -1",
        "--to-generation 5 -g 1",
        "--density 1.1",
        "--size 0x3",
        "--threads 0",
        "--threads -1",
        "--seed -1",
        "--density -0.5",
        "--rule B39/S23",
        "--max-memory lots",
        "--every 0 --stats s",
        "--every 2",
        "--format rle",
        "--scale 2 -o a.rle",
        "--frame-delay 1",
        "--checkpoint-every 1",
        "--checkpoint -",
    ] {
        let option = options.split(' ').next().unwrap();
        let expected = if option == "--format" { "--output" } else { option };
        dir.run(&format!("run --random 8x8 {options}")).expect(2).says(expected);
    }
    assert!(dir.names().is_empty());
}

#[test]
fn a_missing_subcommand_or_option_name_gets_a_tip() {
    let dir = Dir::with("g.rle", GLIDER);
    dir.run("g.rle").expect(2).says("bitlife run FILE");
    dir.run("run g.rle 100").expect(2).says("-g N");
    dir.run("run g.rle out.rle").expect(2).says("-o FILE");
}

#[test]
fn an_extension_that_does_not_match_the_content_is_refused() {
    let dir = Dir::with("g.rle", GLIDER);
    for (line, advice) in [
        ("run g.rle -o a.JPG", ".png"),
        ("convert g.rle a.svg", ".png"),
        ("convert g.rle a.rle.zst", ".gz"),
        ("run g.rle -o a.png.gz", "without .gz"),
        ("run g.rle -o a.gz --format gif", "without .gz"),
        ("run g.rle --plot a.png", ".svg"),
        ("run g.rle --stats a.csv.gz", "without .gz"),
        ("run g.rle --checkpoint a.rle", ".blife"),
        ("bench --csv a.csv.gz", "without .gz"),
    ] {
        dir.run(line).expect(2).says(advice);
    }
    assert_eq!(dir.names(), ["g.rle"]);
    dir.run("convert g.rle a.txt").expect(0);
    dir.run("convert g.rle a.jpg --format rle").expect(0);
}

#[test]
fn starting_afresh_over_a_checkpoint_is_warned_of_and_resuming_is_not() {
    let (dir, fresh) = (Dir::new(), "run --random 8x8 --checkpoint c.blife");
    assert_eq!(dir.run(fresh).expect(0).stderr, "");
    assert_eq!(dir.run("run ./c.blife --checkpoint c.blife").expect(0).stderr, "");
    dir.run(fresh).expect(0).says("will replace c.blife");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_named() {
    let dir = Dir::with("g.rle", GLIDER);
    for line in ["run g.rle", "info g.rle", "completions bash", "--help"] {
        let script = format!("exec \"$0\" {line} > /dev/full");
        let ran = dir.spawn_program("sh", &["-c", &script, crate::harness::BINARY]).wait();
        ran.expect(1).says("cannot write to standard output");
    }
}

#[test]
fn a_back_end_that_the_cpu_lacks_is_an_error() {
    let lacking = [Backend::Neon, Backend::Avx2].into_iter().find(|it| !it.is_available()).unwrap();
    Dir::new().run(&format!("run --random 8x8 --backend {lacking}")).expect(1).says("portable");
}

#[test]
fn help_has_examples_and_the_version_names_the_back_end() {
    let dir = Dir::new();
    for command in ["", "run ", "info ", "convert ", "completions "] {
        assert!(dir.run(&format!("{command}--help")).expect(0).stdout.contains("Examples:"));
    }
    assert!(dir.run("--version").expect(0).stdout.contains(&Backend::best().to_string()));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Dir::new().run(&format!("completions {shell}")).expect(0).stdout;
        assert!(script.contains("until-cycle"), "{shell}");
    }
}

#[test]
fn control_characters_in_arguments_never_reach_the_terminal() {
    for (line, code) in [("info a\x07\x1b[2J.rle", 1), ("info a b\r\x1b[2J", 2)] {
        let ran = Dir::new().run(line).expect(code);
        assert!(!ran.stderr.contains(['\x07', '\r', '\x1b']), "{ran:?}");
    }
}

#[cfg(not(feature = "mpi"))]
#[test]
fn without_the_feature_mpi_says_how_to_get_it() {
    for line in ["run --random 8x8 --mpi", "bench --mpi"] {
        Dir::new().run(line).expect(2).says("--features mpi");
    }
}
