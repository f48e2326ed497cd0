//! Humanoids: their parts, many sources, planted feet and z up.

use super::*;

/// Writes the puppet's walk alone, changed as JSON.
fn write_walk(folder: &Folder, name: &str, change: impl FnOnce(&mut Value)) {
    folder.run("convert puppet walk.bvh -m walk");
    folder.run("convert walk.bvh plain.gltf");
    let mut json: Value = serde_json::from_slice(&folder.read("plain.gltf")).unwrap();
    change(&mut json);
    folder.write(name, json.to_string());
}

fn nodes(json: &mut Value) -> &mut Vec<Value> {
    json["nodes"].as_array_mut().unwrap()
}

#[test]
fn info_shows_the_parts_and_warns_when_they_were_found_by_shape() {
    let folder = Folder::new();
    let (printed, warnings) = folder.expect(0, "info");
    assert!(printed.lines().any(|line| line.split_whitespace().eq(["left", "shin", "Shin[L]"])) && warnings.is_empty());

    write_walk(&folder, "unnamed.gltf", |json| nodes(json).iter_mut().for_each(|node| node["name"] = "".into()));
    let [named, unnamed] = ["plain", "unnamed"].map(|name| folder.json(&format!("info {name}.gltf")));
    for part in ["hips", "chest", "left hand", "right foot"] {
        assert_eq!(named["parts"][part].as_u64().unwrap(), unnamed["parts"][part].as_u64().unwrap(), "{part}");
    }
    assert_eq!((list(&named["part_warnings"]).len(), list(&unnamed["part_warnings"]).len()), (0, 1));
    for line in ["info unnamed.gltf", "retarget puppet unnamed.gltf out.glb", "mirror unnamed.gltf out.glb"] {
        assert!(folder.expect(0, line).1.contains("unnamed.gltf: limbs were found by their shape"), "{line}");
    }
}

#[test]
fn many_sources_are_taken_in_one_run_and_named_after_their_files_when_asked() {
    let folder = Folder::new();
    for (file, name) in [("Stroll.gltf", "mixamo.com"), ("March.gltf", "mixamo.com"), ("x.gltf", "Amble")] {
        write_walk(&folder, file, |json| json["animations"][0]["name"] = name.into());
    }
    let printed = folder.run("retarget Stroll.gltf March.gltf --name-by-file x.gltf puppet --plant-feet out.glb");
    assert_eq!(folder.motion_names("out.glb")[4..], ["Stroll", "March", "Amble"]);
    assert!(printed.matches("matches:").count() == 1 && printed.contains("March.gltf: matched the same"), "{printed}");
    folder.run("retarget Stroll.gltf March.gltf puppet out.glb");
    assert_eq!(folder.motion_names("out.glb")[4..], ["mixamo.com", "mixamo.com 2"]);

    let before = folder.read("out.glb");
    assert!(folder.expect(1, "retarget Stroll.gltf arm.bvh puppet out.glb").1.contains("arm.bvh and the puppet"));
    assert!(folder.expect(2, "retarget puppet out.glb").1.contains("three files"));
    assert!(folder.expect(2, "retarget puppet out.glb out.txt").1.contains("the extension must be"));
    assert_eq!(folder.read("out.glb"), before);
}

#[test]
fn binding_warns_when_the_rests_differ_much() {
    let folder = Folder::new();
    folder.write("hanging.bvh", ARM.replacen("OFFSET 1 0 0", "OFFSET 0 -1 0", 1));
    assert!(
        folder.expect(0, "retarget --bind arm.bvh hanging.bvh out.glb").1.contains("\"Elbow\" rests in another place")
    );
    assert!(!folder.expect(0, "retarget --bind arm.bvh arm.bvh out.glb").1.contains("rests"));
}

#[test]
fn a_figure_with_z_up_is_warned_of_or_stood_upright() {
    let folder = Folder::new();
    write_walk(&folder, "lying.gltf", |json| {
        let (roots, half) = (json["scenes"][0]["nodes"].take(), std::f32::consts::FRAC_1_SQRT_2);
        nodes(json).push(serde_json::json!({"children": roots, "rotation": [half, 0, 0, half]}));
        json["scenes"][0]["nodes"] = vec![nodes(json).len() - 1].into();
    });
    assert!(folder.expect(0, "convert lying.gltf lying.bvh").1.contains("--up z"));
    for line in ["lying.gltf out.glb", "lying.bvh out.glb", "lying.bvh out.bvh"] {
        assert!(!folder.expect(0, &format!("convert {line} --up z")).1.contains("--up z"));
        let out = line.split(' ').next_back().unwrap();
        assert_near(folder.joint(&format!("{out} -t 0.5"), "Head"), folder.joint("walk.bvh -t 0.5", "Head"));
        assert!(!folder.expect(0, &format!("convert {out} again.glb")).1.contains("--up z"));
    }
}
