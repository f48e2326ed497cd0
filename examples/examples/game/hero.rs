//! The player's character: a place in the graph, and scene nodes that carry it and its sword.

use bunraku_anim::{Fade, GraphAnimator, Vertices};
use bunraku_layout::Color;
use bunraku_math::Transform;
use bunraku_math::glam::{Mat4, Quat, Vec3};
use bunraku_scene::{NodeId, Scene};

use crate::Result;
use crate::character::{ARM, Character, RUN, STAND, WALK};
use crate::shapes::Shapes;

const TURN_RADIANS_A_SECOND: f32 = 9.0;

pub(crate) struct Hero<'a> {
    pub sword_drawn: bool,
    pub animator: GraphAnimator,
    character: &'a Character,
    /// In metres a second of the hero's own space. A jump keeps it.
    velocity: Vec3,
    placement: Transform,
    /// Each node is the child of the one before.
    scene: Scene,
    feet: NodeId,
    body: NodeId,
    hand: NodeId,
    sword: NodeId,
    vertices: Vertices,
}

impl<'a> Hero<'a> {
    pub(crate) fn new(character: &'a Character) -> Result<Self> {
        let animator = GraphAnimator::new(&character.graph);
        let mut scene = Scene::new();
        let feet = scene.add(None, Transform::IDENTITY)?;
        let body = scene.add(Some(feet), character.fit)?;
        let socket = character.hand.and_then(|hand| animator.socket(hand));
        let hand = scene.add(Some(body), socket.unwrap_or(Mat4::IDENTITY))?;
        let sword = scene.add(Some(hand), Transform::IDENTITY)?;
        // Placed once in the world, the sword points ahead whatever axes and scale the hand has.
        let grip = scene.position(hand).unwrap_or_default() - Vec3::Y * 0.06;
        scene.set_world(sword, Mat4::from_rotation_translation(Quat::from_rotation_x(-0.25), grip))?;

        let (velocity, placement, vertices) = (Vec3::ZERO, Transform::IDENTITY, Vertices::default());
        Ok(Self {
            sword_drawn: true,
            animator,
            character,
            velocity,
            placement,
            scene,
            feet,
            body,
            hand,
            sword,
            vertices,
        })
    }

    /// Turns towards `direction`, or comes to a stand if it is zero. The clips decide how far the hero gets.
    pub(crate) fn update(&mut self, seconds: f64, direction: Vec3, run: bool) -> Result {
        let mut pace = STAND;
        if direction != Vec3::ZERO && !self.animator.is_in("death") {
            let facing = Quat::from_rotation_y(direction.x.atan2(direction.z));
            let turned = self.placement.rotation.rotate_towards(facing, TURN_RADIANS_A_SECOND * seconds as f32);
            self.placement.rotation = turned.normalize();
            pace = if run { RUN } else { WALK };
        }
        self.animator.set_number("pace", pace)?;
        if self.animator.action().is_some() && !self.animator.is_in("move") {
            self.animator.stop_action(Fade::seconds(0.1))?;
        }

        let mut travel = self.character.step(&mut self.animator, seconds)?;
        if self.animator.is_in("jump") {
            travel = self.velocity * seconds as f32;
        } else if seconds > 0.0 {
            self.velocity = travel / seconds as f32;
        }
        self.placement = self.placement * Transform::from_translation(travel);

        self.scene.set_local(self.feet, self.placement)?;
        if let Some(socket) = self.character.hand.and_then(|hand| self.animator.socket(hand)) {
            self.scene.set_local(self.hand, socket)?;
        }
        self.scene.update();
        Ok(())
    }

    pub(crate) fn wave(&mut self) -> Result {
        self.animator.play_action("wave", Fade::seconds(0.25), Some(ARM))?;
        Ok(())
    }

    pub(crate) fn can_wave(&self) -> bool {
        self.character.can_wave()
    }

    /// Returns whether it has a hand, with nothing of the file's in it.
    pub(crate) fn has_free_hand(&self) -> bool {
        self.character.hand.is_some() && !self.character.has_props()
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.placement.translation
    }

    pub(crate) fn above_head(&self) -> Vec3 {
        self.position() + Vec3::Y * (self.character.height + 0.12)
    }

    pub(crate) fn draw(&mut self, shapes: &mut Shapes) -> Result {
        let (model, matrices) = (&self.character.model, self.animator.model_matrices());
        let world = |node| self.scene.world(node).ok_or("the hero has lost a node");
        for mesh in self.character.meshes() {
            mesh.deform(matrices, self.animator.pose().channels(), &mut self.vertices)?;
            shapes.add_mesh(world(self.body)?, mesh, &self.vertices);
        }
        if self.character.meshes().next().is_none() {
            shapes.add_skeleton(world(self.body)?, model.skeleton(), matrices);
        }
        if self.sword_drawn && self.has_free_hand() && self.animator.action().is_none() {
            // The middle along z, the size and the colour of the hilt, the guard and the blade.
            let parts = [
                (0.0, [0.03, 0.03, 0.18], 0x6b4a2f),
                (0.09, [0.04, 0.18, 0.03], 0xf5c451),
                (0.43, [0.012, 0.05, 0.66], 0xe6ecf5),
            ];
            for (middle, size, color) in parts {
                let part = Mat4::from_translation(Vec3::Z * middle) * Mat4::from_scale(size.into());
                shapes.add_box(world(self.sword)? * part, Color::hex(color));
            }
        }
        Ok(())
    }
}
