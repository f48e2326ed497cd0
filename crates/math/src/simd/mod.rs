//! Eight-wide vector types that the bunraku crates share. Not part of the public API.
//!
//! Everything here is `#[inline(always)]`: code gets the instructions of the chosen level only when it is inlined
//! into the closure of `fearless_simd::dispatch!`.

mod affine;
mod euler;
mod quat;
mod transpose;
mod vec3;

pub use affine::{AffineX8, multiply_affine};
pub use euler::sin_cos;
pub(crate) use euler::{ROUNDER, negate_by};
pub use quat::QuatX8;
pub use transpose::transpose_halves;
pub use vec3::Vec3X8;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, f32x8, prelude::*};

/// Eight numbers in memory, aligned for one load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Lanes(pub [f32; 8]);

impl Lanes {
    /// Reads the numbers into a register.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    /// Overwrites the numbers from a register.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }
}

/// Returns every instruction level that this machine can run, for testing a kernel at each.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [best.as_sse2().map(Level::Sse2), best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower = [Some(Level::baseline())];
    let is_lower = |level: &Level| std::mem::discriminant(level) != std::mem::discriminant(&best);
    lower.into_iter().flatten().filter(is_lower).chain([best]).collect()
}
