//! NumPy's files, built here by following its specification.

use bitlife_core::Rect;
use bitlife_io::{Format, Writer};

use crate::model::{Model, Rng, read, refusal};

pub(crate) fn file(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn every_type_is_read_in_both_orders() {
    let model = Model::new("Life:P131,70", Rng(1).soup(Rect::centered(131, 70), 2));
    for (descr, zero, one) in [
        ("'|b1'", vec![0], vec![1]),
        ("'>u2'", vec![0, 0], vec![0, 1]),
        ("'<i8'", vec![0; 8], 1_i64.to_le_bytes().into()),
        ("'<f2'", vec![0, 0], vec![0, 0x3c]),
        ("'>f4'", (-0_f32).to_be_bytes().into(), 1_f32.to_be_bytes().into()),
        ("'<f8'", vec![0; 8], 1_f64.to_le_bytes().into()),
    ] {
        let element = |x: i64, y: i64| {
            if model.cells.contains(&(y - 35, x - 65)) { one.clone() } else { zero.clone() }
        };
        let rows: Vec<u8> = (0..131 * 70).flat_map(|n| element(n % 131, n / 131)).collect();
        let columns: Vec<u8> = (0..131 * 70).flat_map(|n| element(n / 70, n % 70)).collect();
        assert_eq!(read(file(descr, "False", "(70, 131)", &rows)), model, "{descr}");
        assert_eq!(read(file(descr, "True", "(70, 131)", &columns)), model, "{descr}");
    }
}

#[test]
fn a_board_is_written_as_bytes_after_an_aligned_header() {
    let bytes = Model::new("Life:P3,2", [(-1, -1), (1, 0)]).bytes(Writer::new(Format::Npy));
    let (header, cells) = bytes.split_at(bytes.len() - 6);
    assert_eq!((header.len() % 16, cells), (0, &[1, 0, 0, 0, 0, 1][..]));
    assert!(
        String::from_utf8_lossy(header)
            .contains("'descr': '|u1', 'fortran_order': False, 'shape': (2, 3")
    );
}

#[test]
fn a_header_may_have_any_version_order_of_keys_quotes_and_spacing() {
    for header in [
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2), }   \n",
        r#"{"shape":[1,2],"fortran_order":False,"descr":"<u1"}"#,
        "{ 'fortran_order' : True , 'by' : 'me', 'descr' : '|b1' , 'shape' : ( 2 , ) }\n",
    ] {
        let length = (header.len() as u32).to_le_bytes();
        for (version, length) in [(1, &length[..2]), (2, &length), (3, &length)] {
            let bytes = [b"\x93NUMPY", &[version, 0][..], length, header.as_bytes(), &[0, 1]];
            assert_eq!(read(bytes.concat()), Model::new("Life:P2,1", [(0, 0)]), "{header}");
        }
    }
}

#[test]
fn an_array_that_is_not_a_board_is_refused_with_its_cause() {
    for (bytes, cause) in [
        (file("'|u1'", "False", "(2, 1, 1)", &[0, 0]), "3 dimensions"),
        (file("'|u1'", "False", "(0, 4)", &[]), "empty"),
        (file("'|u1'", "False", "(2, 2)", &[0, 1, 255, 0]), "element [1, 0] is not 0 or 1"),
        (file("'|u1'", "True", "(2, 2)", &[0, 1, 255, 0]), "element [0, 1] is not 0 or 1"),
        (file("'|u1'", "True", "(2000000000, 2000000000)", &[0]), "ends before element [1, 0]"),
        (file("'|u1'", "False", "(1, 1)", &[0, 0]), "more than"),
        (file("'|u1'", "False", "(99999999999, 99999999999)", &[]), "impossible"),
        (file("'<c8'", "False", "(1, 1)", &[0; 8]), "not Booleans"),
        (file("'|O'", "False", "(1, 1)", &[0; 8]), "not Booleans"),
        (file(&"[".repeat(5000), "False", "(1, 1)", &[]), "records"),
        (file("'|u1'", "Maybe", "(1, 1)", &[0]), "not one that NumPy writes"),
        (file("'|u1'", "False", "(1, 1]", &[0]), "not one that NumPy writes"),
        (file("'|u1'", "False", "(1, 1)} {", &[0]), "not one that NumPy writes"),
        (file("'|u1'", "False", "(-1, 1)", &[0]), "impossible"),
        (file("'|u2'", "False", "(1, 1)", &[0, 0]), "not Booleans"),
        (b"\x93NUMPY\x04\x00\x02\0\0\0{}".into(), "not one that NumPy writes"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".into(), "limit"),
        (b"\x93NUMPY\x01".into(), "truncated"),
    ] {
        let found = refusal(bytes).to_string();
        assert!(found.contains(cause), "{cause}: {found}");
    }
}
