use bunraku_anim::glam::Vec3;
use bunraku_anim::{Motion, Selection, Symmetry, Track};
use proptest::prelude::*;

use crate::random::{Dice, matrices_at, seeded, times_between_keys};
use crate::{Rig, STYLES, arms};

fn paste_symmetric(motion: &mut Motion, select: impl Fn(&Motion) -> Selection, time: f32) {
    let clipboard = motion.copy_symmetric(&select(motion), &Symmetry::new(motion.skeleton())).unwrap();
    motion.paste(&clipboard, time).unwrap();
}

fn keyed(keys: &[(usize, f32, f32)]) -> Motion {
    let mut motion = Motion::new("", &arms(), 2.0).unwrap();
    keys.iter().for_each(|&(bone, time, degrees)| motion.set_angles(bone, time, Vec3::Y * degrees).unwrap());
    motion
}

fn keys(motion: &Motion, bone: usize) -> Vec<(f32, f32)> {
    let key = |time: f32| (time, motion.angles(bone, time).unwrap().degrees.y);
    motion.key_times(Track::Rotation(bone), ..).map(key).collect()
}

#[test]
fn a_key_takes_its_partners_interpolated_pose_nearest_to_the_key_before() {
    let mut motion = keyed(&[(1, 0.5, 350.0), (2, 1.0, -40.0)]);
    paste_symmetric(&mut motion, |motion| motion.select([1], 0.5..), 1.5);
    assert_eq!(keys(&motion, 1), [(0.0, 0.0), (0.5, 350.0), (1.5, 380.0)]);
    assert_eq!(keys(&motion, 2), [(0.0, 0.0), (1.0, -40.0)]);
}

#[test]
fn selected_partners_get_keys_at_the_times_of_both() {
    let mut motion = keyed(&[(1, 0.25, 10.0), (2, 0.5, 60.0)]);
    paste_symmetric(&mut motion, |motion| motion.select([1, 2], 0.1..), 1.0);
    assert_eq!(keys(&motion, 1)[2..], [(1.0, -30.0), (1.25, -60.0)]);
    assert_eq!(keys(&motion, 2)[2..], [(1.0, -10.0), (1.25, -10.0)]);
}

#[test]
fn a_selected_partner_without_keys_gets_them() {
    let mut motion = Motion::empty("", &arms(), 2.0).unwrap();
    motion.set_angles(1, 0.5, Vec3::Y * 30.0).unwrap();
    paste_symmetric(&mut motion, Motion::select_all, 1.0);
    assert_eq!(keys(&motion, 1)[2..], [(1.0, 0.0), (1.5, 0.0)]);
    assert_eq!(keys(&motion, 2), [(1.0, 0.0), (1.5, -30.0)]);
}

#[test]
fn a_spin_survives_its_own_symmetric_copy() {
    let mut motion = keyed(&[(0, 1.0, 720.0)]);
    paste_symmetric(&mut motion, Motion::select_all, 1.0);
    assert_eq!(keys(&motion, 0), [(0.0, 0.0), (1.0, 720.0), (2.0, 0.0)]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_pasted_half_mirrors_the_first_between_keys_too(seed: u64, style in prop::sample::select(&STYLES[..])) {
        let mut dice = Dice(seed);
        let rig = Rig::random(&mut dice, style);
        let mut motion = Motion::new("", &rig.skeleton, 2.0)?;
        for bone in 1..rig.partners.len() {
            // Both ends of the half are at rest, so the first pasted key fits the last of the first half.
            motion.add_angles(bone, 1.0, Vec3::ZERO)?;
            motion.add_translation(bone, 1.0, Vec3::ZERO)?;
            motion.add_angles(bone, dice.number(0.2, 0.8), dice.vector(80.0))?;
            motion.add_translation(bone, dice.number(0.2, 0.8), dice.vector(0.3))?;
            if dice.below(3) == 0 {
                motion.convert_to_quaternion(bone, 5.0)?;
            }
        }
        let first_half = motion.clone();
        paste_symmetric(&mut motion, Motion::select_all, 1.0);
        for time in times_between_keys(20) {
            rig.assert_reflected(&matrices_at(&motion, 1.0 + time), &matrices_at(&first_half, time), 6e-3);
            prop_assert!(matrices_at(&motion, time)[14].abs_diff_eq(matrices_at(&first_half, time)[14], 1e-4));
        }
    }
}
