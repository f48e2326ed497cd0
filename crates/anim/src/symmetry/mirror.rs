//! Mirroring poses and motions.

use bunraku_math::glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::Symmetry;
use super::frames::{MirrorMap, VectorMap};
use super::model_space::{MAX_MODEL_SPACE_BONES, ModelSpaceBone};
use super::pairing::confirmed_sides;
use crate::rows::Rows;
use crate::{Error, EulerChain, Event, KeyChain, KeyValue, Mirror, Motion, Pose, RotationChain, Transform};

/// Quaternions, and values of about their size, that differ by less than this differ by rounding.
const ROUNDING: f32 = 2e-6;

impl Symmetry {
    /// Gives each bone and float channel the mirrored pose of its partner. It allocates nothing.
    ///
    /// # Errors
    ///
    /// If the pose is of another skeleton.
    pub fn mirror_pose(&self, pose: &mut Pose) -> Result<(), Error> {
        self.skeleton.check_matches(pose.skeleton())?;
        self.mirror_rows(&mut pose.rows);
        Ok(())
    }

    pub(crate) fn mirror_rows(&self, rows: &mut Rows) {
        let model_space_local = |entry: &ModelSpaceBone| self.model_space_local(entry, &|bone| rows.local(bone));
        let model_space_bones: SmallVec<[Transform; MAX_MODEL_SPACE_BONES]> =
            self.model_space_bones.iter().map(model_space_local).collect();
        for (bone, map) in self.bones.iter().enumerate().filter(|(bone, map)| *bone <= map.partner) {
            let mirrored = map.transform(rows.local(map.partner));
            if bone != map.partner {
                rows.set_local(map.partner, self.bones[map.partner].transform(rows.local(bone)));
            }
            rows.set_local(bone, mirrored);
        }
        for (entry, local) in self.model_space_bones.iter().zip(model_space_bones) {
            rows.set_local(entry.bone, local);
        }
        let values = rows.channels_mut();
        for &(left, right) in &self.channel_pairs {
            (values[left], values[right]) =
                (values[right] + self.channels[left].1, values[left] + self.channels[right].1);
        }
    }

    /// Returns one bone of a mirrored pose, given a way to read the plain one. The bone must exist.
    pub(crate) fn mirror_local(&self, bone: usize, local: impl Fn(usize) -> Transform) -> Transform {
        match self.model_space_bones.iter().find(|entry| entry.bone == bone) {
            Some(entry) => self.model_space_local(entry, &local),
            None => self.bones[bone].transform(local(self.bones[bone].partner)),
        }
    }

    /// Returns the motion with left and right exchanged: bones, root travel, float channels, and the sides in the
    /// names of events. Its name and settings stay.
    ///
    /// It is exact between keys too. No key is added or resampled, and Euler chains keep their windings and splines.
    /// The exceptions get linear keys: a pair below a bone that rests off the plane, and an IK target without a
    /// partner.
    ///
    /// # Errors
    ///
    /// If the motion is of another skeleton, or a mirrored value is too large for `f32`.
    pub fn mirror_motion(&self, motion: &Motion) -> Result<Motion, Error> {
        self.skeleton.check_matches(motion.skeleton())?;
        let mut mirrored = Motion::empty(motion.name(), motion.skeleton(), motion.length())?;
        mirrored.set_speed(motion.speed())?;
        mirrored.set_loop_mode(motion.loop_mode());

        for event in mirror_events(motion.events()) {
            mirrored.add_event(event)?;
        }
        for (source, chains) in motion.bones() {
            let bone = self.bones[source].partner;
            let (map, target) = (&self.bones[bone], mirrored.bone_mut(bone)?);
            target.translation = map.translation.chain(&chains.translation)?;
            target.scale = map.scale.chain(&chains.scale)?;
            target.rotation = match &chains.rotation {
                RotationChain::Euler(chain) => RotationChain::Euler(self.mirror_euler(bone, chain)?),
                RotationChain::Quaternion(chain) => {
                    RotationChain::Quaternion(chain.mapped(|key| map.rotation(key), |slope| map.rotation(slope))?)
                }
            };
        }
        for (source, chain) in motion.channels() {
            let channel = self.channels[source].0;
            *mirrored.channel_mut(channel)? = chain.mapped(|value| value + self.channels[channel].1, |slope| slope)?;
        }
        if let Some(rest) = &self.mirrored_rest {
            hold_where_empty(&mut mirrored, rest)?;
        }
        if !self.model_space_bones.is_empty() {
            self.record_model_space_bones(motion, &mut mirrored)?;
        }
        Ok(mirrored)
    }

    /// Negates two angles, and moves the rest of the reflection into `pre` and `post`.
    fn mirror_euler(&self, bone: usize, chain: &EulerChain) -> Result<EulerChain, Error> {
        let MirrorMap { before, after, .. } = self.bones[bone];
        let half_turn = |mirror: Mirror| Quat::from_vec4(mirror.normal().extend(0.0));
        // Where the partners' axes differ only in sign, one choice of the two angles leaves `post` as it is.
        let plain =
            Mirror::ALL.into_iter().find(|&mirror| same(half_turn(mirror) * chain.post() * after, chain.post()));
        let (turn, signs) = match plain {
            None if same(chain.post() * after, chain.post()) => (Quat::IDENTITY, Vec3::ONE),
            _ => {
                let mirror = plain.unwrap_or(self.mirror());
                (half_turn(mirror), -mirror.point(Vec3::ONE))
            }
        };
        let tidy = |rotation: Quat, usual: [Quat; 3]| {
            usual.into_iter().find(|&other| same(rotation, other)).unwrap_or(rotation)
        };
        let rest = self.skeleton.bones()[bone].rest.rotation;
        let pre = tidy(before * chain.pre() * turn.conjugate(), [rest, chain.pre(), Quat::IDENTITY]);
        let post = tidy(turn * chain.post() * after, [chain.post(), Quat::IDENTITY, rest]);
        let degrees = chain.degrees.mapped(|degrees| degrees * signs + 0.0, |slope| slope * signs + 0.0)?;
        EulerChain::new(chain.order(), degrees).with_frame(pre, post)
    }
}

impl VectorMap {
    fn chain(&self, chain: &KeyChain<Vec3>) -> Result<KeyChain<Vec3>, Error> {
        // A spline finds its tangents axis by axis, so along slanted axes it would take another path.
        let slanted = self.linear.to_cols_array().iter().filter(|entry| **entry != 0.0).count() > 3;
        let map = |chain: &KeyChain<Vec3>| chain.mapped(|value| self.value(value), |slope| self.linear * slope);
        if slanted && chain.len() > 2 && chain.interpolation().is_spline() {
            map(&chain.to_cubic()?)
        } else {
            map(chain)
        }
    }
}

/// Returns the events with the sides in their names exchanged.
pub(crate) fn mirror_events(events: &[Event]) -> Vec<Event> {
    let names: Vec<&str> = events.iter().map(|event| event.name.as_str()).collect();
    let mut mirrored = events.to_vec();
    for (event, side) in mirrored.iter_mut().zip(confirmed_sides(&names)) {
        if let Some(side) = side {
            event.name = side.opposite;
        }
    }
    mirrored
}

/// Keys the parts of `motion` that would rest, where `pose` is not the rest pose.
fn hold_where_empty(motion: &mut Motion, pose: &Pose) -> Result<(), Error> {
    fn hold<T: KeyValue>(chain: &mut KeyChain<T>, value: T, differs: bool) -> Result<(), Error> {
        if differs && chain.is_empty() {
            chain.set(0.0, value)?;
        }
        Ok(())
    }
    let apart = |a: Vec3, b: Vec3| a.distance(b) > ROUNDING * a.length();
    for (bone, (local, own)) in pose.locals().zip(pose.skeleton().bones()).enumerate() {
        let Transform { translation, rotation, scale } = own.rest;
        let differs =
            [apart(local.translation, translation), !same(local.rotation, rotation), apart(local.scale, scale)];
        if differs == [false; 3] {
            continue;
        }
        let chains = motion.bone_mut(bone)?;
        hold(&mut chains.translation, local.translation, differs[0])?;
        hold(&mut chains.scale, local.scale, differs[2])?;
        if differs[1] && chains.rotation.is_empty() {
            let mut chain = KeyChain::default();
            chain.set(0.0, local.rotation)?;
            chains.rotation = RotationChain::Quaternion(chain);
        }
    }
    for (channel, (&value, own)) in pose.channels().iter().zip(pose.skeleton().channels()).enumerate() {
        if value != own.rest {
            hold(motion.channel_mut(channel)?, value, true)?;
        }
    }
    Ok(())
}

fn same(first: Quat, second: Quat) -> bool {
    first.abs_diff_eq(second, ROUNDING) || first.abs_diff_eq(-second, ROUNDING)
}
