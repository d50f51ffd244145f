//! The exact text of each format.

use std::io::{self, Write};

use bitlife_core::Rect;
use bitlife_io::{Comment, ErrorKind, Format, Reader, Source, Writer};

use crate::model::{GLIDER, Model, Rng, read_with};

#[test]
fn a_glider_is_written_as_each_format_specifies() {
    let model = Model::new("B36/S23:P3,4", GLIDER).moved(-1, -2).at_generation(7);
    let comments = [Comment::Name("G".into()), Comment::Text("a".into())];
    let macrocell = format!(
        "[M2] (bitlife {})\n#R B36/S23:P3,4\n#G 7\n#N G\n#C a\n$$$$$$$.......*$\n$$$$$*$.*$**$\n4 1 2 0 0\n",
        env!("CARGO_PKG_VERSION")
    );
    let cases: [(Format, &[u8]); 8] = [
        (
            Format::Rle,
            b"#CXRLE Pos=-1,-2 Gen=7\n#N G\n#C a\nx = 3, y = 3, rule = B36/S23:P3,4\nbo$2bo$3o!\n",
        ),
        (Format::Plaintext, b"!Name: G\n!a\n.O.\n..O\nOOO\n"),
        (Format::Life105, b"#Life 1.05\n#D Name: G\n#D a\n#R 23/36:P3,4\n#P -1 -2\n.*\n..*\n***\n"),
        (Format::Life106, b"#Life 1.06\n0 -2\n1 -1\n-1 0\n0 0\n1 0\n"),
        (Format::Macrocell, macrocell.as_bytes()),
        (Format::Json, b"[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n"),
        (Format::Csv, b"0,1,0\n0,0,1\n1,1,1\n0,0,0\n"),
        (Format::Pbm, b"P4\n# Name: G\n# a\n3 4\n\x40\x20\xe0\x00"),
    ];
    for (format, expected) in cases {
        let found = model.bytes(Writer::new(format).comments(&comments));
        assert_eq!(found.escape_ascii().to_string(), expected.escape_ascii().to_string());
    }
}

#[test]
fn an_empty_pattern_is_a_header_and_an_end_in_rle() {
    assert_eq!(
        Model::life([]).text(Format::Rle),
        "#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23\n!\n"
    );
}

/// The body of RLE, one cell at a time.
fn reference_rle(model: &Model) -> String {
    let area = model.bounding_box().unwrap();
    let row = |y| {
        let letter = |x| if model.cells.contains(&(y, x)) { 'o' } else { 'b' };
        (area.x..area.right()).map(letter).collect::<String>().trim_end_matches('b').to_owned()
    };
    let letters = (area.y..area.bottom()).map(row).collect::<Vec<_>>().join("$") + "!";
    let mut lines = vec![String::new()];
    for run in letters.as_bytes().chunk_by(|a, b| a == b) {
        let count = if run.len() > 1 { run.len().to_string() } else { String::new() };
        if lines.last().unwrap().len() + count.len() + 1 > 70 {
            lines.push(String::new());
        }
        *lines.last_mut().unwrap() += &format!("{count}{}", char::from(run[0]));
    }
    lines.join("\n") + "\n"
}

#[test]
fn rle_equals_that_of_a_per_cell_encoder() {
    let mut rng = Rng(5);
    for width in [1, 63, 64, 65, 128, 129, 700] {
        for run in [1, 2, 5, 30, 200] {
            let mut cells = rng.soup(Rect::new(-9, -3, width, 12), run);
            cells.push((-9, 20));
            let model = Model::life(cells);
            let text = model.text(Format::Rle);
            assert_eq!(text.splitn(3, '\n').last().unwrap(), reference_rle(&model));
        }
    }
}

#[test]
fn a_comment_cannot_become_cells_or_reach_the_terminal() {
    let model = Model::life(GLIDER);
    let comments = [Comment::Text("a\n9o!\r***\x1b".into()), Comment::Name("é".repeat(9000))];
    for format in [Format::Rle, Format::Plaintext, Format::Life105, Format::Macrocell] {
        let bytes = model.bytes(Writer::new(format).comments(&comments));
        assert!(
            !bytes.contains(&0x1b) && bytes.split(|&b| b == b'\n').all(|line| line.len() < 9000)
        );
        let (back, info) = read_with(&Reader::new(), bytes);
        assert_eq!(back, model);
        let text: String = info.comments.iter().map(Comment::text).collect();
        assert_eq!(text, format!("a9o!***{}", comments[1].text()));
    }
}

#[test]
fn a_repeated_square_is_written_once_in_macrocell() {
    let blocks = (0..32 * 32).map(|n| (n % 32 * 8, n / 32 * 8 + 1));
    let text = Model::life(blocks).text(Format::Macrocell);
    assert!(
        text.ends_with("\n*$\n4 1 1 1 1\n5 2 2 2 2\n6 3 3 3 3\n7 4 4 4 4\n8 5 5 5 5\n9 0 0 0 6\n")
    );
}

#[test]
fn a_huge_empty_area_is_not_written_cell_by_cell() {
    let far_apart = Model::life([(0, 0), (900_000_000, 900_000_000)]);
    let huge_board = Model::new("Life:T1000000,1000000", GLIDER);
    for (model, formats) in [
        (far_apart, &[Format::Plaintext, Format::Json, Format::Csv, Format::Pbm][..]),
        (huge_board, &[Format::Json, Format::Csv, Format::Pbm]),
    ] {
        for &format in formats {
            let mut bytes = Vec::new();
            let error = Writer::new(format).write(&model, &mut bytes).unwrap_err();
            assert!(matches!(error.kind(), ErrorKind::Limit(_)) && bytes.is_empty());
            assert!(Writer::new(format).check(&model).is_err());
        }
    }
}

#[test]
fn a_failed_write_is_reported_with_its_kind() {
    struct Closed;
    impl Write for Closed {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    for (&format, gzip) in Format::ALL.iter().flat_map(|format| [(format, false), (format, true)]) {
        let error = Writer::new(format).gzip(gzip).write(&Model::life(GLIDER), Closed).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Io(e) if e.kind() == io::ErrorKind::BrokenPipe));
    }
}

#[test]
fn names_and_extensions_choose_a_format() {
    for &format in Format::ALL {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
    }
    for (path, format) in [
        ("a.b/c.RLE", Some(Format::Rle)),
        ("a.mc.GZ", Some(Format::Macrocell)),
        ("a.lif", Some(Format::Life106)),
        ("a.blife", Some(Format::Snapshot)),
        ("a.gz", None),
        ("rle", None),
    ] {
        assert_eq!(Format::from_path(path), format, "{path}");
    }
}
