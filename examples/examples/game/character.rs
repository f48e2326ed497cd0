//! What all characters of one kind share: the model, and the graph in `hero.json`.

use std::time::SystemTime;

use bunraku_anim::{
    Clip, Graph, GraphAnimator, GraphSpec, LoopMode, Mesh, Model, Playhead, RootMotion, Skeleton, Vertices,
};
use bunraku_math::Transform;
use bunraku_math::glam::{Quat, Vec3};

use crate::{Result, casting};

const GRAPH_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game/hero.json");
/// The graph's mask for the right arm.
pub(crate) const ARM: &str = "arm";

/// The graph's parameter `pace` at which each clip plays alone.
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
    pub graph: Graph,
    clips: Vec<Clip>,
    /// Whether the walk carries the character, or stays on the spot.
    travels: bool,
}

/// Tells when the graph's file has been saved.
pub(crate) struct GraphFile(Option<SystemTime>);

impl GraphFile {
    pub(crate) fn new() -> Self {
        Self(std::fs::metadata(GRAPH_PATH).and_then(|file| file.modified()).ok())
    }

    pub(crate) fn has_changed(&mut self) -> bool {
        std::mem::replace(self, Self::new()).0 != self.0
    }
}

impl Character {
    pub(crate) fn new(model: Model) -> Result<Self> {
        let clips =
            casting::motions(&model)?.iter().map(|motion| Ok(Clip::bake(motion)?)).collect::<Result<Vec<_>>>()?;
        let walk = clips.iter().find(|clip| clip.name() == "walk").ok_or("there is no walk")?.clone();
        let hand = right_hand(model.skeleton());
        let spec = bunraku_io::graph_from_bytes(include_bytes!("hero.json"), "hero.json")?;
        let graph = Graph::new(&spec, &clips)?;
        let mut character = Self { model, fit: Transform::IDENTITY, height: SIZE, hand, graph, clips, travels: false };
        let size = character.bounds().map(|(low, high)| (high - low).max_element())?;
        let size = if size.is_normal() { size } else { SIZE };
        let (root_motion, ahead) = find_root_motion(&walk, size)?.unzip();
        if let Some(root_motion) = root_motion {
            character.travels = true;
            for clip in &mut character.clips {
                *clip = clip.with_root_motion(&root_motion)?;
            }
        }
        character.graph = character.build(spec)?;

        let (low, high) = character.bounds()?;
        let rotation = Quat::from_rotation_y(ahead.map_or(0.0, |ahead| -ahead.x.atan2(ahead.z)));
        let upright = Transform { rotation, ..Transform::from_scale(Vec3::splat(SIZE / size)) };
        character.fit = upright * Transform::from_translation(-low.midpoint(high).with_y(low.y));
        character.height = (high.y - low.y) * SIZE / size;
        Ok(character)
    }

    /// Returns the graph as its file now has it.
    pub(crate) fn reload(&self) -> Result<Graph> {
        self.build(bunraku_io::open_graph(GRAPH_PATH)?)
    }

    /// The file fits any rig, so the mask, which names a bone, is added here.
    fn build(&self, mut spec: GraphSpec) -> Result<Graph> {
        let skeleton = self.model.skeleton();
        let shoulder = self.hand.and_then(|hand| skeleton.ancestors(hand).nth(2));
        let weights = shoulder.map(|shoulder| (skeleton.bones()[shoulder].name.clone(), 1.0));
        spec.masks.push((ARM.into(), weights.into_iter().collect()));
        Ok(Graph::new(&spec, &self.clips)?)
    }

    pub(crate) fn can_wave(&self) -> bool {
        self.hand.is_some() && self.clips.iter().any(|clip| clip.name() == "wave")
    }

    /// Animates for a frame, and returns how far that takes the character, in metres of its own space.
    pub(crate) fn step(&self, animator: &mut GraphAnimator, seconds: f64) -> Result<Vec3> {
        let travel = animator.update(seconds)?;
        if self.travels || !animator.is_in("move") {
            return Ok(self.fit.transform_vector(travel.translation));
        }
        Ok(Vec3::Z * WALKING_SPEED * animator.parameter("pace")? * seconds as f32)
    }

    /// Returns the meshes to draw. A file may hold all the props that a hand can take, and this is the first of them.
    pub(crate) fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        let meshes = self.model.sparse_meshes();
        let is_spare = |index: usize| {
            let slot = self.slot_of(&meshes[index]);
            slot.is_some() && meshes[..index].iter().any(|earlier| self.slot_of(earlier) == slot)
        };
        (0..meshes.len()).filter(move |&index| !(meshes[index].hidden || is_spare(index))).map(|index| &meshes[index])
    }

    pub(crate) fn has_props(&self) -> bool {
        self.model.sparse_meshes().iter().any(|mesh| self.slot_of(mesh).is_some())
    }

    fn slot_of(&self, mesh: &Mesh) -> Option<usize> {
        let bones = self.model.skeleton().bones();
        bones[mesh.bone].parent.filter(|&parent| bones[parent].name.contains("slot"))
    }

    /// Returns the box around the standing character's meshes, or else its bones, in model space.
    fn bounds(&self) -> Result<(Vec3, Vec3)> {
        let (animator, mut vertices, mut points) = (GraphAnimator::new(&self.graph), Vertices::default(), Vec::new());
        for mesh in self.meshes() {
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
