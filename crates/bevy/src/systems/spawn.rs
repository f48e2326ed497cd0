//! Spawning a character's entities, spawning them again after a reload, and taking them away.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use crate::assets::{ModelFile, NodeIndex};
use crate::character::Character;
use crate::joints::{Joint, Joints, MorphChannels, Socket};
use crate::rig::{Rig, Rigs};

/// Triggered on a character when its files have loaded and its [`Joints`] exist, and again after each reload. This is
/// the time to make what depends on its skeleton or its clips, such as solvers and blend spaces.
#[derive(Clone, Copy, Debug, EntityEvent)]
#[non_exhaustive]
pub struct CharacterReady {
    /// The character.
    pub entity: Entity,
}

/// Hands each character its rig, when that is first built and after each reload.
pub(super) fn start_characters(
    mut commands: Commands,
    mut rigs: ResMut<Rigs>,
    mut characters: Query<(Entity, &mut Character)>,
) {
    for (entity, mut character) in &mut characters {
        if character.playback.as_ref().is_some_and(|playback| !playback.rig.is_replaced()) {
            continue;
        }
        let Some(rig) = rigs.request(&character.files) else { continue };
        character.set_rig(rig.clone());
        commands.queue(move |world: &mut World| spawn_joints(world, entity, &rig));
    }
}

fn spawn_joints(world: &mut World, entity: Entity, rig: &Rig) {
    // An observer of another character may have despawned this one.
    let Ok(character) = world.get_entity(entity) else { return };
    if character.get::<Joints>().is_none_or(|joints| !Arc::ptr_eq(&joints.model_file, &rig.model_file)) {
        despawn_joints(world, entity);
        match spawn_scene(world, entity, &rig.model_file) {
            Ok(joints) => _ = world.entity_mut(entity).insert(joints),
            Err(cause) => return rig.log.error(cause),
        }
    }
    world.trigger(CharacterReady { entity });
}

fn spawn_scene(world: &mut World, character: Entity, model_file: &Arc<ModelFile>) -> Result<Joints, String> {
    let (registry, mut spawned) = (world.resource::<AppTypeRegistry>().clone(), EntityHashMap::default());
    let written = world.resource_scope(|world, scenes: Mut<Assets<WorldAsset>>| {
        let scene = scenes.get(&model_file.scene.world).ok_or("its scene has been removed")?;
        scene.write_to_world_with(world, &mut spawned, &registry).map_err(|cause| cause.to_string())
    });
    if let Err(cause) = written {
        for &entity in spawned.values() {
            _ = world.try_despawn(entity);
        }
        return Err(cause);
    }

    let by_bone = vec![None; model_file.source.model.skeleton().bones().len()];
    let (model_file, character_from_model) = (model_file.clone(), Transform::IDENTITY);
    let mut joints =
        Joints { model_file, root: character, character_from_model, by_bone, parts: vec![], meshes: vec![] };
    // In a fixed order, so that a character's joints lie side by side in their tables.
    let mut entities: Vec<Entity> = spawned.values().copied().collect();
    entities.sort_unstable_by_key(|entity| entity.index());
    for id in entities {
        let mut entity = world.entity_mut(id);
        let node = entity.take::<NodeIndex>().map(|node| node.0);
        if let Some((_, channels)) = joints.model_file.scene.morphs.iter().find(|(morphed, _)| Some(*morphed) == node) {
            entity.insert(MorphChannels { character, channels: channels.clone() });
        }
        if let Some(bone) = node.filter(|&node| node < joints.by_bone.len()) {
            // With `Children` on the leaves too, a character's joints are all in one table.
            entity.insert(Joint { character, bone }).insert_if_new(Children::default());
            joints.by_bone[bone] = Some(id);
        } else if entity.contains::<ChildOf>() {
            joints.parts.push(id);
        } else {
            (joints.root, joints.character_from_model) = (id, entity.get().copied().unwrap_or_default());
            entity.insert((Joint { character, bone: Joint::MODEL_SPACE }, ChildOf(character)));
        }
        if entity.contains::<Mesh3d>() {
            joints.meshes.push(id);
        }
    }
    Ok(joints)
}

/// What the game had hung on the joints is left as children of the character.
fn despawn_joints(world: &mut World, character: Entity) {
    let joints = world.get_entity_mut(character).ok().and_then(|mut character| character.take::<Joints>());
    let Some(joints) = joints else { return };
    for (bone, joint) in joints.iter() {
        let children = world.get::<Children>(joint).map(|children| children.to_vec()).unwrap_or_default();
        for child in children {
            if world.get::<Joint>(child).is_none() && !joints.parts.contains(&child) {
                let socket = Socket { name: joints.skeleton().bones()[bone].name.clone(), index: Some(bone) };
                world.entity_mut(child).insert((socket, ChildOf(character)));
            }
        }
    }
    // One by one, since a ragdoll's joints may have been taken out of the hierarchy.
    for entity in joints.iter().map(|(_, joint)| joint).chain([joints.root]) {
        _ = world.try_despawn(entity);
    }
}

/// Takes away the joints of a character that has been removed, or replaced by one whose files are not there.
pub(super) fn clear_unused_joints(mut commands: Commands, owners: Query<(Entity, Option<&Character>), With<Joints>>) {
    for (entity, character) in &owners {
        if character.is_none_or(|character| character.playback.is_none()) {
            commands.queue(move |world: &mut World| despawn_joints(world, entity));
        }
    }
}

/// Moves each entity with a [`Socket`] to its joint.
pub(super) fn fill_sockets(
    mut commands: Commands,
    sockets: Query<(Entity, Ref<Socket>, Ref<ChildOf>)>,
    characters: Query<(&Character, Ref<Joints>)>,
    on_joints: Query<&Joint>,
) {
    for (entity, socket, child_of) in &sockets {
        let owner = on_joints.get(child_of.parent()).map_or(child_of.parent(), |joint| joint.character);
        let Ok((Character { playback: Some(playback), .. }, joints)) = characters.get(owner) else { continue };
        let is_new =
            socket.is_changed() || joints.is_changed() || (child_of.is_changed() && owner == child_of.parent());
        if !is_new {
            continue;
        }
        let has_name = |&bone: &usize| joints.skeleton().bones().get(bone).is_some_and(|bone| bone.name == socket.name);
        let bone = socket.index.filter(has_name).map_or_else(|| playback.rig.bone(&socket.name), Ok);
        match bone.map(|bone| joints.get(bone)) {
            Ok(Some(joint)) if joint == child_of.parent() => {}
            Ok(Some(joint)) => _ = commands.entity(entity).try_insert(ChildOf(joint)),
            Ok(None) => playback.rig.log.error(format_args!("the bone {:?} is not in the file's scene", socket.name)),
            Err(cause) => playback.rig.log.error(cause),
        }
    }
}
