//! Our extras, after another program or a later version has had the file.

use bunraku_io::anim::{Channel, LoopMode, RotationChain};
use bunraku_io::{Document, Format, WriteOptions};
use serde_json::{Value, json};

use crate::support::*;

fn saved() -> File {
    File::saved(&windmill().into())
}

fn ours(file: &mut File) -> &mut Value {
    &mut file.json["animations"][0]["extras"]["bunraku"]
}

fn has_euler_keys(document: &Document) -> bool {
    matches!(first_motion(document).bone(2).unwrap().rotation, RotationChain::Euler(_))
}

#[test]
fn changed_channels_or_nodes_win_while_events_settings_and_curves_stay() {
    let changes: [fn(&mut File); 5] = [
        |file| {
            let output = &file.json["accessors"][whole(&file.json["animations"][0]["samplers"][0]["output"])];
            let view = &file.json["bufferViews"][whole(&output["bufferView"])];
            file.bytes[whole(&view["byteOffset"]) + whole(&output["byteOffset"])] ^= 1;
        },
        |file| file.json["animations"][0]["samplers"][0]["interpolation"] = "STEP".into(),
        |file| file.json["animations"][0]["channels"][0]["target"]["node"] = 1.into(),
        |file| file.json["nodes"][1]["translation"][0] = 2.into(),
        |file| ours(file)["chains"][0]["values"] = 999.into(),
    ];
    for change in changes {
        let mut file = saved();
        change(&mut file);
        let document = file.read().unwrap();
        assert_warns(document.warnings(), "animations[0]: the standard channels are used");
        assert!(!has_euler_keys(&document));
        let motion = first_motion(&document);
        assert_eq!((motion.events().len(), motion.speed(), motion.loop_mode()), (2, 1.5, LoopMode::PingPong));
        assert_eq!(motion.channel(0).unwrap().len(), 2);
        assert_eq!(reread(&document).warnings(), []);
    }
}

#[test]
fn respelling_and_renaming_are_not_changes() {
    let mut file = saved();
    file.json["animations"][0]["channels"].as_array_mut().unwrap().reverse();
    file.json["nodes"][0]["scale"] = json!([1, 1, 1]);
    file.json["nodes"][2]["name"] = "Axle".into();
    let document = file.read().unwrap();
    assert_eq!(document.warnings(), []);
    assert!(has_euler_keys(&document));
}

#[test]
fn one_damaged_setting_costs_nothing_else() {
    let mut file = saved();
    ours(&mut file)["loop"] = "sideways".into();
    ours(&mut file)["events"][0]["time"] = (-1).into();
    let document = file.read().unwrap();
    assert_eq!((document.warnings().len(), first_motion(&document).events().len()), (2, 1));
    assert!(has_euler_keys(&document));
}

#[test]
fn a_newer_version_opens_from_its_channels_and_survives_until_it_is_edited() {
    let mut file = saved();
    ours(&mut file)["version"] = 3.into();
    let mut document = file.read().unwrap();
    assert_warns(document.warnings(), "version 3");
    assert!(!has_euler_keys(&document));

    document.model_mut().add_channel(Channel::new("Rain", 0.0)).unwrap();
    let mut again = File::saved(&reread(&document));
    assert_eq!(ours(&mut again), ours(&mut file));
    ours(&mut again)["version"] = 1.into();
    let restored = again.read().unwrap();
    assert!(restored.warnings().is_empty() && has_euler_keys(&restored), "its accessors must have stayed in place");

    edit_first_motion(&mut document, |motion| motion.set_name("Edited"));
    assert_warns(&document.to_bytes(Format::Glb, &WriteOptions::default()).unwrap().1, "old extras are not kept");
    assert_eq!(reread(&document).warnings(), []);
}
