//! What a script does to a character, and when.

use std::collections::BTreeMap;
use std::path::Path;

use bunraku_anim::{Error, GraphAnimator, Parameter, unknown_name};

use crate::failure::{Failure, Result};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub(super) time: f64,
    #[serde(default)]
    set: BTreeMap<String, Value>,
    #[serde(default)]
    fire: Option<String>,
}

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(untagged, expecting = "expected a number, true or false")]
enum Value {
    Number(f32),
    Flag(bool),
}

/// Returns the entries in order of time, checked against the character's graph.
pub(super) fn open(path: &Path, character: &GraphAnimator) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = bunraku_io::open_ron_or_json(path)?;
    for (index, entry) in entries.iter().enumerate() {
        entry.check(character).map_err(|fault| Failure::in_file(path, format_args!("[{index}].{fault}")))?;
    }
    entries.sort_by(|first, second| first.time.total_cmp(&second.time));
    Ok(entries)
}

impl Entry {
    /// The error starts with the name of the field.
    fn check(&self, character: &GraphAnimator) -> std::result::Result<(), String> {
        if !(self.time.is_finite() && self.time >= 0.0) {
            return Err("time: it must be finite, and not negative".into());
        }
        let parameters = || character.graph().parameters();
        let kind_of = |field: &str, name: &str| match parameters().find(|&(other, _)| other == name) {
            Some((_, kind)) => Ok(kind),
            None => Err(format!("{field}: {}", unknown_name("parameter", name, parameters().map(|(name, _)| name)))),
        };
        for (name, value) in &self.set {
            match (kind_of("set", name)?, value) {
                (Parameter::Number(_), Value::Number(number)) if number.is_finite() => {}
                (Parameter::Number(_), _) => return Err(format!("set: {name:?} takes a finite number")),
                (_, Value::Number(_)) => return Err(format!("set: {name:?} takes true or false")),
                (_, Value::Flag(_)) => {}
            }
        }
        match &self.fire {
            Some(name) if kind_of("fire", name)? != Parameter::Trigger => {
                Err(format!("fire: {name:?} is no trigger; use \"set\""))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn act_on(&self, character: &mut GraphAnimator) -> std::result::Result<(), Error> {
        for (name, &value) in &self.set {
            match value {
                Value::Number(number) => character.set_number(name, number)?,
                Value::Flag(flag) => character.set_flag(name, flag)?,
            }
        }
        if let Some(name) = &self.fire {
            character.fire(name)?;
        }
        Ok(())
    }
}
