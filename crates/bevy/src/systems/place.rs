//! Writing joints' `GlobalTransform` straight from the model matrices, and moving what hangs on them.
//!
//! Such joints have no `Transform`, so Bevy's propagation stops at them. It has placed each character's entity, and
//! the model below that is placed here.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bunraku_anim::glam::Mat4;
use prefetch_index::prefetch_index;

use crate::character::Character;
use crate::convert::to_affine;
use crate::joints::{Joint, Joints, LocalJoint};

/// How far ahead of the joint that is written its table is prefetched.
const ROWS_AHEAD: usize = 32;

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

/// All that it takes to place a character's joints.
#[derive(Clone, Copy)]
struct Posed<'a> {
    world_from_model: Affine3A,
    matrices: &'a [Mat4],
}

impl<'a> Posed<'a> {
    fn new(character: &'a Character, joints: &Joints, place: &GlobalTransform) -> Option<Self> {
        let matrices = character.playback.as_ref()?.player.model_matrices();
        Some(Self { world_from_model: (*place * joints.character_from_model).affine(), matrices })
    }

    #[inline]
    fn place(&self, joint: &Joint) -> GlobalTransform {
        match self.matrices.get(joint.bone) {
            Some(matrix) => (self.world_from_model * to_affine(matrix)).into(),
            None => self.world_from_model.into(),
        }
    }
}

pub(super) fn place_joints(
    characters: Query<(&Character, &Joints, Ref<GlobalTransform>), Without<Joint>>,
    mut joints: Query<(&Joint, &mut GlobalTransform), Without<LocalJoint>>,
) {
    // Returns nothing for a character that has neither been posed nor moved.
    let look_up = |entity: Entity| {
        let (character, joints, place) = characters.get(entity).ok()?;
        let has_moved = character.playback.as_ref()?.is_posed || place.is_changed();
        if has_moved { Posed::new(character, joints, &place) } else { None }
    };
    // Both components are stored in tables, which is all that this asks.
    let Ok(tables) = joints.contiguous_par_iter_mut() else { return };
    tables.for_each(|(joints, globals)| {
        let (globals, mut ticks) = ContiguousMut::bypass_change_detection_split(globals);
        let (now, changed) = (ticks.this_run(), ticks.changed_mut());
        let (mut start, mut next) = (0, joints.first().and_then(|joint| look_up(joint.character)));
        // A character's joints lie side by side, so it is looked up once for them all, and one character ahead.
        for run in joints.chunk_by(|a, b| a.character == b.character) {
            let rows = start..start + run.len();
            start = rows.end;
            let posed = std::mem::replace(&mut next, joints.get(start).and_then(|joint| look_up(joint.character)));
            let Some(posed) = posed else { continue };
            let ahead = next.map_or(&[][..], |next| next.matrices);
            for (joint, global) in run.iter().zip(&mut globals[rows.clone()]) {
                if joint.bone < ahead.len() {
                    prefetch_index(ahead, joint.bone);
                }
                prefetch_index(std::slice::from_ref(global), ROWS_AHEAD);
                *global = posed.place(joint);
            }
            changed[rows].fill(now);
        }
    });
}

type GlobalJoint = (With<Joint>, Without<LocalJoint>);
type Leaf = (With<OnJoint>, Without<Children>, Without<Joint>);
type Branch = (With<OnJoint>, With<Children>);

/// Most of what hangs on joints is the model's own meshes, which have no children and so can be placed in parallel.
pub(super) fn place_leaves(
    mut leaves: Query<(&ChildOf, &Transform, &mut GlobalTransform), Leaf>,
    joints: Query<&GlobalTransform, GlobalJoint>,
) {
    leaves.par_iter_mut().for_each(|(child_of, &local, mut global)| {
        if let Ok(&joint) = joints.get(child_of.parent()) {
            global.set_if_neq(joint * local);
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
        Some(Posed::new(character, joints, self.globals.get(joint.character).ok()?)?.place(joint))
    }
}

/// The order does not matter: what is placed from a stale joint is placed again from the joint that carries that one.
pub(super) fn place_subtrees(
    children: Query<(Entity, &ChildOf), Branch>,
    joints: Query<(), GlobalJoint>,
    mut subtrees: Subtrees,
) {
    for (child, child_of) in &children {
        if joints.contains(child_of.parent()) {
            subtrees.place(child, child_of.parent());
        }
    }
}
