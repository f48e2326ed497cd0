//! The primitives of a baked file: little-endian numbers, and counts as LEB128 varints.

use crate::Error;

#[derive(Default)]
pub(super) struct Writer(pub(super) Vec<u8>);

impl Writer {
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub(super) fn word(&mut self, word: u32) {
        self.bytes(&word.to_le_bytes());
    }

    pub(super) fn float(&mut self, float: f32) {
        self.word(float.to_bits());
    }

    pub(super) fn count(&mut self, mut count: usize) {
        while count >= 0x80 {
            self.0.push(count as u8 | 0x80);
            count >>= 7;
        }
        self.0.push(count as u8);
    }

    pub(super) fn flag(&mut self, flag: bool) {
        self.count(flag.into());
    }

    pub(super) fn optional(&mut self, index: Option<usize>) {
        self.count(index.map_or(0, |index| index + 1));
    }

    pub(super) fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes(text.as_bytes());
    }

    pub(super) fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.count(items.len());
        for item in items {
            write(self, item);
        }
    }
}

/// Every read is checked, and memory is only taken for what has been read.
pub(super) struct Reader<'a> {
    file: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(file: &'a [u8]) -> Self {
        Self { file, offset: 0 }
    }

    pub(super) fn remaining(&self) -> &'a [u8] {
        &self.file[self.offset..]
    }

    #[cold]
    pub(super) fn error(&self, reason: impl ToString) -> Error {
        Error::BakedFile { offset: self.offset, reason: reason.to_string() }
    }

    #[inline]
    pub(super) fn check(&self, holds: bool, otherwise: &str) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.error(otherwise)) }
    }

    #[inline]
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Error> {
        let bytes = self.remaining().get(..count).ok_or_else(|| self.error("the file ends too soon"))?;
        self.offset += count;
        Ok(bytes)
    }

    #[inline]
    pub(super) fn word(&mut self) -> Result<u32, Error> {
        let bytes = self.bytes(4)?;
        Ok(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    #[inline]
    pub(super) fn float(&mut self) -> Result<f32, Error> {
        let float = f32::from_bits(self.word()?);
        self.check(float.is_finite(), "a number is not finite")?;
        Ok(float)
    }

    #[inline]
    pub(super) fn count(&mut self) -> Result<usize, Error> {
        let mut count = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.bytes(1)?[0];
            count |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 && count <= u32::MAX.into() {
                return Ok(count as usize);
            }
        }
        Err(self.error("a count is too large"))
    }

    #[inline]
    pub(super) fn index(&mut self, len: usize) -> Result<usize, Error> {
        let index = self.count()?;
        self.check(index < len, "an index is out of range")?;
        Ok(index)
    }

    pub(super) fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.index(2)? == 1)
    }

    #[inline]
    pub(super) fn optional_index(&mut self, len: usize) -> Result<Option<usize>, Error> {
        Ok(self.index(len.saturating_add(1))?.checked_sub(1))
    }

    pub(super) fn one_of<T: Copy>(&mut self, choices: &[T]) -> Result<T, Error> {
        Ok(choices[self.index(choices.len())?])
    }

    pub(super) fn text(&mut self) -> Result<String, Error> {
        let count = self.count()?;
        let text = str::from_utf8(self.bytes(count)?).map_err(|_| self.error("a name is not UTF-8"))?;
        Ok(text.to_owned())
    }

    pub(super) fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        (0..self.count()?).map(|_| read(self)).collect()
    }
}
