//! Old snapshots still open, and damaged ones are always refused.

use std::fs::{self, File};
use std::io::Cursor;

use bitlife_core::Rect;
use bitlife_io::{Comment, ErrorKind, Format, Reader, SnapshotRows, Writer};

use crate::model::{GLIDER, Model, Rng, read, read_with, refusal};

const BOARD: &[u8] = include_bytes!("../fixtures/v1-board.blife");
const SPARSE_BOARD: &[u8] = include_bytes!("../fixtures/v1-sparse-board.blife");
const PLANE: &[u8] = include_bytes!("../fixtures/v1-plane.blife");

fn fixtures() -> [(&'static [u8], Model, Vec<Comment>); 3] {
    let mut board = Model::new("B03/S23:K70*+1,5", GLIDER.into_iter().chain([(-35, -2), (34, 2)]));
    board.header.rule = board.header.rule.with_literal_b0();
    let comments = vec![
        Comment::Name("Glider".into()),
        Comment::Author("é".into()),
        Comment::Text("v1".into()),
    ];
    let sparse =
        Model::new("B3/S23:T2000000000,2000000000", GLIDER).moved(999_999_997, -1_000_000_000);
    let plane = Model::new("B36/S23", [(-1, -5), (0, -5), (1 << 40, 1 << 50)]);
    [
        (BOARD, board.at_generation(3), comments),
        (SPARSE_BOARD, sparse, vec![]),
        (PLANE, plane.at_generation(1 << 40), vec![]),
    ]
}

#[test]
fn version_1_still_opens() {
    for (bytes, expected, comments) in fixtures() {
        let (model, info) = read_with(&Reader::new(), bytes);
        assert_eq!((model, info.comments), (expected, comments));
    }
}

#[test]
fn version_1_is_written_byte_for_byte() {
    for (bytes, model, comments) in fixtures() {
        assert_eq!(model.bytes(Writer::new(Format::Snapshot).comments(&comments)), bytes);
    }
}

#[test]
fn a_change_to_any_byte_is_refused_by_name() {
    for (bytes, ..) in fixtures() {
        for at in 0..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[at] ^= 1 << (at % 8);
            let error = refusal(changed);
            assert!(error.to_string().contains("snapshot"), "byte {at}: {error}");
        }
        assert!(matches!(refusal([bytes, b"\0"].concat()).kind(), ErrorKind::DamagedSnapshot(_)));
    }
}

#[test]
fn a_cut_at_any_byte_is_refused_as_truncated() {
    for (bytes, ..) in fixtures() {
        for length in 1..bytes.len() {
            assert!(
                matches!(refusal(&bytes[..length]).kind(), ErrorKind::Truncated(_)),
                "{length}"
            );
        }
    }
}

#[test]
fn a_newer_version_is_refused_by_its_number() {
    let mut bytes = PLANE.to_vec();
    bytes[8] = 3;
    assert!(matches!(refusal(bytes).kind(), ErrorKind::NewerSnapshot { version: 3, .. }));
}

#[test]
fn a_plane_of_many_blocks_survives() {
    let model = Model::life((0..6000).map(|n| (n * 997 % 5000, n)));
    assert_eq!(read(model.bytes(Writer::new(Format::Snapshot))), model);
}

fn soup() -> Model {
    Model::new("Life:T130,9", Rng(9).soup(Rect::new(-65, -4, 130, 9), 2))
}

fn fill(model: &Model) -> impl Fn(u64, &mut [u64]) {
    |row, words| {
        for &(_, x) in model.cells.iter().filter(|cell| cell.0 + 4 == row as i64) {
            words[(x + 65) as usize / 64] |= 1 << ((x + 65) % 64);
        }
        // Whatever lies beyond the last cell is left out.
        words[2] |= !0 << 2;
    }
}

#[test]
fn ranges_written_apart_make_the_file_that_one_writer_makes() {
    let (model, directory) = (soup(), tempfile::tempdir().unwrap());
    let path = directory.path().join("a.blife");
    let snapshot = SnapshotRows::new(model.header, &[]).unwrap();
    snapshot.write_header(File::create(&path).unwrap()).unwrap();
    for rows in [7..9, 0..3, 3..3, 3..7] {
        assert!(fs::read(&path).map(refusal).unwrap().to_string().contains("snapshot"));
        let file = File::options().write(true).open(&path).unwrap();
        snapshot.write_rows(file, rows, fill(&model)).unwrap();
    }
    let bytes = fs::read(&path).unwrap();
    assert_eq!(bytes, model.bytes(Writer::new(Format::Snapshot)));
    assert_eq!(bytes.len() as u64, snapshot.file_len());
}

#[test]
fn a_row_of_another_generation_or_place_is_noticed() {
    let model = soup();
    let bytes = model.bytes(Writer::new(Format::Snapshot));
    let mut stale = Cursor::new(bytes.clone());
    let earlier = SnapshotRows::new(model.clone().at_generation(1).header, &[]).unwrap();
    earlier.write_rows(&mut stale, 4..5, fill(&model)).unwrap();
    assert!(refusal(stale.get_ref()).to_string().contains("row 5 of 9"));

    let mut swapped = bytes;
    let length = swapped.len();
    swapped[length - 42..].rotate_left(21);
    assert!(refusal(swapped).to_string().contains("row 8 of 9"));
}

#[test]
fn a_range_of_rows_is_read_without_the_others() {
    let model = Model::new("Life:T4000,600", []);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.blife");
    let (snapshot, file) =
        (SnapshotRows::new(model.header, &[]).unwrap(), File::create(&path).unwrap());
    snapshot.write_header(&file).unwrap();
    snapshot.write_rows(&file, 300..302, |row, words| words[0] = row - 299).unwrap();

    let mut part = Model { window: Rect::new(-2000, 0, 4000, 2), ..Model::life([]) };
    let error = Reader::new().stream_file(&path, &mut part).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Truncated(_)));

    // The other rows are now holes, which would fail their checksums.
    file.set_len(snapshot.file_len()).unwrap();
    Reader::new().stream_file(&path, &mut part).unwrap();
    assert_eq!(part.cells, [(0, -2000), (1, -1999)].into());
}
