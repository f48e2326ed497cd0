//! How a figure stands, for files whose rest pose or format does not say.

use bunraku_anim::glam::{Quat, Vec3, Vec4};
use bunraku_anim::{Pose, Transform};

use crate::input::Take;

/// How many moments of a motion make its mean.
const SAMPLES: usize = 48;

pub(crate) fn start(take: Take<'_>) -> Option<Pose> {
    let mut pose = Pose::new(take.motion.skeleton());
    take.sample(0.0, &mut pose).ok().map(|()| pose)
}

/// Returns each bone's mean over the motion. That of a whole stride is symmetric.
pub(crate) fn mean(take: Take<'_>) -> Option<Pose> {
    let motion = take.motion;
    let mut pose = Pose::new(motion.skeleton());
    let mut sums = vec![(Vec3::ZERO, Vec4::ZERO, Vec3::ZERO); motion.skeleton().bones().len()];
    for sample in 0..SAMPLES {
        take.sample(motion.length() * (sample as f32 + 0.5) / SAMPLES as f32, &mut pose).ok()?;
        for (bone, (translation, rotation, scale)) in sums.iter_mut().enumerate() {
            let local = pose.local(bone)?;
            *translation += local.translation / SAMPLES as f32;
            *rotation += Vec4::from(local.rotation) * rotation.dot(local.rotation.into()).signum();
            *scale += local.scale / SAMPLES as f32;
        }
    }
    let mut mean = Pose::new(motion.skeleton());
    for (bone, (translation, rotation, scale)) in sums.into_iter().enumerate() {
        mean.set_local(bone, Transform { translation, rotation: Quat::from_vec4(rotation).normalize(), scale }).ok()?;
    }
    Some(mean)
}

/// Returns whether the way from the feet to the head is nearer to z than to any other axis.
pub(crate) fn has_z_up(pose: &Pose) -> bool {
    let matrices = pose.to_model_matrices();
    let middle = |words: &[&str]| {
        let bones = pose.skeleton().bones().iter().zip(matrices.iter());
        let named = bones.filter(|(bone, _)| words.iter().any(|word| bone.name.to_lowercase().contains(word)));
        let sum: Vec4 = named.map(|(_, matrix)| matrix.w_axis).sum();
        sum.truncate() / sum.w
    };
    // Without such bones this is NaN, and so false.
    let up = middle(&["head"]) - middle(&["foot", "ankle"]);
    up.z > up.x.abs().max(up.y.abs())
}
