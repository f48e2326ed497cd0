//! DirectX .x: nested objects of numbers and strings, in left-handed space.

mod read;
mod space;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

/// Returns whether the content starts as this format does.
pub(crate) fn sniff(bytes: &[u8]) -> bool {
    let head = crate::text::head(bytes);
    head.split_whitespace().next().is_some_and(|magic| magic.eq_ignore_ascii_case("xof"))
}
