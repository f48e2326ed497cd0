//! A skeleton and a clip in a baked file. The order of each table here is part of the format.

use std::sync::Arc;

use bunraku_math::glam::{Quat, Vec3};

use crate::clip::bytes::{Reader, Writer};
use crate::clip::compact::CompactFrames;
use crate::clip::fast::FastFrames;
use crate::clip::frames::Frames;
use crate::clip::root_motion::{RootOptions, RootTracks};
use crate::clip::{Axis, Clip, RootPath, Shared};
use crate::motion::MAX_TIME;
use crate::{Bone, Channel, Error, Event, LoopMode, Part, Role, Skeleton, Storage, Transform};

const LOOP_MODES: [LoopMode; 3] = [LoopMode::Once, LoopMode::Loop, LoopMode::PingPong];
const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];
const PATHS: [RootPath; 4] = [RootPath::Auto, RootPath::InPlace, RootPath::Straight, RootPath::Turning];
const STORAGES: [Storage; 2] = [Storage::Fast, Storage::Compact];

fn write_one_of<T: PartialEq>(choices: &[T], chosen: T, out: &mut Writer) {
    out.count(choices.iter().take_while(|choice| **choice != chosen).count());
}

/// Roles are numbered: unknown, skinned, each part from here, and each bone that a value comes from.
const FIRST_PART: usize = 2;
const FIRST_VALUE: usize = 256;

fn role_number(role: Role) -> usize {
    match role {
        Role::Unknown => 0,
        Role::Skinned => 1,
        Role::Part(part) => Part::all().position(|other| other == part).map_or(0, |index| FIRST_PART + index),
        Role::Value(opposite) => FIRST_VALUE + opposite,
    }
}

fn numbered_role(number: usize) -> Role {
    match number {
        0 => Role::Unknown,
        1 => Role::Skinned,
        FIRST_VALUE.. => Role::Value(number - FIRST_VALUE),
        _ => Part::all().nth(number - FIRST_PART).map_or(Role::Unknown, Role::Part),
    }
}

pub(super) fn write_skeleton(skeleton: &Skeleton, out: &mut Writer) {
    out.list(skeleton.bones(), |out, bone| {
        out.text(&bone.name);
        out.optional(bone.parent);
        out.optional(bone.node.filter(|&node| node < u32::MAX as usize));
        let Transform { translation, rotation, scale } = bone.rest;
        for number in translation.to_array().into_iter().chain(rotation.to_array()).chain(scale.to_array()) {
            out.float(number);
        }
    });
    out.list(skeleton.channels(), |out, channel| {
        out.text(&channel.name);
        out.optional(channel.bone);
        out.float(channel.rest);
    });
    let numbers = skeleton.bones().iter().map(|bone| role_number(bone.role));
    let known_roles: Vec<(usize, usize)> = numbers.enumerate().filter(|&(_, number)| number > 0).collect();
    out.list(&known_roles, |out, &(bone, number)| {
        out.count(bone);
        out.count(number);
    });
}

pub(super) fn read_skeleton(input: &mut Reader<'_>) -> Result<Skeleton, Error> {
    let vector = |input: &mut Reader<'_>| Ok::<_, Error>(Vec3::new(input.float()?, input.float()?, input.float()?));
    let mut bones = input.list(|input| {
        let name = input.text()?;
        let parent = input.optional_index(usize::MAX)?;
        let node = input.optional_index(usize::MAX)?;
        let translation = vector(input)?;
        let rotation = Quat::from_xyzw(input.float()?, input.float()?, input.float()?, input.float()?);
        let scale = vector(input)?;
        Ok(Bone { name, parent, node, role: Role::Unknown, rest: Transform { translation, rotation, scale } })
    })?;
    let channels = input.list(|input| {
        Ok(Channel { name: input.text()?, bone: input.optional_index(usize::MAX)?, rest: input.float()? })
    })?;
    let count = bones.len();
    let roles = input.list(|input| Ok((input.index(count)?, input.index(FIRST_VALUE + count)?)))?;
    for (bone, number) in roles {
        bones[bone].role = numbered_role(number);
    }
    Skeleton::with_channels(bones, channels).map_err(|error| input.error(format_args!("the skeleton: {error}")))
}

pub(super) fn write_clip(clip: &Clip, out: &mut Writer) {
    out.text(clip.name());
    out.float(clip.length());
    out.float(clip.speed());
    write_one_of(&LOOP_MODES, clip.loop_mode(), out);
    out.list(clip.events(), |out, event| {
        out.text(&event.name);
        out.float(event.time);
        out.flag(event.end.is_some());
        if let Some(end) = event.end {
            out.float(end);
        }
    });
    out.flag(clip.0.root_motion.is_some());
    if let Some(options) = clip.0.root_motion {
        write_root_motion(options, out);
    }
    write_one_of(&STORAGES, clip.storage(), out);
    match &clip.0.frames {
        Frames::Fast(frames) => frames.write(clip.skeleton(), out),
        Frames::Compact(frames) => frames.write(out),
    }
}

pub(super) fn read_clip(skeleton: &Skeleton, input: &mut Reader<'_>) -> Result<Clip, Error> {
    let (name, length, speed, loop_mode) = (input.text()?, input.float()?, input.float()?, input.one_of(&LOOP_MODES)?);
    input.check(length.is_sign_positive() && length <= MAX_TIME, "the length is not between 0 and 1e9 seconds")?;
    let events = input.list(read_event)?;
    input.check(events.is_sorted_by_key(|event| event.time), "the events are out of order")?;
    let root_motion = if input.flag()? { Some(read_root_motion(skeleton, input)?) } else { None };
    let frames = match input.one_of(&STORAGES)? {
        Storage::Fast => Frames::Fast(Arc::new(FastFrames::read(skeleton, length, input)?)),
        Storage::Compact => Frames::Compact(CompactFrames::read(skeleton, length, input)?),
    };
    Ok(Clip(Arc::new(Shared {
        skeleton: skeleton.clone(),
        frames,
        mirror: None,
        name,
        length,
        speed,
        loop_mode,
        events: events.into(),
        root_motion,
        root_tracks: RootTracks::default(),
    })))
}

fn read_event(input: &mut Reader<'_>) -> Result<Event, Error> {
    let (name, time) = (input.text()?, input.float()?);
    let end = if input.flag()? { Some(input.float()?) } else { None };
    input.check(time >= 0.0 && (time..=MAX_TIME).contains(&end.unwrap_or(time)), "an event's time is out of range")?;
    Ok(Event { name, time, end })
}

fn write_root_motion(RootOptions { bone, up, axes, yaw, path, refaces }: RootOptions, out: &mut Writer) {
    out.count(bone as usize);
    write_one_of(&AXES, up, out);
    out.optional(axes.map(|[x, y, z]| usize::from(x) | usize::from(y) << 1 | usize::from(z) << 2));
    out.flag(yaw);
    write_one_of(&PATHS, path, out);
    out.flag(refaces);
}

fn read_root_motion(skeleton: &Skeleton, input: &mut Reader<'_>) -> Result<RootOptions, Error> {
    Ok(RootOptions {
        bone: input.index(skeleton.bones().len())? as u32,
        up: input.one_of(&AXES)?,
        axes: input.optional_index(8)?.map(|bits| [1, 2, 4].map(|bit| bits & bit != 0)),
        yaw: input.flag()?,
        path: input.one_of(&PATHS)?,
        refaces: input.flag()?,
    })
}
