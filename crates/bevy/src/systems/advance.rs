//! Moving every character on by a frame: clocks, root motion, events and the pose.

use bevy::prelude::*;
use bevy::utils::Parallel;
use bunraku_anim::{Clip, EventKind, FiredEvent};

use crate::character::Character;
use crate::convert::Convert;
use crate::joints::{Joint, JointMode, Joints, LocalJoint};

/// For a character in a frame. A very short clip, or a very high speed, could fire without end.
const MAX_EVENTS: usize = 1000;

/// An event of a clip, such as a footstep. Those of one character come in order of time.
#[derive(Clone, Debug, Message)]
pub struct ClipEvent {
    /// The character that played it.
    pub character: Entity,
    /// Whether it is a point, or the beginning or end of a span.
    pub kind: EventKind,
    /// The layer that played it.
    pub layer: usize,
    clip: Clip,
    index: usize,
}

impl ClipEvent {
    fn new(character: Entity, event: FiredEvent<'_>) -> Self {
        Self { character, kind: event.kind, layer: event.layer, clip: event.clip.clone(), index: event.index }
    }

    /// Returns the event's name.
    pub fn name(&self) -> &str {
        &self.clip.events()[self.index].name
    }

    /// Returns the clip that holds it.
    pub fn clip(&self) -> &Clip {
        &self.clip
    }
}

/// Collects a character's root motion for a character controller. The plugin does not move an entity that has it.
#[derive(Clone, Component, Debug, Default)]
#[doc(alias = "root motion")]
pub struct Travel(Transform);

impl Travel {
    /// Returns the travel since the last call, in the entity's own space: `transform * travel` is where it leads.
    pub fn take(&mut self) -> Transform {
        std::mem::take(&mut self.0)
    }
}

type Moved<'a> = (Entity, &'a mut Character, &'a Joints, &'a JointMode, &'a mut Transform, Option<&'a mut Travel>);

pub(super) fn advance(
    time: Res<Time>,
    mut characters: Query<Moved>,
    mut fired: Local<Parallel<Vec<ClipEvent>>>,
    mut events: MessageWriter<ClipEvent>,
) {
    characters.par_iter_mut().for_each(|(entity, character, joints, &mode, mut transform, collected)| {
        let Character { playback: Some(playback), speed, always_posed, .. } = character.into_inner() else { return };
        let speed = if speed.is_finite() { speed.max(0.0) } else { 0.0 };
        let seconds = time.delta_secs_f64() * f64::from(speed);
        playback.seconds = seconds;
        playback.is_posed = playback.is_in_view || *always_posed || mode != JointMode::Global;

        let player = &mut playback.player;
        let advanced = if playback.is_posed { player.update(seconds) } else { player.advance(seconds) };
        let travel = match advanced {
            Ok(travel) => Transform::from_bunraku(travel),
            Err(cause) => return playback.rig.log.error(cause),
        };
        let mut room = MAX_EVENTS;
        let sent = player.for_each_event(|event| {
            room = room.checked_sub(1).ok_or("a frame has over 1,000 events, and the rest are dropped")?;
            fired.borrow_local_mut().push(ClipEvent::new(entity, event));
            Ok::<(), &str>(())
        });
        if let Err(cause) = sent {
            playback.rig.log.error(cause);
        }

        if travel != Transform::IDENTITY && mode != JointMode::Ragdoll {
            let turn = joints.character_from_model.rotation;
            let travel = Transform::from_rotation(turn) * travel * Transform::from_rotation(turn.inverse());
            let moved = match collected {
                Some(collected) => &mut collected.into_inner().0,
                None => &mut *transform,
            };
            *moved = *moved * travel;
            moved.rotation = moved.rotation.normalize();
        }
        playback.world_from_model = *transform * joints.character_from_model;
    });
    for fired in fired.iter_mut() {
        events.write_batch(fired.drain(..));
    }
}

type Ancestor<'a> = (Option<&'a Transform>, &'a GlobalTransform, Option<&'a ChildOf>, Has<Joint>, Has<LocalJoint>);

/// Finds the world transform of each character that has a parent, for IK. Its ancestors' `GlobalTransform` is still the
/// last frame's, so their `Transform`s are multiplied, up to the root or to a joint that has none.
pub(super) fn locate_children(mut characters: Query<(&mut Character, &ChildOf)>, ancestors: Query<Ancestor>) {
    characters.par_iter_mut().for_each(|(character, child_of)| {
        let Some(playback) = character.into_inner().playback.as_mut().filter(|playback| playback.is_posed) else {
            return;
        };
        let mut next = Some(child_of);
        while let Some(Ok((local, global, child_of, is_joint, is_local))) = next.map(|up| ancestors.get(up.parent())) {
            let (above, rest) = match local {
                Some(&local) if !is_joint || is_local => (local, child_of),
                _ => (global.compute_transform(), None),
            };
            playback.world_from_model = above * playback.world_from_model;
            next = rest;
        }
    });
}
