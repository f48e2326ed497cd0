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

    /// Makes a cycle of a motion whose second half was just `pasted` from a [symmetric copy](Self::copy_symmetric) of
    /// its first. Each side keeps only the keys that the other has, so that a spline does not limp, and ends as it
    /// began, unless it is a translation that was keyed at the end and may be travel.
    ///
    /// # Errors
    ///
    /// If the symmetry is of another skeleton, or a value would be too large for `f32`.
    pub fn close_cycle(&mut self, pasted: &Selection, symmetry: &Symmetry) -> Result<(), Error> {
        self.skeleton().check_matches(symmetry.skeleton())?;
        let (half, length) = (self.length() / 2.0, self.length());
        let tracks: Vec<Track> = pasted.tracks().filter(|&track| !self.times(track).is_empty()).collect();
        self.all_or_nothing(|motion| {
            let mut spare = Selection::default();
            for &track in &tracks {
                let partner = symmetry.partner_track(track);
                let is_spare = |&time: &f32| motion.key_times(partner, time - half..=time - half).len() == 0;
                spare.insert(track, pasted.key_times(track, ..).skip(1).filter(is_spare).collect());
            }
            motion.delete_keys(&spare);
            let may_travel = |track: Track| matches!(track, Track::Translation(_)) && pasted.contains(track, length);
            motion.close_tracks(tracks.into_iter().filter(|&track| !may_travel(track)))
        })
    }
}
