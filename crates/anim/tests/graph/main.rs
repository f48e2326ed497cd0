//! Whole characters: movesets like downloaded ones, and the graphs that drive them.

mod checking;
mod crowds;
mod figure;
mod layers;
mod moveset;
#[path = "../playing/mod.rs"]
mod playing;
mod properties;
mod saving;
mod transitions;
mod warping;

use bunraku_anim::glam::Vec3;
use bunraku_anim::*;
use playing::FRAME;
use serde_json::Value;

/// Takes a graph's file without its version.
fn spec(mut file: Value) -> GraphSpec {
    file["version"] = 1.into();
    serde_json::from_value(file).unwrap()
}

#[track_caller]
fn graph(file: Value) -> Graph {
    Graph::new(&spec(file), figure::clips()).unwrap()
}

#[track_caller]
fn character(file: Value) -> GraphAnimator {
    GraphAnimator::new(&graph(file))
}

/// Updates in one step, and returns the states.
fn after(character: &mut GraphAnimator, seconds: f64) -> String {
    character.update(seconds).unwrap();
    character.states().collect::<Vec<_>>().join(" ")
}

/// Updates at 60 Hz, and returns the travel.
fn travel(character: &mut GraphAnimator, frames: usize) -> Transform {
    (0..frames).fold(Transform::IDENTITY, |place, _| place * character.update(FRAME).unwrap())
}

fn heading_degrees(placement: Transform) -> f32 {
    let ahead = placement.rotation * Vec3::Z;
    ahead.x.atan2(ahead.z).to_degrees()
}

fn fired<'a>(events: impl Iterator<Item = FiredEvent<'a>>) -> Vec<String> {
    events.map(|event| format!("{} {:?}", event.name, event.kind)).collect()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, limit: f32) {
    assert!((found - expected).abs() <= limit, "{found} is not within {limit} of {expected}");
}
