//! What may stand above a picture: `Generation 3:`, its size, or both.

use crate::parse::input::is_line_end;

#[derive(Default)]
pub(super) struct Heading {
    pub(super) generation: Option<String>,
    /// The rows and the columns, in either order.
    pub(super) size: Option<[u64; 2]>,
    /// Its length, with the end of its last line.
    pub(super) bytes: usize,
}

impl Heading {
    pub(super) fn of(ahead: &[u8]) -> Self {
        let mut heading = Self::default();
        heading.generation = heading.take_line(ahead, |line| {
            let number = line.strip_prefix("generation")?.trim_matches([' ', ':']);
            number.starts_with(|c: char| c.is_ascii_digit()).then(|| number.to_owned())
        });
        heading.size = heading.take_line(ahead, |line| {
            let side = |text: &str| {
                text.trim().parse().ok().filter(|_| !text.trim().starts_with(['0', '+']))
            };
            let (a, b) = line
                .split_once(['x', '×', ','])
                .or_else(|| line.split_once(char::is_whitespace))?;
            Some([side(a)?, side(b)?])
        });
        heading
    }

    /// Takes the next line that is not blank, in lower case, if `read` makes something of it.
    fn take_line<T>(&mut self, ahead: &[u8], read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let rest = ahead[self.bytes..].trim_ascii_start();
        let (line, rest) = rest.split_at(rest.iter().position(|&byte| is_line_end(byte))?);
        let value = read(&str::from_utf8(line).ok()?.trim().to_ascii_lowercase())?;
        let line_end = [&b"\r\r\n"[..], b"\r\n"].into_iter().find(|end| rest.starts_with(end));
        self.bytes = ahead.len() - rest.len() + line_end.map_or(1, <[u8]>::len);
        Some(value)
    }
}
