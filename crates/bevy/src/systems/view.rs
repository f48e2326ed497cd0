//! What depends on the cameras: who is posed, and the morph weights of those that are.

use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;

use super::place::Subtrees;
use crate::character::Character;
use crate::joints::{Joints, MorphChannels};

type Characters<'w, 's> = Query<'w, 's, (Entity, &'static mut Character, &'static Joints)>;

/// Notes who is in view for the next frame, and poses those who have just come into it, so that no stale pose is drawn.
pub(super) fn follow_view(
    cameras: Query<&Camera, With<Camera3d>>,
    meshes: Query<&ViewVisibility>,
    mut characters: ParamSet<(Characters, Subtrees)>,
    mut entered: Local<Vec<(Entity, Entity)>>,
) {
    let has_camera = cameras.iter().any(|camera| camera.is_active);
    for (entity, character, joints) in &mut characters.p0() {
        let Some(playback) = &mut character.into_inner().playback else { continue };
        // The model may have no meshes, or the game may have despawned them to show its own.
        let mut visibilities = joints.meshes.iter().filter_map(|&mesh| meshes.get(mesh).ok()).peekable();
        playback.is_in_view = !has_camera || visibilities.peek().is_none() || visibilities.any(|mesh| mesh.get());
        if playback.is_in_view && !playback.is_posed {
            playback.player.update_pose();
            playback.is_posed = true;
            entered.push((joints.root, entity));
        }
    }
    for (root, character) in entered.drain(..) {
        characters.p1().place(root, character);
    }
}

pub(super) fn write_morph_weights(
    characters: Query<&Character>,
    mut nodes: Query<(&MorphChannels, &mut MorphWeights)>,
) {
    nodes.par_iter_mut().for_each(|(morphs, mut weights)| {
        let Ok(Character { playback: Some(playback), .. }) = characters.get(morphs.character) else { return };
        let values = playback.player.pose().channels();
        let new = morphs.channels.iter().map(|&channel| values.get(channel).copied().unwrap_or_default());
        if new.clone().zip(weights.weights()).any(|(new, &old)| new != old) {
            for (weight, new) in weights.weights_mut().iter_mut().zip(new) {
                *weight = new;
            }
        }
    });
}
