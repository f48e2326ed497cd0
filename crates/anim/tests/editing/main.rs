//! Editing chains, motions and models.

mod chains;
mod history;
mod keys;
mod random;
mod whole;

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Bone, Channel, Motion, Skeleton, Track, Transform};

fn rig() -> Skeleton {
    let bone = |name: &str, parent, x: f32| {
        let rest = Transform { rotation: Quat::from_rotation_z(0.3 * x), ..Transform::from_translation(Vec3::X * x) };
        Bone::new(name, parent, rest)
    };
    let bones = [
        bone("Hips", None, 0.0),
        bone("Arm.L", Some(0), 1.0),
        bone("Hand.L", Some(1), 1.0),
        bone("Arm.R", Some(0), -1.0),
        bone("Hand.R", Some(3), -1.0),
    ];
    Skeleton::with_channels(bones, [Channel::new("smile", 0.25)]).unwrap()
}

fn times(motion: &Motion, track: Track) -> Vec<f32> {
    motion.key_times(track, ..).collect()
}
