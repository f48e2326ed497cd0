use std::f32::consts::PI;

use fearless_simd::{f32x8, prelude::*, u32x8};

use super::{QuatX8, Vec3X8};
use crate::EulerOrder;

/// Adding this rounds a number below 2²² to a whole one, and leaves that in the low bits.
pub(crate) const ROUNDER: f32 = (3 << 22) as f32;

pub(super) const SIGN_BIT: u32 = 0x8000_0000;

/// Returns the sines and cosines of angles in degrees.
///
/// They are within 2e-7 up to ten million degrees, exact at multiples of 90°, and finite for any finite angle.
#[inline(always)]
pub fn sin_cos<S: Simd>(degrees: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let shifted = degrees.mul_add(1.0 / 90.0, ROUNDER);
    // Unlike radians, degrees reduce without error.
    let x = (shifted - ROUNDER).mul_add(-90.0, degrees).max(-50.0).min(50.0) * (PI / 180.0);
    let square = x * x;
    // Taylor series.
    let sin = square.mul_add(1.0 / 362_880.0, -1.0 / 5040.0).mul_add(square, 1.0 / 120.0).mul_add(square, -1.0 / 6.0);
    let sin = sin.mul_add(square * x, x);
    let cos = square.mul_add(1.0 / 40_320.0, -1.0 / 720.0).mul_add(square, 1.0 / 24.0).mul_add(square, -0.5);
    let cos = cos.mul_add(square, 1.0);

    let quadrant: u32x8<S> = shifted.bitcast();
    let even = (quadrant & 1).simd_eq(0);
    (negate_by(even.select(sin, cos), quadrant << 30), negate_by(even.select(cos, sin), (quadrant + 1) << 30))
}

/// Negates the lanes in which the top bit of `bits` is set.
#[inline(always)]
pub(crate) fn negate_by<S: Simd>(value: f32x8<S>, bits: u32x8<S>) -> f32x8<S> {
    (value.bitcast::<u32x8<S>>() ^ (bits & SIGN_BIT)).bitcast()
}

impl<S: Simd> QuatX8<S> {
    /// [`Euler::to_quat`](crate::Euler::to_quat) in each lane.
    #[inline(always)]
    pub fn from_euler(degrees: Vec3X8<S>, order: EulerOrder) -> Self {
        let handedness = order.handedness();
        let [first, middle, last] = order.to_sequence([degrees.x, degrees.y, degrees.z]);
        let (first_sin, first_cos) = sin_cos(first * 0.5);
        let (middle_sin, middle_cos) = sin_cos(middle * (0.5 * handedness));
        let (last_sin, last_cos) = sin_cos(last * 0.5);
        let (cos_sin, sin_cos) = (middle_cos * first_sin, middle_sin * first_cos);
        let (sin_sin, cos_cos) = (middle_sin * first_sin, middle_cos * first_cos);
        let [x, y, z] = order.to_xyz([
            last_cos.mul_sub(cos_sin, last_sin * sin_cos),
            last_cos.mul_add(sin_cos, last_sin * cos_sin) * handedness,
            last_sin.mul_sub(cos_cos, last_cos * sin_sin),
        ]);
        Self { x, y, z, w: last_cos.mul_add(cos_cos, last_sin * sin_sin) }
    }
}
