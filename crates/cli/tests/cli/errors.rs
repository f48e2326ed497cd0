//! Exit statuses, and input that must do no harm.

use std::process::Stdio;

use crate::{ARM, Folder, STILL};

#[test]
fn bad_usage_exits_with_two() {
    let folder = Folder::new();
    let lines = [
        "",
        "dance",
        "pose --time soon",
        "pose --time NaN",
        "pose --rest --motion 0",
        "preview -o picture.jpg",
        "preview --size 100000",
        "convert arm.bvh",
        "convert arm.bvh arm.fbx",
        "convert arm.bvh out.bvh --fps 0",
        "mirror arm.bvh out.bvh --axis w",
    ];
    for line in lines {
        assert_eq!(folder.expect(2, line).0, "");
    }
}

#[test]
fn bad_input_exits_with_one_and_names_the_cause() {
    let folder = Folder::new();
    folder.write("damaged.bvh", ARM.replace("OFFSET 1 0 0 CH", "OFFSET 1 zero 0 CH"));
    folder.write("huge.gltf", r#"{"asset": {"version": "2.0"}, "nodes": [{"scale": [1e30, 1, 1], "children": [1]}, {"scale": [1e30, 1, 1]}]}"#);
    let cases = [
        ("info missing.glb", "missing.glb"),
        ("pose damaged.bvh", "line 3"),
        ("pose --motion fly", "1 \"walk\""),
        ("pose still.gltf --motion 0", "it has none"),
        ("pose huge.gltf --json", "overflows"),
        ("preview -o nowhere/out.gif", "nowhere"),
        ("mirror still.gltf out.glb", "no motions"),
        ("retarget arm.bvh puppet out.glb", "--map"),
    ];
    for (line, cause) in cases {
        let (stdout, stderr) = folder.expect(1, line);
        assert!(stdout.is_empty() && stderr.contains("error: ") && stderr.contains(cause), "`{line}` said {stderr}");
    }
}

#[test]
fn a_failed_command_leaves_the_folder_as_it_was() {
    let folder = Folder::new();
    folder.write("preview.gif", "old");
    std::fs::create_dir(folder.path("taken.png")).unwrap();
    folder.expect(1, "preview --motion fly");
    folder.expect(1, "preview --size 16 -o taken.png");
    assert_eq!(folder.read("preview.gif"), b"old");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 4);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::new().command("pose --json").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn control_characters_in_names_are_escaped() {
    let folder = Folder::new();
    folder.write("odd.gltf", STILL.replace("Lamp", r"\u001b[2J\u009b\u202e\u007f"));
    for line in ["info odd.gltf", "info odd.gltf --json", "pose odd.gltf", "pose odd.gltf --json"] {
        let printed = folder.run(line);
        assert!(printed.contains("[2J") && printed.chars().all(|letter| matches!(letter, '\n' | ' '..='~')), "{line}");
    }
    assert_eq!(folder.json("info odd.gltf")["bones"][0]["name"], "\u{1b}[2J\u{9b}\u{202e}\u{7f}");
}

#[test]
fn no_command_replaces_a_read_only_file() {
    let folder = Folder::new();
    for (command, name) in
        [("preview arm.bvh -o", "kept.png"), ("convert arm.bvh", "kept.glb"), ("bake arm.bvh -o", "kept.bunraku")]
    {
        folder.write(name, "old");
        let mut permissions = folder.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(name), permissions).unwrap();
        assert!(folder.expect(1, &format!("{command} {name}")).1.contains("read-only"));
        assert_eq!(folder.read(name), b"old");
    }
}
