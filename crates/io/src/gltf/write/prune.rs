//! Drops the accessors and views of animations that are gone, so that saving again and again does not grow a file.
//!
//! An unknown extension, or another program's extras, may name an accessor or a view by any whole number in it.
//! So up to the highest such number, nothing is dropped or renumbered.

use std::collections::HashSet;

use serde_json::Value;

use crate::gltf::extras::{Extras, KEY, VIEW_NAME};
use crate::gltf::json::{Fields, as_whole, members_mut, set_list, visit_fields, visit_wholes};

type Visit<'a> = &'a mut dyn FnMut(&mut Value);

/// Puts `animations` in place of the file's own, and drops what only those used.
pub(super) fn replace_animations(json: &mut Value, animations: Vec<Value>) {
    let mut old_accessors = HashSet::new();
    sampler_references(json, &mut |reference| old_accessors.extend(as_whole(reference)));
    set_list(json, "animations", animations);

    let own_views = indices_where(json, "bufferViews", |view| view.text("name") == VIEW_NAME);
    let is_own = |accessor: &Value| as_whole(&accessor["bufferView"]).is_some_and(|view| own_views.contains(&view));
    let own_accessors = indices_where(json, "accessors", is_own);
    let Mentions { foreign, newer } = Mentions::of(json);

    let mut old_views = own_views.clone();
    for (index, accessor) in members_mut(json.get_mut("accessors")).enumerate() {
        if old_accessors.contains(&index) {
            views_of_accessor(accessor, &mut |reference| old_views.extend(as_whole(reference)));
        }
    }
    // No other program's data names our keys, but a newer version's does.
    let pinned = foreign.difference(&own_accessors).chain(&newer);
    drop_unused(json, "accessors", &(&old_accessors | &own_accessors), pinned, accessor_references);
    let pinned = foreign.union(&newer).filter(|index| !own_views.contains(index));
    drop_unused(json, "bufferViews", &old_views, pinned, view_references);
}

fn indices_where(json: &Value, list: &str, test: impl Fn(&Value) -> bool) -> HashSet<usize> {
    let items = json.list(list).unwrap_or_default().iter().enumerate();
    items.filter(|(_, item)| test(item)).map(|(index, _)| index).collect()
}

/// The whole numbers in parts of the file that we do not understand.
#[derive(Default)]
struct Mentions {
    foreign: HashSet<usize>,
    /// Those in our own extras of an unknown version.
    newer: HashSet<usize>,
}

impl Mentions {
    fn of(json: &Value) -> Self {
        let mut mentions = Self::default();
        let mut add = |value: &Value| visit_wholes(value, &mut |number| _ = mentions.foreign.insert(number));
        visit_fields(json, &mut |key, value| match (key, value.as_object()) {
            ("extras", Some(fields)) => fields.iter().filter(|(key, _)| *key != KEY).for_each(|(_, field)| add(field)),
            ("extras" | "extensions", _) => add(value),
            _ => {}
        });
        for object in json.list("animations").unwrap_or_default().iter().chain([json]) {
            if let Extras::Unknown(ours) = Extras::of(object) {
                visit_wholes(ours, &mut |number| _ = mentions.newer.insert(number));
            }
        }
        mentions
    }
}

/// Drops those `candidates` of a list that nothing refers to, and renumbers the references to the rest.
fn drop_unused<'a>(
    json: &mut Value,
    list: &str,
    candidates: &HashSet<usize>,
    pinned: impl Iterator<Item = &'a usize>,
    references: fn(&mut Value, Visit),
) {
    let mut used = HashSet::new();
    references(json, &mut |reference| used.extend(as_whole(reference)));
    let Some(Value::Array(items)) = json.get_mut(list) else { return };
    let last_pinned = pinned.copied().filter(|&index| index < items.len()).max();

    let (mut kept, mut new_indices) = (Vec::new(), Vec::new());
    for (index, item) in items.drain(..).enumerate() {
        new_indices.push(kept.len());
        if Some(index) <= last_pinned || used.contains(&index) || !candidates.contains(&index) {
            kept.push(item);
        }
    }
    set_list(json, list, kept);
    references(json, &mut |reference| {
        if let Some(&index) = as_whole(reference).and_then(|index| new_indices.get(index)) {
            *reference = index.into();
        }
    });
}

fn visit_at(object: &mut Value, pointers: &[&str], visit: Visit) {
    for pointer in pointers {
        if let Some(index) = object.pointer_mut(pointer) {
            visit(index);
        }
    }
}

fn sampler_references(json: &mut Value, visit: Visit) {
    for animation in members_mut(json.get_mut("animations")) {
        for sampler in members_mut(animation.get_mut("samplers")) {
            visit_at(sampler, &["/input", "/output"], visit);
        }
    }
}

fn accessor_references(json: &mut Value, visit: Visit) {
    sampler_references(json, visit);
    for skin in members_mut(json.get_mut("skins")) {
        visit_at(skin, &["/inverseBindMatrices"], visit);
    }
    for primitive in members_mut(json.get_mut("meshes")).flat_map(|mesh| members_mut(mesh.get_mut("primitives"))) {
        visit_at(primitive, &["/indices"], visit);
        for index in members_mut(primitive.get_mut("attributes")) {
            visit(index);
        }
        for index in members_mut(primitive.get_mut("targets")).flat_map(|target| members_mut(Some(target))) {
            visit(index);
        }
    }
}

fn views_of_accessor(accessor: &mut Value, visit: Visit) {
    visit_at(accessor, &["/bufferView", "/sparse/indices/bufferView", "/sparse/values/bufferView"], visit);
}

fn view_references(json: &mut Value, visit: Visit) {
    for accessor in members_mut(json.get_mut("accessors")) {
        views_of_accessor(accessor, visit);
    }
    for image in members_mut(json.get_mut("images")) {
        visit_at(image, &["/bufferView"], visit);
    }
}
