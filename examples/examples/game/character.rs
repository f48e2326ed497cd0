//! What all characters of one kind share. A game knows its own files; this one has to guess from names and sizes.

use bunraku_anim::{
    Animator, BlendSpace, Clip, Fade, LoopMode, Model, Motion, Playhead, RootMotion, Skeleton, Vertices,
};
use bunraku_math::Transform;
use bunraku_math::glam::{Quat, Vec3};

use crate::Result;

/// Paces are the points of the blend space.
pub(crate) const STAND: f32 = 0.0;
pub(crate) const WALK: f32 = 1.0;
pub(crate) const RUN: f32 = 2.0;

/// Every model is scaled so that its longest side is this many metres.
const SIZE: f32 = 1.7;
/// How fast a walk that stays on the spot is moved, in metres a second.
const WALKING_SPEED: f32 = 1.2;

pub(crate) struct Character {
    pub model: Model,
    /// From model space to metres, with the feet on the origin and the face towards +z.
    pub fit: Transform,
    pub height: f32,
    pub hand: Option<usize>,
    pub wave: Option<Clip>,
    gait: BlendSpace,
    /// The least and the greatest pace that have a clip.
    paces: (f32, f32),
    root_motion: Option<RootMotion>,
}

impl Character {
    pub(crate) fn new(model: Model) -> Result<Self> {
        let bake = |words: &[&str]| motion_like(&model, words).map(Clip::bake).transpose();
        let (idle, run, wave) = (bake(&["idle", "survey"])?, bake(&["run"])?, bake(&["wave"])?);
        let walk = match motion_like(&model, &["walk", ""]) {
            Some(motion) => Clip::bake(motion)?,
            None => Clip::bake(&Motion::new("rest", model.skeleton(), 1.0)?)?,
        };
        let clips = [(STAND, idle.as_ref()), (WALK, Some(&walk)), (RUN, run.as_ref())];
        let gait = BlendSpace::new(clips.into_iter().filter_map(|(pace, clip)| Some((pace, clip?))))?;
        let paces = (if idle.is_some() { STAND } else { WALK }, if run.is_some() { RUN } else { WALK });

        let hand = right_hand(model.skeleton());
        let mut character =
            Self { model, fit: Transform::IDENTITY, height: SIZE, hand, wave, gait, paces, root_motion: None };
        let size = character.bounds().map(|(low, high)| (high - low).max_element())?;
        let size = if size.is_normal() { size } else { SIZE };
        let (root_motion, ahead) = find_root_motion(&walk, size)?.unzip();
        character.root_motion = root_motion;

        let (low, high) = character.bounds()?;
        let rotation = Quat::from_rotation_y(ahead.map_or(0.0, |ahead| -ahead.x.atan2(ahead.z)));
        let upright = Transform { rotation, ..Transform::from_scale(Vec3::splat(SIZE / size)) };
        character.fit = upright * Transform::from_translation(-low.midpoint(high).with_y(low.y));
        character.height = (high.y - low.y) * SIZE / size;
        Ok(character)
    }

    /// Returns a standing character, a fraction `phase` of the way through its cycle.
    pub(crate) fn animator(&self, phase: f32) -> Result<Animator> {
        let mut animator = Animator::new(self.model.skeleton());
        animator.set_root_motion(self.root_motion.clone())?;
        let playhead = animator.play_blend(&self.gait, Fade::NONE)?;
        playhead.set_loop_mode(LoopMode::Loop);
        playhead.seek(phase * playhead.length())?;
        animator.update(0.0)?;
        Ok(animator)
    }

    /// Plays the gait at a pace. Where the file has no idle or no run, the walk slows down or speeds up.
    pub(crate) fn set_pace(&self, animator: &mut Animator, pace: f32) -> Result {
        animator.set_blend_point(pace)?;
        let nearest = pace.clamp(self.paces.0, self.paces.1);
        if let Some(playhead) = animator.layer_mut(0)?.playhead_mut() {
            playhead.set_speed(if pace == nearest { 1.0 } else { pace / nearest })?;
        }
        Ok(())
    }

    /// Animates for a frame, and returns how far that takes the character, in metres of its own space.
    pub(crate) fn step(&self, animator: &mut Animator, pace: f32, seconds: f64) -> Result<Vec3> {
        let travel = animator.update(seconds)?;
        Ok(match self.root_motion {
            Some(_) => self.fit.transform_vector(travel.translation),
            None => Vec3::Z * WALKING_SPEED * pace * seconds as f32,
        })
    }

    /// Returns the box around the standing character's meshes, or else its bones, in model space.
    fn bounds(&self) -> Result<(Vec3, Vec3)> {
        let (animator, mut vertices, mut points) = (self.animator(0.5)?, Vertices::default(), Vec::new());
        for mesh in self.model.meshes() {
            mesh.deform(animator.model_matrices(), animator.pose().channels(), &mut vertices)?;
            points.extend_from_slice(vertices.positions());
        }
        if points.is_empty() {
            points.extend(animator.model_matrices().iter().map(|matrix| matrix.w_axis.truncate()));
        }
        let boxes = points.into_iter().map(|point| (point, point));
        Ok(boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default())
    }
}

/// Returns the motion with the shortest name that holds the first of `words` that any does.
fn motion_like<'a>(model: &'a Model, words: &[&str]) -> Option<&'a Motion> {
    words.iter().find_map(|word| {
        let motions = model.motions().map(|(_, motion)| motion);
        motions.filter(|motion| motion.name().to_lowercase().contains(word)).min_by_key(|motion| motion.name().len())
    })
}

/// Finds the first bone that a lap of the walk takes somewhere, and where to.
fn find_root_motion(walk: &Clip, size: f32) -> Result<Option<(RootMotion, Vec3)>> {
    let lap = Playhead::new(walk.length(), LoopMode::Once)?.advance(walk.length().into())?;
    for bone in walk.skeleton().parents_first() {
        // The player steers, so the sway of the hips stays in the pose.
        let root_motion = RootMotion::new(walk.skeleton(), bone)?.with_yaw(false);
        let travel = root_motion.travel(walk, &lap)?.translation;
        if travel.length() > 0.2 * size {
            return Ok(Some((root_motion, travel)));
        }
    }
    Ok(None)
}

fn right_hand(skeleton: &Skeleton) -> Option<usize> {
    ["palm", "hand"].into_iter().find_map(|part| {
        skeleton.parents_first().find(|&bone| {
            let name = skeleton.bones()[bone].name.to_lowercase();
            let right = name.contains("right") || name.split(|c: char| !c.is_alphabetic()).any(|word| word == "r");
            right && name.contains(part)
        })
    })
}
