//! A server of the test's own, on a free port.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use bitlife_core::{Engine, Executor, Options};
use bitlife_run::Controller;
use bitlife_web::{Server, Session};
use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::client::IntoClientRequest;

use crate::messages::{Message, expected_blocks, look, number, request, resize, soup};

/// Only a hang takes this long.
const DEADLINE: Duration = Duration::from_secs(120);

/// The server ends when this is dropped.
struct Served {
    host: String,
    secret: String,
    _alive: Arc<()>,
}

impl Served {
    fn new(controller: Controller) -> Self {
        let (server, alive) = (Server::bind(0).unwrap(), Arc::new(()));
        let (address, watched) = (server.address(), Arc::downgrade(&alive));
        thread::spawn(move || {
            server.run(Session::paused(controller), &|| watched.strong_count() == 0)
        });
        let parts: Vec<_> = address.split('/').collect();
        Self { host: parts[2].into(), secret: parts[3].into(), _alive: alive }
    }

    fn small() -> Self {
        Self::new(soup(64, &Options::new()))
    }

    fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    fn status(&self, path: &str, headers: &str) -> u16 {
        let (mut stream, mut start) = (self.stream(), [0; 12]);
        stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n").as_bytes()).unwrap();
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).parse().unwrap()
    }

    fn connect(&self, secret: &str, origin: &str) -> Option<Page> {
        let mut request =
            format!("ws://{}/{secret}/socket", self.host).into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        tungstenite::client(request, self.stream()).ok().map(|(socket, _)| Page(socket))
    }

    fn try_page(&self) -> Option<Page> {
        self.connect(&self.secret, &format!("http://{}", self.host))
    }

    fn page(&self, width: u32, height: u32) -> Page {
        let mut page = self.try_page().unwrap();
        page.tell(resize(width, height));
        page
    }
}

struct Page(WebSocket<TcpStream>);

impl Page {
    fn tell(&mut self, command: Value) {
        self.0.send(request(None, &command, b"").into()).unwrap();
    }

    /// The next picture, which it then has drawn.
    fn picture(&mut self) -> Message {
        loop {
            let message = Message::parse(&self.0.read().unwrap().into_data());
            assert_ne!(message.header["type"], "failure", "{}", message.header);
            if message.header["type"] == "picture" {
                self.tell(json!("next"));
                return message;
            }
        }
    }

    fn wait_for_generation(&mut self, least: i64) {
        while number(&self.picture().header["generation"]) < least {}
    }
}

#[test]
fn files_need_the_secret_a_local_host_and_no_foreign_origin() {
    let served = Served::small();
    let (own, host) = (format!("/{}", served.secret), format!("Host: {}\r\n", served.host));
    for (path, status) in [
        ("/", 200),
        ("/main.js", 200),
        ("", 302),
        ("/../Cargo.toml", 404),
        ("/types.d.ts", 404),
        ("/socket", 400),
    ] {
        assert_eq!(served.status(&format!("{own}{path}"), &host), status, "{path}");
    }
    for path in ["/", "/main.js", &own[..32], &format!("/{}/", "0".repeat(32))] {
        assert_eq!(served.status(path, &host), 403, "{path}");
    }
    let cases = [
        ("Host: localhost:9\r\n", 200),
        ("Host: [::1]:9\r\nOrigin: http://[::1]:9\r\n", 200),
        ("", 403),
        ("Host: life.example\r\n", 403),
        ("Host: localhost.life.example\r\n", 403),
        ("Host: life.example@localhost\r\n", 403),
        ("Host: localhost:9\r\nOrigin: http://localhost:10\r\n", 403),
        ("Host: localhost:9\r\nOrigin: null\r\n", 403),
    ];
    for (headers, status) in cases {
        assert_eq!(served.status(&format!("{own}/"), headers), status, "{headers}");
    }
    assert_ne!(served.secret, Served::small().secret);
}

#[test]
fn the_socket_needs_the_secret_and_its_own_origin() {
    let served = Served::small();
    assert!(served.connect(&"0".repeat(32), &format!("http://{}", served.host)).is_none());
    assert!(served.connect(&served.secret, "http://life.example").is_none());
    assert!(served.try_page().is_some());
}

#[test]
fn what_is_over_a_limit_is_refused_and_the_run_goes_on() {
    let served = Served::small();
    let mut endless = served.stream();
    endless.write_all(&[&b"GET /"[..], &[b'a'; (64 << 10) - 5]].concat()).unwrap();
    assert!(std::io::read_to_string(endless).unwrap().starts_with("HTTP/1.1 400"));

    let mut pages: Vec<_> = std::iter::from_fn(|| served.try_page()).take(99).collect();
    assert_eq!(pages.len(), 16);
    // The header of a masked frame of 1 GiB.
    pages[0].0.get_mut().write_all(&[0x82, 0xff, 0, 0, 0, 0, 0x40, 0, 0, 0, 1, 2, 3, 4]).unwrap();
    assert_eq!(pages[0].0.get_mut().read(&mut [0]).unwrap_or(0), 0);

    pages[1].tell(resize(50, 50));
    pages[1].tell(json!("step"));
    pages[1].wait_for_generation(1);
}

#[test]
fn a_second_page_finds_the_same_run_which_a_stalled_one_does_not_hold_up() {
    let served = Served::new(soup(1024, &Options::new()));
    let mut stalled = served.page(1024, 1024);
    stalled.tell(json!({ "goTo": "5" }));
    stalled.wait_for_generation(5);
    let mut second = served.page(50, 50);
    assert_eq!(second.picture().header["generation"], "5");

    // Far more than its socket can hold, and it reads none of it.
    for id in 0..200 {
        stalled.0.send(request(Some(id), &json!({ "save": "snapshot" }), b"").into()).unwrap();
    }
    stalled.tell(json!({ "goTo": "40" }));
    second.wait_for_generation(40);
    let replies = std::iter::repeat_with(|| Message::parse(&stalled.0.read().unwrap().into_data()));
    let files =
        replies.filter(|it| it.header["id"].is_u64()).take(200).filter(|it| !it.payload.is_empty());
    assert!(files.count() < 200);
}

/// Makes a small board's steps as slow as a huge one's.
#[derive(Debug)]
struct Slow;

impl Executor for Slow {
    fn threads(&self) -> usize {
        2
    }

    fn run(&self, tasks: usize, task: &(dyn Fn() + Sync)) {
        thread::sleep(Duration::from_millis(100));
        (0..tasks).for_each(|_| task());
    }
}

#[test]
fn pictures_during_slow_steps_hold_the_cells_of_their_generations() {
    let slow = Options::new().executor(Slow).engine(Engine::Dense);
    let (served, mut board) =
        (Served::new(soup(2048, &slow)), soup(2048, &Options::new()).universe().clone());
    let mut page = served.page(40, 30);
    page.picture();
    [look(100, -50, "1"), json!({ "speed": null }), json!("play")]
        .into_iter()
        .for_each(|it| page.tell(it));
    let mut between = 0;
    while between < 5 {
        let picture = page.picture();
        let generation = number(&picture.header["generation"]) as u64;
        board
            .step(generation.checked_sub(board.generation()).expect("time runs forwards"))
            .unwrap();
        assert_eq!(picture.blocks(), expected_blocks(&board, picture.area()), "{generation}");
        // The board itself is seen only after whole passes.
        between += u32::from(!generation.is_multiple_of(32));
        assert!(generation < 10_000, "no picture has come from an excerpt");
    }
}
