//! The messages between a page and its session. `page/types.d.ts` describes the same to the page.
//!
//! Each is a line of JSON, a line feed, and then any bytes: a file, or the rows of a picture.

pub(crate) mod picture;
pub(crate) mod request;
pub(crate) mod text;

use serde_json::Value;

pub(crate) fn message(header: &Value, mut payload: Vec<u8>) -> Vec<u8> {
    payload.splice(..0, format!("{header}\n").into_bytes());
    payload
}
