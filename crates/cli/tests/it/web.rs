//! `view --web`. The crate `bitlife-web` tests the server, and its browser tests the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::harness::Dir;

#[test]
fn the_first_line_is_an_address_that_serves_the_page_until_it_is_interrupted() {
    let dir = Dir::new();
    let mut running = dir.spawn("view --web --port 0 --no-open --pattern glider");
    let mut address = String::new();
    BufReader::new(running.child().stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
    let (host, path) = address.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
    assert!(host.starts_with("127.0.0.1:") && path.len() == 33, "{address}");

    let (mut stream, mut page) = (TcpStream::connect(host).unwrap(), String::new());
    write!(stream, "GET /{path} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
    stream.read_to_string(&mut page).unwrap();
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("<canvas"), "{page}");
    #[cfg(unix)]
    {
        running.signal("INT");
        running.wait().expect(130);
    }
}

#[test]
fn a_taken_port_and_options_without_web_are_refused() {
    let (dir, taken) = (Dir::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    dir.run(&format!("view --web --no-open --port {port}"))
        .expect(1)
        .says(&format!("cannot listen on port {port}"));
    dir.run("view --port 0").expect(2).says("--web");
    dir.run("view --web --no-open --port 0 missing.rle").expect(1).says("missing.rle");
}
