//! From a capture to a saved loop, by clicks and keys, and back by undo.

#[path = "workflow/user.rs"]
mod user;

use std::path::{Path, PathBuf};

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::{Interpolation, Key as Keyframe, KeyChain, Model, Motion, Pose, RotationChain, Transform};
use bunraku_io::{Document, WriteOptions};
use eframe::egui::{Key, Modifiers};
use user::{CONTROL, User};

/// At the seam no joint may jump by more than this share of the figure's height, nor its velocity by more than that many
/// heights a second.
const MAX_JUMP: f32 = 1e-4;
const MAX_VELOCITY_JUMP: f32 = 0.01;
const HEIGHT: f32 = 1.7;

/// Writes the puppet's walk as a capture has it: 120 frames a second, off askew, and no two steps alike.
fn write_capture(folder: &Path) -> PathBuf {
    let puppet = bunraku_preview::puppet();
    let (walk, skeleton) = (puppet.motion_named("walk").unwrap(), puppet.skeleton());
    let walking = |time: f32| {
        let mut pose = Pose::new(skeleton);
        walk.sample(time, &mut pose).unwrap();
        pose
    };
    let stride = walking(1.0).local(0).unwrap().translation - walking(0.0).local(0).unwrap().translation;
    let local = |bone: usize, time: f32| {
        let mut local = walking(time * 0.93 % 1.0).local(bone).unwrap();
        local.rotation *=
            Quat::from_scaled_axis(0.03 * vec3(2.1, 1.3, 3.7).map(|rate| (rate * time + bone as f32).sin()));
        let start =
            Transform { rotation: Quat::from_rotation_y(2.2), ..Transform::from_translation(vec3(3.0, 0.0, -2.0)) };
        if bone == 0 { start * Transform::from_translation(stride * (time * 0.93).floor()) * local } else { local }
    };
    let mut capture = Motion::empty("", skeleton, 3.0).unwrap();
    for bone in 0..skeleton.bones().len() {
        let frames: Vec<_> =
            (0..=360).map(|frame| frame as f32 / 120.0).map(|time| (time, local(bone, time))).collect();
        let places = frames.iter().map(|(time, local)| Keyframe::new(*time, local.translation));
        let turns = frames.iter().map(|(time, local)| Keyframe::new(*time, local.rotation));
        let chains = capture.bone_mut(bone).unwrap();
        chains.translation = KeyChain::from_keys(Interpolation::Linear, places).unwrap();
        chains.rotation = RotationChain::Quaternion(KeyChain::from_keys(Interpolation::Linear, turns).unwrap());
    }
    let (mut model, mut options, path) =
        (Model::new(skeleton.clone()), WriteOptions::default(), folder.join("capture.bvh"));
    model.add_motion(capture).unwrap();
    options.frames_per_second = Some(120.0);
    Document::from(model).save_with(&path, &options).unwrap();
    path
}

fn with_capture(folder: &Path) -> User {
    let mut user = User::new();
    user.press(CONTROL, Key::O);
    user.enter_path(&write_capture(folder));
    user
}

fn joints(motion: &Motion, time: f32) -> Vec<Vec3> {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose.to_model_matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect()
}

#[track_caller]
fn assert_is_a_walk_on_the_spot(motion: &Motion) {
    let (length, step) = (motion.length(), 2e-3);
    assert!((length * 0.93 - 1.0).abs() < 0.1, "{length} s is not one stride");
    let [start, after, before, end] = [0.0, step, length - step, length].map(|time| joints(motion, time));
    for bone in 0..start.len() {
        let velocity_jump = (after[bone] - start[bone]).distance(end[bone] - before[bone]) / step;
        assert!(start[bone].distance(end[bone]) < MAX_JUMP * HEIGHT, "bone {bone} jumps");
        assert!(velocity_jump < MAX_VELOCITY_JUMP * HEIGHT, "bone {bone}'s velocity jumps by {velocity_jump}");
    }
    let bone = |name| motion.skeleton().bone_named(name).unwrap();
    for joints in (0..20).map(|step| joints(motion, length * step as f32 / 20.0)) {
        assert!(joints[bone("Hips")].with_y(0.0).length() < 0.1);
        assert!((joints[bone("Thigh[L]")] - joints[bone("Thigh[R]")]).normalize().x > 0.95);
    }
    let mut events: Vec<&str> = motion.events().iter().map(|event| event.name.as_str()).collect();
    events.sort_unstable();
    assert_eq!(events, ["footfall[L]", "footfall[R]"]);
}

#[test]
fn a_capture_becomes_a_saved_loop_in_place_with_footfalls_and_all_of_it_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = with_capture(folder.path());
    let capture = user.editor().motion().clone();
    let steps = ["Trim to the span", "Face forwards", "Put in place", "Close the seam", "Mark footfalls"];
    user.menu(&["Repair", "Find a loop"]);
    user.menu(&steps);
    user.press(CONTROL, Key::S);
    user.enter_path(&folder.path().join("walk.glb"));
    let saved = bunraku_io::open(folder.path().join("walk.glb")).unwrap();
    assert_is_a_walk_on_the_spot(saved.model().motions().next().unwrap().1);

    steps.iter().for_each(|_| user.press(CONTROL, Key::Z));
    assert!(user.editor().motion() == &capture && !user.editor().model().can_undo());
}

#[test]
fn one_click_does_the_same_in_one_step() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = with_capture(folder.path());
    let capture = user.editor().motion().clone();
    user.menu(&["Repair", "Make a loop"]);
    assert_is_a_walk_on_the_spot(user.editor().motion());
    user.press(CONTROL, Key::Z);
    assert_eq!(user.editor().motion(), &capture);

    user.set_number("Time factor", "0.5");
    user.menu(&["Scale time", "Reduce keys"]);
    let motion = user.editor().motion();
    assert!(motion.length() == capture.length() / 2.0 && motion.key_count() < capture.key_count() / 2);
    assert!(joints(motion, 1.0).iter().zip(joints(&capture, 2.0)).all(|(new, old)| new.distance(old) < 1e-3 * HEIGHT));
}

#[test]
fn a_fix_with_a_falloff_is_no_spike() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = with_capture(folder.path());
    let (capture, head) = (user.editor().motion().clone(), user.bone("Head"));
    user.go_to("Head", 1.0);
    user.set_number("Time", "1");
    user.set_number("Falloff", "0.5");
    (0..4).for_each(|_| user.click("Angle X +"));
    for (time, degrees) in [(0.5, 0.0), (0.75, 10.0), (1.0, 20.0), (1.25, 10.0), (1.6, 0.0)] {
        let [old, new] = [&capture, user.editor().motion()].map(|motion| motion.angles(head, time).unwrap().degrees.x);
        assert!((new - old - degrees).abs() < 0.1, "{new} for {old} at {time}");
    }
}

#[test]
fn a_span_that_is_pasted_into_a_new_motion_exports_at_its_own_rate_or_at_one_that_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = with_capture(folder.path());
    let corner = user.editor().key_position(user.editor().model().skeleton().bones().len() - 1, 1.7).unwrap();
    user.drag(Modifiers::NONE, user.cell("Root", 1.0), corner);
    user.press(CONTROL, Key::C);
    user.menu(&["Motion", "New motion"]);
    user.press(CONTROL, Key::V);
    for (name, rate, frames) in [("own.bvh", None, "Frames: 121"), ("given.bvh", Some("30"), "Frames: 31")] {
        user.menu(&["File", "Export", "This motion as BVH (.bvh)…"]);
        user.0.event(eframe::egui::Event::Text(folder.path().join(name).display().to_string()));
        user.wait();
        rate.into_iter().for_each(|rate| user.set_number("Frames a second", rate));
        user.click("Export");
        user.press(Modifiers::NONE, Key::Escape);
        let text = std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(text.lines().find(|line| line.starts_with("Frames")), Some(frames));
    }
}
