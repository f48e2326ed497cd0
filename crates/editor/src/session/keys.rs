//! The selected keys and the clipboard.

use bunraku_anim::{Clipboard, KEY_TIME_TOLERANCE, LoopMode, Motion, Track};

use super::{Session, Status};
use crate::counted;

/// Mirroring warns if the rest pose's `Symmetry::asymmetry` is over this.
const MAX_ASYMMETRY: f32 = 0.1;

impl Session {
    pub(crate) fn move_selection(&mut self, seconds: f32) {
        let selection = self.selection.clone();
        if let Some(moved) = self.edit(|motion| motion.move_keys_and_events(&selection, seconds)) {
            self.set_status(format!("Moved {} by {seconds:+.3} s", counted(moved.len(), "key")));
            self.selection = moved;
        }
    }

    pub(crate) fn set_clipboard(&mut self, keys: Option<Clipboard>, is_symmetric: bool, verb: &str) {
        if let Some(keys) = keys {
            self.set_status(format!(
                "{verb} {}. Paste puts the first at the current time.",
                counted(keys.len(), "key")
            ));
            self.clipboard = Some((keys, is_symmetric));
        }
    }

    pub(crate) fn cut_selection(&mut self) -> Option<Clipboard> {
        let selection = std::mem::take(&mut self.selection);
        self.edit(|motion| Ok(motion.cut(&selection)))
    }

    pub(crate) fn paste(&mut self) {
        let (Some((keys, is_symmetric)), time) = (self.clipboard.clone(), self.time()) else { return };
        let symmetry = self.symmetry.clone();
        let pasted = self.edit(|motion| {
            // The mirrored first half of a loop, pasted at its middle, makes a symmetric cycle.
            let is_second_half = is_symmetric
                && motion.loop_mode() == LoopMode::Loop
                && keys.span().is_some_and(|span| *span.start() == 0.0 && *span.end() <= time + KEY_TIME_TOLERANCE)
                && (2.0 * time - motion.length()).abs() <= 2.0 * KEY_TIME_TOLERANCE;
            let pasted = motion.paste(&keys, time)?;
            if is_second_half {
                motion.close_cycle(&pasted, &symmetry)?;
                return Ok(motion.select_tracks(pasted.tracks(), time..));
            }
            Ok(pasted)
        });
        if let Some(pasted) = pasted {
            self.set_status(format!("Pasted {} at {time:.3} s", counted(pasted.len(), "key")));
            self.selection = pasted;
        }
    }

    /// Goes to a key of the selected bone or, where that has no more, of any bone.
    pub(crate) fn seek_key(&mut self, find: impl Fn(&Motion, Vec<Track>, f32) -> Option<f32>) {
        let own = self.bone.into_iter().flat_map(Track::of_bone).collect();
        let all = Track::all(self.skeleton()).collect();
        let found = find(self.motion(), own, self.time()).or_else(|| find(self.motion(), all, self.time()));
        self.seek(found.unwrap_or(self.time()));
    }

    pub(crate) fn warn_of_mirror_problems(&mut self) {
        let unpaired = self.symmetry.unpaired();
        let warning = match unpaired.first().map(|&bone| &self.skeleton().bones()[bone].name) {
            _ if self.symmetry.pairs().is_empty() => {
                "No partners were found, so each bone was mirrored by itself: pair them in the side panel".into()
            }
            Some(name) => {
                format!("Mirrored, but {} had no partner, such as {name}", counted(unpaired.len(), "sided bone"))
            }
            None if self.symmetry.asymmetry() > MAX_ASYMMETRY => {
                "Mirrored, but the rest pose is not symmetric, so the sides will differ".into()
            }
            None => return,
        };
        self.status = Status::Problem(warning);
    }
}
