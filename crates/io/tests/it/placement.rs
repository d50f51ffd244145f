//! Where cells land, with and without overrides.

use bitlife_core::{Rect, Topology};
use bitlife_io::{ErrorKind, Format, Reader, Warning, Writer};

use crate::model::{GLIDER, Model, Rng, read, read_with, try_read};

fn glider(rule: &str, x: i64, y: i64) -> Model {
    Model::new(rule, GLIDER).moved(x, y)
}

#[test]
fn a_pattern_without_a_position_is_placed_as_golly_places_it() {
    for (size, grid, x, y) in [
        ("x = 3, y = 3", "", 0, 0),
        ("x = 3, y = 3", ":T70,9", -1, -1),
        ("x = 8, y = 4", ":P8,9", -4, -2),
        ("x = 0, y = 0", ":T70,9", -35, -4),
        ("x = 3, y = 10", ":T70,9", -35, -4),
        ("x = 3, y = 3", ":T0,9", -1, -1),
        ("x = 0, y = 3", ":T0,9", 0, -4),
    ] {
        let text = format!("{size}, rule = B3/S23{grid}\nbo$2bo$3o!");
        assert_eq!(read(&text), glider(&format!("Life{grid}"), x, y), "{text}");
    }
}

#[test]
fn a_size_puts_a_pattern_without_a_position_in_the_middle() {
    for text in
        ["x = 3, y = 3\nbo$2bo$3o!", "bo$2bo$3o!", "x = 99, y = 3\nbo$2bo$3o!", ".O\n..O\nOOO"]
    {
        assert_eq!(read_with(&Reader::new().size(10, 7), text).0, glider("Life:T10,7", -1, -1));
    }
}

#[test]
fn a_position_is_kept_unless_the_cells_are_centred() {
    let text = "#CXRLE Pos=20,-9\nbo$2bo$3o!";
    assert_eq!(read_with(&Reader::new().size(64, 64), text).0, glider("Life:T64,64", 20, -9));
    assert_eq!(
        read_with(&Reader::new().size(3, 3).center(true), text).0,
        glider("Life:T3,3", -1, -1)
    );
    assert_eq!(read_with(&Reader::new().center(true), text).0, glider("Life", -1, -1));
}

#[test]
fn overrides_change_only_their_own_part() {
    let new = Reader::new;
    for (reader, file, expected) in [
        (new().rule("B2/S".parse().unwrap()), "Life:P9,8", "B2/S:P9,8"),
        (new().rule("B2/S".parse().unwrap()), "B2-a/S12:T9,8", "B2/S:T9,8"),
        (new().grid("T5".parse().unwrap()), "B36/S23:P9,8", "B36/S23:T5,5"),
        (new().size(20, 30), "Life:P9,8", "Life:P20,30"),
        (new().size(20, 30), "Life:K9,8*", "Life:K20,30*"),
        (new().size(20, 30), "Life:T9+2,8", "Life:T20+2,30"),
        (new().size(20, 20), "Life:S9", "Life:S20"),
        (new().size(20, 30).topology(Topology::Cross), "Life", "Life:C20,30"),
        (new().topology(Topology::Torus), "Life:P9,8", "Life:T9,8"),
        (new().topology(Topology::Bounded), "Life:T0,8", "Life:P0,8"),
        (new().topology(Topology::Infinite), "Life:T9,8", "Life"),
    ] {
        let (model, _) =
            read_with(&reader, format!("#CXRLE Pos=0,0\nx = 1, y = 1, rule = {file}\no!"));
        assert_eq!(model, Model::new(expected, [(0, 0)]), "{reader:?}");
    }
}

#[test]
fn a_finite_topology_needs_a_size() {
    let error = try_read(&Reader::new().topology(Topology::Torus), "3o!").unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::NeedsSize(Topology::Torus)));
}

#[test]
fn a_matrix_stays_in_the_middle_of_any_grid() {
    let text = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]";
    assert_eq!(read_with(&Reader::new().size(9, 9), text).0, glider("Life:P9,9", -1, -2));
    let plane = Reader::new().topology(Topology::Infinite);
    assert_eq!(read_with(&plane, text).0, glider("Life", -1, -2));
}

#[test]
fn cells_off_the_grid_are_an_error_or_are_clipped_and_counted() {
    for run in [2, 1500] {
        let model = Model::new("Life:P2100,7", Rng(7).soup(Rect::new(-1050, -3, 2100, 7), run));
        let (reader, inside) = (Reader::new().size(131, 4), Rect::new(-65, -2, 131, 4));
        let mut expected = Model::new("Life:P131,4", []);
        expected.cells =
            model.cells.iter().copied().filter(|&(y, x)| inside.contains(x, y)).collect();
        for &format in Format::ALL
            .iter()
            .filter(|&&format| ![Format::Plaintext, Format::Coordinates].contains(&format))
        {
            let (bytes, reader) =
                (model.bytes(Writer::new(format)), reader.clone().topology(Topology::Bounded));
            let error = reader.stream(&bytes[..], &mut Model::life([])).unwrap_err();
            let &ErrorKind::Outside { x, y, .. } = error.kind() else { panic!("{error}") };
            assert!(model.cells.contains(&(y, x)) && !inside.contains(x, y), "{format}: {error}");

            let (clipped, info) = read_with(&reader.clip(true), &bytes);
            assert_eq!(clipped, expected, "{format}");
            let [Warning::Clipped { cells, .. }] = info.warnings[..] else { panic!("{info:?}") };
            assert_eq!(cells as usize, model.cells.len() - expected.cells.len(), "{format}");
        }
    }
}

#[test]
fn clipping_does_not_expand_what_it_drops() {
    let reader = Reader::new().size(4, 1).clip(true);
    let row = Model::new("Life:T4,1", (-2..2).map(|x| (x, 0)));
    assert_eq!(read_with(&reader, "#CXRLE Pos=-9,0\n4000000000000000000o!").0, row);
    assert_eq!(read_with(&reader, "4000000000000000000o!").0, row);
    assert_eq!(read_with(&reader, crate::errors::full_tree(90)).0, row);
}

#[test]
fn a_sink_gets_only_its_window() {
    let model = Model::new("Life:T200,9", Rng(3).soup(Rect::new(-100, -4, 200, 9), 2));
    let window = Rect::new(-70, -1, 135, 3);
    let wanted: Vec<_> = model.cells.iter().filter(|&&(y, x)| window.contains(x, y)).collect();
    for &format in Format::ALL
        .iter()
        .filter(|&&format| ![Format::Plaintext, Format::Coordinates].contains(&format))
    {
        let mut part = Model { window, ..Model::life([]) };
        Reader::new().stream(&model.bytes(Writer::new(format))[..], &mut part).unwrap();
        assert_eq!(part.cells.iter().collect::<Vec<_>>(), wanted, "{format}");
    }
}
