//! Opening, saving and leaving, and the questions that they ask.

mod import;
mod parts;
mod path;
mod picker;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::task::Poll;

use bunraku_io::{Format, Warning};
use eframe::egui::{Context, Id, Modal, ScrollArea, Ui};
use import::Import;
use parts::{Line, buttons, buttons_or_enter};
use path::PathDialog;
pub(crate) use path::{Leaving, Purpose};

use crate::Editor;
use crate::recovery::Copy;
use crate::session::Session;

#[derive(Debug)]
pub(crate) enum Dialog {
    Path(PathDialog),
    Import(Box<Import>),
    Recover(Option<Copy>),
    Rename(Line),
    Unsaved(Leaving),
    Message { title: &'static str, lines: Vec<String>, then: Option<Leaving> },
}

impl Dialog {
    pub(crate) fn path(purpose: Purpose, session: &Session) -> Self {
        let near = session.path().unwrap_or(Path::new("puppet"));
        let near = std::path::absolute(near).unwrap_or(near.to_owned());
        let extension = match purpose {
            Purpose::Open | Purpose::Import | Purpose::Graph => {
                let folder = near.parent().unwrap_or(&near).display().to_string();
                return Self::asking(
                    purpose,
                    format!("{}{MAIN_SEPARATOR}", folder.trim_end_matches(MAIN_SEPARATOR)),
                    None,
                );
            }
            Purpose::Save(_) if holds_everything(&near) => {
                return Self::asking(purpose, near.display().to_string(), None);
            }
            Purpose::Save(_) => Format::Glb,
            Purpose::Export(format, _) => format,
        };
        Self::asking(purpose, near.with_extension(extension.extension()).display().to_string(), None)
    }

    pub(crate) fn failed_open(path: &Path, error: &bunraku_io::Error) -> Self {
        Self::asking(Purpose::Open, path.display().to_string(), Some(error.to_string()))
    }

    pub(crate) fn rename(name: String) -> Self {
        Self::Rename(Line { text: name, fresh: true })
    }

    pub(crate) fn warnings(title: &'static str, warnings: &[Warning]) -> Self {
        Self::Message { title, lines: warnings.iter().map(Warning::to_string).collect(), then: None }
    }

    fn asking(purpose: Purpose, text: String, problem: Option<String>) -> Self {
        Self::Path(PathDialog { purpose, line: Line { text, fresh: true }, problem, picker: None })
    }
}

impl Editor {
    /// Quits or opens, after asking about unsaved work.
    pub(crate) fn leave(&mut self, leaving: Leaving) {
        if self.session.is_modified() { self.dialog = Some(Dialog::Unsaved(leaving)) } else { self.go(Some(leaving)) }
    }

    /// Saves over the open file if that is glTF, and otherwise asks where.
    pub(crate) fn save(&mut self, then: Option<Leaving>) {
        match self.session.path().filter(|path| holds_everything(path)) {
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
            Dialog::Rename(line) => {
                ui.heading("Rename the motion");
                let entered = line.show(ui, "Name");
                let mut others = self.session.model().motions().filter(|(id, _)| *id != self.session.current());
                let is_taken = others.any(|(_, motion)| motion.name() == line.text.trim());
                drop(others);
                if is_taken {
                    ui.colored_label(
                        ui.visuals().warn_fg_color,
                        "Another motion has that name, and a game would find only the first.",
                    );
                    line.fresh |= entered;
                }
                let verb = if is_taken { "Rename anyway" } else { "Rename" };
                match buttons(ui, &[verb, "Cancel"]).or((entered && !is_taken).then_some(verb)) {
                    Some("Rename" | "Rename anyway") => drop(self.session.edit(|motion| {
                        motion.set_name(line.text.trim());
                        Ok(())
                    })),
                    answer => return answer.is_some(),
                }
            }
            Dialog::Unsaved(leaving) => {
                ui.heading("Save your changes?");
                ui.label(format!("{} has changes that are not saved.", self.session.file_name()));
                match buttons_or_enter(ui, &["Save", "Discard", "Cancel"]) {
                    Some("Save") => self.save(Some(leaving.clone())),
                    Some("Discard") => self.go(Some(leaving.clone())),
                    answer => return answer.is_some(),
                }
            }
            Dialog::Message { title, lines, then } => {
                ui.heading(*title);
                ScrollArea::vertical()
                    .max_height(300.0)
                    .show(ui, |ui| lines.iter().for_each(|line| drop(ui.label(line))));
                if buttons_or_enter(ui, &["OK"]).is_none() {
                    return false;
                }
                self.go(then.take());
            }
        }
        true
    }

    fn recover(&mut self, copy: Copy) {
        match Session::recover(&copy.path, copy.original.clone()) {
            Ok(session) => {
                self.begin(session);
                self.recovery.adopt(copy);
            }
            Err(error) => {
                let lines = vec![error.to_string()];
                self.dialog = Some(Dialog::Message { title: "The work cannot be recovered", lines, then: None });
            }
        }
    }

    fn go(&mut self, leaving: Option<Leaving>) {
        match leaving {
            Some(Leaving::Quit) => self.closing = true,
            // A failure puts up its own dialog.
            Some(Leaving::Open(path)) => drop(self.open(&path)),
            None => {}
        }
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let (written, then) = match &purpose {
            Purpose::Open => return self.leave(Leaving::Open(path)),
            Purpose::Import => match Import::open(&path, &self.session) {
                Ok(import) => return self.dialog = Some(Dialog::Import(import.into())),
                Err(problem) => (Err(problem), None),
            },
            Purpose::Graph => (self.panel.open_graph(&path, self.session.model()).map(|()| Vec::new()), None),
            Purpose::Save(_) if !holds_everything(&path) => (
                Err("The name must end in .glb, .gltf, .vrm or .vrma. For other formats, use File > Export.".into()),
                None,
            ),
            Purpose::Save(then) => (self.session.save(&path).map_err(|error| error.to_string()), then.clone()),
            Purpose::Export(_, rate) => (self.session.export(&path, *rate).map_err(|error| error.to_string()), None),
        };
        match written {
            Ok(warnings) if warnings.is_empty() => self.go(then),
            Ok(warnings) => {
                let lines = warnings.iter().map(Warning::to_string).collect();
                self.dialog = Some(Dialog::Message { title: "Written, with warnings", lines, then });
            }
            Err(problem) => self.dialog = Some(Dialog::asking(purpose, path.display().to_string(), Some(problem))),
        }
    }
}

fn holds_everything(path: &Path) -> bool {
    matches!(Format::from_path(path), Some(Format::Glb | Format::Gltf))
}
