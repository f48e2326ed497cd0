//! The target's pose at one time, or a part of it.
//!
//! A bone's *turn* is the rotation in model space that takes it from the reference pose to where it is. With `A` the
//! fit between the two model spaces and `K` a bone's alignment, `turn(target) = A * turn(source) * A^-1 * K`.

use std::collections::BTreeSet;

use bunraku_math::glam::{Mat3A, Quat, Vec3};

use super::drive::{Drive, Drives};
use super::facing::Fit;
use super::figures::Figures;
use super::placing::Placer;
use super::planting::{Frame, LegFrame, Planting};
use super::reference::Reference;
use super::scope::{Scope, ranks};
use super::source::Source;
use super::{BoneMap, RetargetOptions};
use crate::humanoid::Hierarchy;
use crate::{Error, Motion, Pose, Transform};

pub(super) struct Solver<'a> {
    figures: &'a Figures,
    fit: &'a Fit,
    source: Source<'a>,
    source_ranks: Vec<usize>,
    drives: Drives,
    placer: Placer<'a>,
    planting: Option<Planting>,
    /// By target bone: what planting adds to its alignment just now.
    corrections: Vec<Quat>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        map: &BoneMap,
        motion: &'a Motion,
        figures: &'a Figures,
        fit: &'a Fit,
        options: &RetargetOptions,
    ) -> Result<Self, Error> {
        let (mut source, drives) = (Source::new(motion, &figures.source), Drives::new(map, motion, figures, fit));
        let placer = Placer::new(figures, fit, &drives, &mut source, options.travel_on_root);
        let (source_ranks, corrections) = (ranks(map.source().parents_first()), vec![Quat::IDENTITY; drives.of.len()]);
        let mut solver = Self { figures, fit, source, source_ranks, drives, placer, planting: None, corrections };
        if options.plant_feet {
            solver.planting = Some(solver.plant()?);
        }
        Ok(solver)
    }

    pub(super) fn target(&self) -> &Reference {
        &self.figures.target
    }

    pub(super) fn hierarchy(&self) -> &Hierarchy {
        &self.figures.hierarchy
    }

    /// Writes the scope's target bones into `pose`. Only those that the scope was made for are sure to be right.
    pub(super) fn solve(&mut self, time: f32, scope: &Scope, pose: &mut Pose) -> Result<(), Error> {
        self.source.sample(time, scope.source.iter().copied());
        let rise = self.planting.as_ref().and_then(|planting| planting.sample(time, &mut self.corrections));
        for &bone in &scope.target {
            pose.set_local(bone, self.turned(bone))?;
        }
        self.placer.place(&self.source, scope, rise, pose)
    }

    /// Returns the bones that a target bone's local transform depends on, in any order.
    pub(super) fn scope_of(&self, bone: usize) -> Scope {
        // Planting turns the legs wherever the body has keys.
        let is_planted = self.planting.as_ref().is_some_and(|planting| planting.turns(bone));
        if self.placer.places(bone) || is_planted {
            self.scope_in_model(vec![bone])
        } else {
            Scope { source: self.sources_of_turn(bone), target: vec![bone], ..Scope::default() }
        }
    }

    /// A bone's place in model space depends on all above it, and the body's on its legs too.
    fn scope_in_model(&self, bones: Vec<usize>) -> Scope {
        let Figures { source, target, hierarchy, .. } = self.figures;
        let above = |bone: usize| [target.skeleton().bones()[bone].parent, hierarchy.carriers[bone]];
        let body = |rig: &Reference| -> Vec<usize> {
            let parts = rig.body.legs.as_flattened().iter().chain([&rig.body.hips]).flatten().copied();
            parts.chain(rig.soles().concat().into_iter().map(|sole| sole.0)).collect()
        };
        let (mut sources, mut targets) = (Vec::new(), with_all_above(bones, above));
        let places_body = targets.iter().any(|&bone| self.placer.needs_body(bone));
        if places_body {
            (sources, targets) = (body(source), with_all_above([targets, body(target)].concat(), above));
        }
        sources.extend(targets.iter().flat_map(|&bone| self.drives.sources(bone)));
        Scope { source: self.with_source_ancestors(sources), located: targets.clone(), target: targets, places_body }
    }

    /// A bone turns against the driven one above it, so the turn that their sources share cancels out.
    fn sources_of_turn(&self, bone: usize) -> Vec<usize> {
        let mut found = self.drives.sources(bone);
        if found.is_empty() {
            return found;
        }
        let above = self.drives.above[bone].map_or(Vec::new(), |above| self.drives.sources(above));
        if above.is_empty() {
            return self.with_source_ancestors(found);
        }
        // Walk up to their common ancestor, or past the roots, always from the deepest.
        let mut climbers: Vec<Option<usize>> = found.iter().copied().chain(above).map(Some).collect();
        loop {
            climbers.sort_unstable_by_key(|climber| climber.map(|bone| self.source_ranks[bone]));
            climbers.dedup();
            let [_, .., Some(deepest)] = climbers[..] else { return found };
            found.push(deepest);
            climbers.pop();
            climbers.push(self.figures.source.skeleton().bones()[deepest].parent);
        }
    }

    fn with_source_ancestors(&self, bones: Vec<usize>) -> Vec<usize> {
        with_all_above(bones, |bone| [self.figures.source.skeleton().bones()[bone].parent, None])
    }

    fn turn(&self, bone: Option<usize>) -> Quat {
        let Some(bone) = bone else { return Quat::IDENTITY };
        let carried = |turn: Quat, alignment: Quat| self.fit.turn * turn * self.fit.turn.conjugate() * alignment;
        match self.drives.of[bone] {
            Drive::Carried => self.turn(self.drives.above[bone]),
            Drive::Follows(leader) => self.turn(leader),
            Drive::Matched { source, alignment, .. } => {
                carried(self.source.turns[source], alignment) * self.corrections[bone]
            }
            Drive::Between { sources: [from, to], weight, alignment } => {
                carried(self.source.turns[from].slerp(self.source.turns[to], weight), alignment)
            }
            Drive::Twists { limb, twisted, base, axis, share } => {
                let against = self.turn(base).conjugate() * self.turn(Some(twisted));
                let angle = 2.0 * (against.xyz().dot(axis) * against.w.signum()).atan2(against.w.abs());
                self.turn(Some(limb)) * Quat::from_axis_angle(axis, share * angle)
            }
        }
    }

    /// Returns a target bone's local transform, before it is placed.
    fn turned(&self, bone: usize) -> Transform {
        let Figures { source: reference, target, .. } = self.figures;
        let mut local = target.pose.rows.local(bone);
        if let Drive::Carried = self.drives.of[bone] {
            return local;
        }
        if let Drive::Matched { source, alignment, shift } = self.drives.of[bone] {
            let (now, before) = (self.source.pose.rows.local(source), reference.pose.rows.local(source));
            let axes = (alignment * target.frames[bone]).conjugate() * self.fit.turn * reference.frames[source];
            local.translation += shift * (now.translation - before.translation);
            local.scale *= stretch(now.scale / before.scale, axes);
        }
        let frame = target.parent_frame(bone);
        let turn = self.turn(self.drives.above[bone]).conjugate() * self.turn(Some(bone));
        Transform { rotation: frame.conjugate() * turn * frame * local.rotation, ..local }
    }

    /// Runs through the motion as it is without planting, and works out what keeps the feet still.
    fn plant(&mut self) -> Result<Planting, Error> {
        let Figures { source, target, hierarchy, .. } = self.figures;
        let legs = |rig: &Reference| {
            let [left, right] =
                rig.body.legs.map(|[thigh, shin, foot, toe]| Some([thigh?, shin?, foot?, toe.or(foot)?]));
            Some((rig.body.hips?, [left?, right?], rig.left()?))
        };
        let Some(((source_hips, source_legs, _), (_, target_legs, left))) = legs(source).zip(legs(target)) else {
            return Err(Error::Invalid("feet cannot be planted unless the hips and both legs are matched"));
        };
        // Each matched bone of a leg is corrected as the thigh, the shin or the foot that carries it is.
        let mut joints = vec![None; self.drives.of.len()];
        for &bone in &hierarchy.order {
            let own =
                (0..6).map(|index| (index / 3, index % 3)).find(|&(side, joint)| target_legs[side][joint] == bone);
            joints[bone] = own.or_else(|| joints[hierarchy.carriers[bone]?]);
        }
        let corrected: Vec<usize> =
            (0..joints.len()).filter(|&bone| joints[bone].and(self.drives.matched_source(bone)).is_some()).collect();

        let mut scope = self.scope_in_model(corrected.clone());
        scope.sort(
            &self.source_ranks,
            &ranks(target.skeleton().parents_first()),
            &ranks(hierarchy.order.iter().copied()),
        );
        let (motion, mut pose, mut frames) = (self.source.motion, target.pose.clone(), Vec::new());
        for time in Planting::times(motion.length(), scope.source.len() + scope.target.len())? {
            self.solve(time, &scope, &mut pose)?;
            let leg = |side: usize| LegFrame {
                source: source_legs[side].map(|bone| self.source.position(bone)),
                target: target_legs[side].map(|bone| self.placer.position(bone)),
                hinge: self.turn(Some(target_legs[side][0])) * left,
                shortfall: self.placer.lift_shortfall(&self.source, &[side]),
            };
            let turns = corrected.iter().map(|&bone| self.turn(Some(bone))).collect();
            frames.push(Frame {
                source_hips: self.source.position(source_hips),
                rise: self.placer.rise,
                legs: [0, 1].map(leg),
                turns,
            });
        }
        Ok(Planting::new(frames, corrected, joints, motion, self.figures, self.fit))
    }
}

fn with_all_above(mut waiting: Vec<usize>, above: impl Fn(usize) -> [Option<usize>; 2]) -> Vec<usize> {
    let mut found = BTreeSet::new();
    while let Some(bone) = waiting.pop() {
        if found.insert(bone) {
            waiting.extend(above(bone).into_iter().flatten());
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
