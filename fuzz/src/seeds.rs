//! Writes a folder of seeds under `corpus` for each format, and one for rules.

use std::{fs, io};

use bitlife_io::Format;

const RULES: &str = "B3/S23 23/36:T30+5,20 b2-a_s12:K30*+1,20 B2/S34HHistory B13/S012V:S9 MAPARYXfg==:P0,8 W110 DayAndNight 23/3/2 R1,C0,M1,S3..4,B3..3,NM R1,C2,S2-3,5,B3:T9 1,3,3,3,4";

fn main() -> io::Result<()> {
    let formats = Format::ALL
        .iter()
        .chain(&[Format::Apgcode])
        .map(|&format| (format.name(), bitlife_fuzz::seeds(format)));
    for (name, seeds) in formats.chain([("rule", RULES.split(' ').map(Vec::from).collect())]) {
        fs::create_dir_all(format!("corpus/{name}"))?;
        seeds.iter().zip(0..).try_for_each(|(seed, number)| {
            fs::write(format!("corpus/{name}/seed-{number}"), seed)
        })?;
    }
    Ok(())
}
