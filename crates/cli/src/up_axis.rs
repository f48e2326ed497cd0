//! Which way a figure stands, for files whose format does not say.

use bunraku_anim::Pose;
use bunraku_anim::glam::Vec3;
use bunraku_io::Format;

use crate::input::{Input, Take};
use crate::values::Axis;

/// How many moments of a motion are looked at.
const SAMPLES: usize = 48;

/// BVH and baked files do not say which way is up. A figure that stands along z both at rest and in motion is not
/// lying down.
pub(crate) fn default_up(input: &Input, take: Option<Take<'_>>) -> Axis {
    let is_unsaid = input.document.format() == Some(Format::Bvh) || input.baked.is_some();
    if is_unsaid && stands_along_z(input, None) && stands_along_z(input, take) { Axis::Z } else { Axis::Y }
}

/// Returns whether the way from the feet to the head is nearest to z: over a motion, or else at rest.
pub(crate) fn stands_along_z(input: &Input, take: Option<Take<'_>>) -> bool {
    let (humanoid, mut pose) = (input.humanoid(), Pose::new(input.model().skeleton()));
    let up = match take {
        None => humanoid.up(&pose).unwrap_or_default(),
        Some(take) => {
            let up_at = |sample: usize| {
                take.sample(take.motion.length() * (sample as f32 + 0.5) / SAMPLES as f32, &mut pose).ok()?;
                humanoid.up(&pose)
            };
            (0..SAMPLES).filter_map(up_at).sum::<Vec3>()
        }
    };
    up.z > up.x.abs().max(up.y.abs())
}
