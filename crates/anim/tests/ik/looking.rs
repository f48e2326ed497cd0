use bunraku_anim::glam::{EulerRot, Quat, Vec2, Vec3, vec3};
use bunraku_anim::*;
use proptest::prelude::*;

use crate::playing::*;

const EYE: Vec3 = vec3(0.03, 0.1, 0.08);
/// The bone, and its limits of yaw and pitch.
const LIMITS: [(usize, f32, f32); 2] = [(SPINE, 30.0, 10.0), (HEAD, 60.0, 45.0)];

fn look() -> LookAt {
    let joints = LIMITS.map(|(bone, yaw, pitch)| LookJoint::new(bone, 1.0, yaw, pitch));
    LookAt::new(&biped(), &joints, Vec3::Z, Vec3::Y).unwrap().with_origin(EYE).unwrap()
}

fn frame(look: &mut LookAt, target: Option<Vec3>, seconds: f64) -> Pose {
    let mut pose = Pose::new(&biped());
    look.solve(&mut pose, target, seconds, 1.0).unwrap();
    pose
}

/// Returns a point at a yaw and a pitch from the head.
fn around(yaw: f32, pitch: f32, distance: f32) -> Vec3 {
    Vec3::Y * 1.7 + Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), -pitch.to_radians(), 0.0) * Vec3::Z * distance
}

/// Returns a bone's yaw, pitch and roll in model space, in degrees.
fn angles(pose: &mut Pose, bone: usize) -> Vec3 {
    (Vec3::from(pose.model_transform(bone).unwrap().rotation.to_euler(EulerRot::YXZ)) * vec3(1.0, -1.0, 1.0))
        .map(f32::to_degrees)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn each_joint_keeps_its_limits_and_none_rolls(targets in prop::collection::vec(vectors(3.0), 8), lag in 0.0..0.1f32) {
        let mut look = look().with_damping(lag).unwrap();
        for target in targets {
            let (mut pose, mut above) = (frame(&mut look, Some(target), 0.05), Vec3::ZERO);
            for (bone, yaw, pitch) in LIMITS {
                let own = angles(&mut pose, bone) - above;
                prop_assert!(own.abs().cmple(vec3(yaw, pitch, 0.0) + 0.01).all(), "{own}");
                above += own;
            }
        }
    }

    #[test]
    fn a_target_within_the_limits_is_looked_at_however_the_body_is_turned_or_mirrored(
        yaw in -80.0..80.0f32, pitch in -45.0..45.0f32, distance in 0.7..50.0f32, rotation in rotations(), mirror: bool,
    ) {
        let body = Transform { rotation, ..Transform::from_scale(vec3(if mirror { -2.0 } else { 2.0 }, 2.0, 2.0)) };
        let (mut pose, target) = (Pose::new(&biped()), body.transform_point(around(yaw, pitch, distance)));
        pose.set_local(ROOT, body).unwrap();
        look().solve(&mut pose, Some(target), FRAME, 1.0).unwrap();
        let seen = pose.model_matrix(HEAD).unwrap().inverse().transform_point3(target) - EYE;
        prop_assert!(seen.normalize().distance(Vec3::Z) < 1e-3, "{seen}");
    }

    #[test]
    fn a_target_that_moves_a_little_turns_the_head_a_little_even_behind_and_overhead(
        yaw in prop_oneof![-180.0..180.0f32, 178.0..182.0f32], pitch in prop_oneof![-90.0..90.0f32, 85.0..90.0f32], way in rotations(),
    ) {
        let target = around(yaw, pitch, 20.0);
        let [a, b] = [target, target + way * Vec3::X * 0.02].map(|target| frame(&mut look(), Some(target), FRAME));
        // The target moves by a thousandth of a radian.
        prop_assert!(difference(&a, &b) < 0.025, "{}", difference(&a, &b));
    }
}

#[test]
fn a_target_175_degrees_behind_leaves_the_head_upright_and_on_its_side() {
    for (yaw, pitch) in [(175.0, 0.0), (175.0, 20.0), (-175.0, -20.0), (140.0, 0.0)] {
        let head = angles(&mut frame(&mut look(), Some(around(yaw, pitch, 5.0)), FRAME), HEAD);
        assert!(head.x * yaw > 0.0 && head.x.abs() < 90.01 && head.y.abs() < 20.0 && head.z.abs() < 0.01, "{head}");
    }
}

#[test]
fn what_one_joint_cannot_take_goes_to_the_other() {
    for (yaw, expected) in
        [(40.0, Vec2::new(20.0, 40.0)), (80.0, Vec2::new(30.0, 80.0)), (120.0, Vec2::new(30.0, 90.0))]
    {
        let mut pose = frame(&mut look(), Some(around(yaw, 0.0, 1e4)), FRAME);
        assert!(Vec2::new(angles(&mut pose, SPINE).x, angles(&mut pose, HEAD).x).abs_diff_eq(expected, 0.01));
    }
}

#[test]
fn damping_is_the_same_at_any_rate_and_lets_the_look_return() {
    for rate in [10, 30, 60, 150] {
        let mut look = look().with_damping(0.2).unwrap();
        let mut yaw_after = |target| {
            let frames = (0..rate * 2 / 5).map(|_| frame(&mut look, target, 1.0 / f64::from(rate)));
            angles(&mut frames.last().unwrap(), HEAD).x
        };
        // 1 - 5 / e^4 of the way.
        assert!((yaw_after(Some(around(50.0, 0.0, 1e4))) - 45.42).abs() < 0.02);
        assert!(yaw_after(None) > 1.0 && yaw_after(None) < 1.0);
    }
}

#[test]
fn the_weight_is_the_part_of_the_turn() {
    for (weight, expected) in [(0.0, 0.0), (0.5, 40.0)] {
        let mut pose = Pose::new(&biped());
        look().solve(&mut pose, Some(around(80.0, 0.0, 1e4)), FRAME, weight).unwrap();
        assert!((angles(&mut pose, HEAD).x - expected).abs() < 0.01);
    }
}

#[test]
fn bad_joints_and_numbers_are_refused() {
    let new = |joints: &[LookJoint], up| LookAt::new(&biped(), joints, Vec3::Z, up);
    assert!(new(&[], Vec3::Y).is_err() && new(&[LookJoint::new(HEAD, 1.0, -1.0, 0.0)], Vec3::Y).is_err());
    assert!([Vec3::Z, Vec3::NAN].into_iter().all(|up| new(&[LookJoint::new(HEAD, 1.0, 9.0, 9.0)], up).is_err()));
    assert!(look().with_damping(-1.0).is_err());
    let mut pose = Pose::new(&biped());
    assert!(look().solve(&mut pose, Some(Vec3::NAN), FRAME, 1.0).is_err());
    look().solve(&mut pose, Some(Vec3::MAX), f64::MAX, 1.0).unwrap();
    assert!(pose.locals().all(|local| local.is_finite()));
}
