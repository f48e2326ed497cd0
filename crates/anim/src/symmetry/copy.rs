use super::Symmetry;
use crate::{Clipboard, Error, Motion, Selection, Track};

impl Motion {
    /// Copies, for each selected key, the mirrored pose that the bone's partner has at that time, whether or not the
    /// partner has a key there. Where the selection covers both partners, each gets keys at the times of both.
    ///
    /// On pasting, each run of Euler keys begins with the angles nearest to the key before it.
    ///
    /// # Errors
    ///
    /// If the symmetry is of another skeleton, or a mirrored value is too large for `f32`.
    pub fn copy_symmetric(&self, selection: &Selection, symmetry: &Symmetry) -> Result<Clipboard, Error> {
        let mirrored = symmetry.mirror_motion(self)?;
        let mut keys = Motion::empty("", self.skeleton(), self.length())?;
        for track in Track::all(self.skeleton()).filter(|&track| selection.has_track(track)) {
            let mut times = [track, symmetry.partner_track(track)].map(|side| selection.times_of(side)).concat();
            times.sort_by(f32::total_cmp);
            if !times.is_empty() {
                keys.sample_track(&mirrored, track, &times)?;
            }
        }
        Ok(Clipboard::of_mirrored(keys))
    }
}
