//! Undoing gzip, UTF-16 and byte-order marks.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};
use crate::formats::snapshot;
use crate::parse::input::Input;

/// The input as plain bytes, and whether it was compressed.
pub(super) fn decode(mut input: Input<'_>) -> Result<(Input<'_>, bool)> {
    let gzip = input.starts_with(b"\x1f\x8b");
    if gzip {
        input = Input::new(Gunzip(MultiGzDecoder::new(input.into_rest()?)));
    }
    // A snapshot bypasses the decoder, so that its reader can still seek in the file. Other input
    // without a byte-order mark goes through the decoder unchanged.
    if !snapshot::is_next(&mut input) {
        let mut decoder = DecodeReaderBytesBuilder::new();
        input = Input::new(decoder.utf8_passthru(true).strip_bom(true).build(input.into_rest()?));
    }
    Ok((input, gzip))
}

/// A gzip decoder whose errors say whether the file is truncated or damaged.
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
