use std::ops::{Add, Mul};

use fearless_simd::{f32x4, f32x8, prelude::*, u32x8};
use glam::Quat;

use super::{Lanes, transpose_halves};

/// Eight quaternions, one to a lane.
#[derive(Clone, Copy, Debug)]
pub struct QuatX8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
    pub w: f32x8<S>,
}

impl<S: Simd> QuatX8<S> {
    #[inline(always)]
    pub fn splat(simd: S, quat: Quat) -> Self {
        let [x, y, z, w] = quat.to_array();
        Self { x: f32x8::splat(simd, x), y: f32x8::splat(simd, y), z: f32x8::splat(simd, z), w: f32x8::splat(simd, w) }
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z, w]: &[Lanes; 4]) -> Self {
        Self { x: x.load(simd), y: y.load(simd), z: z.load(simd), w: w.load(simd) }
    }

    /// Puts each quaternion in the lane of its index.
    #[inline(always)]
    pub fn gather(simd: S, quats: &[Quat; 8]) -> Self {
        let [x, y, z, w] = transpose_halves(
            simd,
            [pair(simd, quats, 0), pair(simd, quats, 1), pair(simd, quats, 2), pair(simd, quats, 3)],
        );
        Self { x, y, z, w }
    }

    #[inline(always)]
    pub fn store(self, [x, y, z, w]: &mut [Lanes; 4]) {
        x.store(self.x);
        y.store(self.y);
        z.store(self.z);
        w.store(self.w);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x.mul_add(other.x, self.y * other.y) + self.z.mul_add(other.z, self.w * other.w)
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z, w: self.w }
    }

    /// No lane may be zero.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (1.0 / self.dot(self).sqrt())
    }

    /// Returns `self * factor + sum`.
    #[inline(always)]
    pub fn mul_add(self, factor: f32x8<S>, sum: Self) -> Self {
        Self {
            x: self.x.mul_add(factor, sum.x),
            y: self.y.mul_add(factor, sum.y),
            z: self.z.mul_add(factor, sum.z),
            w: self.w.mul_add(factor, sum.w),
        }
    }

    /// Returns `weight`, negated in the lanes where `other` lies in the opposite hemisphere.
    #[inline(always)]
    pub fn toward(self, other: Self, weight: f32x8<S>) -> f32x8<S> {
        let sign = self.dot(other).bitcast::<u32x8<S>>() & 0x8000_0000;
        (weight.bitcast::<u32x8<S>>() ^ sign).bitcast()
    }

    /// Blends the shortest way round, and normalises.
    #[inline(always)]
    pub fn nlerp(self, other: Self, weight: f32x8<S>) -> Self {
        other.mul_add(self.toward(other, weight), self * (1.0 - weight)).normalize()
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, quats: &[Quat; 8], index: usize) -> f32x8<S> {
    f32x4::load_array(simd, quats[index].to_array()).combine(f32x4::load_array(simd, quats[index + 4].to_array()))
}

impl<S: Simd> Add for QuatX8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z, w: self.w + other.w }
    }
}

impl<S: Simd> Mul<f32x8<S>> for QuatX8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor, w: self.w * factor }
    }
}

impl<S: Simd> Mul for QuatX8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self {
            x: a.w.mul_add(b.x, a.x * b.w) + a.y.mul_sub(b.z, a.z * b.y),
            y: a.w.mul_add(b.y, a.y * b.w) + a.z.mul_sub(b.x, a.x * b.z),
            z: a.w.mul_add(b.z, a.z * b.w) + a.x.mul_sub(b.y, a.y * b.x),
            w: a.w.mul_sub(b.w, a.x * b.x) - a.y.mul_add(b.y, a.z * b.z),
        }
    }
}
