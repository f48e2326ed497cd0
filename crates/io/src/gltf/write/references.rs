//! Extensions that name an animation by its index, which changes when one before it is left out.
//!
//! They are known by the name of the field, or as JSON pointers. An item of a list that names an animation that is gone
//! is dropped, and so is a whole extension that names one in any other way.

use serde_json::Value;

use crate::gltf::json::as_whole;
use crate::warning::Warnings;

const FIELDS: [&str; 8] = [
    "animation",
    "animations",
    "animationId",
    "animationIndex",
    "animationIndices",
    "clipIndex",
    "activeClipIndex",
    "activeClipIndices",
];

/// `new_indices` has the place of each of the source's animations in the new file, if it has one.
pub(super) fn renumber_animations(json: &mut Value, new_indices: &[Option<usize>], warnings: &mut Warnings) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| renumber_animations(item, new_indices, warnings)),
        Value::Object(fields) => {
            for (key, field) in fields {
                match (key.as_str(), field) {
                    ("extensions", Value::Object(extensions)) => extensions.retain(|name, extension| {
                        let mut renumbering = Renumbering { new_indices, has_lost: false };
                        let is_kept = renumbering.visit(extension, false);
                        if renumbering.has_lost {
                            warnings
                                .add(format_args!("what {name} says of animations that are not written is left out"));
                        }
                        is_kept
                    }),
                    ("extras", _) => {}
                    (_, field) => renumber_animations(field, new_indices, warnings),
                }
            }
        }
        _ => {}
    }
}

struct Renumbering<'a> {
    new_indices: &'a [Option<usize>],
    has_lost: bool,
}

impl Renumbering<'_> {
    /// Returns whether the value can stay. `is_index` says that numbers here name animations.
    fn visit(&mut self, value: &mut Value, is_index: bool) -> bool {
        match value {
            Value::Array(items) => {
                let was_empty = items.is_empty();
                items.retain_mut(|item| self.visit(item, is_index));
                was_empty || !items.is_empty()
            }
            Value::Object(fields) => fields
                .iter_mut()
                .all(|(key, field)| self.visit(field, FIELDS.contains(&key.as_str()) || (is_index && key == "value"))),
            Value::String(text) => {
                let rest = text.strip_prefix("/animations/").unwrap_or_default();
                let (index, tail) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                let Ok(index) = index.parse() else { return true };
                let Some(index) = self.moved(index) else { return false };
                *text = format!("/animations/{index}{tail}");
                true
            }
            _ => {
                let Some(index) = as_whole(value).filter(|_| is_index) else { return true };
                let Some(index) = self.moved(index) else { return false };
                *value = index.into();
                true
            }
        }
    }

    fn moved(&mut self, index: usize) -> Option<usize> {
        let moved = self.new_indices.get(index).copied().unwrap_or(Some(index));
        self.has_lost |= moved.is_none();
        moved
    }
}
