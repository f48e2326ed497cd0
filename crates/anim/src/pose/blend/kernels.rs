//! The SIMD kernels of blending, over eight bones at a time. Rotations take nlerp, and all other rows lerp.

use bunraku_math::glam::Quat;
use bunraku_math::simd::{Lanes, QuatX8};
use fearless_simd::{f32x8, prelude::*};

use crate::pose::Mask;
use crate::rows::Rows;

/// A reference scale that is no larger than this counts as zero, since dividing by it could overflow.
const MIN_REFERENCE_SCALE: f32 = 1e-12;

/// A blend's weight, which a mask may scale bone by bone.
#[derive(Clone, Copy)]
pub(crate) struct Weights<'a> {
    pub(crate) overall: f32,
    pub(crate) mask: Option<&'a Mask>,
}

impl Weights<'_> {
    #[inline(always)]
    fn bones<S: Simd>(self, simd: S, group: usize) -> f32x8<S> {
        match self.mask {
            Some(mask) => mask.bones[group].load(simd) * self.overall,
            None => f32x8::splat(simd, self.overall),
        }
    }

    #[inline(always)]
    fn channels<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        match self.mask {
            Some(mask) => mask.channels[row].load(simd) * self.overall,
            None => f32x8::splat(simd, self.overall),
        }
    }
}

#[inline(always)]
pub(in crate::pose) fn blend<S: Simd>(simd: S, rows: &mut Rows, other: &Rows, weight: f32) {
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

/// The positive weights must add up to 1; the others are passed over.
#[inline(always)]
pub(super) fn mean<'a, S: Simd>(simd: S, rows: &mut Rows, poses: impl Iterator<Item = (&'a Rows, f32)>) {
    rows.all_mut().fill(Lanes::default());
    let (sums, linear_sums) = rows.split_mut();
    for (pose, weight) in poses.filter(|&(_, weight)| weight > 0.0) {
        let ((rotations, linear), weight) = (pose.split(), f32x8::splat(simd, weight));
        for (row, rotation) in sums.iter_mut().zip(rotations) {
            let (sum, rotation) = (QuatX8::load(simd, row), QuatX8::load(simd, rotation));
            rotation.mul_add(sum.toward(rotation, weight), sum).store(row);
        }
        for (sum, row) in linear_sums.iter_mut().zip(linear) {
            sum.store(row.load(simd).mul_add(weight, sum.load(simd)));
        }
    }
    for row in sums {
        QuatX8::load(simd, row).normalize().store(row);
    }
}

#[inline(always)]
pub(super) fn blend_rotations<S: Simd>(simd: S, rows: &mut Rows, other: &Rows, weights: Weights<'_>) {
    for (group, (row, other)) in rows.split_mut().0.iter_mut().zip(other.split().0).enumerate() {
        QuatX8::load(simd, row).nlerp(QuatX8::load(simd, other), weights.bones(simd, group)).store(row);
    }
}

#[inline(always)]
pub(super) fn blend_linear<S: Simd>(simd: S, rows: &mut Rows, other: &Rows, weights: Weights<'_>) {
    let ((rotations, linear), other) = (rows.split_mut(), other.split().1);
    let groups = rotations.len();
    for group in 0..groups {
        let weight = weights.bones(simd, group);
        for first in [3 * group, 3 * (groups + group)] {
            for (row, other) in linear[first..first + 3].iter_mut().zip(&other[first..first + 3]) {
                lerp(row, other, weight);
            }
        }
    }
    for (index, (row, other)) in linear.iter_mut().zip(other).skip(6 * groups).enumerate() {
        lerp(row, other, weights.channels(simd, index));
    }
}

#[inline(always)]
fn lerp<S: Simd>(row: &mut Lanes, other: &Lanes, weight: f32x8<S>) {
    let from = row.load(weight.simd);
    row.store((other.load(weight.simd) - from).mul_add(weight, from));
}

#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, rows: &mut Rows, other: &Rows, reference: &Rows, weights: Weights<'_>) {
    let (rotations, linear) = rows.split_mut();
    let ((other_rotations, other), (reference_rotations, reference)) = (other.split(), reference.split());
    let groups = rotations.len();
    for (group, row) in rotations.iter_mut().enumerate() {
        let weight = weights.bones(simd, group);
        let inverse = QuatX8::load(simd, &reference_rotations[group]).conjugate();
        let difference = inverse * QuatX8::load(simd, &other_rotations[group]);
        (QuatX8::load(simd, row) * QuatX8::splat(simd, Quat::IDENTITY).nlerp(difference, weight)).store(row);
        for translation in 3 * group..3 * group + 3 {
            add_offset(&mut linear[translation], &other[translation], &reference[translation], weight);
            let scale = translation + 3 * groups;
            add_scale(&mut linear[scale], &other[scale], &reference[scale], weight);
        }
    }
    for row in 6 * groups..linear.len() {
        add_offset(&mut linear[row], &other[row], &reference[row], weights.channels(simd, row - 6 * groups));
    }
}

#[inline(always)]
fn add_offset<S: Simd>(row: &mut Lanes, other: &Lanes, reference: &Lanes, weight: f32x8<S>) {
    let simd = weight.simd;
    row.store((other.load(simd) - reference.load(simd)).mul_add(weight, row.load(simd)));
}

/// A reference scale of zero gives no ratio, so there the difference is added.
#[inline(always)]
fn add_scale<S: Simd>(row: &mut Lanes, other: &Lanes, reference: &Lanes, weight: f32x8<S>) {
    let simd = weight.simd;
    let (scale, reference) = (row.load(simd), reference.load(simd));
    let factor = reference.abs().simd_gt(MIN_REFERENCE_SCALE).select(scale / reference, f32x8::splat(simd, 1.0));
    row.store(((other.load(simd) - reference) * factor).mul_add(weight, scale));
}
