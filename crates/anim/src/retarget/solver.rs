//! The target's pose at one time.
//!
//! A bone's *turn* is the rotation in model space that takes it from the reference pose to where it is. With `A` the
//! fit between the two model spaces and `K` a bone's alignment, `turn(target) = A * turn(source) * A^-1 * K`.

use bunraku_math::glam::{Mat3A, Mat4, Quat, Vec3};

use super::alignment::alignments;
use super::facing::Fit;
use super::reference::{Footing, Reference};
use super::{BoneMap, RetargetOptions};
use crate::humanoid::{Body, between, lineage};
use crate::pose::position;
use crate::{Error, Matrices, Motion, Pose, Transform};

/// How many times a motion is sampled to find its floor.
const FLOOR_SAMPLES: usize = 200;

/// Where a target bone's turn comes from.
#[derive(Clone, Copy)]
enum Drive {
    /// It is carried by its parent.
    Carried,
    /// From a source bone. `shift` takes a change in that bone's translation to this one's.
    Matched { source: usize, alignment: Quat, shift: Mat3A },
    /// Part of the way between two source bones: a spine bone that the source lacks.
    Between { sources: [usize; 2], weight: f32, alignment: Quat },
}

/// Keeps the target's lowest foot as far off the ground as the source's, to scale.
struct Ground {
    source_soles: Vec<(usize, f32)>,
    target_soles: Vec<(usize, f32)>,
    /// How far the source's floor is from where its reference pose has it.
    floor: f32,
}

pub(super) struct Solver<'a> {
    motion: &'a Motion,
    source: Reference,
    target: Reference,
    fit: Fit,
    drives: Vec<Drive>,
    /// The pairs with none above them in the target. They are placed in model space, so that no travel is lost.
    tops: Vec<(usize, usize)>,
    travelling_root: Option<usize>,
    ground: Option<Ground>,
    source_pose: Pose,
    source_matrices: Matrices,
    source_turns: Vec<Quat>,
    target_turns: Vec<Quat>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(map: &BoneMap, motion: &'a Motion, options: &RetargetOptions) -> Result<Self, Error> {
        let (from, to) = (Body::of(map.source()), Body::of(map.target()));
        let travelling_root = to.root.filter(|_| options.travel_on_root);
        // The names of either rig are enough to tell the parts of both.
        let bodies =
            [to.map(|bone| Some((map.source_of(bone)?, bone))), from.map(|bone| Some((bone, map.target_of(bone)?)))];
        let body = &bodies[usize::from(bodies[1].parts().flatten().count() > bodies[0].parts().flatten().count())];
        let reference = |skeleton, pose: &Option<Pose>, body| {
            let pose = pose.clone().unwrap_or_else(|| Pose::new(skeleton));
            pose.skeleton().check_matches(skeleton).map(|()| Reference::new(pose, body))
        };
        let target = reference(map.target(), &options.target_reference, body.map(|pair| Some(pair.1)))?;
        let source = reference(map.source(), &options.source_reference, body.map(|pair| Some(pair.0)))?;
        let source = if options.source_reference.is_some() { source } else { source.mended(motion, &target)? };
        let source = if let Some(up) = options.source_up { source.stood_along(up)? } else { source };

        let fit = Fit::new(map, &source, &target);
        let mut solver = Self {
            drives: drives(map, &source, &target, &fit),
            tops: tops(map),
            travelling_root,
            ground: None,
            source_pose: source.pose.clone(),
            source_matrices: source.matrices.clone(),
            source_turns: source.frames.clone(),
            target_turns: target.frames.clone(),
            motion,
            source,
            target,
            fit,
        };
        solver.ground = solver.find_ground()?;
        Ok(solver)
    }

    pub(super) fn target(&self) -> &Reference {
        &self.target
    }

    pub(super) fn solve(&mut self, time: f32) -> Result<Pose, Error> {
        self.sample_source(time)?;
        let mut pose = self.target.pose.clone();
        self.turn_bones(&mut pose)?;
        for &(source, bone) in &self.tops {
            place(&mut pose, bone, self.target.position(bone) + self.travel(&[source]))?;
        }
        if let Some(hips) = self.target.body.hips {
            self.place_hips(&mut pose, hips)?;
        }
        Ok(pose)
    }

    fn sample_source(&mut self, time: f32) -> Result<(), Error> {
        self.motion.sample(time, &mut self.source_pose)?;
        self.source_pose.write_model_matrices(&mut self.source_matrices)?;
        let skeleton = self.source.skeleton();
        for bone in skeleton.parents_first() {
            let (frame, parent) = (self.source.parent_frame(bone), skeleton.bones()[bone].parent);
            let change =
                self.source_pose.rows.local(bone).rotation * self.source.pose.rows.local(bone).rotation.conjugate();
            let above = parent.map_or(Quat::IDENTITY, |parent| self.source_turns[parent]);
            self.source_turns[bone] = (above * frame * change * frame.conjugate()).normalize();
        }
        Ok(())
    }

    fn turn_bones(&mut self, pose: &mut Pose) -> Result<(), Error> {
        let (skeleton, fit) = (self.target.skeleton(), self.fit.turn);
        for bone in skeleton.parents_first() {
            let above = skeleton.bones()[bone].parent.map_or(Quat::IDENTITY, |parent| self.target_turns[parent]);
            let mut local = self.target.pose.rows.local(bone);
            let (turn, alignment) = match self.drives[bone] {
                Drive::Carried => {
                    self.target_turns[bone] = above;
                    continue;
                }
                Drive::Between { sources: [from, to], weight, alignment } => {
                    (self.source_turns[from].slerp(self.source_turns[to], weight), alignment)
                }
                Drive::Matched { source, alignment, shift } => {
                    let (now, before) = (self.source_pose.rows.local(source), self.source.pose.rows.local(source));
                    let axes = (alignment * self.target.frames[bone]).conjugate() * fit * self.source.frames[source];
                    local.translation += shift * (now.translation - before.translation);
                    local.scale *= stretch(now.scale / before.scale, axes);
                    (self.source_turns[source], alignment)
                }
            };
            self.target_turns[bone] = fit * turn * fit.conjugate() * alignment;
            let frame = self.target.parent_frame(bone);
            local.rotation = frame.conjugate() * above.conjugate() * self.target_turns[bone] * frame * local.rotation;
            pose.set_local(bone, local)?;
        }
        Ok(())
    }

    /// Returns how far the middle of some source bones has gone, in the target's space.
    fn travel(&self, bones: &[usize]) -> Vec3 {
        self.fit.turn * (middle(&self.source_matrices, bones) - middle(&self.source.matrices, bones)) * self.fit.scale
    }

    /// It is the hip joints that follow the source's: rigs differ in how far above them the hips bone lies.
    fn place_hips(&self, pose: &mut Pose, hips: usize) -> Result<(), Error> {
        let joints = |body: &Body| {
            body.legs[0][0].zip(body.legs[1][0]).map(<[usize; 2]>::from).or(body.hips.map(|hips| [hips; 2]))
        };
        let (Some(from), Some(to)) = (joints(&self.source.body), joints(&self.target.body)) else { return Ok(()) };
        let travel = self.travel(&from);
        if let Some(root) = self.travelling_root {
            place(pose, root, self.target.position(root) + travel.reject_from_normalized(self.target.up))?;
        }
        let now = to.map(|bone| locate(pose, bone)).iter().sum::<Vec3>() / 2.0;
        let mut goal = locate(pose, hips) + middle(&self.target.matrices, &to) + travel - now;
        place(pose, hips, goal)?;
        self.attach_feet(pose)?;
        if let Some(ground) = &self.ground {
            let wanted = (self.source_lift(&ground.source_soles) - ground.floor) * self.fit.scale;
            goal += self.target.up * (wanted - lift(&ground.target_soles, self.target.up, |bone| locate(pose, bone)));
            place(pose, hips, goal)?;
            self.attach_feet(pose)?;
        }
        Ok(())
    }

    /// Moves a foot that does not hang from its shin to the end of it, or as far from there as the source's is.
    fn attach_feet(&self, pose: &mut Pose) -> Result<(), Error> {
        for (from, to) in self.source.body.legs.iter().zip(&self.target.body.legs) {
            let (&[_, Some(source_shin), Some(source_foot), _], &[_, Some(shin), Some(foot), _]) = (from, to) else {
                continue;
            };
            if !lineage(self.target.skeleton(), foot).any(|bone| bone == shin) {
                let length = self.source.position(source_foot) - self.source.position(source_shin);
                let ankle = position(&self.source_matrices[source_shin]) + self.source_turns[source_shin] * length;
                let gap = self.fit.turn * (position(&self.source_matrices[source_foot]) - ankle) * self.fit.scale;
                let length = self.target.position(foot) - self.target.position(shin);
                place(pose, foot, locate(pose, shin) + self.target_turns[shin] * length + gap)?;
            }
        }
        Ok(())
    }

    fn source_lift(&self, soles: &[(usize, f32)]) -> f32 {
        lift(soles, self.source.up, |bone| position(&self.source_matrices[bone]))
    }

    /// A source that does not stand on the ground for reference is taken to touch it at times in the motion.
    fn find_ground(&mut self) -> Result<Option<Ground>, Error> {
        let hangs = |rig: &Reference| rig.footing() == Footing::Hanging;
        let already_right = self.fit.same_shape && hangs(&self.source) == hangs(&self.target);
        if already_right || self.source.leg_length().and(self.target.leg_length()).is_none() {
            return Ok(None);
        }
        let mut ground = Ground { source_soles: self.source.soles(), target_soles: self.target.soles(), floor: 0.0 };
        if self.source.footing() != Footing::Ground {
            let mut lifts = [0.0; FLOOR_SAMPLES];
            for (step, lift) in lifts.iter_mut().enumerate() {
                self.sample_source(self.motion.length() * (step as f32 + 0.5) / FLOOR_SAMPLES as f32)?;
                *lift = self.source_lift(&ground.source_soles);
            }
            // Not the very lowest, which in a capture is noise or a calibration frame.
            lifts.sort_by(f32::total_cmp);
            ground.floor = lifts[FLOOR_SAMPLES / 10];
        }
        Ok(Some(ground))
    }
}

fn drives(map: &BoneMap, source: &Reference, target: &Reference, fit: &Fit) -> Vec<Drive> {
    let (skeleton, alignments) = (target.skeleton(), alignments(map, source, target, fit));
    let mut drives = vec![Drive::Carried; alignments.len()];
    let [source_anchors, target_anchors] = map.anchors();
    for (from, to) in map.pairs() {
        let above = skeleton.bones()[to].parent.map_or(Quat::IDENTITY, |parent| alignments[parent]);
        let carry = Mat3A::from_quat(above.conjugate() * fit.turn) * fit.scale;
        let shift = target.parent_axes(to).inverse() * carry * source.parent_axes(from);
        // A translation means the same in both only if they hang from the same part.
        let shift = if source_anchors[from] == target_anchors[to] && shift.is_finite() { shift } else { Mat3A::ZERO };
        drives[to] = Drive::Matched { source: from, alignment: alignments[to], shift };
    }

    let Body { hips, chest, head, .. } = target.body;
    let column =
        hips.zip(head.or(chest)).and_then(|(low, high)| Some([vec![low], between(skeleton, low, high)?, vec![high]]));
    let column = column.unwrap_or_default().concat();
    let matched: Vec<_> =
        column.iter().enumerate().filter_map(|(step, &bone)| Some((step, map.source_of(bone)?))).collect();
    for (&(low, from), &(high, to)) in matched.iter().zip(matched.iter().skip(1)) {
        for (steps, &bone) in column[low..high].iter().enumerate().skip(1) {
            let weight = steps as f32 / (high - low) as f32;
            drives[bone] = Drive::Between { sources: [from, to], weight, alignment: alignments[bone] };
        }
    }
    drives
}

fn tops(map: &BoneMap) -> Vec<(usize, usize)> {
    let [_, anchors] = map.anchors();
    map.pairs().filter(|&(_, target)| anchors[target].is_none()).collect()
}

/// Carries a change of scale to other axes. That is exact when it is uniform, or the axes only trade places.
fn stretch(ratio: Vec3, axes: Quat) -> Vec3 {
    let Mat3A { x_axis, y_axis, z_axis } = Mat3A::from_quat(axes);
    let ratio = if ratio.is_finite() { ratio } else { Vec3::ONE };
    Mat3A::from_cols(x_axis * x_axis, y_axis * y_axis, z_axis * z_axis) * (ratio - ratio.x) + ratio.x
}

/// Returns how far the lowest of the joints is above where it stands.
fn lift(soles: &[(usize, f32)], up: Vec3, locate: impl Fn(usize) -> Vec3) -> f32 {
    soles.iter().map(|&(bone, height)| locate(bone).dot(up) - height).fold(f32::INFINITY, f32::min)
}

fn middle(matrices: &[Mat4], bones: &[usize]) -> Vec3 {
    bones.iter().map(|&bone| position(&matrices[bone])).sum::<Vec3>() / bones.len() as f32
}

fn locate(pose: &Pose, bone: usize) -> Vec3 {
    pose.model_matrix(bone).map_or(Vec3::ZERO, |matrix| position(&matrix))
}

/// Moves a bone to a point in model space. Under a collapsed parent it stays.
fn place(pose: &mut Pose, bone: usize, point: Vec3) -> Result<(), Error> {
    let parent = pose.skeleton().bones()[bone].parent.and_then(|parent| pose.model_matrix(parent)).unwrap_or_default();
    let Some(inverse) = Mat3A::from_mat4(parent).try_inverse() else { return Ok(()) };
    pose.set_local(bone, Transform { translation: inverse * (point - position(&parent)), ..pose.rows.local(bone) })
}
