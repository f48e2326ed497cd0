//! The menu bar and the status line.

use bunraku_io::Format;
use eframe::egui::{Label, MenuBar, RichText, ScrollArea, Sides, Ui};

use crate::command::Command::{self, *};
use crate::dialog::Dialog;
use crate::session::{Session, Status};
use crate::{Editor, counted, display_name};

impl Editor {
    pub(crate) fn show_menus(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let mut items = |ui: &mut Ui, session: &Session, items: &[Command]| {
            for command in items.iter() {
                command.button(ui, session, commands);
            }
        };
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| {
                items(ui, &self.session, &[Open, Import, OpenGraph, Save, SaveAs]);
                let formats = [Format::Glb, Format::Gltf, Format::Bvh, Format::X];
                ui.menu_button("Export", |ui| items(ui, &self.session, &formats.map(Export)));
                ui.separator();
                items(ui, &self.session, &[Quit]);
            });
            ui.menu_button("Edit", |ui| {
                items(ui, &self.session, &[Undo, Redo]);
                ui.separator();
                items(ui, &self.session, &[SelectAll, Copy, CopySymmetric, Cut, Paste, Delete, Earlier, Later]);
            });
            ui.menu_button("Motion", |ui| {
                let edits = [NewMotion, DuplicateMotion, MirrorMotion, ReverseMotion, RenameMotion, DeleteMotion];
                items(ui, &self.session, &edits);
                ui.separator();
                ScrollArea::vertical().max_height(400.0).show(ui, |ui| choose_motion(ui, &mut self.session));
            });
            ui.menu_button("View", |ui| {
                ui.checkbox(&mut self.timeline.visible, "Motion window");
                ui.checkbox(&mut self.timeline.curves_visible, "Curves");
                ui.checkbox(&mut self.viewport.meshes_visible, "Mesh");
                ui.checkbox(&mut self.viewport.bones_visible, "Bones");
                ui.separator();
                items(ui, &self.session, &[ResetView]);
            });
        });
    }

    pub(crate) fn show_status(&mut self, ui: &mut Ui) {
        let session = &self.session;
        let status = match &session.status {
            Status::Done(text) => RichText::new(text),
            Status::Problem(text) => RichText::new(text).color(ui.visuals().warn_fg_color),
        };
        let facts = |ui: &mut Ui| {
            let warnings = session.warnings();
            if !warnings.is_empty() && ui.button(counted(warnings.len(), "warning")).clicked() {
                self.dialog = Some(Dialog::warnings("Warnings from reading the file", warnings));
            }
            ui.label(format!("{}, {} selected", counted(session.motion().key_count(), "key"), session.selection.len()));
        };
        Sides::new().shrink_left().truncate().show(ui, |ui| ui.add(Label::new(status)), facts);
    }
}

/// Lists the motions, for one to be chosen.
pub(crate) fn choose_motion(ui: &mut Ui, session: &mut Session) {
    let mut chosen = None;
    for (index, (id, motion)) in session.model().motions().enumerate() {
        if ui.selectable_label(id == session.current(), display_name(motion.name(), "motion", index)).clicked() {
            chosen = Some(id);
        }
    }
    if let Some(id) = chosen {
        session.select_motion(id);
    }
}
