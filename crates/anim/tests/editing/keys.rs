use bunraku_anim::glam::Vec3;
use bunraku_anim::{Bone, Error, Interpolation, Motion, Skeleton, Track, Transform};
use proptest::prelude::*;

use crate::random::{Dice, assert_same_pose, pose_at, seeded, times_between_keys};
use crate::{rig, times};

const ARM: Track = Track::Rotation(1);

/// The left arm turns about x by 100° for each second of each key's time.
fn keyed_at(keys: &[f32]) -> Motion {
    let mut motion = Motion::new("keyed", &rig(), 1.0).unwrap();
    keys.iter().for_each(|&time| motion.set_angles(1, time, Vec3::X * 100.0 * time).unwrap());
    motion
}

fn arm_degrees(motion: &Motion, time: f32) -> f32 {
    motion.angles(1, time).unwrap().degrees.x
}

#[test]
fn a_new_motion_has_a_rest_key_on_every_bone() {
    let motion = keyed_at(&[]);
    assert!((0..5).flat_map(Track::of_bone).all(|track| times(&motion, track) == [0.0]));
}

#[test]
fn adding_starts_from_the_interpolated_pose() {
    let mut motion = keyed_at(&[1.0]);
    motion.add_angles(1, 0.5, Vec3::X).unwrap();
    motion.add_angles(1, 0.50001, Vec3::X).unwrap();
    assert_eq!((times(&motion, ARM), arm_degrees(&motion, 0.5)), (vec![0.0, 0.5, 1.0], 52.0));

    let mut bare = Motion::empty("", &rig(), 1.0).unwrap();
    bare.add_translation(1, 2.0, Vec3::Y).unwrap();
    assert_eq!(pose_at(&bare, 1.0).local(1).unwrap().translation, Vec3::new(1.0, 0.5, 0.0));
    assert_eq!(bare.length(), 2.0);
}

#[test]
fn steps_of_a_quaternion_chain_pass_ninety_degrees() {
    let mut motion = keyed_at(&[0.5]);
    motion.convert_to_quaternion(1, 0.1).unwrap();
    (0..10).for_each(|_| motion.add_angles(1, 0.5, Vec3::X * 10.0).unwrap());
    assert!((arm_degrees(&motion, 0.5) - 150.0).abs() < 1e-3);
}

#[test]
fn previous_and_next_pass_over_the_key_at_the_time() {
    let motion = keyed_at(&[0.25, 0.5]);
    assert_eq!((motion.previous_key([ARM], 0.25001), motion.next_key([ARM], 0.24999)), (Some(0.0), Some(0.5)));
    assert_eq!((motion.previous_key([ARM], 0.0), motion.next_key(Track::all(&rig()), 0.5)), (None, None));
    assert_eq!((motion.previous_key([ARM], f32::NAN), motion.next_key([Track::Scale(99)], 0.0)), (None, None));
}

#[test]
fn selections_add_up_and_take_away() {
    let motion = keyed_at(&[0.25, 0.5, 0.75]);
    let mut selection = motion.select([1, 2], 0.25..0.75);
    selection.add(&motion.select([1], 0.5..));
    selection.remove(&motion.select([1], 0.5..=0.5));
    assert_eq!(selection.key_times(ARM, ..).collect::<Vec<_>>(), [0.25, 0.75]);
    assert_eq!((selection.len(), selection.span()), (2, Some(0.25..=0.75)));
}

#[test]
fn moved_keys_replace_those_they_land_on_and_lengthen_the_motion() {
    let mut motion = keyed_at(&[0.25, 0.5, 0.75, 1.0]);
    let moved = motion.move_keys(&motion.select([1], 0.25..=0.5), 0.75).unwrap();
    assert_eq!(times(&motion, ARM), [0.0, 0.75, 1.0, 1.25]);
    assert_eq!((arm_degrees(&motion, 1.0), motion.length(), moved.span()), (25.0, 1.25, Some(1.0..=1.25)));
}

#[test]
fn scaling_stretches_reverses_and_squeezes() {
    let mut motion = keyed_at(&[0.25, 0.5]);
    let selection = motion.scale_keys(&motion.select([1], 0.25..), 0.5, -2.0).unwrap();
    assert_eq!((times(&motion, ARM), arm_degrees(&motion, 1.0)), (vec![0.0, 0.5, 1.0], 25.0));
    motion.scale_keys(&selection, 0.5, 1e-6).unwrap();
    assert_eq!((times(&motion, ARM).len(), arm_degrees(&motion, 1.0)), (2, 25.0));
}

#[test]
fn refused_edits_change_nothing() {
    let mut motion = keyed_at(&[0.5]);
    let (before, all) = (motion.clone(), motion.select_all());
    let other = Motion::new("", &Skeleton::new([Bone::new("", None, Transform::IDENTITY)]).unwrap(), 1.0).unwrap();
    assert!(motion.move_keys(&all, -0.1).is_err() && motion.move_keys(&all, f32::NAN).is_err());
    assert!(motion.scale_keys(&all, 0.0, 0.0).is_err() && motion.scale_keys(&all, 0.1, 2.0).is_err());
    assert!(motion.paste(&before.copy(&all), -0.5).is_err() && motion.paste(&before.copy(&all), 2e9).is_err());
    assert_eq!(motion.paste(&other.copy(&other.select_all()), 0.0), Err(Error::OtherSkeleton));
    assert!(motion.add_angles(1, 0.7, Vec3::NAN).is_err() && motion.set_channel(0, 0.7, f32::NAN).is_err());
    assert!(motion.add_translation(1, -1.0, Vec3::X).is_err() && motion.set_scale(9, 0.0, Vec3::X).is_err());
    assert!(motion.set_interpolation([ARM, Track::Channel(9)], Interpolation::Step).is_err());
    assert_eq!(motion, before);
}

#[test]
fn cut_keys_paste_into_another_motion() {
    let (mut source, mut target) = (keyed_at(&[0.25, 0.5]), keyed_at(&[0.625]));
    let clipboard = source.cut(&source.select([1], 0.25..));
    let pasted = target.paste(&clipboard, 0.5).unwrap();
    assert_eq!((times(&source, ARM), clipboard.len(), pasted.len()), (vec![0.0], 2, 2));
    assert_eq!([0.5, 0.625, 0.75].map(|time| arm_degrees(&target, time)), [25.0, 62.5, 50.0]);
}

#[test]
fn converted_keys_land_nearest_to_the_key_before() {
    let mut source = keyed_at(&[0.1]);
    source.convert_to_quaternion(1, 0.1).unwrap();
    let mut target = keyed_at(&[]);
    target.set_angles(1, 0.5, Vec3::X * 710.0).unwrap();
    target.paste(&source.copy(&source.select([1], 0.1..)), 0.75).unwrap();
    assert!((arm_degrees(&target, 0.75) - 730.0).abs() < 1e-3);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_key_that_adds_nothing_makes_nothing_jump(seed: u64, time in 0.0..1.0f32) {
        let mut motion = Dice(seed).motion(&rig(), 0..5);
        let before = pose_at(&motion, time);
        for bone in 0..5 {
            motion.add_angles(bone, time, Vec3::ZERO)?;
            motion.add_translation(bone, time, Vec3::ZERO)?;
        }
        assert_same_pose(&pose_at(&motion, time), &before, 3e-4);
    }

    #[test]
    fn a_motion_pasted_into_a_new_one_plays_the_same(seed: u64) {
        let source = Dice(seed).motion(&rig(), 0..5);
        let mut target = Motion::new("", &rig(), 1.0)?;
        let clipboard = source.copy(&source.select_all());
        target.paste(&clipboard, clipboard.span().map_or(0.0, |span| *span.start()))?;
        // Before its first key, a pasted chain comes from the new motion's rest key.
        for (bone, time) in (0..5).flat_map(|bone| times_between_keys(50).map(move |time| (bone, time))) {
            if source.previous_key([Track::Rotation(bone)], time).is_some() {
                let [found, wanted] = [&target, &source].map(|motion| pose_at(motion, time).local(bone).unwrap().rotation);
                prop_assert!(Transform::from_rotation(found).abs_diff_eq(Transform::from_rotation(wanted), 3e-4));
            }
        }
    }
}
