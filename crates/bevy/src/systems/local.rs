//! Joints that have a `Transform`, which Bevy propagates.

use bevy::prelude::*;
use bunraku_anim::Pose;

use crate::character::Character;
use crate::convert::Convert;
use crate::joints::{Joint, JointMode, Joints, LocalJoint};

type Switched = Or<(Changed<JointMode>, Changed<Joints>)>;

/// Gives joints a `Transform` or takes it away, as the mode asks.
pub(super) fn switch_modes(
    mut commands: Commands,
    mut characters: Query<(&mut Character, &Joints, &JointMode), Switched>,
    states: Query<(Has<LocalJoint>, Has<Transform>)>,
) {
    for (mut character, joints, &mode) in &mut characters {
        let Some(playback) = &mut character.playback else { continue };
        if !playback.is_posed {
            playback.player.update_pose();
        }
        for (bone, joint) in joints.iter().chain([(Joint::MODEL_SPACE, joints.root)]) {
            let Ok((is_local, has_transform)) = states.get(joint) else { continue };
            if mode == JointMode::Global && has_transform {
                commands.entity(joint).try_remove::<(Transform, LocalJoint)>();
            } else if mode != JointMode::Global && !is_local {
                let local =
                    playback.player.pose().local(bone).map_or(joints.character_from_model, Transform::from_bunraku);
                commands.entity(joint).try_insert((local, LocalJoint));
            }
        }
    }
}

/// Plays the pose that the game has given a ragdoll's joints.
pub(super) fn read_ragdolls(
    mut characters: Query<(&mut Character, &Joints, &JointMode)>,
    locals: Query<&Transform, With<LocalJoint>>,
    mut scratch: Local<Option<Pose>>,
) {
    for (mut character, joints, _) in characters.iter_mut().filter(|(.., mode)| **mode == JointMode::Ragdoll) {
        let Some(playback) = &mut character.playback else { continue };
        let pose = scratch.get_or_insert_with(|| playback.player.pose().clone());
        pose.clone_from(playback.player.pose());
        let read = joints.iter().try_for_each(|(bone, joint)| match locals.get(joint) {
            Ok(local) => pose.set_local(bone, local.to_bunraku()),
            Err(_) => Ok(()),
        });
        if let Err(cause) = read.and_then(|()| playback.player.hold(pose)) {
            playback.rig.log.error(format_args!("ragdoll: {cause}"));
        }
    }
}

pub(super) fn write_locals(
    characters: Query<(&Character, &JointMode)>,
    mut joints: Query<(&Joint, &mut Transform), With<LocalJoint>>,
) {
    joints.par_iter_mut().for_each(|(joint, mut transform)| {
        if let Ok((Character { playback: Some(playback), .. }, JointMode::Local)) = characters.get(joint.character)
            && let Some(local) = playback.player.pose().local(joint.bone)
        {
            *transform = Transform::from_bunraku(local);
        }
    });
}
