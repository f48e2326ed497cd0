use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::simd::levels;
use fearless_simd::Level;
use proptest::prelude::*;

use super::compact::Grid;
use super::fast::Precision;
use super::frames::Frames;
use super::timeline::Timeline;
use crate::Interpolation::{Cubic, Linear, Step};
use crate::strategies::{motions, skeletons};
use crate::testing::{assert_near, chain_of, keys, seeded};
use crate::{BakeOptions, Clip, ClipSet, Error, EulerChain, EulerOrder};
use crate::{Motion, Pose, RotationChain, Storage, Transform};

fn turning(degrees: f32) -> Motion {
    let mut motion = Motion::empty("", &chain_of(2), 1.0).unwrap();
    let chain = EulerChain::new(EulerOrder::default(), keys(Linear, [(0.0, Vec3::ZERO), (1.0, Vec3::Y * degrees)]));
    motion.bone_mut(0).unwrap().rotation = RotationChain::Euler(chain);
    motion
}

fn precision(clip: &Clip) -> Option<Precision> {
    if let Frames::Fast(frames) = &clip.0.frames { Some(frames.tracks.precision) } else { None }
}

/// Either storage, with both precisions of the fast one, and both narrow and wide codes of the compact one.
fn any_options() -> impl Strategy<Value = BakeOptions> {
    prop::sample::select(vec![
        BakeOptions { axis_tolerance: 0.1, ..BakeOptions::default() },
        BakeOptions { axis_tolerance: 5e-5, ..BakeOptions::default() },
        BakeOptions { position_tolerance: 2e-2, ..BakeOptions::compact() },
        BakeOptions { position_tolerance: 1e-4, channel_tolerance: 1e-5, ..BakeOptions::compact() },
    ])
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

/// Returns the longest side that the box around all bones has, which no size of the figure is over.
fn box_size(motion: &Motion, times: &[f32]) -> f32 {
    let (mut pose, mut size) = (Pose::new(motion.skeleton()), 0.0f32);
    for &time in times {
        motion.sample(time, &mut pose).unwrap();
        let matrices = pose.to_model_matrices();
        for position in matrices.iter().map(|matrix| matrix.w_axis) {
            size = matrices.iter().fold(size, |size, other| size.max((other.w_axis - position).max_element()));
            size = size.max(0.01 * position.truncate().abs().max_element());
        }
    }
    size
}

/// Returns the worst error of a point `shell` along either way of a bone's axis, and of a channel.
fn shell_errors(motion: &Motion, clip: &Clip, times: &[f32], shell: f32) -> (f32, f32) {
    let [mut exact, mut baked] = [(); 2].map(|()| Pose::new(motion.skeleton()));
    let (mut bones, mut channels) = (0.0f32, 0.0f32);
    for &time in times {
        motion.sample(time, &mut exact).unwrap();
        clip.sample(time, &mut baked).unwrap();
        for (exact, baked) in exact.to_model_matrices().iter().zip(baked.to_model_matrices().iter()) {
            for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let point = axis * shell / exact.transform_vector3(axis).length();
                bones = bones.max(exact.transform_point3(point).distance(baked.transform_point3(point)));
            }
        }
        channels = exact.channels().iter().zip(baked.channels()).map(|(a, b)| (a - b).abs()).fold(channels, f32::max);
    }
    (bones, channels)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_clip_stays_within_tolerance_of_any_motion(motion in skeletons(18).prop_flat_map(motions)) {
        assert_within_tolerance(&motion, &Clip::bake(&motion).unwrap());
    }

    #[test]
    fn sampling_equals_its_scalar_form_at_every_level(
        motion in skeletons(27).prop_flat_map(motions),
        options in any_options(),
        times in prop::collection::vec(-0.1..1.1f32, 8),
    ) {
        let clip = Clip::bake_with(&motion, &options).unwrap();
        prop_assert_eq!(clip.storage(), options.storage);
        for time in times {
            let mut best = Pose::new(motion.skeleton());
            clip.sample(time, &mut best).unwrap();
            for level in levels().into_iter().chain([Level::fallback()]) {
                let mut pose = Pose::new(motion.skeleton());
                pose.rows.all_mut().iter_mut().for_each(|row| row.0.fill(f32::NAN));
                clip.0.frames.sample_at_level(level, clip.skeleton(), time, &mut pose.rows, &[]);
                prop_assert!(pose.rows.floats().iter().all(|number| number.is_finite()));
                for (bone, local) in pose.locals().enumerate() {
                    assert_near(local, clip.sample_local(time, bone).unwrap(), 2e-6);
                }
                prop_assert!(pose.channels().iter().zip(best.channels()).all(|(a, b)| (a - b).abs() < 2e-6));
            }
        }
    }

    #[test]
    fn a_compact_clip_is_within_tolerance_on_frames_and_near_it_between(
        motion in skeletons(14).prop_flat_map(motions),
        position_tolerance in prop_oneof![Just(3e-3f32), Just(5e-4)],
        shell in prop_oneof![Just(0.3f32), Just(1.0 / 60.0)],
    ) {
        let options = BakeOptions { position_tolerance, shell, ..BakeOptions::compact() };
        let clip = Clip::bake_with(&motion, &options).unwrap();
        prop_assert_eq!(clip.storage(), Storage::Compact);
        let deviation = clip.deviation(&motion, &options).unwrap();
        prop_assert!(deviation.on_frames <= position_tolerance && deviation.channels <= 1e-3);

        let even: Vec<f32> = (0..=1009).map(|step| step as f32 / 1009.0).collect();
        let size = box_size(&motion, &even);
        let (bones, channels) = shell_errors(&motion, &clip, clip.key_times(), shell * deviation.size.min(size));
        prop_assert!(bones <= 1.001 * position_tolerance * size && channels <= 1e-3, "{bones} of {size}; {channels}");
        let (bones, channels) = shell_errors(&motion, &clip, &even, shell * deviation.size.min(size));
        prop_assert!(bones <= 3.0 * position_tolerance * size && channels <= 3e-3, "{bones} of {size}; {channels}");
    }

    #[test]
    fn a_clip_that_is_written_and_read_gives_the_same_poses(
        motion in skeletons(12).prop_flat_map(motions),
        options in any_options(),
    ) {
        let clip = Clip::bake_with(&motion, &options).unwrap();
        let bytes = ClipSet::new(motion.skeleton(), [clip.clone()]).unwrap().to_bytes().unwrap();
        let loaded = ClipSet::from_bytes(&bytes).unwrap();
        prop_assert_eq!(loaded.skeleton(), motion.skeleton());
        prop_assert_eq!(loaded.clips()[0].key_times(), clip.key_times());
        prop_assert_eq!(loaded.to_bytes().unwrap(), bytes);
        let [mut before, mut after] = [(); 2].map(|()| Pose::new(motion.skeleton()));
        for time in (0..=50).map(|step| step as f32 / 49.0) {
            clip.sample(time, &mut before).unwrap();
            loaded.clips()[0].sample(time, &mut after).unwrap();
            prop_assert_eq!(&before, &after);
        }
    }

    #[test]
    fn a_grid_keeps_times_to_within_rounding(runs in prop::collection::vec((-7.0..0.0f64, 1..40usize), 0..6)) {
        let mut times = vec![0.0f32];
        for (gap, steps) in runs {
            let start = f64::from(times[times.len() - 1]);
            times.extend((1..=steps).map(|step| (start + 10f64.powf(gap) * step as f64) as f32));
        }
        times.dedup();
        let knots = Grid::knots_through(&times);
        let grid = Grid(&knots);
        let found: Vec<f32> = grid.times().collect();
        prop_assert!(found.len() == times.len() && found.is_sorted_by(|a, b| a < b));
        for (index, (&found, &time)) in found.iter().zip(&times).enumerate() {
            let gap = time - times[index.saturating_sub(1)];
            prop_assert!((found - time).abs() <= 4e-7 * time + 1.1e-4 * gap, "{found} is not {time}");
            prop_assert_eq!([grid.count_up_to(found.next_down()), grid.count_up_to(found)], [index, index + 1]);
        }
    }

    #[test]
    fn the_timeline_finds_what_a_search_finds(gaps in prop::collection::vec(-6.0..1.0f32, 0..40)) {
        let mut times = vec![0.0f32];
        gaps.iter().for_each(|gap| times.push((times[times.len() - 1] + 10f32.powf(*gap)).next_up()));
        let timeline = Timeline::new(times.clone());
        for time in times.iter().flat_map(|&time| [time.next_down(), time, time * 1.1, f32::INFINITY]) {
            let pair = timeline.locate(time);
            prop_assert_eq!(pair.from, times.partition_point(|&frame| frame <= time).max(1) - 1);
            prop_assert!(pair.to < times.len() && (0.0..=1.0).contains(&pair.fraction));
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
    for (options, limit) in [(BakeOptions::default(), 0.0), (BakeOptions::compact(), 1e-5)] {
        let clip = Clip::bake_with(&motion, &options).unwrap();
        let found = [0.3f32.next_down(), 0.3, 1f32.next_down(), 1.0].map(|time| clip.sample_local(time, 0).unwrap());
        for (found, expected) in found.into_iter().zip([Vec3::ZERO, Vec3::X, Vec3::X, Vec3::Y]) {
            assert!(found.translation.abs_diff_eq(expected, limit), "{found:?} is not at {expected}");
        }
        assert_eq!(clip.key_times(), [0.0, 0.3, 1.0]);
    }
}

#[test]
fn keys_on_a_straight_line_need_two_frames() {
    let mut motion = Motion::empty("", &chain_of(2), 10.0).unwrap();
    let line = (0..=1000).map(|key| key as f32 / 100.0).map(|time| (time, Vec3::Z * time));
    motion.bone_mut(0).unwrap().translation = keys(Linear, line);
    assert_eq!(Clip::bake(&motion).unwrap().0.frames.times().len(), 2);
}

#[test]
fn rotations_take_16_bits_unless_the_tolerance_needs_floats() {
    let mut motion = Motion::empty("", &chain_of(200), 1.0).unwrap();
    for bone in 0..200 {
        let ends = [(0.0, Quat::from_rotation_z(0.00107)), (1.0, Quat::from_rotation_z(0.002))];
        motion.bone_mut(bone).unwrap().rotation = RotationChain::Quaternion(keys(Linear, ends));
    }
    let clip = Clip::bake(&motion).unwrap();
    assert_eq!(precision(&clip), Some(Precision::Float32));
    assert_within_tolerance(&motion, &clip);
    assert_eq!(precision(&Clip::bake(&turning(90.0)).unwrap()), Some(Precision::Snorm16));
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
