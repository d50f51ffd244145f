//! A file that is written in place, line by line.

use std::fs::File;
use std::io::{self, Seek, Write};

/// If a write fails, the file is truncated after its last whole line, and all later writes fail.
pub(super) struct LineFile {
    file: File,
    /// The bytes after the last line end.
    unfinished: u64,
    failure: Option<io::ErrorKind>,
}

impl LineFile {
    pub(super) fn new(file: File) -> Self {
        Self { file, unfinished: 0, failure: None }
    }
}

impl Write for LineFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.failure.map_or(Ok(()), Err)?;
        let written = self.file.write(bytes).inspect_err(|error| {
            if error.kind() != io::ErrorKind::Interrupted {
                self.failure = Some(error.kind());
                // This fails on a pipe, which cannot be truncated.
                let end = self.file.stream_position();
                let _ = end.and_then(|end| self.file.set_len(end.saturating_sub(self.unfinished)));
            }
        })?;
        self.unfinished = match bytes[..written].iter().rev().position(|&byte| byte == b'\n') {
            Some(after) => after as u64,
            None => self.unfinished + written as u64,
        };
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
