//! The `serde` feature. Programs store these forms, so they never change.

use std::fmt::Debug;

use bitlife_core::{Engine, Grid, Options, Rect, Rule, Soup, Universe};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[track_caller]
fn assert_stored_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T, json: &str) {
    assert_eq!(serde_json::to_string(value).unwrap(), json);
    assert_eq!(&serde_json::from_str::<T>(json).unwrap(), value);
}

#[test]
fn every_type_has_its_form_and_comes_back_from_it() {
    assert_stored_as(&"HighLife".parse::<Rule>().unwrap(), r#""B36/S23""#);
    let b0 = "B03/S23".parse::<Rule>().unwrap();
    assert_stored_as(&b0, r#""B03/S23 literal""#);
    assert_stored_as(&b0.with_emulated_b0(), r#""B03/S23""#);
    assert_stored_as(&[Grid::INFINITE, ":K30*+1,20".parse().unwrap()], r#"["",":K30*+1,20"]"#);
    assert_stored_as(&Rect::new(-1, 2, 3, 4), r#"{"x":-1,"y":2,"width":3,"height":4}"#);
    assert_stored_as(&Soup::new(7).with_density(0.3).unwrap(), r#"{"seed":7,"density":0.3}"#);
    for (engine, cells) in [
        (Engine::Sparse, r#"{"spans":[[0,1,[7]]]}"#),
        (
            Engine::HashLife,
            r#"{"nodes":[{"leaf":7},{"branch":[4,[1,0,0,0]]},{"branch":[5,[2,0,0,0]]},{"branch":[6,[3,0,0,0]]},{"branch":[7,[0,0,0,4]]}]}"#,
        ),
    ] {
        let mut row =
            Universe::with_options(Grid::INFINITE, Rule::LIFE, &Options::new().engine(engine))
                .unwrap();
        row.fill_rect(Rect::new(0, 1, 3, 1)).unwrap();
        row.set_generation(9);
        let json = format!(r#"{{"rule":"B3/S23","grid":"","generation":9,"cells":{cells}}}"#);
        assert_stored_as(&row, &json);
        assert_eq!(serde_json::from_str::<Universe>(&json).unwrap().generation(), 9);
    }
}

#[test]
fn an_invalid_record_is_refused_with_its_cause() {
    for (rule, grid, cells, cause) in [
        ("B9", "", r#"{"spans":[]}"#, "cannot use the rule"),
        ("B3/S23", ":S3,4", r#"{"spans":[]}"#, "sphere"),
        ("B3/S23", ":T4,4", r#"{"spans":[[0,0,[255]]]}"#, "outside the grid"),
        ("B3/S23", "", r#"{"spans":[[9223372036854775807,0,[0,1]]]}"#, "outside the grid"),
        ("B3/S23", "", r#"{"nodes":[{"branch":[9,[1,0,0,0]]}]}"#, "node 1"),
        ("B3/S23", ":T4,4", r#"{"nodes":[]}"#, "infinite plane"),
    ] {
        let json = format!(r#"{{"rule":"{rule}","grid":"{grid}","generation":0,"cells":{cells}}}"#);
        assert!(
            serde_json::from_str::<Universe>(&json).unwrap_err().to_string().contains(cause),
            "{json}"
        );
    }
    assert!(serde_json::from_str::<Soup>(r#"{"seed":0,"density":2}"#).is_err());
}
