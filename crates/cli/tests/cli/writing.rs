//! `convert`, `mirror` and `retarget`.

use bunraku_anim::Mirror;
use bunraku_anim::glam::{Vec3, vec3};

use crate::{ARM, Folder, assert_near, list};

#[test]
fn every_format_keeps_the_motion_that_is_asked_for() {
    let folder = Folder::new();
    for file in ["run.glb", "run.gltf", "run.bvh", "run.x"] {
        folder.run(&format!("convert puppet {file} --motion run"));
        assert_eq!(folder.motion_names(file).len(), 1);
        assert_near(folder.joint(&format!("{file} -t 0.35"), "Head"), folder.joint("-m run -t 0.35", "Head"));
    }
}

#[test]
fn convert_warns_of_what_the_format_cannot_hold() {
    assert!(Folder::new().expect(0, "convert puppet all.bvh").1.starts_with("warning: all.bvh"));
}

#[test]
fn mirror_appends_copies_and_may_write_over_its_input() {
    let folder = Folder::new();
    folder.run("convert puppet puppet.glb");
    folder.run("mirror puppet.glb puppet.glb");
    assert_eq!(folder.motion_names("puppet.glb").len(), 8);
    let expected = Mirror::X.point(folder.joint("puppet.glb -m 3 -t 1", "Hand[R]"));
    assert_near(folder.joint("puppet.glb -m 7 -t 1", "Hand[L]"), expected);
}

#[test]
fn a_mirrored_bvh_holds_the_copy_alone() {
    let folder = Folder::new();
    folder.run("mirror arm.bvh mirrored.bvh --axis y");
    assert_near(folder.joint("mirrored.bvh -t 1", "Elbow"), vec3(4.0, -1.0, 0.0));
}

#[test]
fn retarget_appends_under_a_free_name_and_prints_its_matches() {
    let folder = Folder::new();
    folder.run("convert puppet wave.bvh -m wave");
    let text = String::from_utf8(folder.read("wave.bvh")).unwrap();
    folder.write("wave.bvh", text.replace("UpperArm[R]", "mixamorig:RightArm").replace("Forearm[R]", "lowerarm_r"));
    let printed = folder.run("retarget wave.bvh puppet out.glb");
    assert!(printed.lines().any(|line| line.split_whitespace().eq(["mixamorig:RightArm", "->", "UpperArm[R]"])));
    assert_near(folder.joint("out.glb -m 4 -t 1", "Hand[R]"), folder.joint("wave.bvh -t 1", "Hand[R]"));

    folder.run("retarget puppet out.glb out.glb -m run");
    assert_eq!(folder.motion_names("out.glb")[4..], ["wave 2", "run 2"]);
}

#[test]
fn a_retargeted_capture_keeps_its_frames() {
    let folder = Folder::new();
    folder.run("convert puppet run.bvh -m run --fps 30");
    folder.run("retarget run.bvh puppet out.bvh");
    assert!(String::from_utf8(folder.read("out.bvh")).unwrap().contains("Frames: 22"));
}

#[test]
fn a_map_pairs_bones_that_names_do_not() {
    let folder = Folder::new();
    folder.write("crane.bvh", ARM.replace("Base", "Tower").replace("Elbow", "Jib").replace("OFFSET 1", "OFFSET 3"));
    assert!(folder.expect(1, "retarget arm.bvh crane.bvh out.bvh").1.contains("nothing in common"));
    folder.write("map.json", r##"{"Base": "Tower", "Elbow": "#1", "#2": null}"##);
    folder.run("retarget arm.bvh crane.bvh out.bvh --map map.json");
    assert_near(folder.joint("out.bvh -t 1", "Jib"), vec3(12.0, 3.0, 0.0));

    for (map, cause) in
        [(r#"{"Base": "Boom"}"#, "Boom"), (r#"{"Base": "Jib", "Elbow": "Jib"}"#, "twice"), ("[", "line 1")]
    {
        folder.write("map.json", map);
        assert!(folder.expect(1, "retarget arm.bvh crane.bvh out.bvh --map map.json").1.contains(cause));
    }
}

#[test]
fn binding_copies_the_keys_and_reports_what_is_left() {
    let folder = Folder::new();
    folder.write("other.bvh", ARM.replace("Base", "rig:Base").replace("Elbow", "Jib"));
    assert!(folder.run("retarget arm.bvh other.bvh out.glb --bind").contains("unmatched in the target: Jib"));
    assert_near(folder.joint("out.glb -m 1 -t 1", "rig:Base"), Vec3::X * 4.0);
}

/// Both arms lie along +x at rest, as in captures whose bones all point along one axis. They swing in turn.
fn swinging_arms() -> String {
    let arm = |name, x| {
        format!("JOINT {name}Arm {{ OFFSET {x} 0 0 CHANNELS 1 Zrotation JOINT {name}Hand {{ OFFSET 2 0 0 }} }}")
    };
    let (left, right) = (arm("Left", 1), arm("Right", -1));
    format!(
        "HIERARCHY ROOT Chest {{ OFFSET 0 0 0 {left} {right} }} MOTION Frames: 2 Frame Time: 1\n-60 -60\n-120 -120\n"
    )
}

#[test]
fn a_rig_whose_rest_is_no_pose_mirrors_about_its_mean_and_back() {
    let folder = Folder::new();
    folder.write("arms.bvh", swinging_arms());
    assert_eq!(folder.expect(0, "mirror arms.bvh once.bvh").1, "");
    folder.run("mirror once.bvh twice.bvh");
    let hand = |file: &str, name| folder.joint(&format!("{file} -t 0.2"), name);
    assert_near(hand("once.bvh", "LeftHand"), Mirror::X.point(hand("arms.bvh", "RightHand")));
    assert_near(hand("twice.bvh", "LeftHand"), hand("arms.bvh", "LeftHand"));
}

#[test]
fn a_capture_with_z_up_is_drawn_upright() {
    let folder = Folder::new();
    for (head, up) in [("0 0 5", "z"), ("0 5 0", "y")] {
        folder.write("rod.bvh", format!("HIERARCHY ROOT Foot {{ OFFSET 0 0 0 JOINT Head {{ OFFSET {head} }} }}"));
        folder.run("preview rod.bvh --size 32 -o found.png");
        folder.run(&format!("preview rod.bvh --size 32 -o given.png --up {up}"));
        assert_eq!(folder.read("found.png"), folder.read("given.png"));
    }
}

#[test]
fn loop_cuts_one_cycle_in_place_or_with_its_travel() {
    let folder = Folder::new();
    folder.run("convert puppet walk.bvh -m walk --fps 60");
    let printed = folder.run("loop walk.bvh out.glb --from 0.02 --seconds 2 --reduce 0.001");
    assert!(printed.contains("new motion 1: walk loop") && printed.contains("cut from 0.020 to 1.000 s"), "{printed}");
    let motion = &folder.json("info out.glb")["motions"][1];
    assert_eq!((motion["duration"].as_f64(), list(&motion["events"]).len()), (Some(2.0), 2));
    assert_near(folder.joint("out.glb -m 1 -t 0", "Foot[L]"), folder.joint("out.glb -m 1 -t 1.9999", "Foot[L]"));

    folder.run("loop walk.bvh out.bvh --keep-travel --shortest 0.9");
    assert!(String::from_utf8(folder.read("out.bvh")).unwrap().contains("Frames: 61"));
    assert!(folder.joint("out.bvh -t 0.999", "Hips").z - folder.joint("out.bvh -t 0", "Hips").z > 1.0);
    for (options, cause) in [("--from 0.8 --to 0.2", "must end after"), ("--shortest 3", "no span of the length")] {
        assert!(folder.expect(1, &format!("loop walk.bvh bad.glb {options}")).1.contains(cause));
    }
}
