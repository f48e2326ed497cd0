use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::simd::levels;
use fearless_simd::dispatch;
use proptest::prelude::*;

use crate::Interpolation::{Cubic, Linear, Spline, Step};
use crate::strategies::{motions, rotations, skeletons};
use crate::testing::{assert_near, chain_of, keys, seeded};
use crate::{Clip, EulerChain, EulerOrder, Key, KeyChain, Motion, Pose, RotationChain, Transform};

fn assert_equals_chains_at_every_level(motion: &Motion, time: f32) {
    for level in levels() {
        let mut pose = Pose::new(motion.skeleton());
        dispatch!(level, simd => motion.sample_bones(simd, time, &mut pose.rows));
        for (index, bone) in motion.skeleton().bones().iter().enumerate() {
            let chains = motion.bone(index);
            let expected = Transform {
                translation: chains.and_then(|chains| chains.translation.sample(time)).unwrap_or(bone.rest.translation),
                rotation: chains.and_then(|chains| chains.rotation.sample(time)).unwrap_or(bone.rest.rotation),
                scale: chains.and_then(|chains| chains.scale.sample(time)).unwrap_or(bone.rest.scale),
            };
            assert_near(pose.local(index).unwrap(), expected, 3e-6);
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_motion_gives_what_its_chains_give_at_every_level(motion in skeletons(20).prop_flat_map(motions), time in 0.0..1.0f32) {
        assert_equals_chains_at_every_level(&motion, time);
    }

    #[test]
    fn slerp_turns_at_constant_speed(from in rotations(), axis in rotations(), angle in 0.0..1.76f32, time in 0.0..1.0f32) {
        let turn = |share: f32| from * Quat::from_axis_angle(axis * Vec3::X, angle * angle * share);
        let found = keys(Linear, [(0.0, from), (1.0, turn(1.0))]).sample(time).unwrap();
        prop_assert!(found.abs_diff_eq(turn(time), 1e-6), "{found} is not {}", turn(time));
    }

    #[test]
    fn q_and_minus_q_give_the_same_pose(
        rotations in prop::collection::vec((rotations(), any::<bool>()), 4),
        interpolation in prop::sample::select(&[Step, Linear, Spline][..]),
        time in 0.0..3.0f32,
    ) {
        let [plain, flipped] = [false, true].map(|flip| {
            let mut motion = Motion::empty("", &chain_of(1), 3.0).unwrap();
            let signed = rotations.iter().map(|&(rotation, chosen)| if flip && chosen { -rotation } else { rotation });
            let chain = keys(interpolation, [0.0, 1.0, 2.0, 3.0].into_iter().zip(signed));
            motion.bone_mut(0).unwrap().rotation = RotationChain::Quaternion(chain);
            let mut pose = Pose::new(motion.skeleton());
            motion.sample(time, &mut pose).unwrap();
            (pose.local(0).unwrap(), Clip::bake(&motion).unwrap().sample_local(time, 0).unwrap())
        });
        assert_near(plain.0, flipped.0, 1e-6);
        assert_near(plain.1, flipped.1, 1e-6);
    }

    #[test]
    fn a_spline_passes_through_its_keys_and_never_beyond(values in prop::collection::vec(-9.0..9.0f32, 5), share in 0.0..1.0f32) {
        let times = [0.0, 0.1, 1.0, 1.3, 4.0];
        let chain = keys(Spline, times.into_iter().zip(values.iter().copied()));
        for (times, values) in times.windows(2).zip(values.windows(2)) {
            prop_assert_eq!(chain.sample(times[1]), Some(values[1]));
            let between = chain.sample(times[0] + (times[1] - times[0]) * share).unwrap();
            prop_assert!(values[0].min(values[1]) - 1e-5 <= between && between <= values[0].max(values[1]) + 1e-5);
        }
    }
}

#[test]
fn whole_and_partial_groups_of_euler_chains_equal_their_scalar_form() {
    for skipped in [None, Some(0), Some(11)] {
        let mut motion = Motion::empty("", &chain_of(27), 1.0).unwrap();
        for bone in (0..27).filter(|&bone| Some(bone) != skipped) {
            let degrees = keys(Linear, [(0.0, Vec3::ZERO), (1.0, Vec3::new(7.0, -31.0, 53.0) * bone as f32)]);
            let (pre, post) = (Quat::from_rotation_x(bone as f32), Quat::from_rotation_y(0.3 * bone as f32));
            let chain = EulerChain::new(EulerOrder::Yzx, degrees).with_frame(pre, post).unwrap();
            motion.bone_mut(bone).unwrap().rotation = RotationChain::Euler(chain);
        }
        assert_equals_chains_at_every_level(&motion, 0.6);
    }
}

#[test]
fn a_spline_has_no_corner_at_a_key() {
    let chain = keys(Spline, [(0.0, 0.0), (1.0, 1.0), (3.0, 9.0)]);
    let slope = |from: f32, to: f32| (chain.sample(to).unwrap() - chain.sample(from).unwrap()) / (to - from);
    assert!((slope(0.999, 1.0) - slope(1.0, 1.001)).abs() < 0.01);
}

#[test]
fn cubic_tangents_are_per_second() {
    // t³ has slopes 0 and 12 at the ends.
    let ends = [Key::new(0.0, 0.0).with_tangents(99.0, 0.0), Key::new(2.0, 8.0).with_tangents(12.0, 99.0)];
    assert_eq!(KeyChain::from_keys(Cubic, ends).unwrap().sample(0.5), Some(0.125));
}

#[test]
fn a_jump_takes_its_second_value_on_the_key() {
    let chain = keys(Linear, [(0.0, 0.0), (1.0, 1.0), (1.0, 5.0), (2.0, 7.0)]);
    assert_eq!([-1.0, 0.5, 1.0, 1.5, 9.0].map(|time| chain.sample(time).unwrap()), [0.0, 0.5, 5.0, 6.0, 7.0]);
    assert_eq!(chain.sample(f32::NAN), None);
}

#[test]
fn euler_keys_keep_their_windings() {
    let chain = EulerChain::new(EulerOrder::default(), keys(Linear, [(0.0, Vec3::ZERO), (1.0, Vec3::Y * 720.0)]));
    assert!((chain.sample(0.125).unwrap() * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
}
