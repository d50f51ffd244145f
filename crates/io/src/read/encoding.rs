//! Undoing gzip, UTF-16 and byte-order marks.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::input::Input;
use crate::{Error, Result};

/// The input as plain bytes, and whether it was compressed.
pub(super) fn decode(mut input: Input<'_>) -> Result<(Input<'_>, bool)> {
    let gzip = input.starts_with(b"\x1f\x8b");
    if gzip {
        input = Input::new(Gunzip(MultiGzDecoder::new(input.into_rest()?)));
    }
    let unit: Option<fn([u8; 2]) -> u16> = match input.window(4) {
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
            return Err(Error::unknown_format("the text is UTF-32; save it as UTF-8"));
        }
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f] => Some(u16::from_be_bytes),
        _ => None,
    };
    if let Some(unit) = unit {
        input = Input::new(Utf16 { input, unit, decoded: io::Cursor::default() });
    }
    input.skip_byte_order_marks();
    Ok((input, gzip))
}

/// Names the decoder's complaints for what they mean to the user.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => {
                io::Error::other(Error::truncated("its gzip stream has no end"))
            }
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                io::Error::other(Error::malformed(format!("the gzip data is damaged: {error}")))
            }
            _ => error,
        })
    }
}

/// Turns UTF-16 into UTF-8.
struct Utf16<'a> {
    input: Input<'a>,
    unit: fn([u8; 2]) -> u16,
    decoded: io::Cursor<String>,
}

impl Read for Utf16<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let (pairs, odd) = self.input.look(4).as_chunks();
            if pairs.is_empty() {
                let cut = !odd.is_empty();
                self.input.take_failure().map_err(io::Error::other)?;
                let error = || Error::truncated("its UTF-16 text ends within a character");
                return if cut { Err(io::Error::other(error())) } else { Ok(0) };
            }
            let mut units: Vec<u16> = pairs.iter().copied().map(self.unit).collect();
            if let [_, .., 0xd800..=0xdbff] = units[..] {
                // The other half of this surrogate pair has yet to arrive.
                units.pop();
            }
            self.input.consume(2 * units.len());
            self.decoded = io::Cursor::new(String::from_utf16_lossy(&units));
        }
        self.decoded.read(buffer)
    }
}
