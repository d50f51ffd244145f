//! Buffered bytes with look-ahead, lines and columns.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::error::{Error, Location, Result, excerpt};
use crate::limits::{BLANK_BYTES, LINE_BYTES};

const CHUNK: usize = 64 << 10;

/// A read error looks like the end of the input, and is stored for
/// [`take_failure`](Self::take_failure). So parsers need no error check for each byte.
pub(crate) struct Input<'a> {
    inner: Box<dyn Read + 'a>,
    /// The file behind `inner`, if nothing decodes it on the way.
    file: Option<&'a File>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    ended: bool,
    failure: Option<io::Error>,
    /// The offset in the stream of `buffer[0]`.
    base: u64,
    line: u64,
    line_offset: u64,
}

/// A line that has not been consumed yet. `start` and `end` are byte offsets from the input's
/// position. If the line is over the limit, `text` has only its start.
#[derive(Clone, Default)]
pub(crate) struct Line {
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) text: String,
}

impl Line {
    pub(crate) fn trimmed(&self) -> &str {
        self.text.trim_matches(is_blank_char)
    }
}

pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Whether a byte is a space, a tab, a form feed or the like, or the end-of-file mark of DOS.
pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | 0x1a)
}

/// Like [`is_blank`], and also true for the Unicode spaces in text copied from a web page.
pub(crate) fn is_blank_char(symbol: char) -> bool {
    u8::try_from(symbol).is_ok_and(is_blank) || WIDE_BLANKS.contains(symbol)
}

/// No-break spaces of three widths, and the space of East Asian text.
const WIDE_BLANKS: &str = "\u{a0}\u{2007}\u{202f}\u{3000}";

impl<'a> Input<'a> {
    pub(crate) fn new(inner: impl Read + 'a) -> Self {
        Self {
            inner: Box::new(inner),
            file: None,
            buffer: vec![0; CHUNK],
            start: 0,
            end: 0,
            ended: false,
            failure: None,
            base: 0,
            line: 1,
            line_offset: 0,
        }
    }

    /// An input of `bytes`, whose lines and columns are counted from `location`.
    pub(crate) fn from_bytes(bytes: Vec<u8>, location: Location) -> Self {
        Self {
            end: bytes.len(),
            buffer: bytes,
            ended: true,
            line: location.line,
            base: location.column - 1,
            ..Self::new(io::empty())
        }
    }

    pub(crate) fn from_file(file: &'a File) -> Self {
        let seekable = file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self { file: seekable.then_some(file), ..Self::new(file) }
    }

    /// The bytes not yet consumed, for a decoder to read.
    pub(crate) fn into_rest(mut self) -> Result<impl Read + 'a> {
        self.take_failure()?;
        let held = self.buffer[self.start..self.end].to_vec();
        Ok(io::Cursor::new(held).chain(self.inner.take(if self.ended { 0 } else { u64::MAX })))
    }

    pub(crate) fn take_failure(&mut self) -> Result<()> {
        match self.failure.take() {
            None => Ok(()),
            Some(failure) => Err(failure.downcast::<Error>().unwrap_or_else(Error::from)),
        }
    }

    /// The bytes ahead: at least `wanted` of them, unless the input ends first.
    #[inline]
    pub(crate) fn look_ahead(&mut self, wanted: usize) -> &[u8] {
        if self.end - self.start < wanted {
            self.refill(wanted);
        }
        &self.buffer[self.start..self.end]
    }

    #[cold]
    fn refill(&mut self, wanted: usize) {
        if self.ended {
            return;
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.base += self.start as u64;
            (self.start, self.end) = (0, self.end - self.start);
        }
        self.buffer.resize(self.buffer.len().max(wanted.next_power_of_two()), 0);
        while self.end < wanted && !self.ended {
            match self.inner.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.ended, self.failure) = (true, Some(error)),
            }
        }
    }

    /// The next `wanted` bytes, or all that are left. Unlike that of
    /// [`look_ahead`](Self::look_ahead), the result does not depend on how much has been buffered.
    pub(crate) fn peek_up_to(&mut self, wanted: usize) -> &[u8] {
        let ahead = self.look_ahead(wanted);
        &ahead[..ahead.len().min(wanted)]
    }

    /// The next `wanted` bytes, or `None` if the input ends first.
    pub(crate) fn peek_exact(&mut self, wanted: usize) -> Option<&[u8]> {
        self.look_ahead(wanted).get(..wanted)
    }

    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        self.look_ahead(1).first().copied()
    }

    pub(crate) fn starts_with(&mut self, prefix: &[u8]) -> bool {
        self.look_ahead(prefix.len()).starts_with(prefix)
    }

    /// Skips `bytes` that have been peeked at, without counting line ends among them.
    #[inline]
    pub(crate) fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Skips `bytes` that have been peeked at, and counts the line ends among them.
    pub(crate) fn consume_text(&mut self, bytes: usize) {
        let end = self.offset() + bytes as u64;
        while self.offset() < end {
            if !self.end_line() {
                self.consume(1);
            }
        }
    }

    /// Skips `byte` if it comes next, and returns whether it did.
    #[inline]
    pub(crate) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.consume(found.into());
        found
    }

    /// Skips bytes while they satisfy `test`, and returns how many.
    #[inline]
    pub(crate) fn skip_while(&mut self, test: impl Fn(u8) -> bool) -> u64 {
        let from = self.offset();
        while self.peek().is_some_and(&test) {
            self.consume(1);
        }
        self.offset() - from
    }

    /// Skips [blanks](is_blank_char), and returns how many.
    #[inline]
    pub(crate) fn skip_blanks(&mut self) -> u64 {
        match self.peek() {
            Some(b'!'..=b'~' | b'\n') => 0,
            _ => self.skip_any_blanks(),
        }
    }

    fn skip_any_blanks(&mut self) -> u64 {
        let mut blanks = self.skip_while(is_blank);
        while self.peek().is_some_and(|byte| !byte.is_ascii())
            && let (symbol, bytes) = self.peek_char()
            && is_blank_char(symbol)
        {
            self.consume(bytes);
            blanks += 1 + self.skip_while(is_blank);
        }
        blanks
    }

    /// The next character and its length in bytes. At the end of the input or at invalid UTF-8,
    /// that is U+FFFD and 0.
    pub(crate) fn peek_char(&mut self) -> (char, usize) {
        let next =
            self.peek_up_to(4).utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        next.map_or((char::REPLACEMENT_CHARACTER, 0), |symbol| (symbol, symbol.len_utf8()))
    }

    /// Ends the input after the next `bytes`, which must have been peeked at.
    pub(crate) fn end_after(&mut self, bytes: usize) {
        (self.end, self.ended, self.file) = (self.start + bytes, true, None);
    }

    /// Skips blanks and line ends.
    #[inline]
    pub(crate) fn skip_space(&mut self) {
        self.skip_blanks();
        while self.end_line() {
            self.skip_blanks();
        }
    }

    /// Skips a line end if one comes next: LF, CR, CRLF, or the CRCRLF of a double conversion.
    #[inline]
    pub(crate) fn end_line(&mut self) -> bool {
        let length = match self.look_ahead(3) {
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => return false,
        };
        self.consume(length);
        self.line += 1;
        self.line_offset = self.offset();
        true
    }

    #[inline]
    pub(crate) fn at_line_end(&mut self) -> bool {
        self.peek().is_none_or(is_line_end)
    }

    /// Skips the rest of the line and its end.
    pub(crate) fn skip_line(&mut self) {
        self.skip_while(|byte| !is_line_end(byte));
        self.end_line();
    }

    /// The rest of the line. An overlong line is cut off one byte past the limit.
    pub(crate) fn peek_line(&mut self) -> &[u8] {
        let end = self.line_end(0);
        self.peek_up_to(end)
    }

    /// Enough of the line to tell a row from a comment.
    pub(crate) fn peek_start_of_line(&mut self) -> String {
        let line = self.peek_up_to(1024).split(|&byte| is_line_end(byte)).next();
        String::from_utf8_lossy(line.unwrap_or_default()).into_owned()
    }

    /// Peeks at the lines that are not blank, starting `from` bytes ahead. It stops after
    /// [`BLANK_BYTES`] of consecutive blank lines.
    pub(crate) fn lines(&mut self, mut from: usize) -> impl Iterator<Item = Line> {
        std::iter::from_fn(move || self.line_after(from).inspect(|line| from = line.end))
    }

    fn line_after(&mut self, from: usize) -> Option<Line> {
        let mut start = from;
        while start <= from + BLANK_BYTES && self.look_ahead(start + 1).len() > start {
            let end = self.line_end(start);
            let seen = if end - start > LINE_BYTES { start + CHUNK } else { end };
            let line = Line {
                start,
                end,
                text: String::from_utf8_lossy(&self.peek_up_to(seen)[start..]).into_owned(),
            };
            if !line.trimmed().is_empty() {
                return Some(line);
            }
            start = end + 1;
        }
        None
    }

    /// The offset of the end of the line that begins `start` bytes ahead. For an overlong line, it
    /// is one byte past the limit.
    fn line_end(&mut self, start: usize) -> usize {
        let mut wanted = 128;
        loop {
            let ahead = &self.peek_up_to(start + wanted)[start..];
            match ahead.iter().position(|&byte| is_line_end(byte)) {
                Some(length) => return start + length,
                None if ahead.len() < wanted || wanted > LINE_BYTES => return start + ahead.len(),
                None => wanted = (wanted * 4).min(LINE_BYTES + 1),
            }
        }
    }

    /// Consumes the rest of the line but not its end, and returns it as text.
    pub(crate) fn take_line(&mut self) -> Result<String> {
        let line = self.peek_line();
        let length = line.len();
        if length > LINE_BYTES {
            let cause = format!("a line of text is over the limit of {LINE_BYTES} bytes");
            return Err(Error::limit(cause).at(self.location()));
        }
        let text = str::from_utf8(line).map_or_else(|_| decode_legacy(line), String::from);
        self.consume(length);
        Ok(text)
    }

    /// Reads a decimal integer with an optional sign. `what` names it in an error.
    pub(crate) fn integer<T: TryFrom<i128>>(&mut self, what: &str) -> Result<T> {
        let location = self.location();
        let negative = !self.eat(b'+') && self.eat(b'-');
        if !self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(self.unexpected(what));
        }
        let mut value = 0_i128;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            value = (value * 10 + i128::from(digit - b'0')).min(1 << 64);
            self.consume(1);
        }
        T::try_from(if negative { -value } else { value }).map_err(|_| {
            Error::limit(format!("the number is out of range for {what}")).at(location)
        })
    }

    /// An error saying that `expected` should have come next.
    pub(crate) fn unexpected(&mut self, expected: &str) -> Error {
        let error = match self.peek_up_to(4) {
            [] => Error::truncated(format!("expected {expected}")),
            [b'\n' | b'\r', ..] => {
                Error::malformed(format!("expected {expected}, found the end of the line"))
            }
            ahead => {
                let next = ahead.utf8_chunks().next().and_then(|c| c.valid().chars().next());
                let found = match next {
                    Some(c) if c.is_ascii() => excerpt([c as u8]),
                    Some(c) => format!("\"{}\" (U+{:04X})", c.escape_debug(), u32::from(c)),
                    None => format!("the byte 0x{:02X}", ahead[0]),
                };
                Error::malformed(format!("expected {expected}, found {found}"))
            }
        };
        error.at(self.location())
    }

    /// Skips binary data, by seeking if possible. Returns whether all of it was there.
    pub(crate) fn skip(&mut self, mut bytes: u64) -> Result<bool> {
        let held = (self.end - self.start) as u64;
        if let Some(mut file) = self.file
            && bytes > held + 1
        {
            // The last byte is read, to prove that it exists.
            let jump = bytes - held - 1;
            if jump > file.metadata()?.len() {
                return Ok(false);
            }
            file.seek(SeekFrom::Current(jump as i64))?;
            (self.start, bytes) = (self.end, 1);
        }
        while bytes > 0 && self.peek().is_some() {
            let step = bytes.min((self.end - self.start) as u64);
            self.consume(step as usize);
            bytes -= step;
        }
        Ok(bytes == 0)
    }

    #[inline]
    fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    #[inline]
    pub(crate) fn location(&self) -> Location {
        Location { line: self.line, column: self.offset() - self.line_offset + 1 }
    }
}

/// Decodes a line that is not UTF-8, by guessing its encoding.
fn decode_legacy(line: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, false);
    // Without this, a last byte above 127 could be the start of a character in UTF-8.
    detector.feed(b"\n", false);
    // One line is little evidence. Naming a British domain makes Windows-1252 win a close contest.
    let encoding = detector.guess(Some(b"uk"), Utf8Detection::Allow);
    encoding.decode_without_bom_handling(line).0.into_owned()
}
