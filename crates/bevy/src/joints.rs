//! The entities that stand for a character's bones.

use std::sync::Arc;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bunraku_anim::Skeleton;

use crate::assets::ModelFile;

/// Who moves a character's joints, and through which component. It may be changed at any time.
#[derive(Clone, Copy, Component, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointMode {
    /// The plugin writes their `GlobalTransform`, and they have no `Transform`. This is the fastest.
    #[default]
    Global,
    /// The plugin writes their `Transform`, for other code to read or change before Bevy propagates it.
    Local,
    /// The game writes their `Transform`, and the plugin reads it, so that what plays next fades from there.
    Ragdoll,
}

/// The joint entities of a character. It is inserted when they are spawned, and replaced when the model is reloaded.
#[derive(Component, Debug)]
#[component(on_despawn = despawn_detached_joints)]
#[doc(alias = "bones")]
pub struct Joints {
    pub(crate) model_file: Arc<ModelFile>,
    /// The entity of the glTF scene, which is model space.
    pub(crate) root: Entity,
    /// The root's transform: a half turn, if Bevy converts glTF's coordinates.
    pub(crate) character_from_model: Transform,
    pub(crate) by_bone: Vec<Option<Entity>>,
    /// The model's other entities, such as its meshes.
    pub(crate) parts: Vec<Entity>,
    pub(crate) meshes: Vec<Entity>,
}

impl Joints {
    /// Returns a bone's entity, or `None` if there is no such bone in the file's scene.
    pub fn get(&self, bone: usize) -> Option<Entity> {
        *self.by_bone.get(bone)?
    }

    /// Returns the entity of the first bone with this name.
    pub fn named(&self, name: &str) -> Option<Entity> {
        self.get(self.skeleton().bone_named(name).ok()?)
    }

    /// Returns each bone's index with its entity.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Entity)> {
        self.by_bone.iter().enumerate().filter_map(|(bone, &entity)| Some((bone, entity?)))
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        self.model_file.source.model.skeleton()
    }
}

/// A ragdoll's joints may have been taken out of the hierarchy, where despawning the character would not reach them.
fn despawn_detached_joints(mut world: DeferredWorld, context: HookContext) {
    let (entities, mut commands) = world.entities_and_commands();
    let Some(joints) = entities.get(context.entity).ok().and_then(|character| character.get::<Joints>()) else {
        return;
    };
    for (_, joint) in joints.iter() {
        let child_of = entities.get(joint).ok().and_then(|joint| joint.get::<ChildOf>());
        let parent = child_of.and_then(|child_of| entities.get(child_of.parent()).ok()?.get::<Joint>());
        if parent.is_none_or(|parent| parent.character != context.entity) {
            commands.entity(joint).try_despawn();
        }
    }
}

/// Attaches a child of a [`Character`](crate::Character) to the joint of this name, as soon as that exists.
///
/// When a reload replaces the joints, every child of an old one is given a `Socket`, and so moves to the new one.
#[derive(Clone, Component, Debug)]
#[require(Transform)]
#[doc(alias = "attachment")]
pub struct Socket {
    pub(crate) name: String,
    /// Tells bones of one name apart.
    pub(crate) index: Option<usize>,
}

impl Socket {
    /// Names the bone.
    pub fn new(bone: impl Into<String>) -> Self {
        Self { name: bone.into(), index: None }
    }
}

/// On the entity of a bone.
#[derive(Clone, Copy, Component, Debug)]
pub(crate) struct Joint {
    pub(crate) character: Entity,
    pub(crate) bone: usize,
}

impl Joint {
    /// Stands for the bone of the scene's own entity, which is placed as joints are.
    pub(crate) const MODEL_SPACE: usize = usize::MAX;
}

/// Marks a joint that Bevy propagates. Having a `Transform` does not tell, since many components bring one along.
#[derive(Component, Debug)]
pub(crate) struct LocalJoint;

/// On the node of a mesh with morph targets.
#[derive(Component, Debug)]
pub(crate) struct MorphChannels {
    pub(crate) character: Entity,
    pub(crate) channels: Vec<usize>,
}
