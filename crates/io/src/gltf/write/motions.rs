//! Motions become animations. One that another program wrote stays as it is until it is edited.

use std::collections::HashMap;

use bunraku_anim::{Interpolation, Motion, MotionId, Skeleton};
use serde_json::{Value, json};

use super::keys::KeyWriter;
use super::output::Output;
use super::{exact, nodes, playable};
use crate::Error;
use crate::gltf::Source;
use crate::gltf::checksum::Checksum;
use crate::gltf::extras::{self, Extras};
use crate::gltf::json::{Fields, Place, push, remove, set_list};
use crate::gltf::read::{MotionReader, Rig, target};
use crate::gltf::track::{INTERPOLATIONS, Property, Track};
use crate::warning::Warnings;

/// One animation of the new file.
pub(super) struct Plan<'a> {
    /// What is kept of the old one.
    pub(super) animation: Value,
    /// The motion whose keys are to be added, unless the old animation is kept whole.
    pub(super) motion: Option<&'a Motion>,
}

pub(super) fn plan<'a>(
    motions: impl Iterator<Item = (MotionId, &'a Motion)>,
    skeleton: &Skeleton,
    source: Option<&Source>,
    warnings: &mut Warnings,
) -> Result<Vec<Plan<'a>>, Error> {
    let new = |motion| Plan { animation: json!({}), motion: Some(motion) };
    let Some(source) = source else { return Ok(motions.map(|(_, motion)| new(motion)).collect()) };
    let origins: HashMap<MotionId, usize> = source.motions.iter().copied().zip(0..).collect();
    // Reading again at a save is cheaper than every load keeping a copy of every motion.
    let rig = Rig { skeleton: skeleton.clone(), weights: source.rig.weights.clone() };
    let mut reader = MotionReader::new(&source.asset, &rig, &source.options);
    let plan = |(id, motion): (MotionId, &'a Motion)| {
        let Some(&index) = origins.get(&id) else { return Ok(new(motion)) };
        let old = source.asset.json.item(Place("animations", index))?;
        let extras = Extras::of(old);
        // Our own are always written anew, because their checksums cover nodes that this save may change.
        if !matches!(extras, Extras::Current(_)) && reader.read(index, &mut Warnings::default())? == *motion {
            return Ok(Plan { animation: old.clone(), motion: None });
        }
        if let Extras::Unknown(ours) = extras {
            let (name, reason) = (motion.name(), extras::unknown_version(ours));
            warnings.add(format_args!("the motion {name:?} was edited, so its old extras are not kept: {reason}"));
        }
        Ok(Plan { animation: without_keys(old)?, motion: Some(motion) })
    };
    motions.map(plan).collect()
}

/// Returns an animation with only the channels that belong to an extension, such as those that animate a material.
fn without_keys(old: &Value) -> Result<Value, Error> {
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for channel in old.list("channels")? {
        if target(channel)?.is_none() && channel["target"].field("extensions").is_some() {
            samplers.push(old.item(Place("samplers", channel.required_whole("sampler")?))?.clone());
            let mut channel = channel.clone();
            channel["sampler"] = (samplers.len() - 1).into();
            channels.push(channel);
        }
    }
    let mut animation = old.clone();
    set_list(&mut animation, "channels", channels);
    set_list(&mut animation, "samplers", samplers);
    extras::remove(&mut animation);
    Ok(animation)
}

/// Adds keys and extras to the animations, which are in the file already as they were planned.
pub(super) fn add(output: &mut Output, plans: &[Plan], warnings: &mut Warnings) -> Result<(), Error> {
    let motions = || plans.iter().enumerate().filter_map(|(index, plan)| Some((index, plan.motion?)));
    for (index, motion) in motions() {
        let mut animation = output.json["animations"][index].take();
        add_motion(output, &mut animation, motion, warnings)?;
        output.json["animations"][index] = animation;
    }
    let nodes = Checksum::of_nodes(&output.json)?;
    for (index, _) in motions() {
        output.json["animations"][index]["extras"][extras::KEY]["checksums"]["nodes"] = nodes.to_json();
    }
    Ok(())
}

fn add_motion(
    output: &mut Output,
    animation: &mut Value,
    motion: &Motion,
    warnings: &mut Warnings,
) -> Result<(), Error> {
    if motion.name().is_empty() {
        remove(animation, "name");
    } else {
        animation["name"] = motion.name().into();
    }
    let tracks = playable::tracks(motion, &output.weights, warnings)?;
    for &(node, _) in tracks.keys() {
        if let Some(bone) = motion.skeleton().bones().get(node) {
            nodes::split_matrix(&mut output.json["nodes"][node], bone.rest);
        }
    }

    let mut keys = KeyWriter::new(output)?;
    let mut add_channel = |target: Value, track: &Track, width: usize| {
        let [input, output] = keys.add(track, width);
        let interpolation = INTERPOLATIONS.name(track.interpolation)?;
        let sampler = json!({ "input": input, "interpolation": interpolation, "output": output });
        let sampler = push(animation, "samplers", sampler);
        push(animation, "channels", json!({ "sampler": sampler, "target": target }));
        Ok::<_, Error>(())
    };
    for (&(node, property), track) in &tracks {
        add_channel(json!({ "node": node, "path": property.name() }), track, property.width())?;
    }
    if tracks.is_empty() {
        // There is no node at all, and an animation needs a channel.
        let (times, numbers) = (vec![motion.length()], vec![1.0; 3]);
        let track = Track { interpolation: Interpolation::Step, times, numbers, lanes: 1, has_tangents: false };
        add_channel(json!({ "path": Property::Scale.name() }), &track, Property::Scale.width())?;
    }
    extras::set(animation, exact::extras(motion, &tracks, &mut keys)?);
    keys.finish();
    Ok(())
}
