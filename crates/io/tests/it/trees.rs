//! Trees go in and out without being expanded, and mean what their cells do.

use bitlife_core::{Engine, Options, Rect, Universe};
use bitlife_io::picture::{Frame, Framing};
use bitlife_io::{Comment, ErrorKind, Format, Reader, Writer};

use crate::errors::full_tree;
use crate::model::{Dice, Model, read};

/// A block in each 8 × 8 of three quarters of a square of level 40. It was made from the manual's
/// specification, and not by the writer.
pub(crate) const VERSION_2: &[u8] = include_bytes!("../fixtures/v2-tree.blife");

fn load(bytes: impl AsRef<[u8]>, reader: &Reader, engine: Engine) -> Universe {
    reader.load(bytes.as_ref(), &Options::new().engine(engine)).unwrap().0
}

fn written(universe: &Universe, writer: Writer<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    writer.write(universe, &mut bytes).unwrap();
    bytes
}

fn scattered() -> Model {
    let far = [(-(1 << 62), 5), ((1 << 62) - 1, -(1 << 62)), (3, (1 << 62) - 1)];
    let soup = Dice(4).soup(Rect::new(-301, -77, 450, 300), 5);
    Model::new("B36/S23", soup.into_iter().chain(far)).at_generation(9)
}

#[test]
fn version_2_opens_for_ever_and_is_written_byte_for_byte() {
    let (universe, info) = Reader::new().load(VERSION_2, &Options::new()).unwrap();
    assert_eq!(info.comments, [Comment::Name("Blocks".into())]);
    assert_eq!((universe.rule().to_string(), universe.generation()), ("B36/S23".into(), 1 << 40));
    assert_eq!(universe.exact_population(), 3 << 74);
    let (corner, side) = (-(1 << 39), (1 << 40) - 6);
    assert_eq!(universe.bounding_box(), Some(Rect::new(corner, corner + 1, side, side)));
    assert_eq!(
        written(&universe, Writer::new(Format::Snapshot).comments(&info.comments)),
        VERSION_2
    );
}

#[test]
fn damage_to_version_2_is_refused() {
    let refusal = |bytes: &[u8]| Reader::new().load(bytes, &Options::new()).unwrap_err();
    for at in 1..VERSION_2.len() {
        let mut changed = VERSION_2.to_vec();
        changed[at] ^= 1 << (at % 8);
        assert!(refusal(&changed).to_string().contains("snapshot"), "byte {at}");
        assert!(matches!(refusal(&VERSION_2[..at]).kind(), ErrorKind::Truncated(_)), "{at}");
    }
}

#[test]
fn a_tree_writes_what_its_cells_do_and_a_small_one_writes_version_1() {
    let model = scattered();
    let tree = load(model.text(Format::Macrocell), &Reader::new(), Engine::Auto);
    assert_eq!(tree.engine(), Engine::HashLife);
    for format in [Format::Rle, Format::Life105, Format::Life106, Format::Snapshot] {
        assert!(
            written(&tree, Writer::new(format)) == model.bytes(Writer::new(format)),
            "{format}"
        );
    }
    assert_eq!(read(written(&tree, Writer::new(Format::Macrocell))), model);
}

#[test]
fn a_tree_is_placed_and_drawn_as_its_cells_are() {
    let soup = Model::life(Dice(5).soup(Rect::new(1000, -777, 451, 300), 5));
    for reader in [Reader::new(), Reader::new().center(true)] {
        let [tree, sparse] = [Engine::HashLife, Engine::Sparse]
            .map(|engine| load(soup.text(Format::Macrocell), &reader, engine));
        assert!(tree.live_cells().eq(sparse.live_cells()));
        for scale in ["2", "1/3", "1/64", "1/77"] {
            let frame = Framing::new().scale(scale.parse().unwrap()).frame(&sparse).unwrap();
            assert!(frame.render(&tree).unwrap() == frame.render(&sparse).unwrap(), "{scale}");
        }
    }
}

#[test]
fn a_huge_tree_is_saved_and_drawn_but_refused_as_a_list() {
    let full = load(full_tree(40), &Reader::new(), Engine::Auto);
    for &format in Format::ALL {
        let (writer, mut bytes) = (Writer::new(format), Vec::new());
        if let Err(error) = writer.write(&full, &mut bytes) {
            let message = error.to_string();
            assert!(message.contains("the limit is") && message.contains(".mc"), "{message}");
            assert!(bytes.is_empty() && !matches!(format, Format::Macrocell | Format::Snapshot));
        } else {
            assert_eq!(load(bytes, &Reader::new(), Engine::Auto).exact_population(), 1 << 80);
        }
    }
    let frame = Framing::new().frame(&full).unwrap();
    assert_eq!((frame.width(), frame.scale().cells_per_pixel()), (1026, 1 << 30));
    assert_eq!(
        frame.render(&full).map(|it| [0, 1].map(|n| it.get(n, n))).unwrap(),
        [Some(0), Some(255)]
    );
    // The square covers the first pixel, a quarter of the second, and none of the third.
    let (side, scale) = (400_000_000_004, "1/400000000004".parse().unwrap());
    let region = Rect::new((1 << 39) - side / 4 * 5, 0, 3 * side as u64, side as u64);
    let shades = Frame::new(region, scale).unwrap().render(&full).unwrap();
    assert_eq!([0, 1, 2].map(|x| shades.get(x, 0).unwrap()), [255, 128, 0]);
}
