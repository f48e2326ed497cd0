use std::ops::RangeInclusive;

use bunraku_math::glam::{Quat, Vec3};

use super::convert::{EDIT_TOLERANCE_DEGREES, Rewinding};
use super::fit::Form;
use super::measure::Measure;
use super::time::{TimeMap, indices_in, landing, same_time};
use super::{BoneChains, EulerChain, Interpolation, Key, KeyChain, KeyValue, Motion, RotationChain, Selection, Track};
use crate::{Error, EulerOrder};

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
        let map = TimeMap { from, to: landing(time.into())?, factor: 1.0 };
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

    /// Gives a track keys at these times, with the values that `source` has there.
    pub(crate) fn sample_track(&mut self, source: &Motion, track: Track, times: &[f32]) -> Result<(), Error> {
        let (Track::Translation(index) | Track::Rotation(index) | Track::Scale(index) | Track::Channel(index)) = track;
        if track.bone().is_none() {
            let rest = self.skeleton.channels()[index].rest;
            *self.channel_mut(index)? = source.channel(index).unwrap_or(&KeyChain::default()).sampled(times, rest)?;
            return Ok(());
        }
        let rest = self.skeleton.bones()[index].rest;
        let resting = BoneChains::empty(&self.skeleton.bones()[index]);
        let (from, to) = (source.bone(index).unwrap_or(&resting), self.bone_mut(index)?);
        match (track, &from.rotation) {
            (Track::Translation(_), _) => to.translation = from.translation.sampled(times, rest.translation)?,
            (Track::Scale(_), _) => to.scale = from.scale.sampled(times, rest.scale)?,
            (_, RotationChain::Quaternion(chain)) => {
                to.rotation = RotationChain::Quaternion(chain.sampled(times, rest.rotation)?);
            }
            (_, RotationChain::Euler(chain)) => {
                let degrees = chain.degrees.sampled(times, chain.encode(rest.rotation, None))?;
                to.rotation = RotationChain::Euler(EulerChain { degrees, ..*chain });
            }
        }
        Ok(())
    }
}

impl<T: KeyValue> KeyChain<T> {
    /// Returns a chain with keys at these ascending times: this chain's own where it has some, else from its curve.
    fn sampled(&self, times: &[f32], rest: T) -> Result<Self, Error> {
        let mut keys: Vec<Key<T>> = Vec::with_capacity(times.len());
        for &time in times {
            if keys.last().is_some_and(|last| time <= last.time || same_time(last.time, time)) {
                continue;
            }
            let passed = keys.last().map_or(f32::NEG_INFINITY, |last| last.time);
            // Beyond its ends the chain is level, whatever tangents point there.
            let own = indices_in(&self.times, time..=time).map(|index| {
                let key = self.key_at(index);
                let within = |inside: bool, slope: T| if inside { slope } else { T::ZERO };
                key.with_tangents(within(index > 0, key.in_tangent), within(index + 1 < self.len(), key.out_tangent))
            });
            let count = keys.len();
            keys.extend(own.filter(|key| key.time > passed));
            if keys.len() == count {
                keys.push(self.key_on_curve(time).unwrap_or(Key::new(time, rest)));
            }
        }
        Self::from_keys(self.interpolation, keys)
    }

    fn paste(&mut self, source: &Self) -> Result<Vec<f32>, Error> {
        // One key has no interpolation to speak of, unless somebody chose it.
        if self.is_empty() || (self.len() == 1 && self.interpolation == Interpolation::default()) {
            self.interpolation = source.interpolation;
        }
        if self.interpolation != Interpolation::Cubic {
            return self.merge(source.keys()).map(|()| source.times.clone());
        }
        // Between cubic quaternions of opposite sign lies a whole turn.
        let (mut source, before) = (source.to_cubic()?, self.value_before(source.times[0]));
        if before.is_some_and(|before| source.values[0].aligned(before) != source.values[0]) {
            source = source.mapped(|value| value * -1.0, |slope| slope * -1.0)?;
        }
        self.merge(source.keys()).map(|()| source.times)
    }
}

impl<T: KeyValue> KeyChain<T> {
    /// Returns the value of the last key before `time`, or else of the first key.
    fn value_before(&self, time: f32) -> Option<T> {
        self.values.get(indices_in(&self.times, ..time).end.saturating_sub(1)).copied()
    }
}

impl RotationChain {
    fn paste(&mut self, source: &Self, rewind: bool) -> Result<Vec<f32>, Error> {
        if self.is_empty() {
            self.clone_from(source);
            return Ok(source.times().to_vec());
        }
        // Nobody chose the form of a new motion's rest key, and a capture's keys stay exact in their own.
        if let (Self::Euler(chain), Self::Euler(source)) = (&mut *self, source)
            && chain.order == EulerOrder::default()
            && chain.degrees.values == [Vec3::ZERO]
            && source.degrees.interpolation == Interpolation::Linear
            && !chain.has_form_of(source)
        {
            let resting = source.encode(chain.decode(Vec3::ZERO), None);
            *chain = EulerChain { degrees: chain.degrees.mapped(|_| resting, |slope| slope)?, ..*source };
        }
        match (self, source) {
            (Self::Quaternion(chain), Self::Quaternion(source)) => chain.paste(source),
            (Self::Quaternion(chain), _) => chain.paste(&converted(source, chain)?),
            (Self::Euler(chain), _) => {
                let degrees = match source {
                    Self::Euler(source) if source.has_form_of(chain) && !rewind => source.degrees.clone(),
                    Self::Euler(source) if source.has_form_of(chain) => rewound(&source.degrees, chain),
                    _ => converted(source, chain)?,
                };
                chain.degrees.paste(&degrees)
            }
        }
    }
}

fn converted<T: Form<Value = Quat>>(source: &RotationChain, target: &T) -> Result<KeyChain<T::Stored>, Error> {
    let (times, stepped) = (source.times(), target.chain().interpolation == Interpolation::Step);
    source.fitted(target, EDIT_TOLERANCE_DEGREES, |index| {
        let first = source.sample(times[index]).unwrap_or_default();
        // Keys added between steps would be steps of their own.
        let alone = || target.chain().value_before(times[index]).filter(|_| stepped);
        preceding(target, times, index, first).or_else(alone)
    })
}

/// Returns angles that keep their turns between keys, but begin each run nearest to the key before it.
fn rewound(source: &KeyChain<Vec3>, target: &EulerChain) -> KeyChain<Vec3> {
    let mut rewinding = None;
    source.with_keys(source.keys().enumerate().map(|(index, key)| {
        if let Some(near) = preceding(target, &source.times, index, target.decode(key.value)) {
            rewinding = Some(Rewinding::new(key.value, near, target.order));
        }
        rewinding.map_or(key, |rewinding| rewinding.key(key))
    }))
}

/// Returns the key of `target` that pasted key `index` has to be near, or `None` if that is the pasted key before it.
fn preceding<T: Form<Value = Quat>>(target: &T, times: &[f32], index: usize, rotation: Quat) -> Option<T::Stored> {
    let (chain, time) = (target.chain(), times[index]);
    let Some(&previous) = times.get(index.wrapping_sub(1)) else {
        // Pasting a rotation onto itself must not undo the turns that led to it.
        let replaced = chain.find(time).map(|index| chain.values[index]);
        let same = replaced.filter(|&stored| target.decode(stored).distance(rotation) < EDIT_TOLERANCE_DEGREES);
        return same.or(chain.value_before(time));
    };
    let between = indices_in(&chain.times, ..=previous).end..indices_in(&chain.times, ..time).end;
    between.last().map(|index| chain.values[index])
}
