//! Bevy's side: its three transform systems on a bare `World`, with no `App` around them.

use std::ops::Range;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_math::{Quat, Vec3, Vec3A};
use bevy_transform::prelude::{GlobalTransform, Transform};
use bevy_transform::systems::{
    StaticTransformOptimizations, mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms,
};
use bunraku_math::glam::Mat4;

use crate::side::Side;
use crate::trees::Trees;

#[derive(Component)]
struct Place {
    tree: u32,
    node: u32,
}

pub struct BevySide {
    world: World,
    schedule: Schedule,
    entities: Vec<Entity>,
    poses: Vec<Transform>,
    first_poses: Vec<usize>,
    writes: QueryState<(&'static mut Transform, &'static Place)>,
    reads: QueryState<&'static GlobalTransform, Changed<GlobalTransform>>,
}

impl BevySide {
    pub fn new(skips_still_trees: bool) -> Self {
        use StaticTransformOptimizations::{Disabled, Enabled};
        let mut world = World::new();
        world.insert_resource(if skips_still_trees { Enabled } else { Disabled });
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.add_systems((mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms).chain());
        let (writes, reads) = (world.query(), world.query_filtered());
        Self { world, schedule, entities: Vec::new(), poses: Vec::new(), first_poses: Vec::new(), writes, reads }
    }
}

impl Side for BevySide {
    fn plant(&mut self, trees: &Trees, nodes: Range<usize>) {
        if self.entities.is_empty() {
            self.entities = vec![Entity::PLACEHOLDER; trees.parents.len()];
            self.poses = trees.poses.iter().map(to_bevy).collect();
        } else {
            self.world.despawn(self.entities[nodes.start]);
        }
        for node in nodes {
            let place = Place { tree: (node / trees.tree_size) as u32, node: (node % trees.tree_size) as u32 };
            let bundle = (to_bevy(&trees.first_local(node)), place);
            self.entities[node] = match trees.parents[node] {
                Some(parent) => self.world.spawn((bundle, ChildOf(self.entities[parent]))).id(),
                None => self.world.spawn(bundle).id(),
            };
        }
    }

    /// Walking a query is Bevy's fastest way to write everything.
    fn write_all(&mut self, trees: &Trees, frame: usize) {
        self.first_poses.clear();
        self.first_poses.extend((0..self.entities.len() / trees.tree_size).map(|tree| trees.first_pose(tree, frame)));
        self.writes.iter_mut(&mut self.world).for_each(|(mut local, place)| {
            *local = self.poses[self.first_poses[place.tree as usize] + place.node as usize];
        });
    }

    fn write(&mut self, writes: &[(usize, bunraku_math::Transform)]) {
        let mut locals = self.writes.query_mut(&mut self.world);
        for (node, local) in writes {
            *locals.get_mut(self.entities[*node]).unwrap().0 = to_bevy(local);
        }
    }

    fn reparent(&mut self, moves: &[(usize, usize)]) {
        for &(node, parent) in moves {
            self.world.entity_mut(self.entities[node]).insert(ChildOf(self.entities[parent]));
        }
    }

    fn update(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn read_changed(&mut self) -> [[f32; 3]; 4] {
        let sums = self.reads.iter(&self.world).fold([Vec3A::ZERO; 4], |[x, y, z, translation], world| {
            let world = world.affine();
            [x + world.x_axis, y + world.y_axis, z + world.z_axis, translation + world.translation]
        });
        self.world.clear_trackers();
        sums.map(Into::into)
    }

    fn world(&self, node: usize) -> Mat4 {
        Mat4::from_cols_array(
            &self.world.get::<GlobalTransform>(self.entities[node]).unwrap().to_matrix().to_cols_array(),
        )
    }
}

/// Bevy has a version of glam of its own.
pub fn to_bevy(local: &bunraku_math::Transform) -> Transform {
    Transform {
        translation: Vec3::from_array(local.translation.to_array()),
        rotation: Quat::from_array(local.rotation.to_array()),
        scale: Vec3::from_array(local.scale.to_array()),
    }
}
