//! Pictures are decoded, and their pixels compared with cells that are counted one by one.

use std::cell::Cell;
use std::io::{self, Cursor, Write};
use std::time::Duration;

use bitlife_core::{
    COORDINATE_LIMIT, Engine, Executor, Grid, Options, Rect, Rule, Soup, Span, Universe,
};
use bitlife_io::picture::{
    Frame, Framing, GifWriter, LiveArea, Png, Scale, Show, Theme, color, write_png,
};
use bitlife_io::{Comment, ErrorKind, Result, Source};

type Pixels = Vec<[u8; 3]>;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn cells(grid: &str, cells: &[(i64, i64)]) -> Universe {
    let mut universe = Universe::new(grid.parse().unwrap(), Rule::LIFE).unwrap();
    cells.iter().for_each(|&(x, y)| universe.set(x, y, true).unwrap());
    universe
}

fn soup(width: u64, height: u64, options: &Options) -> Universe {
    let grid = Grid::torus(width, height).unwrap();
    let mut universe = Universe::with_options(grid, Rule::LIFE, options).unwrap();
    universe.fill(Soup::new(width).with_density(0.3).unwrap()).unwrap();
    universe
}

fn scale(text: &str) -> Scale {
    text.parse().unwrap()
}

/// The pixels that the documentation specifies, computed cell by cell.
fn expected(universe: &Universe, frame: Frame) -> Pixels {
    let (region, side) = (frame.region(), frame.scale().cells_per_pixel());
    let shown = |start: i64, length: u64, pixel: u32| {
        let first = u64::from(pixel / frame.scale().pixels_per_cell()) * side;
        (first..length.min(first + side)).map(move |offset| start + offset as i64)
    };
    let pixel = |x, y| {
        let (mut live, mut all) = (0.0_f64, 0.0);
        for y in shown(region.y, region.height, y) {
            for x in shown(region.x, region.width, x) {
                live += f64::from(u8::from(universe.get(x, y)));
                all += 1.0;
            }
        }
        color(if live == 0.0 { 0 } else { (1.0 + 254.0 * (live / all).sqrt()).round() as u8 })
    };
    (0..frame.height()).flat_map(|y| (0..frame.width()).map(move |x| pixel(x, y))).collect()
}

fn decoded_png(source: &dyn Source, frame: Frame) -> Pixels {
    let mut file = Vec::new();
    write_png(source, frame, &mut file).unwrap();
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((info.width, info.height), (frame.width(), frame.height()));
    bytes.as_chunks().0.to_vec()
}

/// Each picture as a player shows it, with its delay.
fn decoded_gif(file: &[u8]) -> Vec<(Pixels, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(file).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![[255, 0, 255]; width * usize::from(decoder.height())];
    let mut pictures = Vec::new();
    while let Some(part) = decoder.read_next_frame().unwrap() {
        assert_eq!(part.dispose, gif::DisposalMethod::Keep);
        let opaque = part
            .buffer
            .as_chunks::<4>()
            .0
            .iter()
            .enumerate()
            .filter(|(_, [.., alpha])| *alpha != 0);
        for (index, &[red, green, blue, _]) in opaque {
            let (x, y) = (index % usize::from(part.width), index / usize::from(part.width));
            screen[(usize::from(part.top) + y) * width + usize::from(part.left) + x] =
                [red, green, blue];
        }
        pictures.push((screen.clone(), part.delay));
    }
    pictures
}

#[derive(Debug)]
struct ThreeThreads;

impl Executor for ThreeThreads {
    fn threads(&self) -> usize {
        3
    }

    fn run(&self, tasks: usize, task: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| (0..tasks).for_each(|_| drop(scope.spawn(task))));
    }
}

/// A source that hides its universe, counts the passes over it, and gives one word per span.
struct Streamed<'a> {
    universe: &'a Universe,
    passes: Cell<u32>,
}

impl Source for Streamed<'_> {
    fn rule(&self) -> Rule {
        self.universe.rule()
    }

    fn grid(&self) -> Grid {
        self.universe.grid()
    }

    fn generation(&self) -> u64 {
        self.universe.generation()
    }

    fn population(&self) -> u64 {
        self.universe.population()
    }

    fn bounding_box(&self) -> Option<Rect> {
        self.universe.bounding_box()
    }

    fn for_each_span(
        &self,
        within: Rect,
        visit: &mut dyn FnMut(Span<'_>) -> Result<()>,
    ) -> Result<()> {
        self.passes.set(self.passes.get() + 1);
        self.universe.try_for_each_span(within, |span| {
            let mut words = (span.x..).step_by(64).zip(span.words.chunks(1));
            words.try_for_each(|(x, words)| visit(Span { x, y: span.y, words }))
        })
    }
}

#[test]
fn a_png_shows_its_cells_at_every_scale_and_alignment_from_every_source() {
    let regions = [
        (-100, -10, 201, 21),
        (-37, -3, 64, 7),
        (-36, 2, 129, 1),
        (90, -15, 30, 9),
        (500, 0, 3, 3),
    ];
    for engine in [Engine::Dense, Engine::Sparse] {
        let universe = soup(201, 21, &Options::new().engine(engine));
        for text in [
            "3", "1", "1/2", "1/3", "1/4", "1/8", "1/16", "1/32", "1/63", "1/64", "1/65", "1/150",
            "1/1000",
        ] {
            for (x, y, width, height) in regions {
                let frame = Frame::new(Rect::new(x, y, width, height), scale(text)).unwrap();
                let pixels = expected(&universe, frame);
                let streamed = Streamed { universe: &universe, passes: Cell::new(0) };
                assert!(decoded_png(&universe, frame) == pixels, "{engine} {frame:?}");
                assert!(decoded_png(&streamed, frame) == pixels, "{engine} {frame:?}");
                assert_eq!(streamed.passes.get(), 1);
            }
        }
    }
}

#[test]
fn a_png_names_its_board_and_keeps_the_comments() {
    let (glider, mut file) = (cells(":T9,7", &GLIDER), Vec::new());
    let frame = Framing::new().scale(scale("2")).frame(&glider).unwrap();
    let comments = &[Comment::Name("Planeur é".into()), Comment::Text("a\nb".into())];
    write_png(&glider, Png { frame, comments }, &mut file).unwrap();
    let reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let (board, text) = (&reader.info().uncompressed_latin1_text[0], &reader.info().utf8_text[0]);
    assert_eq!((&*board.keyword, &*text.keyword), ("Comment", "Description"));
    assert_eq!(board.text, "rule B3/S23:T9,7, generation 0, region -4,-3,9,7, scale 2");
    assert_eq!(text.get_text().unwrap(), "Planeur é\na\nb");
}

#[test]
fn threads_draw_the_same_picture_as_one_pass() {
    let universe = soup(4099, 4001, &Options::new().engine(Engine::Dense).executor(ThreeThreads));
    assert!(universe.threads() > 1);
    let streamed = Streamed { universe: &universe, passes: Cell::new(0) };
    // The first has more than one strip, and the last has fewer rows than threads.
    for (text, height) in [("1", 1100), ("1/37", 4001), ("1/3000", 4001)] {
        let frame = Frame::new(Rect::new(-2049, -2000, 4099, height), scale(text)).unwrap();
        assert!(frame.render(&universe).unwrap() == frame.render(&streamed).unwrap(), "{text}");
    }
}

#[test]
fn shades_in_memory_are_the_pixels_of_the_file() {
    let universe = soup(50, 31, &Options::new());
    for text in ["2", "1/4"] {
        let frame = Framing::new().scale(scale(text)).frame(&universe).unwrap();
        let shades = frame.render(&universe).unwrap();
        let row = |y| (0..).map_while(|x| shades.get(x, y)).map(color).collect::<Pixels>();
        assert_eq!(
            (0..=frame.height()).flat_map(row).collect::<Pixels>(),
            expected(&universe, frame)
        );
    }
}

#[test]
fn denser_is_lighter_and_a_lone_cell_stands_out() {
    let light =
        |shade| color(shade).iter().zip([2, 7, 1]).map(|(&c, w)| u32::from(c) * w).sum::<u32>();
    assert!((0..250).all(|shade| light(shade) < light(shade + 5)));
    assert!(light(1) > 4 * light(0));

    let corners = [(-COORDINATE_LIMIT, -COORDINATE_LIMIT), (COORDINATE_LIMIT - 1, -(1 << 61))];
    let universe = cells("", &corners);
    let frame = Framing::new().frame(&universe).unwrap();
    let shades = frame.render(&universe).unwrap();
    assert_eq!(frame.width(), 2048);
    let corners = [(0, 0), (1, 0), (2047, frame.height() - 1)];
    assert_eq!(corners.map(|(x, y)| shades.get(x, y)), [Some(1), Some(0), Some(1)]);
}

#[test]
fn the_default_region_and_scale_suit_the_board() {
    let chosen = |framing: Framing, grid, live: &[_]| {
        let frame = framing.frame(&cells(grid, live)).unwrap();
        (frame.region(), frame.scale().to_string())
    };
    let open = Framing::new();
    assert_eq!(chosen(open, "", &GLIDER), (Rect::new(-2, -2, 7, 7), "32".into()));
    assert_eq!(chosen(open, "", &[]), (Rect::new(-2, -2, 5, 5), "32".into()));
    assert_eq!(chosen(open.scale(scale("5")), "", &GLIDER), (Rect::new(0, 0, 3, 3), "5".into()));
    assert_eq!(chosen(open, ":T0,101", &GLIDER), (Rect::new(-2, -50, 7, 101), "10".into()));
    assert_eq!(chosen(open, ":P30,20", &GLIDER).0, Rect::new(-15, -10, 30, 20));
    let region = Rect::new(1, 1, 200, 9);
    assert_eq!(chosen(open.region(region), ":P30,20", &GLIDER), (region, "5".into()));
    for (grid, scale) in [(":T2048,9", "1"), (":T9,2049", "1/2"), (":T65536", "1/32")] {
        assert_eq!(chosen(open, grid, &[]).1, scale);
    }
}

#[test]
fn scales_are_parsed_or_refused() {
    for (text, shown) in [("8", "8"), ("8:1", "8"), ("1:16", "1/16"), ("0.25", "1/4"), ("2.0", "2")]
    {
        assert_eq!(scale(text).to_string(), shown);
    }
    for text in ["", "0", "-1", "1/0", "2/3", "0.3", "1.5", "big", "1e99", "99999999999"] {
        assert!(text.parse::<Scale>().unwrap_err().to_string().contains("not a scale"), "{text}");
    }
}

#[test]
fn a_region_that_is_empty_or_overflows_is_refused_by_name() {
    for (region, cause) in
        [(Rect::new(1, 2, 0, 4), "is empty"), (Rect::new(i64::MAX, 0, 1, 1), "largest coordinate")]
    {
        assert!(Frame::new(region, scale("1")).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_picture_that_is_too_large_is_refused_before_anything_is_drawn() {
    let refused = |error: bitlife_io::Error| matches!(error.kind(), ErrorKind::Limit(_));
    let framing = Framing::new().scale(scale("1"));
    assert!(refused(framing.check(Grid::torus(65_537, 65_536).unwrap()).unwrap_err()));
    assert!(refused(Frame::new(Rect::ALL, scale("4294967295")).unwrap_err()));
    let empty = cells(":T65536", &[]);
    let largest = framing.frame(&empty).unwrap();
    assert!(refused(largest.render(&empty).unwrap_err()));
    assert!(refused(GifWriter::new(io::sink(), largest, Duration::ZERO).unwrap_err()));
}

#[test]
fn every_picture_of_a_gif_shows_its_generation() {
    let block = cells(":P6,6", &[(0, 0), (0, 1), (1, 0), (1, 1)]);
    let starts =
        [(soup(70, 23, &Options::new()), "1/3"), (cells(":T9,7", &GLIDER), "3"), (block, "2")];
    for (mut universe, text) in starts {
        let frame = Framing::new().scale(scale(text)).frame(&universe).unwrap();
        let mut gif = GifWriter::new(Vec::new(), frame, Duration::from_millis(250)).unwrap();
        let mut pictures = Vec::new();
        for _ in 0..20 {
            gif.add(&universe).unwrap();
            gif.add(&universe).unwrap();
            pictures.push((expected(&universe, frame), 25));
            universe.step(1).unwrap();
        }
        assert!(decoded_gif(&gif.finish().unwrap()) == pictures, "{text}");
    }
}

#[test]
fn the_frame_of_a_run_holds_every_picture_and_no_more() {
    let framing = Framing::new().scale(scale("1"));
    // A row of ten grows, then shrinks, so its first and last pictures are not enough.
    let row: Vec<_> = (0..10).map(|x| (x, 0)).collect();
    for (live, generations, every) in
        [(&GLIDER[..], 41, 7), (&row, 17, 1), (&row, 17, 100), (&row, 0, 1)]
    {
        let mut universe = cells("", live);
        let mut area = LiveArea::of(&universe);
        let mut extent = universe.bounding_box().unwrap();
        while universe.generation() < generations {
            universe.step(every.min(generations - universe.generation())).unwrap();
            extent = extent.union(universe.bounding_box().unwrap());
            area.include(LiveArea::of(&universe));
        }
        assert_eq!(framing.animation_frame(universe.grid(), || Ok(area)).unwrap().region(), extent);
    }
}

/// A pipe that closes after the given number of bytes.
struct Pipe(usize);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self
            .0
            .checked_sub(bytes.len())
            .ok_or(io::ErrorKind::BrokenPipe)
            .inspect_err(|_| self.0 = 0)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_write_that_fails_anywhere_is_reported_with_its_kind() {
    let universe = soup(900, 900, &Options::new());
    let frame = Framing::new().frame(&universe).unwrap();
    let png = |out: &mut Pipe| write_png(&universe, frame, out);
    let gif = |out: &mut Pipe| {
        let mut gif = GifWriter::new(out, frame, Duration::ZERO)?;
        gif.add(&universe)?;
        gif.finish().map(drop)
    };
    for write in [&png as &dyn Fn(&mut Pipe) -> Result<()>, &gif] {
        let mut roomy = Pipe(usize::MAX);
        write(&mut roomy).unwrap();
        let length = usize::MAX - roomy.0;
        for room in [0, length - 100, length - 1] {
            let error = write(&mut Pipe(room)).unwrap_err();
            assert!(
                matches!(error.kind(), ErrorKind::Io(e) if e.kind() == io::ErrorKind::BrokenPipe),
                "{error:?}"
            );
        }
    }
}

#[test]
fn a_theme_colours_the_cells_and_grid_lines_take_their_last_row_and_column() {
    let glider = cells("T3,3", &GLIDER.map(|(x, y)| (x - 1, y - 1)));
    let theme: Theme = "ivory, rgb(0,51,102)".parse().unwrap();
    let [dead, alive] = [[255, 255, 240], [0, 51, 102]];
    assert_eq!(theme, Theme::Custom { background: dead, cells: alive });
    let framing = Framing::new().theme(theme);
    for (framing, side, has_lines) in [
        (framing, 32, true),
        (framing.grid_lines(Show::Off), 32, false),
        (framing.scale(scale("9")), 9, false),
        (framing.scale(scale("5")).grid_lines(Show::On), 5, true),
        (framing.scale(scale("3")).grid_lines(Show::On), 3, false),
    ] {
        for (pixel, index) in
            decoded_png(&glider, framing.frame(&glider).unwrap()).into_iter().zip(0..)
        {
            let (x, y) = (index % (3 * side), index / (3 * side));
            match has_lines && (x % side == side - 1 || y % side == side - 1) {
                true => assert!(pixel != dead && pixel != alive),
                false => assert_eq!(
                    pixel,
                    if GLIDER.contains(&(x / side, y / side)) { alive } else { dead }
                ),
            }
        }
    }
    for text in ["", "red", "red,", "red,blue,green", "#12,#345", "transparent,red"] {
        assert!(text.parse::<Theme>().is_err(), "{text}");
    }
}

#[test]
fn each_picture_of_a_styled_gif_is_what_a_gif_of_it_alone_shows() {
    let mut universe = soup(20, 9, &Options::new());
    let frame = Framing::new().animation_frame(universe.grid(), || unreachable!()).unwrap();
    let new = || GifWriter::new(Vec::new(), frame, Duration::ZERO).unwrap();
    let (mut all, mut expected) = (new(), Vec::new());
    for generation in [1000, 999, 998, 5] {
        universe.step(u64::from(generation != 998)).unwrap();
        universe.set_generation(generation);
        let mut alone = new();
        [&mut all, &mut alone].into_iter().for_each(|gif| gif.add(&universe).unwrap());
        expected.extend(decoded_gif(&alone.finish().unwrap()));
    }
    assert!(decoded_gif(&all.finish().unwrap()) == expected);
    // Only the caption tells the second picture from the third.
    let cells = (frame.width() * frame.height()) as usize;
    assert!(expected[1].0[..cells] == expected[2].0[..cells] && expected[1] != expected[2]);
}

#[test]
fn a_trail_fades_to_the_background() {
    for zoom in ["1", "1/2"] {
        let mut lone = cells("T2,2", &[(-1, -1)]);
        let frame = Framing::new().scale(scale(zoom)).trails(3).frame(&lone).unwrap();
        let mut gif = GifWriter::new(Vec::new(), frame, Duration::ZERO).unwrap();
        for _ in 0..10 {
            gif.add(&lone).unwrap();
            lone.step(1).unwrap();
        }
        let pictures = decoded_gif(&gif.finish().unwrap());
        let green: Vec<_> = pictures.iter().map(|(pixels, _)| pixels[0][1]).collect();
        assert!(green[..5].is_sorted_by(|a, b| a > b) && pictures[9].0[0] == color(0), "{green:?}");
    }
}
