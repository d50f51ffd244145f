//! Pattern files with the variations that occur in practice.

use bitlife_io::{Comment, Format, Reader, Writer};

use crate::model::{GLIDER, Model, gzipped, read, read_with, utf16};

pub(crate) const GLIDERS: &[(Format, &str)] = &[
    (Format::Rle, "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
    (Format::Rle, "X=3,Y=3,RULE=b3/s23\nbo$2bo$3o"),
    (Format::Rle, "bo$2bo$3o!"),
    (Format::Rle, "\n\n#C a\n\n x = 0, y = 0\n\n bo$\n\n#C b\n 2bo $ 3o !\nand 3 more $\n"),
    (Format::Rle, "x = 1, y = 1, rule = Life\n.A$2.x$2yo4$!"),
    (Format::Rle, "x = 3, y = 3, rule = 23/3, h = 0, v = 0\nbo$2\nbo$3\no!"),
    (Format::Rle, "x = 3, y = 3, rule = LifeHistory\nBAB$BDC$AEA!"),
    (Format::Rle, "x = 3, y = 3, rule = B3/S23Super\nXGH$2NpA$Wp\nAI!"),
    (Format::Rle, "#R -5 -7\n#P 1 1\n#r WireWorld\nx = 3, y = 3, rule = B3/S23,\nbo$2bo$3o!"),
    (Format::Rle, "#CXRLE Pos=-2,-1\n$3bo$4bo$2b3o!"),
    (Format::Plaintext, "!Name: Glider\n.O\n..O\nOOO\n"),
    (Format::Plaintext, ".o. \n..o\t\nooo\n\n\n"),
    (Format::Plaintext, "  ! a\n  .*\n  ! b\n  ..*\n  ***\x1a"),
    (Format::Life105, "#Life 1.05\n#D a\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n"),
    (Format::Life105, "#LIFE 1.05\n#R 23/3\n#P\n.*\n\n..*\n***"),
    (Format::Life105, "#P 0 0\n.*\n..*\n***\n"),
    (Format::Life106, "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n"),
    (Format::Life106, "#life 1.06\n#D a\n 2\t+2\n\n1, 2\n-0 2\n2 1\n1 0\n2 2"),
    (Format::Macrocell, "[M2] (a)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n"),
    (Format::Macrocell, "[M2]\n$$$.....*$......*$....***$\n"),
    (
        Format::Macrocell,
        "[M2]\n#R LifeHistory\n1 2 0 4 3\n1 0 0 1 5\n1 1 0 1 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5\n",
    ),
];

#[test]
fn a_glider_is_read_however_it_is_spelt_and_saved() {
    for &(format, text) in GLIDERS {
        let saved = [
            text.as_bytes().to_vec(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', "\r\r\n").into(),
            format!("\u{feff}{text}").into(),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            gzipped(text),
            [gzipped(&text[..4]), gzipped(&text[4..])].concat(),
            gzipped(utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
        ];
        for bytes in saved {
            let (model, info) = read_with(&Reader::new(), &bytes);
            assert_eq!(model, Model::life(GLIDER), "{text:?}");
            assert_eq!((info.format, info.warnings), (format, vec![]), "{text:?}");
        }
    }
}

#[test]
fn rle_runs_of_every_length_and_offset_are_exact() {
    for gap in [1, 2, 9, 10, 62, 63, 64, 65, 127, 128, 1023, 1024, 1025] {
        for length in [1, 9, 10, 62, 63, 64, 65, 128, 129, 1023, 1024, 1088, 1089] {
            let cells = (gap..gap + length).map(|x| (x, 0)).chain([(gap + length + 1, 0)]);
            assert_eq!(read(format!("{gap}b{length}obo!")), Model::life(cells));
        }
    }
}

#[test]
fn a_line_may_break_inside_a_count() {
    assert_eq!(read("x = 0, y = 0\n1\n2\r\n3bo1\n0$o!"), Model::life([(123, 0), (0, 10)]));
}

#[test]
fn rule_grid_position_and_generation_are_read() {
    let expected = Model::new("B36/S23:T30+5,20", [(-7, 4)]).at_generation(1_000);
    for text in [
        "#CXRLE Pos=-7,4 Gen=1000\nx = 1, y = 1, rule = B36/S23:T30+5,20\no!",
        "#N a\n#cxrle gen = 1,000 pos = -7, 4\n#r 23/36:t30+5,20\no!",
        "[M2]\n#R B36/S23:T30+5,20\n#G 1000\n$$$.*$\n4 0 0 1 0\n",
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn a_rule_of_any_family_may_follow_its_tag_without_a_space() {
    let lines = [("#rW110", "W110"), ("#rMAPARYXfg", "MAPARYXfg"), ("#Rb36s23", "B36/S23")];
    for (line, rule) in lines.into_iter().chain([("#Rs", "B3/S23"), ("#R2D2", "B3/S23")]) {
        assert_eq!(
            read(format!("{line}\nx = 1, y = 1\no!")).header.rule.to_string(),
            rule,
            "{line}"
        );
    }
}

#[test]
fn a_padded_map_may_have_marked_states_and_further_keys() {
    let marked = read("x = 3, y = 3, rule = MAPARYXfg==History, h = 0\nBAB$BDC$AEA!");
    assert_eq!(marked, read("x = 3, y = 3, rule = MAPARYXfg\nbo$2bo$3o!"));
}

#[test]
fn a_blank_line_is_a_row_of_plaintext() {
    assert_eq!(read("!a\n\nO\n\n\nO\n"), Model::life([(0, 1), (0, 4)]));
}

#[test]
fn comments_are_decoded_and_made_safe_for_a_terminal() {
    let text = b"#N caf\xe9\n#O \xc3\xa9\x1b[2J\n#C  two\n#Created\n#C\no!\nafter\n#C last";
    let text_of = |text: &str| Comment::Text(text.into());
    let mut expected = vec![Comment::Name("café".into()), Comment::Author("é[2J".into())];
    expected.extend([" two", "Created", "", "after", "last"].map(text_of));
    assert_eq!(read_with(&Reader::new(), text).1.comments, expected);

    let astral = utf16("\u{feff}#C a🙂b\no!", u16::to_be_bytes);
    assert_eq!(read_with(&Reader::new(), astral).1.comments, [text_of("a🙂b")]);
}

#[test]
fn a_comment_from_windows_loses_no_character_on_its_way_to_any_output() {
    for (bytes, text) in [
        (&b"the \x93Queen bee\x94 \x96 Conway\x92s"[..], "the “Queen bee” – Conway’s"),
        (b"a na\xefve glider", "a naïve glider"),
        (b"prize \xa35", "prize £5"),
        (b"period 30 \xb1 1", "period 30 ± 1"),
        (b"\xb5 = 2", "µ = 2"),
        (b"Simon Ekstr\xf6m", "Simon Ekström"),
        (b"within a 20\xd720 box\x85", "within a 20×20 box…"),
        (b"\xa9 1970 \x97 5 \x80", "© 1970 — 5 €"),
        (b"\xcf\xeb\xe0\xed\xe5\xf0 \xe8 \xec\xe8\xe3\xe0\xeb\xea\xe0", "Планер и мигалка"),
        ("グライダー 🙂".as_bytes(), "グライダー 🙂"),
    ] {
        let (model, info) = read_with(&Reader::new(), [b"#C ", bytes, b"\r\no!"].concat());
        assert_eq!(info.comments, [Comment::Text(text.into())]);
        for format in
            [Format::Rle, Format::Plaintext, Format::Macrocell, Format::Pgm, Format::Snapshot]
        {
            let written = model.bytes(Writer::new(format).comments(&info.comments));
            assert_eq!(read_with(&Reader::new(), written).1.comments, info.comments, "{format}");
        }
    }
}

#[test]
fn a_tree_far_larger_than_the_plane_is_read_if_its_cells_are_near_the_middle() {
    let mut text = String::from("[M2]\n*$\n");
    (4..200).for_each(|level| text += &format!("{level} {} 0 0 0\n", level - 3));
    assert_eq!(read(text + "200 0 0 0 197\n"), Model::life([(0, 1)]));
}

#[test]
fn pbm_ignores_padding_bits_and_takes_cells_that_look_like_space() {
    let expected = Model::new("Life:P7,2", [(-1, -1), (1, 0), (3, 0)]);
    assert_eq!(read(b"P4\n# a\n7 2\n\x21\x0b"), expected);
    assert_eq!(read(b"P4 7 2 \x20\x0a"), expected);
    assert_eq!(read(b"P4\r\n7 2\r\n\x20\x0a"), expected);
    assert_eq!(read("P1\n7 # a\n2\n001\n0000 0 0 0 0 101\n"), expected);
}
