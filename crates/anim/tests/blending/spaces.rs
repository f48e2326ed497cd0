use std::f32::consts::TAU;

use bunraku_anim::glam::Vec2;
use bunraku_anim::{Animator, BlendSpace, Clip, Error, Event, Fade, Motion, Pose};
use proptest::prelude::*;

use crate::playing::*;

fn space_of(points: &[Vec2]) -> BlendSpace {
    let clip = timer(1.0, &[]);
    BlendSpace::new(points.iter().map(|&point| (point, &clip))).unwrap()
}

fn weights(space: &BlendSpace, point: Vec2) -> Vec<f32> {
    let mut weights = vec![0.0; space.clips().len()];
    space.weights(point).unwrap().for_each(|(clip, weight)| weights[clip] += weight);
    weights
}

/// Any part of a grid, which has rows and squares, or a ring about a centre, with unequal axes.
fn layout() -> impl Strategy<Value = Vec<Vec2>> {
    let grid = prop::collection::btree_set((-2..3i8, -2..3i8), 1..14)
        .prop_map(|cells| cells.into_iter().map(|(x, y)| Vec2::new(f32::from(x) * 90.0, f32::from(y) * 0.7)).collect());
    let ring = (3..13u8).prop_map(|count| {
        (0..count)
            .map(|index| Vec2::from_angle(TAU * f32::from(index) / f32::from(count)))
            .chain([Vec2::ZERO])
            .collect()
    });
    prop_oneof![grid, ring].prop_shuffle()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_clip_has_all_the_weight_at_its_own_point(points in layout()) {
        let space = space_of(&points);
        for (clip, &point) in points.iter().enumerate() {
            prop_assert_eq!(space.weights(point).unwrap().collect::<Vec<_>>(), [(clip, 1.0)]);
        }
    }

    #[test]
    fn weights_give_back_any_point_among_the_clips(points in layout(), shares in prop::collection::vec(0.01..1.0f32, 14)) {
        let mean = |shares: &[f32]| points.iter().zip(shares).map(|(&at, share)| at * *share).sum::<Vec2>();
        let point = mean(&shares) / shares[..points.len()].iter().sum::<f32>();
        let weights = weights(&space_of(&points), point);
        prop_assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-6);
        prop_assert!(mean(&weights).abs_diff_eq(point, 1e-3), "{weights:?}");
    }

    #[test]
    fn weights_do_not_jump_along_any_path(points in layout(), from in vectors(1.5), to in vectors(1.5)) {
        let (space, size) = (space_of(&points), points.iter().fold(Vec2::ONE, |size, point| size.max(point.abs())));
        let path: Vec<_> = (0..=500).map(|at| weights(&space, from.lerp(to, at as f32 / 500.0).truncate() * size)).collect();
        for pair in path.windows(2) {
            prop_assert!(pair[0].iter().zip(&pair[1]).all(|(a, b)| (a - b).abs() < 0.25), "{pair:?}");
        }
    }
}

#[test]
fn a_line_blends_neighbours_and_holds_its_ends() {
    let space = space_of(&[4.0, 0.0, 1.0].map(|x| Vec2::X * x));
    for (x, expected) in
        [(-1e30, [0.0, 1.0, 0.0]), (0.5, [0.0, 0.5, 0.5]), (1.75, [0.25, 0.0, 0.75]), (1e30, [1.0, 0.0, 0.0])]
    {
        assert_eq!(weights(&space, Vec2::X * x), expected);
    }
}

/// Returns a clip whose channel 0 is 0 at each left step and 1 at each right one, and straight between.
fn stepping(length: f32, steps: &[(&str, f32)]) -> Clip {
    let mut motion = Motion::empty("", &biped(), length).unwrap();
    let laps =
        [-1.0, 0.0, 1.0].into_iter().flat_map(|lap| steps.iter().map(move |&(foot, at)| (foot, at + lap * length)));
    let keys = laps.map(|(foot, time)| bunraku_anim::Key::new(time, f32::from(foot == "R")));
    *motion.channel_mut(0).unwrap() = bunraku_anim::KeyChain::from_keys(Default::default(), keys).unwrap();
    bake(motion, &steps.iter().map(|&(foot, time)| Event::point(foot, time)).collect::<Vec<_>>())
}

#[test]
fn markers_keep_clips_in_step_wherever_they_start_and_however_many_cycles_they_hold() {
    let walk = stepping(1.1, &[("R", 0.2), ("L", 0.5)]);
    let run = stepping(1.4, &[("L", 0.1), ("R", 0.3), ("L", 0.8), ("R", 1.3)]);
    let space = BlendSpace::with_markers([(0.0, &walk), (1.0, &run)], &["L", "R"]).unwrap();
    let mut animator = Animator::new(&biped());
    animator.play_blend(&space, Fade::NONE).unwrap();
    let mut steps = 0;
    for frame in 0..5000 {
        // Were the clips out of step, new weights would change the channel.
        let before = animator.pose().channels()[0];
        animator.set_blend_point((frame % 7) as f32 / 6.0).unwrap();
        animator.update(0.0).unwrap();
        assert!((animator.pose().channels()[0] - before).abs() < 1e-4);

        animator.update(0.001).unwrap();
        for event in animator.events() {
            assert!((animator.pose().channels()[0] - f32::from(event.name == "R")).abs() < 0.01);
            steps += 1;
        }
    }
    assert_eq!(steps, 12);
}

#[test]
fn without_markers_clips_share_their_phase() {
    let (space, mut pose) =
        (BlendSpace::new([(0.0, &timer(2.0, &[])), (1.0, &timer(0.5, &[]))]).unwrap(), Pose::new(&biped()));
    let mut animator = Animator::new(&biped());
    animator.set_blend_point(0.5).unwrap();
    animator.play_blend(&space, Fade::NONE).unwrap();
    animator.update(1.25 * 3.4).unwrap();
    space.sample(0.5, 0.4, &mut pose).unwrap();
    assert!((pose.channels()[0] - 0.4).abs() < 1e-6 && difference(animator.pose(), &pose) < 1e-6);
}

#[test]
fn the_cycle_takes_each_clip_at_its_own_speed_and_a_still_pose_not_at_all() {
    let mut fast = Motion::empty("", &biped(), 1.0).unwrap();
    fast.set_speed(2.0).unwrap();
    let space = BlendSpace::new([(0.0, &timer(0.0, &[])), (1.0, &timer(1.5, &[])), (2.0, &bake(fast, &[]))]).unwrap();
    assert_eq!([0.5, 1.5, 2.0].map(|point| space.length(point).unwrap()), [1.5, 1.0, 0.5]);
    space.sample(0.0, 0.5, &mut Pose::new(&biped())).unwrap();
}

#[test]
fn a_space_that_cannot_be_played_is_refused() {
    let (walk, hop) = (stepping(1.0, &[("L", 0.0), ("R", 0.5)]), stepping(1.0, &[("L", 0.0), ("L", 0.5)]));
    assert!(BlendSpace::new([(0.0, &walk); 0]).is_err());
    assert!(BlendSpace::new([(1.0, &walk), (1.0, &hop)]).is_err());
    assert!(BlendSpace::new([(f32::NAN, &walk)]).is_err());
    assert!(BlendSpace::with_markers([(0.0, &walk), (1.0, &hop)], &["L", "R"]).is_err());
    assert!(matches!(BlendSpace::with_markers([(0.0, &walk)], &["left"]), Err(Error::NoSuchName { .. })));
}
