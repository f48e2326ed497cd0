use bunraku_io::Document;
use bunraku_io::anim::{Humanoid, Part, Role, Side};
use serde_json::{Value, json};

use crate::support::{assert_warns, reread};

fn open(extensions: Value) -> Document {
    let json = json!({ "asset": { "version": "2.0" }, "nodes": vec![json!({}); 5], "extensions": extensions });
    Document::from_bytes(json.to_string().as_bytes()).unwrap()
}

fn roles(document: &Document) -> Vec<Role> {
    document.model().skeleton().bones().iter().map(|bone| bone.role).collect()
}

#[test]
fn each_version_gives_the_same_parts_and_keeps_them_when_saved() {
    let names = |thumb: [&'static str; 2]| ["hips", "chest", "upperChest", thumb[0], thumb[1]].into_iter().zip(0..);
    let list =
        names(["rightThumbProximal", "rightThumbIntermediate"]).map(|(bone, node)| json!({"bone": bone, "node": node}));
    let object =
        names(["rightThumbMetacarpal", "rightThumbProximal"]).map(|(bone, node)| (bone, json!({"node": node})));
    let (list, object) =
        (Value::from_iter(list.chain([json!({"bone": "leftToes", "node": -1})])), Value::from_iter(object));
    for (extension, bones) in [("VRM", &list), ("VRMC_vrm", &object), ("VRMC_vrm_animation", &object)] {
        let document = open(json!({ extension: { "humanoid": { "humanBones": bones } } }));
        assert_eq!(document.warnings(), []);
        let parts = [
            (Part::Hips, 0),
            (Part::Chest, 2),
            (Part::Finger(Side::Right, 0, 0), 3),
            (Part::Finger(Side::Right, 0, 1), 4),
        ];
        for document in [reread(&document), document] {
            assert_eq!(Humanoid::new(document.model().skeleton()).parts().collect::<Vec<_>>(), parts, "{extension}");
            assert!(!document.model().can_undo());
        }
    }
}

#[test]
fn expressions_are_values_and_a_winks_opposite_is_the_other_wink() {
    let preset = json!({ "happy": { "node": 0 }, "blinkLeft": { "node": 1 }, "blinkRight": { "node": 2 } });
    let expressions = json!({ "preset": preset, "custom": { "smirkLeft": { "node": 3 } } });
    let document = open(json!({ "VRMC_vrm_animation": { "expressions": expressions } }));
    assert_eq!(roles(&document), [Role::Value(0), Role::Value(2), Role::Value(1), Role::Value(3), Role::Unknown]);
}

#[test]
fn an_entry_without_a_node_is_a_warning() {
    let document = open(json!({ "VRMC_vrm": { "humanoid": { "humanBones": { "hips": { "node": 5 }, "head": 7 } } } }));
    assert_warns(document.warnings(), "\"hips\" names no node");
    assert_eq!(roles(&document), [Role::Unknown; 5]);
}
