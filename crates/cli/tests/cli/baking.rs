use super::*;

#[test]
fn a_baked_file_is_read_by_info_pose_preview_and_play() {
    let folder = Folder::new();
    let printed = folder.run("bake puppet -o all.bunraku --once wave");
    let info = folder.json("info all.bunraku");
    assert_eq!(info["format"], "bunraku");
    assert_eq!(info["bones"], folder.json("info puppet")["bones"]);
    assert_eq!(folder.motion_names("all.bunraku"), ["idle", "walk", "run", "wave"]);
    for (motion, line) in list(&info["motions"]).iter().zip(printed.lines().skip(1)) {
        let columns: Vec<&str> = line.split_whitespace().collect();
        assert_eq!(motion["loop"], if motion["name"] == "wave" { "once" } else { "loop" });
        assert_eq!(columns[3], motion["bytes"].to_string());
        assert!((1e-4..=5e-4).contains(&columns[4].parse::<f32>().unwrap()), "{line}");
    }
    assert_eq!(list(&info["motions"])[1]["events"], list(&folder.json("info puppet")["motions"])[1]["events"]);

    assert_near(folder.joint("all.bunraku -m run -t 0.2", "Hand[L]"), folder.joint("puppet -m run -t 0.2", "Hand[L]"));
    folder.run("preview all.bunraku -m walk --size 32 -o bones.png");
    folder.run("preview all.bunraku -m walk --size 32 -o skin.png --model puppet");
    assert_ne!(folder.read("bones.png"), folder.read("skin.png"));

    folder.write("graph.json", r#"{"version": 1, "start": "go", "states": {"go": {"clip": "walk"}}}"#);
    let [baked, exact] = ["all.bunraku", "puppet"].map(|file| {
        let frames = folder.json(&format!("play {file} graph.json --seconds 0.3"));
        position(list(&list(&frames["frames"]).last().unwrap()["bones"]).last().unwrap())
    });
    assert!(baked.abs_diff_eq(exact, 3e-3));
}

#[test]
fn later_inputs_are_bound_or_retargeted_and_takes_are_named_after_their_files() {
    let folder = Folder::new();
    let prop = "JOINT Prop { OFFSET 0 1 0 CHANNELS 0 } JOINT Elbow";
    folder.write("held.bvh", ARM.replace("JOINT Elbow", prop));
    folder.write("long.bvh", ARM.replace("OFFSET 1 0 0", "OFFSET 2 0 0"));
    folder.run("convert arm.bvh take.gltf");
    for (file, name) in [("Swing.gltf", "Take 001"), ("Jab.gltf", "Armature|mixamo.com|Layer0"), ("x.gltf", "Take")] {
        let mut json: Value = serde_json::from_slice(&folder.read("take.gltf")).unwrap();
        json["animations"][0]["name"] = name.into();
        folder.write(file, json.to_string());
    }
    let printed = folder
        .run("bake arm.bvh held.bvh long.bvh arm.bvh Swing.gltf Jab.gltf x.gltf -o all.bunraku --root-motion Base");
    assert_eq!(folder.motion_names("all.bunraku"), ["arm", "held", "long", "arm 2", "Swing", "Jab", "Take"]);
    let lines: Vec<&str> = printed.lines().collect();
    assert!(lines[2].ends_with("bound") && lines[3].ends_with("retargeted"), "{printed}");
    assert_near(folder.joint("all.bunraku -m held -t 1", "Elbow"), Vec3::new(4.0, 1.0, 0.0));
    assert_near(folder.joint("all.bunraku -m long -t 1", "Elbow"), Vec3::new(2.0, 1.0, 0.0));
    assert_eq!(folder.json("info all.bunraku")["motions"][0]["root_motion"]["bone"], 0);
}

#[test]
fn a_tighter_tolerance_and_a_wider_shell_take_more_bytes_and_each_bake_is_the_same() {
    let folder = Folder::new();
    let bake = |options: &str| {
        folder.run(&format!("bake puppet -o out.bunraku {options}"));
        folder.read("out.bunraku")
    };
    let usual = bake("--tolerance 0.002 --shell 0.02");
    assert_eq!(usual, bake("--tolerance 0.002 --shell 0.02"));
    assert!(usual.len() < bake("--tolerance 0.0005 --shell 0.02").len());
    assert!(usual.len() < bake("--tolerance 0.002 --shell 1").len());
}

#[test]
fn bad_input_to_bake_is_named_and_loses_nothing() {
    let folder = Folder::new();
    folder.run("bake arm.bvh -o out.bunraku");
    let before = folder.read("out.bunraku");
    for (status, line, expected) in [
        (1, "bake puppet -o out.bunraku --once wav", r#"there is no clip "wav"; did you mean "wave"?"#),
        (1, "bake puppet -o out.bunraku --root-motion Hip", r#"did you mean "Hips"?"#),
        (1, "bake still.gltf -o out.bunraku", "still.gltf has no motions"),
        (1, "bake puppet arm.bvh -o out.bunraku", r#"bone "Base" is missing"#),
        (1, "bake arm.bvh gone.bvh -o out.bunraku", "gone.bvh"),
        (1, "bake arm.bvh -o out.bunraku --tolerance 1e-12", r#"arm.bvh: motion "arm": the tolerance cannot be met"#),
        (1, "convert out.bunraku out.glb", "a baked file has no keys"),
        (1, "preview out.bunraku --model puppet", r#"bone "Base" is missing"#),
        (2, "bake arm.bvh -o out.bunraku --tolerance -1", "positive"),
        (2, "bake arm.bvh -o arm.bvh", ".bunraku"),
    ] {
        let (_, error) = folder.expect(status, line);
        assert!(error.contains(expected), "`{line}` said {error}");
    }
    assert_eq!(folder.read("out.bunraku"), before);

    folder.write("out.bunraku", &before[..before.len() - 1]);
    assert!(folder.expect(1, "info out.bunraku").1.contains("out.bunraku: the file is damaged"));
}
