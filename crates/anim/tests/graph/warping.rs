//! Bending a clip's travel to end on a target.

use std::f32::consts::PI;

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;
use proptest::prelude::*;

use crate::figure::{animator, clip, place_hips, posed, root};
use crate::playing::{FRAME, seeded, vectors};

/// Stands until 0.2 s, leaps 2 m by 0.8 s, and stands.
fn vaulter() -> Animator {
    let mut animator = animator(root());
    animator.play(clip("vault"), Fade::NONE).unwrap().set_loop_mode(LoopMode::Once);
    animator
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_span_ends_on_the_target_at_any_rate(at in vectors(4.0), yaw in -3.0..3.0f32, rate in 1..150u32) {
        let goal = Transform { translation: at, rotation: Quat::from_rotation_y(yaw), ..Transform::IDENTITY };
        let (mut animator, mut place) = (vaulter(), Transform::IDENTITY);
        animator.set_warp_target("leap", Some(goal)).unwrap();
        for _ in 0..rate {
            place = place * animator.update(1.0 / f64::from(rate)).unwrap();
        }
        prop_assert!(place.to_mat4().abs_diff_eq(goal.to_mat4(), 1e-3), "{place:?}");
    }
}

#[test]
fn a_moving_target_is_reached_smoothly_and_only_within_the_span() {
    let goal = |frame: u32| Transform::from_translation(vec3(frame as f32 / 60.0, 0.0, 3.0));
    let (mut animator, mut place) = (vaulter(), Transform::IDENTITY);
    for frame in 1..=60 {
        animator.set_warp_target("leap", Some(place.try_inverse().unwrap() * goal(frame))).unwrap();
        let travel = animator.update(FRAME).unwrap();
        let limit = if (13..=48).contains(&frame) { 0.15 } else { 1e-3 };
        assert!(travel.translation.length() < limit, "{travel:?} in frame {frame}");
        place = place * travel;
    }
    assert!(place.translation.distance(goal(48).translation) < 1e-3);
}

#[test]
fn a_target_that_is_called_off_or_used_up_does_nothing() {
    let (mut animator, far) = (vaulter(), Some(Transform::from_translation(Vec3::X * 9.0)));
    animator.set_warp_target("leap", far).unwrap();
    animator.set_warp_target("leap", None).unwrap();
    assert!(animator.set_warp_target("leap", Some(Transform::from_translation(Vec3::NAN))).is_err());
    let mut vault = |target: Option<Transform>| {
        animator.play(clip("vault"), Fade::NONE).unwrap();
        target.inspect(|_| animator.set_warp_target("leap", target).unwrap());
        animator.update(0.9).unwrap().translation
    };
    assert!(vault(None).abs_diff_eq(Vec3::Z * 2.0, 1e-3));
    assert!(vault(far).abs_diff_eq(Vec3::X * 9.0, 1e-3));
    assert!(vault(None).abs_diff_eq(Vec3::Z * 2.0, 1e-3));
}

#[test]
fn a_lunge_out_of_a_run_or_out_and_back_has_no_leap() {
    for reach in [0.0, 0.5] {
        let lunge = posed("lunge", 1.0, &[Event::span("reach", 0.0, 0.6)], |phase, pose| {
            place_hips(pose, vec3(0.0, 1.0, reach * (phase.min(0.6) / 0.6 * PI).sin()), Quat::IDENTITY);
        });
        let (mut animator, mut place) = (animator(root().with_path(RootPath::Turning)), Transform::IDENTITY);
        animator.play(clip("run"), Fade::NONE).unwrap();
        animator.update(1.0).unwrap();
        animator.play(&lunge, Fade::seconds(0.2)).unwrap().set_loop_mode(LoopMode::Once);
        animator.set_warp_target("reach", Some(Transform::from_translation(Vec3::Z * 2.0))).unwrap();
        for _ in 0..36 {
            let travel = animator.update(FRAME).unwrap();
            place = place * travel;
            assert!(travel.translation.length() < 0.2 && place.translation.z < 2.001, "{travel:?} to {place:?}");
        }
        assert!(place.translation.abs_diff_eq(Vec3::Z * 2.0, 1e-3), "{place:?}");
    }
}
