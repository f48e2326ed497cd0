//! The exact keys, events and settings in an animation's extras. Whatever is wrong with them is only a warning.

use std::collections::HashSet;

use bunraku_anim::glam::Quat;
use bunraku_anim::{EulerChain, Event, Motion, RotationChain};
use serde_json::Value;

use super::MotionReader;
use crate::Error;
use crate::gltf::checksum::Checksum;
use crate::gltf::extras::{INTERPOLATIONS, LOOP_MODES, ORDERS};
use crate::gltf::json::{Fields, Place, missing};
use crate::gltf::track::{Property, Track};
use crate::warning::Warnings;

impl MotionReader<'_> {
    /// Completes a motion that holds the standard channels, whose checksum is `standard`.
    pub(super) fn restore(
        &mut self,
        ours: &Value,
        standard: Checksum,
        motion: &mut Motion,
        place: Place,
        warnings: &mut Warnings,
    ) {
        let mut check = |result: Result<(), Error>, outcome: &str| {
            if let Err(error) = result {
                warnings.add_at(place, format_args!("{outcome}: {error}"));
            }
        };
        match self.exact_motion(ours, standard, motion) {
            Ok(exact) => *motion = exact,
            Err(error) => check(Err(error), "the standard channels are used in place of the exact keys"),
        }
        check(self.add_curves(ours, motion), "the curves of the float channels are left out");
        check(set_speed(ours, motion), "the speed is ignored");
        check(set_loop_mode(ours, motion), "the loop mode is ignored");
        let mut events = Vec::new();
        match ours.list("events") {
            Ok(entries) => {
                for entry in entries {
                    match event(entry) {
                        Ok(event) => events.push(event),
                        Err(error) => check(Err(error), "an event is left out"),
                    }
                }
            }
            Err(error) => check(Err(error), "the events are left out"),
        }
        // In order, each is added at the end.
        events.sort_by(|first, second| first.time.total_cmp(&second.time));
        for event in events {
            check(motion.add_event(event).map(drop).map_err(Error::from), "an event is left out");
        }
    }

    fn exact_motion(&mut self, ours: &Value, mut checksum: Checksum, standard: &Motion) -> Result<Motion, Error> {
        if self.nodes_checksum()?.to_json() != ours["checksums"]["nodes"] {
            return Err(Error::invalid("another program has changed the nodes or their rest pose"));
        }
        let changed = || Error::invalid("another program has changed the channels");
        // Accessors that a program has renumbered are often not even of the right type.
        let chains = self.chains(ours.list("chains")?, &mut checksum).map_err(|error| {
            Error::new(error.kind(), format_args!("{}, or the extras are damaged ({error})", changed()))
        })?;
        if checksum.to_json() != ours["checksums"]["keys"] {
            return Err(changed());
        }

        let length = ours.float("length")?.ok_or_else(|| missing("length"))?;
        let mut motion = Motion::empty(standard.name(), standard.skeleton(), length)?;
        let unkeyed = |key| ours.wholes(key).map(HashSet::<usize>::from_iter);
        let (unkeyed_bones, unkeyed_channels) = (unkeyed("unkeyedNodes")?, unkeyed("unkeyedChannels")?);
        for (bone, chains) in standard.bones().filter(|(bone, _)| !unkeyed_bones.contains(bone)) {
            *motion.bone_mut(bone)? = chains.clone();
        }
        for (channel, chain) in standard.channels().filter(|(channel, _)| !unkeyed_channels.contains(channel)) {
            *motion.channel_mut(channel)? = chain.clone();
        }
        for (entry, track) in &chains {
            set_chain(entry, track, &mut motion)?;
        }
        Ok(motion)
    }

    /// Curves have no standard channels that could win over them, so they have a checksum of their own.
    fn add_curves(&mut self, ours: &Value, motion: &mut Motion) -> Result<(), Error> {
        let mut checksum = Checksum::EMPTY;
        let curves = self.chains(ours.list("curves")?, &mut checksum)?;
        if !curves.is_empty() && checksum.to_json() != ours["checksums"]["curves"] {
            return Err(Error::invalid("another program has changed their accessors"));
        }
        for (entry, track) in curves {
            let index = entry.required_whole("channel")?;
            // Without the file's list of channels, the index may be that of a morph weight.
            if motion.skeleton().channels().get(index).is_none_or(|channel| channel.name != entry.text("name")) {
                return Err(Error::invalid(format_args!("the file has no channel {:?}", entry.text("name"))));
            }
            *motion.channel_mut(index)? = track.to_chain(0)?;
        }
        Ok(())
    }

    fn chains<'a>(&mut self, entries: &'a [Value], checksum: &mut Checksum) -> Result<Vec<(&'a Value, Track)>, Error> {
        let mut chain = |entry: &'a Value| {
            let interpolation = INTERPOLATIONS.parse(entry.text("interpolation"))?;
            let has_tangents = entry["tangents"] == true;
            let width = if entry.field("euler").is_some() { 3 } else { property(entry)?.width() };
            let track = match entry.whole("times")? {
                Some(times) => {
                    self.track([times, entry.required_whole("values")?], width, 1, interpolation, has_tangents)?
                }
                None => Track { interpolation, times: Vec::new(), numbers: Vec::new(), lanes: 1, has_tangents },
            };
            checksum.add_keys(&track);
            Ok((entry, track))
        };
        entries.iter().map(&mut chain).collect()
    }
}

/// A float channel counts as `Weights`.
fn property(entry: &Value) -> Result<Property, Error> {
    if entry.field("channel").is_some() {
        return Ok(Property::Weights);
    }
    Property::from_name(entry.text("path")).ok_or_else(|| missing("path"))
}

fn set_chain(entry: &Value, track: &Track, motion: &mut Motion) -> Result<(), Error> {
    let node = || entry.required_whole("node");
    match (property(entry)?, entry.field("euler")) {
        (Property::Rotation, Some(euler)) => {
            let side = |key| euler.floats(key).map(|side| side.map_or(Quat::IDENTITY, Quat::from_array));
            let chain = EulerChain::new(ORDERS.parse(euler.text("order"))?, track.to_chain(0)?);
            motion.bone_mut(node()?)?.rotation = RotationChain::Euler(chain.with_frame(side("pre")?, side("post")?)?);
        }
        (_, Some(_)) => return Err(Error::invalid("only a rotation can have `euler`")),
        (Property::Rotation, _) => motion.bone_mut(node()?)?.rotation = RotationChain::Quaternion(track.to_chain(0)?),
        (Property::Translation, _) => motion.bone_mut(node()?)?.translation = track.to_chain(0)?,
        (Property::Scale, _) => motion.bone_mut(node()?)?.scale = track.to_chain(0)?,
        _ => *motion.channel_mut(entry.required_whole("channel")?)? = track.to_chain(0)?,
    }
    Ok(())
}

fn set_speed(ours: &Value, motion: &mut Motion) -> Result<(), Error> {
    Ok(motion.set_speed(ours.float("speed")?.unwrap_or(1.0))?)
}

fn set_loop_mode(ours: &Value, motion: &mut Motion) -> Result<(), Error> {
    if let Some(name) = ours.typed("loop", "a string", Value::as_str)? {
        motion.set_loop_mode(LOOP_MODES.parse(name)?);
    }
    Ok(())
}

fn event(entry: &Value) -> Result<Event, Error> {
    let mut event = Event::point(entry.text("name"), entry.float("time")?.ok_or_else(|| missing("time"))?);
    event.end = entry.float("end")?;
    Ok(event)
}
