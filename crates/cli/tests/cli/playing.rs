//! `play`, and the files that people write for it.

use bunraku_anim::glam::Vec3;
use serde_json::{Value, json};

use crate::{Folder, assert_near, list};

const GRAPH: &str = r#"{
  "version": 1,
  "parameters": {"speed": 0.0, "grounded": true, "greet": "trigger"},
  "root_motion": {"bone": "Root"},
  "start": "move",
  "states": {
    "move": {"blend": "speed", "members": [{"at": 0.0, "clip": "idle"}, {"at": 1.2, "clip": "walk"}]},
    "wave": {"clip": "wave", "loop": "once", "events": [{"name": "hello", "time": 0.5, "end": 1.0}]}
  },
  "transitions": [
    {"from": "move", "to": "wave", "when": ["greet", "grounded", "speed < 0.1"], "fade": 0.2},
    {"from": "wave", "to": "move", "when": ["finished"], "fade": 0.2}
  ]
}"#;

const GRAPH_IN_RON: &str = r#"(
    version: 1,
    parameters: {"speed": 0.0, "grounded": true, "greet": "trigger"},
    root_motion: (bone: "Root"),
    start: "move",
    states: {
        "move": (blend: "speed", members: [(at: 0.0, clip: "idle"), (at: 1.2, clip: "walk")]),
        // Only while standing.
        "wave": (clip: "wave", loop: once, events: [(name: "hello", time: 0.5, end: 1.0)]),
    },
    transitions: [
        (from: "move", to: "wave", when: ["greet", "grounded", "speed < 0.1"], fade: 0.2),
        (from: "wave", to: "move", when: "finished", fade: 0.2),
    ],
)"#;

/// Out of order, and with every entry within a frame.
const SCRIPT: &str = r#"[
  {"time": 2.13, "set": {"speed": 0}, "fire": "greet"},
  {"time": 0.13, "set": {"speed": 0.9, "grounded": true}}
]"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("graph.json", GRAPH);
    folder.write("script.json", SCRIPT);
    folder
}

fn travelled(frame: &Value) -> Vec3 {
    Vec3::from_array([12, 13, 14].map(|index| frame["placement"][index].as_f64().unwrap() as f32))
}

#[test]
fn a_script_acts_at_its_own_times_at_any_rate() {
    let folder = folder();
    let mut heard = Vec::new();
    for rate in [1, 7, 60] {
        let played = folder.json(&format!("play puppet graph.json --script script.json --seconds 4 --fps {rate}"));
        let frames = list(&played["frames"]);
        assert_eq!(frames.len(), 4 * rate + 1);
        assert_eq!([&frames[0]["time"], &frames[4 * rate]["time"]], [0.0, 4.0]);
        assert_eq!([&frames[2 * rate]["states"], &frames[3 * rate]["states"]], [&json!(["move"]), &json!(["wave"])]);
        assert_near(travelled(&frames[4 * rate]), Vec3::Z * 1.8);
        assert_eq!(list(&frames[0]["bones"]).len(), 22);
        heard.push(frames.iter().flat_map(|frame| list(&frame["events"])).cloned().collect::<Vec<_>>());
    }
    assert!(heard[0] == heard[1] && heard[0] == heard[2]);
    assert!(heard[0].contains(&json!({"name": "step[R]", "kind": "point"})));
    assert!(heard[0].ends_with(&["begin", "end"].map(|kind| json!({"name": "hello", "kind": kind}))));
}

#[test]
fn ron_and_text_as_windows_saves_it_play_the_same() {
    let folder = folder();
    let windows = format!("\u{feff}{}", GRAPH.replace('\n', "\r\n"));
    folder.write("graph.RON", GRAPH_IN_RON);
    folder.write("bom.json", &windows);
    folder.write("wide.json", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let play = |graph: &str| folder.run(&format!("play puppet {graph} --script script.json"));
    let expected = play("graph.json");
    assert!(expected.contains("wave  (begin hello)"), "{expected}");
    for graph in ["graph.RON", "bom.json", "wide.json"] {
        assert_eq!(play(graph), expected, "{graph}");
    }
}

#[test]
fn a_picture_shows_the_name_of_the_state() {
    let folder = folder();
    let draw = |name: &str, output: &str| {
        folder.write("graph.json", GRAPH.replace("move", name));
        folder.run(&format!("play puppet graph.json --seconds 0.1 -o {output}"));
        folder.read(output)
    };
    let gif = draw("move", "a.gif");
    assert!(gif.starts_with(b"GIF89a") && gif == draw("move", "b.gif") && gif != draw("stand", "c.gif"));
    assert!(draw("move", "a.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_fault_is_named_with_its_file_and_place() {
    let cases = [
        ("graph.json", GRAPH, r#""fade""#, r#""faed""#, &["transitions[0]", r#"did you mean "fade""#, "line 11"][..]),
        ("graph.json", GRAPH, r#""once""#, r#""onse""#, &["states.wave.loop", r#"did you mean "once""#]),
        ("graph.json", GRAPH, r#""walk""#, r#""wlak""#, &["states.move.members[1].clip", r#"did you mean "walk""#]),
        ("graph.json", GRAPH, r#""version": 1"#, r#""version": 2"#, &["version 2"]),
        ("graph.json", GRAPH, r#""trigger""#, r#""button""#, &["parameters.greet", "trigger"]),
        ("graph.json", GRAPH, GRAPH, " ", &["empty"]),
        ("graph.json", GRAPH, r#""version": 1"#, r#""version": 1 // The first"#, &["a comment at line 2"]),
        ("script.json", SCRIPT, "[", "/* A stroll */ [", &["a comment at line 1 column 1"]),
        ("script.json", SCRIPT, "speed", "sped", &["[0].set", r#"did you mean "speed""#]),
        ("script.json", SCRIPT, "greet", "grounded", &["[0].fire", "no trigger"]),
        ("script.json", SCRIPT, "0.13", "-1", &["[1].time", "negative"]),
        ("script.json", SCRIPT, "true", "1", &["[1].set", "true or false"]),
    ];
    for (file, sound, from, to, words) in cases {
        let folder = folder();
        folder.write(file, sound.replace(from, to));
        let (printed, error) = folder.expect(1, "play puppet graph.json --script script.json --json");
        assert!(printed.is_empty() && error.contains(file) && words.iter().all(|word| error.contains(word)), "{error}");
    }
}

#[test]
fn too_much_is_refused_at_once() {
    let folder = folder();
    assert!(folder.expect(1, "play puppet graph.json --seconds 1e9").1.contains("limit"));
    folder.expect(2, "play puppet graph.json --seconds -1");
    folder.expect(2, "play puppet graph.json --json -o a.gif");
    folder.write("graph.json", " ".repeat(5 << 20));
    assert!(folder.expect(1, "play puppet graph.json").1.contains("limit"));
}
