use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Bone, Channel, Error, Event, Interpolation, Mirror, Motion, Pose, RotationChain};
use bunraku_anim::{Skeleton, Symmetry, SymmetryOptions, Track, Transform};
use proptest::prelude::*;

use crate::random::{Dice, assert_same_pose, matrices_at, pose_at, seeded, times_between_keys};
use crate::{Rig, STYLES, arms};

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn each_bone_lies_at_the_reflection_of_its_partner(seed: u64, style in prop::sample::select(&STYLES[..])) {
        let mut dice = Dice(seed);
        let rig = Rig::random(&mut dice, style);
        let mut motion = dice.motion(&rig.skeleton, 1..rig.partners.len());
        motion.set_scale(3, 0.5, rig.skeleton.bones()[3].rest.scale * 1.5)?;
        let symmetry = Symmetry::new(&rig.skeleton);
        let mirrored = symmetry.mirror_motion(&motion)?;
        prop_assert_eq!(mirrored.key_count(), motion.key_count());
        for time in times_between_keys(12).chain([0.0, 0.5, 1.0]) {
            let mut pose = pose_at(&motion, time);
            symmetry.mirror_pose(&mut pose)?;
            rig.assert_reflected(&pose.to_model_matrices(), &matrices_at(&motion, time), 3e-4);
            rig.assert_reflected(&matrices_at(&mirrored, time), &matrices_at(&motion, time), 3e-4);
        }
    }

    #[test]
    fn on_any_rig_rest_stays_and_mirroring_twice_restores_the_motion(seed: u64) {
        let mut dice = Dice(seed);
        let mut bones = Rig::random(&mut dice, STYLES[1]).skeleton.bones().to_vec();
        for bone in &mut bones {
            bone.rest.translation += dice.vector(0.2);
            bone.rest.scale *= dice.vector(0.2) + 1.0;
        }
        bones[dice.below(15)].name = "Sword.R".into();
        let skeleton = Skeleton::with_channels(bones, [Channel::new("blink.L", 0.1), Channel::new("blink.R", 0.3)])?;
        let symmetry = Symmetry::new(&skeleton);
        let mut rest = Pose::new(&skeleton);
        symmetry.mirror_pose(&mut rest)?;
        assert_same_pose(&rest, &Pose::new(&skeleton), 1e-5);

        let mut motion = dice.motion(&skeleton, 0..15);
        for bone in 0..15 {
            motion.set_scale(bone, 0.5, dice.vector(2.0))?;
        }
        let twice = symmetry.mirror_motion(&symmetry.mirror_motion(&motion)?)?;
        for time in times_between_keys(12) {
            assert_same_pose(&pose_at(&twice, time), &pose_at(&motion, time), 1e-4);
        }
    }
}

#[test]
fn mirrored_axes_mirror_exactly_with_windings_travel_and_events() {
    let mut motion = Motion::new("spin", &arms(), 1.0).unwrap();
    motion.set_angles(1, 1.0, Vec3::new(10.0, 720.0, 30.0)).unwrap();
    motion.set_interpolation([Track::Rotation(1)], Interpolation::Spline).unwrap();
    motion.set_translation(0, 1.0, Vec3::new(0.3, 0.0, 2.0)).unwrap();
    for name in ["step[L]", "RightFootDown", "land", "Light"] {
        motion.add_event(Event::point(name, 0.5)).unwrap();
    }
    let symmetry = Symmetry::new(&arms());
    let mirrored = symmetry.mirror_motion(&motion).unwrap();
    assert_eq!(mirrored.angles(2, 1.0).unwrap().degrees, Vec3::new(10.0, -720.0, -30.0));
    assert_eq!(mirrored.interpolation(Track::Rotation(2)), Some(Interpolation::Spline));
    assert_eq!(pose_at(&mirrored, 1.0).local(0).unwrap().translation, Vec3::new(-0.3, 0.0, 2.0));
    assert!(mirrored.events().iter().map(|event| &event.name).eq(["step[R]", "LeftFootDown", "land", "Light"]));
    assert_eq!(symmetry.mirror_motion(&mirrored), Ok(motion));
}

#[test]
fn uneven_scale_follows_the_partners_axes() {
    let mut bones = arms().bones().to_vec();
    bones[1].rest.scale = Vec3::new(2.0, 1.0, 1.0);
    bones[2].rest.rotation *= Quat::from_rotation_z(90f32.to_radians());
    bones[2].rest.scale = Vec3::new(1.0, 2.0, 1.0);
    let skeleton = Skeleton::new(bones).unwrap();
    let mut motion = Motion::new("", &skeleton, 1.0).unwrap();
    motion.set_scale(1, 1.0, Vec3::new(3.0, 4.0, 5.0)).unwrap();
    let mirrored = Symmetry::new(&skeleton).mirror_motion(&motion).unwrap();
    assert_eq!(pose_at(&mirrored, 1.0).local(2).unwrap().scale, Vec3::new(4.0, 3.0, 5.0));
}

#[test]
fn a_rest_scale_of_zero_gives_finite_poses() {
    let mut bones = arms().bones().to_vec();
    (bones[0].rest.scale, bones[1].rest.scale) = (Vec3::ZERO, Vec3::ZERO);
    let skeleton = Skeleton::new(bones).unwrap();
    let mut pose = Pose::new(&skeleton);
    pose.set_local(1, Transform::from_translation(Vec3::X * 3.0)).unwrap();
    Symmetry::new(&skeleton).mirror_pose(&mut pose).unwrap();
    assert_eq!(pose.local(2).unwrap().translation, Vec3::X * -3.0);
    assert!(pose.locals().all(|local| local.is_finite()));
}

#[test]
fn a_reference_pose_stands_in_for_a_lopsided_rest() {
    let mut bones = arms().bones().to_vec();
    let even = bones[1].rest;
    bones[1].rest = Transform::from_translation(Vec3::Y * 4.0);
    let skeleton = Skeleton::new(bones).unwrap();
    let mut reference = Pose::new(&skeleton);
    reference.set_local(1, even).unwrap();
    let mut options = SymmetryOptions::default();
    options.reference = Some(reference);
    let resting = Motion::empty("", &skeleton, 1.0).unwrap();
    let mirrored = Symmetry::with_options(&skeleton, &options).unwrap().mirror_motion(&resting).unwrap();
    assert!(pose_at(&mirrored, 0.0).local(1).unwrap().abs_diff_eq(even, 1e-6));
    assert!(pose_at(&mirrored, 0.0).local(2).unwrap().abs_diff_eq(skeleton.bones()[1].rest, 1e-6));
}

#[test]
fn a_given_plane_is_used() {
    let skeleton = Skeleton::new([Bone::new("Ball", None, Transform::IDENTITY)]).unwrap();
    let local = Transform { rotation: Dice(1).rotation(), ..Transform::from_translation(Vec3::ONE) };
    for mirror in Mirror::ALL {
        let mut options = SymmetryOptions::default();
        options.mirror = Some(mirror);
        let symmetry = Symmetry::with_options(&skeleton, &options).unwrap();
        let mut pose = Pose::new(&skeleton);
        pose.set_local(0, local).unwrap();
        symmetry.mirror_pose(&mut pose).unwrap();
        assert_eq!(pose.local(0), Some(mirror.transform(local)));
        assert_eq!(symmetry.mirror_pose(&mut Pose::new(&arms())), Err(Error::OtherSkeleton));
    }
}

#[test]
fn axes_that_differ_in_sign_keep_the_chains_frame() {
    for flip in Vec3::AXES {
        let mut bones = arms().bones().to_vec();
        bones[2].rest.rotation *= Quat::from_vec4(flip.extend(0.0));
        let skeleton = Skeleton::new(bones).unwrap();
        let mirrored = Symmetry::new(&skeleton).mirror_motion(&Motion::new("", &skeleton, 1.0).unwrap()).unwrap();
        let RotationChain::Euler(chain) = &mirrored.bone(2).unwrap().rotation else { panic!("not Euler") };
        assert_eq!((chain.pre(), chain.post()), (skeleton.bones()[2].rest.rotation, Quat::IDENTITY));
    }
}

#[test]
fn mirroring_a_pose_allocates_nothing() {
    let (symmetry, mut pose) = (Symmetry::new(&arms()), Pose::new(&arms()));
    assert_eq!(allocation_counter::measure(|| symmetry.mirror_pose(&mut pose).unwrap()).count_total, 0);
}
