//! The words of a BVH file.

use crate::Error;
use crate::exchange::cursor::{Cursor, Line, is_blank, is_line_end, parse_number};

/// Splits a text at white space. A brace or a colon is a word of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Words<'a>(Cursor<'a>);

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self(Cursor::new(text))
    }

    /// Returns the line of the word that was taken last.
    pub(super) fn line(&self) -> Line {
        self.0.line()
    }

    /// Takes a word, which is empty at the end of the file.
    pub(super) fn take(&mut self) -> &'a str {
        let stands_alone = |character| matches!(character, '{' | '}' | ':');
        self.0.skip_blanks(|_| false);
        if self.0.rest().starts_with(stands_alone) {
            return self.0.take(1);
        }
        self.0.take_until(|character| is_blank(character) || stands_alone(character))
    }

    pub(super) fn peek(mut self) -> &'a str {
        self.take()
    }

    pub(super) fn is_at_end(&mut self) -> bool {
        self.0.skip_blanks(|_| false);
        self.0.rest().is_empty()
    }

    /// Takes the next word if it is `keyword`, in any letter case.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        let found = self.peek().eq_ignore_ascii_case(keyword);
        if found {
            self.take();
        }
        found
    }

    /// Returns the error for a next word that is not `what`.
    pub(super) fn expected(mut self, what: &str) -> Error {
        let found = self.take();
        self.line().expected(what, found)
    }

    /// Takes a number, and a comma that may follow it.
    pub(super) fn number(&mut self, what: &str) -> Result<f64, Error> {
        let word = self.take();
        parse_number(word.strip_suffix(',').unwrap_or(word)).ok_or_else(|| self.line().expected(what, word))
    }

    /// Takes a joint's name, which may hold spaces and braces, and the brace that opens the joint.
    pub(super) fn name_and_brace(&mut self) -> Result<&'a str, Error> {
        self.0.take_until(|character| !is_blank(character));
        let rest = self.0.rest();
        let ends_name = |&(at, mark): &(usize, &str)| mark != "{" || Self::starts_joint(&rest[at + 1..]);
        let mut marks = rest.match_indices(|character| character == '{' || is_line_end(character));
        let name = self.0.take(marks.find(ends_name).map_or(rest.len(), |(at, _)| at));
        if self.accept("{") { Ok(name.trim_end()) } else { Err(self.expected("`{` after the joint's name")) }
    }

    /// Returns whether the text after a brace is the inside of a joint, and not more of its name.
    fn starts_joint(text: &str) -> bool {
        let text = text.trim_start_matches(|character| is_blank(character) && !is_line_end(character));
        let starts_with = |word: &&str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        ["\n", "\r", "#", "//", "OFFSET", "CHANNELS", "JOINT", "End "].iter().any(starts_with)
    }
}
