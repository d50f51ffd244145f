//! The spellings of rules, and the families that are refused.

use bitlife_core::{Error, Grid, Rule};

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn every_spelling_gives_the_canonical_rule() {
    let spellings: [(&str, &[&str]); 9] = [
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
fn other_families_are_refused_by_name() {
    let refusals: [(&str, &[&str]); 10] = [
        ("Hensel", &["B2-a/S12", "B3/S2-i34q", "b2ce3aiys23"]),
        ("Generations", &["345/2/4", "/2/3", "B2/S/C3", "g3b2s"]),
        ("von Neumann", &["B2/S013V", "13/1v"]),
        ("hexagonal", &["B2/S34H", "34/2h"]),
        ("Larger than Life", &["R5,C0,M1,S34..58,B34..45,NM"]),
        ("MAP", &["MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7o"]),
        ("rule tables", &["WireWorld", "BriansBrain", "Banks-I", "JvN29", "23", "B³/S²³"]),
        ("at most 8", &["B39/S23", "B3/S9", "9/3"]),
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
fn only_a_b0_rule_can_be_literal() {
    assert_eq!(Rule::LIFE.with_literal_b0(), Rule::LIFE);
    let (usual, literal) = (rule("B03/S23"), rule("B03/S23").with_literal_b0());
    assert!(literal.is_literal_b0() && !usual.is_literal_b0());
    assert_ne!(literal, usual);
    assert_eq!(literal.to_string(), "B03/S23");
}
