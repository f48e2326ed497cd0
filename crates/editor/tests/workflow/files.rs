use std::path::{Path, PathBuf};
use std::sync::Arc;

use bunraku_anim::Track;
use eframe::egui::{DroppedFile, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;

use crate::{CONTROL, User};

const JAPANESE_CAPTURE: &str = "HIERARCHY ROOT センター { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
    End Site { OFFSET 0 1 0 } } MOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0\n0 30 0\n";

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn with_unsaved_work() -> User {
    let mut user = User::new();
    user.click("Angle X +");
    user
}

/// Returns whether the editor sends the window this command in the next frame.
fn sends(user: &mut User, wanted: &ViewportCommand) -> bool {
    user.0.step();
    user.0.output().viewport_output[&ViewportId::ROOT].commands.contains(wanted)
}

fn close_is_held_up(user: &mut User) -> bool {
    user.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    let held = sends(user, &ViewportCommand::CancelClose);
    user.wait();
    held
}

#[test]
fn closing_asks_only_about_unsaved_work() {
    let mut user = with_unsaved_work();
    assert!(close_is_held_up(&mut user) && user.sees("Save your changes?"));
    user.click("Cancel");
    assert!(!sends(&mut user, &ViewportCommand::Close));
    user.press(CONTROL, Key::Z);
    assert!(!close_is_held_up(&mut user));
}

#[test]
fn a_failed_save_on_closing_says_why_and_keeps_the_window() {
    let (mut user, folder) = (with_unsaved_work(), tempfile::tempdir().unwrap());
    close_is_held_up(&mut user);
    user.click("Save");
    user.enter_path(&folder.path().join("missing/work.glb"));
    assert!(user.sees("work.glb: ") && !sends(&mut user, &ViewportCommand::Close));
    user.enter_path(&folder.path().join("work.glb"));
    assert!(folder.path().join("work.glb").exists() && sends(&mut user, &ViewportCommand::Close));
}

#[test]
fn a_failed_load_says_why_and_keeps_the_work() {
    let (mut user, folder) = (with_unsaved_work(), tempfile::tempdir().unwrap());
    let (work, path) = (user.editor().motion().clone(), folder.path().join("empty.glb"));
    std::fs::write(&path, "").unwrap();
    user.press(CONTROL, Key::O);
    user.enter_path(&path);
    user.click("Discard");
    assert!(user.sees("the file is empty"));
    user.press(Modifiers::NONE, Key::Escape);
    assert!(user.editor().motion() == &work && close_is_held_up(&mut user));
}

#[test]
fn every_export_opens_again_and_is_no_save() {
    let (mut user, folder) = (with_unsaved_work(), tempfile::tempdir().unwrap());
    let formats = ["Binary glTF (.glb)…", "glTF (.gltf)…", "This motion as BVH (.bvh)…", "DirectX (.x)…"];
    for (item, (extension, motions)) in formats.into_iter().zip([("glb", 4), ("gltf", 4), ("bvh", 1), ("x", 4)]) {
        user.menu(&["File", "Export", item]);
        user.enter_path(&folder.path().join("copy"));
        user.press(Modifiers::NONE, Key::Escape);
        let copy = bunraku_io::open(folder.path().join("copy").with_extension(extension)).unwrap();
        assert_eq!(copy.model().motions().len(), motions, "{extension}");
    }
    assert!(close_is_held_up(&mut user));
}

#[test]
fn another_file_is_replaced_only_on_purpose() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("precious.glb");
    std::fs::write(&path, "precious").unwrap();
    user.press(CONTROL, Key::S);
    user.enter_path(&path);
    assert_eq!(std::fs::read(&path).unwrap(), b"precious");
    user.click("Replace");
    assert!(bunraku_io::open(&path).is_ok());
}

#[test]
fn a_dropped_file_opens_even_without_a_font_for_its_names() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("おじぎ.bvh");
    std::fs::write(&path, JAPANESE_CAPTURE).unwrap();
    user.0.ctx.set_missing_glyph_policy(eframe::egui::MissingGlyphPolicy::Tofu);
    user.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    user.wait();
    assert!(user.sees("センター") && !user.editor().model().can_undo());
    assert_eq!(user.editor().motion().key_times(Track::Rotation(0), ..).len(), 2);
}

#[test]
fn a_vrm_is_saved_as_one() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("avatar.vrm");
    std::fs::write(&path, r#"{"asset": {"version": "2.0"}, "nodes": [{}], "extensions": {"VRMC_vrm": {}}}"#).unwrap();
    user.0.state_mut().open(&path).unwrap();
    user.wait();
    user.press(CONTROL | Modifiers::SHIFT, Key::S);
    assert!(user.0.query_all_by_value(path.to_str().unwrap()).next().is_some());
    user.enter_path(&folder.path().join("copy.vrm"));
    let saved = std::fs::read(folder.path().join("copy.vrm")).unwrap();
    assert!(saved.starts_with(b"glTF") && String::from_utf8_lossy(&saved).contains("VRMC_vrm"));
}

#[test]
fn saving_works_from_a_field_and_takes_what_was_typed() {
    let (mut user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("work.glb");
    user.press(CONTROL, Key::S);
    user.enter_path(&path);
    user.click("Length");
    user.0.event(eframe::egui::Event::Text("2.5".into()));
    user.press(CONTROL, Key::S);
    assert_eq!(bunraku_io::open(&path).unwrap().model().motion_named("walk").unwrap().length(), 2.5);

    user.set_number("Length", "3");
    close_is_held_up(&mut user);
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(bunraku_io::open(&path).unwrap().model().motion_named("walk").unwrap().length(), 3.0);
}

#[test]
fn a_name_in_use_is_taken_only_on_purpose() {
    let mut user = User::new();
    user.menu(&["Motion", "Rename motion…"]);
    user.enter("run");
    assert!(user.sees("Another motion has that name") && user.editor().motion().name() == "walk");
    user.click("Rename anyway");
    assert_eq!(user.editor().motion().name(), "run");
}

#[test]
fn unsaved_work_is_offered_after_a_crash_until_it_is_saved_or_discarded() {
    let (folder, files) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let start = || {
        let mut editor = bunraku_editor::Editor::default();
        editor.keep_recovery_in(folder.path());
        User::at(editor)
    };
    let (mut user, path) = (start(), files.path().join("work.glb"));
    user.press(CONTROL, Key::S);
    user.enter_path(&path);
    user.click("Angle X +");
    let work = user.editor().motion().clone();
    assert!(!start().sees("Recover unsaved work?"), "a running editor's copy is not offered");
    drop(user);

    start().click("Later");
    let mut user = start();
    assert!(user.sees("work.glb were saved"));
    user.click("Recover");
    user.menu(&["Motion", "walk"]);
    assert_eq!(user.editor().motion().bones().collect::<Vec<_>>(), work.bones().collect::<Vec<_>>());
    user.press(CONTROL, Key::S);
    assert_eq!(bunraku_io::open(&path).unwrap().model().motion_named("walk").unwrap().bone(0), work.bone(0));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);

    user.click("Angle X +");
    drop(user);
    start().click("Discard");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
