//! Changes to the pose at the current time, and to the rig's left/right pairs and up axis.

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Error, Humanoid, Motion, Pose, Symmetry, Track};

use super::{Session, Status};

/// With keys this near on both sides, in seconds, a change to one key is a spike.
const DENSE_KEYS: f32 = 0.07;

impl Session {
    /// Makes an edit at the current time, which fades out over the falloff.
    pub(crate) fn edit_pose(&mut self, edit: impl FnOnce(&mut Motion) -> Result<(), Error>) {
        let (time, falloff) = (self.time, self.falloff);
        if self.edit(|motion| with_falloff(motion, time, falloff, edit)).is_some() {
            self.warn_of_spike();
        }
    }

    pub(crate) fn warn_of_spike(&mut self) {
        let span = self.time - DENSE_KEYS..=self.time + DENSE_KEYS;
        let is_dense = |track: Track| self.motion().key_times(track, span.clone()).len() > 2;
        if self.falloff == 0.0 && self.bone.into_iter().flat_map(Track::of_bone).any(is_dense) {
            self.status = Status::Problem(
                "Only this frame changed. To change the frames round it too, undo and set a falloff.".into(),
            );
        }
    }

    /// Edits the motion as it was when the drag began, so that the drag's earlier steps leave no trace.
    pub(crate) fn edit_drag(&mut self, edit: impl FnOnce(&mut Motion) -> Result<(), Error>) {
        let before = self.before_drag.take().unwrap_or_else(|| self.motion().clone());
        self.edit(|motion| {
            motion.clone_from(&before);
            edit(motion)
        });
        if self.grouping {
            self.before_drag = Some(before);
        }
    }

    /// Does as [`edit_drag`](Self::edit_drag) for an edit at a time, which fades out over the falloff.
    pub(crate) fn edit_drag_at(&mut self, time: f32, edit: impl FnOnce(&mut Motion) -> Result<(), Error>) {
        let falloff = self.falloff;
        self.edit_drag(|motion| with_falloff(motion, time, falloff, edit));
    }

    pub(crate) fn cancel_drag(&mut self) {
        self.document.model_mut().cancel_group();
        (self.grouping, self.before_drag) = (false, None);
    }

    /// Returns the track whose curves are shown.
    pub(crate) fn curve_track(&self) -> Option<Track> {
        match self.curve {
            Track::Translation(_) => self.bone.map(Track::Translation),
            Track::Rotation(_) => self.bone.map(Track::Rotation),
            Track::Scale(_) => self.bone.map(Track::Scale),
            channel => Some(channel),
        }
    }

    /// Makes two bones partners, or puts one in the middle.
    pub(crate) fn pair(&mut self, bone: usize, partner: usize) {
        self.pairing.pairs.retain(|&(left, right)| ![left, right].iter().any(|old| [bone, partner].contains(old)));
        self.pairing.pairs.push((bone, partner));
        self.analyze_rig();
    }

    pub(crate) fn stand_upright(&mut self) {
        let stood = self.document.model_mut().stand_upright(Vec3::Z);
        if self.report(stood).is_some() {
            self.analyze_rig();
            self.set_status("Turned every motion from z up to y up");
        }
    }

    /// Detects the humanoid and the symmetry again.
    pub(super) fn analyze_rig(&mut self) {
        self.humanoid = Humanoid::new(self.skeleton());
        let symmetry = Symmetry::from_model(self.model(), &self.pairing);
        if let Some(symmetry) = self.report(symmetry) {
            self.symmetry = symmetry;
        }
    }
}

fn with_falloff(
    motion: &mut Motion,
    time: f32,
    falloff: f32,
    edit: impl FnOnce(&mut Motion) -> Result<(), Error>,
) -> Result<(), Error> {
    if falloff == 0.0 {
        return edit(motion);
    }
    let (mut posed, mut pose) = (motion.clone(), Pose::new(motion.skeleton()));
    edit(&mut posed)?;
    posed.sample(time, &mut pose)?;
    motion.set_pose(time, &pose, falloff)
}
