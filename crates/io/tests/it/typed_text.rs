//! What people type and paste: pictures, lists of coordinates, apgcodes and forum posts.

use bitlife_io::{ErrorKind, Format, Reader, Warning};

use crate::model::{GLIDER, Model, read, read_with, refusal};

pub(crate) const PICTURES: &[&str] = &[
    ".#.\n..#\n###\n",
    "#C a note\n  .#\n  ..#\n  ###",
    "-X-\r\n--X\r\nXXX\r\n",
    "_@_\n__@\n@@@\n",
    "0#0\n00#\n###\n",
    "0o0\n00o\nooo\n",
    ".$.\n..$\n$$$\n",
    ".1.\n..1\n111\n",
    "bob\nbbo\nooo\n",
    "□■□\n□□■\n■■■\n",
    "⬜\u{fe0f}⬛⬜\n⬜⬜⬛\u{fe0f}\n⬛⬛⬛\n",
    " █ \n  █\n███\n",
    "   O\n    O\n  OOO\n",
    "\u{a0}#\n\u{a0}\u{a0}#\n###\n",
    ". * .\n. . *\n* * *\n",
    " · ● · \n · · ● \n ● ● ● \n",
    ".\tX\t.\n.\t.\tX\nX\tX\tX\n",
    "```text\n.#.\n..#\n###\n```\nWhy does it move?",
];

/// A glider in the top left of 4 columns and 5 rows.
pub(crate) const BOARDS: &[&str] = &[
    "5 4\n.*..\n..*.\n***.\n....\n....\n",
    "! a note\n\n4x5\r\n\r\n-#--\r\n--#-\r\n###-\r\n----\r\n----\r\n\r\n",
    "Generation 0:\n4, 5\n. O . .\n. . O .\nO O O .\n. . . .\n. . . .",
    "5 4\n0100\n0010\n1110\n0000\n0000\n",
    "5 4\n0 1 0 0\n0 0 1 0\n1 1 1 0\n0 0 0 0\n0 0 0 0\n",
    "5\n4\n-X--\n--X-\nXXX-\n----\n----\n",
    "4\n5\n0,1,0,0\n0,0,1,0\n1,1,1,0\n0,0,0,0\n0,0,0,0\n",
    "5 4\n #\n  #\n###\n\n\n",
];

/// Lists of a glider's cells, each with its number of warnings.
pub(crate) const LISTS: &[(&str, usize)] = &[
    ("x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n", 0),
    ("\"Row\";\"Col\"\r\n0;1\r\n1;2\r\n2;0\r\n2;1\r\n2;2\r\n;\r\n", 0),
    ("y\tx\n0\t1\n1\t2\n2\t0\n2\t1\n2\t2\n2\t2", 0),
    ("# row col\n0.0e+00 1.0e+00\n1. 2.\n2 0\n2 1\n2 2\n", 0),
    ("Generation 3\n,x,y\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2\n", 1),
    ("[(np.int64(1), np.int64(0)), Cell(2, 1), Cell(0, 2), (1, 2), (2, np.int32(2))]", 1),
    ("1 0\n2 1\n\n0 2 # a\n1 2\n2 2\n", 1),
    ("[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]", 1),
    ("[\n [\n  1,\n  0\n ],\n [2,1],[0,2],[1,2],[2,2],\n]", 1),
    ("cells = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}", 1),
    ("(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)\n", 1),
    ("array([[1, 0],\n [2, 1],\n [0, 2],\n [1, 2],\n [2, 2]], dtype=int32)", 1),
    ("[1 0; 2 1; 0 2\n1 2\n2 2]", 1),
    (r#"[["row","col"],[0,1],[1,2],[2,0],[2,1],[2,2]]"#, 0),
    (r#"{"cells": [{"x":1,"y":0},{"y":1,"x":2},{"x":0,"y":2},{"x":1,"y":2},{"x":2,"y":2}]}"#, 0),
];

pub(crate) const PASTED: &[&str] = &[
    "[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n[/code]\n",
    "[CODE]\n#r 23/3\nbo$2bo$3o![/CODE] Nice!",
    "```\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o\r\n```\r\n",
    "```bo$2bo$3o!```",
    "Code: Select all\n\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "CODE: SELECT ALL x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
    "\u{a0}x\u{a0}=\u{a0}3,\u{a0}y\u{a0}=\u{a0}3,\u{a0}rule\u{a0}=\u{a0}B3/S23\u{a0}\nbo$2\u{a0}bo$3o!\n",
    "x = 3, y = 3, rule = B3 / S23 b o$ 2bo$\n3o!",
    "x = 3, y = 3 bo$2bo$3o!",
    "x = 3, y = 3, rule = B3/S23 bo\n$2bo$3o!",
];

#[test]
fn a_picture_in_any_two_characters_is_the_same_glider() {
    for text in PICTURES {
        let (model, info) = read_with(&Reader::new(), text);
        assert_eq!(
            (model, info.format, info.warnings),
            (Model::life(GLIDER), Format::Plaintext, vec![]),
            "{text}"
        );
    }
}

#[test]
fn rows_that_start_like_comments_are_cells_wherever_they_come() {
    assert_eq!(read("##.\n#.#\n"), Model::life([(0, 0), (1, 0), (0, 1), (2, 1)]));
    assert_eq!(read("#00\n#0#\n"), Model::life([(0, 0), (0, 1), (2, 1)]));
    assert_eq!(read("##\n##"), Model::life([(0, 0), (1, 0), (0, 1), (1, 1)]));
    assert_eq!(read("..\n".repeat(30_000) + "#.\n.#"), Model::life([(0, 30_000), (1, 30_001)]));
    assert_eq!(read_with(&Reader::new().alive('!'), "!.\n.!").0, Model::life([(0, 0), (1, 1)]));
}

#[test]
fn a_line_of_hashes_is_a_comment_unless_the_picture_uses_hashes() {
    for (top, picture) in
        [("#\n", ".O.\n..O\nOOO"), ("# A\n####\n", "0 1 0\n0 0 0"), ("#----\n", "x = 1, y = 1\no!")]
    {
        assert_eq!(read([top, picture].concat()), read(picture), "{top}");
    }
    for text in [
        "# Glider\n#\n.#.\n..#\n###",
        "#\n\n.#.\n..#\n###",
        "######\n# A\n######\n#..\n.##",
        "# A\n#\n0 0\n0 0",
    ] {
        assert!(matches!(refusal(text).kind(), ErrorKind::Ambiguous { .. }), "{text}");
    }
    assert_eq!(read("# A\n##\n.."), Model::life([(0, 0), (1, 0)]));
    assert_eq!(read("#\n.#"), Model::life([(0, 0), (1, 1)]));
}

#[test]
fn an_unclear_live_character_must_be_named() {
    for (dead, alive) in [('P', 'Q'), ('.', '0'), ('o', 'O'), ('#', 'O'), (' ', '□'), ('-', '□')]
    {
        let text = PICTURES[0]
            .chars()
            .map(|c| {
                if c == '.' {
                    dead
                } else if c == '#' {
                    alive
                } else {
                    c
                }
            })
            .collect::<String>();
        assert!(matches!(refusal(&text).kind(), ErrorKind::WhichIsAlive { .. }), "{text}");
        assert_eq!(read_with(&Reader::new().alive(alive), &text).0, Model::life(GLIDER), "{text}");
    }
    assert_eq!(read_with(&Reader::new().alive('0'), "101\n110\n000").0, Model::life(GLIDER));
}

#[test]
fn a_size_tells_whether_spaces_are_cells() {
    assert_eq!(read("1 3\n* *\n"), Model::new("Life:P3,1", [(-1, 0), (1, 0)]));
    assert_eq!(read("1 3\n* * *\n"), Model::new("Life:P3,1", [(-1, 0), (0, 0), (1, 0)]));
}

#[test]
fn a_size_line_makes_a_board_with_dead_edges() {
    for text in BOARDS {
        let (model, info) = read_with(&Reader::new(), text);
        assert_eq!(
            (model, info.format, info.warnings),
            (Model::new("Life:P4,5", GLIDER).moved(-2, -2), Format::Board, vec![]),
            "{text}"
        );
    }
    let kata = "Generation 3:\n2 3\n.*.\n*..\n";
    assert_eq!(read(kata).text(Format::Board), kata);
}

#[test]
fn a_picture_as_large_as_the_size_is_the_whole_board() {
    for text in [
        ".*......\n..*.....\n***.....\n........\n\n",
        "!a\n\n.O\n..O\nOOO\n........",
        " #\n  #\n###\n        \n",
    ] {
        assert_eq!(
            read_with(&Reader::new().size(8, 4), text).0,
            Model::new("Life:T8,4", GLIDER).moved(-4, -2),
            "{text}"
        );
        for reader in [Reader::new().size(8, 6), Reader::new().size(8, 4).center(true)] {
            assert_eq!(read_with(&reader, text).0.cells, Model::life(GLIDER).moved(-1, -1).cells);
        }
    }
}

#[test]
fn a_list_of_coordinates_is_the_same_glider_in_every_notation() {
    for &(text, warnings) in LISTS {
        let (model, info) = read_with(&Reader::new(), text);
        assert_eq!(
            (model, info.format, info.warnings.len()),
            (Model::life(GLIDER), Format::Coordinates, warnings),
            "{text}"
        );
    }
    let long: String = (0..9000).map(|n| format!("[{n},-{n}],")).collect();
    assert_eq!(read(format!("[{long}]")), Model::life((0..9000).map(|n| (n, -n))));
}

#[test]
fn two_columns_of_0_and_1_are_a_matrix_unless_they_are_named() {
    let matrix = Model::new("Life:P2,2", [(0, -1), (-1, 0)]);
    for text in ["0,1\n1,0", "[[0,1],[1,0]]", "a,b\n0,1\n1,0", "Look\n```\n0 1\n1 0\n```"] {
        assert_eq!(read(text), matrix, "{text}");
    }
    for text in ["x,y\n0,1\n1,0", "# x y\n0 1\n1 0", "{(0, 1), (1, 0)}"] {
        assert_eq!(read(text), Model::life([(0, 1), (1, 0)]), "{text}");
    }
}

#[test]
fn rle_is_read_as_it_was_pasted() {
    for text in PASTED {
        let (model, info) = read_with(&Reader::new(), text);
        assert_eq!(
            (model, info.comments, info.warnings),
            (Model::life(GLIDER), vec![], vec![]),
            "{text}"
        );
    }
    let (model, info) =
        read_with(&Reader::new(), "Hi all,\nlook: [code]bo$2bo$3o![/code] and [code]o![/code]");
    assert!(
        model == Model::life(GLIDER)
            && matches!(
                info.warnings[..],
                [Warning::TitleRow { line: 1, .. }, Warning::MorePatterns]
            )
    );
    assert_eq!(read("x = 1, y = 1, rule = B2/S:T30, 20 o!"), Model::new("B2/S:T30,20", [(0, 0)]));
    assert_eq!(read("x = 1, y = 1, rule = B2/S\n#r 23/3\no!"), Model::new("B2/S", [(0, 0)]));
    for title in ["Small ship", "Glider", "v2"] {
        assert_eq!(read(format!("#R {title}\nx = 1, y = 1\no!")), Model::life([(0, 0)]));
    }
}

#[test]
fn of_several_patterns_the_first_is_read_with_a_warning() {
    for (first, more) in [
        (&b"#N a\nx = 3, y = 1\n3o!\n"[..], &b"\n#N b\nx = 1, y = 1\no!"[..]),
        (b"3o!", b" 2o$2o!"),
        (b"P1 2 1 1 0\n", b"P1 1 1 1"),
        (b"P4 2 1 \x80", b"P4 1 1 \x80"),
        (b"xs4_33\n", b"xq4_153"),
    ] {
        let ((alone, own), (model, info)) =
            (read_with(&Reader::new(), first), read_with(&Reader::new(), [first, more].concat()));
        assert_eq!(
            (model, info.comments, info.warnings),
            (alone, own.comments, vec![Warning::MorePatterns])
        );
    }
    assert_eq!(read("P1 2 1 1 0\nthe end"), read("P1 2 1 1 0"));
}

#[test]
fn blank_rows_that_do_not_cut_a_table_into_equal_blocks_are_skipped() {
    assert_eq!(read("0,1\n\n1,0\n\n1,1\n\n"), read("0,1\n1,0\n1,1"));
    assert_eq!(read("0\n1\n\n1\n\n1\n0\n"), read("0\n1\n1\n1\n0"));
}

#[test]
fn an_apgcode_has_strips_of_five_rows_and_runs_of_empty_columns() {
    assert_eq!(read("xq4_153\n"), Model::life([(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)]));
    assert_eq!(read("xs5_1w1x1yz1zz0g"), Model::life([(0, 0), (3, 0), (7, 0), (47, 0), (1, 14)]));
}

#[test]
fn a_mistake_in_typed_text_is_named() {
    for (text, message) in [
        (".#.\n.x#\n", "line 2, column 2: expected a dead cell (.) or a live one (#), found \"x\""),
        (".#.\n#x#\n", "line 2, column 2"),
        (". O\n.O\n", "a row has a space"),
        (".X\n .X\n", "indented unevenly"),
        ("5 9\n.*.\n*..\n", "given as 5 by 9, but the picture has 2 rows of 3 cells"),
        ("2 3\n.*.\n*.\n", "2 rows of 2 to 3 cells"),
        ("2 3\n.*.\n*x.\n", "line 3, column 2"),
        ("x,y\n1,2\n3\n", "line 3, column 1: expected the two coordinates"),
        ("5,7\n-3,0\n1.5,2\n", "\"1.5\" is not a whole number"),
        ("x,y\n1,2\n1,,2\n", "the coordinate \"\""),
        ("x,y\n1,2\n1,000\n", "not a whole number"),
        ("[[5,7],[8,9],[1,2,3]]", "two coordinates"),
        ("[[5,7],[8,9]", "truncated"),
        ("a = [(5,7),(8,9)]\nb = [(1,2)]", "more brackets"),
        ("{(5,7): True, (8,9): False}", "expected a row"),
        (r#"{"x":[1,2],"y":[5,6]}"#, "no cells"),
        ("x = 3, y = 33o$2bo$bo!", "a space or a new line"),
        ("x,y\n5,7\n#N/A,3\n8,9", "line 3, column 1: the coordinate \"#N/A"),
        ("x,y\n#REF!,3\n8,9", "#REF!"),
        ("#DIV/0!,3\n5,7\n8,9", "line 1, column 1: this row has \"#DIV/0!"),
        ("#r WireWorld\nx = 1, y = 1\no!", "WireWorld"),
        ("#R B39/S23\nx = 1, y = 1\no!", "B39/S23"),
        ("xs4_3", "promises 4 live cells, but has 2"),
        ("xp2_7y", "a count after y"),
        ("xp2_7A", "lower-case"),
        ("P1 2 1 1 0 1", "more than"),
    ] {
        let found = refusal(text).to_string();
        assert!(found.contains(message), "{text:?}: {found}");
    }
}
