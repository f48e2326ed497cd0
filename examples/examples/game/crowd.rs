//! A thousand characters that share the hero's graph, each at its own pace.

use std::time::Instant;

use bunraku_anim::GraphAnimator;
use bunraku_layout::Color;
use bunraku_math::Transform;
use bunraku_math::glam::{Quat, Vec3};

use crate::Result;
use crate::character::{Character, RUN, WALK};
use crate::shapes::Shapes;

pub(crate) const COUNT: usize = 1000;

/// Multiples of these, modulo 1, are spread evenly and unrelated.
const SPREAD: Vec3 = Vec3::new(0.618_034, 0.754_877_7, 0.569_840_3);

struct Walker {
    animator: GraphAnimator,
    placement: Transform,
    color: Color,
}

pub(crate) struct Crowd<'a> {
    /// The time that animating a frame takes on one thread, without drawing; smoothed.
    pub milliseconds: Option<f64>,
    character: &'a Character,
    center: Vec3,
    walkers: Vec<Walker>,
}

impl<'a> Crowd<'a> {
    pub(crate) fn new(character: &'a Character, center: Vec3) -> Result<Self> {
        let walker = |index: usize| {
            let [turn, phase, hurry] = (SPREAD * index as f32).fract().to_array();
            let mut animator = GraphAnimator::new(&character.graph);
            animator.set_number("pace", WALK + (RUN - WALK) * hurry.powi(3))?;
            animator.advance(1.0 + f64::from(phase))?;
            let outwards = Quat::from_rotation_y(turn * std::f32::consts::TAU) * Vec3::X;
            let placement = Transform::from_translation(center + outwards * (36.0 + index as f32).sqrt());
            Ok(Walker { animator, placement, color: Color::new(0.2 + 0.7 * hurry, 0.35, 0.8 - 0.5 * hurry, 1.0) })
        };
        Ok(Self { milliseconds: None, character, center, walkers: (0..COUNT).map(walker).collect::<Result<_>>()? })
    }

    /// Walks everyone round the centre.
    pub(crate) fn update(&mut self, seconds: f64) -> Result {
        let start = Instant::now();
        for Walker { animator, placement, .. } in &mut self.walkers {
            let outwards = placement.translation - self.center;
            placement.rotation = Quat::from_rotation_y(outwards.z.atan2(-outwards.x));
            placement.translation += placement.rotation * self.character.step(animator, seconds)?;
        }
        let now = start.elapsed().as_secs_f64() * 1000.0;
        self.milliseconds = Some(self.milliseconds.map_or(now, |before| before + (now - before) * 0.1));
        Ok(())
    }

    /// Draws stick figures: skinning so many is work for a vertex shader, given each one's `model_matrices`.
    pub(crate) fn draw(&self, shapes: &mut Shapes, towards_camera: Vec3) {
        for Walker { animator, placement, color, .. } in &self.walkers {
            let world = (*placement * self.character.fit).to_mat4();
            shapes.add_stick_figure(
                world,
                animator.graph().skeleton(),
                animator.model_matrices(),
                *color,
                towards_camera,
            );
        }
    }
}
