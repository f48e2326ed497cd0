use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x8, prelude::*};

use super::Lanes;

/// Eight vectors, one to a lane.
#[derive(Clone, Copy, Debug)]
pub struct Vec3X8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3X8<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[Lanes; 3]) -> Self {
        Self { x: x.load(simd), y: y.load(simd), z: z.load(simd) }
    }

    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [Lanes; 3]) {
        x.store(self.x);
        y.store(self.y);
        z.store(self.z);
    }
}

impl<S: Simd> Add for Vec3X8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vec3X8<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec3X8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
