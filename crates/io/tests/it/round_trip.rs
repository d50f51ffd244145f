//! A written file reads back the same, except for exactly the losses that the writer reports.

use bitlife_core::{COORDINATE_LIMIT, Engine, Grid, Options, Rect, Rule, Soup, Universe};
use bitlife_io::{Comment, Format, Loss, Reader, Source, Writer};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::model::{Model, Rng, read, read_with};

const RULES: &[&str] = &["B3/S23", "B36/S23", "B2/S", "B/S", "B013/S123", "B012345678/S012345678"];
const GRIDS: &[&str] = &["", "", ":PW,H", ":TW,H", ":TW+1,H", ":KW,H*", ":CW,H", ":T0,H", ":PW,0"];

prop_compose! {
    fn models()(
        rule in select(RULES),
        grid in select(GRIDS),
        width in select(&[2_u64, 7, 8, 9, 63, 64, 65, 127, 128, 129, 200, 1100][..]),
        height in select(&[2_u64, 3, 7, 8, 9, 17, 66][..]),
        run in select(&[1_usize, 2, 2, 9, 70, 2000][..]),
        corner in (-200_i64..200, -200_i64..200),
        generation in select(&[0, 1, u64::MAX][..]),
        seed: u64,
    ) -> Model {
        let height = if width > 200 { height.min(3) } else { height };
        let suffix = grid.replace('W', &width.to_string()).replace('H', &height.to_string());
        let (x, y) = if grid.is_empty() { corner } else { (-(width as i64 / 2), -(height as i64 / 2)) };
        let cells = Rng(seed).soup(Rect::new(x, y, width, height), run);
        Model::new(&format!("{rule}{suffix}"), cells).at_generation(generation)
    }
}

fn comments() -> Vec<Comment> {
    let texts = ["a café, 100% <b>", "", "  indented", "x = 1, y = 1", "#P 3 4", "R 23/36"];
    let mut comments = vec![Comment::Name("Thing".into()), Comment::Author("Somebody".into())];
    comments.extend(texts.map(|text| Comment::Text(text.into())));
    comments
}

fn from_corner(model: &Model) -> Model {
    let corner = model.bounding_box().unwrap_or(Rect::new(0, 0, 0, 0));
    model.clone().moved(-corner.x, -corner.y)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_format_keeps_all_but_its_stated_losses(model in models(), gzip in prop::bool::weighted(0.2)) {
        let comments = comments();
        for &format in Format::ALL {
            let writer = Writer::new(format).gzip(gzip).comments(&comments);
            let (back, info) = read_with(&Reader::new(), model.bytes(writer));
            prop_assert_eq!((info.format, info.gzip, info.warnings), (format, gzip, vec![]));
            prop_assert_eq!(from_corner(&back).cells, from_corner(&model).cells, "{}", format);
            let lost = [
                (Loss::Rule, back.header.rule != model.header.rule),
                (Loss::Topology, back.header.grid != model.header.grid),
                (Loss::Position, back.cells != model.cells),
                (Loss::Generation, back.header.generation != model.header.generation),
                (Loss::Comments, info.comments != comments),
            ];
            let lost: Vec<_> = lost.into_iter().filter(|pair| pair.1).map(|pair| pair.0).collect();
            prop_assert_eq!(writer.losses(&model), lost, "{}", format);
        }
    }

    #[test]
    fn a_universe_reads_and_writes_as_the_model_does(mut model in models()) {
        // The sparse engine has no literal B0.
        model.header.rule = model.header.rule.with_emulated_b0();
        for engine in [Engine::Auto, Engine::Sparse] {
            let options = Options::new().engine(engine);
            let text = model.text(Format::Rle);
            let (universe, _) = Reader::new().load(text.as_bytes(), &options).unwrap();
            prop_assert!(universe.live_cells().map(|(x, y)| (y, x)).eq(model.cells.iter().copied()));
            for &format in Format::ALL {
                let mut bytes = Vec::new();
                Writer::new(format).write(&universe, &mut bytes).unwrap();
                prop_assert!(bytes == model.bytes(Writer::new(format)), "{} on {}", format, engine);
            }
        }
    }
}

#[test]
fn the_corners_of_the_plane_survive() {
    let (least, most) = (-COORDINATE_LIMIT, COORDINATE_LIMIT - 1);
    let model = Model::life([(least, least), (most, least), (0, 0), (least, most), (most, most)]);
    for format in
        [Format::Rle, Format::Life105, Format::Life106, Format::Macrocell, Format::Snapshot]
    {
        let bytes = model.bytes(Writer::new(format));
        assert_eq!(read(&bytes), model, "{format}");
        let (universe, _) = Reader::new().load(&bytes[..], &Options::new()).unwrap();
        let mut again = Vec::new();
        Writer::new(format).write(&universe, &mut again).unwrap();
        // A tree lists its nodes in another order than rows do.
        assert!(again == bytes || format == Format::Macrocell && read(&again) == model, "{format}");
    }
}

#[test]
fn a_rule_of_every_family_keeps_its_spelling_in_every_format_that_has_one() {
    let long = format!("MAP{}g", &"R/+b3".repeat(17));
    for rule in ["B2-a/S12", "B02/S34H", "B13/S012V", "W110", "MAP/+/+/w", &long] {
        for grid in ["", ":K200*+1,199"] {
            let model = Model::new(&format!("{rule}{grid}"), [(0, 0), (2, 1)]);
            for format in [Format::Rle, Format::Life105, Format::Macrocell, Format::Snapshot] {
                let back = read(model.bytes(Writer::new(format)));
                assert_eq!(
                    (back.header.rule.to_string(), &back),
                    (rule.into(), &model),
                    "{format}"
                );
            }
        }
    }
}

#[test]
fn an_empty_pattern_survives() {
    for &format in Format::ALL {
        assert!(read(Model::life([]).bytes(Writer::new(format))).cells.is_empty(), "{format}");
    }
}

#[test]
fn rows_longer_than_every_buffer_survive() {
    let mut universe = Universe::new(Grid::bounded(1_100_003, 2).unwrap(), Rule::LIFE).unwrap();
    universe.fill(Soup::new(1)).unwrap();
    for format in [Format::Rle, Format::Json, Format::Csv, Format::Pbm, Format::Snapshot] {
        let mut bytes = Vec::new();
        Writer::new(format).write(&universe, &mut bytes).unwrap();
        let (back, _) = Reader::new().load(&bytes[..], &Options::new()).unwrap();
        assert_eq!((back.grid(), back.digest()), (universe.grid(), universe.digest()), "{format}");
    }
}

#[test]
fn comments_at_their_limits_can_be_written_and_read_again() {
    let long = format!("#C {}\n", "e".repeat(8002)).repeat(2000);
    let text = long + &"#abc\n".repeat(257_735) + &"#C\n".repeat(409) + "x = 1, y = 1\no!";
    let load = |bytes: &[u8]| Reader::new().load(bytes, &Options::new());
    let (universe, info) = load(text.as_bytes()).unwrap();
    assert!(load(format!("#C\n{text}").as_bytes()).is_err());
    for format in [Format::Rle, Format::Snapshot] {
        let mut bytes = Vec::new();
        Writer::new(format).comments(&info.comments).write(&universe, &mut bytes).unwrap();
        assert_eq!(load(&bytes).unwrap().0, universe, "{format}");
    }
}

#[test]
fn every_format_with_a_rule_keeps_the_way_in_which_b0_is_applied() {
    let mut model = Model::new("B03/S23:T8,8", [(0, 0)]);
    for rule in [model.header.rule.with_literal_b0(), model.header.rule.with_emulated_b0()] {
        model.header.rule = rule;
        for format in [Format::Rle, Format::Life105, Format::Macrocell, Format::Snapshot] {
            let (back, info) = read_with(&Reader::new(), model.bytes(Writer::new(format)));
            assert_eq!((&back, info.comments), (&model, vec![]), "{format}");
        }
    }
}

#[test]
fn a_released_snapshot_keeps_its_emulated_b0() {
    let mut expected = Model::new("B03/S23:T8,8", [(0, 0)]);
    expected.header.rule = expected.header.rule.with_emulated_b0();
    assert_eq!(read(include_bytes!("../fixtures/v1-emulated-b0.blife")), expected);
}
