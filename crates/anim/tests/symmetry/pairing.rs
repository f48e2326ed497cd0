use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Bone, Channel, Error, Mirror, Skeleton, Symmetry, SymmetryOptions, Transform};

use crate::random::Dice;
use crate::{Rig, STYLES, arms};

fn flat(names: &[&str]) -> Symmetry {
    Symmetry::new(&Skeleton::new(names.iter().map(|&name| Bone::new(name, None, Transform::IDENTITY))).unwrap())
}

fn placed(bones: &[(&str, Option<usize>, [f32; 3])]) -> Skeleton {
    let bone =
        |&(name, parent, at): &(&str, _, [f32; 3])| Bone::new(name, parent, Transform::from_translation(at.into()));
    Skeleton::new(bones.iter().map(bone)).unwrap()
}

#[test]
fn every_naming_style_pairs() {
    for style in STYLES {
        let rig = Rig::random(&mut Dice(1), style);
        let symmetry = Symmetry::new(&rig.skeleton);
        let found: Vec<usize> = (0..rig.partners.len()).filter_map(|bone| symmetry.partner(bone)).collect();
        assert_eq!((found, symmetry.unpaired()), (rig.partners, &[][..]), "{style:?}");
        assert!(symmetry.pairs().iter().all(|(left, right)| left < right), "{style:?}");
    }
}

#[test]
fn names_from_real_rigs_pair() {
    for [left, right] in [
        ["LHipJoint", "RHipJoint"],
        ["LThumb", "RThumb"],
        ["lShldr", "rShldr"],
        ["Hand[L]_end", "Hand[R]_end"],
        ["LeftHandRing1", "RightHandRing1"],
        ["lefthand", "righthand"],
        ["leg_FL", "leg_FR"],
        ["左ひじ", "右ひじ"],
        ["腰キャンセル左", "腰キャンセル右"],
        ["左足ＩＫ", "右足ＩＫ"],
        ["ik_hand_l", "ik_hand_r"],
        ["CC_Base_L_Ribs", "CC_Base_R_Ribs"],
        ["épaule.L", "épaule.R"],
    ] {
        assert_eq!(flat(&[right, left]).pairs(), [(1, 0)], "{left}");
    }
    assert_eq!(
        flat(&["lfemur", "ltibia", "lfoot", "rfemur", "rtibia", "rfoot", "root"]).pairs(),
        [(0, 3), (1, 4), (2, 5)]
    );
}

#[test]
fn words_that_only_look_sided_are_not() {
    let symmetry =
        flat(&["Leg", "Reg", "Bright", "Root", "LowerBack", "lip", "rip", "leftover", "L5", "LOD0", "Tail", ""]);
    assert!(symmetry.pairs().is_empty() && symmetry.unpaired().is_empty());
}

#[test]
fn a_sided_bone_without_a_partner_is_reported() {
    let symmetry = flat(&["Sword.R", "Finger_L_1", "Finger_L_2", "Finger_R_2"]);
    assert_eq!((symmetry.pairs(), symmetry.unpaired()), (&[(2, 3)][..], &[0, 1][..]));
    assert_eq!((symmetry.partner(0), symmetry.partner(4)), (Some(0), None));
}

#[test]
fn repeated_names_pair_under_their_own_parents() {
    let at = [0.0; 3];
    let skeleton = placed(&[
        ("Bones", None, at),
        ("Meshes", None, at),
        ("Foot.L", Some(0), at),
        ("Foot.R", Some(1), at),
        ("Foot.R", Some(0), at),
        ("Foot.L", Some(1), at),
    ]);
    assert_eq!(Symmetry::new(&skeleton).pairs(), [(2, 4), (5, 3)]);
}

#[test]
fn given_pairs_win_and_carry_on_to_their_children() {
    let skeleton = placed(&[
        ("", None, [0.0, 0.0, 1.0]),
        ("", None, [0.0, 0.0, -1.0]),
        ("", Some(0), [1.0, 0.0, 1.0]),
        ("", Some(0), [-1.0, 0.0, 1.0]),
        ("", Some(1), [-1.0, 0.0, -1.0]),
        ("", Some(1), [1.0, 0.0, -1.0]),
        ("Sword.R", None, [0.0; 3]),
    ]);
    let mut options = SymmetryOptions::default();
    options.pairs = vec![(0, 1), (6, 6)];
    let symmetry = Symmetry::with_options(&skeleton, &options).unwrap();
    assert_eq!((symmetry.pairs(), symmetry.mirror()), (&[(0, 1), (2, 5), (3, 4)][..], Mirror::Z));
    assert!(symmetry.unpaired().is_empty());

    options.pairs = vec![(0, 7)];
    assert_eq!(Symmetry::with_options(&skeleton, &options).err(), Some(Error::NoSuchBone(7)));
    options.pairs = vec![(0, 1), (1, 2)];
    assert!(Symmetry::with_options(&skeleton, &options).is_err());
}

#[test]
fn channels_pair_by_name_and_by_paired_meshes() {
    let channel = |(name, bone): (&str, usize)| {
        let mut channel = Channel::new(name, 0.0);
        channel.bone = Some(bone);
        channel
    };
    let channels = [("eyeBlinkRight", 0), ("jawOpen", 0), ("eyeBlinkLeft", 0), ("flex", 1), ("flex", 2)].map(channel);
    let skeleton = Skeleton::with_channels(arms().bones().to_vec(), channels).unwrap();
    assert_eq!(Symmetry::new(&skeleton).channel_pairs(), [(2, 0), (3, 4)]);
}

#[test]
fn an_uneven_rig_keeps_an_upright_plane() {
    let skeleton = placed(&[("Leg.L", None, [6.0, 0.05, 0.1]), ("Leg.R", None, [4.0, 0.0, 0.0])]);
    let symmetry = Symmetry::new(&skeleton);
    assert_eq!((symmetry.normal(), symmetry.reflect(Vec3::ONE)), (Vec3::X, Vec3::new(9.0, 1.0, 1.0)));
    assert!((symmetry.asymmetry() - 0.056).abs() < 1e-3);
}

#[test]
fn a_rig_that_stands_at_a_slight_angle_gets_its_own_plane() {
    let mut bones = arms().bones().to_vec();
    let turn = Quat::from_rotation_y(0.02);
    bones[0].rest.rotation = turn;
    assert!(Symmetry::new(&Skeleton::new(bones).unwrap()).normal().abs_diff_eq(turn * Vec3::X, 1e-6));
}

#[test]
fn a_rig_that_rests_in_mid_stride_is_told_by_its_hips() {
    let skeleton = placed(&[
        ("Thigh.L", None, [0.1, 1.0, 0.0]),
        ("Thigh.R", None, [-0.1, 1.0, 0.0]),
        ("Foot.L", Some(0), [0.0, -0.9, 0.4]),
        ("Foot.R", Some(1), [0.0, -0.9, -0.4]),
    ]);
    assert_eq!(Symmetry::new(&skeleton).normal(), Vec3::X);
}
