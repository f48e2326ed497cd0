//! The tokens of a text .x file.
//!
//! Exporters disagree on where commas and semicolons go, and the counts make them needless, so they are blanks.

use bunraku_anim::glam::{Mat4, Vec3, Vec4};

use crate::Error;
use crate::exchange::cursor::{Cursor, Line, is_blank, is_line_end, parse_number};
use crate::x::space::{mirror_matrix, mirror_vector};

/// What stands between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    /// Commas also part numbers, so this can be read only where every real number has a fraction.
    Comma,
}

/// What an object holds after its numbers.
pub(super) enum Member<'a> {
    /// Its opening brace has been taken.
    Object(Object<'a>),
    /// `{ name }`, `{ <uuid> }`, or both.
    Reference(Label<'a>),
}

/// What an object is known by. Either part may be empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Label<'a> {
    pub(super) name: &'a str,
    pub(super) id: &'a str,
}

impl std::fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", if self.name.is_empty() { self.id } else { self.name })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    /// The name of its template.
    pub(super) kind: &'a str,
    pub(super) label: Label<'a>,
}

impl Object<'_> {
    pub(super) fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    cursor: Cursor<'a>,
    mark: DecimalMark,
    /// The last UUID that was passed.
    id: &'a str,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(cursor: Cursor<'a>, mark: DecimalMark) -> Self {
        Self { cursor, mark, id: "" }
    }

    /// Returns the line that has been reached.
    pub(super) fn line(&self) -> Line {
        self.cursor.line()
    }

    /// Returns the next token's first character, or `None` at the end of the file. GUIDs are skipped.
    pub(super) fn peek(&mut self) -> Option<char> {
        loop {
            self.cursor.skip_blanks(|character| matches!(character, ',' | ';'));
            let next = self.cursor.rest().chars().next();
            if next != Some('<') {
                return next;
            }
            self.id = self.cursor.take_until(|character| matches!(character, '>' | '}') || is_line_end(character))[1..]
                .trim();
            self.cursor.take(usize::from(self.cursor.rest().starts_with('>')));
        }
    }

    /// Takes a word, a brace, or a string with its quotes. At the end of the file it is empty.
    pub(super) fn take(&mut self) -> &'a str {
        match self.peek() {
            Some('{' | '}') => self.cursor.take(1),
            Some('"') => {
                let rest = self.cursor.rest();
                self.cursor.take(rest[1..].find('"').map_or(rest.len(), |end| end + 2))
            }
            _ => self.word(),
        }
    }

    fn word(&mut self) -> &'a str {
        let word = self.cursor.rest();
        let word =
            &word[..word.find(|character| is_blank(character) || ",;{}\"<".contains(character)).unwrap_or(word.len())];
        self.cursor.take(word.find("//").unwrap_or(word.len()))
    }

    pub(super) fn accept_close(&mut self) -> bool {
        let is_close = self.peek() == Some('}');
        if is_close {
            self.take();
        }
        is_close
    }

    /// Takes the next member of an object, or else the object's closing brace.
    pub(super) fn member(&mut self) -> Result<Option<Member<'a>>, Error> {
        let token = self.take();
        self.id = "";
        match token {
            "}" => Ok(None),
            "{" => Ok(Some(Member::Reference(Label { name: self.name_before("}")?, id: self.id }))),
            kind if kind.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
                let (name, mut ahead) = (self.name_before("{")?, *self);
                ahead.peek();
                Ok(Some(Member::Object(Object { kind, label: Label { name, id: ahead.id } })))
            }
            number if parse_number(number).is_some() => {
                Err(self.line().error("there are more numbers than the object's counts allow"))
            }
            other => Err(self.line().expected("an object or `}`", other)),
        }
    }

    /// Takes a name, which may be missing, quoted or hold spaces, and the brace after it.
    fn name_before(&mut self, brace: &str) -> Result<&'a str, Error> {
        self.peek();
        let (start, line) = (self.cursor.rest(), self.line());
        let mut name = "";
        loop {
            match self.take() {
                token if token == brace => return Ok(unquoted(name).unwrap_or(name)),
                token if matches!(token, "" | "{" | "}") || self.line() != line => {
                    return Err(self.line().expected(&format!("`{brace}`"), token));
                }
                _ => name = &start[..start.len() - self.cursor.rest().len()],
            }
        }
    }

    /// Takes the rest of an object, and returns the first string in it that is not empty.
    pub(super) fn skip_object(&mut self) -> Result<Option<&'a str>, Error> {
        let (mut depth, mut string) = (1_usize, None);
        while depth > 0 {
            match self.take() {
                "{" => depth += 1,
                "}" => depth -= 1,
                "" => return Err(self.line().expected("`}`", "")),
                token => string = string.or(unquoted(token).filter(|string| !string.is_empty())),
            }
        }
        Ok(string)
    }

    pub(super) fn string(&mut self, what: &str) -> Result<&'a str, Error> {
        let token = self.take();
        unquoted(token).ok_or_else(|| self.line().expected(what, token))
    }

    pub(super) fn whole(&mut self, what: &str) -> Result<u32, Error> {
        let word = self.take();
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number);
        let number = word.parse().ok().or_else(|| parse_number(word).filter(is_whole).map(|number| number as u32));
        number.ok_or_else(|| self.line().expected(what, word))
    }

    /// Takes an index into a list of `count` things of which `what` is one.
    pub(super) fn index(&mut self, what: &str, count: usize) -> Result<u32, Error> {
        let index = self.whole("an index")?;
        if index as usize >= count {
            return Err(self.line().error(format_args!("there is no {what} {index}: the mesh has {count}")));
        }
        Ok(index)
    }

    /// Takes a count and that many items. Memory grows with the items that are there, not with the count.
    pub(super) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        for _ in 0..self.whole("a count")? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Takes a number that should be whole, but that some exporters give a fraction.
    pub(super) fn ticks(&mut self) -> Result<f64, Error> {
        let word = self.take();
        parse_number(word).ok_or_else(|| self.line().expected("a number of ticks", word))
    }

    pub(super) fn real(&mut self) -> Result<f32, Error> {
        self.peek();
        let start = self.cursor.rest();
        let mut word = self.take();
        if self.mark == DecimalMark::Comma {
            let fraction = self.cursor.rest().strip_prefix(',').unwrap_or_default();
            if !fraction.starts_with(|next: char| next.is_ascii_digit()) {
                return Err(self.line().expected("a number with a decimal comma, like the others", word));
            }
            let comma = self.cursor.take(1);
            let digits = self.word();
            word = &start[..word.len() + comma.len() + digits.len()];
        }
        parse_number(word).map(|number| number as f32).ok_or_else(|| self.line().expected("a finite number", word))
    }

    pub(super) fn reals<const N: usize>(&mut self) -> Result<[f32; N], Error> {
        self.array(Self::real)
    }

    /// Takes numbers of which some may be NaN, as exporters print it for the normals of collapsed faces.
    pub(super) fn reals_or_nan<const N: usize>(&mut self) -> Result<[f32; N], Error> {
        self.array(|tokens| {
            let mut ahead = *tokens;
            tokens.real().or_else(|error| {
                let word = ahead.take().to_ascii_lowercase();
                if ["nan", "inf", "#ind"].iter().any(|mark| word.contains(mark)) { Ok(f32::NAN) } else { Err(error) }
            })
        })
    }

    fn array<const N: usize>(&mut self, read: impl Fn(&mut Self) -> Result<f32, Error>) -> Result<[f32; N], Error> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = read(self)?;
        }
        Ok(numbers)
    }

    /// Takes a point, and makes it right-handed.
    pub(super) fn point(&mut self) -> Result<Vec3, Error> {
        Ok(mirror_vector(self.reals()?.into()))
    }

    /// Takes a matrix, and makes it right-handed. Players ignore its last row, and some exporters fill that wrongly.
    pub(super) fn matrix(&mut self) -> Result<Mat4, Error> {
        let mut rows = Mat4::from_cols_array(&self.reals()?).transpose();
        rows.w_axis = Vec4::W;
        Ok(mirror_matrix(rows.transpose()))
    }
}

/// Strings have no escapes: a backslash is part of a Windows path.
fn unquoted(token: &str) -> Option<&str> {
    token.strip_prefix('"')?.strip_suffix('"')
}
