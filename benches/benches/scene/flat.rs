//! The loop that a game could write in place of a scene: flat arrays, with no ids, checks or dirty flags.

use bunraku_math::Transform;
use bunraku_math::glam::{Affine3A, Mat4, Vec3A};

use super::trees::Trees;

pub struct FlatLoop {
    /// Each parent comes before its children.
    parents: Vec<Option<u32>>,
    locals: Vec<Transform>,
    worlds: Vec<Affine3A>,
}

impl FlatLoop {
    pub fn new(trees: &Trees) -> Self {
        let parents: Vec<_> = trees.parents.iter().map(|parent| parent.map(|parent| parent as u32)).collect();
        let (locals, worlds) = (vec![Transform::IDENTITY; parents.len()], vec![Affine3A::IDENTITY; parents.len()]);
        Self { parents, locals, worlds }
    }

    /// Copies every local in, computes every world matrix, and adds them up column by column.
    #[inline(never)]
    pub fn frame(&mut self, trees: &Trees, frame: usize) -> [Vec3A; 4] {
        for (tree, locals) in self.locals.chunks_mut(trees.tree_size).enumerate() {
            locals.copy_from_slice(&trees.poses[trees.first_pose(tree, frame)..][..locals.len()]);
        }
        for (node, (local, parent)) in self.locals.iter().zip(&self.parents).enumerate() {
            let local = Affine3A::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
            self.worlds[node] = parent.map_or(local, |parent| self.worlds[parent as usize] * local);
        }
        self.worlds.iter().fold([Vec3A::ZERO; 4], |[x, y, z, translation], world| {
            [x + world.x_axis, y + world.y_axis, z + world.z_axis, translation + world.translation]
        })
    }

    pub fn world(&self, node: usize) -> Mat4 {
        self.worlds[node].into()
    }
}
