use proptest::prelude::*;

use crate::playing::*;
use crate::{chain, *};

const STILL: Transform = Transform::IDENTITY;

fn any_spring() -> impl Strategy<Value = Spring> {
    let size = || prop_oneof![Just(0.0), 0.0..20.0f32, 20.0..1e5f32];
    (size(), size(), size(), vectors(30.0)).prop_map(|(stiffness, damping, drag, gravity)| {
        Spring::new(stiffness, damping).with_drag(drag).with_gravity(gravity)
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn bones_keep_their_lengths_with_any_spring_steps_and_jumps(
        spring in any_spring(), frames in prop::collection::vec((vectors(50.0), rotations(), prop_oneof![Just(0.0), Just(1e-9), 0.0..0.05, 0.0..9.0]), 30),
    ) {
        let mut springs = springs(spring, &[Collider::sphere(0, Vec3::X * 0.3, 0.2)]);
        for (translation, rotation, seconds) in frames {
            let points = frame(&mut springs, Transform { translation, rotation, ..STILL }, seconds);
            prop_assert!(points[0] == Vec3::ZERO && points.windows(2).all(|bone| (bone[0].distance(bone[1]) - LINK).abs() < 1e-5));
        }
    }

    #[test]
    fn a_shaken_chain_comes_to_rest_where_its_spring_and_gravity_balance(
        stiffness in 30.0..400.0f32, damping in 5.0..20.0f32, gravity in vectors(2.0),
    ) {
        let mut springs = springs(Spring::new(stiffness, damping).with_gravity(gravity), &[]);
        (0..60).for_each(|step| _ = frame(&mut springs, dash(step as f32 / 60.0), FRAME));
        let place = Transform::from_translation(dash(1.0).translation);
        let rested = wait(&mut springs, place, 12);
        prop_assert!(distance(&rested, &frame(&mut springs, place, FRAME)) < 1e-5);
        let mut above = Vec3::X;
        for bone in rested.windows(2).map(|bone| (bone[1] - bone[0]) / LINK) {
            prop_assert!(bone.distance((above * stiffness * LINK + gravity).normalize()) < 2e-3);
            above = bone;
        }
    }
}

#[test]
fn the_path_is_nearly_the_same_at_30_60_and_144_hz() {
    let bar = [Collider::capsule(0, vec3(0.15, -0.2, -1.0), vec3(0.15, -0.2, 1.0), 0.1)];
    // A chain that whips against a collider magnifies what little of the movement is lost between frames at 30 Hz.
    for (damping, colliders, most) in [(9.0, &[][..], 0.01), (14.0, &bar, 0.01), (9.0, &bar, 0.1)] {
        let mut hair = hair();
        hair.damping = damping;
        // All three rates have a frame at each sixth of a second.
        let path = |rate: u32| -> Vec<Vec3> {
            let mut springs = springs(hair, colliders);
            let frames =
                (0..=4 * rate).map(|step| frame(&mut springs, dash(step as f32 / rate as f32), 1.0 / f64::from(rate)));
            frames.step_by(rate as usize / 6).flatten().collect()
        };
        let (usual, length) = (path(60), LINK * JOINTS as f32);
        let ends = || usual.chunks(JOINTS + 1).skip(6).map(|points| points[JOINTS]);
        assert!(ends().any(|a| ends().any(|b| a.distance(b) > 0.5 * length)), "it hardly swings");
        for rate in [30, 144] {
            let apart = distance(&usual, &path(rate)) / length;
            assert!(apart < most, "at {rate} Hz the paths are {apart} of the chain apart");
        }
    }
}

#[test]
fn a_hitch_of_a_second_at_a_run_is_ridden_out() {
    let run = |time: f64| Transform::from_translation(Vec3::Z * 5.0 * time as f32);
    let mut springs = springs(hair(), &[]);
    let steady = (0..=300).map(|step| frame(&mut springs, run(f64::from(step) * FRAME), FRAME)).last().unwrap();
    assert!(distance(&steady, &frame(&mut springs, run(6.0), 1.0)) < 0.01);
    for step in 1..60 {
        assert!(distance(&steady, &frame(&mut springs, run(6.0 + f64::from(step) * FRAME), FRAME)) < 0.01);
    }
}

#[test]
fn a_hitch_in_mid_swing_adds_no_speed() {
    let fastest = |hitch: f64| {
        let (mut springs, mut time, mut last, mut fastest) = (springs(hair(), &[]), 0.0, at_rest(), 0f32);
        for step in 0..240 {
            let seconds = if step == 100 { hitch } else { FRAME };
            time += seconds;
            let points = frame(&mut springs, dash(time as f32), seconds);
            fastest = fastest.max(if step == 100 { 0.0 } else { distance(&last, &points) });
            last = points;
        }
        fastest
    };
    assert!(fastest(1.0) < 2.0 * fastest(FRAME), "{} against {}", fastest(1.0), fastest(FRAME));
}

#[test]
fn a_spring_swings_at_the_frequency_that_its_stiffness_gives() {
    let settings = SpringSettings::new([SpringChain::new([(1, Spring::new(40.0, 0.0))], 2)], []);
    let mut springs = SpringBones::new(&rope(), &settings).unwrap();
    frame(&mut springs, STILL, FRAME);
    let nudged = Transform::from_translation(Vec3::Z * 0.01);
    let sides: Vec<bool> = (0..600).map(|_| frame(&mut springs, nudged, FRAME)[1].z > 0.0).collect();
    assert_eq!(sides.windows(2).filter(|pair| pair[0] != pair[1]).count(), 20);
}

#[test]
fn wind_is_the_same_as_running_through_still_air() {
    let (mut standing, mut running) = (springs(hair(), &[]), springs(hair(), &[]));
    standing.set_wind(Vec3::NEG_Z * 3.0).unwrap();
    let blown = wait(&mut standing, STILL, 6);
    let run =
        (0..360).map(|step| frame(&mut running, Transform::from_translation(Vec3::Z * step as f32 / 20.0), FRAME));
    assert!(blown[JOINTS].z < -0.1 && distance(&blown, &run.last().unwrap()) < 1e-3);
}

#[test]
fn a_teleport_whips_the_chain_unless_it_is_reset() {
    let far = Transform::from_translation(Vec3::Z * 40.0);
    let mut springs = springs(Spring::new(100.0, 8.0), &[]);
    frame(&mut springs, STILL, FRAME);
    let mut told = springs.clone();
    told.reset();
    assert!(distance(&frame(&mut springs, far, FRAME), &at_rest()) > 0.1);
    assert!((0..10).all(|_| distance(&frame(&mut told, far, FRAME), &at_rest()) < 1e-5));
    assert!(distance(&wait(&mut springs, far, 8), &at_rest()) < 1e-3);
}

#[test]
fn a_center_carries_the_chain_along() {
    let mut carried = chain(Spring::new(100.0, 8.0).with_drag(5.0));
    carried.center = Some(0);
    let mut springs = SpringBones::new(&rope(), &SpringSettings::new([carried], [])).unwrap();
    assert!((0..120).all(|step| distance(&frame(&mut springs, dash(step as f32 / 60.0), FRAME), &at_rest()) < 1e-4));
}

#[test]
fn moving_in_the_pose_is_the_same_as_moving_in_the_world_even_when_mirrored_or_far_away() {
    let (mut in_pose, mut in_world, mut mirrored) = (springs(hair(), &[]), springs(hair(), &[]), springs(hair(), &[]));
    let mirror = Transform { translation: Vec3::X * 5000.0, ..Transform::from_scale(vec3(-1.0, 1.0, 1.0)) };
    for place in (0..120).map(|step| dash(step as f32 / 60.0)) {
        let expected: Vec<_> =
            frame(&mut in_world, place, FRAME).into_iter().map(|point| place.transform_point(point)).collect();
        for (springs, placement) in [(&mut in_pose, STILL), (&mut mirrored, mirror)] {
            let mut pose = Pose::new(&rope());
            pose.set_local(0, place).unwrap();
            springs.update(&mut pose, placement, FRAME).unwrap();
            assert!(distance(&expected, &(1..JOINTS + 2).map(|bone| position(&pose, bone)).collect::<Vec<_>>()) < 1e-3);
        }
    }
}

#[test]
fn a_chain_that_hangs_from_another_follows_it_in_whatever_order_they_are_given() {
    let limp = Spring::new(0.0, 10.0).with_gravity(GRAVITY);
    let halves =
        [SpringChain::from_branch(&rope(), 4, limp).unwrap(), SpringChain::new((1..4).map(|bone| (bone, limp)), 4)];
    let mut springs = SpringBones::new(&rope(), &SpringSettings::new(halves, [])).unwrap();
    assert!(wait(&mut springs, STILL, 6)[JOINTS].distance(Vec3::NEG_Y * 0.6) < 1e-3);
}

#[test]
fn the_weight_is_the_part_of_each_turn_and_a_pause_changes_nothing() {
    let mut springs = springs(hair(), &[]);
    let swinging = (0..20).map(|_| frame(&mut springs, STILL, FRAME)).last().unwrap();
    assert!(distance(&swinging, &frame(&mut springs, STILL, 0.0)) < 1e-5);
    springs.set_weight(0.5).unwrap();
    let half = frame(&mut springs, STILL, 0.0)[1].angle_between(Vec3::X);
    assert!(half > 0.1 && (2.0 * half - swinging[1].angle_between(Vec3::X)).abs() < 1e-3);
    springs.set_weight(0.0).unwrap();
    assert!(distance(&frame(&mut springs, STILL, FRAME), &at_rest()) < 1e-6);
}

#[test]
fn bad_settings_and_numbers_are_refused() {
    let refuses = |chain: SpringChain, colliders: &[Collider]| {
        SpringBones::new(&rope(), &SpringSettings::new([chain], colliders.to_vec())).is_err()
    };
    let mut listed = chain(hair());
    listed.colliders = Some(vec![0]);
    assert!(
        refuses(listed, &[])
            && refuses(SpringChain::new([], 1), &[])
            && refuses(SpringChain::new([(3, hair())], 2), &[])
    );
    assert!(refuses(chain(Spring::new(-1.0, 0.0)), &[]) && refuses(chain(hair().with_gravity(Vec3::NAN)), &[]));
    assert!(refuses(chain(hair()), &[Collider::sphere(99, Vec3::ZERO, 1.0)]));
    assert!(refuses(chain(hair()), &[Collider::sphere(0, Vec3::ZERO, f32::NAN)]));

    let (mut springs, mut pose) = (springs(hair(), &[]), Pose::new(&rope()));
    assert_eq!(springs.update(&mut Pose::new(&biped()), STILL, FRAME), Err(Error::OtherSkeleton));
    assert!(springs.update(&mut pose, Transform::from_scale(Vec3::ZERO), FRAME).is_err());
    assert!(springs.update(&mut pose, STILL, f64::NAN).is_err() && springs.set_wind(Vec3::INFINITY).is_err());
    assert_eq!(pose, Pose::new(&rope()));

    // What overflows starts again.
    for x in [3e38, -3e38, 0.0] {
        frame(&mut springs, Transform::from_translation(Vec3::X * x), FRAME);
    }
    assert!(wait(&mut springs, STILL, 3)[JOINTS].y < -0.3);
}
