//! Which bone is which part.

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::{Bone, BoneMap, FootPlanter, Humanoid, Part, Role, RootMotion, Side, Skeleton, Symmetry, Transform};

use crate::rigs::*;

#[track_caller]
fn assert_plain_parts(humanoid: &Humanoid) {
    let trunk = [Part::Hips, Part::Spine, Part::Chest, Part::Neck, Part::Head];
    assert_eq!(trunk.map(|part| humanoid.bone(part)), [HIPS, SPINE, CHEST, NECK, HEAD].map(Some));
    for (side, shift) in [(Side::Left, 0), (Side::Right, RIGHT)] {
        let parts =
            [Part::Clavicle, Part::UpperArm, Part::Forearm, Part::Hand, Part::Thigh, Part::Shin, Part::Foot, Part::Toe];
        let bones = [CLAVICLE, UPPER_ARM, FOREARM, HAND, THIGH, SHIN, FOOT, TOE];
        assert_eq!(parts.map(|part| humanoid.bone(part(side))), bones.map(|bone| Some(bone + shift)));
    }
}

/// Returns the names of a left finger's joints.
fn finger(rig: &Rig, finger: u8) -> [String; 3] {
    let humanoid = Humanoid::new(&rig.build());
    [0, 1, 2].map(|joint| {
        humanoid.bone(Part::Finger(Side::Left, finger, joint)).map_or("".into(), |bone| rig.0[bone].0.clone())
    })
}

fn in_hand(along: f32, across: f32) -> Vec3 {
    vec3(0.75 + along, 1.45, across)
}

#[test]
fn every_naming_gives_the_same_parts_without_doubts() {
    for naming in 0..NAMINGS.len() {
        let humanoid = Humanoid::new(&Rig::new(naming).build_with(scattered_axes(naming)));
        assert_plain_parts(&humanoid);
        assert_eq!(humanoid.warnings(), [""; 0]);
    }
}

#[test]
fn numbered_bones_are_found_by_shape_however_the_figure_stands() {
    for seed in 0..24 {
        let (turn, arms) = (Quat::from_scaled_axis(2.0 * scatter(seed)), -15.0 * (seed % 6) as f32);
        let rig = Rig::new(0).swung(UPPER_ARM, arms).numbered().placed(|at| turn * at * (1 + seed) as f32);
        let skeleton = rig.build_with(scattered_axes(seed));
        let humanoid = Humanoid::new(&skeleton);
        assert_plain_parts(&humanoid);
        assert_eq!(humanoid.warnings(), ["limbs were found by their shape, not by their names"]);
        assert!(Symmetry::new(&skeleton).pairs().iter().copied().eq((CLAVICLE..=TOE).map(|left| (left, left + RIGHT))));
    }
}

#[test]
fn a_tail_ears_and_twist_bones_do_not_mislead_the_search_by_shape() {
    let rig = Rig::new(0)
        .with_above(HAND, "", vec3(0.62, 1.45, 0.0))
        .with_above(HAND + RIGHT, "", vec3(-0.62, 1.45, 0.0))
        .with_chains([HEAD; 2], &[("", vec3(0.05, 1.7, 0.0)), ("", vec3(0.07, 1.8, 0.0)), ("", vec3(0.08, 1.9, 0.0))])
        .with_chains(
            [HIPS; 2],
            &[("", vec3(0.02, 0.95, -0.1)), ("", vec3(0.05, 0.9, -0.4)), ("", vec3(0.1, 0.9, -0.7))],
        );
    let skeleton = rig.numbered().build();
    assert_plain_parts(&Humanoid::new(&skeleton));
    assert_eq!(Symmetry::new(&skeleton).pairs().len(), 9 + 1 + 3 + 3);
}

#[test]
fn a_chain_is_no_humanoid() {
    let bone = |index: usize| Bone::new("", index.checked_sub(1), Transform::from_translation(Vec3::Y));
    let humanoid = Humanoid::new(&Skeleton::new((0..30).map(bone)).unwrap());
    assert_eq!((humanoid.parts().count(), humanoid.warnings().len()), (0, 0));
    let error = FootPlanter::from_humanoid(&humanoid).unwrap_err().to_string();
    assert!(error.contains("hips"), "{error}");
}

#[test]
fn a_given_role_goes_before_names_and_shape() {
    let rig = Rig::new(3).with_above(HEAD, "head_offset", vec3(0.0, 1.55, 0.0));
    let given = |bone| if bone == COUNT { Role::Part(Part::Head) } else { Role::Unknown };
    assert_eq!(Humanoid::new(&with_roles(&rig.build(), given)).bone(Part::Head), Some(COUNT));
}

#[test]
fn of_two_chains_in_one_place_the_skinned_one_is_taken() {
    let joints = Rig::new(1).0;
    let links =
        [("ThighB[?]", THIGH), ("ShinB[?]", SHIN), ("FootB[?]", FOOT)].map(|(name, bone)| (name, joints[bone].2));
    let skeleton = Rig::new(1).with_chains([HIPS; 2], &links).build();
    for (skinned, shin) in [(0..COUNT, SHIN), (COUNT..COUNT + 6, COUNT + 2)] {
        let role = |bone| if skinned.contains(&bone) { Role::Skinned } else { Role::Unknown };
        assert_eq!(Humanoid::new(&with_roles(&skeleton, role)).bone(Part::Shin(Side::Left)), Some(shin));
    }
}

#[test]
fn a_palm_bone_is_no_joint_of_a_finger_but_a_thumbs_metacarpal_is() {
    let chain = |names: [&'static str; 4]| {
        [0, 1, 2, 3].map(|joint| (names[joint], in_hand([0.02, 0.09, 0.13, 0.16][joint], 0.02)))
    };
    for names in [
        ["index_metacarpal_?", "index_01_?", "index_02_?", "index_03_?"],
        ["Index0.?", "Index1.?", "Index2.?", "Index3.?"],
        ["?_IndexA", "?_IndexB", "?_IndexC", "?_IndexD"],
    ] {
        let rig = Rig::new(1).with_chains(both(HAND), &chain(names));
        assert_eq!(finger(&rig, 1), [1, 2, 3].map(|joint| names[joint].replace('?', "L")));
    }

    let mut rig = Rig::new(1).with_chains(
        both(HAND + 1),
        &[("ThumbProximal[?]", in_hand(0.08, 0.06)), ("ThumbDistal[?]", in_hand(0.1, 0.08))],
    );
    rig.0[HAND + 1].0 = "ThumbMetacarpal[L]".into();
    assert_eq!(finger(&rig, 0), ["ThumbMetacarpal[L]", "ThumbProximal[L]", "ThumbDistal[L]"]);
}

#[test]
fn helpers_among_the_fingers_are_passed_over() {
    let rig = Rig::new(1)
        .with_pair("Ring1[?]", both(HAND), in_hand(0.09, -0.02))
        .with_pair("Ring1Bulge[?]", [COUNT, COUNT + 1], in_hand(0.1, -0.02) + Vec3::Y * 0.02)
        .with_chains([COUNT, COUNT + 1], &[("Ring2[?]", in_hand(0.13, -0.02)), ("Ring3[?]", in_hand(0.16, -0.02))]);
    assert_eq!(finger(&rig, 3), ["Ring1[L]", "Ring2[L]", "Ring3[L]"]);
}

#[test]
fn a_toe_that_is_named_foot_follows_an_ankle() {
    let mut rig = Rig::new(7);
    (rig.0[TOE].0, rig.0[TOE + RIGHT].0) = ("LeftFoot".into(), "RightFoot".into());
    assert_plain_parts(&Humanoid::new(&rig.build()));
}

#[test]
fn uneven_limbs_are_a_doubt() {
    let mut rig = Rig::new(0);
    rig.0[HAND].2.x += 0.3;
    assert_eq!(Humanoid::new(&rig.build()).warnings(), ["the left and right arms differ in their bones or lengths"]);
}

#[test]
fn masks_feet_and_root_motion_need_no_bones_named() {
    let loose = Rig::new(1).with_above(HIPS, "Root", Vec3::ZERO).with_parent(CLAVICLE, COUNT);
    let humanoid = Humanoid::new(&loose.build());
    let upper = humanoid.mask(Part::Spine).unwrap();
    assert_eq!(
        [HIPS, SPINE, HEAD, HAND, HAND + RIGHT, FOOT].map(|bone| upper.bone(bone).unwrap()),
        [0.0, 1.0, 1.0, 1.0, 1.0, 0.0]
    );
    assert_eq!(RootMotion::from_humanoid(&humanoid).unwrap().bone(), HIPS);
    assert!(FootPlanter::from_humanoid(&humanoid).is_ok());
}

#[test]
fn a_rewritten_namespace_still_matches_by_name() {
    let source = Rig::new(0).build();
    for prefix in ["mixamorig_", "mixamorig", "Hero_", "rig.", ""] {
        let mut target = Rig::new(0);
        target.0.iter_mut().for_each(|bone| bone.0 = bone.0.replace("mixamorig:", prefix));
        let map = BoneMap::by_name(&source, &target.build());
        assert!(map.pairs().eq((0..COUNT).map(|bone| (bone, bone))), "{prefix}");
    }
}

#[test]
fn a_finger_keeps_its_three_joints_under_a_prefix_and_when_numbered_from_0() {
    let mut rig = Rig::new(1).with_chains(
        both(HAND),
        &[0, 1, 2].map(|joint| (["?_Mid0", "?_Mid1", "?_Mid2"][joint], in_hand([0.09, 0.125, 0.15][joint], 0.0))),
    );
    rig.0.iter_mut().for_each(|bone| bone.0.insert_str(0, "Base_"));
    assert_eq!(finger(&rig, 2), ["Base_L_Mid0", "Base_L_Mid1", "Base_L_Mid2"]);
}

#[test]
fn one_palm_bone_may_carry_two_fingers() {
    let chain = |names: [&'static str; 3], across| {
        [0, 1, 2].map(|joint| (names[joint], in_hand([0.09, 0.125, 0.15][joint], across)))
    };
    let rig = Rig::new(1)
        .with_pair("Ring[?]", both(HAND), in_hand(0.01, -0.01))
        .with_chains([COUNT, COUNT + 1], &chain(["Ring1[?]", "Ring2[?]", "Ring3[?]"], -0.02))
        .with_chains([COUNT, COUNT + 1], &chain(["Pinky1[?]", "Pinky2[?]", "Pinky3[?]"], -0.04));
    assert_eq!([3, 4].map(|index| finger(&rig, index)[0].clone()), ["Ring1[L]", "Pinky1[L]"]);
}

#[test]
fn a_pad_is_no_shin_and_a_collar_bone_no_arm_whatever_their_names() {
    assert_plain_parts(&Humanoid::new(&Rig::new(0).with_pair("KneePad.?", both(THIGH), vec3(0.1, 0.5, 0.05)).build()));
    let mut rig = Rig::new(1);
    for (bone, number) in (CLAVICLE..=HAND).zip(0..) {
        (rig.0[bone].0, rig.0[bone + RIGHT].0) = (format!("arm{number}.L"), format!("arm{number}.R"));
    }
    assert_plain_parts(&Humanoid::new(&rig.build()));
}

#[test]
fn a_flat_rig_is_found_by_its_names_and_places() {
    let mut rig = Rig::new(0).with_above(HIPS, "Root", Vec3::ZERO);
    rig.0[..COUNT].iter_mut().for_each(|bone| bone.1 = Some(COUNT));
    assert_plain_parts(&Humanoid::new(&rig.build()));
}

#[test]
fn fingers_tell_numbered_arms_from_longer_wings() {
    let wings = [vec3(0.15, 1.4, -0.1), vec3(0.6, 1.6, -0.2), vec3(1.05, 1.5, -0.3)].map(|joint| ("", joint));
    let mut rig = Rig::new(0).with_chains([CHEST; 2], &wings);
    for across in [-0.02, 0.0, 0.02] {
        rig = rig.with_chains(both(HAND), &[0.09, 0.125].map(|along| ("", in_hand(along, across))));
    }
    assert_plain_parts(&Humanoid::new(&rig.numbered().build()));
}
