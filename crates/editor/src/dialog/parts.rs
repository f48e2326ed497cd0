//! What every dialog is made of.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Key, TextEdit, Ui};

/// A text field that starts with the keyboard focus, and with its text selected for typing over.
#[derive(Debug)]
pub(crate) struct TextField {
    pub(super) text: String,
    pub(super) wants_focus: bool,
}

impl TextField {
    /// Returns whether Enter was pressed.
    pub(super) fn show(&mut self, ui: &mut Ui, name: &str) -> bool {
        let mut output = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        let response = output.response.response.clone().accessible_name(name);
        if self.wants_focus && !ui.is_sizing_pass() {
            self.wants_focus = false;
            response.request_focus();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()));
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), response.id);
            return false;
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }
}

/// Returns the button that was clicked.
pub(super) fn buttons<'a>(ui: &mut Ui, names: &[&'a str]) -> Option<&'a str> {
    let mut clicked = None;
    ui.horizontal(|ui| {
        for &name in names {
            if ui.add(Button::new(name).min_size([80.0, 24.0].into())).clicked() {
                clicked = Some(name);
            }
        }
    });
    clicked
}

/// Does as [`buttons`], and takes Enter for the first.
pub(super) fn buttons_or_enter<'a>(ui: &mut Ui, names: &[&'a str]) -> Option<&'a str> {
    buttons(ui, names).or(ui.input(|input| input.key_pressed(Key::Enter)).then_some(names[0]))
}
