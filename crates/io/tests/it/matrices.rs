//! Matrices as programs and spreadsheets save them.

use bitlife_io::{Format, Reader};

use crate::model::{GLIDER, Model, read, read_with, refusal};

pub(crate) const BRACKETED: &[&str] = &[
    "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
    "[\n  [0, 1, 0],\n  [0, 0, 1], // a\n  [1, 1, 1,],\n  [\n0,\n0,\n0\n],\n]\n",
    "[[false,true,false],[False,False,True],[TRUE,true,1.0],[0,\"0\",'0']]",
    "[[0 1 0]\n [0 0\n  1]\n [1 1 1]\n [0 0 0]]\n",
    "array([[0., 1., 0.],\n  [0., 0., 1.],\n  [1., 1., 1.],\n  [0., 0., 0.]], dtype=float32)",
    "x = [[0,1,0],[0,0,1],[1,1,1],[0,0,0]];\n",
    "{\n \"board\": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n}",
    "int[][] board = {{0,1,0},{0,0,1},{1,1,1},{0,0,0}};",
    "((0, 1, 0), (0, 0, 1), (1, 1, 1), (0, 0, 0))",
    "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n[0, 0, 0]\n",
    "[0 1 0; 0 0 1;\n 1 1 1\n 0 0 0]",
];

pub(crate) const TABLES: &[&str] = &[
    "0,1,0\n0,0,1\n1,1,1\n0,0,0",
    "# a\n\n0, 1, 0,\r\n\r\n0, 0, 1, # b\r\n,,,\r\n1,\t1, 1\r\n0,0,0\r\n\r\n",
    "0;1;0\n0;0;1\n1;1;1\n0;0;0\n",
    "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0\n0,0;0,0;0,0\n",
    "0\t1\t0\n0\t0\t1\n1\t1\t1\n0\t0\t0\t\n",
    "|0|1|0|\n|0|0|1|\n|1|1|1|\n|0|0|0|\n",
    ",,,\n,0,1,0\n,0,0,1\n,1,1,1\n,0,0,0\n",
    "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n\"0\",\"0\",\"0\"\n",
    "False  True False\nFalse False  True\n True  True  True\nFalse False False\n",
    "0.0e+00 1.000e+00 -0\n0 0 +1\n1 1 1\n0 0 0\n",
    " 010\n\n 001 \n 111\n 000\n",
];

/// Each text, its number of title lines, and whether it has an index column.
pub(crate) const TITLED: &[(&str, usize, bool)] = &[
    ("a,b,c\n0,1,0\n0,0,1\n1,1,1\n0,0,0\n", 1, false),
    ("Generation 1\n\nsep=;\n0;1;0\n0;0;1\n1;1;1\n0;0;0\n", 2, false),
    ("My board\n0 1 0\n0 0 1\n1 1 1\n0 0 0\n", 1, false),
    ("My board\t\t\n\t\t\n0\t1\t0\n0\t0\t1\n1\t1\t1\n0\t0\t0\n", 1, false),
    ("\"a\" \"b\" \"c\"\n\"1\" 0 1 0\n\"2\" 0 0 1\n\"3\" 1 1 1\n\"4\" 0 0 0\n", 1, true),
    ("0.0 1e0 2.0\n0 1 0\n0 0 1\n1 1 1\n0 0 0\n", 1, false),
    ("My board [draft]\n010\n001\n111\n000\n", 1, false),
    ("0,1,2\n0,1,0\n0,0,1\n1,1,1\n0,0,0\n", 1, false),
    (",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n3,0,0,0\n", 1, true),
    ("\t0\t1\t2\n0\t0\t1\t0\n1\t0\t0\t1\n2\t1\t1\t1\n3\t0\t0\t0\n", 1, true),
    ("   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1\n3  0  0  0\n", 1, true),
    ("\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1\n\"4\",0,0,0\n", 1, true),
    ("row,a,b,c\nw,0,1,0\nx,0,0,1\ny,1,1,1\nz,0,0,0\n", 1, true),
];

fn board() -> Model {
    Model::new("Life:P3,4", GLIDER).moved(-1, -2)
}

#[test]
fn every_notation_gives_the_same_board() {
    for (format, texts) in [(Format::Json, BRACKETED), (Format::Csv, TABLES)] {
        for text in texts {
            let (model, info) = read_with(&Reader::new(), text);
            assert_eq!((model, info.format, info.warnings), (board(), format, vec![]), "{text}");
        }
    }
}

#[test]
fn titles_and_an_index_are_skipped_with_a_warning_each() {
    for &(text, titles, indexed) in TITLED {
        let (model, info) = read_with(&Reader::new(), text);
        assert_eq!(
            (model, info.warnings.len()),
            (board(), titles + usize::from(indexed)),
            "{text}"
        );
    }
}

#[test]
fn a_header_longer_than_the_look_ahead_is_skipped() {
    let names: Vec<_> = (0..20_000).map(|n| format!("c{n}")).collect();
    let text = format!("{}\n{1}1\n{1}0\n", names.join(","), "0,".repeat(19_999));
    assert_eq!(read(text), Model::new("Life:P20000,2", [(9_999, -1)]));
}

#[test]
fn other_members_and_text_beside_a_matrix_get_a_warning() {
    for text in
        [r#"{"by": "me", "board": [[1]]}"#, r#"{"board": [[1]], "by": "me"}"#, "[[1]] by me"]
    {
        let (_, info) = read_with(&Reader::new(), text);
        assert_eq!(info.warnings[0].to_string(), "ignored the text beside the cells on line 1");
    }
}

#[test]
fn a_single_row_column_or_cell_is_a_matrix() {
    for text in ["[[1]]", "[1]", "1"] {
        assert_eq!(read(text), Model::new("Life:P1,1", [(0, 0)]));
    }
    assert_eq!(read("0\n1\n"), Model::new("Life:P1,2", [(0, 0)]));
    assert_eq!(read("0,1\n"), Model::new("Life:P2,1", [(0, 0)]));
}

#[test]
fn an_invalid_matrix_is_refused_with_its_cause() {
    for (text, message) in [
        ("[[0,1,0],\n[0,1],\n[1,1,1]]", "line 2, column 5: row 2 has 2 cells, but row 1 has 3"),
        ("[[0,1,0],\n[0,2,0]]", "line 2, column 4: value 2 of row 2 is \"2\", not 0 or 1"),
        ("[[0,,1]]", "value 2 of row 1 is \"\", not 0 or 1; it is empty"),
        ("[[0,null]]", "\"null\""),
        ("[[0 0 ... 1]]", "leaves cells out"),
        ("[[[0,1]]]", "more than two dimensions"),
        ("[[0,1],[1", "truncated"),
        ("[[0,1],[1,0]", "truncated"),
        ("[[0,1]]\n[[1,0]]", "follow the cells"),
        ("[[0,1]],[1,0]]", "follow the cells"),
        ("[]", "the matrix is empty"),
        ("[[],[]]", "the matrix is empty"),
        ("0,1\n0,1,1\n", "line 2, column 6: row 2 has 3 cells"),
        ("0,,1\n", "value 2 of row 1 is \"\", not 0 or 1; it is empty"),
        (",,1\n,1,\n0,,\n", "empty value"),
        ("1\n 1\n  1\n", "write dead cells as 0"),
        ("1\t\t1\n1\t\t0\n", "is empty"),
        ("O,1,0\n0,0,1\n", "line 1, column 1: value 1 of row 1 is \"O\""),
        ("0,x,0\n0,0,1\n", "value 2 of row 1 is \"x\""),
        ("01x\n001\n", "not 0 or 1"),
        ("010\n0x1\n", "line 2, column 2: expected 0 or 1"),
        ("0,0,1\n1,0,1\n2,1,1\n", "index"),
        ("0,1\n1,0\nTotal,1\n", "footer"),
        ("4,1\n1,1,0\n", "the size is given as 4 by 1"),
        ("#DIV/0!,1\n0,1\n", "line 1, column 1: this row has \"#DIV/0!\""),
        ("0,1\n#N/A,1\n", "value 1 of row 2"),
        ("0,#REF!\n1,#REF!\n", "value 2 of row 1"),
        (",a,b\n0,1,0\n0,0,1\n1,1,1\n", "remove the header"),
        ("0,0.5\n", "\"0.5\""),
    ] {
        let found = refusal(text).to_string();
        assert!(found.contains(message), "{text:?}: {found}");
    }
}
