//! The open document, and where in it the user is.

mod keys;
mod posing;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bunraku_anim::{Clipboard, Error, Humanoid, Model, Motion, MotionId, Playhead, Pose, Selection, Skeleton};
use bunraku_anim::{Part, Side, Symmetry, SymmetryOptions, Track};
use bunraku_io::{Document, Format, Warning, WriteOptions};

use crate::counted;

const NEW_MOTION_SECONDS: f32 = 1.0;

/// The message in the status bar.
#[derive(Debug)]
pub(crate) enum Status {
    Done(String),
    Problem(String),
}

#[derive(Debug)]
pub(crate) struct Session {
    document: Document,
    path: Option<PathBuf>,
    /// `None` for work that was recovered.
    saved_revision: Option<u64>,
    /// Always in the model.
    current: MotionId,
    time: f32,
    /// The clock, while the motion plays.
    playhead: Option<Playhead>,
    grouping: bool,
    /// The motion as it was when the present drag began to change it.
    before_drag: Option<Motion>,
    /// Holds the left/right pairs that the user has set.
    pairing: SymmetryOptions,
    /// Multiplies the motion's own speed.
    pub(crate) speed: f32,
    pub(crate) symmetry: Symmetry,
    pub(crate) humanoid: Humanoid,
    /// The seconds over which a change of pose fades out, either side.
    pub(crate) falloff: f32,
    /// What times snap to.
    pub(crate) frame_rate: Option<f32>,
    /// The part of the motion that is chosen for a loop or a trim.
    pub(crate) span: Option<RangeInclusive<f32>>,
    pub(crate) bone: Option<usize>,
    /// The kind of track whose curves are shown.
    pub(crate) curve: Track,
    pub(crate) selection: Selection,
    /// With whether it is a symmetric copy.
    pub(crate) clipboard: Option<(Clipboard, bool)>,
    pub(crate) status: Status,
}

impl Session {
    pub(crate) fn puppet() -> Self {
        let mut session = Self::new(bunraku_preview::puppet().into(), None);
        let walk = session.model().motions().find(|(_, motion)| motion.name() == "walk");
        session.current = walk.map_or(session.current, |(id, _)| id);
        session
    }

    pub(crate) fn open(path: &Path) -> Result<Self, bunraku_io::Error> {
        Ok(Self::new(bunraku_io::open(path)?, Some(path.to_owned())))
    }

    /// Opens a recovery copy as unsaved work on the file that it came from.
    pub(crate) fn recover(copy: &Path, original: Option<PathBuf>) -> Result<Self, bunraku_io::Error> {
        let mut session = Self { saved_revision: None, ..Self::new(bunraku_io::open(copy)?, original) };
        session.set_status("The work was recovered, and is not saved yet");
        Ok(session)
    }

    fn new(mut document: Document, path: Option<PathBuf>) -> Self {
        let model = document.model_mut();
        let first = model.motions().next().map(|(id, _)| id);
        let current =
            first.unwrap_or_else(|| model.create_motion("motion", NEW_MOTION_SECONDS).expect("a valid length"));
        model.clear_history();
        let symmetry = Symmetry::from_model(model, &Default::default()).expect("the default options are valid");
        let (humanoid, first_pair) = (Humanoid::new(model.skeleton()), symmetry.pairs().first().map(|&(left, _)| left));
        let (bones, pairs) = (model.skeleton().bones().len(), symmetry.pairs().len());
        let contents = [(bones, "bone"), (pairs, "left/right pair"), (model.motions().len(), "motion")];
        Self {
            status: Status::Done(contents.map(|(count, noun)| counted(count, noun)).join(", ")),
            saved_revision: Some(model.revision()),
            bone: humanoid.bone(Part::Thigh(Side::Left)).or(first_pair).or((bones > 0).then_some(0)),
            humanoid,
            document,
            path,
            current,
            time: 0.0,
            playhead: None,
            grouping: false,
            before_drag: None,
            pairing: SymmetryOptions::default(),
            falloff: 0.0,
            frame_rate: None,
            span: None,
            curve: Track::Rotation(0),
            speed: 1.0,
            symmetry,
            selection: Selection::default(),
            clipboard: None,
        }
    }

    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn model(&self) -> &Model {
        self.document.model()
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        self.model().skeleton()
    }

    pub(crate) fn current(&self) -> MotionId {
        self.current
    }

    pub(crate) fn motion(&self) -> &Motion {
        self.model().motion(self.current).expect("the current motion is in the model")
    }

    pub(crate) fn pose(&self) -> Pose {
        let mut pose = Pose::new(self.skeleton());
        self.motion().sample(self.time, &mut pose).expect("the pose is of this skeleton, and the time is finite");
        pose
    }

    pub(crate) fn select_motion(&mut self, id: MotionId) {
        if self.model().motion(id).is_ok() {
            (self.current, self.selection, self.span) = (id, Selection::default(), None);
            self.seek(0.0);
        }
    }

    pub(crate) fn time(&self) -> f32 {
        self.time
    }

    /// Stops at a time within the motion.
    pub(crate) fn seek(&mut self, time: f32) {
        self.playhead = None;
        if !time.is_nan() {
            self.time = time.clamp(0.0, self.motion().length());
        }
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playhead.is_some()
    }

    /// `direction` is 1 or -1.
    pub(crate) fn play(&mut self, direction: f32) {
        let mut playhead = Playhead::from_motion(self.motion());
        let speed = direction * self.motion().speed();
        let (start, end) = if speed < 0.0 { (playhead.length(), 0.0) } else { (0.0, playhead.length()) };
        let time = if self.time == end { start } else { self.time };
        let ready = playhead.set_speed(speed).and_then(|()| playhead.seek(time));
        self.playhead = self.report(ready).map(|()| playhead);
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        if let Some(playhead) = &mut self.playhead {
            let running = playhead.advance(f64::from(seconds * self.speed)).is_ok() && !playhead.is_finished();
            self.time = playhead.time();
            if !running {
                self.playhead = None;
            }
        }
    }

    /// Edits the current motion. If that is refused, the status line says why.
    pub(crate) fn edit<R>(&mut self, edit: impl FnOnce(&mut Motion) -> Result<R, Error>) -> Option<R> {
        let result = self.document.model_mut().edit(self.current, edit);
        self.seek(self.time);
        self.report(result)
    }

    /// Shows an error in the status bar, or else clears it.
    pub(crate) fn report<R>(&mut self, result: Result<R, Error>) -> Option<R> {
        self.status = match &result {
            Ok(_) => Status::Done(String::new()),
            Err(error) => Status::Problem(format!("Nothing was changed: {error}")),
        };
        result.ok()
    }

    pub(crate) fn set_status(&mut self, text: impl Into<String>) {
        self.status = Status::Done(text.into());
    }

    /// While this is on, edits join one step of undo.
    pub(crate) fn set_grouping(&mut self, grouping: bool) {
        match (std::mem::replace(&mut self.grouping, grouping), grouping) {
            (false, true) => self.document.model_mut().begin_group(),
            (true, false) => {
                self.before_drag = None;
                self.document.model_mut().end_group();
            }
            _ => {}
        }
    }

    /// Makes several edits one step of undo.
    pub(crate) fn as_one_undo_step(&mut self, edits: impl FnOnce(&mut Self)) {
        self.document.model_mut().begin_group();
        edits(self);
        self.document.model_mut().end_group();
    }

    pub(crate) fn new_motion(&mut self) {
        self.add_motion(Motion::new("", self.skeleton(), NEW_MOTION_SECONDS), "motion");
    }

    /// Adds a motion under a name that no other has, and selects it.
    pub(crate) fn add_motion(&mut self, motion: Result<Motion, Error>, name: &str) {
        let name = name.trim();
        let mut unique = name.to_owned();
        for number in 2.. {
            if self.model().motion_named(&unique).is_err() {
                break;
            }
            unique = format!("{name} {number}");
        }
        let added = motion.and_then(|mut motion| {
            motion.set_name(&unique);
            self.document.model_mut().add_motion(motion)
        });
        if let Some(id) = self.report(added) {
            self.select_motion(id);
            self.set_status(format!("Added the motion \"{unique}\""));
        }
    }

    /// Removes the current motion, unless it is the only one.
    pub(crate) fn delete_motion(&mut self) {
        let (deleted, ids) = (self.current, self.model().motions().map(|(id, _)| id));
        let neighbour = ids.clone().find(|&id| id > deleted).or(ids.rev().find(|&id| id < deleted));
        let Some(neighbour) = neighbour else { return };
        self.select_motion(neighbour);
        let removed = self.document.model_mut().remove_motion(deleted);
        if let Some(motion) = self.report(removed) {
            self.set_status(format!("Deleted the motion \"{}\"", motion.name()));
        }
    }

    /// Undoes or redoes, and shows the motion that this changed.
    pub(crate) fn step_history(&mut self, step: fn(&mut Model) -> bool) {
        let before: Vec<(MotionId, Motion)> = self.model().motions().map(|(id, motion)| (id, motion.clone())).collect();
        let skeleton = self.skeleton().clone();
        step(self.document.model_mut());
        if !skeleton.matches(self.skeleton()) {
            self.analyze_rig();
        }
        let motions = self.model().motions();
        let is_old = |id: MotionId, motion: &Motion| before.iter().any(|(old, was)| *old == id && was == motion);
        let changed = motions.clone().find(|&(id, motion)| !is_old(id, motion));
        let shown = changed.or(motions.clone().find(|&(id, _)| id == self.current)).or(motions.last());
        self.current = shown.map_or(self.current, |(id, _)| id);
        (self.selection, self.span) = (Selection::default(), None);
        self.seek(self.time);
        self.set_status("");
    }

    pub(crate) fn is_modified(&self) -> bool {
        Some(self.model().revision()) != self.saved_revision
    }

    pub(crate) fn warnings(&self) -> &[Warning] {
        self.document.warnings()
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn file_name(&self) -> String {
        self.path().and_then(Path::file_name).map_or("puppet".into(), |name| name.to_string_lossy().into_owned())
    }

    /// Writes the model, and from now on counts it as saved there.
    pub(crate) fn save(&mut self, path: &Path) -> Result<Vec<Warning>, bunraku_io::Error> {
        let warnings = self.document.save(path)?;
        (self.path, self.saved_revision) = (Some(path.to_owned()), Some(self.model().revision()));
        self.set_status(format!("Saved {}", path.display()));
        Ok(warnings)
    }

    /// Writes a copy. BVH holds one motion, and gets the current one.
    pub(crate) fn export(&mut self, path: &Path, rate: Option<f64>) -> Result<Vec<Warning>, bunraku_io::Error> {
        let mut options = WriteOptions::default();
        options.frames_per_second = rate;
        options.motion = (Format::from_path(path) == Some(Format::Bvh)).then_some(self.current);
        let warnings = self.document.save_with(path, &options)?;
        self.set_status(format!("Exported {}", path.display()));
        Ok(warnings)
    }
}
