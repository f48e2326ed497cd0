//! `parent * local`. Every world matrix comes from here, so reads and updates agree to the last bit.

use bunraku_math::simd::{AffineX8, Vec3X8};
use fearless_simd::{f32x4, f32x8, prelude::*, u8x32, u32x8};

use super::locals::Locals;
use crate::glam::Mat4;

/// The local matrices of one block, laid out to give two columns of a product in each vector.
///
/// `self.0[lane / 4][pair][row]` holds one row of the first column of the pair in its low half, and of the second
/// in its high half, each for four lanes.
#[derive(Clone, Copy)]
pub(super) struct Factors<S: Simd>([[[f32x8<S>; 3]; 2]; 2]);

impl<S: Simd> Factors<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, locals: &Locals, block: usize) -> Self {
        let AffineX8 { x_axis, y_axis, z_axis, translation } = locals.matrices(simd, block);
        let ([left_low, left_high], [right_low, right_high]) = (pair(x_axis, y_axis), pair(z_axis, translation));
        Self([[left_low, right_low], [left_high, right_high]])
    }

    /// Returns `parent` times the matrix in `lane`.
    #[inline(always)]
    pub(super) fn under(&self, simd: S, parent: &Mat4, lane: usize) -> Mat4 {
        let [left, right] = &self.0[lane / 4];
        // The four bytes of the lane's number, over and over.
        let pick: u8x32<S> = u32x8::splat(simd, (0x0302_0100 + 0x0404_0404 * (lane as u32 % 4)).to_le()).bitcast();
        let [x, y, z, w]: &[[f32; 4]; 4] = bytemuck::cast_ref(parent);
        let axes = [twice(simd, x), twice(simd, y), twice(simd, z)];
        let shift = f32x4::splat(simd, 0.0).combine(f32x4::load_array_ref(simd, w));
        let left = finish(axes, left, pick, axes[0] * left[0].swizzle_dyn_within_blocks(pick));
        let right = finish(axes, right, pick, axes[0].mul_add(right[0].swizzle_dyn_within_blocks(pick), shift));
        bytemuck::cast([left.to_array(), right.to_array()])
    }
}

/// Adds the terms of the y and z axes to `sum`.
#[inline(always)]
fn finish<S: Simd>([_, y, z]: [f32x8<S>; 3], rows: &[f32x8<S>; 3], pick: u8x32<S>, sum: f32x8<S>) -> f32x8<S> {
    z.mul_add(rows[2].swizzle_dyn_within_blocks(pick), y.mul_add(rows[1].swizzle_dyn_within_blocks(pick), sum))
}

#[inline(always)]
fn twice<S: Simd>(simd: S, column: &[f32; 4]) -> f32x8<S> {
    f32x8::block_splat(f32x4::load_array_ref(simd, column))
}

/// Returns the rows of two columns side by side, for the low four lanes and for the high four.
#[inline(always)]
fn pair<S: Simd>(first: Vec3X8<S>, second: Vec3X8<S>) -> [[f32x8<S>; 3]; 2] {
    let [x, y, z] = [halves(first.x, second.x), halves(first.y, second.y), halves(first.z, second.z)];
    [[x.0, y.0, z.0], [x.1, y.1, z.1]]
}

#[inline(always)]
fn halves<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let ((first_low, first_high), (second_low, second_high)) = (first.split(), second.split());
    (first_low.combine(second_low), first_high.combine(second_high))
}

/// Multiplies its way down a path, and prepares a block only once while the path stays in it.
pub(super) struct Descent<'a, S: Simd> {
    simd: S,
    locals: &'a Locals,
    block: usize,
    factors: Factors<S>,
}

impl<'a, S: Simd> Descent<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, locals: &'a Locals, first: usize) -> Self {
        Self { simd, locals, block: first / 8, factors: Factors::new(simd, locals, first / 8) }
    }

    /// Returns the world matrix of `place`, given that of its parent.
    #[inline(always)]
    pub(super) fn step(&mut self, parent: &Mat4, place: usize) -> Mat4 {
        if place / 8 != self.block {
            (self.block, self.factors) = (place / 8, Factors::new(self.simd, self.locals, place / 8));
        }
        self.factors.under(self.simd, parent, place % 8)
    }
}
