//! One page's WebSocket. One thread reads it, and another writes it.

use std::net::{Shutdown, TcpStream};
use std::thread;

use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Bytes, Message, WebSocket};

use super::hub::{Member, Messages};
use crate::protocol::request::Request;

/// A file of 256 MiB, and its line of JSON. `page/socket.js` has the same limit.
const MAX_MESSAGE_BYTES: usize = (256 << 20) + (64 << 10);

/// A long message goes out in frames of this size, so that it is not copied whole.
const FRAME_BYTES: usize = 1 << 20;

pub(super) fn serve(
    stream: TcpStream,
    (member, messages): (Member, Messages),
) -> tungstenite::Result<()> {
    let out = stream.try_clone()?;
    thread::Builder::new().spawn(move || {
        let mut socket = WebSocket::from_raw_socket(&out, Role::Server, None);
        let _ = messages.for_each(|message| write(&mut socket, message.into()));
        // That ends the reading too.
        out.shutdown(Shutdown::Both)
    })?;
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    // A browser sends no pings, so this side writes only to answer a close.
    let mut socket = WebSocket::from_raw_socket(&stream, Role::Server, Some(config));
    while let Ok(message) = socket.read() {
        if message.is_binary() || message.is_text() {
            member.send(Request::parse(message.into_data().into()));
        }
    }
    Ok(stream.shutdown(Shutdown::Both)?)
}

fn write(socket: &mut WebSocket<&TcpStream>, mut rest: Bytes) -> tungstenite::Result<()> {
    let mut kind = Data::Binary;
    while !rest.is_empty() {
        let part = rest.split_to(rest.len().min(FRAME_BYTES));
        socket.send(Message::Frame(Frame::message(part, OpCode::Data(kind), rest.is_empty())))?;
        kind = Data::Continue;
    }
    Ok(())
}
