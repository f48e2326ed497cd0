//! From two frames to a pose.

use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::simd::{Lanes, QuatX8};
use fearless_simd::{f32x8, i32x8, prelude::*};

use super::tracks::{HIGH_HALF, Moving, Precision, Tracks, Words};
use crate::Transform;
use crate::rows::Rows;

/// Two frames, and the fraction from the first to the second.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Between<'a> {
    pub(in crate::clip) from: &'a [Words],
    pub(in crate::clip) to: &'a [Words],
    pub(in crate::clip) fraction: f32,
}

impl Tracks {
    /// Overwrites every number of the pose, but perhaps not the rotations in rows that are `unneeded`.
    #[inline(always)]
    pub(in crate::clip) fn sample<S: Simd>(&self, simd: S, between: Between<'_>, pose: &mut Rows, unneeded: &[bool]) {
        self.write_constants(pose);
        let fraction = f32x8::splat(simd, between.fraction);
        let (from_rotations, from_linear) = between.from.split_at(self.rotation_rows());
        let (to_rotations, to_linear) = between.to.split_at(self.rotation_rows());
        let (rotations, linear) = pose.split_mut();
        match self.precision {
            Precision::Snorm16 => {
                sample_rotations::<S, 2>(&self.rotations, from_rotations, to_rotations, fraction, rotations, unneeded)
            }
            Precision::Float32 => {
                sample_rotations::<S, 4>(&self.rotations, from_rotations, to_rotations, fraction, rotations, unneeded)
            }
        }
        sample_linear(&self.linear, from_linear, to_linear, fraction, linear);
    }

    /// The scalar form of `sample`, for one bone of a pose that has `groups` groups.
    pub(in crate::clip) fn sample_local(&self, between: Between<'_>, groups: usize, bone: usize) -> Transform {
        let Between { from, to, fraction } = between;
        let (group, lane) = (bone / 8, bone % 8);
        let rotation = match self.rotations.position(bone) {
            Some(position) => {
                let block = position / 8 * self.precision.rows_per_block();
                let [from, to] = [from, to].map(|frame| self.precision.read(&frame[block..], position % 8));
                Quat::from_vec4((from + (to - from) * fraction).normalize())
            }
            None => Quat::from_array(std::array::from_fn(|axis| self.constant(4 * group + axis, lane))),
        };
        let number = |row: usize| match self.linear.position(8 * row + lane) {
            Some(position) => {
                let read = |frame: &[Words]| frame[self.rotation_rows() + position / 8].0[position % 8];
                let [from, to]: [f32; 2] = bytemuck::cast([read(from), read(to)]);
                from + (to - from) * fraction
            }
            None => self.constant(4 * groups + row, lane),
        };
        let vector = |row: usize| Vec3::new(number(row), number(row + 1), number(row + 2));
        Transform { translation: vector(3 * group), rotation, scale: vector(3 * (groups + group)) }
    }
}

#[inline(always)]
fn sample_rotations<S: Simd, const ROWS: usize>(
    moving: &Moving,
    from: &[Words],
    to: &[Words],
    fraction: f32x8<S>,
    rotations: &mut [[Lanes; 4]],
    unneeded: &[bool],
) {
    let (from_whole, from_loose) = from.as_chunks::<ROWS>().0.split_at(moving.whole.len());
    let (to_whole, to_loose) = to.as_chunks::<ROWS>().0.split_at(moving.whole.len());
    for ((from, to), &group) in from_whole.iter().zip(to_whole).zip(&moving.whole) {
        if unneeded.get(4 * group as usize) != Some(&true) {
            mix_rotations(from, to, fraction).store(&mut rotations[group as usize]);
        }
    }
    for ((from, to), bones) in from_loose.iter().zip(to_loose).zip(moving.loose.chunks(8)) {
        let mut block = [Lanes::default(); 4];
        mix_rotations(from, to, fraction).store(&mut block);
        for (lane, &bone) in bones.iter().enumerate() {
            let Some(group) = rotations.get_mut(bone as usize / 8) else { continue };
            for (row, mixed) in group.iter_mut().zip(&block) {
                row.0[bone as usize % 8] = mixed.0[lane % 8];
            }
        }
    }
}

/// Normalising also removes the scale of 16-bit numbers.
#[inline(always)]
fn mix_rotations<S: Simd, const ROWS: usize>(
    from: &[Words; ROWS],
    to: &[Words; ROWS],
    fraction: f32x8<S>,
) -> QuatX8<S> {
    let simd = fraction.simd;
    unpack(simd, to).mul_add(fraction, unpack(simd, from) * (1.0 - fraction)).normalize()
}

#[inline(always)]
fn unpack<S: Simd, const ROWS: usize>(simd: S, block: &[Words; ROWS]) -> QuatX8<S> {
    match block.as_slice() {
        [xy, zw] => {
            let (xy, zw) = (i32x8::load_array_ref(simd, &xy.0), i32x8::load_array_ref(simd, &zw.0));
            let (x, y) = (f32x8::float_from(xy & HIGH_HALF), f32x8::float_from(xy << 16));
            let (z, w) = (f32x8::float_from(zw & HIGH_HALF), f32x8::float_from(zw << 16));
            QuatX8 { x, y, z, w }
        }
        rows => QuatX8 {
            x: floats(simd, &rows[0]),
            y: floats(simd, &rows[1]),
            z: floats(simd, &rows[2]),
            w: floats(simd, &rows[3]),
        },
    }
}

#[inline(always)]
fn sample_linear<S: Simd>(moving: &Moving, from: &[Words], to: &[Words], fraction: f32x8<S>, rows: &mut [Lanes]) {
    let (from_whole, from_loose) = from.split_at(moving.whole.len());
    let (to_whole, to_loose) = to.split_at(moving.whole.len());
    for ((from, to), &row) in from_whole.iter().zip(to_whole).zip(&moving.whole) {
        rows[row as usize].store(mix_linear(from, to, fraction));
    }
    let numbers: &mut [f32] = bytemuck::cast_slice_mut(rows);
    for ((from, to), lanes) in from_loose.iter().zip(to_loose).zip(moving.loose.chunks(8)) {
        for (&lane, mixed) in lanes.iter().zip(mix_linear(from, to, fraction).to_array()) {
            if let Some(number) = numbers.get_mut(lane as usize) {
                *number = mixed;
            }
        }
    }
}

#[inline(always)]
fn mix_linear<S: Simd>(from: &Words, to: &Words, fraction: f32x8<S>) -> f32x8<S> {
    let from = floats(fraction.simd, from);
    (floats(fraction.simd, to) - from).mul_add(fraction, from)
}

#[inline(always)]
fn floats<S: Simd>(simd: S, words: &Words) -> f32x8<S> {
    i32x8::load_array_ref(simd, &words.0).bitcast()
}
