//! Animations become motions.

use std::collections::BTreeMap;

use bunraku_anim::{Interpolation, Motion};
use serde_json::Value;

use super::{Budget, Rig};
use crate::gltf::accessor::Accessor;
use crate::gltf::asset::Asset;
use crate::gltf::checksum::Checksum;
use crate::gltf::extensions::POINTER;
use crate::gltf::extras::{self, Extras};
use crate::gltf::json::{Fields, Place};
use crate::gltf::track::{INTERPOLATIONS, Property, Slot, Track};
use crate::warning::Warnings;
use crate::{Error, ErrorKind, ReadOptions};

/// An empty chain takes the room of about this many keys, and one channel can make a chain for every morph target.
const KEYS_PER_CHAIN: usize = 8;

pub(in crate::gltf) struct MotionReader<'a> {
    asset: &'a Asset,
    rig: &'a Rig,
    keys: Budget,
    nodes_checksum: Option<Checksum>,
}

impl<'a> MotionReader<'a> {
    pub(in crate::gltf) fn new(asset: &'a Asset, rig: &'a Rig, options: &ReadOptions) -> Self {
        Self { asset, rig, keys: Budget::new("keys", options.max_keys), nodes_checksum: None }
    }

    pub(super) fn nodes_checksum(&mut self) -> Result<Checksum, Error> {
        let checksum = self.nodes_checksum.map_or_else(|| Checksum::of_nodes(&self.asset.json), Ok)?;
        Ok(*self.nodes_checksum.insert(checksum))
    }

    pub(in crate::gltf) fn read(&mut self, index: usize, warnings: &mut Warnings) -> Result<Motion, Error> {
        let place = Place("animations", index);
        let animation = self.asset.json.item(place)?;
        let (mut tracks, mut unplayed_end) = (BTreeMap::new(), 0.0_f32);
        for (number, channel) in animation.list("channels").map_err(|error| error.at(place))?.iter().enumerate() {
            let locate = |error: Error| explain_compression(error, place).at(ChannelPlace(place, number));
            let mut warn = |cause: &str| warnings.add_at(place, cause);
            let Some((target, track)) = self.channel(animation, channel, &mut warn).map_err(locate)? else {
                unplayed_end = unplayed_end.max(self.last_time(animation, channel).unwrap_or(0.0));
                continue;
            };
            if tracks.insert(target, (number, track)).is_some() {
                warn("two channels have the same target, and the later one is used");
            }
        }

        let extras = Extras::of(animation);
        let mut checksum = Checksum::EMPTY;
        let mut motion = Motion::empty(animation.text("name"), &self.rig.skeleton, 0.0)?;
        if motion.set_length(unplayed_end).is_err() {
            warnings.add_at(place, "a channel that is not played ends too late to give the length");
        }
        for (slot, (number, track)) in tracks {
            if matches!(extras, Extras::Current(_)) {
                checksum.add_channel(slot, &track);
            }
            track.apply(slot, &self.rig.weights, &mut motion).map_err(|error| error.at(ChannelPlace(place, number)))?;
        }
        match extras {
            Extras::Absent => {}
            Extras::Current(ours) => self.restore(ours, checksum, &mut motion, place, warnings),
            Extras::Unknown(ours) => {
                let reason = extras::unknown_version(ours);
                warnings.add_at(place, format_args!("{reason}; the motion is read from its standard channels"));
            }
        }
        Ok(motion)
    }

    /// A channel that is not played still counts for the length, unless it is damaged.
    fn last_time(&mut self, animation: &Value, channel: &Value) -> Result<f32, Error> {
        let sampler = animation.item(Place("samplers", channel.required_whole("sampler")?))?;
        let times = Accessor::new(self.asset, sampler.required_whole("input")?, 1)?;
        self.keys.spend(times.count(), 1)?;
        Ok(times.floats()?.into_iter().fold(0.0, f32::max))
    }

    fn channel(
        &mut self,
        animation: &Value,
        channel: &Value,
        warn: &mut impl FnMut(&str),
    ) -> Result<Option<(Slot, Track)>, Error> {
        let mut ignore = |reason: &str| {
            warn(&format!("a channel {reason}, and is not played"));
            Ok(None)
        };
        let Some((node, property)) = target(channel)? else {
            return match channel["target"]["extensions"][POINTER].text("pointer") {
                "" => ignore("targets no node's translation, rotation, scale or weights"),
                pointer => ignore(&format!("animates {pointer} through {POINTER}")),
            };
        };
        self.asset.json.item(Place("nodes", node))?;
        let targets = self.rig.weights[node].len();
        let lanes = match property {
            Property::Weights => targets,
            Property::Weight(target) => usize::from(target < targets),
            _ => 1,
        };
        if lanes == 0 {
            return ignore(&format!("animates morph targets that nodes[{node}] does not have"));
        }
        let sampler = animation.item(Place("samplers", channel.required_whole("sampler")?))?;
        let interpolation =
            INTERPOLATIONS.parse(sampler.typed("interpolation", "a string", Value::as_str)?.unwrap_or("LINEAR"))?;
        let accessors = [sampler.required_whole("input")?, sampler.required_whole("output")?];
        let track =
            self.track(accessors, property.width(), lanes, interpolation, interpolation == Interpolation::Cubic)?;
        if track.times.is_empty() {
            return ignore("has no keys");
        }
        if !track.times.is_sorted() {
            warn("some keys are out of order, and were sorted by time");
        } else if !track.times.is_sorted_by(|earlier, later| earlier < later) {
            warn("some keys share a time, and are read as jumps");
        }
        if track.times.iter().any(|&time| time < 0.0) {
            warn("some keys lie before time 0, where the motion starts");
        }
        Ok(Some(((node, property), track)))
    }

    pub(super) fn track(
        &mut self,
        [input, output]: [usize; 2],
        width: usize,
        lanes: usize,
        interpolation: Interpolation,
        has_tangents: bool,
    ) -> Result<Track, Error> {
        let (times, values) = (Accessor::new(self.asset, input, 1)?, Accessor::new(self.asset, output, width)?);
        let (keys, found) = (times.count(), values.count());
        let needed = keys.saturating_mul(lanes * if has_tangents { 3 } else { 1 });
        if found != needed {
            let cause = format!("accessors[{output}] has {found} values, where {keys} key times need {needed}");
            return Err(Error::invalid(cause));
        }
        self.keys.spend(found.max((lanes - 1) * KEYS_PER_CHAIN), 1)?;
        Ok(Track { interpolation, times: times.floats()?, numbers: values.floats()?, lanes, has_tangents })
    }
}

/// Returns what a channel animates, if that is part of a node.
pub(in crate::gltf) fn target(channel: &Value) -> Result<Option<Slot>, Error> {
    let target = &channel["target"];
    if let Some(pointer) = target["extensions"][POINTER]["pointer"].as_str() {
        let parts = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
        return Ok(parts.and_then(|(node, property)| node.parse().ok().zip(Property::from_name(property))));
    }
    // Some exporters write -1 for no node.
    let node = if target["node"] == -1 { None } else { target.whole("node")? };
    Ok(node.zip(Property::from_name(target.text("path"))))
}

/// Compressed meshes are only left out, so say why this stops the load.
fn explain_compression(error: Error, place: Place) -> Error {
    if error.kind() != ErrorKind::Unsupported {
        return error;
    }
    let cause = error.reason();
    Error::unsupported(format_args!("the keys cannot be read: {cause}; export the file without compression")).at(place)
}

#[derive(Clone, Copy)]
struct ChannelPlace(Place, usize);

impl std::fmt::Display for ChannelPlace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.0, Place("channels", self.1))
    }
}
