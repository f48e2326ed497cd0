//! The puppet's jump, blows, flinch and death, as key poses.

use bunraku_anim::{Interpolation, Key, KeyChain, Motion, RotationChain, Skeleton};
use bunraku_math::glam::{Vec3, vec3};

use crate::Result;

/// From the hip to the ankle, in metres.
const LEG_LENGTH: f32 = 0.82;

/// The time; how far the hips are raised and moved back, in metres; and in degrees, how far the body has toppled
/// backwards, the knees are bent, the back is bent and twisted to the left, the sword arm is raised and swung to the
/// left, its elbow is bent, its wrist is stretched, and the other arm is raised.
type KeyPose = [f32; 12];

#[rustfmt::skip]
const MOVES: [(&str, &[KeyPose]); 5] = [
    ("jump", &[
        [0.00, 0.00, 0.00,  0.0,  10.0,   0.0,   0.0,   0.0,   0.0, 15.0,  0.0,   0.0],
        [0.14, 0.00, 0.00,  0.0,  80.0,  25.0,   0.0, -35.0,   0.0, 25.0,  0.0, -35.0],
        [0.26, 0.08, 0.00,  0.0,  10.0,   0.0,   0.0,  50.0,   0.0, 30.0, 20.0,  60.0],
        [0.48, 0.72, 0.00,  0.0, 100.0,  12.0,   0.0,  70.0,   0.0, 40.0, 40.0,  90.0],
        [0.70, 0.08, 0.00,  0.0,  20.0,   5.0,   0.0,  35.0,   0.0, 25.0, 10.0,  40.0],
        [0.82, 0.00, 0.00,  0.0,  75.0,  25.0,   0.0,  10.0,   0.0, 30.0,  0.0,  15.0],
        [1.05, 0.00, 0.00,  0.0,  10.0,   0.0,   0.0,   0.0,   0.0, 15.0,  0.0,   0.0],
    ]),
    ("slash", &[
        [0.00, 0.00, 0.00,  0.0,  10.0,   0.0,   0.0,   0.0,   0.0, 15.0,  0.0,   0.0],
        [0.22, 0.00, 0.00,  0.0,  35.0,   0.0, -40.0,  75.0, -60.0, 50.0, 30.0,  30.0],
        [0.36, 0.00, 0.00,  0.0,  55.0,  12.0,  20.0,  75.0,  10.0,  8.0, 65.0, -15.0],
        [0.48, 0.00, 0.00,  0.0,  55.0,  14.0,  42.0,  60.0,  40.0, 25.0, 60.0, -25.0],
        [0.85, 0.00, 0.00,  0.0,  10.0,   0.0,   0.0,   0.0,   0.0, 15.0,  0.0,   0.0],
    ]),
    ("chop", &[
        [0.00, 0.00, 0.00,  0.0,  35.0,   5.0,  15.0,  70.0,  20.0, 30.0, 30.0,   0.0],
        [0.26, 0.00, 0.00,  0.0,  12.0, -14.0, -15.0, 160.0,   0.0, 50.0, 20.0,  45.0],
        [0.42, 0.00, 0.00,  0.0,  75.0,  30.0,  15.0,  70.0,   5.0,  8.0, 55.0, -25.0],
        [0.58, 0.00, 0.00,  0.0,  78.0,  32.0,  15.0,  60.0,   5.0, 10.0, 50.0, -25.0],
        [1.00, 0.00, 0.00,  0.0,  10.0,   0.0,   0.0,   0.0,   0.0, 15.0,  0.0,   0.0],
    ]),
    ("hit", &[
        [0.00, 0.00, 0.00,  0.0,  10.0,   0.0,   0.0,   0.0,   0.0, 15.0,  0.0,   0.0],
        [0.10, 0.00, 0.00,  0.0,  45.0, -28.0,  14.0,  15.0, -20.0, 55.0,  0.0,  25.0],
        [0.30, 0.00, 0.00,  0.0,  40.0,  10.0,   4.0,  10.0,   0.0, 35.0,  0.0,  15.0],
        [0.55, 0.00, 0.00,  0.0,  10.0,   0.0,   0.0,   0.0,   0.0, 15.0,  0.0,   0.0],
    ]),
    ("death", &[
        [0.00, 0.00, 0.00,  0.0,  10.0,   0.0,   0.0,   0.0,   0.0, 15.0,  0.0,   0.0],
        [0.20, 0.00, 0.00,  0.0,  40.0, -25.0,  10.0,  25.0, -20.0, 50.0,  0.0,  35.0],
        [0.55, -0.1, 0.35, 35.0,  90.0,  30.0,   0.0,  50.0, -20.0, 30.0, 20.0,  55.0],
        [0.85, -0.7, 0.70, 84.0,  45.0,  15.0,   0.0,  35.0, -40.0, 20.0, 50.0,  40.0],
        [1.00, -0.8, 0.78, 90.0,  20.0,   0.0,   0.0,   0.0, -60.0,  5.0, 70.0,   0.0],
        [1.30, -0.8, 0.78, 90.0,  14.0,   0.0,   0.0,  -4.0, -60.0,  5.0, 70.0,  -4.0],
    ]),
];

/// Takes the puppet's skeleton.
pub(crate) fn motions(skeleton: &Skeleton) -> Result<Vec<Motion>> {
    MOVES.into_iter().map(|(name, poses)| motion(name, poses, skeleton)).collect()
}

fn motion(name: &str, poses: &[KeyPose], skeleton: &Skeleton) -> Result<Motion> {
    let mut motion = Motion::new(name, skeleton, poses[poses.len() - 1][0])?;
    let chain = |value: &dyn Fn(KeyPose) -> Vec3| {
        KeyChain::from_keys(Interpolation::Spline, poses.iter().map(|&pose| Key::new(pose[0], value(pose))))
    };
    let hips = skeleton.bone_named("Hips")?;
    motion.bone_mut(hips)?.translation = chain(&|[_, rise, back, _, knees, ..]| {
        let crouch = LEG_LENGTH * (1.0 - (knees / 2.0).to_radians().cos());
        skeleton.bones()[hips].rest.translation + vec3(0.0, rise - crouch, -back)
    })?;
    for (index, (name, _)) in degrees(poses[0]).into_iter().enumerate() {
        if let RotationChain::Euler(euler) = &mut motion.bone_mut(skeleton.bone_named(name)?)?.rotation {
            euler.degrees = chain(&|pose| degrees(pose)[index].1)?;
        }
    }
    Ok(motion)
}

/// Returns each bone's Euler angles.
fn degrees(
    [_, _, _, topple, knees, bend, twist, raise, swing, elbow, wrist, other]: KeyPose,
) -> [(&'static str, Vec3); 14] {
    let (half_knee, back) = (Vec3::X * -knees / 2.0, vec3(bend, twist, 0.0) / 2.0);
    [
        ("Hips", Vec3::X * -topple),
        ("Spine", back),
        ("Chest", back),
        ("Thigh[L]", half_knee),
        ("Thigh[R]", half_knee),
        ("Shin[L]", Vec3::X * knees),
        ("Shin[R]", Vec3::X * knees),
        ("Foot[L]", half_knee),
        ("Foot[R]", half_knee),
        ("UpperArm[R]", vec3(-raise, swing, 0.0)),
        ("Forearm[R]", Vec3::X * -elbow),
        ("Hand[R]", Vec3::X * wrist),
        ("UpperArm[L]", Vec3::X * -other),
        ("Forearm[L]", Vec3::X * -20.0),
    ]
}
