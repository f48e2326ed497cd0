use bunraku_anim::glam::Vec3;
use bunraku_anim::{Event, Motion, Track};
use proptest::prelude::*;

use crate::random::{Dice, INTERPOLATIONS, assert_same_pose, matrices_at, pose_at, seeded, times_between_keys};
use crate::{rig, times};

#[test]
fn events_follow_trimming_and_reversing() {
    let mut motion = Motion::new("", &rig(), 4.0).unwrap();
    for event in [Event::point("early", 0.5), Event::span("swing", 0.5, 1.5), Event::point("hit", 2.5)] {
        motion.add_event(event).unwrap();
    }
    motion.trim(1.0..=3.0).unwrap();
    assert_eq!(motion.events(), [Event::span("swing", 0.0, 0.5), Event::point("hit", 1.5)]);
    motion.reverse().unwrap();
    assert_eq!(motion.events(), [Event::point("hit", 0.5), Event::span("swing", 1.5, 2.0)]);
    assert!(motion.trim(1.0..=0.5).is_err() && motion.trim(f32::NAN..=1.0).is_err());
    assert_eq!(motion.length(), 2.0);
}

#[test]
fn reducing_keeps_the_corners_of_straight_lines() {
    let mut motion = Motion::new("", &rig(), 1.0).unwrap();
    for time in (0..=100).map(|step| step as f32 / 100.0) {
        motion.set_translation(0, time, Vec3::Y * time.min(0.3)).unwrap();
        motion.set_angles(1, time, Vec3::X).unwrap();
    }
    assert_eq!(motion.reduce_keys(1e-3), Ok(198));
    assert_eq!(times(&motion, Track::Translation(0)), [0.0, 0.3, 1.0]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_trimmed_motion_plays_as_it_did(seed: u64, start in 0.0..0.5f32, length in 0.0..0.5f32) {
        let motion = Dice(seed).motion(&rig(), 0..5);
        let mut trimmed = motion.clone();
        trimmed.trim(start..=start + length)?;
        for time in times_between_keys(40).map(|share| share * length) {
            assert_same_pose(&pose_at(&trimmed, time), &pose_at(&motion, start + time), 1e-4);
        }
    }

    #[test]
    fn a_reversed_motion_plays_backwards(seed: u64) {
        let motion = Dice(seed).motion(&rig(), 0..5);
        let mut reversed = motion.clone();
        reversed.reverse()?;
        let mut twice = reversed.clone();
        twice.reverse()?;
        for time in times_between_keys(40) {
            assert_same_pose(&pose_at(&reversed, 1.0 - time), &pose_at(&motion, time), 1e-4);
            assert_same_pose(&pose_at(&twice, time), &pose_at(&motion, time), 1e-4);
        }
    }

    #[test]
    fn reducing_stays_within_the_tolerance_in_model_space(seed: u64) {
        let mut dice = Dice(seed);
        let mut motion = Motion::new("", &rig(), 1.0)?;
        for bone in 0..5 {
            let (swing, phase) = (dice.vector(40.0), dice.vector(3.0));
            for time in (0..=240).map(|step| step as f32 / 240.0) {
                motion.set_angles(bone, time, swing * (phase + 5.0 * time).map(f32::sin))?;
            }
            motion.set_interpolation([Track::Rotation(bone)], dice.pick(&INTERPOLATIONS[1..]))?;
            if dice.below(2) == 0 {
                motion.convert_to_quaternion(bone, 1.0)?;
            }
        }
        let mut reduced = motion.clone();
        prop_assert!(reduced.reduce_keys(0.01)? > motion.key_count() * 3 / 4);
        for time in times_between_keys(300) {
            for (found, wanted) in matrices_at(&reduced, time).iter().zip(matrices_at(&motion, time).iter()) {
                prop_assert!(found.w_axis.distance(wanted.w_axis) <= 0.01);
            }
        }
    }
}
