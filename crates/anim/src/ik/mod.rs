//! Bends a pose to reach, aim and stand.
//!
//! Each solver works in the space of a bone's parent, where turning the bone is a true rotation whatever scales or
//! shears it from above.

mod aim;
mod bend;
mod feet;
mod foot;
mod space;
mod two_bone;

pub use aim::AimIk;
use bunraku_math::glam::{DQuat, DVec3, Vec3};
pub use feet::{FootPlanter, Ground};
pub use two_bone::TwoBoneIk;

use crate::{Error, Skeleton};

/// Checks that the bones exist, and that each lies somewhere below the one before.
fn check_chain(skeleton: &Skeleton, bones: &[usize]) -> Result<(), Error> {
    bones.iter().try_for_each(|&bone| skeleton.check_bone(bone).map(drop))?;
    if bones.windows(2).all(|pair| skeleton.ancestors(pair[1]).any(|ancestor| ancestor == pair[0])) {
        Ok(())
    } else {
        Err(Error::Invalid("each bone of a chain must lie below the one before it"))
    }
}

fn check_point(what: &'static str, point: Vec3) -> Result<(), Error> {
    if point.is_finite() { Ok(()) } else { Err(Error::NotFinite(what)) }
}

/// Returns the shortest turn from one direction to another, or none if either has no length.
fn turn_between(from: DVec3, to: DVec3) -> DQuat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => DQuat::from_rotation_arc(from, to),
        _ => DQuat::IDENTITY,
    }
}

/// Returns a part of a turn.
fn scale_turn(turn: DQuat, part: f64) -> DQuat {
    if part < 1.0 { DQuat::IDENTITY.slerp(turn, part) } else { turn }
}
