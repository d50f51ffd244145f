//! A text is read only if one format fits. Otherwise the error lists the formats that do.

use bitlife_core::{Grid, Topology};
use bitlife_io::{B0, ErrorKind, Format, Reader, Warning, Writer};

use crate::model::{GLIDER, Model, read, read_with, refusal, try_read};

/// A glider in the top left of 4 columns and 5 rows.
pub(crate) const SHEETS: &[&str] = &[
    ",1,,\r\n,,1,\r\n1,1,1,\r\n,,,\r\n,,,\r\n",
    "\t1\t\t\n\t\t1\t\n1\t1\t1\t\n\t\t\t\n\t\t\t",
    ";x;;\n;;X;\nx;x;x;\n;;;\n;;;\n\n",
    ",#,,\n,,#\n#,#,#\n,\n,\n",
    "\"\",\"■\",\"\",\"\"\n,, ■ ,\n■,■,■,\n,,,\n,,,\n",
    "My board\n,TRUE,,\n,,1.0,\n1,1,1,\n,,,\n,,,\n",
    ",0,1,2,3\n0,,1.0,,\n1,,,1.0,\n2,1.0,1.0,1.0,\n3,,,,\n4,,,,\n",
];

/// The same board.
pub(crate) const OBJECTS: &[&str] = &[
    r#"["0100", "0010", "1110", "0000", "0000"]"#,
    r#"{"grid": [".\u25a0..", "..\u25a0.", "\u25a0\u25a0\u25a0.", "....", "...."]}"#,
    "[' #  ', '  # ', '### ', '    ', '    ']",
    r#"{"width": 4, "height": 5, "cells": [[1,0],[2,1],[0,2],[1,2],[2,2]]}"#,
    r#"{"a": {"tags": ["]"], "d": [[0,1,0,0],[0,0,1,0],[1,1,1,0],[0,0,0,0],[0,0,0,0]]}, "c": null}"#,
];

pub(crate) const GREYMAPS: &[&[u8]] = &[
    b"P5\n4 5\n255\n\0\xff\0\0\0\0\xff\0\xff\xff\xff\0\0\0\0\0\0\0\0\0",
    b"P5 4 5 # a\n1 \0\x01\0\0\0\0\x01\0\x01\x01\x01\0\0\0\0\0\0\0\0\0",
    b"P2\r\n4 5\r\n15\r\n0 15 0 0\r\n0 0 15 0\r\n15 15 15 0 0 0 0 0 0 0 0 0\r\n",
];

fn board() -> Model {
    Model::new("Life:P4,5", GLIDER).moved(-2, -2)
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let found = refusal(text).to_string();
        assert!(found.contains(message), "{text:?}: {found}");
    }
}

#[test]
fn sheets_objects_and_greymaps_are_the_same_board() {
    let texts = SHEETS.iter().chain(OBJECTS).map(|text| text.as_bytes());
    for bytes in texts.chain(GREYMAPS.iter().copied()) {
        assert_eq!(read(bytes), board(), "{}", String::from_utf8_lossy(bytes));
    }
    assert_eq!(read(b"P5 2 1 256 \x01\0\0\0"), Model::new("Life:P2,1", [(-1, 0)]));
    assert_eq!(read(",\n,1\n,\n"), Model::new("Life:P2,3", [(0, 0)]));
    assert_eq!(read("1\t1\n\t\n1\t1\n").header.grid, Grid::bounded(2, 3).unwrap());
}

#[test]
fn an_ambiguous_text_lists_its_formats_and_is_read_once_one_is_named() {
    use Format::{Coordinates, Csv, Plaintext, Rle};
    let life = |cells: &[(i64, i64)]| Model::life(cells.iter().copied());
    for (text, cause, readings) in [
        (
            "1,2\n1,1\n0,1\n",
            "more than one way",
            vec![
                (Coordinates, life(&[(1, 2), (1, 1), (0, 1)])),
                (Csv, Model::new("Life:P2,2", [(-1, -1), (0, -1), (0, 0)])),
            ],
        ),
        (
            "2 2\n0 1\n0 0\n",
            "more than one way",
            vec![
                (Coordinates, life(&[(2, 2), (0, 1), (0, 0)])),
                (Csv, Model::new("Life:P2,2", [(0, -1)])),
            ],
        ),
        ("6 9\n8 3\n3 4\n", "size", vec![(Coordinates, life(&[(6, 9), (8, 3), (3, 4)]))]),
        ("6 6\n6 1\n", "size", vec![(Coordinates, life(&[(6, 6), (6, 1)]))]),
        ("i,j\n5,7\n", "which column", vec![(Coordinates, life(&[(5, 7)]))]),
        ("x,y,alive\n5,7,0\n", "dead", vec![(Coordinates, life(&[(5, 7)]))]),
        ("x,y,isAlive\n5,7,no\n", "dead", vec![(Coordinates, life(&[(5, 7)]))]),
        ("gen,x,y\n0,5,7\n1,5,8", "generation", vec![(Coordinates, life(&[(5, 7), (5, 8)]))]),
        ("x y\n1 5 7\n", "index", vec![(Coordinates, life(&[(1, 5)]))]),
        ("9 9\n1 0\n-1 -1\n", "size", vec![(Coordinates, life(&[(9, 9), (1, 0), (-1, -1)]))]),
        (
            "x,y,z\n0,1,0\n",
            "more than one way",
            vec![(Coordinates, life(&[(0, 1)])), (Csv, Model::new("Life:P3,1", [(0, 0)]))],
        ),
        ("Tub\n***\n*", "underline", vec![(Plaintext, life(&[(0, 0), (1, 0), (2, 0), (0, 1)]))]),
        ("0\n1\n\n0\n0\n", "boards", vec![(Csv, Model::new("Life:P1,4", [(0, -1)]))]),
        ("0,1\n0,0\n,\n0,0\n0,0", "boards", vec![(Csv, Model::new("Life:P2,4", [(0, -2)]))]),
        ("x,\n\n,x\n", "empty line", vec![(Csv, Model::new("Life:P2,3", [(-1, -1), (0, 1)]))]),
        ("* * *\n", "spaces", vec![(Plaintext, life(&[(0, 0), (2, 0), (4, 0)]))]),
        ("# A\n#\n.#\n", "row or a comment", vec![(Plaintext, life(&[(0, 0), (1, 1)]))]),
        ("boy\n", "not a pattern", vec![(Rle, life(&[(1, 0), (2, 0)]))]),
    ] {
        let error = refusal(text);
        let ErrorKind::Ambiguous { formats, .. } = error.kind() else {
            panic!("{text:?}: {error}")
        };
        assert!(error.to_string().contains(cause), "{text:?}: {error}");
        assert!(
            formats.iter().eq(readings.iter().map(|reading| &reading.0)),
            "{text:?}: {formats:?}"
        );
        for (format, model) in readings {
            assert_eq!(read_with(&Reader::new().format(format), text).0, model, "{text:?}");
        }
    }
}

#[test]
fn a_named_format_reads_its_own_files_and_refuses_other_text() {
    for &format in Format::ALL {
        let (bytes, reader) = (board().bytes(Writer::new(format)), Reader::new().format(format));
        assert_eq!(read_with(&reader, &bytes), read_with(&Reader::new(), &bytes), "{format}");
        assert!(try_read(&reader, "what is this?\n").is_err(), "{format}");
    }
}

#[test]
fn a_digit_above_1_is_alive_only_if_the_caller_says_so() {
    for text in ["404\n", "0 2 0\n0 0 2\n", ".2\n22\n", r#"["02"]"#] {
        assert!(matches!(refusal(text).kind(), ErrorKind::WhichIsAlive { .. }), "{text}");
    }
    let two = Reader::new().alive('2');
    assert_eq!(read_with(&two, "0 2 0\n0 0 2\n2 2 2\n").0, Model::life(GLIDER));
    for (reader, text) in
        [(&two, "0,2,0"), (&two, "[[0,2,0]]"), (&Reader::new().alive('0'), "1,0,1")]
    {
        assert_eq!(read_with(reader, text).0, Model::new("Life:P3,1", [(0, 0)]), "{text}");
    }
    assert!(try_read(&two, "0,2,1").is_err());
}

#[test]
fn a_list_counts_from_the_corner_of_a_finite_board_unless_a_coordinate_is_negative() {
    let reader = Reader::new().size(9, 6);
    let cells = |text: &str| read_with(&reader, text).0;
    assert_eq!(cells("x,y\n0,0\n8,5"), Model::new("Life:T9,6", [(-4, -3), (4, 2)]));
    assert_eq!(cells("[(0, 0), (8, 5)]"), cells("x,y\n0,0\n8,5"));
    let late = format!("x,y\n{}0,-1", "0,0\n".repeat(20_000));
    assert_eq!(cells(&late), Model::new("Life:T9,6", [(0, 0), (0, -1)]));
    assert_eq!(cells("#Life 1.06\n0 0"), Model::new("Life:T9,6", [(0, 0)]));
    assert_eq!(cells("x,y\n0,0\n8,5").text(Format::Coordinates), "x,y\n0,0\n8,5\n");
    let error = try_read(&reader, "x,y\n0,0\n9,5\n1,1").unwrap_err().to_string();
    assert!(error.starts_with("line 3") && error.contains("(9, 5)"), "{error}");
}

#[test]
fn only_the_columns_that_are_named_as_coordinates_count() {
    for text in [
        "x,y,note\n5,7,seen\n",
        "id;note;Y;X;age\n3;\"a; b\";7;5;9\n",
        "x,y\n5,7,seen; or\tnot\n",
        "   x  y\n0  5  7\n",
        "colour,x,y\n#ff0000,5,7\n",
        "row,col\n(7, 5)\n",
        "# (row, col)\n[[7, 5]]\n",
        "# (row, col)\n7.000 5.000\n",
        "# x y age\n5 7 9\n",
        r#"[{"id": 3, "y": 7, "x": 5, "note": "a, b"}]"#,
    ] {
        assert_eq!(read(text), Model::life([(5, 7)]), "{text}");
    }
}

#[test]
fn a_rule_in_an_object_or_a_title_is_used() {
    for text in [
        r#"{"rule": "B2\/S", "cells": [[1]]}"#,
        "{'cells': [[1]],\n 'Rule': 'Seeds'}",
        "Rule: B2/S\n1\n",
        "rule: Seeds\n1\n",
        "Rule: /2\n```\n1\n```",
        "A cell in B2/S.\n1\n",
        "Under B2/S\n[[1]]\n",
    ] {
        assert_eq!(read(text), Model::new("B2/S:P1,1", [(0, 0)]), "{text}");
    }
    assert_eq!(read(r#"{"cells": [[1]], "rule": "B2/S:T1,1"}"#), Model::new("B2/S:T1,1", [(0, 0)]));
    let wrapped = r#"{"wrap": true, "cells": [[1]]}"#;
    assert_eq!(
        read_with(&Reader::new().topology(Topology::Torus), wrapped).0,
        Model::new("Life:T1,1", [(0, 0)])
    );
    assert_refused(&[
        (wrapped, "\"wrap\" has no standard meaning"),
        (r#"{"birth": [3, 6], "cells": [[1]]}"#, "\"birth\""),
        (r#"{"B": [3, 6], "cells": [[1]]}"#, "\"b\""),
        (r#"{"birthRules": "36", "cells": [[1]]}"#, "birthrules"),
        (r#"{"columns": ["y", "x"], "data": [[0, 5]]}"#, "as CSV"),
        (r#"{"rule": 30, "cells": [[1]]}"#, "\"rule\" has no"),
        (r#"{"rule": "B9/S", "cells": [[1]]}"#, "B9/S"),
        ("{}", "no cells"),
        (r#"{"size": [1, 1], "name": "a"}"#, "no cells"),
        (r#"{"before": [[1]], "after": [[0]]}"#, "more than one list"),
        (r#"{"width": 2, "height": 2, "cells": [0, 1, 1, 0]}"#, "2 by 2"),
        (r#"{"cells": [[1]]"#, "truncated"),
    ]);
}

#[test]
fn a_title_is_skipped_but_a_row_with_a_mistake_is_not() {
    for title in
        ["Glider\n", "Tub\n", "LWSS\n", "Round 0, with 5 alive\n", "# a\nThe glider\n\nby nobody\n"]
    {
        let (model, info) = read_with(&Reader::new(), format!("{title}-+-\n--+\n+++\n"));
        assert_eq!(model, Model::life(GLIDER));
        assert!(matches!(info.warnings[0], Warning::TitleRow { .. }));
    }
    assert_refused(&[
        ("#.x\n.#.\n.##\n", "line 1, column 3"),
        ("x.#\n.#.\n.##\n", "line 1, column 1"),
        (".#.\n#.x\n.##\n", "line 2, column 3"),
        ("bxo\nbbo\nooo\n", "line 1, column 2"),
        ("x01\n001\n", "line 1"),
        ("a,b,1\n0,0,1\n", "line 1"),
        ("None,3\n5,7\n8,9\n", "line 1"),
        (",x,y\n,x,\nx,,\n", "line"),
        ("x,y\nn/a,20\n12,21\n", "line 2, column 1: the coordinate \"n/a\""),
        ("2 3\n0 1 0\n0 0 1\n3\n", "line 4"),
        (",1,\n1,,x\n", "line 2, column 4"),
        (",NaN,,\n,,1,\n", "line 1"),
        ("[[1],[]]", "empty"),
        ("..O.. <- top\n..O..\n", "line 1"),
        (".O0.x\n..O..\nOOO..\n", "line 1"),
        ("O1O\n001\n111\n", "line 1"),
        ("0l0\n001\n111\n", "line 1"),
        ("x\n,x\nx,x,x\n", "line 1"),
        ("Glider\n======\n.O....\n..O...\nOOO...", "line 2"),
        ("np.array([[0, 1]]).T", "calls follow"),
        ("Notes\n=====\n", "not a pattern"),
    ]);
}

#[test]
fn column_letters_are_not_taken_for_x_and_y() {
    let letters: Vec<_> = ('A'..='Z').map(String::from).collect();
    let text = format!("{}\n1{}\n", letters.join(","), ",0".repeat(25));
    assert_eq!(read(text), Model::new("Life:P26,1", [(-13, 0)]));
}

#[test]
fn the_first_live_cell_may_come_after_many_blank_rows() {
    for (blank, mark) in [(" ", "*"), (" ", "#"), (",", "x"), ("\t", "1")] {
        let text = format!("{}\n", blank.repeat(399)).repeat(200) + blank + mark + blank;
        assert_eq!(read(text).cells.len(), 1, "{mark}");
    }
}

#[test]
fn a_flattened_board_needs_its_size() {
    for text in ["c1,c2,c3,c4,c5,c6\n0,1,0,0,0,1\n", ",0,1,2,3,4,5\n0,0,1,0,0,0,1\n"] {
        for reader in [Reader::new(), Reader::new().size(9, 9)] {
            let error = try_read(&reader, text).unwrap_err();
            assert!(matches!(error.kind(), ErrorKind::Flattened { cells: 6, .. }), "{error}");
        }
        assert_eq!(
            read_with(&Reader::new().size(3, 2), text).0,
            Model::new("Life:P3,2", [(0, -1), (1, 0)])
        );
        assert!(try_read(&Reader::new().size(3, 2), format!("{text}0,0,0,0,0,0\n")).is_err());
    }
}

#[test]
fn rle_that_is_cut_short_anywhere_is_refused() {
    let text = "x = 4, y = 3\nbo$2bo$2obo!";
    for end in text.find('\n').unwrap()..text.len() - 1 {
        assert!(matches!(refusal(&text[..end]).kind(), ErrorKind::Truncated(_)), "{end}");
    }
    assert_eq!(read(&text[..text.len() - 1]), read(text));
    assert_eq!(read("x = 3, y = 2\n3o$o\n"), read("3o$o!"));
    assert_refused(&[("x = 3, y = 3\nbo$2bo$\n", "row 2 of 3")]);
}

#[test]
fn a_grey_pixel_is_named() {
    for bytes in [&b"P5 2 2 255 \0\0\x80\xff"[..], b"P2 2 2 255 0 0 128 255"] {
        assert!(refusal(bytes).to_string().contains("pixel 1 of row 2 is the grey 128"));
    }
    assert_refused(&[
        ("P5 2 2 1 \0", "truncated"),
        ("P2 1 1 0 0", "highest value"),
        ("P6 1 1 1 ", "PGM"),
    ]);
}

#[test]
fn b0_is_literal_on_a_finite_board_unless_the_file_is_gollys() {
    let reader = Reader::new().rule("B0/S".parse().unwrap());
    let is_literal =
        |reader: Reader, text: &str| read_with(&reader, text).0.header.rule.is_literal_b0();
    let golly = ["o!", "#Life 1.06\n0 0", "#Life 1.05\n*", "[M2]\n"];
    for text in ["[[1]]", "1", ".O", "x,y\n0,0", "P1 1 1 1", "xs4_33"].into_iter().chain(golly) {
        let finite = reader.clone().size(8, 8);
        assert_eq!(is_literal(finite.clone(), text), !golly.contains(&text), "{text}");
        assert!(
            is_literal(finite.clone().b0(B0::Literal), text)
                && !is_literal(finite.b0(B0::Emulated), text)
        );
        assert!(!is_literal(reader.clone().topology(Topology::Infinite), text), "{text}");
    }
}

#[test]
fn a_grid_and_another_topology_contradict_each_other() {
    let reader = Reader::new().grid(Grid::torus(8, 8).unwrap()).topology(Topology::Bounded);
    assert!(try_read(&reader, "o!").unwrap_err().to_string().contains("contradicts"));
}
