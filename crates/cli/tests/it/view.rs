//! The viewer, driven through a pseudo-terminal.

use std::collections::BTreeSet;

use bitlife_core::{Grid, Rect, Rule, Soup, Universe};
use bitlife_io::picture::{Frame, color};
use vt100::{Color, Screen};

use crate::harness::{Dir, GLIDER, GUN, blocks};
use crate::pty::Pty;

const GLIDER_CELLS: [(u16, u16); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn paused_glider(dir: &Dir) -> Pty {
    dir.write("glider.rle", GLIDER);
    let mut pty = Pty::spawn(dir, "exec \"$0\" view glider.rle --paused");
    pty.wait_for("generation 0  population 5");
    pty
}

/// The colour of each pixel between the title line and the status line.
fn pixels(screen: &Screen) -> impl Iterator<Item = ((u16, u16), Color)> {
    let (rows, columns) = screen.size();
    (0..2 * (rows - 2)).flat_map(move |y| {
        (0..columns).map(move |x| {
            let cell = screen.cell(1 + y / 2, x).unwrap();
            let inked = matches!((cell.contents(), y % 2), ("█", _) | ("▀", 0) | ("▄", 1));
            ((x, y), if inked { cell.fgcolor() } else { cell.bgcolor() })
        })
    })
}

fn rgb(shade: u8) -> Color {
    let [red, green, blue] = color(shade);
    Color::Rgb(red, green, blue)
}

/// Waits until the screen shows only a glider, with its corner at this pixel and cells this wide.
#[track_caller]
fn wait_for_glider(pty: &mut Pty, (left, top): (u16, u16), side: u16) {
    let square = |(x, y): (u16, u16)| {
        (0..side * side).map(move |n| (left + x * side + n % side, top + y * side + n / side))
    };
    let glider: BTreeSet<_> = GLIDER_CELLS.into_iter().flat_map(square).collect();
    pty.wait_until(|screen| {
        pixels(screen).all(|(at, color)| color == rgb(if glider.contains(&at) { 255 } else { 0 }))
    });
}

/// The number after a word of the status line, or 0 before it is drawn.
fn status(screen: &Screen, label: &str) -> u64 {
    let line = screen.rows(0, screen.size().1).last().unwrap();
    let mut words = line.split([' ', '/']).skip_while(|word| !word.starts_with(label));
    words.nth(1).and_then(|number| number.replace(',', "").parse().ok()).unwrap_or(0)
}

#[test]
fn stepping_panning_zooming_fitting_and_resizing_move_the_picture() {
    let dir = Dir::new();
    let mut pty = paused_glider(&dir);
    wait_for_glider(&mut pty, (38, 20), 2);
    pty.press("nnnn");
    pty.wait_for("generation 4 ");
    wait_for_glider(&mut pty, (40, 22), 2);
    pty.press("\x1b[C\x1b[A");
    wait_for_glider(&mut pty, (30, 26), 2);
    pty.press("hj-");
    wait_for_glider(&mut pty, (40, 22), 1);
    pty.press("++");
    wait_for_glider(&mut pty, (40, 20), 4);
    pty.press("f");
    wait_for_glider(&mut pty, (38, 20), 2);

    pty.resize(120, 42);
    wait_for_glider(&mut pty, (58, 38), 2);
    pty.resize(3, 2);
    pty.press("?");
    pty.resize(60, 14);
    pty.wait_for("play or pause");
    pty.press("?");
    wait_for_glider(&mut pty, (28, 10), 2);
    pty.press("q");
    assert_eq!(pty.finish(), 0);
}

#[test]
fn it_plays_at_the_chosen_speed_and_pauses() {
    let dir = Dir::new();
    let mut pty = paused_glider(&dir);
    pty.press("]]][ ");
    pty.wait_for("speed 64/s");
    pty.wait_until(|screen| status(screen, "gen") > 10 && status(screen, "rate") > 0);
    pty.press("m");
    pty.wait_until(|screen| status(screen, "gen") > 20_000);
    pty.press("m ");
    pty.wait_for("speed 64/s");
    pty.wait_for("paused");
    pty.press("q");
    assert_eq!(pty.finish(), 0);
}

#[test]
fn a_large_soup_opens_on_single_cells_and_fits_as_a_density_map() {
    let mut soup = Universe::new(Grid::torus(2000, 1100).unwrap(), Rule::LIFE).unwrap();
    soup.fill(Soup::new(3)).unwrap();
    let frame = Frame::new(Rect::new(-1000, -550, 2000, 1100), "1/25".parse().unwrap()).unwrap();
    let shades = frame.render(&soup).unwrap();

    let dir = Dir::new();
    let mut pty = Pty::spawn(&dir, "exec \"$0\" view --random 2000x1100 --seed 3 --paused");
    for (keys, zoom) in
        [("", "zoom 1:1 "), ("f", "zoom 1:25 "), ("+", "zoom 1:16 "), ("b", "zoom 1:25 ")]
    {
        pty.press(keys);
        pty.wait_for(zoom);
    }
    pty.wait_until(|screen| {
        status(screen, "pop") == soup.population()
            && pixels(screen)
                .all(|((x, y), color)| color == rgb(shades.get(x.into(), y.into()).unwrap()))
    });
    pty.press("q");
    assert_eq!(pty.finish(), 0);
}

#[test]
fn saving_writes_this_generation_asks_before_replacing_and_survives_a_failure() {
    let dir = Dir::new();
    let mut pty = paused_glider(&dir);
    pty.press("nnnn");
    pty.wait_for("generation 4 ");
    pty.press("s\r");
    pty.wait_for("saved generation-4.rle");
    let saved = dir.read("generation-4.rle");
    assert!(saved.contains("Pos=1,1 Gen=4") && saved.contains("bo$2bo$3o!"), "{saved}");

    pty.press("smissing/x.rle\r");
    pty.wait_for("cannot write");
    pty.press("sglider.rxx\x7f\x08le\n");
    pty.wait_for("replace glider.rle?");
    pty.press("n");
    pty.wait_for("save as");
    assert_eq!(dir.read("glider.rle"), GLIDER);
    // The save still completes if the viewer quits at once.
    pty.press("\ryq");
    assert_eq!(pty.finish(), 0);
    assert_eq!(dir.read("glider.rle"), saved);
}

#[test]
fn ctrl_c_and_signals_restore_the_terminal() {
    for signal in [None, Some("INT"), Some("TERM")] {
        let dir = Dir::new();
        let mut pty = Pty::spawn(&dir, "exec \"$0\" view");
        pty.wait_for("playing");
        match signal {
            Some(signal) => pty.signal(signal),
            None => pty.press("\x03"),
        }
        assert_eq!(pty.finish(), 130);
    }
}

#[test]
fn a_piped_pattern_still_has_a_keyboard_and_shows_without_colour() {
    let dir = Dir::new();
    let mut pty = Pty::spawn(&dir, "echo '3o!' | NO_COLOR=1 \"$0\" view - --paused");
    pty.wait_for(" ██████");
    pty.press("n");
    pty.wait_for("generation 1  population 3");
    pty.wait_until(|screen| pixels(screen).all(|(_, color)| color == Color::Default));
    pty.press("q");
    assert_eq!(pty.finish(), 0);
}

#[test]
fn a_run_that_cannot_go_on_pauses_and_says_why() {
    let dir = Dir::new();
    dir.write("old\x1b[2J.rle", format!("#CXRLE Gen={}\n{GLIDER}", u64::MAX - 1));
    let mut pty = Pty::spawn(&dir, "exec \"$0\" view old*");
    pty.wait_for("paused");
    pty.wait_for("old\\u{1b}[2J.rle");
    pty.wait_until(|screen| screen.rows(0, 80).nth(22).unwrap().contains("generation"));
    pty.press("q");
    assert_eq!(pty.finish(), 0);
}

#[test]
fn without_a_terminal_it_says_so() {
    let ran = Dir::new().run("view --random 8x8").expect(1).says("needs a terminal");
    assert_eq!(ran.stdout, "");
}

#[test]
fn the_speed_goes_on_doubling_and_a_tree_shows_its_exact_population_at_any_zoom() {
    let dir = Dir::with("gun.rle", GUN);
    let mut pty = Pty::spawn(&dir, "exec \"$0\" view gun.rle");
    pty.wait_for("playing");
    pty.press(&"]".repeat(36));
    pty.wait_for("2^40/s");
    pty.wait_until(|screen| status(screen, "gen") > 1 << 36);

    dir.write("blocks.mc", blocks());
    let mut pty = Pty::spawn(&dir, "exec \"$0\" view blocks.mc --paused");
    pty.wait_for("75,557,863,725,914,323,419,136");
    pty.press(&"-".repeat(70));
    pty.wait_for("1:1152921504606846976");
    // The square lies around the corner of four pixels.
    pty.wait_until(|screen| pixels(screen).filter(|&(_, color)| color == rgb(1)).count() == 4);
}

/// What a terminal sends for a button (0 left, 2 right, 32 more while dragging, 64 and 65 the wheel)
/// at a pixel.
fn mouse(button: u8, (x, y): (u16, u16)) -> String {
    format!("\x1b[<{button};{};{}M", x + 1, y / 2 + 2)
}

#[test]
fn stepping_back_and_restarting_return_to_earlier_generations() {
    let dir = Dir::new();
    let mut pty = Pty::spawn(&dir, "echo 'bo$2bo$3o!' | \"$0\" view - --paused");
    pty.wait_for("generation 0 ");
    pty.press(",");
    pty.wait_for("no earlier generation");
    pty.press("nnnnnn");
    pty.wait_for("generation 6 ");
    pty.press(",,");
    pty.wait_for("generation 4 ");
    wait_for_glider(&mut pty, (40, 22), 2);
    pty.press("r");
    pty.wait_for("generation 0 ");
    wait_for_glider(&mut pty, (38, 20), 2);
}

#[test]
fn a_new_soup_has_the_next_seed() {
    let mut soup = Universe::new(Grid::torus(64, 32).unwrap(), Rule::LIFE).unwrap();
    soup.fill(Soup::new(8).with_density(0.2).unwrap()).unwrap();
    let dir = Dir::new();
    let mut pty =
        Pty::spawn(&dir, "exec \"$0\" view --random 64x32 --seed 7 --density 0.2 --paused");
    pty.wait_for("generation 0 ");
    pty.press("n");
    pty.wait_for("generation 1 ");
    pty.press("x");
    pty.wait_for("seed 8");
    pty.wait_for(&format!("generation 0  population {} ", soup.population()));
}

#[test]
fn the_camera_follows_a_glider_at_any_speed() {
    let dir = Dir::new();
    let mut pty = paused_glider(&dir);
    pty.press("cm ");
    pty.wait_for("following");
    pty.wait_until(|screen| {
        status(screen, "gen") > 1_000_000
            && pixels(screen).filter(|&(_, color)| color == rgb(255)).count() == 20
    });
    pty.press("h");
    pty.wait_until(|screen| !screen.contents().contains("following"));
}

#[test]
fn the_mouse_pans_zooms_and_draws_and_a_picture_shows_the_view() {
    let dir = Dir::new();
    let mut pty = paused_glider(&dir);
    pty.press(&(mouse(0, (50, 10)) + &mouse(32, (30, 16))));
    wait_for_glider(&mut pty, (18, 26), 2);
    pty.press(&mouse(64, (18, 26)));
    wait_for_glider(&mut pty, (16, 24), 4);

    // A stroke that starts on a dead cell draws, and one that starts on a live cell erases.
    pty.press(&format!("d{}{}", mouse(0, (40, 4)), mouse(32, (76, 4))));
    pty.wait_for("population 15 ");
    pty.press(&(mouse(0, (76, 4)) + &mouse(32, (36, 4))));
    wait_for_glider(&mut pty, (16, 24), 4);
    pty.press("u");
    pty.wait_for("population 15 ");
    pty.press("U");
    wait_for_glider(&mut pty, (16, 24), 4);
    pty.press(&(mouse(2, (16, 24)) + &mouse(34, (0, 0))));
    wait_for_glider(&mut pty, (0, 0), 4);

    pty.press("sview.png\r");
    pty.wait_for("saved view.png");
    let file = std::io::BufReader::new(std::fs::File::open(dir.path("view.png")).unwrap());
    let picture = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(picture.info().size(), (640, 352));
    assert!(
        picture.info().uncompressed_latin1_text[0].text.ends_with("region 0,0,20,11, scale 32")
    );
    pty.press("q");
    assert_eq!(pty.finish(), 0);
}
