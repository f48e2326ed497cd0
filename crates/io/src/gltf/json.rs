//! Checked access to glTF's JSON, which stays a [`Value`] so that a save keeps what is not understood.

use std::fmt;

use serde_json::Value;

use crate::Error;

/// An item of one of the root's lists, which prints as `nodes[3]`.
#[derive(Clone, Copy)]
pub(super) struct Place(pub(super) &'static str, pub(super) usize);

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.0, self.1)
    }
}

/// The fields of an object. One that is null counts as absent, and one of the wrong type is an error.
pub(super) trait Fields {
    fn field(&self, key: &str) -> Option<&Value>;

    fn typed<'a, T>(
        &'a self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let wrong = || Error::invalid(format_args!("`{key}` is not {expected}"));
        self.field(key).map(|value| convert(value).ok_or_else(wrong)).transpose()
    }

    fn list(&self, key: &str) -> Result<&[Value], Error> {
        Ok(self.typed(key, "a list", Value::as_array)?.map_or(&[], Vec::as_slice))
    }

    fn item(&self, place: Place) -> Result<&Value, Error> {
        let item = self.list(place.0)?.get(place.1);
        let item = item.ok_or_else(|| Error::invalid(format_args!("{place} does not exist")))?;
        if item.is_object() { Ok(item) } else { Err(Error::invalid("this is not an object").at(place)) }
    }

    fn whole(&self, key: &str) -> Result<Option<usize>, Error> {
        self.typed(key, "a whole number of zero or more", as_whole)
    }

    fn required_whole(&self, key: &str) -> Result<usize, Error> {
        self.whole(key)?.ok_or_else(|| missing(key))
    }

    fn wholes(&self, key: &str) -> Result<Vec<usize>, Error> {
        let convert = |value: &Value| value.as_array()?.iter().map(as_whole).collect();
        Ok(self.typed(key, "a list of indices", convert)?.unwrap_or_default())
    }

    fn float(&self, key: &str) -> Result<Option<f32>, Error> {
        self.typed(key, "a finite number", as_float)
    }

    fn floats<const N: usize>(&self, key: &str) -> Result<Option<[f32; N]>, Error> {
        let Some(value) = self.field(key) else { return Ok(None) };
        let floats = value.as_array().and_then(|list| list.iter().map(as_float).collect::<Option<Vec<_>>>());
        let is_split = |floats: &Vec<f32>| floats.len() > N && floats.iter().all(|number| number.fract() == 0.0);
        let hint = if floats.as_ref().is_some_and(is_split) { "; they may have decimal commas" } else { "" };
        let wrong = || Error::invalid(format_args!("`{key}` is not a list of {N} finite numbers{hint}"));
        floats.and_then(|floats| floats.try_into().ok()).map(Some).ok_or_else(wrong)
    }

    /// Returns an empty string for anything but a string.
    fn text(&self, key: &str) -> &str {
        self.field(key).and_then(Value::as_str).unwrap_or_default()
    }
}

impl Fields for Value {
    fn field(&self, key: &str) -> Option<&Value> {
        self.get(key).filter(|value| !value.is_null())
    }
}

pub(super) fn missing(key: &str) -> Error {
    Error::invalid(format_args!("`{key}` is missing"))
}

/// Some exporters write `3.0` for 3.
pub(super) fn as_whole(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

pub(super) fn as_float(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

/// Calls `visit` with the key and value of every field at any depth. The parser has limited the depth.
pub(super) fn visit_fields<'a>(value: &'a Value, visit: &mut impl FnMut(&'a str, &'a Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| visit_fields(item, visit)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| {
            visit(key, field);
            visit_fields(field, visit);
        }),
        _ => {}
    }
}

/// Calls `visit` with every whole number at any depth.
pub(super) fn visit_wholes(value: &Value, visit: &mut impl FnMut(usize)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| visit_wholes(item, visit)),
        Value::Object(fields) => fields.values().for_each(|field| visit_wholes(field, visit)),
        _ => as_whole(value).into_iter().for_each(visit),
    }
}

/// Returns the items of a list or the fields of an object, and nothing for anything else.
pub(super) fn members_mut(value: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    let (items, fields) = match value {
        Some(Value::Array(items)) => (Some(items), None),
        Some(Value::Object(fields)) => (None, Some(fields)),
        _ => (None, None),
    };
    items.into_iter().flatten().chain(fields.into_iter().flat_map(|fields| fields.values_mut()))
}

/// Adds to a list in an object, making the list if there is none, and returns the item's index.
pub(super) fn push(object: &mut Value, key: &str, item: impl Into<Value>) -> usize {
    match &mut object[key] {
        Value::Array(list) => {
            list.push(item.into());
            list.len() - 1
        }
        other => {
            *other = Value::Array(vec![item.into()]);
            0
        }
    }
}

pub(super) fn remove(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(key)
}

/// Sets a list, or removes it if it is empty, which glTF does not allow.
pub(super) fn set_list(object: &mut Value, key: &str, items: Vec<Value>) {
    if items.is_empty() {
        remove(object, key);
    } else {
        object[key] = items.into();
    }
}

/// Returns 0.1 for 0.1, where widening would give 0.10000000149. Either reads back as the same `f32`.
pub(super) fn from_float(float: f32) -> Value {
    let short = float.to_string().parse::<f64>().ok().filter(|&short| short as f32 == float);
    short.unwrap_or(float.into()).into()
}

pub(super) fn from_floats(floats: &[f32]) -> Value {
    floats.iter().copied().map(from_float).collect()
}
