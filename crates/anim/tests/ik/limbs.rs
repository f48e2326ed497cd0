use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::{AimIk, Bone, Error, Pose, Skeleton, Transform, TwoBoneIk};
use proptest::prelude::*;

use crate::playing::*;

fn chain_of(locals: impl IntoIterator<Item = Transform>) -> Skeleton {
    Skeleton::new(locals.into_iter().enumerate().map(|(bone, local)| Bone::new("", bone.checked_sub(1), local)))
        .unwrap()
}

/// Two bones of length 1, straight along x.
fn straight_arm() -> (Pose, TwoBoneIk) {
    let skeleton = chain_of([0.0, 1.0, 1.0].map(|x| Transform::from_translation(Vec3::X * x)));
    (Pose::new(&skeleton), TwoBoneIk::new(&skeleton, [0, 1, 2]).unwrap())
}

fn local(scale: impl Strategy<Value = Vec3>) -> impl Strategy<Value = Transform> {
    (rotations(), 0.3..1.0f32, rotations(), scale).prop_map(|(way, length, rotation, scale)| Transform {
        translation: way * Vec3::X * length,
        rotation,
        scale,
    })
}

fn even() -> impl Strategy<Value = Vec3> {
    (0.5..2.0f32).prop_map(Vec3::splat)
}

/// Uneven, and mirrored half of the time.
fn uneven() -> impl Strategy<Value = Vec3> {
    (vectors(0.7), any::<bool>())
        .prop_map(|(power, mirror)| power.exp() * vec3(if mirror { -1.0 } else { 1.0 }, 1.0, 1.0))
}

/// Two ancestors of any scale, then the limb 2, 4, 6 with a bone between each two of its joints.
fn any_arm() -> impl Strategy<Value = Skeleton> {
    ([local(uneven()), local(uneven())], prop::collection::vec(local(even()), 5))
        .prop_map(|(above, limb)| chain_of(above.into_iter().chain(limb)))
}

fn turned(pose: &Pose, bone: usize, turn: Quat) -> Pose {
    let (mut pose, local) = (pose.clone(), pose.local(bone).unwrap());
    pose.set_local(bone, Transform { rotation: turn * local.rotation, ..local }).unwrap();
    pose
}

fn limb_length(pose: &Pose, bones: [usize; 3]) -> f32 {
    let [upper, middle, end] = bones.map(|bone| position(pose, bone));
    upper.distance(middle) + middle.distance(end)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_reachable_target_is_reached_under_any_ancestors(
        skeleton in any_arm(), turns in [rotations(), rotations()], pole in prop::option::of(vectors(3.0)),
    ) {
        let mut pose = Pose::new(&skeleton);
        let target = position(&turned(&turned(&pose, 2, turns[0]), 4, turns[1]), 6);
        TwoBoneIk::new(&skeleton, [2, 4, 6]).unwrap().solve(&mut pose, target, pole, 1.0).unwrap();
        prop_assert!(position(&pose, 6).distance(target) < 1e-4 * limb_length(&pose, [2, 4, 6]));
        for (bone, local) in pose.locals().enumerate().filter(|(bone, _)| ![2, 4].contains(bone)) {
            prop_assert_eq!(local, skeleton.bones()[bone].rest);
        }
    }

    #[test]
    fn a_limb_of_unevenly_scaled_bones_reaches_too(
        locals in prop::collection::vec(local(uneven()), 4), swing in rotations(), straighten in 0.0..1.0f32,
    ) {
        let mut pose = Pose::new(&chain_of(locals.clone()));
        let lower = locals[2].transform_vector(locals[3].translation).normalize();
        let bend = Quat::IDENTITY.slerp(Quat::from_rotation_arc(lower, locals[2].translation.normalize()), straighten);
        let target = position(&turned(&turned(&pose, 1, swing), 2, bend), 3);
        TwoBoneIk::new(pose.skeleton(), [1, 2, 3]).unwrap().solve(&mut pose, target, None, 1.0).unwrap();
        prop_assert!(position(&pose, 3).distance(target) < 1e-4 * limb_length(&pose, [1, 2, 3]));
    }

    #[test]
    fn the_middle_joint_points_at_the_pole(skeleton in any_arm(), turn in rotations(), pole in vectors(3.0)) {
        let mut pose = Pose::new(&skeleton);
        let target = position(&turned(&pose, 2, turn), 6);
        TwoBoneIk::new(&skeleton, [2, 4, 6]).unwrap().solve(&mut pose, target, Some(pole), 1.0).unwrap();
        let joint = position(&pose, 2);
        let side = |point: Vec3| (point - joint).reject_from(target - joint).normalize();
        prop_assert!(side(position(&pose, 4)).dot(side(pole)) > 0.999);
    }

    #[test]
    fn a_limb_that_is_there_already_and_a_weight_of_zero_change_nothing(skeleton in any_arm(), target in vectors(2.0)) {
        let (rest, arm) = (Pose::new(&skeleton), TwoBoneIk::new(&skeleton, [2, 4, 6]).unwrap());
        let mut pose = rest.clone();
        arm.solve(&mut pose, target, Some(Vec3::ZERO), 0.0).unwrap();
        prop_assert_eq!(&pose, &rest);
        arm.solve(&mut pose, position(&rest, 6), None, 1.0).unwrap();
        prop_assert!(position(&pose, 4).distance(position(&rest, 4)) < 1e-4 * limb_length(&rest, [2, 4, 6]));
    }

    #[test]
    fn a_chain_aims_at_any_target_under_any_scales(
        locals in prop::collection::vec(local(uneven()), 6), way in rotations(), forward in rotations(), origin in vectors(0.2),
        shares in (0.0..1.0f32, 0.1..1.0f32, prop_oneof![Just(0.0f32), 0.0..1.0f32]),
    ) {
        let (skeleton, forward, target) = (chain_of(locals), forward * Vec3::Z, way * Vec3::X * 500.0);
        let aim = AimIk::new(&skeleton, &[(2, shares.0), (4, shares.1), (5, shares.2)], forward).unwrap();
        let mut pose = Pose::new(&skeleton);
        aim.with_origin(origin).unwrap().solve(&mut pose, target, 1.0).unwrap();
        let tip = pose.model_matrix(5).unwrap();
        let wanted = (target - tip.transform_point3(origin)).normalize();
        prop_assert!(tip.transform_vector3(forward).normalize().distance(wanted) < 1e-4);
    }

    #[test]
    fn no_target_and_no_rig_gives_nan(
        lengths in prop::array::uniform4(prop::sample::select(&[0.0, 1.0, -1.0, 1e-20, 1e6][..])),
        scales in prop::array::uniform4(prop::sample::select(&[1.0, 1.0, 1.0, 0.0, -1.0, 1e-20][..])),
        points in prop::array::uniform2(prop::sample::select(&[0.0, 1.0, 2.0, -1.0, 1e-30, 3e38][..])),
        softening in prop::sample::select(&[0.0, 1.0][..]),
    ) {
        let local = |(x, y): (f32, f32)| Transform { scale: vec3(1.0, y, 1.0), ..Transform::from_translation(Vec3::X * x) };
        let skeleton = chain_of(lengths.into_iter().zip(scales).map(local));
        let (mut pose, [target, pole]) = (Pose::new(&skeleton), points.map(|x| Vec3::X * x));
        let arm = TwoBoneIk::new(&skeleton, [1, 2, 3]).unwrap().with_softening(softening).unwrap();
        arm.solve(&mut pose, target, Some(pole), 1.0).unwrap();
        AimIk::new(&skeleton, &[(1, 1.0), (3, 1.0)], Vec3::X).unwrap().solve(&mut pose, pole, 0.9).unwrap();
        prop_assert!(pose.locals().all(|local| local.is_finite() && local.rotation.is_normalized()));
    }
}

#[test]
fn a_target_out_of_reach_straightens_the_limb_and_one_on_the_joint_folds_it() {
    let (mut pose, arm) = straight_arm();
    for (target, expected) in [(Vec3::NEG_X * 9.0, Vec3::NEG_X * 2.0), (Vec3::ZERO, Vec3::ZERO), (Vec3::Y, Vec3::Y)] {
        arm.solve(&mut pose, target, None, 1.0).unwrap();
        assert!(position(&pose, 2).distance(expected) < 1e-5);
    }
}

#[test]
fn half_the_weight_makes_half_of_each_turn() {
    let (mut pose, arm) = straight_arm();
    arm.solve(&mut pose, Vec3::Y * 2.0, None, 0.5).unwrap();
    assert!(position(&pose, 2).distance(vec3(1.0, 1.0, 0.0) * 2f32.sqrt()) < 1e-5);
}

#[test]
fn softening_keeps_the_joint_from_snapping_straight() {
    let fastest = |softening: f32| {
        let elbows: Vec<f32> = (0..500)
            .map(|step| {
                let (mut pose, arm) = straight_arm();
                let target = Vec3::X * (1.7 + step as f32 / 1000.0);
                arm.with_softening(softening).unwrap().solve(&mut pose, target, Some(Vec3::Y), 1.0).unwrap();
                assert!(target.x > 1.9 || position(&pose, 2).distance(target) < 1e-5);
                position(&pose, 1).y
            })
            .collect();
        elbows.windows(2).map(|pair| pair[0] - pair[1]).inspect(|&fall| assert!(fall > -1e-6)).fold(0.0, f32::max)
    };
    assert!(fastest(0.05) < 0.1 * fastest(0.0));
}

#[test]
fn a_straight_limb_bends_the_way_that_it_does_at_rest() {
    let bent = Transform { rotation: Quat::from_rotation_z(0.3), ..Transform::from_translation(Vec3::X) };
    let skeleton = chain_of([Transform::IDENTITY, bent, Transform::from_translation(Vec3::X)]);
    for overstretch in [0.0, 0.05] {
        let mut pose = turned(&Pose::new(&skeleton), 1, Quat::from_rotation_z(-0.3 - overstretch));
        TwoBoneIk::new(&skeleton, [0, 1, 2]).unwrap().solve(&mut pose, Vec3::X, None, 1.0).unwrap();
        assert!(position(&pose, 1).y < -0.8 && position(&pose, 2).distance(Vec3::X) < 1e-5);
    }
}

#[test]
fn each_bone_of_a_chain_takes_its_share_of_the_weighted_turn() {
    let skeleton = chain_of([Transform::IDENTITY; 2]);
    let mut pose = Pose::new(&skeleton);
    AimIk::new(&skeleton, &[(0, 1.0), (1, 2.0)], Vec3::Z).unwrap().solve(&mut pose, Vec3::X, 0.5).unwrap();
    for (local, degrees) in pose.locals().zip([15.0f32, 30.0]) {
        assert!(local.rotation.abs_diff_eq(Quat::from_rotation_y(degrees.to_radians()), 1e-5));
    }
}

#[test]
fn bad_chains_and_numbers_are_refused() {
    let (mut pose, arm) = straight_arm();
    assert!(TwoBoneIk::new(&biped(), [4, 8, 9]).is_err() && TwoBoneIk::new(&biped(), [4, 4, 6]).is_err());
    assert!(AimIk::new(&biped(), &[], Vec3::Z).is_err() && AimIk::new(&biped(), &[(HEAD, 1.0)], Vec3::ZERO).is_err());
    assert_eq!(AimIk::new(&biped(), &[(99, 1.0)], Vec3::Z).err(), Some(Error::NoSuchBone(99)));
    assert!(
        arm.solve(&mut pose, Vec3::NAN, None, 1.0).is_err()
            && arm.solve(&mut pose, Vec3::Y, Some(Vec3::NAN), 1.0).is_err()
    );
    assert_eq!(arm.solve(&mut Pose::new(&biped()), Vec3::Y, None, 1.0), Err(Error::OtherSkeleton));
    assert_eq!(pose, straight_arm().0);
}

/// Two bones of length 1 along x, bent about z at rest, and then turned at the middle joint.
fn bent_arm(rest_degrees: f32, turn: Quat) -> (Pose, TwoBoneIk) {
    let middle = Transform {
        rotation: Quat::from_rotation_z(rest_degrees.to_radians()),
        ..Transform::from_translation(Vec3::X)
    };
    let skeleton = chain_of([Transform::IDENTITY, middle, Transform::from_translation(Vec3::X)]);
    (turned(&Pose::new(&skeleton), 1, turn), TwoBoneIk::new(&skeleton, [0, 1, 2]).unwrap())
}

#[test]
fn an_overstretched_limb_bends_to_the_side_that_the_rest_pose_the_caller_or_the_pole_gives() {
    for degrees in [3.0f32, 10.0, 20.0, 33.0] {
        let back = |rest: f32| bent_arm(rest, Quat::from_rotation_z(-(rest + degrees).to_radians()));
        let told = (back(0.0).0, back(0.0).1.with_bend_direction(Vec3::NEG_Y).unwrap());
        for ((mut pose, arm), pole) in [(back(3.0), None), (told, None), (back(0.0), Some(Vec3::NEG_Y))] {
            arm.solve(&mut pose, Vec3::X, pole, 1.0).unwrap();
            assert!(position(&pose, 1).y < -0.8 && position(&pose, 2).distance(Vec3::X) < 1e-5);
            // The upper bone has not rolled over to get there.
            assert!(pose.model_matrix(0).unwrap().z_axis.z > 0.999);
        }
    }
    assert!(straight_arm().1.with_bend_direction(Vec3::X).is_err());
}

#[test]
fn a_limb_that_leans_across_its_hinge_passes_through_straight_without_folding_sideways() {
    let joints: Vec<Vec3> = (-200..600)
        .map(|tenths| {
            let turn = Quat::from_rotation_y(0.05) * Quat::from_rotation_z((tenths as f32 / 10.0 - 5.0).to_radians());
            let (mut pose, arm) = bent_arm(5.0, turn);
            arm.solve(&mut pose, Vec3::X * 1.4, None, 1.0).unwrap();
            position(&pose, 1)
        })
        .collect();
    assert!(joints.iter().all(|joint| joint.y < -0.7 && joint.z.abs() < 0.08));
    assert!(joints.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.002));
}

#[test]
fn a_target_that_moves_a_little_moves_a_soft_limb_a_little() {
    let frames: Vec<Pose> = (0..2000)
        .map(|step| {
            let (mut pose, arm) = bent_arm(10.0, Quat::IDENTITY);
            let target = Quat::from_rotation_y(step as f32 / 1000.0) * Vec3::X * (0.5 + step as f32 / 1000.0);
            arm.with_softening(0.05).unwrap().solve(&mut pose, target, Some(Vec3::NEG_Y), 1.0).unwrap();
            pose
        })
        .collect();
    assert!(frames.windows(2).all(|pair| difference(&pair[0], &pair[1]) < 0.005));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_hand_takes_its_rotation_and_half_the_weight_makes_half_of_each_turn(
        skeleton in any_arm(), turns in [rotations(), rotations()], rotation in rotations(),
    ) {
        let (rest, arm) = (Pose::new(&skeleton), TwoBoneIk::new(&skeleton, [2, 4, 6]).unwrap());
        let target = position(&turned(&turned(&rest, 2, turns[0]), 4, turns[1]), 6);
        let [none, half, mut whole] = [0.0, 0.5, 1.0].map(|weight| {
            let mut pose = rest.clone();
            arm.solve_with_rotation(&mut pose, target, rotation, None, weight).unwrap();
            pose
        });
        let hand = whole.model_transform(6).unwrap();
        prop_assert!(hand.translation.distance(target) < 1e-4 * limb_length(&rest, [2, 4, 6]));
        prop_assert!((hand.rotation * rotation.conjugate()).xyz().length() < 1e-5);
        prop_assert_eq!(&none, &rest);
        for ((rest, half), whole) in rest.locals().zip(half.locals()).zip(whole.locals()) {
            prop_assert!(half.abs_diff_eq(rest.lerp(whole, 0.5), 1e-4));
        }
    }
}

#[test]
fn a_limb_that_is_bowed_at_rest_bends_on_in_the_plane_of_its_pose() {
    for (bow, softening) in [(2.0f32, 0.0), (-2.0, 0.0), (4.0, 0.0), (2.0, 0.03)] {
        for (degrees, lean) in [10.0f32, 28.0, 34.0, 36.0].into_iter().flat_map(|bend| [(bend, -0.5), (bend, 0.4)]) {
            let hinge = vec3(0.0, 1.0, lean).normalize();
            let turn = Quat::from_axis_angle(hinge, degrees.to_radians()) * Quat::from_rotation_z(-bow.to_radians());
            let (mut pose, arm) = bent_arm(bow, turn);
            let target = position(&pose, 2) * 0.75;
            arm.with_softening(softening).unwrap().solve(&mut pose, target, None, 1.0).unwrap();
            assert!(position(&pose, 1).dot(hinge).abs() < 1e-3, "{bow}, {degrees}, {lean}");
        }
    }
}
