use bunraku_math::simd::{AffineX8, Lanes, QuatX8, Vec3X8, transpose_halves};
use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};

use super::resize_exactly;
use crate::glam::{Mat4, Quat, Vec3};
use crate::{Local, Transform};

/// The ten numbers of eight transforms, in five cache lines: rotation, translation, scale.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([Lanes; 10]);

/// Every node's local, a lane each.
///
/// A matrix has twelve numbers. Its first ten lie where a transform's do, and the last two lie apart, so that
/// transforms never bring them into the cache.
#[derive(Clone, Default)]
pub(super) struct Locals {
    blocks: Vec<Block>,
    matrix_ends: Vec<[Lanes; 2]>,
    /// For each block, a bit for each lane that holds a matrix.
    matrix_lanes: Vec<u8>,
}

impl Locals {
    pub(super) fn resize(&mut self, places: usize) {
        let identities = Block(numbers(&Transform::IDENTITY).map(|number| Lanes([number; 8])));
        resize_exactly(&mut self.blocks, places / 8, identities);
        resize_exactly(&mut self.matrix_ends, places / 8, Default::default());
        resize_exactly(&mut self.matrix_lanes, places / 8, 0);
    }

    pub(super) fn get(&self, place: usize) -> Local {
        let (block, lane) = (place / 8, place % 8);
        let head = self.blocks[block].0.each_ref().map(|row| row.0[lane]);
        if self.matrix_lanes[block] >> lane & 1 == 0 {
            let (translation, scale) = (Vec3::from_slice(&head[4..]), Vec3::from_slice(&head[7..]));
            return Local::Transform(Transform { translation, rotation: Quat::from_slice(&head), scale });
        }
        let axis = |first: usize| Vec3::from_slice(&head[first..]).extend(0.0);
        let [y, z] = self.matrix_ends[block].each_ref().map(|row| row.0[lane]);
        Local::Matrix(Mat4::from_cols(axis(0), axis(3), axis(6), Vec3::new(head[9], y, z).extend(1.0)))
    }

    #[inline]
    pub(super) fn set(&mut self, place: usize, local: &Local) {
        match local {
            Local::Transform(transform) => self.set_transform(place, transform),
            Local::Matrix(matrix) => self.set_matrix(place, matrix),
        }
    }

    pub(super) fn copy(&mut self, from: usize, to: usize) {
        self.set(to, &self.get(from));
    }

    #[inline(always)]
    pub(super) fn set_transform(&mut self, place: usize, transform: &Transform) {
        self.set_head(place, numbers(transform));
        self.matrix_lanes[place / 8] &= !(1 << (place % 8));
    }

    fn set_matrix(&mut self, place: usize, &Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w }: &Mat4) {
        let (block, lane) = (place / 8, place % 8);
        self.set_head(place, [x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z, w.x]);
        (self.matrix_ends[block][0].0[lane], self.matrix_ends[block][1].0[lane]) = (w.y, w.z);
        self.matrix_lanes[block] |= 1 << lane;
    }

    #[inline(always)]
    fn set_head(&mut self, place: usize, numbers: [f32; 10]) {
        for (row, number) in self.blocks[place / 8].0.iter_mut().zip(numbers) {
            row.0[place % 8] = number;
        }
    }

    /// Writes the places from `first` on.
    #[inline(always)]
    pub(super) fn set_run<S: Simd>(&mut self, simd: S, first: usize, transforms: &[Transform]) {
        let (head, rest) = transforms.split_at(transforms.len().min(first.next_multiple_of(8) - first));
        let (whole, tail) = rest.as_chunks::<8>();
        for (place, transform) in (first..).zip(head) {
            self.set_transform(place, transform);
        }
        let first_block = first.div_ceil(8);
        for (block, transforms) in (first_block..).zip(whole) {
            let rows = &mut self.blocks[block].0;
            store_four::<S, 0>(simd, transforms, rows);
            store_four::<S, 4>(simd, transforms, rows);
            store_four::<S, 6>(simd, transforms, rows);
            self.matrix_lanes[block] = 0;
        }
        for (place, transform) in ((first_block + whole.len()) * 8..).zip(tail) {
            self.set_transform(place, transform);
        }
    }

    /// Returns the matrices of a block, whichever form each lane holds.
    #[inline(always)]
    pub(super) fn matrices<S: Simd>(&self, simd: S, block: usize) -> AffineX8<S> {
        let rows = &self.blocks[block].0;
        let rotation =
            QuatX8 { x: rows[0].load(simd), y: rows[1].load(simd), z: rows[2].load(simd), w: rows[3].load(simd) };
        let composed = AffineX8::from_parts(vector(simd, &rows[4..]), rotation, vector(simd, &rows[7..]));
        if self.matrix_lanes[block] == 0 {
            return composed;
        }
        let is_matrix = mask32x8::from_bitmask(simd, self.matrix_lanes[block].into());
        let [y, z] = self.matrix_ends[block];
        AffineX8 {
            x_axis: select(is_matrix, vector(simd, rows), composed.x_axis),
            y_axis: select(is_matrix, vector(simd, &rows[3..]), composed.y_axis),
            z_axis: select(is_matrix, vector(simd, &rows[6..]), composed.z_axis),
            translation: select(is_matrix, vector(simd, &[rows[9], y, z]), composed.translation),
        }
    }
}

/// Returns whether every number of every transform is finite.
#[inline(always)]
pub(super) fn are_finite<S: Simd>(simd: S, transforms: &[Transform]) -> bool {
    let mut bits = f32x8::splat(simd, 0.0).to_bits();
    for transform in transforms {
        let numbers = numbers(transform);
        let (first, last) = (f32x8::from_slice(simd, &numbers[..8]), f32x8::from_slice(simd, &numbers[2..]));
        // Zero times a finite number is zero; times any other, NaN.
        bits |= (first * 0.0 * last).to_bits();
    }
    !f32x8::from_bits(bits).is_nan().any_true()
}

/// This is the order in which the compiler lays the fields out, so neighbours are read with one load.
#[inline(always)]
fn numbers(&Transform { translation: t, rotation: r, scale: s }: &Transform) -> [f32; 10] {
    [r.x, r.y, r.z, r.w, t.x, t.y, t.z, s.x, s.y, s.z]
}

/// Fills the four rows from `FIRST` on.
#[inline(always)]
fn store_four<S: Simd, const FIRST: usize>(simd: S, transforms: &[Transform; 8], rows: &mut [Lanes; 10]) {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        let low = f32x4::from_slice(simd, &numbers(&transforms[lane])[FIRST..FIRST + 4]);
        *pair = low.combine(f32x4::from_slice(simd, &numbers(&transforms[lane + 4])[FIRST..FIRST + 4]));
    }
    for (row, value) in rows[FIRST..].iter_mut().zip(transpose_halves(simd, pairs)) {
        row.store(value);
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, rows: &[Lanes]) -> Vec3X8<S> {
    Vec3X8 { x: rows[0].load(simd), y: rows[1].load(simd), z: rows[2].load(simd) }
}

#[inline(always)]
fn select<S: Simd>(mask: mask32x8<S>, set: Vec3X8<S>, clear: Vec3X8<S>) -> Vec3X8<S> {
    Vec3X8 { x: mask.select(set.x, clear.x), y: mask.select(set.y, clear.y), z: mask.select(set.z, clear.z) }
}
