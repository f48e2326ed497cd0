//! Writing joints' `GlobalTransform` straight from the model matrices, and moving what hangs on them.
//!
//! Such joints have no `Transform`, so Bevy's propagation stops at them. It has placed each character's model space, and
//! all below that is placed here.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bunraku_anim::glam::Mat4;

use crate::character::Character;
use crate::convert::to_affine;
use crate::joints::{Joint, Joints, LocalJoint};

/// Marks what has been a child of a joint without being one, so that no frame has to search the joints' children.
#[derive(Component)]
pub(super) struct OnJoint;

type Unmarked = (Without<Joint>, Without<OnJoint>);

pub(super) fn mark_children(
    mut commands: Commands,
    joints: Query<&Children, (With<Joint>, Changed<Children>)>,
    unmarked: Query<(), Unmarked>,
) {
    for &child in joints.iter().flatten() {
        if unmarked.contains(child) {
            commands.entity(child).try_insert(OnJoint);
        }
    }
}

pub(super) fn place_joints(
    characters: Query<(&Character, &Joints)>,
    model_spaces: Query<Ref<GlobalTransform>, Without<Joint>>,
    mut joints: Query<(&Joint, &mut GlobalTransform), Without<LocalJoint>>,
) {
    // Returns nothing for a character that has neither been posed nor moved.
    let look_up = |entity: Entity| -> Option<(Affine3A, &[Mat4])> {
        let (character, joints) = characters.get(entity).ok()?;
        let (playback, model_space) = (character.playback.as_ref()?, model_spaces.get(joints.root).ok()?);
        let has_moved = playback.is_posed || model_space.is_changed();
        has_moved.then(|| (model_space.affine(), &**playback.player.model_matrices()))
    };
    // A character's joints lie side by side, so it is looked up once for them all.
    let nobody = || (Entity::PLACEHOLDER, None);
    joints.par_iter_mut().for_each_init(nobody, |(character, found), (joint, mut global)| {
        if *character != joint.character {
            (*character, *found) = (joint.character, look_up(joint.character));
        }
        if let Some((model_space, matrices)) = found
            && let Some(matrix) = matrices.get(joint.bone)
        {
            *global = GlobalTransform::from(*model_space * to_affine(matrix));
        }
    });
}

type Node<'a> = (Option<&'a Transform>, Option<&'a Joint>, Has<LocalJoint>, Option<&'a Children>);

/// Places whole subtrees, characters within them included, such as a rider on a saddle.
#[derive(SystemParam)]
pub(super) struct Subtrees<'w, 's> {
    characters: Query<'w, 's, (&'static Character, &'static Joints)>,
    nodes: Query<'w, 's, Node<'static>>,
    globals: Query<'w, 's, &'static mut GlobalTransform>,
    stack: Local<'s, Vec<(Entity, GlobalTransform)>>,
}

impl Subtrees<'_, '_> {
    /// Places an entity and all below it, from where its parent is.
    pub(super) fn place(&mut self, top: Entity, parent: Entity) {
        self.stack.extend(self.globals.get(parent).ok().map(|&parent| (top, parent)));
        while let Some((entity, parent)) = self.stack.pop() {
            let Ok((local, joint, is_local, children)) = self.nodes.get(entity) else { continue };
            let placed = match joint.filter(|_| !is_local) {
                Some(joint) => self.posed(joint),
                None => local.map(|&local| parent * local),
            };
            let (Some(placed), Ok(mut global)) = (placed, self.globals.get_mut(entity)) else { continue };
            global.set_if_neq(placed);
            self.stack.extend(children.into_iter().flatten().map(|&child| (child, placed)));
        }
    }

    fn posed(&self, joint: &Joint) -> Option<GlobalTransform> {
        let (character, joints) = self.characters.get(joint.character).ok()?;
        let matrix = character.playback.as_ref()?.player.model_matrices().get(joint.bone)?;
        Some((self.globals.get(joints.root).ok()?.affine() * to_affine(matrix)).into())
    }
}

/// The order does not matter: what is placed from a stale joint is placed again from the joint that carries that one.
pub(super) fn place_children(
    children: Query<(Entity, &ChildOf), With<OnJoint>>,
    joints: Query<(), (With<Joint>, Without<LocalJoint>)>,
    mut subtrees: Subtrees,
) {
    for (child, child_of) in &children {
        if joints.contains(child_of.parent()) {
            subtrees.place(child, child_of.parent());
        }
    }
}
