//! Finding a symmetric pose for a rig that rests in the middle of an action.

use bunraku_math::glam::{Quat, Vec3, Vec4};

use super::{Symmetry, SymmetryOptions};
use crate::{Error, Pose, Skeleton, Transform};

/// How many moments of a motion make its mean.
const SAMPLES: usize = 48;
/// A pose that is not symmetric either is taken if its asymmetry is under this share of the rest pose's.
const CLEARLY_BETTER: f32 = 0.5;

impl Symmetry {
    /// Takes the first pose that is symmetric, from rest on, or else the nearest.
    pub(crate) fn search(
        skeleton: &Skeleton,
        options: &SymmetryOptions,
        poses: impl FnOnce() -> Vec<Pose>,
    ) -> Result<Self, Error> {
        let at_rest = Self::with_options(skeleton, options)?;
        if options.reference.is_some() || at_rest.is_symmetric() {
            return Ok(at_rest);
        }
        let (mut to_beat, mut best) = (at_rest.asymmetry * CLEARLY_BETTER, at_rest);
        for pose in poses() {
            let symmetry = Self::with_options(skeleton, &SymmetryOptions { reference: Some(pose), ..options.clone() })?;
            if symmetry.is_symmetric() {
                return Ok(symmetry);
            } else if symmetry.asymmetry < to_beat {
                (to_beat, best) = (symmetry.asymmetry, symmetry);
            }
        }
        Ok(best)
    }
}

/// Returns the start of a motion, which is often a T-pose, and its mean, which over a whole stride is symmetric.
pub(crate) fn stances(
    skeleton: &Skeleton,
    length: f32,
    sample: impl Fn(f32, &mut Pose) -> Result<(), Error>,
) -> Result<Vec<Pose>, Error> {
    let mut pose = Pose::new(skeleton);
    let mut sums = vec![(Vec3::ZERO, Vec4::ZERO, Vec3::ZERO); skeleton.bones().len()];
    for step in 0..SAMPLES {
        sample(length * (step as f32 + 0.5) / SAMPLES as f32, &mut pose)?;
        for (local, (translation, rotation, scale)) in pose.locals().zip(&mut sums) {
            *translation += local.translation / SAMPLES as f32;
            *rotation += Vec4::from(local.rotation) * rotation.dot(local.rotation.into()).signum();
            *scale += local.scale / SAMPLES as f32;
        }
    }
    let mut mean = Pose::new(skeleton);
    for (bone, (translation, rotation, scale)) in sums.into_iter().enumerate() {
        mean.set_local(bone, Transform { translation, rotation: Quat::from_vec4(rotation).normalize(), scale })?;
    }
    sample(0.0, &mut pose)?;
    Ok(vec![pose, mean])
}
