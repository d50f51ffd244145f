//! Answers one request on each connection: with a file of the page, or by becoming its socket.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use tungstenite::handshake::machine::TryParse;
use tungstenite::handshake::server::{Request, create_response, write_response};
use tungstenite::http::{Response, StatusCode, header};

use super::access::Secret;
use super::hub::Hub;
use super::{files, socket};

/// The limits on the open connections, and on the size and the time of a request.
const MAX_CONNECTIONS: usize = 128;
const MAX_REQUEST_BYTES: usize = 64 << 10;
const REQUEST_TIME: Duration = Duration::from_secs(10);

/// A connection that takes no byte for this long is closed.
const WRITE_TIME: Duration = Duration::from_secs(60);

/// The wait after a failure to accept, such as for a lack of file descriptors.
const RETRY_TIME: Duration = Duration::from_millis(100);

/// The page itself says what it may load. These keep its address secret, and other sites out of it.
const HEADERS: [(&str, &str); 6] = [
    ("cache-control", "no-store"),
    ("connection", "close"),
    ("content-security-policy", "frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub(super) fn accept(listener: &TcpListener, secret: Secret, hub: &Arc<Hub>) {
    let connections = Arc::new(());
    for stream in listener.incoming() {
        match stream {
            Ok(stream) if Arc::strong_count(&connections) <= MAX_CONNECTIONS => {
                let (hub, counted) = (Arc::clone(hub), Arc::clone(&connections));
                // A failure ends only this connection, and its page says so.
                let _ =
                    thread::Builder::new().spawn(move || (answer(stream, secret, &hub), counted).0);
            }
            Ok(_) => {}
            Err(_) => thread::sleep(RETRY_TIME),
        }
    }
}

fn answer(mut stream: TcpStream, secret: Secret, hub: &Arc<Hub>) -> tungstenite::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(WRITE_TIME))?;
    let Ok(request) = read_request(&mut stream) else {
        return refuse(
            stream,
            StatusCode::BAD_REQUEST,
            "This is not a GET request within the limits.",
        );
    };
    match secret.admit(&request) {
        None => refuse(
            stream,
            StatusCode::FORBIDDEN,
            "Open the whole address that bitlife has printed.",
        ),
        Some("") => {
            let folder =
                Response::builder().header(header::LOCATION, format!("/{}/", secret.text()));
            respond(stream, folder.status(StatusCode::FOUND), &[])
        }
        Some("/socket") => match (create_response(&request), hub.join()) {
            (Ok(response), Some(member)) => {
                write_response(&mut stream, &response)?;
                socket::serve(stream, member)
            }
            (Err(_), _) => refuse(stream, StatusCode::BAD_REQUEST, "This is a WebSocket."),
            (_, None) => {
                refuse(stream, StatusCode::SERVICE_UNAVAILABLE, "Too many pages are open.")
            }
        },
        Some(path) => match path
            .strip_prefix('/')
            .and_then(|name| files::get(if name.is_empty() { "index.html" } else { name }))
        {
            Some((kind, content)) => {
                respond(stream, Response::builder().header(header::CONTENT_TYPE, kind), content)
            }
            None => refuse(stream, StatusCode::NOT_FOUND, "There is no such file."),
        },
    }
}

fn read_request(stream: &mut TcpStream) -> tungstenite::Result<Request> {
    let (deadline, mut bytes, mut length) =
        (Instant::now() + REQUEST_TIME, vec![0; MAX_REQUEST_BYTES], 0);
    loop {
        // A time of zero is refused as an error.
        stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        match stream.read(&mut bytes[length..])? {
            0 => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
            more => length += more,
        }
        if let Some((_, request)) = Request::try_parse(&bytes[..length])? {
            stream.set_read_timeout(None)?;
            return Ok(request);
        }
    }
}

fn refuse(stream: TcpStream, status: StatusCode, text: &str) -> tungstenite::Result<()> {
    respond(
        stream,
        Response::builder().status(status).header(header::CONTENT_TYPE, "text/plain"),
        text.as_bytes(),
    )
}

fn respond(
    mut stream: TcpStream,
    response: tungstenite::http::response::Builder,
    body: &[u8],
) -> tungstenite::Result<()> {
    let response =
        HEADERS.into_iter().fold(response, |response, (name, value)| response.header(name, value));
    let mut bytes = Vec::new();
    write_response(&mut bytes, &response.header(header::CONTENT_LENGTH, body.len()).body(())?)?;
    Ok(stream.write_all(&[&bytes, body].concat())?)
}
