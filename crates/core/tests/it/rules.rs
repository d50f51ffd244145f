//! The spellings of rules, and the families that are refused.

use bitlife_core::{Error, Grid, Rule, Universe};

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn every_spelling_gives_the_canonical_rule() {
    let spellings: [(&str, &[&str]); 33] = [
        ("B3/S23", &["B3/S23/C2", "23/3/2", "b3/s23/g2", "g2b3s23", "Conway’s Game of Life"]),
        (
            "B3/S23",
            &["R1,C2,S2-3,B3", "R1,C0,M0,S2..3,B3..3,NM", "r1,c0,m1,s3..4,b3..3,nc", "1,3,3,3,4"],
        ),
        ("B2/S34H", &["34/2/2H", "B2/S34H/C2", "R1,C2,S3,4,B2,NH"]),
        ("B1/S0V", &["R1,C0,M1,S1..1,B1..1,NN"]),
        ("B2/S", &["R1,C2,S,B2", "/2/2"]),
        ("B1c2a3q4w/S", &["g2b1c2a3q4ws"]),
        ("B38/S23", &["Pedestrian Life", "pedestrian_life", "PedestrianLifeHistory"]),
        ("B2n3/S23-q", &["LeapLife"]),
        ("B36/S125", &["2x2"]),
        ("B4678/S35678", &["Vote 4/5"]),
        ("B3/S23", &["B3/23", "23/B3", "3/S23", "S23/3", "B3/S2-3", "B3/S2aceikn3"]),
        ("B3/S23", &["LifeHistory", "lifesuper", "B3/S23History", "B2-aceikn3/S23"]),
        ("B2-a/S12", &["b2cekin_s12", "12/2-a", "B2-AS12", "Just Friends", "B2-a/S12Super"]),
        ("B3/S2-i34q", &["tlife", "B3/S4q32-i"]),
        ("B2cin/S", &["B2nic", "B2n2i2c/S"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B4-aceik/S1c7c", &["B4jnqrtwyz/S1-e7-e"]),
        ("B3aceij/S3-aceq", &["B3-knqry/S3ijknry"]),
        ("B2/S34H", &["b2s43h", "34/2H", "B2/S34HHistory"]),
        ("B013/S012V", &["012/013v"]),
        ("B/SV", &["/v"]),
        ("W110", &["w110", "W0110"]),
        ("MAPARYXfg", &["mapARYXfv", "MAPARYXfg==", "MAPARYXfgSuper", "MAPARYXfg==History"]),
        ("MAPASupeg", &["MAPASuper"]),
        ("B3/S23", &["Life", "LIFE", "Conway's Life", " b3 / s23\n", "B3_S23", "B33/S32", "23/3"]),
        ("B36/S23", &["b36s23", "S23/B36", "s23b36", "23/36", "B63/s32", "HighLife", "high-life"]),
        ("B2/S", &["B2", "b2s", "S/B2", "/2", "Seeds"]),
        ("B234/S", &["B234"]),
        ("B/S23", &["S23", "23/"]),
        ("B3678/S34678", &["DayAndNight", "day and night", "Day & Night"]),
        ("B34/S34", &["34 Life", "34/34"]),
        ("B3/S012345678", &["Life without Death"]),
        ("B012345678/S012345678", &["876543210/876543210"]),
    ];
    for (canonical, others) in spellings {
        for text in others.iter().chain([&canonical]) {
            assert_eq!(rule(text).to_string(), canonical, "{text:?}");
        }
    }
    assert_eq!([rule("B3/S23"), Rule::default()], [Rule::LIFE; 2]);
}

#[test]
fn any_counts_survive_a_trip_through_text() {
    let counts = |set: u32| (0..9).filter(|n| set >> n & 1 == 1).collect::<Vec<u8>>();
    for set in 0..512 {
        let (birth, survival) = (counts(set), counts(set * 77 % 512));
        let made = Rule::new(&birth, &survival).unwrap();
        assert_eq!(rule(&made.to_string()), made);
        for n in (0..=16).chain([u8::MAX]) {
            assert_eq!(made.births(n), birth.contains(&n), "{made} {n}");
            assert_eq!(made.survives(n), survival.contains(&n), "{made} {n}");
        }
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let refusals: [(&str, &[&str]); 21] = [
        (
            "Generations",
            &[
                "345/2/4",
                "/2/3",
                "B2/S/C3",
                "g3b2s",
                "12/2-a/3",
                "/2/4H",
                "MAPARYXfg/3",
                "MAPARYXfg/C3",
            ],
        ),
        (
            "Larger than Life",
            &[
                "R5,C0,M1,S34..58,B34..45,NM",
                "R1,C3,S2-3,B3",
                "2,3,3,3,4",
                "R1,C2,S2,B2,NW110101011",
            ],
        ),
        (
            "written like R1",
            &["R1,C2,S2-9,B3", "R1,C2,S3-2,B3", "R1,C2,B3", "R1,C2,M2,S2,B3", "R1,C2,S2,B5,NN"],
        ),
        (
            "name is unknown",
            &["Conway--", "Conway++", "Life-", "_Life", "High--Life", "Life&", "Lfie"],
        ),
        ("rule tables", &["WireWorld", "BriansBrain", "Banks-I", "JvN29"]),
        ("rule tables", &["History", "LifeInvestigator", "Sand", "W", "H"]),
        ("at most 8 neighbours, not 9", &["B39/S23", "B3/S9", "9/3", "B9/S23History"]),
        ("at most 6 neighbours, not 7", &["B27/S34H"]),
        ("at most 4 neighbours, not 5", &["5/1v"]),
        ("a letter is c or e, not 1a", &["B1a/S"]),
        ("one of aceijknqry, not 5z", &["B3/S25-az"]),
        ("no letter, not 8c", &["B8c/S"]),
        ("no letters", &["B2a/S34H", "B2o/S2m34H", "B1e/SV"]),
        ("a minus sign comes once", &["B2-a-c/S", "B2a-c/S"]),
        (
            "such as B3/S23",
            &["23", "B³/S²³", "B3/B3", "B3/S23Investigator", "23B3", "3S23", "B3//S23", "B3/S23/"],
        ),
        ("twice", &["B2a2-c/S", "B22a/S"]),
        ("86, 22 or 6 characters of base64, not 7", &["MAPARYXfhZ", "mapARYXfhZ=="]),
        ("written in base64", &["MAPARYX-g", "MAPARYXfé"]),
        ("even number from 0 to 254", &["W111", "W256", "W99999999999999999999"]),
        ("empty", &["", " \t"]),
        ("suffix", &["B3/S23:T30,20"]),
    ];
    for (cause, texts) in refusals {
        for text in texts {
            let error = text.parse::<Rule>().expect_err(text);
            assert!(matches!(&error, Error::Rule { text: given, .. } if given == text.trim()));
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
    assert!(matches!(Rule::new(&[3], &[2, 200]), Err(Error::Rule { .. })));
}

/// Cells drawn in reading order.
fn cells(picture: &str) -> [[bool; 3]; 3] {
    [0, 1, 2].map(|y| [0, 1, 2].map(|x| picture.as_bytes()[4 * y + x] == b'*'))
}

fn every_case() -> impl Iterator<Item = [[bool; 3]; 3]> {
    (0..512).map(|case| [0, 1, 2].map(|y| [0, 1, 2].map(|x| case >> (3 * y + x) & 1 == 1)))
}

#[test]
fn each_family_looks_at_the_right_cells() {
    let answers = [
        ("B2/SH", "*.. ... ..*", true),
        ("B2/SH", "..* ... *..", false),
        ("B1/SV", "*** ... *.*", true),
        ("B2k/S", "*.. ..* ...", true),
        ("B2k/S", "*.. ... ..*", false),
        ("B/S5i", "... *** ***", true),
        ("B4t/S", "*.. *.* *..", true),
        ("W16", "*.. ... ...", true),
        ("W16", "..* ... ...", false),
        ("W0", "... .*. ...", true),
        // Each copies one cell: of five the first and the last, of seven the first, second and
        // sixth.
        ("MAPAAD//w", ".*. ... ...", true),
        ("MAPAAD//w", "*.* *** ***", false),
        ("MAPVVVVVQ", "... ... .*.", true),
        ("MAPAAAAAAAAAAD//////////w", "... ... .*.", true),
        ("MAPAAAAAP////8AAAAA/////w", "... ... ..*", true),
        ("MAPMzMzMzMzMzMzMzMzMzMzMw", "*.. ... ...", true),
        ("MAPAAAAAAAAAAD//////////w", "*** *** *.*", false),
        // Golly's algorithms for more states start at NW instead.
        ("MAPAAAAAAAAAAD//////////wHistory", "*.. ... ...", true),
        ("MAPAAAAAAAAAAD//////////wSuper", ".** *** ***", false),
        ("MAPAAAAAP////8AAAAA/////w/2", ".*. ... ...", true),
        ("R1,C2,S,B3,N3", ".*. *.. ..*", true),
        ("R1,C2,S,B1,NX", "*** ... ...", false),
        ("R1,C2,S,B1,NX", "**. *.* .*.", true),
    ];
    for (text, picture, lives) in answers {
        assert_eq!(rule(text).lives(cells(picture)), lives, "{text} on {picture}");
    }
}

#[test]
fn hensels_letters_partition_each_count_into_symmetry_classes() {
    let letters = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];
    for count in 1..8 {
        let rules = letters[count.min(8 - count)].chars().map(|c| rule(&format!("B{count}{c}/S")));
        let rules: Vec<_> = rules.collect();
        for cells in every_case() {
            let live = cells.as_flattened().iter().filter(|&&cell| cell).count();
            let births = rules.iter().filter(|rule| rule.lives(cells)).count();
            assert_eq!(births, usize::from(live == count && !cells[1][1]), "{count}: {cells:?}");
            let turned = [0, 1, 2].map(|y| [2, 1, 0].map(|x| cells[x][y]));
            for other in [turned, [cells[2], cells[1], cells[0]]] {
                assert!(rules.iter().all(|rule| rule.lives(other) == rule.lives(cells)));
            }
        }
    }
}

#[test]
fn a_function_gives_the_plainest_spelling() {
    for text in ["B3/S23", "B/S", "B2/S34H", "B013/S4V", "B2-a/S12", "B1e/S", "MAPAAD//w"] {
        assert_eq!(Rule::from_fn(|cells| rule(text).lives(cells)).to_string(), text);
    }
    let copy = Rule::from_fn(|[[_, _, ne], ..]| ne);
    assert_eq!((copy.to_string().len(), rule(&copy.to_string())), ("MAP".len() + 86, copy));
    assert!(every_case().all(|cells| copy.lives(cells) == cells[0][2]));
}

#[test]
fn life_written_as_a_map_keeps_that_notation_unless_rebuilt_from_a_function() {
    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    assert!(rule(map) != Rule::LIFE && rule(map).to_string() == map);
    assert!(matches!(Rule::from_fn(|cells| rule(map).lives(cells)), Rule::LIFE));
    assert!(
        rule(map).is_life_like() && !rule("tlife").is_life_like() && !rule("B2/SH").is_life_like()
    );
}

#[test]
fn births_and_survivals_are_the_counts_that_hold_in_every_arrangement() {
    let counts = |text: &str| {
        let those = |holds: fn(Rule, u8) -> bool| {
            (0..9).filter(|&n| holds(rule(text), n)).collect::<Vec<_>>()
        };
        [those(Rule::births), those(Rule::survives)]
    };
    assert_eq!(counts("B2-a3/S12-k"), [vec![3], vec![1]]);
    assert_eq!(counts("B02/S346H"), [vec![0, 2], vec![3, 4, 6]]);
    assert_eq!(counts("B1/S04V"), [vec![1], vec![0, 4]]);
}

#[test]
fn a_refusal_is_short_and_has_no_control_characters() {
    let message = "\x1b[2Jé".repeat(10_000).parse::<Rule>().unwrap_err().to_string();
    assert!(message.len() < 400 && !message.contains(char::is_control), "{message:?}");
}

#[test]
fn a_suffix_gives_the_grid() {
    let torus = Grid::torus(30, 20).ok();
    assert_eq!(Rule::parse_with_grid("highlife:t30,20"), Ok((rule("B36/S23"), torus)));
    assert_eq!(Rule::parse_with_grid("B3/S23"), Ok((Rule::LIFE, None)));
    assert!(matches!(Rule::parse_with_grid("B3/S23:Q5"), Err(Error::Grid { .. })));
    assert!(matches!(Rule::parse_with_grid("B9/S23:T5"), Err(Error::Rule { .. })));
}

#[test]
fn b0_is_literal_on_a_finite_grid_and_emulated_on_any_other() {
    assert_eq!(Rule::LIFE.with_emulated_b0(), Rule::LIFE);
    let (literal, emulated) = (rule("B0/S"), rule("B0/S").with_emulated_b0());
    assert!(literal.is_literal_b0() && emulated.is_emulated_b0());
    assert_eq!((emulated.to_string().as_str(), emulated.with_literal_b0()), ("B0/S", literal));
    for (grid, rule, population) in
        [(":P3,3", literal, 9), (":P3,3", emulated, 0), (":T3,0", literal, 0), ("", literal, 0)]
    {
        let mut universe = Universe::new(grid.parse().unwrap(), rule).unwrap();
        universe.step(1).unwrap();
        assert_eq!(universe.population(), population, "{grid} {rule:?}");
    }
}
