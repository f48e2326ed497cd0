use bunraku_anim::glam::Vec3;
use bunraku_anim::*;
use proptest::prelude::*;

use crate::playing::*;

fn dances() -> [Clip; 3] {
    [dance(1, 1.0, &[]), dance(2, 0.7, &[]), dance(3, 1.3, &[])]
}

/// Has a layer of each mode.
fn layered() -> Animator {
    let mut animator = Animator::new(&biped());
    animator.add_layer(LayerMode::Override, Some(Mask::from_branch(&biped(), LEGS[0][0]).unwrap())).unwrap();
    animator.add_layer(LayerMode::ModelSpace, Some(Mask::from_branch(&biped(), SPINE).unwrap())).unwrap();
    animator.add_layer(LayerMode::Additive(Pose::new(&biped())), None).unwrap();
    animator
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn interrupting_any_fade_any_number_of_times_leaves_the_pose_of_that_instant(
        script in prop::collection::vec((0..8usize, 0..5usize, 0..4u8, 0.1..3.0f32, 0..4u8), 1..100),
    ) {
        let (clips, mut animator) = (dances(), layered());
        let space = BlendSpace::new([([0.0, 1.0], &clips[0]), ([1.0, -1.0], &clips[1]), ([-1.0, -1.0], &clips[2])]).unwrap();
        for (layer, what, kind, seconds, frames) in script {
            let before = animator.pose().clone();
            let fade = if kind == 0 { Fade::inertial(seconds) } else { Fade::seconds(seconds) };
            let layer = animator.layer_mut(layer.saturating_sub(4)).unwrap();
            match what {
                3 => _ = layer.play_blend(&space, fade).unwrap(),
                4 => layer.stop(fade).unwrap(),
                _ => layer.play(&clips[what], fade).unwrap().seek(seconds / 3.0).unwrap(),
            }
            animator.update(0.0).unwrap();
            prop_assert!(difference(animator.pose(), &before) < 1e-4);
            animator.update(1e-6).unwrap();
            prop_assert!(difference(animator.pose(), &before) < 1e-4);
            animator.update(FRAME * f64::from(frames)).unwrap();
        }
    }
}

#[test]
fn a_fade_interrupted_every_frame_moves_no_faster_than_its_clips() {
    let clips = dances();
    let fastest = |interrupt: &dyn Fn(&mut Animator, usize)| {
        let mut animator = Animator::new(&biped());
        animator.play(&clips[1], Fade::NONE).unwrap();
        animator.update(0.0).unwrap();
        let moves = (0..600).map(|frame| {
            let before = animator.pose().clone();
            interrupt(&mut animator, frame);
            animator.update(FRAME).unwrap();
            difference(animator.pose(), &before)
        });
        moves.fold(0.0, f32::max)
    };
    let alone = fastest(&|_, _| {});
    for fade in [Fade::seconds(0.5), Fade::seconds(5.0)] {
        assert!(fastest(&|animator, frame| _ = animator.play(&clips[frame % 3], fade).unwrap()) < 1.2 * alone);
    }
}

#[test]
fn a_cross_fade_follows_its_curve_and_ends_on_the_new_clip() {
    let [old, new, _] = dances();
    let mut animator = Animator::new(&biped());
    animator.play(&old, Fade::NONE).unwrap();
    animator.play(&new, Fade::seconds(0.4).with_ease(Ease::QuadIn)).unwrap();
    animator.update(0.2).unwrap();
    let mut expected = sampled(&old, 0.2);
    expected.blend(&sampled(&new, 0.2), 0.25).unwrap();
    assert!(difference(animator.pose(), &expected) < 1e-6 && animator.layer(0).unwrap().is_fading());
    animator.update(0.2).unwrap();
    assert!(*animator.pose() == sampled(&new, 0.4) && !animator.layer(0).unwrap().is_fading());
}

#[test]
fn an_inertial_fade_keeps_the_velocity_and_ends_on_the_new_clip() {
    let [old, new, _] = dances();
    let mut animator = Animator::new(&biped());
    animator.play(&old, Fade::NONE).unwrap();
    animator.update(0.305).unwrap();
    animator.play(&new, Fade::inertial(0.5)).unwrap();
    animator.update(0.001).unwrap();
    let frame = difference(&sampled(&old, 0.305), &sampled(&old, 0.306));
    assert!(difference(animator.pose(), &sampled(&old, 0.306)) < 0.05 * frame);
    animator.update(0.499).unwrap();
    assert_eq!(*animator.pose(), sampled(&new, 0.5));
}

#[test]
fn inertia_takes_no_jump_in_a_clip_for_a_velocity() {
    let mut motion = Motion::empty("", &biped(), 1.0).unwrap();
    let keys = [Key::new(0.0, Vec3::ZERO), Key::new(0.5, Vec3::X)];
    motion.bone_mut(ROOT).unwrap().translation = KeyChain::from_keys(Interpolation::Step, keys).unwrap();
    let clip = bake(motion, &[]);
    for time in [0.4999, 0.9999] {
        let mut animator = Animator::new(&biped());
        animator.play(&clip, Fade::NONE).unwrap().seek(time).unwrap();
        animator.layer_mut(0).unwrap().stop(Fade::inertial(0.3)).unwrap();
        animator.update(0.1).unwrap();
        assert!((0.0..=1.0).contains(&position(animator.pose(), ROOT).x));
    }
}

#[test]
fn layers_do_what_the_calls_on_a_pose_do() {
    let (clips, mut animator) = (dances(), layered());
    for (layer, weight) in [0.8, 0.5, 0.7, 0.3].into_iter().enumerate() {
        animator.layer_mut(layer).unwrap().play(&clips[layer % 3], Fade::NONE).unwrap();
        animator.layer_mut(layer).unwrap().set_weight(weight).unwrap();
    }
    animator.update(0.25).unwrap();

    let (rest, poses) = (Pose::new(&biped()), clips.map(|clip| sampled(&clip, 0.25)));
    let mut expected = rest.clone();
    expected.set_blend(&[(&poses[0], 0.8)]).unwrap();
    expected.blend_masked(&poses[1], 0.5, &Mask::from_branch(&biped(), LEGS[0][0]).unwrap()).unwrap();
    expected.blend_in_model_space(&poses[2], 0.7, Some(&Mask::from_branch(&biped(), SPINE).unwrap())).unwrap();
    expected.add_difference(&poses[0], &rest, 0.3, None).unwrap();
    assert!(difference(animator.pose(), &expected) < 1e-5);
}

#[test]
fn a_socket_is_of_the_same_frame_with_its_adjustments() {
    let mut animator = Animator::new(&biped());
    animator.play(&dances()[0], Fade::NONE).unwrap();
    let (leg, target) = (TwoBoneIk::new(&biped(), LEGS[0]).unwrap(), Vec3::new(0.2, 0.5, 0.3));
    animator.update_with(0.3, |pose, _| leg.solve(pose, target, None, 1.0)).unwrap();
    assert!(animator.socket(LEGS[0][2]).unwrap().w_axis.truncate().distance(target) < 1e-5);
    assert_eq!(animator.socket(99), None);
}

#[test]
fn animators_give_the_same_results_on_any_thread() {
    let clips = dances();
    let run = |index: usize| {
        let mut animator = layered();
        for frame in 0..30 {
            animator.layer_mut(frame % 4).unwrap().play(&clips[(index + frame) % 3], Fade::inertial(0.2)).unwrap();
            animator.update(FRAME).unwrap();
        }
        animator
    };
    std::thread::scope(|scope| {
        for (index, thread) in [0, 1, 2].map(|index| scope.spawn(move || run(index))).into_iter().enumerate() {
            assert_eq!(thread.join().unwrap().model_matrices(), run(index).model_matrices());
        }
    });
}

#[test]
fn one_thread_plays_any_number_of_skeletons() {
    for count in (0..50usize).chain(0..50) {
        let bone = |index: usize| Bone::new("", index.checked_sub(1), Transform::from_translation(Vec3::X));
        let skeleton = Skeleton::new((0..count).map(bone)).unwrap();
        let mut animator = Animator::new(&skeleton);
        let layer = animator.add_layer(LayerMode::ModelSpace, Some(Mask::full(&skeleton))).unwrap();
        let clip = bake(Motion::new("", &skeleton, 1.0).unwrap(), &[]);
        animator.layer_mut(layer).unwrap().play(&clip, Fade::inertial(0.2)).unwrap();
        animator.update(FRAME).unwrap();
        assert_eq!(difference(animator.pose(), &Pose::new(&skeleton)), 0.0);
    }
}

#[test]
fn bad_input_is_refused_and_leaves_the_animator_playing() {
    let stranger = Skeleton::new([Bone::new("", None, Transform::IDENTITY)]).unwrap();
    let ([clip, other, _], mut animator) = (dances(), Animator::new(&biped()));
    animator.play(&clip, Fade::NONE).unwrap();
    assert!(animator.play(&bake(Motion::new("", &stranger, 1.0).unwrap(), &[]), Fade::NONE).is_err());
    assert!(
        animator.play(&other, Fade::seconds(f32::NAN)).is_err() && animator.play(&other, Fade::inertial(-1.0)).is_err()
    );
    assert!(animator.add_layer(LayerMode::Additive(Pose::new(&stranger)), None).is_err());
    assert!(animator.add_layer(LayerMode::Override, Some(Mask::full(&stranger))).is_err());
    assert!(animator.layer(1).is_err() && animator.set_blend_point(f32::NAN).is_err());
    assert!(animator.update(f64::NAN).is_err() && animator.update(-FRAME).is_err());
    let swap = |pose: &mut Pose, _| {
        *pose = Pose::new(&stranger);
        Ok(())
    };
    assert_eq!(animator.update_with(0.0, swap), Err(Error::OtherSkeleton));
    animator.update(0.25).unwrap();
    assert_eq!(*animator.pose(), sampled(&clip, 0.25));
}
