//! A warm animator leaves the heap alone.

mod playing;

use std::hint::black_box;

use bunraku_anim::glam::Vec3;
use bunraku_anim::*;
use playing::*;

#[test]
fn frames_with_fades_layers_events_root_motion_and_ik_allocate_nothing() {
    let skeleton = biped();
    let space =
        BlendSpace::with_markers([(0.0, &gait(1.1, 1.1, 0.6)), (1.0, &gait(0.7, 1.7, 0.4))], &["left"]).unwrap();
    let attack = dance(1, 0.5, &[Event::span("blade", 0.0, 0.4), Event::point("grunt", 0.1)]);
    let mut animator = Animator::new(&skeleton);
    animator.set_root_motion(Some(RootMotion::new(&skeleton, ROOT).unwrap())).unwrap();
    animator.play_blend(&space, Fade::seconds(0.2)).unwrap();
    for mode in [LayerMode::Override, LayerMode::ModelSpace, LayerMode::Additive(Pose::new(&skeleton))] {
        let layer = animator.add_layer(mode, Some(Mask::from_branch(&skeleton, SPINE).unwrap())).unwrap();
        animator.layer_mut(layer).unwrap().play(&attack, Fade::seconds(0.3)).unwrap();
    }
    let mut feet = FootPlanter::new(&skeleton, HIPS, &LEGS).unwrap();
    let look = AimIk::new(&skeleton, &[(SPINE, 1.0), (HEAD, 1.0)], Vec3::Z).unwrap();
    let kick = TwoBoneIk::new(&skeleton, LEGS[0]).unwrap();
    animator.update(FRAME).unwrap();
    // Room for inertia, and for over two fades on a layer, is made when they first happen.
    for fade in [Fade::inertial(0.3), Fade::seconds(0.3)] {
        animator.play_blend(&space, fade).unwrap();
        (1..3).for_each(|layer| _ = animator.layer_mut(layer).unwrap().play(&attack, fade).unwrap());
        animator.update(FRAME).unwrap();
    }

    let (mut place, mut events) = (Transform::IDENTITY, 0);
    let counted = allocation_counter::measure(|| {
        for frame in 0..600 {
            animator.set_blend_point((frame as f32 / 20.0).sin().abs()).unwrap();
            // Layer 1 is interrupted so often that it has to drop fades.
            animator.layer_mut(1).unwrap().play(&attack, Fade::seconds(1.0)).unwrap();
            match frame % 100 {
                30 => _ = animator.play_blend(&space, Fade::inertial(0.3)).unwrap(),
                50 => animator.layer_mut(2).unwrap().stop(Fade::seconds(0.1)).unwrap(),
                70 => _ = animator.layer_mut(2).unwrap().play(&attack, Fade::inertial(0.1)).unwrap(),
                _ => {}
            }
            let adjust = |pose: &mut Pose, travel| {
                place = place * travel;
                feet.plant(pose, place, FRAME, |point| Some(Ground::new(0.1 * point.z.sin(), Vec3::Y)))?;
                kick.solve(pose, Vec3::ONE, Some(Vec3::Z), 0.5)?;
                look.solve(pose, Vec3::ONE, 1.0)
            };
            animator.update_with(FRAME, adjust).unwrap();
            events += animator.events().count();
            black_box(animator.socket(HEAD));
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!(events > 1200 && place.translation.z > 10.0);
}

#[test]
fn the_counter_sees_an_allocation() {
    assert!(allocation_counter::measure(|| drop(black_box(Animator::new(&biped())))).count_total > 0);
}
