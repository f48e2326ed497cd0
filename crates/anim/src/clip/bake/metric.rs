//! The error metric: how far a baked pose is from the exact one, in model space, as a share of the tolerance.

use bunraku_math::glam::{Mat4, Vec4, Vec4Swizzles};

use super::figure::{Figure, TINY};
use super::{BakeOptions, Storage};
use crate::motion::Levers;
use crate::{Error, Matrices, Motion, Pose};

/// An axis counts as at least this share of the longest that its bone has in the motion.
pub(super) const AXIS_FLOOR: f32 = 1e-3;
/// How many of the key times, and how many evenly spaced times, are looked at to find sizes.
const SIZE_SAMPLES: usize = 32;
/// The most error in an axis, in radians. Without it, a shell within the tolerance would let a bone face any way.
const MAX_SHELL_ANGLE: f32 = 0.25;
/// A float channel may always be off by this share of its value, which rounding to `f32` can make.
const CHANNEL_ROUNDING: f32 = 8.0 * f32::EPSILON;

pub(super) struct Metric<'a> {
    motion: &'a Motion,
    options: &'a BakeOptions,
    size: f32,
    bounds: Vec<Bound>,
    levers: Levers,
    exact: Pose,
    exact_matrices: Matrices,
    baked_matrices: Matrices,
}

/// What one bone is held to.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    /// The error that is allowed in its position.
    pub(super) distance: f32,
    /// The error that is allowed in an axis, as a share of its length.
    pub(super) angle: f32,
    /// The least squared length that an axis counts as having.
    floor: f32,
    /// Whether the two errors add up, as they do at a point on the bone's shell.
    has_shell: bool,
}

/// How far a bone's own keys can be off before that alone uses the whole tolerance.
pub(super) struct Allowance {
    pub(super) translation: f32,
    /// In radians, or in parts of a scale.
    pub(super) angle: f32,
}

/// A bound around one exact matrix. Each vector holds the three axes and the position.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// Of squared errors.
    squares: Vec4,
    /// Of an axis's error times the position's. It is zero unless they add up.
    products: Vec4,
}

impl Bound {
    #[inline]
    pub(super) fn weights(&self, exact: &Mat4) -> Weights {
        let lengths = squared_lengths(exact).max(Vec4::splat(self.floor));
        let squares = (lengths * (self.angle * self.angle)).with_w(self.distance * self.distance).recip();
        Weights { squares, products: if self.has_shell { squares.sqrt() * (2.0 / self.distance) } else { Vec4::ZERO } }
    }

    /// Returns the square of a bone's error, as a share of the tolerance.
    #[inline]
    pub(super) fn squared_error(&self, weights: &Weights, exact: &Mat4, baked: &Mat4) -> f32 {
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, .. } = (*baked - *exact).transpose();
        let errors = (x * x + y * y + z * z) * weights.squares;
        if !self.has_shell {
            return errors.max_element();
        }
        // Of the two points on an axis, the worse is the one where the errors point the same way.
        let shared = (x * x.wwww() + y * y.wwww() + z * z.wwww()).abs() * weights.products;
        (errors + errors.wwww() + shared).with_w(0.0).max_element()
    }
}

impl<'a> Metric<'a> {
    /// Looking at only some times can only make the sizes smaller, and so the tolerances tighter.
    pub(super) fn new(motion: &'a Motion, options: &'a BakeOptions, key_times: &[f32]) -> Result<Self, Error> {
        let tolerances = [options.position_tolerance, options.axis_tolerance, options.channel_tolerance];
        if !tolerances.iter().all(|tolerance| tolerance.is_finite() && *tolerance > 0.0) {
            return Err(Error::Invalid("a tolerance must be positive and finite"));
        }
        if !(options.shell.is_finite() && options.shell > 0.0) {
            return Err(Error::Invalid("the shell distance must be positive and finite"));
        }
        let mut exact = Pose::new(motion.skeleton());
        let mut matrices = exact.to_model_matrices();
        let mut figure = Figure::new(motion, &matrices);
        let mut longest_axes = vec![0.0f32; matrices.len()];
        let even = (0..=SIZE_SAMPLES).map(|step| motion.length() * step as f32 / SIZE_SAMPLES as f32);
        let some_keys = key_times.iter().copied().step_by(key_times.len().div_ceil(SIZE_SAMPLES).max(1));
        for time in some_keys.chain(even) {
            motion.sample(time, &mut exact)?;
            exact.write_model_matrices(&mut matrices)?;
            figure.add(&matrices);
            for (longest, matrix) in longest_axes.iter_mut().zip(matrices.iter()) {
                *longest = longest.max(squared_lengths(matrix).truncate().max_element());
            }
        }

        let has_shell = options.storage == Storage::Compact;
        let angle = if has_shell {
            (options.position_tolerance / options.shell).min(MAX_SHELL_ANGLE)
        } else {
            options.axis_tolerance
        };
        let bound = |(size, longest_squared): (f32, f32)| Bound {
            distance: size * options.position_tolerance,
            angle,
            floor: (longest_squared.sqrt() * AXIS_FLOOR).max(TINY / angle).powi(2),
            has_shell,
        };
        Ok(Self {
            motion,
            options,
            size: figure.size(),
            bounds: figure.sizes().zip(longest_axes).map(bound).collect(),
            levers: Levers::of(motion, figure.size() * options.position_tolerance / angle),
            exact,
            baked_matrices: matrices.clone(),
            exact_matrices: matrices,
        })
    }

    /// Returns the size of the figure.
    pub(super) fn size(&self) -> f32 {
        self.size
    }

    pub(super) fn bound(&self, bone: usize) -> Bound {
        self.bounds[bone]
    }

    pub(super) fn allowance(&self, bone: usize) -> Allowance {
        let gain = self.motion.skeleton().bones()[bone].parent.map_or(1.0, |parent| self.levers.gain[parent]);
        let distance = self.size * self.options.position_tolerance;
        Allowance { translation: distance / gain, angle: distance / self.levers.reach[bone] }
    }

    /// Returns the error that is allowed in a float channel that has this value.
    pub(super) fn channel_allowance(&self, value: f32) -> f32 {
        self.options.channel_tolerance.max(CHANNEL_ROUNDING * value.abs())
    }

    /// Samples the motion; errors are then measured from this pose.
    pub(super) fn sample_exact(&mut self, time: f32) -> Result<&Pose, Error> {
        self.motion.sample(time, &mut self.exact)?;
        Ok(&self.exact)
    }

    /// As `sample_exact`, for a pose that it has given before.
    pub(super) fn set_exact(&mut self, exact: &Pose) {
        self.exact.clone_from(exact);
    }

    /// Returns the worst error of a bone or a channel.
    pub(super) fn error(&mut self, baked: &Pose) -> Result<f32, Error> {
        let (bones, channels) = self.errors(baked)?;
        Ok(bones.max(channels))
    }

    /// Returns the worst error of a bone, and of a channel.
    pub(super) fn errors(&mut self, baked: &Pose) -> Result<(f32, f32), Error> {
        self.exact.write_model_matrices(&mut self.exact_matrices)?;
        baked.write_model_matrices(&mut self.baked_matrices)?;
        // `max` drops NaN, so a sum of everything is kept to show whether all was finite.
        let (mut bones, mut channels, mut sum) = (0.0f32, 0.0f32, Vec4::ZERO);
        for ((exact, baked), bound) in self.exact_matrices.iter().zip(self.baked_matrices.iter()).zip(&self.bounds) {
            bones = bones.max(bound.squared_error(&bound.weights(exact), exact, baked));
            sum += squared_lengths(exact) + (baked.x_axis + baked.y_axis + baked.z_axis + baked.w_axis);
        }
        for (&exact, baked) in self.exact.channels().iter().zip(baked.channels()) {
            channels = channels.max((baked - exact).abs() / self.channel_allowance(exact));
            sum += baked - exact;
        }
        if sum.is_finite() { Ok((bones.sqrt(), channels)) } else { Err(Error::NotFinite("the motion in model space")) }
    }
}

/// Of the three axes and the position.
#[inline]
fn squared_lengths(matrix: &Mat4) -> Vec4 {
    let Mat4 { x_axis: x, y_axis: y, z_axis: z, .. } = matrix.transpose();
    x * x + y * y + z * z
}
