//! `info`, `pose` and `preview`.

use bunraku_anim::glam::{Vec3, vec3};
use serde_json::json;

use crate::{ARM, Folder, assert_near, list, position};

#[test]
fn info_lists_the_bones_pairs_and_motions() {
    let folder = Folder::new();
    let info = folder.json("info");
    assert_eq!(folder.motion_names(""), ["idle", "walk", "run", "wave"]);
    assert_eq!((&info["motions"][1]["index"], &info["motions"][1]["duration"]), (&json!(1), &json!(1.0)));
    assert_eq!((list(&info["bones"]).len(), list(&info["pairs"]).len()), (22, 8));
    let text = folder.run("info");
    assert!(text.lines().any(|line| line.contains("Hand[L]") && line.contains("Hand[R]")), "{text}");
}

#[test]
fn warnings_go_to_standard_error_and_into_the_json() {
    let folder = Folder::new();
    folder.write("short.bvh", ARM.replace("Frames: 2", "Frames: 1"));
    assert!(folder.expect(0, "info short.bvh").1.starts_with("warning: short.bvh"));
    assert_eq!(list(&folder.json("info short.bvh")["warnings"]).len(), 1);
}

#[test]
fn pose_gives_a_frame_for_each_time_and_clamps_it() {
    for baked in ["", "--baked"] {
        let pose = Folder::new().json(&format!("pose arm.bvh --time -1,0.5,1e300 {baked}"));
        let tips = [vec3(2.0, 0.0, 0.0), vec3(2.0 + 2_f32.sqrt(), 2_f32.sqrt(), 0.0), vec3(4.0, 2.0, 0.0)];
        assert_eq!(list(&pose["frames"]).iter().map(|frame| &frame["time"]).collect::<Vec<_>>(), [-1.0, 0.5, 1e300]);
        for (frame, tip) in list(&pose["frames"]).iter().zip(tips) {
            let nodes: Vec<_> = list(&frame["bones"]).iter().map(|bone| bone["node"].as_u64()).collect();
            assert_eq!(nodes, [Some(0), Some(1), None]);
            assert_near(position(&frame["bones"][2]), tip);
        }
    }
}

#[test]
fn a_motion_is_found_by_index_or_name_and_the_puppet_walks_by_default() {
    let folder = Folder::new();
    for (choice, travel) in [("", 1.2), ("--motion 2", 2.4), ("--motion run", 2.4), ("-m RUN", 2.4), ("--rest", 0.0)] {
        assert_near(folder.joint(&format!("--time 9 {choice}"), "Root"), Vec3::Z * travel);
    }
}

#[test]
fn a_file_without_motions_is_posed_and_drawn_at_rest() {
    let folder = Folder::new();
    assert_near(folder.joint("still.gltf --time 3 --baked", "Lamp"), vec3(1.0, 2.0, 3.0));
    assert!(folder.run("preview still.gltf --size 16").contains("rest pose"));
    assert!(folder.read("preview.gif").starts_with(b"GIF89a"));
}

#[test]
fn the_reading_of_bvh_positions_can_be_forced() {
    let folder = Folder::new();
    folder.write("raised.bvh", ARM.replace("OFFSET 0 0 0", "OFFSET 0 5 0"));
    assert_near(folder.joint("raised.bvh -t 1 --bvh-positions add", "Base"), vec3(4.0, 5.0, 0.0));
    assert_near(folder.joint("raised.bvh -t 1 --bvh-positions replace", "Base"), vec3(4.0, 0.0, 0.0));
}

#[test]
fn preview_draws_by_the_extension() {
    let folder = Folder::new();
    folder.run("preview --size 16 --fps 5");
    folder.run("preview arm.bvh --size 16 --yaw -30 -o sheet.PNG");
    assert!(folder.read("preview.gif").starts_with(b"GIF89a\x10\0\x10\0"));
    assert_eq!(folder.read("sheet.PNG")[12..24], *b"IHDR\0\0\0\x40\0\0\0\x30");
}

#[test]
fn a_motion_that_lasts_years_is_drawn_at_once() {
    let folder = Folder::new();
    folder.write("slow.bvh", ARM.replace("Time: 1", "Time: 100000000"));
    folder.run("preview slow.bvh --size 16 -o slow.png");
    assert!(folder.read("slow.png").starts_with(b"\x89PNG"));
}
