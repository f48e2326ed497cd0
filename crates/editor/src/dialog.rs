//! Opening, saving and leaving, and the questions that they ask.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::task::Poll;
use std::time::Duration;

use bunraku_io::{Format, Warning};
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use crate::Editor;
use crate::picker::Picker;
use crate::session::Session;

/// What would lose unsaved work.
#[derive(Clone, Debug)]
pub(crate) enum Leaving {
    Quit,
    Open(PathBuf),
}

/// What a path is asked for.
#[derive(Clone, Debug)]
pub(crate) enum Purpose {
    Open,
    /// With what to do once the work is safe.
    Save(Option<Leaving>),
    Export(Format),
}

#[derive(Debug)]
pub(crate) enum Dialog {
    Path(PathDialog),
    Rename(Line),
    Unsaved(Leaving),
    Message { title: &'static str, lines: Vec<String>, then: Option<Leaving> },
}

impl Dialog {
    pub(crate) fn path(purpose: Purpose, session: &Session) -> Self {
        let near = session.path().unwrap_or(Path::new("puppet"));
        let near = std::path::absolute(near).unwrap_or(near.to_owned());
        let extension = match purpose {
            Purpose::Open => {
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
            Purpose::Export(format) => format,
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
                path.into_iter().for_each(|path| self.use_path(dialog.purpose.clone(), path));
            }
            Dialog::Rename(line) => {
                ui.heading("Rename the motion");
                let entered = line.show(ui, "Name");
                match buttons(ui, &["Rename", "Cancel"]).or(entered.then_some("Rename")) {
                    Some("Rename") => drop(self.session.edit(|motion| {
                        motion.set_name(line.text.trim());
                        Ok(())
                    })),
                    answer => return answer.is_some(),
                }
            }
            Dialog::Unsaved(leaving) => {
                ui.heading("Save your changes?");
                ui.label(format!("{} has changes that are not saved.", self.session.file_name()));
                match buttons(ui, &["Save", "Discard", "Cancel"]) {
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
                if buttons(ui, &["OK"]).is_none() {
                    return false;
                }
                self.go(then.take());
            }
        }
        true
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
            Purpose::Save(_) if !holds_everything(&path) => (
                Err("The name must end in .glb, .gltf, .vrm or .vrma. For other formats, use File > Export.".into()),
                None,
            ),
            Purpose::Save(then) => (self.session.save(&path).map_err(|error| error.to_string()), then.clone()),
            Purpose::Export(_) => (self.session.export(&path).map_err(|error| error.to_string()), None),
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

#[derive(Debug)]
pub(crate) struct PathDialog {
    purpose: Purpose,
    line: Line,
    problem: Option<String>,
    picker: Option<Picker>,
}

impl PathDialog {
    /// Gives the path once there is one, or `None` for Cancel.
    fn show(&mut self, ui: &mut Ui) -> Poll<Option<PathBuf>> {
        let (title, verb, extensions) = match self.purpose {
            Purpose::Open => ("Open a model", "Open", vec!["glb", "gltf", "vrm", "vrma", "bvh", "x", "fbx"]),
            Purpose::Save(_) => ("Save as glTF", "Save", vec!["glb", "gltf", "vrm", "vrma"]),
            Purpose::Export(format) => ("Export a copy", "Export", vec![format.extension()]),
        };
        let writing = !matches!(self.purpose, Purpose::Open);
        ui.heading(title);
        ui.weak(format!("Type the file's path (.{}), or browse for it.", extensions.join(", .")));
        let entered = self.line.show(ui, "Path");
        let mut path = typed_path(&self.line.text);
        let named = !path.is_dir() && path.file_name().is_some();
        if writing && named && path.extension().is_none() {
            path.set_extension(extensions[0]);
        }
        if let Some(problem) = &self.problem {
            ui.colored_label(ui.visuals().error_fg_color, problem);
        }
        let replacing = writing && path.is_file();
        if replacing {
            ui.colored_label(ui.visuals().warn_fg_color, "That file exists. Click Replace to write over it.");
        }

        let verb = if replacing { "Replace" } else { verb };
        match buttons(ui, &[verb, "Browse…", "Cancel"]).or((entered && !replacing).then_some(verb)) {
            Some("Browse…") => self.picker = Some(Picker::start(&path, &extensions, writing)),
            Some("Cancel") => return Poll::Ready(None),
            Some(_) if named => return Poll::Ready(Some(path)),
            Some(_) => (self.problem, self.line.fresh) = (Some("The path must end in a file's name.".into()), true),
            None => {}
        }
        match self.picker.as_mut().map(Picker::poll) {
            Some(Poll::Ready(Some(path))) => return Poll::Ready(Some(path)),
            Some(Poll::Ready(None)) => {
                self.problem = Some("No file was chosen. If no file dialog appeared, type the path.".into());
                (self.picker, self.line.fresh) = (None, true);
                ui.ctx().request_repaint();
            }
            Some(Poll::Pending) => ui.ctx().request_repaint_after(Duration::from_millis(100)),
            None => {}
        }
        Poll::Pending
    }
}

/// A text field that begins with the keyboard, and with its text selected for typing over.
#[derive(Debug)]
pub(crate) struct Line {
    text: String,
    fresh: bool,
}

impl Line {
    /// Returns whether Enter was pressed.
    fn show(&mut self, ui: &mut Ui, name: &str) -> bool {
        let mut output = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        let response = output.response.response.clone().accessible_name(name);
        if self.fresh && !ui.is_sizing_pass() {
            self.fresh = false;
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
fn buttons<'a>(ui: &mut Ui, names: &[&'a str]) -> Option<&'a str> {
    let clicked = |ui: &mut Ui, name: &str| ui.add(Button::new(name).min_size([80.0, 24.0].into())).clicked();
    ui.horizontal(|ui| names.iter().copied().filter(|name| clicked(ui, name)).last()).inner
}

/// Reads a path as a shell or a file manager would have given it: perhaps quoted, perhaps from `~`.
fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    let from_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    from_home.map_or(path.to_owned(), |(rest, home)| home.join(rest))
}

fn holds_everything(path: &Path) -> bool {
    matches!(Format::from_path(path), Some(Format::Glb | Format::Gltf))
}
