//! Writes a skeleton and one motion.

mod frames;
mod grid;
mod rate;

use std::cmp::Ordering;

use bunraku_anim::glam::Vec3;
use bunraku_anim::{EulerOrder, Model, Motion, Skeleton};

use super::hierarchy::end_site_name;
use super::keys::compare_with_offset;
use crate::exchange::losses::warn_of_motion;
use crate::exchange::names::{Names, join_allowed};
use crate::exchange::output::{Decimals, Output, Visit, depth_first};
use crate::warning::Warnings;
use crate::{Error, Format, WriteOptions};
use frames::{Frames, Track};

/// The options have been checked: the motion is in the model, and the rate is positive.
pub(crate) fn write(model: &Model, options: &WriteOptions, warnings: &mut Warnings) -> Result<Vec<u8>, Error> {
    let skeleton = model.skeleton();
    if skeleton.bones().is_empty() {
        return Err(Error::invalid("BVH cannot hold a model without bones"));
    }
    if !model.sparse_meshes().is_empty() {
        warnings.add("BVH cannot hold meshes");
    }
    let rest = Motion::empty("", skeleton, 0.0)?;
    let motion = match options.motion {
        Some(id) => model.motion(id)?,
        None => model.motions().next().map_or(&rest, |(_, motion)| motion),
    };
    if options.motion.is_none() && model.motions().len() > 1 {
        let (count, name) = (model.motions().len(), motion.name());
        warnings.add(format_args!("BVH holds one motion, so only the first of {count} was written: {name:?}"));
    }
    warn_of_motion(Format::Bvh, motion, warnings);

    let frames = rate::sample(motion, options.frames_per_second, warnings)?;
    if frames.loses_scale {
        warnings.add("BVH cannot hold scale that changes or differs by axis; the joints keep their places");
    }
    let mut output = Output::default();
    let joints = write_hierarchy(&mut output, skeleton, &frames.tracks, warnings);
    write_rows(&mut output, &frames, &joints)?;
    Ok(output.into_bytes())
}

/// A joint's channels. The root that is added above several has no track, and holds zeros.
struct Joint<'a> {
    track: Option<&'a Track>,
    has_position: bool,
}

/// Returns the joints in the order of their channels.
fn write_hierarchy<'a>(
    output: &mut Output,
    skeleton: &Skeleton,
    tracks: &'a [Track],
    warnings: &mut Warnings,
) -> Vec<Joint<'a>> {
    let bones = skeleton.bones();
    let is_leaf = |bone: usize| skeleton.children(bone).len() == 0;
    let is_end_site = |bone: usize| {
        let has_its_name = |parent: usize| bones[bone].name == end_site_name(&bones[parent].name);
        is_leaf(bone) && bones[bone].parent.is_some_and(has_its_name) && !tracks[bone].moves() && !tracks[bone].turns()
    };
    let mut names = Names::new(clean);
    let named = (0..bones.len()).filter(|&bone| !is_end_site(bone));
    let wanted: Vec<&str> = named.clone().map(|bone| bones[bone].name.as_str()).collect();
    let mut joint_names = vec![None; bones.len()];
    for (bone, name) in named.zip(names.take_all("Bone", &wanted, warnings)) {
        joint_names[bone] = Some(name);
    }

    let mut joints = Vec::new();
    output.line("HIERARCHY");
    let adds_root = bones.iter().filter(|bone| bone.parent.is_none()).count() > 1;
    if adds_root {
        let name = names.take("Root", "Root");
        warnings.add(format_args!("BVH has one root, so {name:?} was added above the model's roots"));
        joints.push(open_joint(output, &name, None, true));
    }
    for visit in depth_first(skeleton) {
        let (Visit::Enter(bone) | Visit::Leave(bone)) = visit;
        match (visit, &joint_names[bone]) {
            (Visit::Enter(_), Some(name)) => {
                joints.push(open_joint(output, name, Some(&tracks[bone]), joints.is_empty()))
            }
            (Visit::Enter(_), None) => write_end_site(output, tracks[bone].offset),
            (Visit::Leave(_), Some(_)) => {
                // Many readers expect every chain to end in one.
                if is_leaf(bone) {
                    write_end_site(output, Vec3::ZERO);
                }
                output.close();
            }
            (Visit::Leave(_), None) => {}
        }
    }
    if adds_root {
        output.close();
    }
    joints
}

/// Many readers end a name at white space.
fn clean(name: &str) -> String {
    join_allowed(name, |character| {
        !(character.is_whitespace() || character.is_control() || "{}\"\u{feff}".contains(character))
    })
}

fn open_joint<'a>(output: &mut Output, name: &str, track: Option<&'a Track>, is_root: bool) -> Joint<'a> {
    let has_position = is_root || track.is_some_and(Track::moves);
    // A joint that stays at its parent would be taken for one whose channels add to its offset. With no offset, both
    // readings agree.
    let misleads = |track: &Track| compare_with_offset(track.offset, track.positions.iter().copied()) == Ordering::Less;
    let offset = track.filter(|track| is_root || !misleads(track)).map_or(Vec3::ZERO, |track| track.offset);
    let order = track.map_or(Track::USUAL_ORDER, |track| track.order);
    let [first, second, third] = listed_axes(order).map(|axis| ["X", "Y", "Z"][axis]);
    let position = if has_position { "6 Xposition Yposition Zposition" } else { "3" };

    output.line(format_args!("{} {name}", if is_root { "ROOT" } else { "JOINT" }));
    open_with_offset(output, offset);
    output.line(format_args!("CHANNELS {position} {first}rotation {second}rotation {third}rotation"));
    Joint { track, has_position }
}

fn write_end_site(output: &mut Output, offset: Vec3) {
    output.line("End Site");
    open_with_offset(output, offset);
    output.close();
}

fn open_with_offset(output: &mut Output, offset: Vec3) {
    output.open('{');
    output.line(format_args!("OFFSET {}", Decimals(&offset.to_array(), ' ')));
}

/// The channel listed last applies first.
fn listed_axes(order: EulerOrder) -> [usize; 3] {
    let [first, middle, last] = order.axes();
    [last, middle, first]
}

fn write_rows(output: &mut Output, frames: &Frames, joints: &[Joint<'_>]) -> Result<(), Error> {
    output.line("MOTION");
    output.line(format_args!("Frames: {}", frames.grid.steps + 1));
    output.line(format_args!("Frame Time: {}", frames.grid.frame_time));
    let mut row = Vec::new();
    for frame in 0..=frames.grid.steps {
        row.clear();
        for Joint { track, has_position } in joints {
            if *has_position {
                row.extend(track.map_or([0.0; 3], |track| track.positions[frame].to_array()));
            }
            row.extend(track.map_or([0.0; 3], |track| listed_axes(track.order).map(|axis| track.degrees[frame][axis])));
        }
        output.line(Decimals(&row, ' '));
        output.check_size()?;
    }
    Ok(())
}
