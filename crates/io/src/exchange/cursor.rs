//! A position in a text that knows its line.

use std::fmt;

use crate::Error;

/// A line number, counted from 1, and what a line is called. It prints as the place of an error or a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(crate) struct Line(usize, &'static str);

impl Line {
    pub(crate) fn error(self, cause: impl fmt::Display) -> Error {
        Error::invalid(cause).at(self)
    }

    /// Returns the error for a wrong word, or for the end of the file if `found` is empty.
    pub(crate) fn expected(self, what: &str, found: &str) -> Error {
        const MAX_CHARACTERS: usize = 40;
        if found.is_empty() {
            return self.error(format_args!("expected {what}, but the file ends: it may be truncated"));
        }
        let shown: String = found.chars().take(MAX_CHARACTERS).collect();
        self.error(format_args!("expected {what}, found `{shown}`"))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.1, self.0)
    }
}

/// The text that is still to be read. Copy it to look ahead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a> {
    rest: &'a str,
    line: Line,
}

impl<'a> Cursor<'a> {
    /// Leaves out the NULs and the Ctrl-Z with which old programs pad or end a file.
    pub(crate) fn new(text: &'a str) -> Self {
        let is_padding = |character: char| character.is_whitespace() || matches!(character, '\0' | '\x1a');
        Self { rest: text.trim_end_matches(is_padding), line: Line(1, "line") }
    }

    /// For text that stands for a binary file, and has a line end after each opening brace.
    pub(crate) fn counting_blocks(text: &'a str) -> Self {
        Self { rest: text, line: Line(0, "block") }
    }

    pub(crate) fn rest(&self) -> &'a str {
        self.rest
    }

    pub(crate) fn line(&self) -> Line {
        self.line
    }

    /// Takes `length` bytes, which must end at a character's end. A line ends in LF, CRLF or CR.
    pub(crate) fn take(&mut self, length: usize) -> &'a str {
        let bytes = self.rest.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        self.line.0 += (0..length).filter(ends_line).count();
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    pub(crate) fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(stop).unwrap_or(self.rest.len()))
    }

    /// Skips white space, the given separators, and comments from `#` or `//` to the end of the line.
    pub(crate) fn skip_blanks(&mut self, is_separator: impl Fn(char) -> bool) {
        loop {
            self.take_until(|character| !(is_blank(character) || is_separator(character)));
            if !(self.rest.starts_with('#') || self.rest.starts_with("//")) {
                return;
            }
            self.take_until(is_line_end);
        }
    }
}

/// A byte order mark is blank too: joining files, or saving one twice, leaves marks inside the text.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub(crate) fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// Reads a number whose decimal mark is a point or a comma, if it is finite as an `f32`.
pub(crate) fn parse_number(word: &str) -> Option<f64> {
    let number: f64 = word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()?;
    (number as f32).is_finite().then_some(number)
}
