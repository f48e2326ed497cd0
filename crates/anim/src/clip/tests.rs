use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::simd::levels;
use fearless_simd::dispatch;
use proptest::prelude::*;

use super::timeline::Timeline;
use super::tracks::Precision;
use crate::Interpolation::{Cubic, Linear, Step};
use crate::testing::{assert_near, chain_of, keys, motion, seeded, skeleton};
use crate::{BakeOptions, Clip, Error, EulerChain, EulerOrder};
use crate::{Motion, Pose, RotationChain, Transform};

fn turning(degrees: f32) -> Motion {
    let mut motion = Motion::empty("", &chain_of(2), 1.0).unwrap();
    let chain = EulerChain::new(EulerOrder::default(), keys(Linear, [(0.0, Vec3::ZERO), (1.0, Vec3::Y * degrees)]));
    motion.bone_mut(0).unwrap().rotation = RotationChain::Euler(chain);
    motion
}

/// Holds a clip to the default tolerances at a thousand times, and on and just before every key.
#[track_caller]
fn assert_within_tolerance(motion: &Motion, clip: &Clip) {
    let even = (0..=1009).map(|step| motion.length() * step as f32 / 1009.0);
    let times: Vec<f32> = even.chain(clip.key_times().iter().flat_map(|time| [time.next_down(), *time])).collect();
    let (mut exact, mut baked) = (Pose::new(motion.skeleton()), Pose::new(motion.skeleton()));
    let (mut size, mut worst) = (0.0f32, 0.0f32);
    for time in times {
        motion.sample(time, &mut exact).unwrap();
        clip.sample(time, &mut baked).unwrap();
        let (exact_matrices, baked_matrices) = (exact.to_model_matrices(), baked.to_model_matrices());
        for (exact, baked) in exact_matrices.iter().zip(baked_matrices.iter()) {
            for axis in 0..3 {
                assert!(exact.col(axis).distance(baked.col(axis)) <= 1.5e-3 * exact.col(axis).length(), "at {time}");
            }
            worst = worst.max(exact.w_axis.distance(baked.w_axis));
            size =
                exact_matrices.iter().fold(size, |size, other| size.max((other.w_axis - exact.w_axis).max_element()));
            size = size.max(0.01 * exact.w_axis.truncate().abs().max_element());
        }
        assert!(exact.channels().iter().zip(baked.channels()).all(|(exact, baked)| (exact - baked).abs() <= 1e-3));
    }
    assert!(worst <= 5e-4 * size, "a position is off by {worst} in {size}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_clip_stays_within_tolerance_of_any_motion(motion in skeleton(18).prop_flat_map(motion)) {
        assert_within_tolerance(&motion, &Clip::bake(&motion).unwrap());
    }

    #[test]
    fn sampling_equals_its_scalar_form_at_every_level(
        motion in skeleton(27).prop_flat_map(motion),
        axis_tolerance in prop_oneof![Just(0.1), Just(5e-5)],
        times in prop::collection::vec(-0.1..1.1f32, 8),
    ) {
        let clip = Clip::bake_with(&motion, &BakeOptions { axis_tolerance, ..BakeOptions::default() }).unwrap();
        for time in times {
            let mut best = Pose::new(motion.skeleton());
            clip.sample(time, &mut best).unwrap();
            for level in levels() {
                let mut pose = Pose::new(motion.skeleton());
                pose.rows.all_mut().iter_mut().for_each(|row| row.0.fill(f32::NAN));
                dispatch!(level, simd => clip.0.frames.tracks.sample(simd, clip.0.frames.between(time), &mut pose.rows, &[]));
                for (bone, local) in pose.locals().enumerate() {
                    assert_near(local, clip.sample_local(time, bone).unwrap(), 2e-6);
                }
                prop_assert!(pose.channels().iter().zip(best.channels()).all(|(a, b)| (a - b).abs() < 2e-6));
            }
        }
    }

    #[test]
    fn the_timeline_finds_what_a_search_finds(gaps in prop::collection::vec(-6.0..1.0f32, 0..40)) {
        let mut times = vec![0.0f32];
        gaps.iter().for_each(|gap| times.push((times[times.len() - 1] + 10f32.powf(*gap)).next_up()));
        let timeline = Timeline::new(times.clone());
        for time in times.iter().flat_map(|&time| [time.next_down(), time, time * 1.1, f32::INFINITY]) {
            let place = timeline.locate(time);
            prop_assert_eq!(place.from, times.partition_point(|&frame| frame <= time).max(1) - 1);
            prop_assert!(place.to < times.len() && (0.0..=1.0).contains(&place.fraction));
        }
    }
}

#[test]
fn whole_turns_between_two_keys_are_kept() {
    for degrees in [360.0, 720.0, 1440.0, 36_000.0] {
        assert_within_tolerance(&turning(degrees), &Clip::bake(&turning(degrees)).unwrap());
    }
}

#[test]
fn a_step_changes_exactly_on_its_key() {
    let mut motion = Motion::empty("", &chain_of(1), 1.0).unwrap();
    motion.bone_mut(0).unwrap().translation = keys(Step, [(0.0, Vec3::ZERO), (0.3, Vec3::X), (1.0, Vec3::Y)]);
    let clip = Clip::bake(&motion).unwrap();
    let at = |time| clip.sample_local(time, 0).unwrap().translation;
    assert_eq!(
        [at(0.3f32.next_down()), at(0.3), at(1f32.next_down()), at(1.0)],
        [Vec3::ZERO, Vec3::X, Vec3::X, Vec3::Y]
    );
    assert_eq!(clip.key_times(), [0.0, 0.3, 1.0]);
}

#[test]
fn keys_on_a_straight_line_need_two_frames() {
    let mut motion = Motion::empty("", &chain_of(2), 10.0).unwrap();
    let line = (0..=1000).map(|key| key as f32 / 100.0).map(|time| (time, Vec3::Z * time));
    motion.bone_mut(0).unwrap().translation = keys(Linear, line);
    assert_eq!(Clip::bake(&motion).unwrap().0.frames.timeline.frame_count(), 2);
}

#[test]
fn rotations_take_16_bits_unless_the_tolerance_needs_floats() {
    let mut motion = Motion::empty("", &chain_of(200), 1.0).unwrap();
    for bone in 0..200 {
        let ends = [(0.0, Quat::from_rotation_z(0.00107)), (1.0, Quat::from_rotation_z(0.002))];
        motion.bone_mut(bone).unwrap().rotation = RotationChain::Quaternion(keys(Linear, ends));
    }
    let clip = Clip::bake(&motion).unwrap();
    assert_eq!(clip.0.frames.tracks.precision, Precision::Full);
    assert_within_tolerance(&motion, &clip);
    assert_eq!(Clip::bake(&turning(90.0)).unwrap().0.frames.tracks.precision, Precision::Half);
}

#[test]
fn a_scale_may_shrink_to_nothing() {
    let mut motion = turning(90.0);
    motion.bone_mut(0).unwrap().scale = keys(Cubic, [(0.0, Vec3::ZERO), (0.5, Vec3::ONE), (1.0, Vec3::ZERO)]);
    let clip = Clip::bake(&motion).unwrap();
    assert_eq!(clip.sample_local(1.0, 0).unwrap().scale, Vec3::ZERO);
    assert!(clip.sample_local(0.25, 0).unwrap().scale.abs_diff_eq(Vec3::splat(0.5), 1e-3));
}

#[test]
fn a_motion_of_no_length_bakes_to_its_one_pose() {
    let mut motion = turning(90.0);
    motion.set_length(0.0).unwrap();
    assert_near(Clip::bake(&motion).unwrap().sample_local(5.0, 0).unwrap(), Transform::from_translation(Vec3::X), 1e-6);
}

#[test]
fn what_cannot_be_baked_is_an_error() {
    let with = |options| Clip::bake_with(&turning(90.0), &options).unwrap_err();
    let default = BakeOptions::default;
    assert!(matches!(with(BakeOptions { position_tolerance: 1e-12, ..default() }), Error::ToleranceNotMet { .. }));
    assert!(matches!(with(BakeOptions { axis_tolerance: f32::NAN, ..default() }), Error::Invalid(_)));
    assert!(matches!(with(BakeOptions { max_bytes: 100, ..default() }), Error::TooLarge { .. }));
    assert!(matches!(Clip::bake(&turning(1e30)), Err(Error::TooLarge { .. })));

    let mut huge = turning(90.0);
    (0..2).for_each(|bone| huge.bone_mut(bone).unwrap().scale = keys(Step, [(0.0, Vec3::splat(1e30))]));
    assert!(matches!(Clip::bake(&huge), Err(Error::NotFinite(_))));
}

#[test]
fn another_skeleton_and_nan_are_refused() {
    let clip = Clip::bake(&turning(90.0)).unwrap();
    assert_eq!(clip.sample(0.0, &mut Pose::new(&chain_of(3))), Err(Error::OtherSkeleton));
    assert!(clip.sample(f32::NAN, &mut Pose::new(&chain_of(2))).is_err());
    assert_eq!(clip.sample_local(0.0, 2), None);
}
