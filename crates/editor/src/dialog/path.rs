//! Asking for a file.

use std::path::{Path, PathBuf};
use std::task::Poll;
use std::time::Duration;

use bunraku_io::Format;
use eframe::egui::{DragValue, Ui};

use super::parts::{TextField, buttons};
use super::picker::Picker;

const MODELS: [&str; 7] = ["glb", "gltf", "vrm", "vrma", "bvh", "x", "fbx"];

/// An action that would lose unsaved work, and so waits for the user to confirm it.
#[derive(Clone, Debug)]
pub(crate) enum PendingAction {
    Quit,
    Open(PathBuf),
}

/// What a path is asked for.
#[derive(Clone, Debug)]
pub(crate) enum Purpose {
    Open,
    Import,
    Graph,
    /// With what to do once the work is safe.
    Save(Option<PendingAction>),
    /// With the frame rate, unless that is to suit the keys.
    Export(Format, Option<f64>),
}

#[derive(Debug)]
pub(crate) struct PathDialog {
    pub(super) purpose: Purpose,
    pub(super) field: TextField,
    pub(super) problem: Option<String>,
    pub(super) picker: Option<Picker>,
}

impl PathDialog {
    /// Gives the path once there is one, or `None` for Cancel.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Poll<Option<PathBuf>> {
        let (title, verb, extensions) = match self.purpose {
            Purpose::Open => ("Open a model", "Open", MODELS.to_vec()),
            Purpose::Import => ("Import motions", "Next", MODELS.to_vec()),
            Purpose::Graph => ("Open a graph beside the model", "Open", vec!["ron", "json"]),
            Purpose::Save(_) => ("Save as glTF", "Save", vec!["glb", "gltf", "vrm", "vrma"]),
            Purpose::Export(format, _) => ("Export a copy", "Export", vec![format.extension()]),
        };
        let writing = matches!(self.purpose, Purpose::Save(_) | Purpose::Export(..));
        ui.heading(title);
        ui.weak(format!("Type the file's path (.{}), or browse for it.", extensions.join(", .")));
        let entered = self.field.show(ui, "Path");
        let mut path = typed_path(&self.field.text);
        let named = !path.is_dir() && path.file_name().is_some();
        if writing && named && path.extension().is_none() {
            path.set_extension(extensions[0]);
        }
        if let Purpose::Export(Format::Bvh | Format::X, rate) = &mut self.purpose {
            ui.horizontal(|ui| show_rate(ui, rate));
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
            Some(_) => {
                self.problem = Some("The path must end in a file's name.".into());
                self.field.wants_focus = true;
            }
            None => {}
        }
        match self.picker.as_mut().map(Picker::poll) {
            Some(Poll::Ready(Some(path))) => return Poll::Ready(Some(path)),
            Some(Poll::Ready(None)) => {
                self.problem = Some("No file was chosen. If no file dialog appeared, type the path.".into());
                (self.picker, self.field.wants_focus) = (None, true);
                ui.ctx().request_repaint();
            }
            Some(Poll::Pending) => ui.ctx().request_repaint_after(Duration::from_millis(100)),
            None => {}
        }
        Poll::Pending
    }
}

fn show_rate(ui: &mut Ui, rate: &mut Option<f64>) {
    let mut number = rate.unwrap_or(0.0);
    let label = ui.label("Frames a second");
    let shown = |number: f64, _| if number == 0.0 { "to suit the keys".into() } else { number.to_string() };
    ui.add(DragValue::new(&mut number).range(0.0..=1000.0).custom_formatter(shown)).labelled_by(label.id);
    *rate = Some(number).filter(|&number| number > 0.0);
}

/// Reads a path as a shell or a file manager would have given it: perhaps quoted, perhaps from `~`.
fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    let from_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    from_home.map_or(path.to_owned(), |(rest, home)| home.join(rest))
}
