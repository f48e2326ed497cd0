//! What a gameplay programmer expects of downloaded clips, with no tuning.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;
use serde_json::json;

use crate::figure::*;
use crate::playing::{FRAME, difference, position, sampled};
use crate::{assert_near, character, fired, heading_degrees};

fn travel(animator: &mut Animator, frames: usize) -> Transform {
    (0..frames).fold(Transform::IDENTITY, |place, _| place * animator.update(FRAME).unwrap())
}

fn playing(clip: &Clip, root: RootMotion) -> Animator {
    let mut animator = animator(root);
    animator.play(clip, Fade::NONE).unwrap();
    animator
}

fn blending(space: &BlendSpace, point: f32) -> Animator {
    let mut animator = animator(root());
    animator.set_blend_point(point).unwrap();
    animator.play_blend(space, Fade::NONE).unwrap();
    animator
}

#[test]
fn a_long_idle_does_not_set_the_pace() {
    let (idle, walk) = (clip("idle"), &clip("walk").with_footfalls());
    let members = [(0.0, idle), (WALK_SPEED, walk)];
    let by_markers = BlendSpace::with_markers(members, &["footfall[L]", "footfall[R]"]);
    for space in [BlendSpace::new(members), by_markers, BlendSpace::with_footfalls(members)] {
        for speed in [0.2, 0.5, 0.9] {
            let gone = travel(&mut blending(space.as_ref().unwrap(), speed), 660).translation;
            assert_near(gone.z / 11.0, speed, 0.01 * speed);
        }
    }
}

#[test]
fn a_graph_goes_at_the_speed_that_it_is_asked_for() {
    let members =
        json!([{"at": 0, "clip": "idle"}, {"at": WALK_SPEED, "clip": "walk"}, {"at": RUN_SPEED, "clip": "run"}]);
    let mut hero = character(json!({
        "parameters": {"speed": 0}, "root_motion": {}, "start": "move",
        "states": {"move": {"blend": "speed", "members": members}}
    }));
    for speed in [0.0, 0.5, 1.0, 1.4, 1.75, 2.2, 2.5] {
        hero.set_number("speed", speed).unwrap();
        assert_near(crate::travel(&mut hero, 1200).translation.z / 20.0, speed, 0.02 * speed);
    }
}

#[test]
fn a_member_whose_feet_do_not_take_turns_can_go_by_phase() {
    let limp = json!({"at": 0, "clip": "vault", "own_clock": false, "events": [{"name": "footfall[L]", "time": 0.5}]});
    let mut hero = character(json!({
        "parameters": {"speed": 0}, "root_motion": {}, "start": "move",
        "states": {"move": {"blend": "speed", "members": [limp, {"at": 1, "clip": "walk"}]}}
    }));
    assert_near(crate::travel(&mut hero, 120).translation.z, 4.0, 1e-3);
}

#[test]
fn an_idle_on_its_own_clock_keeps_its_own_time() {
    let space = BlendSpace::with_footfalls([(0.0, clip("idle")), (1.0, clip("walk"))]).unwrap();
    let (mut blended, mut alone) = (blending(&space, 0.7), playing(clip("idle"), root()));
    travel(&mut blended, 200);
    travel(&mut alone, 200);
    blended.set_blend_point(0.0).unwrap();
    blended.update(0.0).unwrap();
    assert!(difference(blended.pose(), alone.pose()) < 1e-4);
}

#[test]
fn a_one_shot_keeps_its_whole_turn_and_travel_through_its_fades() {
    for fade in [Fade::seconds(0.2), Fade::inertial(0.2)] {
        for frames in [48, 54, 60, 70] {
            let play = |name| {
                let mut animator = playing(clip("idle"), root());
                travel(&mut animator, 30);
                animator.play(clip(name), fade).unwrap().set_loop_mode(LoopMode::Once);
                let first = travel(&mut animator, frames);
                animator.play(clip("idle"), fade).unwrap();
                first * travel(&mut animator, 60)
            };
            assert_near(heading_degrees(play("turn")), 90.0, 0.1);
            assert_near(play("roll").translation.z, 3.0, 0.01);
        }
    }
}

#[test]
fn a_straight_walk_keeps_its_heading_and_its_swing_stays_in_the_pose() {
    let (mut animator, mut place) = (playing(clip("walk"), root()), Transform::IDENTITY);
    for frame in 1..66 {
        place = place * animator.update(FRAME).unwrap();
        assert_eq!(place.rotation, Quat::IDENTITY);
        assert_near(place.translation.x, 0.0, 1e-4);
        let hips = sampled(clip("walk"), frame as f32 / 60.0).local(HIPS).unwrap();
        assert!(animator.pose().local(HIPS).unwrap().rotation.abs_diff_eq(hips.rotation, 1e-4));
    }
}

#[test]
fn a_change_of_stance_is_no_turn_but_a_gentle_curve_is() {
    let net_turn = |is_cycle: bool| {
        let clip = posed("", 1.0, &[], |phase, pose| {
            let yaw = 10.0 * phase + 6.0 * (phase * TAU).sin();
            place_hips(pose, vec3(0.0, 1.0, phase), Quat::from_rotation_y(yaw.to_radians()));
            turn(pose, LEGS[0][0], Quat::from_rotation_x(if is_cycle { 0.0 } else { 0.5 * phase }));
        });
        heading_degrees(travel(&mut playing(&clip, root()), 60))
    };
    assert_near(net_turn(true), 10.0, 0.1);
    assert_near(net_turn(false), 0.0, 0.1);
}

#[test]
fn turning_yaw_off_after_a_turn_does_not_pop() {
    let mut animator = animator(root());
    animator.play(clip("about"), Fade::NONE).unwrap().set_loop_mode(LoopMode::Once);
    travel(&mut animator, 70);
    let hand = position(animator.pose(), ARMS[0][2]);
    animator.set_root_motion(Some(root().with_yaw(false))).unwrap();
    animator.play(clip("idle"), Fade::seconds(0.2)).unwrap();
    assert_eq!(travel(&mut animator, 1).rotation, Quat::IDENTITY);
    assert!(position(animator.pose(), ARMS[0][2]).distance(hand) < 0.01);
}

#[test]
fn an_idle_goes_nowhere_and_keeps_its_sway() {
    let mut animator = playing(clip("idle"), root());
    assert_eq!(travel(&mut animator, 148), Transform::IDENTITY);
    assert_near(position(animator.pose(), HIPS).x, 0.09, 1e-3);
}

#[test]
fn fades_with_height_on_stay_level_while_a_climb_climbs() {
    let mut animator = animator(root().with_axes([true; 3]));
    let mut height = 0.0;
    for fade in 0..120 {
        animator.play(clip(["walk", "run"][fade % 2]), Fade::seconds(0.2)).unwrap();
        height += travel(&mut animator, 20 + fade % 7).translation.y;
    }
    assert_near(height, 0.0, 1e-4);
    let climb =
        posed("", 1.0, &[], |phase, pose| place_hips(pose, vec3(0.0, 1.0 + 0.4 * phase, phase), Quat::IDENTITY));
    animator.play(&climb, Fade::NONE).unwrap();
    assert_near(travel(&mut animator, 180).translation.y, 1.2, 1e-3);
}

#[test]
fn leaving_a_roll_or_a_cartwheel_at_any_point_keeps_the_heading() {
    let cartwheel = posed("", 1.0, &[], |phase, pose| {
        let lean = Quat::from_rotation_x(2.0_f32.to_radians() * (phase * PI).sin());
        place_hips(pose, vec3(2.0 * phase, 1.0, 0.0), lean * Quat::from_rotation_z(-phase * TAU));
    });
    for trick in [clip("roll"), &cartwheel] {
        for (path, frames) in
            [RootPath::Auto, RootPath::Turning].into_iter().flat_map(|path| [15, 27, 30, 45].map(|n| (path, n)))
        {
            let mut animator = playing(&trick.with_root_motion(&root().with_path(path)).unwrap(), root());
            let first = travel(&mut animator, frames);
            animator.play(clip("walk"), Fade::seconds(0.2)).unwrap();
            assert_near(heading_degrees(first * travel(&mut animator, 60)), 0.0, 2.0);
        }
    }
}

#[test]
fn any_axis_can_be_up() {
    for (up, to_model) in [(Axis::Z, Quat::from_rotation_x(FRAC_PI_2)), (Axis::X, Quat::from_rotation_z(-FRAC_PI_2))] {
        let quarter = posed("", 1.0, &[], |phase, pose| {
            let angle = phase * FRAC_PI_2;
            let place = vec3(1.0 - angle.cos(), 1.0, angle.sin());
            place_hips(pose, to_model * place, to_model * Quat::from_rotation_y(angle));
        });
        let mut animator = playing(&quarter, root().with_up(up));
        let half = travel(&mut animator, 120);
        assert!(half.rotation.angle_between(Quat::from_axis_angle(to_model * Vec3::Y, PI)) < 2e-3);
        assert!((half * travel(&mut animator, 120)).translation.length() < 1e-3);
    }
}

#[test]
fn a_refaced_clip_starts_looking_forwards() {
    let askew = Quat::from_rotation_y(1.0);
    let walk = posed("", 1.0, &[], |phase, pose| place_hips(pose, askew * vec3(0.0, 1.0, phase), askew));
    let mut animator = playing(&walk, root().with_refacing(true));
    assert!(travel(&mut animator, 90).translation.abs_diff_eq(Vec3::Z * 1.5, 1e-3));
    assert!(animator.pose().local(HIPS).unwrap().rotation.angle_between(Quat::IDENTITY) < 2e-3);
}

#[test]
fn an_event_under_a_finished_fade_fires_at_no_rate() {
    let under = posed("", 1.0, &[Event::point("before", 0.2), Event::point("after", 0.21)], |_, _| {});
    for rate in [1, 24, 60, 240] {
        let mut animator = playing(&under, root());
        let top = animator.add_layer(LayerMode::Override, None).unwrap();
        animator.layer_mut(top).unwrap().play(clip("idle"), Fade::seconds(0.205)).unwrap();
        let mut heard = Vec::new();
        for _ in 0..rate {
            animator.update(1.0 / f64::from(rate)).unwrap();
            heard.extend(fired(animator.events()));
        }
        assert_eq!(heard, ["before Point"], "at {rate} Hz");
    }
}

#[test]
fn footfalls_are_found_whether_a_clip_travels_or_runs_on_the_spot() {
    for (stride, on_the_spot) in [(Vec3::Z, false), (Vec3::Z, true), (Vec3::NEG_Z, true), (Vec3::X * 0.7, false)] {
        let walk = gait("", 1.0, stride, 0.25, on_the_spot).with_footfalls();
        let [left, right] = walk.events() else { panic!("{:?}", walk.events()) };
        assert_eq!([&left.name, &right.name], ["footfall[L]", "footfall[R]"]);
        assert_near(left.time, 0.25, 0.05);
        assert_near(right.time, 0.75, 0.05);
        assert_eq!(walk.with_footfalls().events(), walk.events());
    }
    for name in ["idle", "bow", "still"] {
        assert_eq!(clip(name).with_footfalls().events(), []);
    }
}

#[test]
fn gaits_that_start_on_opposite_feet_blend_without_sliding() {
    let back = gait("", 0.8, Vec3::NEG_Z * 1.2, 0.3, false);
    let aside = gait("", 0.73, vec3(-0.7, 0.0, -0.8), 0.8, false);
    let slide = |space: BlendSpace| {
        let (mut animator, mut place) = (blending(&space, 0.5), Transform::IDENTITY);
        let mut ankle = || {
            place = place * animator.update(FRAME).unwrap();
            place.transform_point(position(animator.pose(), LEGS[0][2]))
        };
        let path: Vec<Vec3> = (0..300).map(|_| ankle()).collect();
        let floor = path.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        let planted = path.windows(2).filter(|pair| pair[0].y.max(pair[1].y) < floor + 0.02);
        let speeds: Vec<f32> = planted.map(|pair| (pair[1] - pair[0]).with_y(0.0).length() * 60.0).collect();
        speeds.iter().sum::<f32>() / speeds.len() as f32
    };
    let members = [(0.0, &back), (1.0, &aside)];
    let [by_phase, by_footfalls] =
        [BlendSpace::new(members), BlendSpace::with_footfalls(members)].map(Result::unwrap).map(slide);
    assert!(by_footfalls < 0.15 && by_phase > 0.3, "{by_footfalls} and {by_phase} m/s");
}

#[test]
fn a_get_up_fades_from_the_ragdolls_last_pose() {
    let mut lying = Pose::new(&skeleton());
    place_hips(&mut lying, vec3(0.3, 0.1, 0.0), Quat::from_rotation_x(FRAC_PI_2));
    for fade in [Fade::seconds(0.5), Fade::inertial(0.5)] {
        let mut animator = playing(clip("walk"), root());
        animator.layer_mut(0).unwrap().play_pose(&lying, Fade::NONE).unwrap();
        assert_eq!(travel(&mut animator, 10), Transform::IDENTITY);
        assert!(difference(animator.pose(), &lying) < 1e-6);
        animator.play(clip("still"), fade).unwrap();
        travel(&mut animator, 1);
        assert!(difference(animator.pose(), &lying) < 0.02);
        travel(&mut animator, 30);
        assert!(difference(animator.pose(), &Pose::new(&skeleton())) < 1e-5);
    }
}

#[test]
fn a_foot_that_only_slips_makes_no_footfall() {
    let recoil = posed("recoil", 1.0, &[], |phase, pose| {
        let kick = (phase / 0.06).min((1.0 - phase) / 0.94);
        place_hips(pose, vec3(0.0, 1.0 + 0.015 * kick, -0.05 * kick), Quat::IDENTITY);
    });
    assert_eq!(recoil.with_footfalls().events(), []);
}

#[test]
fn a_foot_that_moves_alone_steps_in_a_one_shot_but_not_in_a_loop() {
    let kick = posed("kick", 1.0, &[], |phase, pose| {
        turn(pose, LEGS[0][0], Quat::from_rotation_x(-0.8 * (phase.min(0.5) * TAU).sin()));
    });
    assert_eq!(kick.with_loop_mode(LoopMode::Once).with_footfalls().events().len(), 1);
    assert_eq!(kick.with_loop_mode(LoopMode::Loop).with_footfalls().events(), []);
}
