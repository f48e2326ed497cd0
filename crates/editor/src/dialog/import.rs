//! Taking motions from another file, by retargeting.

use std::path::Path;

use bunraku_anim::{BoneMap, Humanoid, Model, RetargetOptions};
use eframe::egui::{CollapsingHeader, Grid, ScrollArea, TextEdit, Ui};

use super::parts::buttons;
use crate::counted;
use crate::fields::{bone_name, choose_bone};
use crate::session::Session;

#[derive(Debug)]
pub(crate) struct Import {
    source: Model,
    /// For each of its motions: whether to import it, and under what name.
    motions: Vec<(bool, String)>,
    map: BoneMap,
    plant_feet: bool,
    /// Reasons to check the matches.
    warnings: Vec<String>,
    problem: Option<String>,
}

impl Import {
    pub(super) fn open(path: &Path, session: &Session) -> Result<Self, String> {
        let source = bunraku_io::open(path).map_err(|error| error.to_string())?.into_model();
        let takes = source.motions().filter(|(_, motion)| motion.key_count() > 0).count();
        if takes == 0 {
            return Err(format!("{} has no motions", path.display()));
        }
        // The only take of a file is often nameless, or named after its exporter.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = |own: &str| if takes == 1 || own.is_empty() { stem.to_string() } else { own.to_owned() };
        let motions = source.motions().map(|(_, motion)| (motion.key_count() > 0, name(motion.name()))).collect();

        let warnings_of = |whose: &str, humanoid: &Humanoid| -> Vec<String> {
            humanoid.warnings().iter().map(|warning| format!("In {whose}, {warning}.")).collect()
        };
        let mut warnings =
            [warnings_of("that file", &Humanoid::new(source.skeleton())), warnings_of("this model", &session.humanoid)]
                .concat();
        let map = BoneMap::detect(source.skeleton(), session.skeleton()).unwrap_or_else(|_| {
            warnings.push("The bones could not be matched. Choose what each should follow.".into());
            BoneMap::by_name(source.skeleton(), session.skeleton())
        });
        Ok(Self { source, motions, map, plant_feet: false, warnings, problem: None })
    }

    /// Returns whether the dialog is over.
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        ui.heading("Import motions");
        ScrollArea::vertical().id_salt("motions").max_height(130.0).show(ui, |ui| self.show_motions(ui));
        ui.checkbox(&mut self.plant_feet, "Keep planted feet planted");
        for warning in &self.warnings {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        let title =
            format!("Matches: {} of {}", self.map.pairs().count(), counted(self.map.target().bones().len(), "bone"));
        CollapsingHeader::new(title).id_salt("matches").default_open(!self.warnings.is_empty()).show(ui, |ui| {
            ScrollArea::vertical().max_height(190.0).auto_shrink([false, true]).show(ui, |ui| self.show_matches(ui));
        });
        if let Some(problem) = &self.problem {
            ui.colored_label(ui.visuals().error_fg_color, problem);
        }
        match buttons(ui, &["Import", "Cancel"]) {
            Some("Import") => {
                self.problem = self.import(session).err();
                self.problem.is_none()
            }
            answer => answer.is_some(),
        }
    }

    fn show_motions(&mut self, ui: &mut Ui) {
        if self.motions.len() > 1 {
            let mut all = self.motions.iter().all(|(is_selected, _)| *is_selected);
            if ui.checkbox(&mut all, "All").changed() {
                for (is_selected, _) in self.motions.iter_mut() {
                    *is_selected = all;
                }
            }
        }
        for (index, ((_, motion), (is_selected, name))) in self.source.motions().zip(&mut self.motions).enumerate() {
            ui.horizontal(|ui| {
                ui.checkbox(is_selected, "").accessible_name(format!("Take motion {index}"));
                ui.add(TextEdit::singleline(name).desired_width(300.0))
                    .accessible_name(format!("Name of motion {index}"));
                ui.weak(format!("{:.2} s", motion.length()));
            });
        }
    }

    fn show_matches(&mut self, ui: &mut Ui) {
        Grid::new("matches").striped(true).show(ui, |ui| {
            for target in 0..self.map.target().bones().len() {
                let (name, source) = (bone_name(self.map.target(), target), self.map.source_of(target));
                ui.label(&name);
                ui.weak("follows");
                match choose_bone(ui, &format!("Source of {name}"), self.map.source(), source, "nothing") {
                    Some(Some(source)) => {
                        self.problem = self.map.insert(source, target).err().map(|error| error.to_string())
                    }
                    Some(None) => {
                        self.map.remove(target);
                    }
                    None => {}
                }
                ui.end_row();
            }
        });
    }

    /// Adds all the chosen motions, or none.
    fn import(&self, session: &mut Session) -> Result<(), String> {
        let mut options =
            RetargetOptions::from_skins(&self.map, &self.source, session.model()).map_err(|error| error.to_string())?;
        options.plant_feet = self.plant_feet;
        let mut retargeted = Vec::new();
        for ((_, motion), (_, name)) in
            self.source.motions().zip(&self.motions).filter(|(_, (is_selected, _))| *is_selected)
        {
            retargeted
                .push((self.map.retarget_with(motion, &options).map_err(|error| format!("{name}: {error}"))?, name));
        }
        if retargeted.is_empty() {
            return Err("Choose a motion first.".into());
        }
        let count = retargeted.len();
        session.as_one_undo_step(|session| {
            for (motion, name) in retargeted {
                session.add_motion(Ok(motion), name);
            }
        });
        session.set_status(format!("Imported {}", counted(count, "motion")));
        Ok(())
    }
}
