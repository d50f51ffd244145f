//! What a page asks for.

use std::num::NonZeroU64;

use bitlife_core::{Orientation, Topology};
use bitlife_io::Format;
use bitlife_io::picture::{Scale, Theme};
use bitlife_run::Pen;
use serde::Deserialize;
use serde_json::Value;

use super::text::{Area, Point, RuleText, Text};
use crate::error::{Error, Result};

/// The limit on a request's line of JSON.
const MAX_HEADER_BYTES: usize = 64 << 10;

/// One message from a page. A malformed one is kept too, and gets an error as its reply.
#[derive(Debug)]
pub struct Request {
    /// The number of its reply, if it wants one.
    pub(crate) id: Option<u64>,
    pub(crate) command: Result<Command>,
    pub(crate) payload: Vec<u8>,
}

impl Request {
    /// Reads a message.
    pub fn parse(mut message: Vec<u8>) -> Self {
        let Some(end) = message.iter().take(MAX_HEADER_BYTES).position(|&byte| byte == b'\n')
        else {
            let cause = "a request must begin with a line of JSON, of at most 64 KiB";
            return Self {
                id: None,
                command: Err(Error::Unreadable(cause.into())),
                payload: Vec::new(),
            };
        };
        let header = serde_json::from_slice::<Value>(&message[..end]);
        let id = header.as_ref().ok().and_then(|header| header.get("id")?.as_u64());
        let command = header.and_then(|mut header| {
            serde_json::from_value(header.get_mut("command").map(Value::take).unwrap_or_default())
        });
        message.drain(..=end);
        Self {
            id,
            command: command.map_err(|error| Error::Unreadable(error.to_string())),
            payload: message,
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Command {
    /// The page has drawn a picture, and has room for another.
    Next,
    /// Pictures name the `serial` of the last move, so that the page can tell whose camera is newer.
    Move {
        serial: u64,
        to: Move,
    },
    Fit {
        serial: u64,
        what: Fit,
    },

    Play,
    Pause,
    /// The power of two, or none for the most.
    Speed(Option<u32>),
    Step,
    StepBack,
    Restart,
    GoTo(Text<u64>),
    /// Ends the long work that is under way.
    Stop,

    BeginStroke {
        at: Point,
        #[serde(with = "PenName")]
        pen: Pen,
    },
    DrawTo(Point),
    Clear(Area),
    Turn {
        area: Area,
        how: Text<Orientation>,
    },
    Rule(Text<RuleText>),
    Undo,
    Redo,

    /// Replies with the RLE of an area, or of the whole board.
    Copy(Option<Area>),
    /// Takes up the payload's pattern, to be placed later, and replies with its picture.
    Hold(File),
    /// The same for the cells of an area, which stay there until they are placed.
    Lift(Area),
    TurnHeld(Text<Orientation>),
    Place {
        at: Point,
        /// The area that was lifted.
        from: Option<Area>,
    },

    Open(File),
    Soup(NewSoup),
    Empty(NewBoard),
    Save(Text<Format>),
    /// Replies with a snapshot for the browser to store.
    Keep(Moment),
    /// Goes on from the payload, a snapshot of a later generation.
    Resume,
    SavePicture {
        theme: Text<Theme>,
        lines: Lines,
    },

    Library,
    /// Replies with the bounding box of the live cells.
    LiveArea,
    Identify(Option<Area>),
    Census(When),
}

/// What changes a camera without a look at the board.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Move {
    /// The window's size in the screen's pixels, and how many of those make one of CSS.
    Resize {
        width: u32,
        height: u32,
        ratio: f64,
    },
    Look {
        at: Point,
        scale: Text<Scale>,
    },
    Follow,
    Stay,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Fit {
    Cells,
    Board,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum When {
    Now,
    Stable,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Moment {
    First,
    Present,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Lines {
    Shown,
    Hidden,
}

/// How to read a payload. The options are those of the command line.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct File {
    /// Text without one may also be a pattern's name.
    pub(crate) name: Option<String>,
    /// What to call such text.
    pub(crate) label: Option<String>,
    pub(crate) rule: Option<Text<RuleText>>,
    pub(crate) format: Option<Text<Format>>,
    pub(crate) size: Option<(Text<NonZeroU64>, Text<NonZeroU64>)>,
    pub(crate) alive: Option<char>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct NewSoup {
    #[serde(flatten)]
    pub(crate) board: NewBoard,
    pub(crate) density: f64,
    pub(crate) seed: Text<u64>,
}

/// It keeps the present rule.
#[derive(Debug, Deserialize)]
pub(crate) struct NewBoard {
    pub(crate) width: Text<NonZeroU64>,
    pub(crate) height: Text<NonZeroU64>,
    #[serde(with = "TopologyName")]
    pub(crate) topology: Topology,
}

#[derive(Deserialize)]
#[serde(remote = "Pen", rename_all = "camelCase")]
enum PenName {
    Toggle,
    Erase,
}

#[derive(Deserialize)]
#[serde(remote = "Topology", rename_all = "camelCase")]
enum TopologyName {
    Infinite,
    Bounded,
    Torus,
    Klein,
    Cross,
    Sphere,
}
