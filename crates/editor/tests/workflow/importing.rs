use eframe::egui::Key;

use crate::{CONTROL, User};

const CRANE: &str = "HIERARCHY ROOT Tower { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
    End Site { OFFSET 0 1 0 } } MOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0\n0 0 40\n";

#[test]
fn motions_are_imported_through_retargeting_in_one_step_of_undo() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("other.glb");
    bunraku_io::Document::from(bunraku_preview::puppet()).save(&path).unwrap();
    let walking = user.joint("Foot[L]", 0.3);
    user.press(CONTROL, Key::I);
    user.enter_path(&path);
    user.menu(&["All", "Take motion 0", "Take motion 1", "Import"]);
    assert!(user.editor().model().motions().skip(4).map(|(_, motion)| motion.name()).eq(["idle 2", "walk 2"]));
    assert!(user.joint("Foot[L]", 0.3).distance(walking) < 1e-3);
    user.press(CONTROL, Key::Z);
    assert!(user.editor().model().motions().len() == 4 && !user.editor().model().can_undo());
}

#[test]
fn bones_are_matched_by_hand_where_detection_fails() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("slew.bvh"), CRANE).unwrap();
    user.menu(&["File", "Import motions…"]);
    user.enter_path(&folder.path().join("slew.bvh"));
    user.click("Import");
    assert!(user.sees("could not be matched") && user.sees("no bone is matched"));
    user.menu(&["Source of Chest", "Tower", "Import"]);
    let turn = user.editor().motion().angles(user.bone("Chest"), 0.5).unwrap().degrees;
    assert!(user.editor().motion().name() == "slew" && turn.abs_diff_eq([0.0, 40.0, 0.0].into(), 0.1), "{turn}");
}
