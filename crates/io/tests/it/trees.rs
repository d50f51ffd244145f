//! Trees are read and written without being expanded, and give the same results as their cells.

use std::io;

use allocation_counter::measure;
use bitlife_core::{Engine, Grid, Node, Options, Paste, Rect, Rule, Soup, Universe};
use bitlife_io::picture::{Frame, Framing, write_png};
use bitlife_io::{Comment, ErrorKind, Format, Reader, Writer};

use crate::errors::full_tree;
use crate::model::{Model, Rng, read};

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
    let soup = Rng(4).soup(Rect::new(-301, -77, 450, 300), 5);
    Model::new("B36/S23", soup.into_iter().chain(far)).at_generation(9)
}

#[test]
fn version_2_still_opens_and_is_written_byte_for_byte() {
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
fn an_irregular_tree_gives_the_same_files_as_its_cells() {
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
    let soup = Model::life(Rng(5).soup(Rect::new(1000, -777, 451, 300), 5));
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

#[test]
fn a_snapshot_of_a_tree_has_the_smaller_layout_and_a_tree_resumes_as_one() {
    let mut engines = Vec::new();
    for blocks in 0..60 {
        let corners = (0..blocks).map(|n| (64 * (n % 8), 64 * (n / 8) + 1));
        let cells = corners.flat_map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]);
        let model = Model::life(cells);
        let tree = load(model.text(Format::Macrocell), &Reader::new(), Engine::HashLife);
        let spans = model.bytes(Writer::new(Format::Snapshot));

        // The manual's sizes: an empty snapshot, one block's length and checksum, and the nodes.
        let mut as_tree = Model::life([]).bytes(Writer::new(Format::Snapshot)).len() + 8;
        let count = |node| {
            as_tree += if matches!(node, Node::Leaf(_)) { 9 } else { 17 };
            Ok::<_, ()>(())
        };
        tree.as_tree().unwrap().try_for_each_node(count).unwrap();

        let snapshot = written(&tree, Writer::new(Format::Snapshot));
        assert_eq!(snapshot.len(), as_tree.min(spans.len()), "{blocks}");
        let resumed = load(&snapshot, &Reader::new(), Engine::Auto);
        assert!(
            resumed == tree && (resumed.engine() == Engine::HashLife) == (as_tree < spans.len())
        );
        engines.push(resumed.engine());
    }
    assert_eq!([engines[1], engines[59]], [Engine::Sparse, Engine::HashLife]);
}

/// What writing may take beyond a limit: the tables, and the buffers of files and of compression.
const BEYOND_THE_LIMIT: u64 = 5 << 20;

fn soup(grid: Grid, area: Rect, engine: Engine) -> Universe {
    let mut universe =
        Universe::with_options(grid, Rule::LIFE, &Options::new().engine(engine)).unwrap();
    universe.sow(area, Soup::new(1)).map(|()| universe).unwrap()
}

/// Writes a universe that fills its memory limit, and reads it back.
#[track_caller]
fn assert_is_saved_within_its_limit(mut universe: Universe, formats: &[Format]) {
    universe.set_max_memory(universe.memory_used()).unwrap();
    for &format in formats {
        let mut bytes = Vec::with_capacity(64 << 20);
        let counted = measure(|| Writer::new(format).write(&universe, &mut bytes).unwrap());
        assert!(counted.bytes_max < BEYOND_THE_LIMIT, "{format}: {counted:?}");
        assert!(load(bytes, &Reader::new(), Engine::Auto) == universe, "{format}");
    }
}

#[test]
fn a_tree_that_fills_its_limit_is_saved_within_it() {
    let tree = soup(Grid::INFINITE, Rect::new(-77, -900, 3000, 3000), Engine::HashLife);
    assert_is_saved_within_its_limit(tree, &[Format::Macrocell, Format::Snapshot]);
}

#[test]
fn a_wide_tree_is_listed_within_its_limit() {
    let mut tree = soup(Grid::INFINITE, Rect::new(5, -1, 200, 5), Engine::HashLife);
    tree.fill_rect(Rect::new(-9_000_001, 0, 18_000_000, 1)).unwrap();
    assert_is_saved_within_its_limit(tree, &[Format::Rle]);
}

#[test]
fn wide_boards_and_tiles_that_fill_their_limit_are_saved_within_it() {
    let grid = Grid::bounded(3_000_001, 3).unwrap();
    let board = soup(grid, Rect::new(-1_500_000, -1, 3_000_001, 2), Engine::Dense);
    assert_is_saved_within_its_limit(board, &[Format::Macrocell, Format::Snapshot]);
    let mut tiles = soup(Grid::INFINITE, Rect::new(-7, -9, 900, 900), Engine::Sparse);
    (-9000..9000).for_each(|n| tiles.set(n * 1001, 3, true).unwrap());
    assert_is_saved_within_its_limit(tiles, &[Format::Macrocell, Format::Life105, Format::Rle]);
}

#[test]
fn a_tree_that_fills_its_limit_is_drawn_within_it_at_any_width() {
    // Copies of a soup at ever new offsets from the pixels' edges.
    let mut tree = soup(Grid::INFINITE, Rect::new(0, 0, 256, 256), Engine::HashLife);
    for side in (8..15).map(|level| 1 << level) {
        for (x, y) in [(side, 0), (0, side)] {
            tree.paste(&tree.clone(), Paste::at(x, y)).unwrap();
        }
    }
    tree.set_max_memory(tree.memory_used()).unwrap();
    let frame = Framing::new().scale("1/37".parse().unwrap()).frame(&tree).unwrap();
    let counted = measure(|| write_png(&tree, frame, io::sink()).unwrap());
    assert!(counted.bytes_max < BEYOND_THE_LIMIT, "{counted:?}");

    let region = Rect::new(-400_000, 0, 1_200_001, 7);
    let frame = Frame::new(region, "1/3".parse().unwrap()).unwrap();
    let counted = measure(|| write_png(&tree, frame, io::sink()).unwrap());
    assert!(counted.bytes_max < BEYOND_THE_LIMIT, "{counted:?}");
    let mut tiles = soup(Grid::INFINITE, Rect::default(), Engine::Sparse);
    tiles.paste(&tree, Paste::at(region.x, region.y).part(region)).unwrap();
    assert!(frame.render(&tree).unwrap() == frame.render(&tiles).unwrap());
}

#[test]
fn reading_a_tree_keeps_its_nodes_and_the_universe_within_one_limit() {
    let cells = soup(Grid::INFINITE, Rect::new(0, 0, 1200, 1200), Engine::HashLife);
    let file = written(&cells, Writer::new(Format::Macrocell));
    for engine in [Engine::HashLife, Engine::Sparse] {
        let mut fitted = Vec::new();
        for limit in (500_000..3_000_000).step_by(250_000) {
            let options = Options::new().engine(engine).max_memory(limit);
            let Ok((universe, _)) = Reader::new().max_memory(limit).load(&file[..], &options)
            else {
                continue;
            };
            assert!(universe == cells && universe.options().get_max_memory() == Some(limit));
            assert_eq!(universe.engine(), engine);
            fitted.push((limit, universe.memory_used()));
        }
        let nodes = file.iter().filter(|&&byte| byte == b'\n').count() - 2;
        let (least, used) = fitted[0];
        assert!(least >= used + (nodes * size_of::<Node>()) as u64, "{engine}: {fitted:?}");
    }
}
