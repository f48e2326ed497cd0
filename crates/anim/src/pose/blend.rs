use bunraku_math::simd::QuatX8;
use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::{Pose, Rows};
use crate::Error;
use crate::error::check_finite;

impl Pose {
    /// Moves this pose toward `other`: not at all at weight 0, all the way at 1. The weight is clamped to that range.
    ///
    /// Rotations take the shortest way, by normalised linear interpolation.
    ///
    /// # Errors
    ///
    /// If `other` is of another skeleton, or the weight is not finite.
    pub fn blend(&mut self, other: &Pose, weight: f32) -> Result<(), Error> {
        self.skeleton.check_matches(&other.skeleton)?;
        check_finite("the weight", weight)?;
        dispatch!(Level::new(), simd => blend(simd, &mut self.rows, &other.rows, weight.clamp(0.0, 1.0)));
        Ok(())
    }
}

#[inline(always)]
pub(super) fn blend<S: Simd>(simd: S, rows: &mut Rows, other: &Rows, weight: f32) {
    let weight = f32x8::splat(simd, weight);
    let ((rotations, linear), (other_rotations, other_linear)) = (rows.split_mut(), other.split());
    for (rotation, other) in rotations.iter_mut().zip(other_rotations) {
        QuatX8::load(simd, rotation).nlerp(QuatX8::load(simd, other), weight).store(rotation);
    }
    for (row, other) in linear.iter_mut().zip(other_linear) {
        let from = row.load(simd);
        row.store((other.load(simd) - from).mul_add(weight, from));
    }
}
