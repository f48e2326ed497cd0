//! A graph is checked once, and an error names the place.

use bunraku_anim::*;
use serde_json::{Value, json};

use crate::figure::clips;
use crate::{graph, spec};

fn sound() -> Value {
    json!({
        "parameters": {"speed": 0, "grounded": true, "jump": "trigger"},
        "damping": {}, "expiry": {}, "root_motion": {"bone": "Hips"}, "masks": {"upper": {"Spine": 1}},
        "start": "move",
        "states": {
            "move": {"blend": "speed", "members": [{"at": 0, "clip": "idle"}, {"at": 1, "clip": "walk"}]},
            "combo": {"start": "first", "states": {"first": {"clip": "left", "loop": "once"}}}
        },
        "transitions": [{"from": "move", "to": "combo", "when": ["grounded", "jump"]}],
        "layers": [{"name": "top", "start": "off", "states": {"off": {}}}]
    })
}

#[test]
fn a_fault_is_named_with_its_place_and_the_nearest_name() {
    let cases = [
        ("/start", json!("mvoe"), "start", r#"did you mean "move""#),
        ("/root_motion/bone", json!("Hisp"), "root_motion.bone", r#"did you mean "rig:Hips""#),
        ("/masks/upper/Spine", json!(2), "masks.upper", "between 0 and 1"),
        ("/damping/grounded", json!(1), "damping", "not a number"),
        ("/damping/speed", json!(-1), "damping.speed", "between 0 and 60"),
        ("/expiry/speed", json!(1), "expiry.speed", "only a trigger"),
        ("/parameters/finished", json!(true), "parameters.finished", "term of its own"),
        ("/states/move/blend", json!("sped"), "states.move.blend", r#"did you mean "speed""#),
        ("/states/move/clip", json!("walk"), "states.move", "only one of"),
        ("/states/move/markers", json!(["step"]), "states.move.markers", "no event"),
        ("/states/move/members", json!([]), "states.move.members", "needs a clip"),
        ("/states/move/members/1/clip", json!("wlak"), "states.move.members[1].clip", r#"did you mean "walk""#),
        ("/states/move/members/1/at", json!([1, 2]), "states.move.members[1].at", "each parameter"),
        ("/states/move/members/1/at", json!(0), "states.move.members", "same"),
        ("/states/combo/states/first/speed", json!("jump"), "states.combo.states.first.speed", "not a number"),
        (
            "/states/combo/states/first/events",
            json!([{"name": "x", "time": 2}]),
            "states.combo.states.first.events[0]",
            "1 s",
        ),
        ("/transitions/0/to", json!("combo/frist"), "transitions[0].to", r#"did you mean "combo/first""#),
        ("/transitions/0/when", json!(["jump", "speed"]), "transitions[0].when[1]", "speed > 0"),
        ("/transitions/0/when", json!("speed = 1"), "transitions[0].when[0]", "speed == 1"),
        ("/transitions/0/when", json!("speed > 1 && grounded"), "transitions[0].when[0]", "term of its own"),
        ("/transitions/0/when", json!("grounded == true"), "transitions[0].when[0]", "!grounded"),
        ("/transitions/0/when", json!("!jump"), "transitions[0].when[0]", "negated"),
        ("/transitions/0/exit", json!(1.5), "transitions[0].exit", "between 0 and 1"),
        ("/transitions/0/during", json!("cancel"), "transitions[0].during", "no span"),
        ("/transitions/0/fade", json!(-1), "transitions[0].fade", "negative"),
        ("/layers/0/mask", json!("uper"), "layers[0].mask", r#"did you mean "upper""#),
        ("/layers/0/reference", json!("idle"), "layers[0].reference", "additive"),
    ];
    assert!(graph(sound()).warnings().is_empty());
    for (path, value, expected_place, words) in cases {
        let (mut file, (parent, field)) = (sound(), path.rsplit_once('/').unwrap());
        file.pointer_mut(parent).unwrap()[field] = value;
        let Err(Error::Graph { place, reason, .. }) = Graph::new(&spec(file), clips()) else {
            panic!("{path} is allowed")
        };
        assert!(place == expected_place && reason.contains(words), "{path} gave {place}: {reason}");
    }
}

#[test]
fn a_name_that_is_given_twice_is_refused() {
    let text = r#"{"version": 1, "start": "a", "states": {"a": {"clip": "walk"}, "a": {"clip": "run"}}}"#;
    let error = Graph::new(&serde_json::from_str(text).unwrap(), clips()).unwrap_err();
    assert!(error.to_string().contains(r#""a" is given twice"#), "{error}");
}

#[test]
fn waiting_for_a_loop_to_finish_is_a_warning() {
    let mut file = sound();
    file["transitions"][0]["when"] = "finished".into();
    assert!(graph(file).warnings()[0].starts_with("transitions[0]: a loop never finishes"));
}

#[test]
fn a_graph_past_a_limit_is_refused() {
    let wide = (0..4097).fold(GraphSpec::new("0"), |spec, name| spec.state(name.to_string(), StateSpec::clip("walk")));
    assert!(Graph::new(&wide, clips()).unwrap_err().to_string().contains("4096 states"));
    let deep = (0..18).fold(json!({"clip": "walk"}), |inner, _| json!({"start": "a", "states": {"a": inner}}));
    assert!(Graph::new(&spec(deep), clips()).unwrap_err().to_string().contains("16 deep"));
    assert!(Graph::new(&GraphSpec::new("a"), &[]).is_err());
}

#[test]
fn a_graph_built_in_code_is_its_file() {
    let built = GraphSpec::new("move")
        .parameter("speed", Parameter::Number(0.5))
        .state("move", StateSpec::blend(["speed"], [([0.0], "idle"), ([1.0], "walk")]).once())
        .transition(TransitionSpec::new("*", "move", ["finished"], 0.25));
    let file = json!({
        "parameters": {"speed": 0.5}, "start": "move",
        "states": {"move": {"blend": "speed", "members": [{"at": 0, "clip": "idle"}, {"at": 1, "clip": "walk"}], "loop": "once"}},
        "transitions": [{"from": "*", "to": "move", "when": "finished", "fade": 0.25}]
    });
    assert_eq!(built, spec(file));
    let whole = spec(sound());
    assert_eq!(serde_json::from_str::<GraphSpec>(&serde_json::to_string(&whole).unwrap()).unwrap(), whole);
}
