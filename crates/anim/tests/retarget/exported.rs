//! Rigs as artists export them: loose limbs, IK targets, a separate pelvis and twist bones.

use bunraku_anim::glam::{Mat4, Quat, Vec3, vec3};
use bunraku_anim::{
    BoneMap, Clip, Error, Humanoid, Interpolation, Model, Motion, Pose, RetargetOptions, Role, Symmetry,
};

use crate::moving::{assert_joints, long_legged, retarget};
use crate::rigs::*;

const ROOT: usize = COUNT;
const GUN: usize = COUNT + 1;
const HAND_TARGETS: [usize; 2] = [COUNT + 2, COUNT + 3];
const FOOT_TARGETS: [usize; 2] = [COUNT + 4, COUNT + 5];

fn matrices(motion: &Motion, time: f32) -> Vec<Mat4> {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose.to_model_matrices().to_vec()
}

fn loose(naming: usize) -> Rig {
    let rig = Rig::new(naming).with_above(HIPS, "rig", Vec3::ZERO);
    rig.with_parent(CLAVICLE, ROOT).with_parent(UPPER_ARM, ROOT).with_parent(THIGH, ROOT)
}

/// Both hands' targets hang from one that lies on the right hand.
fn with_ik_targets(rig: Rig) -> Rig {
    let mut rig = rig.with_above(HIPS, "root", Vec3::ZERO);
    let (hand, foot) = (rig.0[HAND].2, rig.0[FOOT].2);
    rig.0.push(("ik_hand_gun".into(), Some(ROOT), rig.0[HAND + RIGHT].2));
    rig.with_pair("ik_hand_?", [GUN; 2], hand).with_pair("ik_foot_?", [ROOT; 2], foot)
}

#[track_caller]
fn assert_targets_follow(motion: &Motion) {
    let rest = Pose::new(motion.skeleton()).to_model_matrices();
    let targets = HAND_TARGETS.into_iter().zip(both(HAND)).chain(FOOT_TARGETS.into_iter().zip(both(FOOT)));
    for (target, end) in targets.chain([(GUN, HAND + RIGHT)]) {
        for matrices in times().map(|time| matrices(motion, time)) {
            assert!(
                matrices[target].abs_diff_eq(matrices[end] * rest[end].inverse() * rest[target], 2e-3),
                "bone {target}"
            );
        }
    }
}

#[test]
fn limbs_that_hang_from_the_armature_stay_on_the_trunk_both_ways() {
    let motion = dance(&Rig::new(0).build(), 50.0, 0.0);
    for naming in [1, 2, 3] {
        let moved = retarget(&motion, &loose(naming).placed(|at| at * 2.0).build_with(scattered_axes(naming)));
        assert_joints(&motion, &moved, |at| at * 2.0);
        assert_joints(&motion, &retarget(&moved, &Rig::new(4).build()), |at| at);
    }
}

#[test]
fn a_pelvis_that_turns_below_the_hips_carries_the_legs_alone() {
    let source = Rig::new(8).with_above(THIGH, "pelvis", vec3(0.0, 0.98, 0.0)).with_parent(THIGH, COUNT).build();
    let mut motion = dance(&source, 30.0, 0.0);
    set_degrees(&mut motion, COUNT, keys(Interpolation::Linear, &[(0.0, Vec3::ZERO), (1.0, vec3(25.0, 30.0, 10.0))]));
    let moved = retarget(&motion, &Rig::new(0).build());
    for time in times() {
        for (bone, (from, to)) in joints(&motion, time).into_iter().zip(joints(&moved, time)).enumerate().skip(1) {
            assert!(from.distance(to) < 2e-3, "bone {bone} at {time} is at {to}, not {from}");
        }
    }
}

#[test]
fn ik_targets_follow_their_hands_and_feet_whether_or_not_the_source_has_any() {
    let target = with_ik_targets(long_legged(3)).build_with(scattered_axes(3));
    let plain = dance(&Rig::new(0).build(), 40.0, 0.0);
    let left_behind = dance(&with_ik_targets(Rig::new(3)).build(), 40.0, 0.0);
    let keyed = retarget(&plain, left_behind.skeleton());
    for motion in [plain, left_behind, keyed] {
        assert_targets_follow(&retarget(&motion, &target));
    }
}

#[test]
fn ik_targets_follow_from_a_reference_pose_that_leaves_them_behind() {
    let (motion, target) = (dance(&Rig::new(0).build(), 40.0, 0.0), with_ik_targets(Rig::new(3)).build());
    let (mut options, mut reference) = (RetargetOptions::default(), Pose::new(&target));
    reference.set_model_rotation(UPPER_ARM, Quat::from_rotation_z(-0.7)).unwrap();
    options.target_reference = Some(reference);
    assert_targets_follow(
        &BoneMap::detect(motion.skeleton(), &target).unwrap().retarget_with(&motion, &options).unwrap(),
    );
}

#[test]
fn ik_targets_stay_on_their_hands_in_a_mirrored_motion_pose_and_clip() {
    let skeleton = with_ik_targets(Rig::new(3)).build_with(scattered_axes(5));
    let (motion, symmetry) = (retarget(&dance(&Rig::new(0).build(), 40.0, 0.0), &skeleton), Symmetry::new(&skeleton));
    let mirrored = symmetry.mirror_motion(&motion).unwrap();
    assert_targets_follow(&mirrored);

    let (clip, mut pose) = (Clip::bake(&motion).unwrap().mirrored(&symmetry).unwrap(), Pose::new(&skeleton));
    clip.sample(0.4, &mut pose).unwrap();
    for (bone, (matrix, joint)) in pose.to_model_matrices().iter().zip(joints(&mirrored, 0.4)).enumerate() {
        assert!(matrix.w_axis.truncate().distance(joint) < 5e-3, "bone {bone}");
        assert!(
            clip.sample_local(0.4, bone).unwrap().translation.distance(pose.local(bone).unwrap().translation) < 1e-4
        );
    }
}

#[test]
fn twist_bones_without_a_match_share_the_twist() {
    let mut motion = Motion::empty("twist", &Rig::new(0).build(), 1.0).unwrap();
    for (bone, degrees) in [(UPPER_ARM, 60.0), (HAND, 80.0)] {
        set_degrees(&mut motion, bone, keys(Interpolation::Linear, &[(0.0, Vec3::ZERO), (1.0, Vec3::X * degrees)]));
    }
    let target = Rig::new(3).with_pair("upperarm_twist_01_?", both(UPPER_ARM), vec3(0.3, 1.45, 0.0)).with_pair(
        "lowerarm_twist_01_?",
        both(FOREARM),
        vec3(0.6875, 1.45, 0.0),
    );
    let matrices = matrices(&retarget(&motion, &target.build()), 1.0);
    for (bone, degrees) in [(COUNT, 60.0 / 3.0), (COUNT + 2, 60.0 + 0.75 * 80.0), (HAND, 140.0), (COUNT + 1, 0.0_f32)] {
        assert!(
            Quat::from_mat4(&matrices[bone]).angle_between(Quat::from_rotation_x(degrees.to_radians())) < 2e-3,
            "bone {bone}"
        );
    }
}

#[test]
fn a_target_that_rests_in_no_pose_stands_as_its_first_frame_does() {
    let mut folded = Rig::new(5);
    for bone in 1..COUNT {
        let (standing, parent) = (Rig::new(5).0, folded.0[bone].1.unwrap());
        folded.0[bone].2 = folded.0[parent].2 + Vec3::Y * standing[bone].2.distance(standing[parent].2);
    }
    let (mut target, standing) = (Model::new(folded.build()), Rig::new(5).build());
    let mut first = Motion::empty("first", target.skeleton(), 1.0).unwrap();
    for (bone, own) in standing.bones().iter().enumerate() {
        first.set_translation(bone, 0.0, own.rest.translation).unwrap();
    }
    target.add_motion(first).unwrap();
    assert!(Humanoid::new(target.skeleton()).warnings()[0].contains("no pose"));

    let motion = dance(&Rig::new(0).build(), 40.0, 0.0);
    let map = BoneMap::detect(motion.skeleton(), target.skeleton()).unwrap();
    let options = RetargetOptions::from_skins(&map, &Model::new(motion.skeleton().clone()), &target).unwrap();
    assert_joints(&motion, &map.retarget_with(&motion, &options).unwrap(), |at| at);
}

#[test]
fn binding_is_doubted_when_the_rests_differ_much() {
    let motion = dance(&Rig::new(0).build(), 40.0, 0.0);
    let check = |target| BoneMap::by_name(motion.skeleton(), &target).check_rests(&motion);
    assert_eq!(check(Rig::new(0).placed(|at| at * 1.05).build()), Ok(()));
    for (target, why) in [
        (Rig::new(0).placed(|at| at * 100.0).build(), "rests in another place"),
        (Rig::new(0).swung(UPPER_ARM, -45.0).build(), "rests in another place"),
        (Rig::new(0).build_with(scattered_axes(1)), "rests at another angle"),
    ] {
        assert!(matches!(check(target), Err(Error::BoneDiffers { reason, .. }) if reason == why));
    }
}

#[test]
fn values_kept_in_bones_change_sides_but_not_sign() {
    let rig = Rig::new(0).with_pair("wink?", [HEAD; 2], vec3(0.0, 1.6, 0.02)).build();
    let skeleton =
        with_roles(&rig, |bone| if bone < COUNT { Role::Unknown } else { Role::Value(2 * COUNT + 1 - bone) });
    let mut motion = dance(&skeleton, 20.0, 0.0);
    motion.set_translation(COUNT, 0.0, Vec3::X * 0.7).unwrap();
    let mut pose = Pose::new(&skeleton);
    Symmetry::new(&skeleton).mirror_motion(&motion).unwrap().sample(0.5, &mut pose).unwrap();
    assert_eq!([COUNT, COUNT + 1].map(|bone| pose.local(bone).unwrap().translation), [Vec3::ZERO, Vec3::X * 0.7]);
}

#[test]
fn a_capture_with_z_up_is_stood_upright_and_that_can_be_undone() {
    let lay = Quat::from_rotation_x(90_f32.to_radians());
    let upright = dance(&Rig::new(0).build(), 30.0, 0.0);
    for rest in [lay, Quat::IDENTITY] {
        let mut model = Model::new(Rig::new(0).placed(|at| rest * at).build());
        let id = model.add_motion(dance(model.skeleton(), 30.0, 0.0)).unwrap();
        let before = model.motion(id).unwrap().clone();
        model.stand_upright(Vec3::Z).unwrap();
        assert_joints(&before, model.motion(id).unwrap(), |at| lay.inverse() * at);
        let rest_joints = joints(&Motion::empty("", model.skeleton(), 1.0).unwrap(), 0.0);
        assert!(
            rest_joints[HEAD].distance(joints(&Motion::empty("", upright.skeleton(), 1.0).unwrap(), 0.0)[HEAD]) < 1e-5
        );
        assert!(model.undo());
        assert_eq!(model.motion(id), Ok(&before));
    }
}

#[test]
fn skinned_bones_that_hang_from_the_armature_go_with_the_parts_that_they_lie_in() {
    let extras = [
        (vec3(0.08, 1.62, 0.05), HEAD),
        (vec3(0.08, 1.35, 0.08), CHEST),
        (vec3(0.02, 1.0, 0.0), HIPS),
        (vec3(0.78, 1.45, 0.0), HAND),
    ];
    let rig = extras.iter().fold(loose(2), |rig, (joint, _)| rig.with_pair("flesh.?", [ROOT; 2], *joint));
    let target = with_roles(&rig.build(), |bone| if bone == ROOT { Role::Unknown } else { Role::Skinned });
    let moved = matrices(&retarget(&dance(&Rig::new(0).build(), 50.0, 0.0), &target), 0.7);
    for (index, (joint, part)) in extras.into_iter().enumerate() {
        let wanted = moved[part].transform_point3(joint - rig.0[part].2);
        assert!(moved[ROOT + 1 + 2 * index].w_axis.truncate().distance(wanted) < 1e-3, "in bone {part}");
    }
}
