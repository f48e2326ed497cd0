//! One bone over the frames: its ten numbers, and what coding them does in model space.
//!
//! A bone is not fitted to its own keys, but to what undoes its parent's error: it takes back the parent's turn, and
//! turns a little more to bring its children back to their places.

use std::ops::Range;

use bunraku_math::glam::{Mat3A, Mat4, Quat, Vec3, Vec3A, Vec4};

use super::curve::{Choice, Coding, Curve};
use crate::Transform;
use crate::clip::bake::metric::{Bound, Weights};

/// Where the parts of a transform lie among a bone's numbers.
pub(super) const ROTATION: Range<usize> = 0..4;
pub(super) const TRANSLATION: Range<usize> = 4..7;
const SCALE: Range<usize> = 7..10;

/// A rotation is scaled to keep one component constant if that is never smaller than this. Else all four are stored.
const MIN_STEADY: f32 = 0.2;
/// The constant is the rest pose's own, which takes no room, unless that is smaller than this.
const MIN_REST: f32 = 0.02;
/// A correction that is larger than this, in radians, comes from a parent that is nearly flat.
const MAX_CORRECTION: f32 = 0.3;
/// An error in a scale is relative to its mean, which counts as at least this so that it can be divided by.
const MIN_MEAN_SCALE: f32 = 1e-12;

/// A number that is not always at rest.
pub(super) struct Number {
    /// Which of the bone's ten.
    pub(super) index: usize,
    pub(super) curve: Curve,
    pub(super) choice: Choice,
    /// What an error of 1 in it makes: radians, a distance in model space, or parts of the scale.
    pub(super) effect: f32,
}

pub(super) struct Joint {
    pub(super) bound: Bound,
    pub(super) numbers: Vec<Number>,
    /// The component that the rotation is scaled by, and its value.
    pub(super) steady: Option<(usize, f32)>,
    /// By frame, as they would be stored without any error.
    exact_numbers: Vec<[f32; 10]>,
    pub(super) exact: Vec<Mat4>,
    weights: Vec<Weights>,
    /// In the bone's space: the cross product of this with a shift of its children is the turn that best makes it.
    pub(super) lever: Vec3A,
}

/// A bone as it will be decoded.
#[derive(Default)]
pub(super) struct Coded {
    /// For each number.
    pub(super) codes: Vec<Vec<u32>>,
    pub(super) matrices: Vec<Mat4>,
    /// The worst, as a share of the tolerance.
    pub(super) error: f32,
}

/// By frame, in model space.
#[derive(Clone, Copy)]
pub(super) struct Parent<'a> {
    pub(super) exact: &'a [Mat4],
    pub(super) decoded: &'a [Mat4],
}

impl Joint {
    /// `parent` has the parent's exact matrices.
    pub(super) fn new(locals: &[Transform], rest: Transform, parent: Option<&[Mat4]>, bound: Bound) -> Self {
        let rest_numbers = to_numbers(rest.rotation.into(), rest);
        let (rotations, steady) = stored_rotations(locals, rest.rotation.into());
        let exact_numbers: Vec<_> =
            rotations.iter().zip(locals).map(|(&rotation, &local)| to_numbers(rotation, local)).collect();

        let shortest = rotations.iter().map(|rotation| rotation.length()).fold(f32::MAX, f32::min);
        let mut numbers = Vec::new();
        for index in (0..10).filter(|&index| steady.is_none_or(|(steady, _)| index != steady)) {
            let values: Vec<f32> = exact_numbers.iter().map(|numbers| numbers[index]).collect();
            if values.iter().all(|&value| value == rest_numbers[index]) {
                continue;
            }
            let effect = if ROTATION.contains(&index) {
                2.0 / shortest
            } else if TRANSLATION.contains(&index) {
                let lengths = |parent: &[Mat4]| {
                    parent.iter().map(|matrix| matrix.col(index - TRANSLATION.start).length()).fold(0.0, f32::max)
                };
                parent.map_or(1.0, lengths)
            } else {
                let mean = values.iter().map(|value| value.abs()).sum::<f32>() / values.len() as f32;
                1.0 / mean.max(MIN_MEAN_SCALE)
            };
            let curve = Curve::new(&values, rest_numbers[index], SCALE.contains(&index));
            numbers.push(Number { index, choice: curve.pareto[0], curve, effect });
        }
        let in_model = |(frame, local): (usize, &Transform)| {
            parent.map_or(local.to_mat4(), |parent| parent[frame] * local.to_mat4())
        };
        let exact: Vec<Mat4> = locals.iter().enumerate().map(in_model).collect();
        let weights = exact.iter().map(|exact| bound.weights(exact)).collect();
        Self { bound, numbers, steady, exact_numbers, exact, weights, lever: Vec3A::ZERO }
    }

    /// Returns whether a number of this part is coded as a lane.
    pub(super) fn has_lane_in(&self, part: Range<usize>) -> bool {
        self.numbers
            .iter()
            .any(|number| part.contains(&number.index) && matches!(number.choice.coding, Coding::Lane(_)))
    }

    /// Codes each number as is chosen for it, below a parent that has been coded. The matrices end at the first whose
    /// error passes `limit`.
    pub(super) fn code(&self, parent: Option<Parent<'_>>, limit: f32) -> Coded {
        let (mut frames, mut codes) = (self.exact_numbers.clone(), vec![Vec::new(); self.numbers.len()]);
        let (turns, shifts) = (self.has_lane_in(ROTATION), self.has_lane_in(TRANSLATION));
        let corrections: Vec<Correction> = if turns || shifts {
            (0..frames.len()).map(|frame| self.correction(parent, frame)).collect()
        } else {
            Vec::new()
        };

        for (numbers, correction) in frames.iter_mut().zip(&corrections) {
            correction.translation.write_to_slice(&mut numbers[TRANSLATION]);
        }
        self.code_part(TRANSLATION.start..SCALE.end, &mut frames, &mut codes);
        if turns {
            for (numbers, correction) in frames.iter_mut().zip(&corrections) {
                self.corrected_rotation(numbers, correction).write_to_slice(numbers);
            }
        }
        self.code_part(ROTATION, &mut frames, &mut codes);

        let (mut matrices, mut worst) = (Vec::with_capacity(frames.len()), 0.0f32);
        for (frame, (numbers, exact)) in frames.iter().zip(&self.exact).enumerate() {
            let rotation = Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W));
            let [translation, scale] = [TRANSLATION, SCALE].map(|part| Vec3::from_slice(&numbers[part]));
            let local = Transform { translation, rotation, scale }.to_mat4();
            let matrix = parent.map_or(local, |parent| parent.decoded[frame] * local);
            worst = worst.max(self.bound.squared_error(&self.weights[frame], exact, &matrix));
            matrices.push(matrix);
            if worst > limit * limit {
                break;
            }
        }
        Coded { codes, matrices, error: worst.sqrt() }
    }

    /// Replaces the wanted numbers of one part with those that will be decoded.
    fn code_part(&self, part: Range<usize>, frames: &mut [[f32; 10]], codes: &mut [Vec<u32>]) {
        let mut values = Vec::with_capacity(frames.len());
        for index in part {
            let Some(slot) = self.numbers.iter().position(|number| number.index == index) else {
                let fixed = self.exact_numbers[0][index];
                for numbers in frames.iter_mut() {
                    numbers[index] = fixed;
                }
                continue;
            };
            values.clear();
            values.extend(frames.iter().map(|numbers| numbers[index]));
            codes[slot] = self.numbers[slot].curve.code(self.numbers[slot].choice.coding, &mut values);
            for (numbers, &value) in frames.iter_mut().zip(&values) {
                numbers[index] = value;
            }
        }
    }

    #[inline]
    fn correction(&self, parent: Option<Parent<'_>>, frame: usize) -> Correction {
        let none =
            Correction { turn: Vec3A::ZERO, translation: Vec3A::from_slice(&self.exact_numbers[frame][TRANSLATION]) };
        let Some(Parent { exact, decoded }) = parent else { return none };
        let Some(inverse) = Mat3A::from_mat4(decoded[frame]).try_inverse() else { return none };
        // This is nearly the identity, so its skew part is a turn.
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = inverse * Mat3A::from_mat4(exact[frame]);
        let turn = Vec3A::new(y.z - z.y, z.x - x.z, x.y - y.x) / 2.0;
        let shift =
            inverse * Vec3A::from_vec4(self.exact[frame].w_axis - decoded[frame] * none.translation.extend(1.0));
        let is_usable = turn.length_squared() < MAX_CORRECTION * MAX_CORRECTION && shift.is_finite();
        if is_usable { Correction { turn, translation: none.translation + shift } } else { none }
    }

    /// `numbers` holds the exact rotation, and the translation that will be decoded.
    fn corrected_rotation(&self, numbers: &[f32; 10], correction: &Correction) -> Vec4 {
        let stored = Quat::from_slice(numbers);
        let missed = correction.translation - Vec3A::from_slice(&numbers[TRANSLATION]);
        let lever = stored.normalize() * (self.lever / Vec3A::from_slice(&numbers[SCALE]));
        let turn = correction.turn + lever.cross(missed);
        let turn = if turn.length_squared() < MAX_CORRECTION * MAX_CORRECTION { turn } else { correction.turn };
        let turned = Vec4::from(Quat::from_vec4((turn / 2.0).extend(1.0)) * stored);
        self.steady.map_or(turned, |(component, value)| turned * (value / turned[component]))
    }
}

/// What would put a bone exactly in its place, in the space of its decoded parent.
struct Correction {
    /// As an axis times a small angle.
    turn: Vec3A,
    translation: Vec3A,
}

fn to_numbers(rotation: Vec4, Transform { translation, scale, .. }: Transform) -> [f32; 10] {
    let mut numbers = [0.0; 10];
    rotation.write_to_slice(&mut numbers[ROTATION]);
    translation.write_to_slice(&mut numbers[TRANSLATION]);
    scale.write_to_slice(&mut numbers[SCALE]);
    numbers
}

/// Returns the rotations, each in the hemisphere of the one before. If a component is steady enough, they are scaled
/// to keep it constant, and it is returned with its value.
fn stored_rotations(locals: &[Transform], rest: Vec4) -> (Vec<Vec4>, Option<(usize, f32)>) {
    let mut rotations: Vec<Vec4> = Vec::with_capacity(locals.len());
    for rotation in locals.iter().map(|local| Vec4::from(local.rotation)) {
        rotations.push(if rotation.dot(*rotations.last().unwrap_or(&rest)) < 0.0 { -rotation } else { rotation });
    }
    let signs = rotations[0].signum();
    let least = rotations.iter().fold(Vec4::MAX, |least, &rotation| least.min(rotation * signs));
    let component = least.max_position();
    if least[component] < MIN_STEADY {
        return (rotations, None);
    }
    let value = if rest[component].abs() < MIN_REST { 1.0 } else { rest[component] };
    for rotation in &mut rotations {
        *rotation *= value / rotation[component];
        rotation[component] = value;
    }
    (rotations, Some((component, value)))
}
