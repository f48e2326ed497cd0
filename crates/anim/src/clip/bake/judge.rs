//! How far a baked pose is from the exact one, in model space.

use bunraku_math::glam::{Mat4, Vec3A, Vec4};

use super::BakeOptions;
use crate::{Error, Matrices, Motion, Pose};

/// The skeleton's size counts as at least this share of its distance from the origin, where f32 runs out of digits.
const SIZE_FLOOR: f32 = 0.01;
/// An axis counts as at least this share of the longest that its bone has in the motion.
const AXIS_FLOOR: f32 = 1e-3;
/// Keeps squared tolerances normal numbers.
const TINY: f32 = 1e-12;
/// How many of the stops, and how many evenly spaced times, are looked at to find those sizes.
const SIZE_SAMPLES: usize = 64;

pub(super) struct Judge<'a> {
    motion: &'a Motion,
    options: &'a BakeOptions,
    /// For each bone, the least squared error that is allowed in its three axes and its position.
    floors: Vec<Vec4>,
    exact: Pose,
    exact_matrices: Matrices,
    baked_matrices: Matrices,
}

impl<'a> Judge<'a> {
    /// Looking at only some times can only make the sizes smaller, and so the tolerances tighter.
    pub(super) fn new(motion: &'a Motion, options: &'a BakeOptions, stops: &[f32]) -> Result<Self, Error> {
        let mut exact = Pose::new(motion.skeleton());
        let mut matrices = exact.to_model_matrices();
        let mut size = TINY;
        let mut longest_axes = vec![0.0f32; matrices.len()];
        let even = (0..=SIZE_SAMPLES).map(|step| motion.length() * step as f32 / SIZE_SAMPLES as f32);
        for time in stops.iter().copied().step_by(stops.len().div_ceil(SIZE_SAMPLES)).chain(even) {
            motion.sample(time, &mut exact)?;
            exact.write_model_matrices(&mut matrices)?;
            size = size.max(extent(&matrices));
            for (longest, matrix) in longest_axes.iter_mut().zip(matrices.iter()) {
                *longest = longest.max(squared_lengths(*matrix).truncate().max_element());
            }
        }
        let floor = |longest_squared: f32| {
            let axis = (longest_squared.sqrt() * AXIS_FLOOR * options.axis_tolerance).max(TINY);
            let floor = Vec3A::splat(axis).extend(size * options.position_tolerance);
            floor * floor
        };
        let floors = longest_axes.into_iter().map(floor).collect();
        Ok(Self { motion, options, floors, exact, baked_matrices: matrices.clone(), exact_matrices: matrices })
    }

    /// Samples the motion; `error` then compares with this pose.
    pub(super) fn look_at(&mut self, time: f32) -> Result<&Pose, Error> {
        self.motion.sample(time, &mut self.exact)?;
        Ok(&self.exact)
    }

    /// Returns the worst error as a share of its tolerance.
    pub(super) fn error(&mut self, baked: &Pose) -> Result<f32, Error> {
        self.exact.write_model_matrices(&mut self.exact_matrices)?;
        baked.write_model_matrices(&mut self.baked_matrices)?;
        let relative = Vec3A::splat(self.options.axis_tolerance.powi(2)).extend(0.0);
        let (mut worst, mut sum) = (Vec4::ZERO, Vec4::ZERO);
        for ((exact, baked), floor) in self.exact_matrices.iter().zip(self.baked_matrices.iter()).zip(&self.floors) {
            let (error, lengths) = (squared_lengths(*baked - *exact), squared_lengths(*exact));
            worst = worst.max(error / (lengths * relative).max(*floor));
            sum += error + lengths;
        }
        let mut worst = worst.max_element().sqrt();
        for (exact, baked) in self.exact.channels().iter().zip(baked.channels()) {
            let rounding = 8.0 * f32::EPSILON * exact.abs();
            worst = worst.max((baked - exact).abs() / self.options.channel_tolerance.max(rounding));
            sum += baked - exact;
        }
        if sum.is_finite() { Ok(worst) } else { Err(Error::NotFinite("the motion in model space")) }
    }
}

/// Of the three axes and the position.
#[inline]
fn squared_lengths(matrix: Mat4) -> Vec4 {
    let Mat4 { x_axis: x, y_axis: y, z_axis: z, .. } = matrix.transpose();
    x * x + y * y + z * z
}

/// Returns the longest side of the box around the bones' positions.
fn extent(matrices: &[Mat4]) -> f32 {
    let positions = matrices.iter().map(|matrix| Vec3A::from_vec4(matrix.w_axis));
    let low = positions.clone().reduce(Vec3A::min).unwrap_or_default();
    let high = positions.reduce(Vec3A::max).unwrap_or_default();
    (high - low).max_element().max(SIZE_FLOOR * high.max(-low).max_element())
}
