//! A mutated file never makes the reader panic or send a sink invalid cells, and whatever is read
//! survives a round trip.
//!
//! Each test tries a fixed set of mutations. The fuzzer in `fuzz/` uses the same seeds and check.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bitlife_core::{Options, Rect, Span, Topology};
use bitlife_io::{Comment, Format, Header, Reader, Result, Sink, Writer};

use crate::ambiguity::{GREYMAPS, OBJECTS, SHEETS};
use crate::matrices::{BRACKETED, TABLES, TITLED};
use crate::model::{Model, OneByteReader, Rng, gzipped, utf16};
use crate::reading::GLIDERS;
use crate::typed_text::{BOARDS, LISTS, PASTED, PICTURES};

const QUICK_CASES: u64 = 1000;
const MEMORY: u64 = 1 << 20;

const WORDS: &str = "0|1|9|63|64|1024|2000000000|4294967296|4611686018427387903|-4611686018427387904|\
    9223372036854775807|-9223372036854775808|9223372036854775808|18446744073709551615|-|$|!|o|b|.|*|\
    [|]|{|(|,|;|\t| |\"|\n|\r|#|=|é|\n#P |\n#R |\n#N\n|\n#G |#CXRLE Pos=|:T|:K|:P0,|:S|History|Super|pA|MAP|==|-a|H|1e0";

pub(crate) fn seeds(format: Format) -> Vec<Vec<u8>> {
    let comments = [Comment::Name("a".into())];
    let mut texts: Vec<&str> =
        GLIDERS.iter().filter(|pair| pair.0 == format).map(|pair| pair.1).collect();
    let tree = crate::errors::full_tree(8);
    match format {
        Format::Json => texts.extend(BRACKETED.iter().chain(OBJECTS)),
        Format::Csv => {
            texts.extend(TABLES.iter().chain(SHEETS).chain(TITLED.iter().map(|case| &case.0)))
        }
        Format::Pbm => texts.push("P1\n# a\n3 2\n0 1 0\n101\n"),
        Format::Pgm => return GREYMAPS.iter().map(|bytes| bytes.to_vec()).collect(),
        Format::Macrocell => texts.push(&tree),
        Format::Rle => texts.extend(PASTED),
        Format::Plaintext => texts.extend(PICTURES),
        Format::Board => texts.extend(BOARDS),
        Format::Coordinates => texts.extend(LISTS.iter().map(|case| case.0)),
        Format::Apgcode => {
            return ["xq4_153", "#C a\nxs8_33yc33\nxp2_7", "xp3_1w1x1z0g"].map(Vec::from).into();
        }
        _ => {}
    }
    let written = ["B36/S23", "Life:K70*+1,4", "Life:T0,4", "B0/S8:P70,4"].map(|rule| {
        let model = Model::new(rule, Rng(1).soup(Rect::new(-35, -2, 70, 3), 9));
        model.at_generation(5).bytes(Writer::new(format).comments(&comments))
    });
    let binary = match format {
        Format::Snapshot => Some(crate::trees::VERSION_2.to_vec()),
        Format::Npy => Some(crate::npy::file("'>f2'", "True", "(2, 1)", &[0x3c, 0, 0, 0])),
        _ => None,
    };
    texts.into_iter().map(Vec::from).chain(written).chain(binary).collect()
}

fn mutate(bytes: &mut Vec<u8>, seeds: &[Vec<u8>], rng: &mut Rng) {
    let at = rng.below(bytes.len() + 1);
    let end = (at + rng.below(12)).min(bytes.len());
    let words: Vec<_> = WORDS.split('|').collect();
    let (range, new) = match rng.below(9) {
        0 => (at..end, vec![]),
        1 => (at..bytes.len(), vec![]),
        2 => (at..end.min(at + 1), vec![rng.below(256) as u8]),
        3 => (at..end, vec![*rng.pick(&[0, 0x3f, 0x7f, 0x80, 0xff]); end - at]),
        4 => (at..at, bytes[at..end].repeat(rng.below(40))),
        5 => {
            let other = rng.pick(seeds);
            (at..bytes.len(), other[rng.below(other.len())..].to_vec())
        }
        6 => {
            let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (start..start + digits, rng.pick(&words[..14]).as_bytes().to_vec())
        }
        _ => (at..at, rng.pick(&words).as_bytes().to_vec()),
    };
    bytes.splice(range, new);
}

/// Recomputes a snapshot's checksums as far as possible, so that mutations reach the code behind
/// them.
pub(crate) fn fix_checksums(bytes: &mut [u8]) -> Option<()> {
    let number_at = |bytes: &[u8], at: usize| {
        Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
    };
    let header = bytes.get(..16 + number_at(bytes, 12)?)?.to_vec();
    let mut at = header.len() + 4;
    bytes.get_mut(at - 4..at)?.copy_from_slice(&crc32fast::hash(&header).to_le_bytes());
    for number in 0_u64.. {
        let (start, length) = match header.get(16)? {
            b'R' => (at, 70_usize.div_ceil(8)),
            _ => (at + 4, number_at(bytes, at)?),
        };
        let covered =
            [&header[..], &number.to_le_bytes(), bytes.get(start..start + length)?].concat();
        at = start + length + 4;
        bytes.get_mut(at - 4..at)?.copy_from_slice(&crc32fast::hash(&covered).to_le_bytes());
    }
    None
}

/// A model that refuses more than 2,000 cells, to keep the tests fast.
struct Small(Model);

impl Sink for Small {
    fn begin(&mut self, header: Header) -> Result<Rect> {
        self.0.begin(header)
    }

    fn span(&mut self, span: Span<'_>) -> Result<()> {
        if self.0.cells.len() + span.words.len() * 8 > 2000 {
            return Err(std::io::Error::other("enough").into());
        }
        self.0.span(span)
    }
}

pub(crate) fn check(bytes: &[u8], rng: &mut Rng) {
    let reader = Reader::new().max_memory(MEMORY);
    let reader = match rng.below(8) {
        0 => reader.size(9, 5).clip(true),
        1 => reader.center(true),
        2 => reader.size(100, 70),
        3 => reader.topology(Topology::Infinite),
        4 => reader.alive(*rng.pick(&['#', '0', '!', '■'])),
        5 => reader.format(*rng.pick(Format::ALL)),
        _ => reader,
    };
    let (mut sink, mut slow) = (Small(Model::life([])), Small(Model::life([])));
    let read = reader.stream(bytes, &mut sink).map_err(|error| error.to_string());
    if let Err(message) = &read {
        assert!(!message.contains(char::is_control), "{message:?}");
    }
    let (Ok(info), model) = (read, sink.0) else { return };
    assert_eq!(reader.stream(OneByteReader(bytes), &mut slow).unwrap(), info);
    assert_eq!(slow.0, model);

    let format = *rng.pick(&[Format::Rle, Format::Life105, Format::Macrocell, Format::Snapshot]);
    let (copy, mut back) =
        (model.bytes(Writer::new(format).comments(&info.comments)), Model::life([]));
    Reader::new().stream(&copy[..], &mut back).unwrap();
    assert_eq!((&back.cells, back.header.grid), (&model.cells, model.header.grid));
    if let Ok((universe, _)) = reader.load(bytes, &Options::new().max_memory(MEMORY)) {
        assert!(universe.live_cells().map(|(x, y)| (y, x)).eq(model.cells));
    }
}

fn fuzz(format: Format) {
    let (seeds, mut rng) = (seeds(format), Rng(0));
    for _ in 0..QUICK_CASES {
        let mut bytes = rng.pick(&seeds).clone();
        (0..=rng.below(3)).for_each(|_| mutate(&mut bytes, &seeds, &mut rng));
        if format == Format::Snapshot && rng.below(4) > 0 {
            fix_checksums(&mut bytes);
        }
        let wrapping = rng.below(40);
        if wrapping < 2 {
            let text = format!("\u{feff}{}", String::from_utf8_lossy(&bytes));
            bytes = if wrapping == 0 { gzipped(&bytes) } else { utf16(&text, u16::to_le_bytes) };
            (0..rng.below(2)).for_each(|_| mutate(&mut bytes, &seeds, &mut rng));
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| check(&bytes, &mut rng)));
        assert!(outcome.is_ok(), "on b\"{}\"", bytes.escape_ascii());
    }
}

macro_rules! fuzz_tests {
    ($($name:ident: $format:ident,)*) => {$(
        #[test]
        fn $name() {
            fuzz(Format::$format);
        }
    )*};
}

fuzz_tests! {
    mutated_rle_is_read_or_refused: Rle,
    mutated_plaintext_is_read_or_refused: Plaintext,
    mutated_life105_is_read_or_refused: Life105,
    mutated_life106_is_read_or_refused: Life106,
    mutated_macrocell_is_read_or_refused: Macrocell,
    mutated_json_is_read_or_refused: Json,
    mutated_csv_is_read_or_refused: Csv,
    mutated_pbm_is_read_or_refused: Pbm,
    mutated_pgm_is_read_or_refused: Pgm,
    mutated_coordinates_are_read_or_refused: Coordinates,
    mutated_snapshot_is_read_or_refused: Snapshot,
    mutated_npy_is_read_or_refused: Npy,
    mutated_board_is_read_or_refused: Board,
    mutated_apgcode_is_read_or_refused: Apgcode,
}
