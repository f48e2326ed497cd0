use bunraku_math::simd::{AffineX8, QuatX8, Vec3X8, transpose_halves};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*, u32x4, u32x8};
use prefetch_index::prefetch_index;

use crate::glam::{Affine3A, Quat, Vec3};
use crate::{Local, Transform};

/// A local in 48 bytes: the twelve numbers of a matrix, or the ten of a transform and two NaNs, which no matrix holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct PackedLocal([f32; 12]);

impl PackedLocal {
    pub(crate) const IDENTITY: Self = Self([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, f32::NAN, f32::NAN]);

    #[inline(always)]
    pub(crate) fn new(local: &Local) -> Self {
        match local {
            Local::Transform(transform) => Self::from_transform(transform),
            Local::Matrix(matrix) => Self(Affine3A::from_mat4(*matrix).to_cols_array()),
        }
    }

    /// This is the order in which the compiler lays the fields out, so neighbours are read with one load.
    #[inline(always)]
    pub(crate) fn from_transform(&Transform { translation: t, rotation: r, scale: s }: &Transform) -> Self {
        Self([r.x, r.y, r.z, r.w, t.x, t.y, t.z, s.x, s.y, s.z, f32::NAN, f32::NAN])
    }

    pub(crate) fn to_local(self) -> Local {
        if !self.0[11].is_nan() {
            return Affine3A::from_cols_array(&self.0).into();
        }
        let (translation, scale) = (Vec3::from_slice(&self.0[4..]), Vec3::from_slice(&self.0[7..]));
        Transform { translation, rotation: Quat::from_slice(&self.0), scale }.into()
    }
}

/// Prefetches both ends of a local, which may lie in two cache lines. Any index will do.
#[inline(always)]
pub(crate) fn prefetch_local(locals: &[PackedLocal], index: usize) {
    let numbers: &[f32] = bytemuck::cast_slice(locals);
    let first = index.wrapping_mul(12);
    prefetch_index(numbers, first);
    prefetch_index(numbers, first.wrapping_add(11));
}

/// Returns the matrices of eight locals of either form.
#[inline(always)]
pub(crate) fn matrices<S: Simd>(simd: S, locals: [&PackedLocal; 8]) -> AffineX8<S> {
    let ([x, y, z, w], [tx, ty, tz, sx], [sy, sz, _, mark]) =
        (four(simd, locals, 0), four(simd, locals, 4), four(simd, locals, 8));
    let composed = AffineX8::from_parts(vector([tx, ty, tz]), QuatX8 { x, y, z, w }, vector([sx, sy, sz]));
    let is_transform = mark.is_nan();
    if is_transform.all_true() {
        return composed;
    }
    // Reading the numbers again spares the usual case from keeping them in registers.
    let locals = std::hint::black_box(locals);
    AffineX8 {
        x_axis: select(is_transform, composed.x_axis, four(simd, locals, 0), 0),
        y_axis: select(is_transform, composed.y_axis, four(simd, locals, 3), 0),
        z_axis: select(is_transform, composed.z_axis, four(simd, locals, 6), 0),
        translation: select(is_transform, composed.translation, four(simd, locals, 8), 1),
    }
}

/// Returns whether every number of every transform is finite.
#[inline(always)]
pub(crate) fn are_finite<S: Simd>(simd: S, transforms: &[Transform]) -> bool {
    let (mut heads, mut tails) = (u32x8::splat(simd, 0), u32x4::splat(simd, 0));
    for transform in transforms {
        let (numbers, Vec3 { y, z, .. }) = (PackedLocal::from_transform(transform).0, transform.scale);
        // Zero times a finite number is zero; times any other, NaN.
        heads |= (f32x8::from_slice(simd, &numbers[..8]) * 0.0).to_bits();
        tails |= (f32x4::load_array(simd, [y, z, 0.0, 0.0]) * 0.0).to_bits();
    }
    !f32x8::from_bits(heads | tails.combine(tails)).is_nan().any_true()
}

/// Returns the four numbers from `first` on, with a lane for each local.
#[inline(always)]
fn four<S: Simd>(simd: S, locals: [&PackedLocal; 8], first: usize) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        let low = f32x4::from_slice(simd, &locals[lane].0[first..first + 4]);
        *pair = low.combine(f32x4::from_slice(simd, &locals[lane + 4].0[first..first + 4]));
    }
    transpose_halves(simd, pairs)
}

#[inline(always)]
fn vector<S: Simd>([x, y, z]: [f32x8<S>; 3]) -> Vec3X8<S> {
    Vec3X8 { x, y, z }
}

/// Takes `set` in the lanes of the mask, and elsewhere three of `rows`, from `first` on.
#[inline(always)]
fn select<S: Simd>(mask: mask32x8<S>, set: Vec3X8<S>, rows: [f32x8<S>; 4], first: usize) -> Vec3X8<S> {
    vector([mask.select(set.x, rows[first]), mask.select(set.y, rows[first + 1]), mask.select(set.z, rows[first + 2])])
}
