use bitlife_core::Backend;

use crate::harness::Dir;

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
