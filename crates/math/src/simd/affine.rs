use fearless_simd::{f32x4, f32x8, prelude::*, u8x32};
use glam::Mat4;

use super::{QuatX8, Vec3X8, transpose_halves};

/// Eight affine matrices, one to a lane.
#[derive(Clone, Copy, Debug)]
pub struct AffineX8<S: Simd> {
    pub x_axis: Vec3X8<S>,
    pub y_axis: Vec3X8<S>,
    pub z_axis: Vec3X8<S>,
    pub translation: Vec3X8<S>,
}

impl<S: Simd> AffineX8<S> {
    /// The rotations must be of unit length.
    #[inline(always)]
    pub fn from_parts(translation: Vec3X8<S>, rotation: QuatX8<S>, scale: Vec3X8<S>) -> Self {
        let QuatX8 { x, y, z, w } = rotation;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let (one_less_xx, one_less_yy) = ((-x).mul_add(x2, 1.0), (-y).mul_add(y2, 1.0));
        let x_axis = Vec3X8 { x: (-z).mul_add(z2, one_less_yy), y: x.mul_add(y2, wz), z: x.mul_sub(z2, wy) };
        let y_axis = Vec3X8 { x: x.mul_sub(y2, wz), y: (-z).mul_add(z2, one_less_xx), z: y.mul_add(z2, wx) };
        let z_axis = Vec3X8 { x: x.mul_add(z2, wy), y: y.mul_sub(z2, wx), z: (-y).mul_add(y2, one_less_xx) };
        Self { x_axis: x_axis * scale.x, y_axis: y_axis * scale.y, z_axis: z_axis * scale.z, translation }
    }

    /// Writes each lane as a matrix.
    #[inline(always)]
    pub fn store(self, simd: S, matrices: &mut [Mat4; 8]) {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let halves: &mut [[[f32; 8]; 2]; 8] = bytemuck::cast_mut(matrices);
        store_columns(simd, (self.x_axis, zero), (self.y_axis, zero), halves, 0);
        store_columns(simd, (self.z_axis, zero), (self.translation, one), halves, 1);
    }
}

#[inline(always)]
fn store_columns<S: Simd>(
    simd: S,
    (first, first_w): (Vec3X8<S>, f32x8<S>),
    (second, second_w): (Vec3X8<S>, f32x8<S>),
    matrices: &mut [[[f32; 8]; 2]; 8],
    half: usize,
) {
    let first = transpose_halves(simd, [first.x, first.y, first.z, first_w]);
    let second = transpose_halves(simd, [second.x, second.y, second.z, second_w]);
    for lane in 0..4 {
        let ((first_low, first_high), (second_low, second_high)) = (first[lane].split(), second[lane].split());
        first_low.combine(second_low).store_array(&mut matrices[lane][half]);
        first_high.combine(second_high).store_array(&mut matrices[lane + 4][half]);
    }
}

/// Returns `parent * local`, two columns to a vector. The last row of `local` must be (0, 0, 0, 1).
#[inline(always)]
pub fn multiply_affine<S: Simd>(simd: S, parent: &Mat4, local: &Mat4) -> Mat4 {
    let [x, y, z, w]: &[[f32; 4]; 4] = bytemuck::cast_ref(parent);
    let [left, right]: &[[f32; 8]; 2] = bytemuck::cast_ref(local);
    let x = f32x8::block_splat(f32x4::load_array_ref(simd, x));
    let y = f32x8::block_splat(f32x4::load_array_ref(simd, y));
    let z = f32x8::block_splat(f32x4::load_array_ref(simd, z));
    let w = f32x4::splat(simd, 0.0).combine(f32x4::load_array_ref(simd, w));
    let (left, right) = (f32x8::load_array_ref(simd, left), f32x8::load_array_ref(simd, right));
    let left = z.mul_add(spread::<S, 2>(left), y.mul_add(spread::<S, 1>(left), x * spread::<S, 0>(left)));
    let right = z.mul_add(spread::<S, 2>(right), y.mul_add(spread::<S, 1>(right), x.mul_add(spread::<S, 0>(right), w)));
    bytemuck::cast([left.to_array(), right.to_array()])
}

/// Fills each half with its own element number `INDEX`.
#[inline(always)]
fn spread<S: Simd, const INDEX: u32>(columns: f32x8<S>) -> f32x8<S> {
    let bytes: [u8; 32] = bytemuck::cast([(0x0302_0100 + 0x0404_0404 * INDEX).to_le(); 8]);
    columns.swizzle_dyn_within_blocks(u8x32::load_array(columns.simd, bytes))
}
