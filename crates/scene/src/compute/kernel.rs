//! `parent * local`. Every world matrix comes from here, so reads and updates agree to the last bit.
//!
//! wasm32 has no run-time dispatch to inline into, and without SIMD128 the unrolled sweep would be too large to compile.

use bunraku_math::simd::{AffineX8, Lanes, Vec3X8};
use fearless_simd::{f32x4, f32x8, prelude::*, u8x32, u32x8};

use crate::glam::Mat4;
use crate::storage::{PackedLocal, WORLD, matrices};

const BYTES_OF_LANE: [u32; 4] = [0x0302_0100, 0x0706_0504, 0x0b0a_0908, 0x0f0e_0d0c];

/// Eight local matrices, laid out to give two columns of a product in each vector.
///
/// `self.0[lane / 4][pair][row]` holds one row of the first column of the pair in its low half, and of the second
/// in its high half, each for four lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct LocalBlock([[[Lanes; 3]; 2]; 2]);

impl LocalBlock {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, locals: [&PackedLocal; 8]) {
        let AffineX8 { x_axis, y_axis, z_axis, translation } = matrices(simd, locals);
        self.fill_pair(0, x_axis, y_axis);
        self.fill_pair(1, z_axis, translation);
    }

    /// Takes the locals at up to eight indices.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(&mut self, simd: S, locals: &[PackedLocal], indices: &[u32]) {
        let mut gathered = [&locals[WORLD]; 8];
        for (lane, local) in gathered.iter_mut().enumerate() {
            *local = &locals[indices.get(lane).map_or(WORLD, |&index| index as usize)];
        }
        self.fill(simd, gathered);
    }

    #[inline(always)]
    fn fill_pair<S: Simd>(&mut self, pair: usize, first: Vec3X8<S>, second: Vec3X8<S>) {
        for (row, (first, second)) in
            [(first.x, second.x), (first.y, second.y), (first.z, second.z)].into_iter().enumerate()
        {
            let ((first_low, first_high), (second_low, second_high)) = (first.split(), second.split());
            self.0[0][pair][row].store(first_low.combine(second_low));
            self.0[1][pair][row].store(first_high.combine(second_high));
        }
    }

    /// Returns `parent` times the matrix in `lane`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub(super) fn under<S: Simd>(&self, simd: S, parent: &Mat4, lane: usize) -> Mat4 {
        let [left, right] = &self.0[lane / 4];
        let pick: u8x32<S> = u32x8::splat(simd, BYTES_OF_LANE[lane % 4].to_le()).bitcast();
        let numbers: &[f32; 16] = parent.as_ref();
        let (x, y, z) = (twice(simd, &numbers[..4]), twice(simd, &numbers[4..8]), twice(simd, &numbers[8..12]));
        let high_half = u32x8::load_array(simd, [0, 0, 0, 0, !0, !0, !0, !0]);
        let translation = f32x8::from_bits(f32x8::from_slice(simd, &numbers[8..]).to_bits() & high_half);

        let (left, right) = (spread(left, pick), spread(right, pick));
        let left = z.mul_add(left.z, y.mul_add(left.y, x * left.x));
        let right = z.mul_add(right.z, y.mul_add(right.y, x.mul_add(right.x, translation)));
        bytemuck::cast([left.to_array(), right.to_array()])
    }
}

/// Fills each half of each row with the number whose bytes `pick` names.
#[inline(always)]
fn spread<S: Simd>(rows: &[Lanes; 3], pick: u8x32<S>) -> Vec3X8<S> {
    let Vec3X8 { x, y, z } = Vec3X8::load(pick.simd, rows);
    Vec3X8 {
        x: x.swizzle_dyn_within_blocks(pick),
        y: y.swizzle_dyn_within_blocks(pick),
        z: z.swizzle_dyn_within_blocks(pick),
    }
}

#[inline(always)]
fn twice<S: Simd>(simd: S, column: &[f32]) -> f32x8<S> {
    f32x8::block_splat(f32x4::from_slice(simd, column))
}
