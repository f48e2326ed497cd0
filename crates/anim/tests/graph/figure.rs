//! A humanoid whose clips are like captured ones: the hips carry the travel, and sway, swing and bob as they go.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;

use crate::playing::{bake, chain};

pub(crate) const HIPS: usize = 0;
pub(crate) const SPINE: usize = 1;
/// Left, then right.
pub(crate) const LEGS: [[usize; 3]; 2] = [[3, 4, 5], [9, 10, 11]];
pub(crate) const ARMS: [[usize; 3]; 2] = [[6, 7, 8], [12, 13, 14]];
pub(crate) const ANKLE_HEIGHT: f32 = 0.1;
pub(crate) const WALK_SPEED: f32 = 1.0;
pub(crate) const RUN_SPEED: f32 = 2.5;

pub(crate) fn skeleton() -> Skeleton {
    let bone = |name: &str, parent, offset: Vec3| Bone::new(name, parent, Transform::from_translation(offset));
    let mut bones = vec![
        bone("rig:Hips", None, Vec3::Y),
        bone("rig:Spine", Some(HIPS), Vec3::Y * 0.2),
        bone("rig:Head", Some(SPINE), Vec3::Y * 0.4),
    ];
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let first = bones.len();
        let parts = [
            ("UpLeg", HIPS, vec3(0.1 * x, 0.0, 0.0)),
            ("Leg", first, vec3(0.0, -0.45, 0.0)),
            ("Foot", first + 1, vec3(0.0, -0.45, 0.0)),
            ("Arm", SPINE, vec3(0.2 * x, 0.3, 0.0)),
            ("ForeArm", first + 3, vec3(0.3 * x, 0.0, 0.0)),
            ("Hand", first + 4, vec3(0.3 * x, 0.0, 0.0)),
        ];
        bones.extend(parts.map(|(name, parent, offset)| bone(&format!("rig:{side}{name}"), Some(parent), offset)));
    }
    Skeleton::new(bones).unwrap()
}

/// Bakes a loop from what is done to the rest pose at each phase.
pub(crate) fn posed(name: &str, length: f32, events: &[Event], act: impl Fn(f32, &mut Pose)) -> Clip {
    let skeleton = skeleton();
    let poses: Vec<Pose> = (0..=60)
        .map(|key| {
            let mut pose = Pose::new(&skeleton);
            act(key as f32 / 60.0, &mut pose);
            pose
        })
        .collect();
    let local = |phase: f32, bone| poses[(phase * 60.0).round() as usize].local(bone).unwrap();
    let mut motion = Motion::empty(name, &skeleton, length).unwrap();
    for bone in 0..skeleton.bones().len() {
        let chains = motion.bone_mut(bone).unwrap();
        chains.translation = chain(length, |phase| local(phase, bone).translation);
        chains.rotation = RotationChain::Quaternion(chain(length, |phase| local(phase, bone).rotation));
    }
    bake(motion, events)
}

pub(crate) fn place_hips(pose: &mut Pose, translation: Vec3, rotation: Quat) {
    pose.set_local(HIPS, Transform { translation, rotation, ..Transform::IDENTITY }).unwrap();
}

pub(crate) fn turn(pose: &mut Pose, bone: usize, rotation: Quat) {
    pose.set_local(bone, Transform { rotation, ..pose.local(bone).unwrap() }).unwrap();
}

/// A cycle in which the left foot lands at the phase `landing`, and the hips go `stride`. With `on_the_spot` the
/// ground moves instead.
pub(crate) fn gait(name: &str, length: f32, stride: Vec3, landing: f32, on_the_spot: bool) -> Clip {
    const STANCE: f32 = 0.5;
    posed(name, length, &[], |phase, pose| {
        let (wave, gone) = (((phase - landing) * TAU).sin(), if on_the_spot { Vec3::ZERO } else { stride * phase });
        let height = 0.85 + 0.03 * (2.0 * phase * TAU).cos();
        place_hips(pose, gone + vec3(0.03 * wave, height, 0.0), Quat::from_rotation_y(0.15 * wave));
        for (leg, (x, shift)) in LEGS.into_iter().zip([(0.1, 0.0), (-0.1, 0.5)]) {
            let phase = (phase - landing + shift).rem_euclid(1.0);
            let swing = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
            let ahead = stride * (STANCE / 2.0 - phase + Ease::SmoothStep.apply(swing));
            let ankle = gone + ahead + vec3(x, ANKLE_HEIGHT + 0.12 * (swing * PI).sin(), 0.0);
            let knee = TwoBoneIk::new(pose.skeleton(), leg).unwrap();
            knee.solve(pose, ankle, Some(gone + vec3(x, 0.5, 9.0)), 1.0).unwrap();
        }
    })
}

/// Swings an arm up and back, with a cancel window from 0.4 to 0.7 s and a hit at 0.3 s.
fn blow(name: &str, side: usize) -> Clip {
    posed(name, 1.0, &[Event::point("hit", 0.3), Event::span("cancel", 0.4, 0.7)], |phase, pose| {
        turn(pose, ARMS[side][0], Quat::from_rotation_z((phase * PI).sin()));
    })
}

static CLIPS: LazyLock<Vec<Clip>> = LazyLock::new(|| {
    let smooth = |phase: f32| Ease::SmoothStep.apply(phase);
    let turning = |name, degrees: f32| {
        posed(name, 1.0, &[], |phase, pose| {
            place_hips(pose, Vec3::Y, Quat::from_rotation_y(degrees.to_radians() * phase));
        })
    };
    vec![
        posed("idle", 9.9, &[], |phase, pose| {
            let sway = vec3(0.09 * (phase * TAU).sin(), 1.0, 0.02 * (2.0 * phase * TAU).sin());
            place_hips(pose, sway, Quat::from_rotation_y(0.05 * (phase * TAU).sin()));
        }),
        gait("walk", 1.1, Vec3::Z * 1.1 * WALK_SPEED, 0.25, false),
        gait("run", 0.6, Vec3::Z * 0.6 * RUN_SPEED, 0.6, false),
        gait("strafe", 0.9, Vec3::X * 0.7, 0.8, false),
        turning("turn", 90.0),
        turning("about", 180.0),
        posed("roll", 1.0, &[], |phase, pose| {
            let lean = Quat::from_rotation_z(2.0_f32.to_radians() * (phase * PI).sin());
            place_hips(pose, vec3(0.0, 1.0, 3.0 * phase), lean * Quat::from_rotation_x(phase * TAU));
        }),
        posed("vault", 1.0, &[Event::span("leap", 0.2, 0.8)], |phase, pose| {
            let gone = 2.0 * smooth(((phase - 0.2) / 0.6).clamp(0.0, 1.0));
            place_hips(pose, vec3(0.0, 1.0, gone), Quat::IDENTITY);
        }),
        blow("left", 0),
        blow("right", 1),
        posed("bow", 0.5, &[], |phase, pose| turn(pose, SPINE, Quat::from_rotation_x(0.5 * phase))),
        posed("still", 0.0, &[], |_, _| {}),
    ]
});

pub(crate) fn clips() -> &'static [Clip] {
    &CLIPS
}

pub(crate) fn clip(name: &str) -> &'static Clip {
    CLIPS.iter().find(|clip| clip.name() == name).unwrap()
}

pub(crate) fn root() -> RootMotion {
    RootMotion::new(&skeleton(), HIPS).unwrap()
}

pub(crate) fn animator(root: RootMotion) -> Animator {
    let mut animator = Animator::new(&skeleton());
    animator.set_root_motion(Some(root)).unwrap();
    animator
}
