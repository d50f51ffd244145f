//! `--gpu`. With the feature, these need Mesa's software adapter, and fail without it.

use crate::harness::Dir;

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_the_feature_says_how_to_get_it() {
    for line in ["run --random 9 --gpu", "bench --gpu"] {
        Dir::new().run(line).expect(2).says("--features gpu");
    }
}

#[test]
fn options_that_a_gpu_cannot_follow_are_refused() {
    for line in [
        "run --random 9 --adapter x",
        "run --random 9 --gpu --until-cycle",
        "run --random 9 --gpu --backend portable",
        "bench --gpu --threads 2",
    ] {
        Dir::new().run(line).expect(2).says("--gpu");
    }
}

#[cfg(feature = "gpu")]
mod in_software {
    use super::*;
    use crate::harness::state;

    const GPU: &str = "--gpu --adapter llvmpipe";

    #[test]
    fn every_file_of_a_run_is_the_cpus() {
        let dir = Dir::new();
        let files = ["a.rle", "a.npy", "a.png", "a.gif", "s.csv", "c.blife"];
        for start in [
            "--random 300x70 --density 0.3 --rule B2-a/S12",
            "--pattern acorn --size 40 --topology bounded",
            "--paste glider@7,7 --size 16",
        ] {
            let line = format!(
                "run {start} -g 61 --every 20 -o a.rle -o a.npy -o a.png -o a.gif --measure births,deaths --stats s.csv --checkpoint c.blife"
            );
            let (expected, contents) = (dir.json(&line), files.map(|name| dir.bytes(name)));
            let found = dir.json(&format!("{line} {GPU}"));
            assert!(
                state(&found) == state(&expected) && files.map(|name| dir.bytes(name)) == contents,
                "{start}"
            );
            assert!(
                found["engine"] == "gpu" && found["adapter"].as_str().unwrap().contains("llvmpipe")
            );
        }
        dir.run(&format!("run --pattern glider --size 20 --topology bounded -g 40 {GPU}"))
            .expect(0)
            .says("dead edge");
    }

    #[cfg(unix)]
    #[test]
    fn an_interrupted_run_resumes_from_its_checkpoint_on_either_side() {
        let dir = Dir::new();
        let mut running = dir.spawn(&format!(
            "run --random 700x500 -g 1e15 --checkpoint c.blife --checkpoint-every 0.05 {GPU}"
        ));
        crate::harness::wait_until("there is a checkpoint", || dir.path("c.blife").exists());
        running.signal("INT");
        running.wait().expect(130);
        let resumed = dir.json(&format!("run c.blife -g 5 {GPU}"));
        assert_eq!(
            state(&resumed),
            state(&dir.json(&format!("run --random 700x500 -g {}", resumed["generation"])))
        );
    }

    #[test]
    fn a_refusal_says_what_to_do() {
        let dir = Dir::with("bad.rle", "x = 9, y = 9, rule = Life:T9,9\nq!");
        dir.run("run --random 9 --gpu --adapter nonesuch")
            .expect(1)
            .says("llvmpipe")
            .says("--adapter");
        dir.run(&format!("run --random 9 --engine sparse {GPU}"))
            .expect(2)
            .says("drop --engine sparse");
        for (start, words) in [
            ("--pattern glider", "not the infinite plane; choose one with --size"),
            ("--random 9 --topology klein", "klein"),
            ("--random 1e6x1e9", "TiB of the GPU's memory"),
            ("--random 4000 --max-memory 1M", "raise --max-memory"),
            ("--random 2e9x1", "cells wide"),
            ("bad.rle", "bad.rle: line 2"),
        ] {
            dir.run(&format!("run {start} {GPU}")).expect(1).says(words);
        }
    }

    #[test]
    fn a_benchmark_has_the_cpus_digest_and_names_its_adapter_and_kernel() {
        let (dir, line) = (Dir::new(), "bench --size 300x200 -g 16 --repeats 2");
        let (found, expected) = (
            dir.json(&format!("{line} {GPU} --csv r.csv --plot r.svg")),
            dir.json(&format!("{line} -t 1")),
        );
        assert_eq!(found["results"][0]["digest"], expected["results"][0]["digest"]);
        assert!(
            found["engine"] == "gpu"
                && found["results"][0]["tuning"].as_str().unwrap().contains("depth")
        );
        dir.write("gpu.json", found.to_string());
        dir.write("cpu.json", expected.to_string());
        let table = dir.run("bench --compare cpu.json gpu.json").expect(0).stdout;
        assert!(table.contains("llvmpipe") && table.contains("over A"), "{table}");
    }
}
