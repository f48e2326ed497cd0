//! Bends a pose to reach, aim and stand.
//!
//! Each solver works in the space of a bone's parent, where turning the bone is a true rotation whatever scales or
//! shears it from above. The pose keeps those spaces from one solver to the next.

mod aim;
mod bend;
mod chain;
mod damping;
mod feet;
mod limb;
mod look_at;
mod posed;
mod twist;
mod two_bone;

pub use aim::AimIk;
use bunraku_math::Transform;
use bunraku_math::glam::{Affine3A, Vec3};
pub use chain::{ChainIk, JointLimit};
pub use feet::{FootPlanter, Ground};
pub use look_at::{LookAt, LookJoint};
pub use twist::TwistBone;
pub use two_bone::TwoBoneIk;

use crate::rows::checked_transform;
use crate::{Error, Skeleton};

/// Checks that the bones exist, and that each lies somewhere below the one before.
pub(crate) fn check_chain(skeleton: &Skeleton, bones: &[usize]) -> Result<(), Error> {
    bones.iter().try_for_each(|&bone| skeleton.check_bone(bone).map(drop))?;
    if bones.windows(2).all(|pair| skeleton.ancestors(pair[1]).any(|ancestor| ancestor == pair[0])) {
        Ok(())
    } else {
        Err(Error::Invalid("each bone of a chain must lie below the one before it"))
    }
}

pub(crate) fn check_point(what: &'static str, point: Vec3) -> Result<(), Error> {
    if point.is_finite() { Ok(()) } else { Err(Error::NotFinite(what)) }
}

/// Returns the matrix that takes a character from model space to the world.
#[inline(always)]
pub(crate) fn checked_placement(placement: Transform) -> Result<Affine3A, Error> {
    let placement = checked_transform(placement)?;
    if placement.scale.recip().is_finite() {
        Ok(placement.to_affine())
    } else {
        Err(Error::Invalid("the placement has a zero scale"))
    }
}
