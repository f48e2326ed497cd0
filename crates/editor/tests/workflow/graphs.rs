use crate::User;

const GRAPH: &str = r#"{"version": 1, "parameters": {"speed": 0.0, "calm": false, "greet": "trigger"}, "start": "resting",
    "states": {"resting": {"clip": "idle"}, "going": {"clip": "walk"}, "waving": {"clip": "wave"}},
    "transitions": [{"from": "resting", "to": "going", "when": ["speed > 0.5"]},
        {"from": "going", "to": "waving", "when": ["greet", "calm"]}]}"#;

#[test]
fn a_graph_follows_its_controls_and_its_file() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("hero.json");
    std::fs::write(&path, GRAPH.replace("\"idle\"", "\"idel\"")).unwrap();
    user.menu(&["Graph", "Open a graph…"]);
    user.enter_path(&path);
    assert!(user.sees("did you mean \"idle\""));
    std::fs::write(&path, GRAPH).unwrap();
    user.enter_path(&path);
    assert!(user.sees("resting"));

    user.set_number("speed", "1");
    let foot = user.editor().bone_position(user.bone("Foot[L]"));
    user.click("Fire greet");
    assert!(user.sees("going") && user.editor().bone_position(user.bone("Foot[L]")) != foot);
    user.menu(&["calm", "Fire greet"]);
    assert!(user.sees("waving"));

    std::fs::write(&path, "{").unwrap();
    user.wait();
    assert!(user.sees("The last good graph runs on") && user.sees("waving"));
    std::fs::write(&path, GRAPH.replace("going", "strolling")).unwrap();
    user.wait();
    assert!(user.sees("strolling") && !user.sees("The last good graph") && !user.editor().model().can_undo());
}
