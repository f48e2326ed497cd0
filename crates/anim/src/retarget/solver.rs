//! The target's pose at one time, or a part of it.
//!
//! A bone's *turn* is the rotation in model space that takes it from the reference pose to where it is. With `A` the
//! fit between the two model spaces and `K` a bone's alignment, `turn(target) = A * turn(source) * A^-1 * K`.

use std::collections::BTreeSet;

use bunraku_math::glam::{Mat3A, Mat4, Quat, Vec3};

use super::drive::{Drive, driven_above, drives, tops};
use super::facing::Fit;
use super::reference::{Footing, Reference};
use super::scope::{Scope, ranks};
use super::{BoneMap, RetargetOptions};
use crate::humanoid::{Body, lineage};
use crate::pose::position;
use crate::{Error, Matrices, Motion, Pose, Skeleton, Transform};

/// How many times a motion is sampled to find its floor.
const FLOOR_SAMPLES: usize = 200;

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
    /// By target bone: the nearest above it that is not carried.
    driven_above: Vec<Option<usize>>,
    /// By target bone: the source of a pair with none above it. Those are placed in model space, so that no travel is
    /// lost.
    tops: Vec<Option<usize>>,
    travelling_root: Option<usize>,
    ground: Option<Ground>,
    source_pose: Pose,
    source_matrices: Matrices,
    source_turns: Vec<Quat>,
    source_ranks: Vec<usize>,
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
        let drives = drives(map, &source, &target, &fit);
        let mut solver = Self {
            driven_above: driven_above(map.target(), &drives),
            drives,
            tops: tops(map),
            travelling_root,
            ground: None,
            source_pose: source.pose.clone(),
            source_matrices: source.matrices.clone(),
            source_turns: source.frames.clone(),
            source_ranks: ranks(map.source()),
            motion,
            source,
            target,
            fit,
        };
        solver.ground = solver.find_ground();
        Ok(solver)
    }

    pub(super) fn target(&self) -> &Reference {
        &self.target
    }

    /// Writes the scope's target bones into `pose`. Only those that the scope was made for are sure to be right.
    pub(super) fn solve(&mut self, time: f32, scope: &Scope, pose: &mut Pose) -> Result<(), Error> {
        self.sample_source(time, scope.source.iter().copied());
        for &bone in &scope.target {
            pose.set_local(bone, self.turned(bone))?;
        }
        for &bone in &scope.target {
            if let Some(source) = self.tops[bone] {
                place(pose, bone, self.target.position(bone) + self.travel(&[source]))?;
            }
        }
        match self.target.body.hips {
            Some(hips) if scope.places_body => self.place_hips(pose, hips),
            _ => Ok(()),
        }
    }

    /// Returns the bones that a target bone's local transform depends on, in any order.
    pub(super) fn scope_of(&self, bone: usize) -> Scope {
        let (source, target) = (self.source.skeleton(), self.target.skeleton());
        let is_loose_foot =
            |leg: &[Option<usize>; 4]| leg[2] == Some(bone) && leg[1].is_some_and(|shin| !self.hangs_from(bone, shin));
        let is_in_body = [self.target.body.hips, self.travelling_root].contains(&Some(bone));
        let places_body = is_in_body || self.target.body.legs.iter().any(is_loose_foot);
        if !places_body && self.tops[bone].is_none() {
            return Scope { source: self.sources_of_turn(bone), target: vec![bone], places_body };
        }

        // A bone that is placed in model space depends on all above it, and the body on its legs too.
        let body = |rig: &Reference| {
            let parts = rig.body.legs.as_flattened().iter().chain([&rig.body.hips]).flatten().copied();
            parts.chain(rig.soles().into_iter().map(|sole| sole.0)).collect::<Vec<usize>>()
        };
        let (mut sources, mut targets) =
            if places_body { (body(&self.source), body(&self.target)) } else { Default::default() };
        targets.extend([Some(bone), self.travelling_root.filter(|_| places_body)].into_iter().flatten());
        let targets = with_ancestors(target, targets);
        sources.extend(targets.iter().flat_map(|&bone| self.drives[bone].sources()));
        Scope { source: with_ancestors(source, sources), target: targets, places_body }
    }

    /// A bone turns against the driven one above it, so the turn that their sources share cancels out.
    fn sources_of_turn(&self, bone: usize) -> Vec<usize> {
        let (skeleton, mut found) = (self.source.skeleton(), self.drives[bone].sources());
        let Some(above) = self.driven_above[bone].filter(|_| !found.is_empty()) else {
            return with_ancestors(skeleton, found);
        };
        // Climb from the deepest until all meet, in a bone or above the roots.
        let mut climbers: Vec<Option<usize>> =
            found.iter().copied().chain(self.drives[above].sources()).map(Some).collect();
        loop {
            climbers.sort_unstable_by_key(|climber| climber.map(|bone| self.source_ranks[bone]));
            climbers.dedup();
            let [_, .., Some(deepest)] = climbers[..] else { return found };
            found.push(deepest);
            climbers.pop();
            climbers.push(skeleton.bones()[deepest].parent);
        }
    }

    /// The bones must come parents first.
    fn sample_source(&mut self, time: f32, bones: impl Iterator<Item = usize>) {
        for bone in bones {
            let (local, parent) = (self.motion.sample_local(time, bone), self.source.skeleton().bones()[bone].parent);
            self.source_pose.rows.set_local(bone, local);
            self.source_matrices[bone] =
                parent.map_or(local.to_mat4(), |parent| self.source_matrices[parent] * local.to_mat4());

            let frame = self.source.parent_frame(bone);
            let change = local.rotation * self.source.pose.rows.rotation(bone).conjugate();
            let above = parent.map_or(Quat::IDENTITY, |parent| self.source_turns[parent]);
            self.source_turns[bone] = (above * frame * change * frame.conjugate()).normalize();
        }
    }

    fn target_turn(&self, bone: usize) -> Quat {
        let (turn, alignment) = match self.drives[bone] {
            Drive::Carried => return self.turn_above(bone),
            Drive::Matched { source, alignment, .. } => (self.source_turns[source], alignment),
            Drive::Between { sources: [from, to], weight, alignment } => {
                (self.source_turns[from].slerp(self.source_turns[to], weight), alignment)
            }
        };
        self.fit.turn * turn * self.fit.turn.conjugate() * alignment
    }

    fn turn_above(&self, bone: usize) -> Quat {
        self.driven_above[bone].map_or(Quat::IDENTITY, |above| self.target_turn(above))
    }

    /// Returns a target bone's local transform, before it is placed.
    fn turned(&self, bone: usize) -> Transform {
        let mut local = self.target.pose.rows.local(bone);
        match self.drives[bone] {
            Drive::Carried => return local,
            Drive::Between { .. } => {}
            Drive::Matched { source, alignment, shift } => {
                let (now, before) = (self.source_pose.rows.local(source), self.source.pose.rows.local(source));
                let axes =
                    (alignment * self.target.frames[bone]).conjugate() * self.fit.turn * self.source.frames[source];
                local.translation += shift * (now.translation - before.translation);
                local.scale *= stretch(now.scale / before.scale, axes);
            }
        }
        let frame = self.target.parent_frame(bone);
        let turn = self.turn_above(bone).conjugate() * self.target_turn(bone);
        Transform { rotation: frame.conjugate() * turn * frame * local.rotation, ..local }
    }

    fn hangs_from(&self, bone: usize, above: usize) -> bool {
        lineage(self.target.skeleton(), bone).any(|other| other == above)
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
            if !self.hangs_from(foot, shin) {
                let length = self.source.position(source_foot) - self.source.position(source_shin);
                let ankle = position(&self.source_matrices[source_shin]) + self.source_turns[source_shin] * length;
                let gap = self.fit.turn * (position(&self.source_matrices[source_foot]) - ankle) * self.fit.scale;
                let length = self.target.position(foot) - self.target.position(shin);
                place(pose, foot, locate(pose, shin) + self.target_turn(shin) * length + gap)?;
            }
        }
        Ok(())
    }

    fn source_lift(&self, soles: &[(usize, f32)]) -> f32 {
        lift(soles, self.source.up, |bone| position(&self.source_matrices[bone]))
    }

    /// A source that does not stand on the ground for reference is taken to touch it at times in the motion.
    fn find_ground(&mut self) -> Option<Ground> {
        let hangs = |rig: &Reference| rig.footing() == Footing::Hanging;
        let already_right = self.fit.same_shape && hangs(&self.source) == hangs(&self.target);
        if already_right || self.source.leg_length().and(self.target.leg_length()).is_none() {
            return None;
        }
        let mut ground = Ground { source_soles: self.source.soles(), target_soles: self.target.soles(), floor: 0.0 };
        if self.source.footing() != Footing::Ground {
            let mut lifts = [0.0; FLOOR_SAMPLES];
            for (step, lift) in lifts.iter_mut().enumerate() {
                let time = self.motion.length() * (step as f32 + 0.5) / FLOOR_SAMPLES as f32;
                self.sample_source(time, self.motion.skeleton().parents_first());
                *lift = self.source_lift(&ground.source_soles);
            }
            // Not the very lowest, which in a capture is noise or a calibration frame.
            lifts.sort_by(f32::total_cmp);
            ground.floor = lifts[FLOOR_SAMPLES / 10];
        }
        Some(ground)
    }
}

fn with_ancestors(skeleton: &Skeleton, bones: Vec<usize>) -> Vec<usize> {
    let mut found = BTreeSet::new();
    for bone in bones {
        for bone in lineage(skeleton, bone) {
            if !found.insert(bone) {
                break;
            }
        }
    }
    found.into_iter().collect()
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
