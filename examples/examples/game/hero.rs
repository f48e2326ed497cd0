//! The player's character: an animator, and scene nodes that carry it and its sword.

use bunraku_anim::{Animator, Fade, LayerMode, LoopMode, Mask, Vertices};
use bunraku_layout::Color;
use bunraku_math::Transform;
use bunraku_math::glam::{Mat4, Quat, Vec3};
use bunraku_scene::{NodeId, Scene};

use crate::Result;
use crate::character::{Character, RUN, STAND, WALK};
use crate::shapes::Shapes;

/// In paces a second.
const ACCELERATION: f32 = 4.0;
const TURN_RADIANS_A_SECOND: f32 = 9.0;

pub(crate) struct Hero<'a> {
    pub sword_drawn: bool,
    character: &'a Character,
    animator: Animator,
    /// The layer that plays on the right arm.
    arm: usize,
    pace: f32,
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
        let (skeleton, mut animator) = (character.model.skeleton(), character.animator(0.5)?);
        let shoulder = character.hand.and_then(|hand| skeleton.ancestors(hand).nth(2));
        let mask = shoulder.map(|shoulder| Mask::from_branch(skeleton, shoulder)).transpose()?;
        let arm = animator.add_layer(LayerMode::Override, mask)?;

        let mut scene = Scene::new();
        let feet = scene.add(None, Transform::IDENTITY)?;
        let body = scene.add(Some(feet), character.fit)?;
        let socket = character.hand.and_then(|hand| animator.socket(hand));
        let hand = scene.add(Some(body), socket.unwrap_or(Mat4::IDENTITY))?;
        let sword = scene.add(Some(hand), Transform::IDENTITY)?;
        // Placed once in the world, the sword points ahead whatever axes and scale the hand has.
        let grip = scene.position(hand).unwrap_or_default() - Vec3::Y * 0.06;
        scene.set_world(sword, Mat4::from_rotation_translation(Quat::from_rotation_x(-0.25), grip))?;

        let (pace, placement, vertices) = (STAND, Transform::IDENTITY, Vertices::default());
        Ok(Self {
            sword_drawn: true,
            character,
            animator,
            arm,
            pace,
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
        let mut wanted = STAND;
        if direction != Vec3::ZERO {
            let facing = Quat::from_rotation_y(direction.x.atan2(direction.z));
            let turned = self.placement.rotation.rotate_towards(facing, TURN_RADIANS_A_SECOND * seconds as f32);
            self.placement.rotation = turned.normalize();
            wanted = if run { RUN } else { WALK };
        }
        let most = ACCELERATION * seconds as f32;
        self.pace += (wanted - self.pace).clamp(-most, most);
        self.character.set_pace(&mut self.animator, self.pace)?;

        let arm = self.animator.layer_mut(self.arm)?;
        if arm.playhead().is_some_and(|wave| wave.is_finished()) {
            arm.stop(Fade::seconds(0.3))?;
        }
        let travel = self.character.step(&mut self.animator, self.pace, seconds)?;
        self.placement = self.placement * Transform::from_translation(travel);

        self.scene.set_local(self.feet, self.placement)?;
        if let Some(socket) = self.character.hand.and_then(|hand| self.animator.socket(hand)) {
            self.scene.set_local(self.hand, socket)?;
        }
        self.scene.update();
        Ok(())
    }

    pub(crate) fn wave(&mut self) -> Result {
        if let Some(wave) = &self.character.wave {
            self.animator.layer_mut(self.arm)?.play(wave, Fade::seconds(0.25))?.set_loop_mode(LoopMode::Once);
        }
        Ok(())
    }

    pub(crate) fn can_wave(&self) -> bool {
        self.character.wave.is_some()
    }

    pub(crate) fn has_hand(&self) -> bool {
        self.character.hand.is_some()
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
        for mesh in model.meshes() {
            mesh.deform(matrices, self.animator.pose().channels(), &mut self.vertices)?;
            shapes.add_mesh(world(self.body)?, mesh, &self.vertices);
        }
        if model.meshes().is_empty() {
            shapes.add_skeleton(world(self.body)?, model.skeleton(), matrices);
        }
        let waving = self.animator.layer(self.arm)?.playhead().is_some();
        if self.sword_drawn && self.has_hand() && !waving {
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
