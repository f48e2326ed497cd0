//! The vocabulary of `extras.bunraku`, which holds what standard channels cannot. docs/io.md describes it.

use bunraku_anim::{EulerOrder, Interpolation, LoopMode};
use serde_json::{Value, json};

use super::json::Fields;
use crate::Error;

pub(super) const KEY: &str = "bunraku";
/// Version 2 adds loop splines. What has none is written as version 1, which older programs read too.
pub(super) const FIRST_VERSION: usize = 1;
pub(super) const VERSION: usize = 2;

/// The name of the buffer views that hold the keys which we write. The next save replaces them.
pub(super) const VIEW_NAME: &str = "bunraku keys";

pub(super) const INTERPOLATIONS: Names<Interpolation> = Names(&[
    (Interpolation::Step, "step"),
    (Interpolation::Linear, "linear"),
    (Interpolation::Spline, "spline"),
    (Interpolation::Cubic, "cubic"),
    (Interpolation::LoopSpline, "loopSpline"),
]);

pub(super) const LOOP_MODES: Names<LoopMode> =
    Names(&[(LoopMode::Once, "once"), (LoopMode::Loop, "loop"), (LoopMode::PingPong, "pingPong")]);

pub(super) const ORDERS: Names<EulerOrder> = Names(&[
    (EulerOrder::Xyz, "XYZ"),
    (EulerOrder::Xzy, "XZY"),
    (EulerOrder::Yxz, "YXZ"),
    (EulerOrder::Yzx, "YZX"),
    (EulerOrder::Zxy, "ZXY"),
    (EulerOrder::Zyx, "ZYX"),
]);

/// How the values of an enum are spelled in a file.
pub(super) struct Names<T: 'static>(pub(super) &'static [(T, &'static str)]);

impl<T: Copy + PartialEq + std::fmt::Debug> Names<T> {
    pub(super) fn name(&self, value: T) -> Result<&'static str, Error> {
        let found = self.0.iter().find(|(known, _)| *known == value);
        found.map(|(_, name)| *name).ok_or_else(|| Error::unsupported(format_args!("{value:?} cannot be saved")))
    }

    pub(super) fn parse(&self, name: &str) -> Result<T, Error> {
        let found = self.0.iter().find(|(_, known)| known.eq_ignore_ascii_case(name));
        found.map(|(value, _)| *value).ok_or_else(|| {
            let known: Vec<&str> = self.0.iter().map(|(_, name)| *name).collect();
            Error::invalid(format_args!("{name:?} is not one of {}", known.join(", ")))
        })
    }
}

/// Our part of an object's `extras`.
pub(super) enum Extras<'a> {
    Absent,
    Current(&'a Value),
    /// Of another version, or of none.
    Unknown(&'a Value),
}

impl<'a> Extras<'a> {
    pub(super) fn of(object: &'a Value) -> Self {
        match object["extras"].field(KEY) {
            None => Self::Absent,
            Some(ours) if matches!(ours.whole("version"), Ok(Some(FIRST_VERSION..=VERSION))) => Self::Current(ours),
            Some(ours) => Self::Unknown(ours),
        }
    }
}

/// Says why extras that are [`Extras::Unknown`] are not read.
pub(super) fn unknown_version(ours: &Value) -> String {
    match ours.whole("version") {
        Ok(Some(version)) if version > VERSION => {
            format!("`extras.{KEY}` is of version {version}, which is newer than {VERSION}")
        }
        _ => format!("`extras.{KEY}` has no valid version"),
    }
}

/// Sets our part of an object's `extras`, and keeps the rest.
pub(super) fn set(object: &mut Value, ours: Value) {
    let extras = &mut object["extras"];
    if !(extras.is_object() || extras.is_null()) {
        *extras = json!({ "original": extras.take() });
    }
    extras[KEY] = ours;
}

pub(super) fn remove(object: &mut Value) {
    if let Some(extras) = object.get_mut("extras") {
        super::json::remove(extras, KEY);
    }
}
