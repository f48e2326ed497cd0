use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;
use proptest::prelude::*;

use crate::playing::*;

/// An arm along x: a root, the bone of the limb, a twist bone half way, and the next joint, each turned its own way.
fn arm(turns: [Quat; 3], next_parent: usize, mirror: bool) -> Skeleton {
    let at = |x: f32, rotation| Transform { rotation, ..Transform::from_translation(Vec3::X * x) };
    let places = [Transform::IDENTITY, at(0.0, turns[0]), at(0.5, turns[1]), at(1.0, turns[2])];
    let bone =
        |bone: usize, parent: usize| Bone::new("", Some(parent), places[parent].try_inverse().unwrap() * places[bone]);
    let root = Bone::new("", None, Transform::from_scale(vec3(1.0, if mirror { -1.0 } else { 1.0 }, 1.0)));
    Skeleton::new([root, bone(1, 0), bone(2, 1), bone(3, next_parent)]).unwrap()
}

fn turn(pose: &mut Pose, bone: usize, turn: Quat) {
    let rotation = pose.model_transform(bone).unwrap().rotation;
    pose.set_model_rotation(bone, turn * rotation).unwrap();
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_forearm_bone_takes_its_share_of_the_twist_and_none_of_the_swing_and_the_hand_stays(
        turns in [rotations(), rotations(), rotations()], hand_parent in 1..3usize, mirror: bool,
        twist in -3.0..3.0f32, swing in vectors(1.0), share in 0.0..1.0f32,
    ) {
        let mut pose = Pose::new(&arm(turns, hand_parent, mirror));
        let mut expected = pose.clone();
        turn(&mut expected, 2, Quat::from_rotation_x(share * twist));
        turn(&mut pose, 3, Quat::from_scaled_axis(swing.with_x(0.0)) * Quat::from_rotation_x(twist));
        let (hand, solver) = (pose.model_matrix(3).unwrap(), TwistBone::new(pose.skeleton(), 2, 3, share).unwrap());
        for _ in 0..2 {
            solver.solve(&mut pose, 1.0).unwrap();
            prop_assert!(pose.model_matrix(2).unwrap().abs_diff_eq(expected.model_matrix(2).unwrap(), 1e-4));
            prop_assert!(pose.model_matrix(3).unwrap().abs_diff_eq(hand, 1e-4));
        }
    }

    #[test]
    fn an_upper_arm_bone_undoes_its_share_of_its_parents_twist(
        turns in [rotations(), rotations(), rotations()], mirror: bool, twist in -3.0..3.0f32, swing in vectors(1.0), weight in 0.0..1.0f32,
    ) {
        let (mut pose, swing) = (Pose::new(&arm(turns, 1, mirror)), Quat::from_scaled_axis(swing.with_x(0.0)));
        let mut expected = pose.clone();
        turn(&mut expected, 2, swing * Quat::from_rotation_x(twist * (1.0 - 0.75 * weight)));
        turn(&mut pose, 1, swing * Quat::from_rotation_x(twist));
        TwistBone::new(pose.skeleton(), 2, 1, -0.75).unwrap().solve(&mut pose, weight).unwrap();
        let [found, expected] = [pose, expected].map(|mut pose| pose.model_transform(2).unwrap().rotation);
        prop_assert!((found * expected.conjugate()).xyz().length() < 1e-3);
    }
}

#[test]
fn bad_bones_and_numbers_are_refused() {
    let skeleton = arm([Quat::IDENTITY; 3], 1, false);
    for (bone, source, share) in [(2, 2, 0.5), (9, 2, 0.5), (2, 9, 0.5), (2, 3, f32::NAN), (1, 0, 0.5)] {
        assert!(TwistBone::new(&skeleton, bone, source, share).is_err());
    }
    let solver = TwistBone::new(&skeleton, 2, 3, 0.5).unwrap();
    assert_eq!(solver.solve(&mut Pose::new(&biped()), 1.0), Err(Error::OtherSkeleton));
}
