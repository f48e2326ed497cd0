//! The command, run as a user runs it.

mod baking;
mod errors;
mod hud;
mod playing;
mod reading;
mod rigs;
mod writing;

use std::path::PathBuf;
use std::process::{Command, Output};

use bunraku_anim::glam::{Mat4, Vec3};
use serde_json::Value;

/// An arm that turns a quarter about z in a second, while its root goes 4 along x.
const ARM: &str = "HIERARCHY
ROOT Base { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Elbow { OFFSET 1 0 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 1 0 0 } } }
MOTION
Frames: 2
Frame Time: 1
0 0 0 0 0 0 0 0 0
4 0 0 90 0 0 0 0 0
";

/// One node and no motions.
const STILL: &str = r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "Lamp", "translation": [1, 2, 3]}]}"#;

/// A folder to run the command in, which holds `arm.bvh` and `still.gltf`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("arm.bvh", ARM);
        folder.write("still.gltf", STILL);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bunraku"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Returns standard output and standard error.
    #[track_caller]
    fn expect(&self, status: i32, line: &str) -> (String, String) {
        let Output { status: found, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(found.code(), Some(status), "`{line}` said {stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        self.expect(0, line).0
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Returns where a bone is, given the arguments of `pose`.
    #[track_caller]
    fn joint(&self, arguments: &str, name: &str) -> Vec3 {
        let pose = self.json(&format!("pose {arguments}"));
        position(list(&pose["frames"][0]["bones"]).iter().find(|bone| bone["name"] == name).unwrap())
    }

    fn motion_names(&self, file: &str) -> Vec<String> {
        list(&self.json(&format!("info {file}"))["motions"])
            .iter()
            .map(|motion| motion["name"].as_str().unwrap().into())
            .collect()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn position(bone: &Value) -> Vec3 {
    Mat4::from_cols_array(&serde_json::from_value(bone["world"].clone()).unwrap()).w_axis.truncate()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 2e-3), "{found} is not {expected}");
}
