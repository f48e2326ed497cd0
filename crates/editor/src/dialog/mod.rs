//! Modal dialogs, and the opening, saving and quitting that they lead to.

mod import;
mod parts;
mod path;
mod picker;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::task::Poll;

use bunraku_io::{Format, Warning};
use eframe::egui::{Context, Id, Modal, ScrollArea, Ui};
use import::Import;
use parts::{TextField, buttons, buttons_or_enter};
use path::PathDialog;
pub(crate) use path::{PendingAction, Purpose};

use crate::Editor;
use crate::recovery::Autosave;
use crate::session::Session;

#[derive(Debug)]
pub(crate) enum Dialog {
    Path(PathDialog),
    Import(Box<Import>),
    Recover(Option<Autosave>),
    Rename(TextField),
    Unsaved(PendingAction),
    Message { title: &'static str, lines: Vec<String>, then: Option<PendingAction> },
}

impl Dialog {
    pub(crate) fn path(purpose: Purpose, session: &Session) -> Self {
        let current_path = session.path().unwrap_or(Path::new("puppet"));
        let current_path = std::path::absolute(current_path).unwrap_or(current_path.to_owned());
        let extension = match purpose {
            Purpose::Open | Purpose::Import | Purpose::Graph => {
                let folder = current_path.parent().unwrap_or(&current_path).display().to_string();
                return Self::path_prompt(
                    purpose,
                    format!("{}{MAIN_SEPARATOR}", folder.trim_end_matches(MAIN_SEPARATOR)),
                    None,
                );
            }
            Purpose::Save(_) if is_gltf(&current_path) => {
                return Self::path_prompt(purpose, current_path.display().to_string(), None);
            }
            Purpose::Save(_) => Format::Glb,
            Purpose::Export(format, _) => format,
        };
        Self::path_prompt(purpose, current_path.with_extension(extension.extension()).display().to_string(), None)
    }

    pub(crate) fn failed_open(path: &Path, error: &bunraku_io::Error) -> Self {
        Self::path_prompt(Purpose::Open, path.display().to_string(), Some(error.to_string()))
    }

    pub(crate) fn rename(name: String) -> Self {
        Self::Rename(TextField { text: name, wants_focus: true })
    }

    pub(crate) fn warnings(title: &'static str, warnings: &[Warning]) -> Self {
        Self::Message { title, lines: warnings.iter().map(Warning::to_string).collect(), then: None }
    }

    fn path_prompt(purpose: Purpose, text: String, problem: Option<String>) -> Self {
        Self::Path(PathDialog { purpose, field: TextField { text, wants_focus: true }, problem, picker: None })
    }
}

impl Editor {
    /// Quits or opens, after asking about unsaved work.
    pub(crate) fn confirm_unsaved(&mut self, action: PendingAction) {
        if self.session.is_modified() {
            self.dialog = Some(Dialog::Unsaved(action))
        } else {
            self.perform(Some(action))
        }
    }

    /// Saves over the open file if that is glTF, and otherwise asks where.
    pub(crate) fn save(&mut self, then: Option<PendingAction>) {
        match self.session.path().filter(|path| is_gltf(path)) {
            Some(path) => self.use_path(Purpose::Save(then), path.to_owned()),
            None => self.dialog = Some(Dialog::path(Purpose::Save(then), &self.session)),
        }
    }

    pub(crate) fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.set_width(480.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            self.show_content(ui, &mut dialog)
        });
        if modal.inner || modal.should_close() {
            context.request_repaint();
        } else {
            self.dialog = Some(dialog);
        }
    }

    /// Returns whether the dialog is over. It may have put another in its place.
    fn show_content(&mut self, ui: &mut Ui, dialog: &mut Dialog) -> bool {
        match dialog {
            Dialog::Path(dialog) => {
                let Poll::Ready(path) = dialog.show(ui) else { return false };
                if let Some(path) = path {
                    self.use_path(dialog.purpose.clone(), path);
                }
            }
            Dialog::Import(import) => return import.show(ui, &mut self.session),
            Dialog::Recover(copy) => {
                ui.heading("Recover unsaved work?");
                let original = copy.as_ref().and_then(|copy| copy.original.as_deref());
                let name = original.map_or("the puppet".into(), |path| path.display().to_string());
                ui.label(format!("The editor ended before the changes to {name} were saved."));
                let Some(answer) = buttons_or_enter(ui, &["Recover", "Discard", "Later"]) else { return false };
                match (answer, copy.take()) {
                    ("Recover", Some(copy)) => self.recover(copy),
                    ("Discard", Some(copy)) => copy.remove(),
                    _ => {}
                }
            }
            Dialog::Rename(field) => {
                ui.heading("Rename the motion");
                let entered = field.show(ui, "Name");
                let current = self.session.current();
                let is_taken = self
                    .session
                    .model()
                    .motions()
                    .any(|(id, motion)| id != current && motion.name() == field.text.trim());
                if is_taken {
                    ui.colored_label(
                        ui.visuals().warn_fg_color,
                        "Another motion has that name, and a game would find only the first.",
                    );
                    field.wants_focus |= entered;
                }
                let verb = if is_taken { "Rename anyway" } else { "Rename" };
                match buttons(ui, &[verb, "Cancel"]).or((entered && !is_taken).then_some(verb)) {
                    Some("Rename" | "Rename anyway") => {
                        self.session.edit(|motion| {
                            motion.set_name(field.text.trim());
                            Ok(())
                        });
                    }
                    answer => return answer.is_some(),
                }
            }
            Dialog::Unsaved(action) => {
                ui.heading("Save your changes?");
                ui.label(format!("{} has changes that are not saved.", self.session.file_name()));
                match buttons_or_enter(ui, &["Save", "Discard", "Cancel"]) {
                    Some("Save") => self.save(Some(action.clone())),
                    Some("Discard") => self.perform(Some(action.clone())),
                    answer => return answer.is_some(),
                }
            }
            Dialog::Message { title, lines, then } => {
                ui.heading(*title);
                ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                    for line in lines.iter() {
                        ui.label(line);
                    }
                });
                if buttons_or_enter(ui, &["OK"]).is_none() {
                    return false;
                }
                self.perform(then.take());
            }
        }
        true
    }

    fn recover(&mut self, copy: Autosave) {
        match Session::recover(&copy.path, copy.original.clone()) {
            Ok(session) => {
                self.set_session(session);
                self.recovery.adopt(copy);
            }
            Err(error) => {
                let lines = vec![error.to_string()];
                self.dialog = Some(Dialog::Message { title: "The work cannot be recovered", lines, then: None });
            }
        }
    }

    /// Quits or opens without asking.
    fn perform(&mut self, action: Option<PendingAction>) {
        match action {
            Some(PendingAction::Quit) => self.closing = true,
            // A failure puts up its own dialog.
            Some(PendingAction::Open(path)) => drop(self.open(&path)),
            None => {}
        }
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let (written, then) = match &purpose {
            Purpose::Open => return self.confirm_unsaved(PendingAction::Open(path)),
            Purpose::Import => match Import::open(&path, &self.session) {
                Ok(import) => {
                    self.dialog = Some(Dialog::Import(import.into()));
                    return;
                }
                Err(problem) => (Err(problem), None),
            },
            Purpose::Graph => (self.panel.open_graph(&path, self.session.model()).map(|()| Vec::new()), None),
            Purpose::Save(_) if !is_gltf(&path) => (
                Err("The name must end in .glb, .gltf, .vrm or .vrma. For other formats, use File > Export.".into()),
                None,
            ),
            Purpose::Save(then) => (self.session.save(&path).map_err(|error| error.to_string()), then.clone()),
            Purpose::Export(_, rate) => (self.session.export(&path, *rate).map_err(|error| error.to_string()), None),
        };
        match written {
            Ok(warnings) if warnings.is_empty() => self.perform(then),
            Ok(warnings) => {
                let lines = warnings.iter().map(Warning::to_string).collect();
                self.dialog = Some(Dialog::Message { title: "Written, with warnings", lines, then });
            }
            Err(problem) => self.dialog = Some(Dialog::path_prompt(purpose, path.display().to_string(), Some(problem))),
        }
    }
}

/// Only glTF keeps all that the editor can change, so other formats are exported and not saved.
fn is_gltf(path: &Path) -> bool {
    matches!(Format::from_path(path), Some(Format::Glb | Format::Gltf))
}
