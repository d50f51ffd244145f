//! Undoing gzip, UTF-16 and byte-order marks.

use std::io::{self, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::parse::input::Input;
use crate::{Error, Result};

/// The input as plain bytes, and whether it was compressed.
pub(super) fn decode(mut input: Input<'_>) -> Result<(Input<'_>, bool)> {
    let gzip = input.starts_with(b"\x1f\x8b");
    if gzip {
        input = Input::new(Gunzip(MultiGzDecoder::new(input.into_rest()?)));
    }
    let utf16 = match input.window(4) {
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
            return Err(Error::unknown_format("the text is UTF-32; save it as UTF-8"));
        }
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f] => Some(UTF_16BE),
        _ => None,
    };
    // Anything else may be a binary format, which no decoder must touch.
    if utf16.is_some() {
        input =
            Input::new(DecodeReaderBytesBuilder::new().encoding(utf16).build(input.into_rest()?));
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
