//! The names that exporters give to takes.

use std::path::Path;

use bunraku_anim::Motion;

/// Returns whether a name is one that an exporter gives to every take, alone or as in `Armature|mixamo.com|Layer0`.
fn says_nothing(name: &str) -> bool {
    let is_stock = |part: &str| {
        let part = part.trim().to_lowercase();
        let unnumbered = part.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ._".contains(letter));
        matches!(unnumbered, "mixamo.com" | "unreal take" | "default take") || (unnumbered == "take" && part != "take")
    };
    name.trim().is_empty() || name.split('|').any(is_stock)
}

/// Exporters leave such a take beside the real one.
pub(crate) fn is_empty_take(motion: &Motion) -> bool {
    says_nothing(motion.name()) && motion.key_count() == 0 && motion.events().is_empty()
}

/// Returns the file's name in place of one that says nothing.
pub(crate) fn telling_name(name: &str, file: &Path) -> String {
    if says_nothing(name) { file.file_stem().unwrap_or_default().to_string_lossy().into() } else { name.into() }
}
