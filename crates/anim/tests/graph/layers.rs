//! Layers, actions, the game's own pose, and replacing the graph.

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::*;
use serde_json::{Value, json};

use crate::figure::*;
use crate::playing::{FRAME, difference, sampled};
use crate::{after, assert_near, character, fired, graph, heading_degrees, spec, travel};

fn walker(layers: Value) -> Value {
    json!({
        "parameters": {"weight": 1, "fall": false},
        "root_motion": {},
        "masks": {"upper": {"Spine": 1, "RightArm": 0}},
        "start": "walk",
        "states": {"walk": {"clip": "walk"}, "ragdoll": {"pose": true}},
        "transitions": [
            {"from": "walk", "to": "ragdoll", "when": "fall"},
            {"from": "ragdoll", "to": "walk", "when": "!fall", "fade": 0.5}
        ],
        "layers": layers
    })
}

fn layer(mode: &str, clip: &str) -> Value {
    json!([{"name": "top", "mode": mode, "mask": "upper", "weight": "weight", "start": "on",
        "states": {"on": {"clip": clip, "loop": "once"}, "off": {}},
        "transitions": [{"from": "on", "to": "off", "when": "finished", "fade": 0.2}]}])
}

#[test]
fn a_layer_acts_as_the_same_blend_of_poses_does() {
    let mut mask = Mask::from_branch(&skeleton(), SPINE).unwrap();
    mask.set_branch(ARMS[1][0], 0.0).unwrap();
    for (mode, name) in
        ["override", "model_space", "additive"].into_iter().flat_map(|mode| [(mode, "right"), (mode, "bow")])
    {
        let (mut plain, mut layered) = (character(walker(json!([]))), character(walker(layer(mode, name))));
        layered.set_number("weight", 0.75).unwrap();
        assert_eq!(travel(&mut layered, 24), travel(&mut plain, 24));
        let (mut expected, top) = (plain.pose().clone(), sampled(clip(name), 0.4));
        match mode {
            "override" => expected.blend_masked(&top, 0.75, &mask),
            "model_space" => expected.blend_in_model_space(&top, 0.75, Some(&mask)),
            _ => expected.add_difference(&top, &sampled(clip(name), 0.0), 0.75, Some(&mask)),
        }
        .unwrap();
        assert!(difference(layered.pose(), &expected) < 1e-5, "{mode} {name}");

        assert_eq!(after(&mut layered, 1.0), "walk off");
        plain.update(1.0).unwrap();
        assert!(difference(layered.pose(), plain.pose()) < 1e-6);
    }
}

#[test]
fn an_action_covers_the_graph_and_returns_by_itself() {
    let (mut plain, mut hero) = (character(walker(json!([]))), character(walker(json!([]))));
    hero.play_action("left", Fade::seconds(0.2), None).unwrap();
    hero.update(0.2).unwrap();
    assert_eq!(hero.update(0.3).unwrap(), Transform::IDENTITY);
    assert_eq!(fired(hero.events()), ["hit Point", "cancel Begin"]);
    assert_eq!(hero.action().map(Clip::name), Some("left"));
    assert!(difference(hero.pose(), &sampled(clip("left"), 0.5)) < 1e-5);

    hero.update(0.7).unwrap();
    plain.update(1.2).unwrap();
    assert!(hero.action().is_none() && difference(hero.pose(), plain.pose()) < 1e-6);
}

#[test]
fn a_masked_action_leaves_the_legs_walking_and_a_looping_one_goes_on_until_stopped() {
    let mut hero = character(walker(json!([])));
    hero.play_action("left", Fade::NONE, Some("upper")).unwrap().set_loop_mode(LoopMode::Loop);
    assert_near(travel(&mut hero, 132).translation.z, 2.2, 1e-3);
    assert!(hero.action().is_some());
    hero.stop_action(Fade::NONE).unwrap();
    hero.update(FRAME).unwrap();
    assert_eq!(hero.pose().local(ARMS[0][0]), Some(skeleton().bones()[ARMS[0][0]].rest));
}

#[test]
fn a_pose_state_shows_the_games_pose_and_is_left_with_no_pop() {
    let (mut hero, mut lying) = (character(walker(json!([]))), Pose::new(&skeleton()));
    place_hips(&mut lying, Vec3::Y * 0.1, Quat::from_rotation_x(1.5));
    hero.set_flag("fall", true).unwrap();
    hero.set_pose(&lying).unwrap();
    assert_eq!(after(&mut hero, 1.0), "ragdoll");
    assert!(difference(hero.pose(), &lying) < 1e-6);
    hero.set_flag("fall", false).unwrap();
    assert_eq!(after(&mut hero, FRAME), "walk");
    assert!(difference(hero.pose(), &lying) < 0.02);
}

#[test]
fn the_same_graph_put_in_again_changes_nothing() {
    let file = walker(layer("additive", "right"));
    let mut hero = character(file.clone());
    hero.set_number("weight", 0.5).unwrap();
    hero.play_action("left", Fade::seconds(0.1), Some("upper")).unwrap();
    hero.update(0.5).unwrap();
    let mut kept = hero.clone();
    hero.set_graph(&graph(file)).unwrap();
    for _ in 0..60 {
        assert!(travel(&mut hero, 1).translation.distance(travel(&mut kept, 1).translation) < 1e-6);
        assert_eq!(fired(hero.events()), fired(kept.events()));
        assert!(difference(hero.pose(), kept.pose()) < 1e-3);
    }
}

#[test]
fn another_graph_takes_over_with_no_jump_and_ends_the_open_spans() {
    let mut hero = character(walker(layer("override", "left")));
    hero.update(0.5).unwrap();
    let before = hero.pose().clone();
    hero.set_graph(&graph(json!({"start": "bow", "states": {"bow": {"clip": "bow"}}}))).unwrap();
    assert_eq!(after(&mut hero, 1e-4), "bow");
    assert_eq!(fired(hero.events()), ["cancel End"]);
    assert!(difference(hero.pose(), &before) < 1e-3);
    hero.update(0.25 - 1e-4).unwrap();
    assert!(difference(hero.pose(), &sampled(clip("bow"), 0.25)) < 1e-5);
}

#[test]
fn an_action_does_not_travel_by_the_mask_of_the_next() {
    let mut hero = character(walker(json!([])));
    hero.play_action("about", Fade::seconds(0.2), Some("upper")).unwrap();
    hero.update(0.85).unwrap();
    let before = hero.pose().clone();
    hero.play_action("left", Fade::seconds(0.2), None).unwrap();
    assert!(difference(hero.update_pose(), &before) < 1e-4);
    assert_near(heading_degrees(travel(&mut hero, 60)), 0.0, 0.01);
}

#[test]
fn the_graphs_root_motion_goes_over_a_clips_own_in_states_and_actions() {
    let clips = [clip("turn").with_root_motion(&root()).unwrap()];
    for (root_motion, degrees) in [(json!({}), 45.0), (json!({"yaw": false}), 0.0)] {
        let file = json!({"root_motion": root_motion, "start": "turn", "states": {"turn": {"clip": "turn"}}});
        let mut hero = GraphAnimator::new(&Graph::new(&spec(file), &clips).unwrap());
        assert_near(heading_degrees(travel(&mut hero, 30)), degrees, 0.1);
        hero.play_action("turn", Fade::NONE, None).unwrap();
        assert_near(heading_degrees(travel(&mut hero, 30)), degrees, 0.1);
    }
}

#[test]
fn an_action_rises_as_a_state_that_plays_once_does() {
    let hop = posed("hop", 1.0, &[], |phase, pose| {
        place_hips(pose, Vec3::Y * (1.0 + 1.2 * phase * (1.0 - phase)), Quat::IDENTITY);
    });
    let states = json!({"hop": {"clip": "hop", "loop": "once"}});
    let file = json!({"root_motion": {"height": true}, "start": "hop", "states": states});
    let mut hero = GraphAnimator::new(&Graph::new(&spec(file), &[hop]).unwrap());
    assert_near(travel(&mut hero, 30).translation.y, 0.3, 0.01);
    hero.play_action("hop", Fade::NONE, None).unwrap();
    assert_near(travel(&mut hero, 30).translation.y, 0.3, 0.01);
}
