use bunraku_math::glam::{Quat, Vec3};

use super::measure::Measure;

/// What a [`KeyChain`](crate::KeyChain) can hold: `f32`, `Vec3` or `Quat`. It cannot be implemented elsewhere.
pub trait KeyValue: Measure + Send + Sync + 'static {}

impl KeyValue for f32 {}
impl KeyValue for Vec3 {}
impl KeyValue for Quat {}
