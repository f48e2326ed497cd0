//! Loops out of captures, changes that fade out, and splines that go round the seam.

use std::f32::consts::TAU;

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::{Bone, Channel, EulerChain, EulerOrder, Event, Interpolation, Key, KeyChain, KeyValue, LoopOptions};
use bunraku_anim::{Motion, Pose, RotationChain, Skeleton, Track, Transform};

const ROOT: usize = 0;
const HIPS: usize = 1;
const TAIL: usize = 2;
const TARGET: usize = 4;
const CYCLE: f32 = 1.1;
const HEADING: f32 = 2.0;

fn skeleton() -> Skeleton {
    let armature =
        Transform { rotation: Quat::from_rotation_x(-TAU / 4.0), scale: Vec3::splat(0.5), ..Transform::IDENTITY };
    let bone = |name, parent, offset| Bone::new(name, Some(parent), Transform::from_translation(offset));
    let bones = [
        Bone::new("Armature", None, armature),
        bone("Hips", ROOT, Vec3::Z * 2.0),
        bone("Tail", HIPS, Vec3::Y),
        bone("Tip", TAIL, Vec3::Y),
        bone("Target", ROOT, Vec3::X),
    ];
    Skeleton::with_channels(bones, [Channel::new("Breath", 0.0)]).unwrap()
}

fn recorded<T: KeyValue>(interpolation: Interpolation, value: impl Fn(f32) -> T) -> KeyChain<T> {
    let keys = (0..=240).map(|frame| frame as f32 / 60.0).map(|time| Key::new(time, value(time)));
    let chain = KeyChain::from_keys(interpolation, keys).unwrap();
    if interpolation == Interpolation::Cubic {
        recorded(Interpolation::Spline, value).to_cubic().unwrap()
    } else {
        chain
    }
}

/// Stands for a second, and then goes off askew, wagging ever more widely.
fn capture(interpolation: Interpolation) -> Motion {
    let mut motion = Motion::empty("capture", &skeleton(), 4.0).unwrap();
    let going = |time: f32| (time - 1.0).max(0.0);
    let wave = |time: f32| (going(time) * TAU / CYCLE).sin() * (1.0 + 0.05 * time);
    let turn = Quat::from_rotation_z(HEADING);
    let place = |time: f32| turn * vec3(0.1 * wave(time), -3.0 * going(time), 2.0 + 0.02 * time) + vec3(5.0, 3.0, 0.0);
    let hips = motion.bone_mut(HIPS).unwrap();
    hips.translation = recorded(interpolation, place);
    hips.rotation =
        RotationChain::Quaternion(recorded(interpolation, |time| turn * Quat::from_rotation_y(0.1 * wave(time))));
    let wag = recorded(interpolation, |time| vec3(10.0 * wave(time + 0.2), 5.0, 40.0 * wave(time)));
    motion.bone_mut(TAIL).unwrap().rotation = RotationChain::Euler(EulerChain::new(EulerOrder::Zyx, wag));
    motion.bone_mut(TARGET).unwrap().translation = recorded(interpolation, |time| place(time) + turn * Vec3::X);
    *motion.channel_mut(0).unwrap() = recorded(interpolation, wave);
    motion
}

fn pose(motion: &Motion, time: f32) -> Pose {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose
}

/// The joints, and then the float channel.
fn points(motion: &Motion, time: f32) -> Vec<Vec3> {
    let pose = pose(motion, time);
    pose.to_model_matrices()
        .iter()
        .map(|matrix| matrix.w_axis.truncate())
        .chain([Vec3::X * pose.channels()[0]])
        .collect()
}

/// Returns the greatest jump at the seam in place, less `travel`, and in velocity.
fn seam(motion: &Motion, travel: Vec3) -> (f32, f32) {
    let (length, step) = (motion.length(), 2e-3);
    let [start, after, before, end] = [0.0, step, length - step, length].map(|time| points(motion, time));
    let jumps = (HIPS..start.len()).map(|point| {
        let travel = if point <= TARGET { travel } else { Vec3::ZERO };
        (
            (end[point] - travel).distance(start[point]),
            (after[point] - start[point]).distance(end[point] - before[point]) / step,
        )
    });
    jumps.fold((0.0, 0.0), |worst, jump| (jump.0.max(worst.0), jump.1.max(worst.1)))
}

#[test]
fn one_cycle_is_found_and_not_the_standing_before_it() {
    let span = capture(Interpolation::Linear).find_loop(0.4..=4.0).unwrap();
    assert!(*span.start() >= 1.0 && (span.end() - span.start() - CYCLE).abs() < 0.02, "{span:?}");
}

#[test]
fn a_loop_ends_in_the_pose_and_at_the_velocity_that_it_begins_with() {
    for interpolation in [Interpolation::Linear, Interpolation::Spline, Interpolation::Cubic] {
        let (mut motion, mut options) = (capture(interpolation), LoopOptions::default());
        options.span = Some(1.5..=2.65);
        let mut cut = motion.clone();
        cut.trim(1.5..=2.65).unwrap();
        assert!(seam(&cut, points(&cut, cut.length())[HIPS] - points(&cut, 0.0)[HIPS]).1 > 0.3);

        motion.make_loop(&options).unwrap();
        let (place, velocity) = seam(&motion, Vec3::ZERO);
        assert!(place < 1e-4 && velocity < 0.03, "{interpolation:?}: {place} and {velocity}");
        for points in (0..20).map(|step| points(&motion, step as f32 * 0.06)) {
            assert!(points[HIPS].with_y(0.0).length() < 0.08, "{}", points[HIPS]);
            assert!((points[TARGET] - points[HIPS]).distance(Vec3::X * 0.5) < 0.02);
        }
    }
}

#[test]
fn a_loop_that_keeps_its_travel_goes_straight_ahead_from_the_origin() {
    let (mut motion, mut options) = (capture(Interpolation::Linear), LoopOptions::default());
    options.in_place = false;
    motion.make_loop(&options).unwrap();
    let (start, end) = (points(&motion, 0.0)[HIPS], points(&motion, motion.length())[HIPS]);
    assert!(
        start.with_y(0.0).length() < 1e-3 && (end - start).distance(Vec3::Z * 1.5 * motion.length()) < 1e-3,
        "{start} to {end}"
    );
    let (place, velocity) = seam(&motion, end - start);
    assert!(place < 1e-4 && velocity < 0.03, "{place} and {velocity}");
}

#[test]
fn a_long_and_curved_way_is_put_in_place() {
    let mut motion = Motion::empty("round", &skeleton(), 4.0).unwrap();
    motion.bone_mut(HIPS).unwrap().translation =
        recorded(Interpolation::Linear, |time| vec3(8.0 * (0.3 * time).cos(), 8.0 * (0.3 * time).sin(), 2.0));
    motion.put_in_place().unwrap();
    assert!((0..40).all(|step| points(&motion, step as f32 / 10.0)[HIPS].distance(Vec3::Y) < 0.2));
}

#[test]
fn what_cannot_be_looped_is_refused_and_left_alone() {
    let (mut motion, mut options) = (capture(Interpolation::Linear), LoopOptions::default());
    for span in [2.0..=2.0, 3.0..=1.0, 1.0..=9.0, f32::NAN..=1.0] {
        options.span = Some(span);
        assert!(motion.make_loop(&options).is_err());
    }
    assert!(motion.find_loop(5.0..=6.0).is_err() && motion.scale_time(0.0).is_err());
    assert_eq!(motion, capture(Interpolation::Linear));
    for length in [0.0, 1.0, 1e9] {
        assert!(Motion::new("still", &skeleton(), length).unwrap().find_loop(0.4..=4.0).is_err());
    }
}

#[test]
fn a_change_fades_out_over_its_falloff_and_touches_nothing_else() {
    for interpolation in [Interpolation::Linear, Interpolation::Cubic] {
        let before = capture(interpolation);
        let (mut motion, mut wanted) = (before.clone(), pose(&before, 2.0));
        let mut local = wanted.local(TAIL).unwrap();
        local.rotation = Quat::from_rotation_x(0.8) * local.rotation;
        wanted.set_local(TAIL, local).unwrap();
        motion.set_pose(2.0, &wanted, 0.5).unwrap();

        for (time, angle) in [(1.4, 0.0), (1.5, 0.0), (1.75, 0.4), (2.0, 0.8), (2.125, 0.675), (2.25, 0.4), (2.5, 0.0)]
        {
            let [old, new] = [&before, &motion].map(|motion| pose(motion, time).local(TAIL).unwrap().rotation);
            assert!((Quat::from_rotation_x(angle) * old).abs_diff_eq(new, 1e-3), "{interpolation:?} at {time}");
        }
        assert!(motion.key_count() == before.key_count() && motion.bone(HIPS) == before.bone(HIPS));
    }
}

#[test]
fn a_change_near_the_seam_keeps_a_loop_closed() {
    let mut motion = capture(Interpolation::Linear);
    motion.make_loop(&LoopOptions::default()).unwrap();
    let (before, mut wanted) = (points(&motion, 0.0)[HIPS], pose(&motion, 0.05));
    wanted.set_model_position(HIPS, Vec3::Y * 2.0).unwrap();
    motion.set_pose(0.05, &wanted, 0.3).unwrap();
    assert!(points(&motion, 0.0)[HIPS].distance(before) > 0.5 && seam(&motion, Vec3::ZERO).0 < 1e-4);
}

#[test]
fn a_loop_spline_has_the_same_shape_wherever_its_seam_is() {
    fn check<T: KeyValue>(values: [T; 4], distance: impl Fn(T, T) -> f32) {
        let chain = |first: usize| {
            let keys = (0..=4).map(|key| Key::new(key as f32 / 4.0, values[(first + key) % 4]));
            KeyChain::from_keys(Interpolation::LoopSpline, keys).unwrap()
        };
        for time in (0..20).map(|step| step as f32 / 20.0) {
            let later = chain(0).sample((time + 0.5) % 1.0).unwrap();
            assert!(distance(chain(2).sample(time).unwrap(), later) < 1e-5, "at {time}");
            assert!(distance(chain(2).to_cubic().unwrap().sample(time).unwrap(), later) < 1e-5, "at {time}");
        }
    }
    check([0.0, 3.0, 0.5, -1.0], |a, b| (a - b).abs());
    let turns = [Vec3::ZERO, Vec3::X, Vec3::Y, -Vec3::ONE / 2.0].map(Quat::from_scaled_axis);
    check([turns[0], -turns[1], turns[2], turns[3]], |a, b| (a - b).length().min((a + b).length()));
}

#[test]
fn a_chain_that_becomes_a_loop_spline_is_closed_unless_it_reaches_the_end() {
    let mut motion = Motion::new("wag", &skeleton(), 1.0).unwrap();
    motion.set_angles(TAIL, 0.4, Vec3::X * 30.0).unwrap();
    motion.add_translation(HIPS, 1.0, Vec3::Y).unwrap();
    motion.set_interpolation(Track::all(&skeleton()), Interpolation::LoopSpline).unwrap();
    assert!(
        motion.key_times(Track::Rotation(TAIL), ..).eq([0.0, 0.4, 1.0])
            && motion.key_times(Track::Scale(TAIL), ..).eq([0.0])
    );
    assert!(motion.angles(TAIL, 1.0).unwrap().degrees.length() < 1e-4);
    assert_eq!(pose(&motion, 0.25).local(HIPS).unwrap().translation.y, 0.25);
}

#[test]
fn tangents_are_set_on_one_axis_and_side() {
    let mut motion = Motion::new("wag", &skeleton(), 1.0).unwrap();
    [0.5, 1.0].into_iter().for_each(|time| motion.set_angles(TAIL, time, Vec3::ONE * 20.0 * time).unwrap());
    motion.set_tangents(Track::Rotation(TAIL), 0.5, 1, [None, Some(-100.0)]).unwrap();
    let slope = |from: f32| {
        (motion.angles(TAIL, from + 1e-3).unwrap().degrees - motion.angles(TAIL, from).unwrap().degrees) / 1e-3
    };
    assert!(slope(0.499).abs_diff_eq(Vec3::splat(20.0), 0.1) && slope(0.5).abs_diff_eq(vec3(20.0, -100.0, 20.0), 1.0));
    for (time, axis, slope) in [(0.3, 0, 1.0), (0.5, 3, 1.0), (0.5, 0, f32::NAN)] {
        assert!(motion.set_tangents(Track::Rotation(TAIL), time, axis, [Some(slope); 2]).is_err());
    }
}

#[test]
fn events_go_with_all_the_keys_at_their_time_and_with_scaled_time() {
    let mut motion = Motion::new("wag", &skeleton(), 1.0).unwrap();
    for (bone, time) in [(TAIL, 0.2), (TAIL, 0.5), (HIPS, 0.5)] {
        motion.set_angles(bone, time, Vec3::X).unwrap();
    }
    for event in [Event::point("own", 0.2), Event::span("both", 0.25, 0.9), Event::point("shared", 0.5)] {
        motion.add_event(event).unwrap();
    }
    motion.move_keys_and_events(&motion.select([TAIL], 0.1..), 0.125).unwrap();
    assert_eq!(
        motion.events(),
        [Event::point("own", 0.325), Event::span("both", 0.375, 0.9), Event::point("shared", 0.5)]
    );
    motion.scale_time(2.0).unwrap();
    assert_eq!((motion.length(), &motion.events()[1]), (2.0, &Event::span("both", 0.75, 1.8)));
    assert!(motion.key_times(Track::Rotation(TAIL), ..).eq([0.0, 0.65, 1.25]));
}
