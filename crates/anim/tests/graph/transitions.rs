//! Which transition is taken, and when.

use bunraku_anim::*;
use serde_json::{Value, json};

use crate::figure::clip;
use crate::playing::{FRAME, difference, sampled};
use crate::{after, assert_near, character, fired, heading_degrees, travel};

/// Has the loops `a` and `b`, and the blows `left` and `right`, which last 1 s.
fn with(transitions: Value) -> GraphAnimator {
    character(json!({
        "parameters": {"speed": 0, "slow": 0, "ready": false, "go": "trigger", "brief": "trigger"},
        "damping": {"slow": 0.5},
        "expiry": {"brief": 0.25},
        "start": "a",
        "states": {
            "a": {"clip": "walk"}, "b": {"clip": "run"},
            "left": {"clip": "left", "loop": "once"}, "right": {"clip": "right", "loop": "once"}
        },
        "transitions": transitions
    }))
}

fn time(character: &GraphAnimator) -> f32 {
    character.layer(0).unwrap().playhead().unwrap().time()
}

#[test]
fn every_term_must_hold() {
    let cases = [
        ("speed < 1", false),
        ("speed <= 1", true),
        ("speed>0.5", true),
        ("speed >= 1.5", false),
        ("speed == 1", true),
        ("speed != 1", false),
        ("0.5 < speed", true),
        ("speed > -1e3", true),
        ("ready", false),
        (" ! ready ", true),
    ];
    for (term, holds) in cases {
        let mut hero = with(json!([{"from": "a", "to": "b", "when": [term, "go"]}]));
        hero.set_number("speed", 1.0).unwrap();
        assert_eq!(after(&mut hero, FRAME), "a");
        hero.fire("go").unwrap();
        assert_eq!(after(&mut hero, FRAME), if holds { "b" } else { "a" }, "{term}");
    }
}

#[test]
fn the_first_that_holds_is_taken_and_uses_up_its_trigger() {
    let mut hero = with(json!([
        {"from": "a", "to": "left", "when": ["go", "ready"]},
        {"from": "a", "to": "b", "when": "go"},
        {"from": ["a", "b"], "to": "right", "when": "go"}
    ]));
    hero.fire("go").unwrap();
    assert_eq!(after(&mut hero, FRAME), "b");
    assert_eq!(hero.parameter("go").unwrap(), 0.0);
}

#[test]
fn a_trigger_waits_unless_it_lapses() {
    for (trigger, wait, state) in [("go", 60.0, "b"), ("brief", 0.2, "b"), ("brief", 0.3, "a")] {
        let mut hero = with(json!([{"from": "a", "to": "b", "when": [trigger, "ready"]}]));
        hero.fire(trigger).unwrap();
        hero.update(wait).unwrap();
        hero.set_flag("ready", true).unwrap();
        assert_eq!(after(&mut hero, FRAME), state);
    }
}

#[test]
fn any_state_is_any_other() {
    let mut hero = with(json!([{"from": "*", "to": "left", "when": "ready"}]));
    hero.set_flag("ready", true).unwrap();
    assert_eq!(after(&mut hero, 0.25), "left");
    hero.update(0.25).unwrap();
    assert_eq!(time(&hero), 0.5);
}

#[test]
fn the_rest_of_a_step_is_played_in_the_next_state() {
    let mut hero = with(json!([
        {"from": "a", "to": "left", "exit": 0.5},
        {"from": "left", "to": "right", "when": "finished"},
        {"from": "right", "to": "b", "exit": 0.25}
    ]));
    assert_eq!(after(&mut hero, 0.55 + 1.0 + 0.25 + 0.125), "b");
    assert_near(time(&hero), 0.125, 1e-6);
    let blows = fired(hero.events().filter(|event| !event.name.starts_with("footfall")));
    assert_eq!(blows, ["hit Point", "cancel Begin", "cancel End"]);
}

#[test]
fn a_loop_that_has_passed_its_exit_goes_round_again() {
    let mut hero = with(json!([{"from": "a", "to": "b", "when": "ready", "exit": 0.5}]));
    hero.update(0.6).unwrap();
    hero.set_flag("ready", true).unwrap();
    assert_eq!(after(&mut hero, 1.0), "a");
    assert_eq!(after(&mut hero, 0.1), "b");
    assert_near(time(&hero), 0.05, 1e-6);
}

#[test]
fn a_cancel_window_takes_a_press_from_before_it_but_not_from_after() {
    for (pressed, expected) in [(0.1, ("right", 0.5)), (0.5, ("right", 0.4)), (0.75, ("left", 0.9))] {
        let mut hero = with(json!([{"from": "left", "to": "right", "when": "go", "during": "cancel"}]));
        hero.go_to("left", Fade::NONE).unwrap();
        hero.update(pressed).unwrap();
        hero.fire("go").unwrap();
        assert_eq!(after(&mut hero, 0.9 - pressed), expected.0);
        assert_near(time(&hero), expected.1, 1e-6);
    }
}

#[test]
fn a_fade_says_what_may_interrupt_it() {
    for (interrupt, expected) in [("any", ["left", "right"]), ("earlier", ["left", "b"]), ("never", ["b", "b"])] {
        for ((name, wanted), expected) in [("ready", "left"), ("brief", "right")].into_iter().zip(expected) {
            let mut hero = with(json!([
                {"from": "b", "to": "left", "when": "ready"},
                {"from": "a", "to": "b", "fade": 0.2, "interrupt": interrupt},
                {"from": "b", "to": "right", "when": "brief"}
            ]));
            hero.update(0.05).unwrap();
            hero.set_flag(name, true).unwrap();
            assert_eq!(after(&mut hero, 0.1), expected);
            assert_eq!(after(&mut hero, 0.1), wanted);
        }
    }
}

#[test]
fn neither_kind_of_fade_jumps_and_both_arrive() {
    for inertial in [false, true] {
        let mut hero = with(json!([{"from": "left", "to": "right", "when": "go", "fade": 0.3, "inertial": inertial}]));
        hero.go_to("left", Fade::NONE).unwrap();
        hero.update(0.5).unwrap();
        let before = hero.pose().clone();
        hero.fire("go").unwrap();
        assert_eq!(after(&mut hero, 0.001), "right");
        assert!(difference(hero.pose(), &before) < 0.005);
        hero.update(0.399).unwrap();
        assert!(difference(hero.pose(), &sampled(clip("right"), 0.4)) < 1e-5);
    }
}

#[test]
fn a_state_that_starts_in_step_lands_the_same_foot_next() {
    for start in [0.1, 0.4, 0.7, 1.0] {
        let next_footfall = |goes_on: bool| {
            let mut hero = with(json!([{"from": "a", "to": "b", "when": "ready", "fade": 0.2, "in_step": true}]));
            hero.update(start).unwrap();
            hero.set_flag("ready", !goes_on).unwrap();
            hero.update(0.6).unwrap();
            fired(hero.events()).remove(0)
        };
        assert_eq!(next_footfall(false), next_footfall(true), "from {start} s");
    }
}

#[test]
fn a_damped_number_covers_63_percent_in_its_time_and_arrives() {
    let mut hero = with(json!([{"from": "a", "to": "b", "when": "slow >= 1"}]));
    hero.set_number("slow", 1.0).unwrap();
    assert_eq!(after(&mut hero, 0.5), "a");
    assert_near(hero.parameter("slow").unwrap(), 0.632, 1e-3);
    assert_eq!(after(&mut hero, 10.0), "b");
}

#[test]
fn a_circle_of_transitions_that_all_hold_does_not_hang() {
    let mut hero = with(json!([{"from": "a", "to": "b"}, {"from": "b", "to": "a"}]));
    for seconds in [0.0, FRAME, 1e8] {
        hero.update(seconds).unwrap();
        assert!(hero.is_in("a") || hero.is_in("b"));
    }
}

#[test]
fn an_exit_that_is_reached_in_vain_does_not_hang() {
    for speed in [-1.0, 1e9] {
        let mut hero = character(json!({
            "parameters": {"speed": 1}, "start": "a",
            "states": {"a": {"clip": "left", "speed": "speed"}, "b": {}},
            "transitions": [{"from": "a", "to": "b", "exit": 0, "during": "cancel"}]
        }));
        hero.update(1.0).unwrap();
        hero.set_number("speed", speed).unwrap();
        assert_eq!(after(&mut hero, 1e6), "a");
    }
}

#[test]
fn an_action_of_no_length_returns_at_once() {
    let mut hero = with(json!([]));
    hero.play_action("still", Fade::NONE, None).unwrap();
    hero.update(FRAME).unwrap();
    assert!(hero.action().is_none());
}

#[test]
fn a_nested_machine_runs_its_own_course_unless_the_outer_one_leaves_it() {
    let mut hero = character(json!({
        "parameters": {"attack": "trigger", "hurt": "trigger"},
        "start": "idle",
        "states": {
            "idle": {"clip": "idle"},
            "combo": {
                "start": "first",
                "states": {"first": {"clip": "left", "loop": "once"}, "second": {"clip": "right", "loop": "once"}},
                "transitions": [{"from": "first", "to": "second", "when": ["attack", "finished"]}]
            }
        },
        "transitions": [
            {"from": "idle", "to": "combo", "when": "attack"},
            {"from": "combo", "to": "idle", "when": "finished"},
            {"from": "combo/second", "to": "idle", "when": "hurt"}
        ]
    }));
    hero.fire("attack").unwrap();
    assert_eq!(after(&mut hero, 0.5), "combo/first");
    assert!(hero.is_in("combo") && hero.is_in("combo/first") && !hero.is_in("first"));
    let mut lazy = hero.clone();
    assert_eq!(after(&mut lazy, 0.6), "idle");
    hero.fire("attack").unwrap();
    assert_eq!(after(&mut hero, 0.6), "combo/second");
    hero.fire("hurt").unwrap();
    assert_eq!(after(&mut hero, 0.0), "idle");
}

#[test]
fn the_game_can_act_on_an_event_while_going_through_them() {
    let mut hero = with(json!([{"from": "left", "to": "right", "when": "go"}]));
    hero.go_to("left", Fade::NONE).unwrap();
    hero.update(0.5).unwrap();
    hero.for_each_event(|hero, event| if event.name == "hit" { hero.fire("go") } else { Ok(()) }).unwrap();
    assert_eq!(fired(hero.events()), ["hit Point", "cancel Begin"]);
    assert_eq!(after(&mut hero, FRAME), "right");
    assert_eq!(fired(hero.events()), ["cancel End"]);
}

#[test]
fn states_go_by_their_parameters_and_mirror_their_travel() {
    let members = json!([{"at": [0, 0], "clip": "idle"}, {"at": [0, 1], "clip": "walk"},
        {"at": [1, 0], "clip": "strafe"}, {"at": [-1, 0], "clip": "strafe", "mirror": true}]);
    let mut hero = character(json!({
        "parameters": {"x": -1, "y": 0, "hurry": 2}, "root_motion": {"bone": "hips"}, "start": "move",
        "states": {
            "move": {"blend": ["x", "y"], "members": members, "speed": "hurry"},
            "right": {"clip": "turn", "loop": "once", "mirror": true},
            "sliding": {"clip": "walk", "root_motion": {"path": "in_place"}}
        }
    }));
    assert_near(travel(&mut hero, 54).translation.x, -1.4, 0.01);
    for (name, value) in [("x", 0.0), ("y", 1.0), ("hurry", -0.5)] {
        hero.set_number(name, value).unwrap();
    }
    assert_near(travel(&mut hero, 132).translation.z, -1.1, 0.01);
    hero.go_to("right", Fade::NONE).unwrap();
    assert_near(heading_degrees(travel(&mut hero, 90)), -90.0, 0.1);
    hero.go_to("sliding", Fade::NONE).unwrap();
    assert_eq!(travel(&mut hero, 30), Transform::IDENTITY);
}

#[test]
fn wrong_calls_are_errors_and_change_nothing() {
    let mut hero = with(json!([{"from": "a", "to": "b", "when": "speed != 0"}]));
    assert!(hero.set_number("speed", f32::NAN).is_err() && hero.set_number("ready", 1.0).is_err());
    assert!(hero.set_flag("speed", true).is_err() && hero.fire("ready").is_err() && hero.parameter("x").is_err());
    assert!(hero.go_to("c", Fade::NONE).is_err() && hero.go_to("b", Fade::seconds(-1.0)).is_err());
    assert!(hero.update(f64::NAN).is_err() && hero.update(-1.0).is_err());
    assert!(hero.play_action("swim", Fade::NONE, None).is_err());
    assert!(hero.play_action("left", Fade::NONE, Some("arm")).is_err());
    assert!(hero.set_pose(&Pose::new(&crate::playing::biped())).is_err());
    assert_eq!((after(&mut hero, 0.25), time(&hero), hero.action().is_none()), ("a".into(), 0.25, true));
}
