//! Bad input is refused with its location and its cause.

use std::io::{self, Read};

use bitlife_core::{Engine, Options, Topology};
use bitlife_io::{B0, ErrorKind, Reader};

use crate::model::{Model, gzipped, refusal, utf16};

/// A square of side 2^`level` in which every cell is alive.
pub(crate) fn full_tree(level: u32) -> String {
    let branches = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n{}\n{}", "********$".repeat(8), branches.collect::<String>())
}

#[test]
fn an_error_gives_its_line_and_column() {
    for (text, place, cause) in [
        ("x = 3, y = 3\r\nbo$\r\n2bz$3o!", (3, 3), "found \"z\""),
        ("x = 3, y = 3\nbo$2\u{200b}bo!", (2, 5), "U+200B"),
        ("x = 3, y = 3\nBO$2BO$3O!", (2, 1), "lower-case"),
        ("x = 3, y = 3\no0b!", (2, 2), "count is 0"),
        ("x = 3, y = 3\nbo$2", (2, 5), "truncated"),
        ("x = 3, y = 3\n", (2, 1), "truncated"),
        ("x = 1, y = 1\n99999999999999999999o!", (2, 19), "limit"),
        ("x = three, y = 3\no!", (1, 5), "the width"),
        ("x = 1, y = 1, rul = B2/S\no!", (1, 15), "x, y or rule"),
        ("x = 1, y = 1, rule = B39/S23\no!", (1, 22), "B39/S23"),
        ("x = 1, y = 1, rule = WireWorld\nABC!", (1, 22), "WireWorld"),
        ("x = 1, y = 1, rule = B3/S23:Q5\no!", (1, 22), "Q5"),
        ("x = 3, y = 1, rule = LifeHistory\nAFA!", (2, 2), "boundary"),
        ("x = 3, y = 1, rule = B2/S34HSuper\nAFA!", (2, 2), "boundary"),
        ("x = 3, y = 1, rule = B2-a/S12History\nAGA!", (2, 2), "no state 7"),
        ("x = 3, y = 1, rule = LifeSuper\nApBA!", (2, 3), "no state 26"),
        ("#N a\n#CXRLE Pos=1\no!", (2, 1), "position"),
        ("#CXRLE Gen=18446744073709551616\no!", (1, 1), "generation"),
        ("x = 9, y = 1, rule = B3/S23:T8,8\n9o!", (2, 3), "(4, -4) is outside"),
        ("!a\n.O\n.X\n", (3, 2), "found \"X\""),
        ("#.#\n.O.\n", (1, 1), "found \"#\""),
        ("O O.\n", (1, 2), "space"),
        (" O\n  O\nOOO.\n", (2, 3), "indented"),
        ("#Life 1.05\n#P 1\n*\n", (2, 1), "position"),
        ("#Life 1.05\n*\n#R 23/36\n", (3, 1), "rule changes"),
        ("#Life 1.06\n1 2\n3\n", (3, 2), "end of the line"),
        ("#Life 1.06\n1 2 3\n", (2, 5), "found \"3\""),
        ("#Life 1.06\n1.5 2\n", (2, 2), "found \".\""),
        ("#Life 1.06\n0 0\n4611686018427387904 0\n1 1\n", (3, 1), ""),
        ("[M2]\n*********$\n", (2, 9), "8 x 8"),
        ("[M2]\n*$\n4 1 2 0 0\n", (3, 1), "before it is defined"),
        ("[M2]\n*$\n5 1 0 0 0\n", (3, 1), "level 3"),
        ("[M2]\n1 0 2 0 0\n", (2, 1), "state 2"),
        ("[M2]\n*$\n4 1 0", (3, 6), "truncated"),
        ("[M2]\n5000 0 0 0 0\n", (2, 1), "limit"),
        ("P1\n2 2\n0 1 2 0\n", (3, 5), "0 or 1"),
        ("P1\n2 2\n0 1 1", (3, 6), "truncated"),
        ("Glider\nx = 3, y = 3\nbo$2bo$3o!", (1, 1), "title \"Glider\""),
        ("Two cells\n#Life 1.06\n0 1\n1 1\n", (1, 1), "title"),
        ("Dear reader,\nhello.\n", (1, 1), "not a pattern"),
    ] {
        let error = refusal(text);
        let location = error.location().map(|location| (location.line, location.column));
        assert_eq!(location, Some(place), "{text:?}: {error}");
        assert!(error.to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn an_error_in_the_settings_has_no_location() {
    for text in ["bo$2bo$3o!", ".O\n..O\nOOO\n", "#Life 1.06\n0 0\n", "#Life 1.05\n#P 0 0\n*\n"] {
        for (reader, cause) in [
            (Reader::new().topology(Topology::Torus), "needs a size"),
            (Reader::new().topology(Topology::Sphere).size(8, 9), "must be equal"),
            (Reader::new().rule("B0/S".parse().unwrap()).b0(B0::Literal), "literal B0"),
        ] {
            let error = reader.load(text.as_bytes(), &Options::new()).unwrap_err();
            assert!(error.to_string().contains(cause), "{text:?}: {error}");
            assert_eq!(error.location(), None, "{text:?}: {error}");
        }
    }
}

#[test]
fn other_files_are_refused_rather_than_read_as_empty() {
    let zipped = gzipped("x = 3, y = 3\nbo$2bo$3o!");
    let mut damaged = zipped.clone();
    damaged[zipped.len() - 6] ^= 1;
    let cases: &[(&[u8], &str)] = &[
        (b"", "empty"),
        (b" \n\r\n", "empty"),
        (b"#N Glider\n#C a\n", "empty but for comments"),
        (b"\n<!DOCTYPE html><b>bob</b>", "HTML"),
        (b"#Life 1.07\n", "1.07"),
        (b"PK\x03\x04", "zip"),
        (b"\x89PNG\r\n\x1a\n", "an image"),
        (b"#MCell 4.00\n#L 3A", "MCell"),
        (b"x\0 \0=\0 \x003\0", "saved as UTF-8"),
        (b"\x7fELF\x02\0\0\0", "binary"),
        (b"\xff\xfe\0\0o\0\0\0", "saved as UTF-8"),
        (b"P4\n64 64\n\xff", "truncated"),
        (b"P4\n2000000000 2000000000\n\xff", "truncated"),
        (b"P4\n8 1\n\xff\xff", "more than"),
        (b"[M2]\n*$\n4 1 0 0 0\n**$\n", "truncated"),
        (&zipped[..zipped.len() - 1], "truncated"),
        (&zipped[..15], "truncated"),
        (&damaged, "gzip data is damaged"),
        (&utf16("\u{feff}x = 3, y = 1\n3o!", u16::to_le_bytes)[..31], "U+FFFD"),
    ];
    for (bytes, cause) in cases {
        let message = refusal(bytes).to_string();
        assert!(message.contains(cause), "{:?}: {message}", String::from_utf8_lossy(bytes));
    }
}

#[test]
fn a_few_bytes_that_stand_for_too_many_cells_are_refused_unexpanded() {
    assert!(matches!(refusal("4000000000000000000o!").kind(), ErrorKind::Limit(_)));
    let load =
        |text: String, engine| Reader::new().load(text.as_bytes(), &Options::new().engine(engine));
    for level in [40, 4000] {
        assert!(matches!(
            load(full_tree(level), Engine::Sparse).unwrap_err().kind(),
            ErrorKind::Limit(_)
        ));
    }
    assert!(
        load(full_tree(4000), Engine::Auto)
            .unwrap_err()
            .to_string()
            .contains("limit of the coordinates")
    );
    let mut sink = Model::life([]);
    let error = Reader::new().max_memory(1 << 20).stream(full_tree(12).as_bytes(), &mut sink);
    assert!(error.unwrap_err().to_string().contains("about 7 MiB"));
    assert!(sink.cells.is_empty());
}

/// Repeats its text without end.
struct Endless(&'static [u8], usize);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (&self.0[self.1..]).read(buffer)?;
        self.1 = (self.1 + length) % self.0.len();
        Ok(length)
    }
}

#[test]
fn endless_comments_titles_and_values_meet_a_limit() {
    for (start, repeated, cause) in [
        ("#C ", "aaaaaaaaaaaaaaaa", "limit of 1048576 bytes"),
        ("", "#C a\n", "262144 lines"),
        ("o!\n", "a\n", "262144 lines"),
        ("x = 1, y = 1, rule = B", "3333333333333333", "limit"),
        ("[[", "1111111111111111", "limit of 256 bytes"),
        ("", "title\n", "not a pattern"),
        ("", "\0\0\0\0\0\0\0\0", "binary"),
    ] {
        let input = start.as_bytes().chain(Endless(repeated.as_bytes(), 0));
        let error = Reader::new().stream(input, &mut Model::life([])).unwrap_err();
        assert!(error.to_string().contains(cause), "{start:?}: {error}");
    }
}

#[test]
fn too_many_titles_and_comments_that_outgrow_the_memory_name_their_limits() {
    assert!(refusal("title\n".repeat(17) + "0,1,0").to_string().contains("limit of 16 rows"));
    let text = "#C a\n".repeat(20_000) + "o!";
    let error = Reader::new().max_memory(1 << 21).stream(text.as_bytes(), &mut Model::life([]));
    assert!(error.unwrap_err().to_string().contains("comments pass the memory limit"));
}

#[test]
fn a_failed_read_is_not_taken_for_the_end() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("bad sector"))
        }
    }
    for start in ["", "x = 3, y = 3\nbo$2bo", "[[0,1", "0,1\n"] {
        let error = Reader::new().stream(start.as_bytes().chain(Failing), &mut Model::life([]));
        assert_eq!(error.unwrap_err().to_string(), "bad sector");
    }
}

#[test]
fn a_message_holds_no_control_characters() {
    let message = refusal("x = 1, y = 1, rule = \x1b[2J\no!").to_string();
    assert!(message.contains("[2J") && !message.contains(char::is_control), "{message:?}");
}
