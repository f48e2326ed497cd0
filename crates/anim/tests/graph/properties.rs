//! What holds for any graph, whatever the game tells it.

use bunraku_anim::glam::Vec3;
use bunraku_anim::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::{collection, option};
use serde_json::{Value, json};

use crate::figure::{place_hips, skeleton};
use crate::playing::{difference, seeded};
use crate::{fired, graph};

const SECOND: u64 = Playhead::TICKS_PER_SECOND;
/// Each machine has these. The first is a blow, which has a span.
const STATES: [&str; 4] = ["a", "b", "c", "d"];

fn clip_state() -> impl Strategy<Value = Value> {
    let clip = select(&["idle", "walk", "run", "turn", "roll", "vault", "right", "bow", "still"][..]);
    let line = json!({"blend": "x", "members": [{"at": 0, "clip": "idle"}, {"at": 0.5, "clip": "walk"}, {"at": 1, "clip": "run"}]});
    let plane = json!({"blend": ["x", "damped"], "members": [
        {"at": [0, 0], "clip": "idle"}, {"at": [0, 1], "clip": "walk"}, {"at": [1, 0], "clip": "strafe"}]});
    let blows = json!({"blend": "damped", "members": [{"at": 0, "clip": "left"}, {"at": 1, "clip": "vault"}]});
    let plays = prop_oneof![3 => clip.prop_map(|clip| json!({"clip": clip})), 2 => select(vec![line, plane, blows])];
    let speed = select(vec![json!(1), json!(1), json!(1.7), json!(-0.6), json!("x"), json!("damped")]);
    (plays, select(&["once", "loop", "ping_pong"][..]), speed, any::<bool>()).prop_map(
        |(mut state, mode, speed, mirror)| {
            (state["loop"], state["speed"], state["mirror"]) = (mode.into(), speed, mirror.into());
            state
        },
    )
}

fn transition() -> impl Strategy<Value = Value> {
    let terms = select(&["go", "brief", "flag", "!flag", "x > 0.5", "damped > 0.4", "damped < 0.6", "finished"][..]);
    let ends = (select(&["*", "a", "b", "c", "d"][..]), select(&STATES[..]), collection::vec(terms, 0..3));
    let timing = (option::weighted(0.3, prop_oneof![select(&[0.0, 0.5, 1.0][..]), 0.0..1.0]), any::<bool>());
    let fade = (prop_oneof![Just(0.0), 0.0..0.6], any::<[bool; 2]>(), select(&["any", "any", "earlier", "never"][..]));
    (ends, timing, fade).prop_map(|((from, to, when), (exit, in_span), (fade, [inertial, in_step], interrupt))| {
        json!({"from": from, "to": to, "when": when, "exit": exit, "during": (in_span && from == "a").then_some("cancel"),
            "fade": fade, "inertial": inertial, "in_step": in_step, "interrupt": interrupt})
    })
}

fn machine(state: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    (collection::vec(state, 3), select(&STATES[..]), collection::vec(transition(), 1..8)).prop_map(|(states, start, transitions)| {
        let blow = json!({"clip": "left", "loop": "once"});
        json!({"start": start, "states": {"a": blow, "b": states[0], "c": states[1], "d": states[2]}, "transitions": transitions})
    })
}

fn any_graph() -> impl Strategy<Value = Value> {
    let state = || prop_oneof![8 => clip_state(), 1 => select(vec![json!({}), json!({"pose": true})]), 1 => machine(clip_state())];
    let layer = (machine(state()), select(&["override", "model_space", "additive"][..]), any::<[bool; 2]>());
    let layer = layer.prop_map(|(mut layer, mode, [is_masked, is_weighted])| {
        (layer["name"], layer["mode"]) = ("top".into(), mode.into());
        (layer["mask"], layer["weight"]) =
            (is_masked.then_some("upper").into(), is_weighted.then_some("damped").into());
        layer
    });
    (machine(state()), collection::vec(layer, 0..2)).prop_map(|(mut file, layers)| {
        file["parameters"] = json!({"x": 0.3, "damped": 0.7, "flag": false, "go": "trigger", "brief": "trigger"});
        (file["damping"], file["expiry"]) = (json!({"damped": 0.3}), json!({"brief": 0.25}));
        (file["root_motion"], file["masks"], file["layers"]) =
            (json!({}), json!({"upper": {"Spine": 1}}), layers.into());
        file
    })
}

#[derive(Clone, Debug)]
enum Order {
    Nothing,
    Set(&'static str, f32),
    Flag(bool),
    Fire(&'static str),
    GoTo(&'static str, Fade),
    Action(&'static str, Fade, Option<&'static str>),
    StopAction(Fade),
    Warp(f32),
    Pose(f32),
}

impl Order {
    fn give(&self, hero: &mut GraphAnimator, pose: &mut Pose) {
        match *self {
            Self::Nothing => Ok(()),
            Self::Set(name, value) => hero.set_number(name, value),
            Self::Flag(value) => hero.set_flag("flag", value),
            Self::Fire(name) => hero.fire(name),
            Self::GoTo(state, fade) => hero.go_to(state, fade),
            Self::Action(clip, fade, mask) => hero.play_action(clip, fade, mask).map(drop),
            Self::StopAction(fade) => hero.stop_action(fade),
            Self::Warp(x) => hero.set_warp_target("leap", Some(Transform::from_translation(Vec3::new(x, 0.0, 2.0)))),
            Self::Pose(height) => {
                place_hips(pose, Vec3::Y * height, Default::default());
                hero.set_pose(pose)
            }
        }
        .unwrap();
    }
}

/// Orders, each followed by a time that is cut into steps of ticks.
fn script() -> impl Strategy<Value = Vec<(Order, Vec<u64>)>> {
    let fade = || select(vec![Fade::NONE, Fade::seconds(0.2), Fade::inertial(0.3)]);
    let order = prop_oneof![
        1 => Just(Order::Nothing),
        4 => (select(&["x", "damped"][..]), prop_oneof![Just(0.0), Just(1.0), -0.2..1.2f32]).prop_map(|(name, value)| Order::Set(name, value)),
        3 => any::<bool>().prop_map(Order::Flag),
        4 => select(&["go", "brief"][..]).prop_map(Order::Fire),
        1 => (select(&STATES[..]), fade()).prop_map(|(state, fade)| Order::GoTo(state, fade)),
        1 => (select(&["left", "vault"][..]), fade(), option::of(Just("upper"))).prop_map(|(clip, fade, mask)| Order::Action(clip, fade, mask)),
        1 => prop_oneof![fade().prop_map(Order::StopAction), (-1.0..1.0f32).prop_map(Order::Warp), (0.0..1.0f32).prop_map(Order::Pose)],
    ];
    let step = prop_oneof![
        (0..4u64).prop_map(|frames| frames * SECOND / 60),
        (0..6u64).prop_map(|tenths| tenths * SECOND / 10),
        0..SECOND / 2
    ];
    collection::vec((order, collection::vec(step, 1..6)), 1..10)
}

fn seconds(ticks: u64) -> f64 {
    ticks as f64 / SECOND as f64
}

/// Returns each layer's state and time, and the parameters.
fn whereabouts(hero: &GraphAnimator) -> String {
    let times = (0..=hero.states().len()).map(|layer| hero.layer(layer).unwrap().playhead().map(Playhead::time));
    let values = hero.graph().parameters().map(|(name, _)| hero.parameter(name).unwrap());
    format!("{:?}", (hero.states().collect::<Vec<_>>(), times.collect::<Vec<_>>(), values.collect::<Vec<_>>()))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_cut_of_time_takes_the_same_transitions_and_fires_the_same_events(file in any_graph(), script in script()) {
        let mut whole = GraphAnimator::new(&graph(file));
        let (mut cut, mut pose) = (whole.clone(), Pose::new(&skeleton()));
        for (order, steps) in script {
            order.give(&mut whole, &mut pose);
            order.give(&mut cut, &mut pose);
            whole.update(seconds(steps.iter().sum())).unwrap();
            let mut heard = Vec::new();
            for step in steps {
                cut.update(seconds(step)).unwrap();
                heard.extend(fired(cut.events()));
            }
            prop_assert_eq!(whereabouts(&cut), whereabouts(&whole));
            prop_assert_eq!(heard, fired(whole.events()));
            prop_assert!(difference(cut.pose(), whole.pose()) < 1e-3);
        }
    }

    #[test]
    fn advancing_alone_agrees_with_a_full_update(file in any_graph(), script in script()) {
        let mut seen = GraphAnimator::new(&graph(file));
        let (mut unseen, mut pose) = (seen.clone(), Pose::new(&skeleton()));
        for (order, steps) in script {
            order.give(&mut seen, &mut pose);
            order.give(&mut unseen, &mut pose);
            for step in steps {
                prop_assert_eq!(unseen.advance(seconds(step)).unwrap(), seen.update(seconds(step)).unwrap());
                prop_assert_eq!(fired(unseen.events()), fired(seen.events()));
            }
        }
        prop_assert_eq!(unseen.update_pose(), seen.pose());
        prop_assert_eq!(unseen.update_matrices(), seen.model_matrices());
    }

    #[test]
    fn a_copied_and_a_restored_state_replay_exactly(file in any_graph(), before in script(), later in script(), last in script()) {
        let (mut hero, mut pose) = (GraphAnimator::new(&graph(file.clone())), Pose::new(&skeleton()));
        let (mut copy, mut loaded) = (hero.clone(), GraphAnimator::new(&graph(file)));
        for (character, script) in [(&mut hero, &before), (&mut copy, &last), (&mut loaded, &last)] {
            for (order, steps) in script {
                character.update(seconds(steps[0])).unwrap();
                order.give(character, &mut pose);
            }
        }
        copy.clone_from(&hero);
        loaded.restore(&serde_json::from_str(&serde_json::to_string(&hero.save().unwrap()).unwrap()).unwrap()).unwrap();
        for (order, steps) in later {
            for step in steps {
                let travel = hero.update(seconds(step)).unwrap();
                for other in [&mut copy, &mut loaded] {
                    prop_assert_eq!(other.update(seconds(step)).unwrap(), travel);
                    prop_assert_eq!(whereabouts(other), whereabouts(&hero));
                    prop_assert_eq!(fired(other.events()), fired(hero.events()));
                    prop_assert_eq!(other.model_matrices(), hero.model_matrices());
                }
            }
            [&mut hero, &mut copy, &mut loaded].into_iter().for_each(|character| order.give(character, &mut pose));
        }
    }

    #[test]
    fn a_warm_frame_and_a_copy_allocate_nothing(file in any_graph(), script in script()) {
        let (mut hero, mut pose) = (GraphAnimator::new(&graph(file)), Pose::new(&skeleton()));
        // A span's name is kept from the first target on.
        hero.set_warp_target("leap", None).unwrap();
        let mut copy = hero.clone();
        let counted = allocation_counter::measure(|| {
            for (order, steps) in &script {
                order.give(&mut hero, &mut pose);
                for _ in 0..steps.iter().sum::<u64>() / (SECOND / 30) {
                    hero.update(1.0 / 30.0).unwrap();
                    hero.for_each_event(|hero, _| hero.fire("go")).unwrap();
                    copy.clone_from(&hero);
                    std::mem::swap(&mut hero, &mut copy);
                }
            }
        });
        prop_assert_eq!(counted.count_total, 0);
    }
}
