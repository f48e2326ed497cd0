//! The names that exporters give to takes.

use std::collections::HashMap;
use std::path::Path;

use bunraku_anim::Motion;

/// Returns whether a name is one that an exporter gives to every take, alone or as in `Armature|mixamo.com|Layer0`.
fn is_default_name(name: &str) -> bool {
    let is_default = |part: &str| {
        let part = part.trim().to_lowercase();
        let unnumbered = part.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ._".contains(letter));
        matches!(unnumbered, "mixamo.com" | "unreal take" | "default take") || (unnumbered == "take" && part != "take")
    };
    name.trim().is_empty() || name.split('|').any(is_default)
}

/// Returns whether a take has a default name and nothing in it. Exporters leave such a take beside the real one.
pub fn is_empty_take(motion: &Motion) -> bool {
    is_default_name(motion.name()) && motion.key_count() == 0 && motion.events().is_empty()
}

/// Returns a take's name, or the file's stem if that name is empty or an exporter's default.
pub fn name_or_file_stem(name: &str, file: &Path) -> String {
    if is_default_name(name) { file.file_stem().unwrap_or_default().to_string_lossy().into() } else { name.into() }
}

/// The names that are taken, each with the last number that was put after it.
#[derive(Debug, Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    /// Takes a name, with a number after it if it is taken already.
    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !name.is_empty() && self.0.contains_key(&name) {
            let number = self.0.entry(wanted.to_owned()).and_modify(|number| *number += 1).or_insert(1);
            name = format!("{wanted} {number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

impl<'a> FromIterator<&'a str> for Names {
    fn from_iter<I: IntoIterator<Item = &'a str>>(taken: I) -> Self {
        Self(taken.into_iter().map(|name| (name.to_owned(), 1)).collect())
    }
}
