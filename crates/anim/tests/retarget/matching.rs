use bunraku_anim::glam::{Vec3, vec3};
use bunraku_anim::{
    Bone, BoneMap, Channel, Error, Event, Interpolation, Key, KeyChain, LoopMode, Motion, Skeleton, Transform,
};

use crate::rigs::*;

fn flat(names: &[&str]) -> Skeleton {
    Skeleton::new(names.iter().map(|&name| Bone::new(name, None, Transform::IDENTITY))).unwrap()
}

fn assert_same_parts(source: &Rig, target: &Rig) {
    let map = BoneMap::detect(&source.build(), &target.build()).unwrap();
    for bone in 0..COUNT {
        assert_eq!(map.source_of(bone), Some(bone), "{} for {}", target.0[bone].0, source.0[bone].0);
    }
}

#[test]
fn every_naming_matches_every_other() {
    for source in 0..NAMINGS.len() {
        (0..NAMINGS.len()).for_each(|target| assert_same_parts(&Rig::new(source), &Rig::new(target)));
    }
}

#[test]
fn a_biped_matches_though_its_legs_hang_from_the_spine_and_its_arms_from_the_neck() {
    assert_same_parts(&Rig::new(4).with_parent(THIGH, SPINE).with_parent(CLAVICLE, NECK), &Rig::new(1));
}

#[test]
fn helpers_and_meshes_with_like_names_are_passed_over() {
    let mut source = Rig::new(5).with_above(THIGH, "LHipJoint", Vec3::Y).with_above(HAND, "LeftForeArmRoll", Vec3::Y);
    source.0.extend(["LeftFootIK", "LeftArm", "ik_hand_l", "Head"].map(|name| (name.into(), None, Vec3::ZERO)));
    assert_same_parts(&source, &Rig::new(3));
}

#[test]
fn a_foot_that_hangs_from_the_root_is_told_from_its_mesh() {
    let mut source = Rig::new(2).with_above(HIPS, "Base", Vec3::ZERO).with_parent(FOOT, COUNT).with_above(
        COUNT,
        "Scene",
        Vec3::ZERO,
    );
    source.0.push(("foot.L".into(), Some(COUNT + 1), Vec3::ZERO));
    assert_same_parts(&source, &Rig::new(0));
}

#[test]
fn a_root_is_not_matched_with_a_bone_at_the_hips() {
    let (source, target) =
        (Rig::new(4).with_above(HIPS, "Bip01", Vec3::Y), Rig::new(1).with_above(HIPS, "Root", Vec3::ZERO));
    assert_eq!(BoneMap::detect(&source.build(), &target.build()).unwrap().source_of(COUNT), None);
}

#[test]
fn a_spine_matches_by_place_and_not_by_name() {
    let longer = Rig::new(5).with_above(CHEST, "Spine", vec3(0.0, 1.2, 0.0));
    assert_same_parts(&longer, &Rig::new(0));
    let map = BoneMap::detect(&longer.build(), &Rig::new(0).build()).unwrap();
    assert!(map.unmatched_source().eq([COUNT]) && map.unmatched_target().eq([]));
}

#[test]
fn other_bones_match_by_name_only_when_they_hang_from_the_same_part() {
    let (mut source, mut target) = (Rig::new(0), Rig::new(3));
    source.0.extend([("rig:Tail".into(), Some(HIPS), Vec3::Y), ("Prop".into(), Some(HAND), Vec3::Y)]);
    target.0.extend([("Tail".into(), Some(HIPS), Vec3::Y), ("Prop".into(), Some(HEAD), Vec3::Y)]);
    let map = BoneMap::detect(&source.build(), &target.build()).unwrap();
    assert_eq!([map.source_of(COUNT), map.source_of(COUNT + 1)], [Some(COUNT), None]);
}

#[test]
fn exact_names_come_first_and_the_rest_are_reported() {
    let source = flat(&["a:Hand", "b:Hand", "", "rig|TAIL", "Twin", "Twin", "Prop"]);
    let map = BoneMap::by_name(&source, &flat(&["b:Hand", "Hand", "", "tail", "Twin", "Twin", "Hat"]));
    assert_eq!(map.pairs().collect::<Vec<_>>(), [(1, 0), (0, 1), (3, 3), (4, 4), (5, 5)]);
    assert!(map.unmatched_source().eq([2, 6]) && map.unmatched_target().eq([2, 6]));
}

#[test]
fn a_new_pair_breaks_the_old_ones() {
    let mut map = BoneMap::by_name(&flat(&["a", "b"]), &flat(&["a", "b"]));
    assert_eq!(map.insert(0, 2), Err(Error::NoSuchBone(2)));
    map.insert(0, 1).unwrap();
    assert!(map.pairs().eq([(0, 1)]) && map.target_of(1).is_none());
    assert_eq!([map.remove(1), map.remove(1), map.remove(9)], [Some(0), None, None]);
}

#[test]
fn rigs_with_nothing_in_common_are_refused() {
    let humanoid = Rig::new(6).build();
    for other in [flat(&[]), flat(&["", ""]), flat(&["root", "Lid", "Hinge"])] {
        assert!(BoneMap::detect(&humanoid, &other).unwrap_err().to_string().contains("nothing in common"));
        let (map, motion) = (BoneMap::new(&humanoid, &other), dance(&humanoid, 10.0, 0.0));
        assert!(map.bind(&motion).is_err() && map.retarget(&motion).is_err());
    }
}

#[test]
fn a_motion_of_another_skeleton_is_refused() {
    let map = BoneMap::by_name(&flat(&["a"]), &flat(&["a"]));
    assert_eq!(map.retarget(&dance(&Rig::new(0).build(), 10.0, 0.0)), Err(Error::OtherSkeleton));
}

#[test]
fn binding_keeps_the_keys_exactly() {
    let mut target = Rig::new(0);
    target.0.iter_mut().for_each(|bone| bone.0 = bone.0.replace("mixamorig:", ""));
    let motion = dance(&Rig::new(0).build(), 400.0, 0.0);
    let bound =
        BoneMap::by_name(motion.skeleton(), &target.with_above(HIPS, "Armature", Vec3::ZERO).build()).bind(&motion);
    assert!(bound.unwrap().bones().eq(motion.bones()));
}

#[test]
fn events_settings_and_channels_come_along() {
    let rig = |channels: [&str; 2]| {
        Skeleton::with_channels(flat(&["a"]).bones().to_vec(), channels.map(|name| Channel::new(name, 0.0))).unwrap()
    };
    let (source, target) = (rig(["blink", "smile"]), rig(["smile", "frown"]));
    let mut motion = Motion::new("greet", &source, 2.0).unwrap();
    motion.set_speed(1.5).unwrap();
    motion.set_loop_mode(LoopMode::Once);
    motion.add_event(Event::span("voice", 0.5, 1.0)).unwrap();
    *motion.channel_mut(1).unwrap() = KeyChain::from_keys(Interpolation::Step, [Key::new(0.0, 0.7)]).unwrap();

    let map = BoneMap::by_name(&source, &target);
    for moved in [map.bind(&motion).unwrap(), map.retarget(&motion).unwrap()] {
        assert_eq!(
            (moved.name(), moved.length(), moved.speed(), moved.loop_mode()),
            ("greet", 2.0, 1.5, LoopMode::Once)
        );
        assert_eq!((moved.events(), moved.channel(0), moved.channel(1)), (motion.events(), motion.channel(1), None));
    }
}
