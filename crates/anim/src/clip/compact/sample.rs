//! From codes to a pose.

use bunraku_math::glam::{Quat, Vec3, Vec4};
use bunraku_math::simd::{Lanes, QuatX8};
use fearless_simd::{f32x8, i32x8, prelude::*, u8x16, u8x32, u32x8};

use super::stream::{Group, Stream};
use super::{CompactFrames, Range, WINDOW};
use crate::Transform;
use crate::rows::Rows;

/// Added to squared lengths, so that no code gives NaN.
const TINY: f32 = 1e-20;

impl CompactFrames {
    /// Overwrites every number of the pose, but perhaps not the rotations in rows that are `unneeded`.
    #[inline(always)]
    pub(in crate::clip) fn sample<S: Simd>(&self, simd: S, rest: &Rows, time: f32, pose: &mut Rows, unneeded: &[bool]) {
        self.table.prefetch();
        self.prefetcher.prefetch(self.bits(), time);
        let ((rotations, linear), (rest_rotations, rest_linear)) = (pose.split_mut(), rest.split());

        // The linear rows are written last. Until then they hold the later frame's rotations.
        let later = &mut linear.as_chunks_mut().0[..rotations.len()];
        for ((earlier, later), rest) in rotations.iter_mut().zip(later.iter_mut()).zip(rest_rotations) {
            for ((earlier, later), rest) in earlier.iter_mut().zip(later).zip(rest) {
                (*earlier, *later) = (*rest, *rest);
            }
        }
        let (at, [rotation_stream, linear_stream]) = (self.locate(time), self.table.streams());
        at.decode_rotations(
            simd,
            rotation_stream,
            bytemuck::cast_slice_mut(rotations),
            bytemuck::cast_slice_mut(later),
        );
        for (group, (earlier, later)) in rotations.iter_mut().zip(later.iter()).enumerate() {
            if unneeded.get(4 * group) != Some(&true) {
                blend(simd, earlier, later, at.fraction).store(earlier);
            }
        }

        linear.copy_from_slice(rest_linear);
        at.decode_linear(simd, linear_stream, bytemuck::cast_slice_mut(linear));
    }

    /// The scalar form of `sample`, for one bone.
    pub(in crate::clip) fn sample_local(&self, rest: &Rows, time: f32, bone: usize) -> Transform {
        let (at @ Cursor { fraction, .. }, [rotation_stream, linear_stream]) =
            (self.locate(time), self.table.streams());
        let [x, y, z, w, linear @ ..] = rest.numbers_of(bone);
        let (rest_rotations, rest_linear) = rest.floats().split_at(rest.rotation_numbers());

        let rotation = at.numbers(rotation_stream, rest_rotations, [x, y, z, w]);
        let [earlier, later] = rotation.map(Vec4::from_array);
        let ratio = ((earlier.length_squared() + TINY) / (later.length_squared() + TINY)).sqrt();
        // In this form a rotation that stays still has the very same bits at every time.
        let blended = earlier + (later * ratio - earlier) * fraction;
        let rotation = Quat::from_vec4(blended / (blended.length_squared() + TINY).sqrt());

        let targets = linear.map(|number| number - rest_rotations.len());
        let [earlier, later] = at.numbers(linear_stream, rest_linear, targets);
        let vector = |first: usize| {
            let [from, to] = [earlier, later].map(|numbers| Vec3::from_slice(&numbers[first..]));
            from + (to - from) * fraction
        };
        Transform { translation: vector(0), rotation, scale: vector(3) }
    }

    #[inline(always)]
    fn locate(&self, time: f32) -> Cursor<'_> {
        let (frame, fraction) = self.frames().locate(time);
        Cursor { bits: self.bits(), frames: self.frames().len(), frame, fraction }
    }
}

/// A time among a clip's codes.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    bits: &'a [u8],
    frames: usize,
    /// The frame before the time, and the fraction to the next.
    frame: usize,
    fraction: f32,
}

impl Cursor<'_> {
    #[inline(always)]
    fn decode_rotations<S: Simd>(self, simd: S, stream: Stream<'_>, earlier: &mut [f32], later: &mut [f32]) {
        let later = &mut later[..earlier.len()];
        for constant in stream.constants {
            earlier[constant.target as usize] = constant.value;
            later[constant.target as usize] = constant.value;
        }
        for group in stream.groups {
            let (point, along, per_frame) = group.rate().locate(self.frame, self.frames);
            let (from, change) = decode(simd, self.bits, group, point);
            let firsts = change.mul_add(along, from).to_array();
            let seconds = change.mul_add(along + per_frame, from).to_array();
            for slot in 0..8 {
                let target = (group.fields[slot] >> Group::TARGET_SHIFT) as usize;
                if target < earlier.len() {
                    (earlier[target], later[target]) = (firsts[slot], seconds[slot]);
                } else {
                    unused_lane();
                }
            }
        }
    }

    #[inline(always)]
    fn decode_linear<S: Simd>(self, simd: S, stream: Stream<'_>, numbers: &mut [f32]) {
        stream.write_constants(numbers);
        for group in stream.groups {
            let (point, along, per_frame) = group.rate().locate(self.frame, self.frames);
            let (from, change) = decode(simd, self.bits, group, point);
            let values = change.mul_add(along + per_frame * self.fraction, from).to_array();
            for (field, value) in group.fields.iter().zip(values) {
                match numbers.get_mut((field >> Group::TARGET_SHIFT) as usize) {
                    Some(number) => *number = value,
                    None => unused_lane(),
                }
            }
        }
    }

    /// Returns some numbers at the frame, and at the next.
    fn numbers<const N: usize>(self, stream: Stream<'_>, rest: &[f32], targets: [usize; N]) -> [[f32; N]; 2] {
        let slot_of = |target: u32| targets.iter().position(|&wanted| wanted == target as usize);
        let mut earlier = targets.map(|target| rest[target]);
        for constant in stream.constants {
            if let Some(slot) = slot_of(constant.target) {
                earlier[slot] = constant.value;
            }
        }
        let mut later = earlier;
        for packed in stream.lanes() {
            if let Some(slot) = slot_of(packed.lane.target) {
                let (point, along, per_frame) = packed.lane.rate.locate(self.frame, self.frames);
                let [from, to] =
                    [point, point + 1].map(|point| packed.lane.range.decode(packed.read(self.bits, point)));
                (earlier[slot], later[slot]) = (from + (to - from) * along, from + (to - from) * (along + per_frame));
            }
        }
        [earlier, later]
    }
}

/// Tells the compiler that this is rare, so that it lays out the stores without jumps.
#[cold]
#[inline]
fn unused_lane() {}

/// Returns a group's values at a control point, and their change to the next.
#[inline(always)]
fn decode<S: Simd>(simd: S, bits: &[u8], group: &Group, point: usize) -> (f32x8<S>, f32x8<S>) {
    let (window, row_bytes) = (group.window(point), group.row_bytes as usize);
    let both = &bits[window..window + row_bytes + WINDOW];
    let fields = u32x8::load_array_ref(simd, &group.fields);
    let (from, to) = (codes(fields, &both[..WINDOW]), codes(fields, &both[row_bytes..]));

    let ranges = u32x8::load_array_ref(simd, &group.ranges);
    let low: f32x8<S> = (ranges & !Range::STEP_BITS).bitcast();
    let step: f32x8<S> = ((ranges & Range::STEP_BITS) << Range::STEP_SHIFT).bitcast();
    (from.mul_add(step, low), (to - from) * step)
}

/// Shuffles the four bytes around each code into its lane, then shifts and masks them.
#[inline(always)]
fn codes<S: Simd>(fields: u32x8<S>, window: &[u8]) -> f32x8<S> {
    let simd = fields.simd;
    let start = (fields >> Group::START_SHIFT) & Group::START_BITS;
    let bytes: u8x32<S> = ((start >> 3) * 0x0101_0101 + 0x0302_0100).bitcast();
    let mask = (u32x8::splat(simd, 1) << (fields & Group::WIDTH_BITS)) - 1;
    let window = u8x32::block_splat(u8x16::from_slice(simd, window));
    let words: u32x8<S> = window.swizzle_dyn_within_blocks(bytes).bitcast();
    f32x8::float_from(((words >> (start & 7)) & mask).bitcast::<i32x8<S>>())
}

/// Blends rotations of any length as if both were of unit length. The baker keeps neighbours in one hemisphere.
#[inline(always)]
fn blend<S: Simd>(simd: S, earlier: &[Lanes; 4], later: &[Lanes; 4], fraction: f32) -> QuatX8<S> {
    let (earlier, later) = (QuatX8::load(simd, earlier), QuatX8::load(simd, later));
    let ratio = ((earlier.dot(earlier) + TINY) / (later.dot(later) + TINY)).sqrt();
    let blended = later.mul_add(ratio * fraction, earlier * f32x8::splat(simd, 1.0 - fraction));
    blended * (1.0 / (blended.dot(blended) + TINY).sqrt())
}
