//! Our extras: events, settings, and each chain that its standard channel would not give back exactly.

use std::collections::{BTreeMap, HashSet};

use bunraku_anim::{
    self as anim, BoneChains, Event, Interpolation, Key, KeyChain, Motion, RotationChain, Skeleton, glam::Vec4,
};
use serde_json::{Value, json};

use super::keys::KeyWriter;
use super::output::Output;
use crate::Error;
use crate::gltf::checksum::Checksum;
use crate::gltf::extras::{self, Extras, FIRST_VERSION, INTERPOLATIONS, LOOP_MODES, ORDERS, VERSION};
use crate::gltf::json::{from_float, from_floats, push, set_list};
use crate::gltf::track::{Numbers, Property, Slot, Track};
use crate::warning::Warnings;

/// Returns an animation's extras, all but the checksum of the nodes.
pub(super) fn extras(motion: &Motion, tracks: &BTreeMap<Slot, Track>, keys: &mut KeyWriter) -> Result<Value, Error> {
    let is_loop_spline = |track| motion.interpolation(track) == Some(Interpolation::LoopSpline);
    let channels = motion.channels().map(|(channel, _)| anim::Track::Channel(channel));
    let mut keyed = motion.bones().flat_map(|(bone, _)| anim::Track::of_bone(bone)).chain(channels);
    let mut ours = json!({
        "version": if keyed.any(is_loop_spline) { VERSION } else { FIRST_VERSION },
        "length": from_float(motion.length()),
        "speed": from_float(motion.speed()),
        "loop": LOOP_MODES.name(motion.loop_mode())?,
    });
    set_list(&mut ours, "events", motion.events().iter().map(event).collect());

    let (mut chains, mut curves) = (Entries::new(), Entries::new());
    let mut standard = Motion::empty("", motion.skeleton(), 0.0)?;
    for (&slot, track) in tracks {
        track.apply(slot, &keys.output.weights, &mut standard)?;
        chains.checksum.add_channel(slot, track);
    }
    let unkeyed = standard.bones().map(|(bone, _)| bone).filter(|&bone| motion.bone(bone).is_none());
    set_list(&mut ours, "unkeyedNodes", unkeyed.map(Value::from).collect());
    let unkeyed = standard.channels().map(|(channel, _)| channel).filter(|&channel| motion.channel(channel).is_none());
    set_list(&mut ours, "unkeyedChannels", unkeyed.map(Value::from).collect());

    for (bone, exact) in motion.bones() {
        let is_absent = standard.bone(bone).is_none();
        chains.add_bone(bone, exact, standard.bone_mut(bone)?, is_absent, keys)?;
    }
    let morphs: HashSet<usize> = keys.output.weights.iter().flatten().copied().collect();
    for (channel, chain) in motion.channels().filter(|&(channel, chain)| standard.channel(channel) != Some(chain)) {
        if morphs.contains(&channel) {
            chains.add(json!({ "channel": channel }), chain, keys)?;
        } else {
            let name = &motion.skeleton().channels()[channel].name;
            curves.add(json!({ "channel": channel, "name": name }), chain, keys)?;
        }
    }
    ours["checksums"] = json!({ "keys": chains.checksum.to_json(), "curves": curves.checksum.to_json() });
    set_list(&mut ours, "chains", chains.list);
    set_list(&mut ours, "curves", curves.list);
    Ok(ours)
}

fn event(event: &Event) -> Value {
    let mut entry = json!({ "name": event.name, "time": from_float(event.time) });
    if let Some(end) = event.end {
        entry["end"] = from_float(end);
    }
    entry
}

struct Entries {
    list: Vec<Value>,
    checksum: Checksum,
}

impl Entries {
    fn new() -> Self {
        Self { list: Vec::new(), checksum: Checksum::EMPTY }
    }

    /// `is_absent` says that no standard channel has the bone, so that it needs an entry even without keys.
    fn add_bone(
        &mut self,
        bone: usize,
        exact: &BoneChains,
        standard: &BoneChains,
        is_absent: bool,
        keys: &mut KeyWriter,
    ) -> Result<(), Error> {
        let entry = |property: Property| json!({ "node": bone, "path": property.name() });
        if is_absent || exact.translation != standard.translation {
            self.add(entry(Property::Translation), &exact.translation, keys)?;
        }
        match &exact.rotation {
            rotation if *rotation == standard.rotation => {}
            RotationChain::Quaternion(chain) => self.add(entry(Property::Rotation), chain, keys)?,
            RotationChain::Euler(chain) => {
                let mut entry = entry(Property::Rotation);
                entry["euler"] = json!({
                    "order": ORDERS.name(chain.order())?,
                    "pre": from_floats(&chain.pre().to_array()),
                    "post": from_floats(&chain.post().to_array()),
                });
                self.add(entry, &chain.degrees, keys)?;
            }
        }
        if exact.scale != standard.scale {
            self.add(entry(Property::Scale), &exact.scale, keys)?;
        }
        Ok(())
    }

    fn add<T: Numbers>(&mut self, mut entry: Value, chain: &KeyChain<T>, keys: &mut KeyWriter) -> Result<(), Error> {
        let has_tangents = |key: Key<T>| [key.in_tangent, key.out_tangent].map(T::to_vec4) != [Vec4::ZERO; 2];
        let track = Track::from_chains(&[chain], chain.keys().any(has_tangents));
        entry["interpolation"] = INTERPOLATIONS.name(chain.interpolation())?.into();
        if !chain.is_empty() {
            let [times, values] = keys.add(&track, T::WIDTH);
            entry["times"] = times.into();
            entry["values"] = values.into();
        }
        if track.has_tangents {
            entry["tangents"] = true.into();
        }
        self.checksum.add_keys(&track);
        self.list.push(entry);
        Ok(())
    }
}

/// Lists the skeleton's float channels in the root's extras, which fixes the indices that motions know them by.
pub(super) fn list_channels(output: &mut Output, skeleton: &Skeleton, warnings: &mut Warnings) {
    let mut entries = vec![json!({}); skeleton.channels().len()];
    for (node, channels) in output.weights.iter().enumerate() {
        for (target, &channel) in channels.iter().enumerate() {
            push(&mut entries[channel], "morphs", json!({ "node": node, "target": target }));
        }
    }
    let mut has_curves = false;
    for (entry, channel) in entries.iter_mut().zip(skeleton.channels()).filter(|(entry, _)| entry["morphs"].is_null()) {
        has_curves = true;
        *entry = json!({ "name": channel.name, "rest": from_float(channel.rest) });
        if let Some(bone) = channel.bone {
            entry["bone"] = bone.into();
        }
    }
    match Extras::of(&output.json) {
        Extras::Unknown(ours) if has_curves => {
            let reason = extras::unknown_version(ours);
            warnings.add(format_args!("{reason} and is kept, so the added float channels cannot be saved"));
        }
        Extras::Unknown(_) => {}
        _ if entries.is_empty() => {}
        _ => extras::set(&mut output.json, json!({ "version": FIRST_VERSION, "channels": entries })),
    }
}
