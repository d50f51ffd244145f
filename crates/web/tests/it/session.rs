//! A session, with a list of messages in place of its pages.

use std::cell::{Cell, RefCell};

use bitlife_core::Options;
use bitlife_web::{Link, Request, Session, TabId};
use serde_json::{Value, json};

use crate::messages::{Message, expected_blocks, look, request, resize, soup};

const TAB: TabId = TabId(0);

#[derive(Default)]
struct Outbox {
    messages: RefCell<Vec<Message>>,
    is_stopped: Cell<bool>,
}

impl Link for Outbox {
    fn send(&self, _: TabId, message: Vec<u8>) {
        self.messages.borrow_mut().push(Message::parse(&message));
    }

    fn is_congested(&self, _: TabId) -> bool {
        false
    }

    fn has_input(&self) -> bool {
        false
    }

    fn is_stopped(&self, _: TabId) -> bool {
        self.is_stopped.get()
    }
}

struct Page {
    session: Session,
    outbox: Outbox,
}

impl Page {
    fn new(side: u64, options: &Options) -> Self {
        let mut page =
            Self { session: Session::paused(soup(side, options)), outbox: Outbox::default() };
        page.ask(resize(101, 60), b"");
        page
    }

    fn send(&mut self, bytes: Vec<u8>) -> Message {
        self.session.handle(TAB, Request::parse(bytes), &self.outbox);
        self.outbox.messages.take().pop().unwrap()
    }

    fn ask(&mut self, command: Value, payload: &[u8]) -> Message {
        self.send(request(Some(1), &command, payload))
    }

    fn failure(&mut self, command: Value, payload: &[u8]) -> String {
        self.ask(command, payload).header["message"].as_str().expect("it fails").into()
    }

    fn advance(&mut self, kind: &str) -> Vec<Message> {
        self.session.advance(&self.outbox);
        self.outbox.messages.take().into_iter().filter(|it| it.header["type"] == kind).collect()
    }

    fn picture(&mut self) -> Message {
        self.ask(json!("next"), b"");
        self.advance("picture").pop().unwrap()
    }

    fn rle(&mut self) -> Vec<u8> {
        self.ask(json!({ "save": "rle" }), b"").payload
    }
}

#[test]
fn pictures_cover_the_window_and_hold_the_boards_cells_at_every_scale() {
    let (mut page, board) = (Page::new(333, &Options::new()), soup(333, &Options::new()));
    page.picture();
    for (scale, cells) in
        [("7", 1.0 / 7.0), ("1", 1.0), ("1/2", 2.0), ("1/3", 3.0), ("1/7", 7.0), ("1/40", 40.0)]
    {
        for (x, y) in [(0, 0), (-166, 150), (61, -99)] {
            page.ask(look(x, y, scale), b"");
            let picture = page.picture();
            let (shown, expected) =
                (picture.blocks(), expected_blocks(board.universe(), picture.area()));
            assert!(shown.keys().eq(expected.keys()), "{scale} at {x}, {y}");
            assert!(shown.values().zip(expected.values()).all(|(a, b)| a.abs_diff(*b) <= 1));
            let (right, top) = (x + (50.0 * cells) as i64, y - (30.0 * cells) as i64);
            assert!(
                picture.area().0.contains(right.min(166), top.max(-166)),
                "{scale} at {x}, {y}"
            );
        }
    }
}

#[test]
fn a_page_that_draws_nothing_gets_two_pictures_while_the_run_goes_on() {
    let (mut page, mut pictures) = (Page::new(64, &Options::new()), 0);
    for _ in 0..20 {
        page.ask(json!("step"), b"");
        pictures += page.advance("picture").len();
    }
    assert_eq!((pictures, page.picture().header["generation"].clone()), (2, json!("20")));
}

#[test]
fn a_bad_request_gets_its_cause_and_changes_nothing() {
    let mut page = Page::new(64, &Options::new().max_memory(1 << 20));
    let before = page.rle();
    let board = |width: &str| json!({ "width": width, "height": "9000", "topology": "torus", "density": 0.5, "seed": "1" });
    let full = format!("x = 9000, y = 9000, rule = B3/S23:T9000,9000\n{}!", "9000o$".repeat(8999));
    let cases = [
        (json!("fly"), "", "unknown variant `fly`"),
        (json!({ "goTo": "-1" }), "", "invalid digit"),
        (json!({ "rule": "B9/S" }), "", "at most 8 neighbours"),
        (json!({ "rule": "Life:T4,4" }), "", "4"),
        (json!({ "soup": board("0") }), "", "zero"),
        (json!({ "soup": board("9000") }), "", "memory"),
        (json!({ "open": { "name": "a.rle" } }), "x = 1, y = 1\n?!", "a.rle"),
        (json!({ "open": { "name": "a.rle" } }), &full, "memory"),
        (json!({ "place": { "at": { "x": "0", "y": "0" } } }), "", "no live cells"),
    ];
    for (command, payload, cause) in cases {
        let message = page.failure(command, payload.as_bytes());
        assert!(message.contains(cause), "{message}");
    }
    for bytes in [&b""[..], b"{\n", b"[]\n", &[b' '; 70_000]] {
        assert_eq!(page.send(bytes.into()).header["type"], "failure");
    }
    assert_eq!(page.rle(), before);
}

#[test]
fn the_furthest_places_and_sizes_do_no_harm() {
    let mut page = Page::new(64, &Options::new());
    page.ask(json!({ "open": {} }), b"glider");
    let before = page.rle();
    for at in [i64::MIN, -(1 << 62), (1 << 62) - 1, i64::MAX] {
        let point = json!({ "x": at.to_string(), "y": at.to_string() });
        for scale in ["4000000000", "1", "1/1152921504606846976", "1/18446744073709551615"] {
            page.ask(look(at, at, scale), b"");
            page.ask(json!("next"), b"");
            page.advance("picture");
            page.ask(json!({ "savePicture": { "theme": "dark", "lines": "hidden" } }), b"");
        }
        page.ask(json!({ "beginStroke": { "at": point, "pen": "erase" } }), b"");
        page.ask(json!({ "drawTo": { "x": at.saturating_neg().to_string(), "y": "9" } }), b"");
        for (width, height) in [(0, 0), (1, u64::MAX), (u64::MAX, 1)] {
            let area = json!({ "x": point["x"], "y": point["y"], "width": width.to_string(), "height": height.to_string() });
            for command in [
                json!({ "turn": { "area": area, "how": "rot90" } }),
                json!({ "clear": area }),
                json!({ "copy": area }),
            ] {
                page.ask(command, b"");
            }
        }
    }
    assert_eq!(page.rle(), before);
}

#[test]
fn a_files_name_is_only_a_label() {
    let (mut page, path) =
        (Page::new(64, &Options::new()), concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
    page.ask(json!({ "open": { "name": path } }), b"x = 3, y = 1\n3o!");
    assert!(page.rle().ends_with(b"3o!\n"));
    assert!(page.failure(json!({ "open": {} }), path.as_bytes()).contains("pasted text"));
}

#[test]
fn a_new_soup_runs_b0_as_written_after_a_board_that_emulated_it() {
    let soup = json!({ "soup": { "width": "21", "height": "21", "topology": "torus", "density": 0.5, "seed": "1" } });
    let [after_plane, after_torus] = ["B013/S23", "B013/S23:T9,9"].map(|rule| {
        let mut page = Page::new(64, &Options::new());
        page.ask(json!({ "open": { "rule": rule } }), b"block");
        [soup.clone(), json!("step")].into_iter().for_each(|command| _ = page.ask(command, b""));
        page.ask(json!({ "save": "cells" }), b"").payload
    });
    assert_eq!(after_plane, after_torus);
}

#[test]
fn long_work_ends_when_it_is_stopped() {
    let mut page = Page::new(200, &Options::new());
    page.outbox.is_stopped.set(true);
    for command in
        [json!({ "census": "stable" }), json!({ "identify": null }), json!({ "save": "rle" })]
    {
        assert_eq!(page.ask(command.clone(), b"").header["stopped"], true, "{command}");
    }
}
