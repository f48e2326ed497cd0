//! A graph file, run on the model's motions. It is built again when the file is saved or a motion changes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bunraku_anim::{Clip, Graph, GraphAnimator, Model, Motion, Parameter, Pose, Symmetry};
use eframe::egui::{Button, Grid, Label, RichText, Ui};

use crate::ACCENT;
use crate::fields::number;
use crate::session::Session;

/// How many of the last events are listed.
const EVENTS_SHOWN: usize = 4;

#[derive(Debug)]
pub(super) struct GraphPanel {
    path: PathBuf,
    character: GraphAnimator,
    /// Each motion with its clip, so that only those that change are baked again.
    clips: Vec<(Motion, Clip)>,
    /// What the graph was last built from.
    version: SourceVersion,
    /// The numbers as they were set, which a damped parameter only approaches.
    numbers: Vec<(String, f32)>,
    /// Why the file as it is now is not the one that runs.
    problem: Option<String>,
    events: Vec<String>,
}

/// Changes when the graph has to be built again.
#[derive(Debug, PartialEq)]
struct SourceVersion {
    /// The file's modification time and length.
    file: Option<(SystemTime, u64)>,
    model_revision: u64,
}

impl SourceVersion {
    fn read(path: &Path, model: &Model) -> Self {
        let file = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        Self { file, model_revision: model.revision() }
    }
}

impl GraphPanel {
    pub(super) fn open(path: &Path, model: &Model) -> Result<Self, String> {
        let version = SourceVersion::read(path, model);
        let mut clips = Vec::new();
        let symmetry = Symmetry::from_model(model, &Default::default()).map_err(|error| error.to_string())?;
        let character = GraphAnimator::new(&build(path, model, &symmetry, &mut clips)?);
        Ok(Self {
            path: path.to_owned(),
            character,
            clips,
            version,
            numbers: Vec::new(),
            problem: None,
            events: Vec::new(),
        })
    }

    pub(super) fn pose(&self) -> &Pose {
        self.character.pose()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session) {
        let version = SourceVersion::read(&self.path, session.model());
        if version != self.version {
            self.version = version;
            self.problem = self.reload(session).err();
        }
        let seconds = ui.input(|input| input.stable_dt) * session.speed;
        if self.character.update(seconds.into()).is_ok() {
            self.events.extend(self.character.events().map(|event| event.name.to_string()));
            self.events.drain(..self.events.len().saturating_sub(EVENTS_SHOWN));
        }
        ui.ctx().request_repaint();

        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        ui.add(Label::new(RichText::new(name).heading().strong()).truncate());
        if let Some(problem) = &self.problem {
            ui.colored_label(ui.visuals().error_fg_color, format!("The last good graph runs on. {problem}"));
        }
        for warning in self.character.graph().warnings() {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        ui.strong("Parameters");
        Grid::new("parameters").show(ui, |ui| self.show_parameters(ui));
        ui.separator();
        ui.strong("Active states");
        for state in self.character.states() {
            ui.colored_label(ACCENT, state);
        }
        ui.separator();
        ui.strong("Last events");
        for event in self.events.iter().rev() {
            ui.label(event);
        }
        ui.separator();
        if ui.button("Start again").clicked() {
            self.restart(&self.character.graph().clone());
        }
    }

    /// The names are the graph's own, so setting cannot fail but for a number that is not finite.
    fn show_parameters(&mut self, ui: &mut Ui) {
        for (name, parameter) in self.character.graph().clone().parameters() {
            let value = self.character.parameter(name).unwrap_or_default();
            ui.label(name);
            match parameter {
                Parameter::Number(_) => {
                    let wanted = self.numbers.iter().find(|(other, _)| other == name).map_or(value, |(_, set)| *set);
                    if let Some(new) = number(ui, name, wanted, 0.01, 2)
                        && self.character.set_number(name, new).is_ok()
                    {
                        self.numbers.retain(|(other, _)| other != name);
                        self.numbers.push((name.to_owned(), new));
                    }
                }
                Parameter::Flag(_) => {
                    let mut is_set = value != 0.0;
                    if ui.checkbox(&mut is_set, "").accessible_name(name).changed() {
                        _ = self.character.set_flag(name, is_set);
                    }
                }
                _ => {
                    if ui
                        .add(Button::new("Fire").selected(value != 0.0))
                        .accessible_name(format!("Fire {name}"))
                        .clicked()
                    {
                        _ = self.character.fire(name);
                    }
                }
            }
            ui.end_row();
        }
    }

    fn reload(&mut self, session: &Session) -> Result<(), String> {
        let graph = build(&self.path, session.model(), &session.symmetry, &mut self.clips)?;
        self.restart(&graph);
        Ok(())
    }

    /// Numbers and flags keep their values, where the graph still has them.
    fn restart(&mut self, graph: &Graph) {
        let old = std::mem::replace(&mut self.character, GraphAnimator::new(graph));
        self.numbers.retain(|(name, value)| self.character.set_number(name, *value).is_ok());
        for (name, parameter) in old.graph().parameters() {
            if let (Parameter::Flag(default), Ok(value)) = (parameter, old.parameter(name))
                && default != (value != 0.0)
            {
                _ = self.character.set_flag(name, !default);
            }
        }
    }
}

/// A motion that cannot be baked is left out, and is missed only if the graph names it.
fn build(path: &Path, model: &Model, symmetry: &Symmetry, clips: &mut Vec<(Motion, Clip)>) -> Result<Graph, String> {
    let spec = bunraku_io::open_graph(path).map_err(|error| error.to_string())?;
    let baked = |motion: &Motion| {
        let known = clips.iter().find(|(old, _)| old == motion).map(|(_, clip)| clip.clone());
        Some((motion.clone(), known.or_else(|| Clip::bake(motion).ok())?))
    };
    *clips = model.motions().filter_map(|(_, motion)| baked(motion)).collect();
    let clips: Vec<Clip> = clips.iter().map(|(_, clip)| clip.clone()).collect();
    Graph::with_symmetry(&spec, &clips, symmetry).map_err(|error| format!("{}: {error}", path.display()))
}
