use std::ops::RangeInclusive;

use super::time::{TimeMap, checked_time};
use super::{Motion, Selection, Track};
use crate::Error;

/// Copied keys, which can be pasted into any motion of the same skeleton.
///
/// ```
/// use bunraku_anim::{Bone, Motion, Skeleton, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([Bone::new("Arm", None, Transform::IDENTITY)])?;
/// let mut motion = Motion::new("wave", &skeleton, 1.0)?;
/// motion.add_angles(0, 0.25, Vec3::Z * 40.0)?;
///
/// let clipboard = motion.copy(&motion.select_all());
/// motion.paste(&clipboard, 0.5)?;
/// assert_eq!(motion.angles(0, 0.75)?.degrees.z, 40.0);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Clipboard {
    /// At the times that they were copied from.
    keys: Motion,
    /// Whether Euler angles come from other bones, so that their whole turns mean nothing where they land.
    mirrored: bool,
}

impl Clipboard {
    pub(crate) fn of_mirrored(keys: Motion) -> Self {
        Self { keys, mirrored: true }
    }

    /// Returns the number of keys.
    pub fn len(&self) -> usize {
        self.keys.key_count()
    }

    /// Returns whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the times that the first key and the last were copied from, or `None` if there are no keys.
    pub fn span(&self) -> Option<RangeInclusive<f32>> {
        self.keys.select_tracks(self.keys.keyed_tracks(), ..).span()
    }
}

impl Motion {
    /// Copies the selected keys.
    pub fn copy(&self, selection: &Selection) -> Clipboard {
        let mut keys = self.clone();
        keys.events.clear();
        for track in self.keyed_tracks() {
            if let Ok(chain) = keys.chain_mut(track) {
                chain.keep(selection.times_of(track), true);
            }
        }
        Clipboard { keys, mirrored: false }
    }

    /// Copies the selected keys, and deletes them.
    pub fn cut(&mut self, selection: &Selection) -> Clipboard {
        let clipboard = self.copy(selection);
        self.delete_keys(selection);
        clipboard
    }

    /// Pastes keys so that the first lands at `time`, and returns them as selected.
    ///
    /// They replace the keys that they land on, and mingle with the others. The motion grows to hold those that land
    /// past its end. Rotations of another kind, order, `pre` or `post` are converted, each nearest to the key before,
    /// with keys added to keep the path within 0.02°. A chain without keys takes the form of the copied one, and
    /// so does one with only a new motion's rest key if that is linear.
    ///
    /// # Errors
    ///
    /// If the keys are of another skeleton, or one would land before 0 or after 1e9 seconds.
    pub fn paste(&mut self, clipboard: &Clipboard, time: f32) -> Result<Selection, Error> {
        self.skeleton.check_matches(&clipboard.keys.skeleton)?;
        let from = clipboard.span().map_or(0.0, |span| *span.start());
        let map = TimeMap { from, to: checked_time(time.into())?, factor: 1.0 };
        let mut source = clipboard.keys.clone();
        self.all_or_nothing(|motion| {
            let mut landed = Selection::default();
            for track in clipboard.keys.keyed_tracks() {
                source.chain_mut(track)?.retime(clipboard.keys.times(track), map)?;
                landed.insert(track, motion.paste_track(&mut source, track, clipboard.mirrored)?);
            }
            motion.grow_to(landed.span().map_or(0.0, |span| *span.end()));
            Ok(landed)
        })
    }

    /// Returns the times of the keys that landed.
    fn paste_track(&mut self, source: &mut Motion, track: Track, rewind: bool) -> Result<Vec<f32>, Error> {
        match track {
            Track::Translation(bone) => self.bone_mut(bone)?.translation.paste(&source.bone_mut(bone)?.translation),
            Track::Rotation(bone) => self.bone_mut(bone)?.rotation.paste(&source.bone_mut(bone)?.rotation, rewind),
            Track::Scale(bone) => self.bone_mut(bone)?.scale.paste(&source.bone_mut(bone)?.scale),
            Track::Channel(channel) => self.channel_mut(channel)?.paste(source.channel_mut(channel)?),
        }
    }
}
