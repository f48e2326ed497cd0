use std::fmt;

use crate::printable::Printable;

/// Something that was repaired, assumed or left out while reading or writing.
///
/// It prints as `place: cause` on one line, with any control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    place: Option<String>,
    cause: String,
}

impl Warning {
    /// Returns the line or element, such as `line 12` or `images[3]`, unless the warning is about the whole file.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}: ", Printable(place))?;
        }
        Printable(&self.cause).fmt(f)
    }
}

/// Collects warnings. A damaged file can earn one for each key, so past the first hundred they are only counted.
#[derive(Debug, Default)]
pub(crate) struct Warnings {
    kept: Vec<Warning>,
    dropped: usize,
}

impl Warnings {
    const MAX_KEPT: usize = 100;

    /// Adds a warning about the whole file.
    pub(crate) fn add(&mut self, cause: impl fmt::Display) {
        self.push(|| Warning { place: None, cause: cause.to_string() });
    }

    pub(crate) fn add_at(&mut self, place: impl fmt::Display, cause: impl fmt::Display) {
        self.push(|| Warning { place: Some(place.to_string()), cause: cause.to_string() });
    }

    fn push(&mut self, warning: impl FnOnce() -> Warning) {
        if self.kept.len() == Self::MAX_KEPT {
            self.dropped += 1;
            return;
        }
        let warning = warning();
        if !self.kept.contains(&warning) {
            self.kept.push(warning);
        }
    }

    pub(crate) fn into_vec(mut self) -> Vec<Warning> {
        if self.dropped > 0 {
            self.kept.push(Warning { place: None, cause: format!("{} more warnings are not listed", self.dropped) });
        }
        self.kept
    }
}
