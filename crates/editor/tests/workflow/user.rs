//! Works the editor by clicks and keys.

#![allow(dead_code, reason = "two test targets share this")]

use std::path::Path;

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Pose, Track};
use bunraku_editor::Editor;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

pub(crate) const CONTROL: Modifiers = Modifiers::COMMAND;

pub(crate) struct User(pub(crate) Harness<'static, Editor>);

impl User {
    pub(crate) fn new() -> Self {
        Self::at(Editor::default())
    }

    pub(crate) fn at(editor: Editor) -> Self {
        let builder = Harness::builder().with_size([1280.0, 1100.0]).with_step_dt(0.05);
        let mut user = Self(builder.build_ui_state(|ui, editor: &mut Editor| editor.show(ui), editor));
        user.wait();
        user
    }

    pub(crate) fn editor(&self) -> &Editor {
        self.0.state()
    }

    pub(crate) fn wait(&mut self) {
        self.0.run_steps(4);
    }

    pub(crate) fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Of widgets with one label, the last is the one on top.
    pub(crate) fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.wait();
    }

    pub(crate) fn menu(&mut self, path: &[&str]) {
        path.iter().for_each(|label| self.click(label));
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.wait();
    }

    /// Types over the text of the field that has the keyboard, and presses Enter.
    pub(crate) fn enter(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.wait();
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub(crate) fn enter_path(&mut self, path: &Path) {
        self.enter(path.to_str().unwrap());
    }

    pub(crate) fn set_number(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::SpinButton, label).click();
        self.wait();
        self.enter(text);
    }

    /// With equal ends it is a click.
    pub(crate) fn drag(&mut self, modifiers: Modifiers, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        let moves = [0.4, 0.7, 1.0].map(|share| Event::PointerMoved(from.lerp(to, share)));
        let events =
            [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves).chain([button(to, false)]);
        self.0.event(Event::ModifiersChanged(modifiers));
        events.for_each(|event| self.0.event(event));
        self.0.event(Event::ModifiersChanged(Modifiers::NONE));
        self.wait();
    }

    pub(crate) fn middle_of(&self, label: &str) -> Pos2 {
        self.0.get_all_by_label(label).last().unwrap().rect().center()
    }

    pub(crate) fn joint(&self, bone: &str, time: f32) -> Vec3 {
        self.pose(time).model_matrix(self.bone(bone)).unwrap().w_axis.truncate()
    }

    pub(crate) fn bone(&self, name: &str) -> usize {
        self.editor().model().skeleton().bone_named(name).unwrap()
    }

    pub(crate) fn cell(&self, bone: &str, time: f32) -> Pos2 {
        self.editor().key_position(self.bone(bone), time).unwrap()
    }

    pub(crate) fn go_to(&mut self, bone: &str, time: f32) {
        self.drag(Modifiers::NONE, self.cell(bone, time), self.cell(bone, time));
    }

    /// To a hundred-thousandth of a second, since moving keys rounds their times.
    pub(crate) fn key_times(&self, bone: &str) -> Vec<f32> {
        let times = self.editor().motion().key_times(Track::Rotation(self.bone(bone)), ..);
        times.map(|time| (time * 1e5).round() / 1e5).collect()
    }

    pub(crate) fn pose(&self, time: f32) -> Pose {
        let mut pose = Pose::new(self.editor().model().skeleton());
        self.editor().motion().sample(time, &mut pose).unwrap();
        pose
    }
}
