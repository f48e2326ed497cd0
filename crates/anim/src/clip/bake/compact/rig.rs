//! All bones over the frames, coded from the roots down.

use bunraku_math::glam::{Mat3A, Vec3A};

use super::curve::{Choice, Coding};
use super::joint::{Coded, Joint, Number, Parent, ROTATION};
use crate::clip::bake::metric::Metric;
use crate::clip::compact::Constant;
use crate::rows::Rows;
use crate::{Pose, Transform};

/// A bone turns to bring its children back only so far as that does not harm its own shell, which counts this much.
const SHELL_WEIGHT: f32 = 2.0;
/// The share of that turn which is made. The children cannot take all of it back; real clips are smallest near this.
const CORRECTION_SHARE: f32 = 0.6;

/// Joints are in depth-first order, so that all below one follow it.
pub(super) struct Rig {
    pub(super) joints: Vec<Joint>,
    pub(super) links: Vec<Link>,
    pub(super) coded: Vec<Coded>,
    pub(super) frames: usize,
    /// How many joints have been coded so far, times the frames.
    pub(super) work: usize,
}

/// A joint's place in the tree.
pub(super) struct Link {
    bone: usize,
    pub(super) parent: Option<usize>,
    /// The first joint that is not below this one.
    end: usize,
    /// The most that it is from its parent, in model space.
    pub(super) length: f32,
}

/// A number: its joint, and its place among that joint's.
pub(super) type NumberId = (usize, usize);

impl Rig {
    pub(super) fn new(poses: &[Pose], metric: &Metric<'_>) -> Self {
        let skeleton = poses[0].skeleton();
        let (mut joints, mut links) = (Vec::<Joint>::new(), Vec::new());
        let roots = skeleton.parents_first().filter(|&bone| skeleton.bones()[bone].parent.is_none());
        let mut waiting: Vec<(usize, Option<usize>)> = roots.map(|root| (root, None)).collect();
        while let Some((bone, parent)) = waiting.pop() {
            let locals: Vec<Transform> = poses.iter().map(|pose| pose.rows.local(bone)).collect();
            let above = parent.map(|parent| &joints[parent].exact[..]);
            let joint = Joint::new(&locals, skeleton.bones()[bone].rest, above, metric.bound(bone));
            let lengths =
                above.into_iter().flatten().zip(&joint.exact).map(|(from, to)| from.w_axis.distance(to.w_axis));
            links.push(Link { bone, parent, end: joints.len() + 1, length: lengths.fold(0.0, f32::max) });
            waiting.extend(skeleton.children(bone).map(|child| (child, Some(joints.len()))));
            joints.push(joint);
        }
        for index in (0..links.len()).rev() {
            if let Some(parent) = links[index].parent {
                links[parent].end = links[parent].end.max(links[index].end);
            }
        }
        let coded = joints.iter().map(|_| Coded::default()).collect();
        let mut rig = Self { joints, links, coded, frames: poses.len(), work: 0 };
        rig.find_levers();
        rig
    }

    /// A joint's lever is the sum of the offsets to the points that it carries, over the sum of their squares, as least
    /// squares has it. Those points are its children, and what is fixed to them.
    fn find_levers(&mut self) {
        let position = |joint: &Joint| Vec3A::from_vec4(joint.exact[0].w_axis);
        let mut carriers: Vec<Option<usize>> = Vec::new();
        let mut sums = vec![(Vec3A::ZERO, 0.0); self.joints.len()];
        for (joint, link) in self.joints.iter().zip(&self.links) {
            let turns = |parent: usize| {
                self.joints[parent]
                    .numbers
                    .iter()
                    .any(|number| ROTATION.contains(&number.index) && !number.curve.is_constant())
            };
            let carrier = link.parent.and_then(|parent| if turns(parent) { Some(parent) } else { carriers[parent] });
            if let Some(carrier) = carrier {
                let offset = position(joint) - position(&self.joints[carrier]);
                sums[carrier].0 += offset;
                sums[carrier].1 += offset.length_squared();
            }
            carriers.push(carrier);
        }
        for (joint, (offsets, squares)) in self.joints.iter_mut().zip(sums) {
            let shell = joint.bound.distance / joint.bound.angle;
            let lever = Mat3A::from_mat4(joint.exact[0]).transpose()
                * offsets
                * (CORRECTION_SHARE / (squares + SHELL_WEIGHT * shell * shell));
            joint.lever = if lever.is_finite() { lever } else { Vec3A::ZERO };
        }
    }

    pub(super) fn ids(&self) -> Vec<NumberId> {
        let of_joint = |(index, joint): (usize, &Joint)| (0..joint.numbers.len()).map(move |slot| (index, slot));
        self.joints.iter().enumerate().flat_map(of_joint).collect()
    }

    pub(super) fn number(&self, (joint, slot): NumberId) -> &Number {
        &self.joints[joint].numbers[slot]
    }

    /// Codes every joint as is chosen for it, and returns the worst error.
    pub(super) fn code(&mut self) -> f32 {
        for index in 0..self.joints.len() {
            self.coded[index] = self.code_joint(index, f32::INFINITY);
        }
        self.coded.iter().map(|coded| coded.error).fold(0.0, f32::max)
    }

    /// Makes another choice for a number if no error then passes `max_error`, and returns whether it did.
    pub(super) fn try_choice(&mut self, (joint, slot): NumberId, choice: Choice, max_error: f32) -> bool {
        let before = std::mem::replace(&mut self.joints[joint].numbers[slot].choice, choice);
        let mut replaced = Vec::new();
        for index in joint..self.links[joint].end {
            let coded = self.code_joint(index, max_error);
            if coded.error > max_error || coded.matrices.len() < self.frames {
                self.joints[joint].numbers[slot].choice = before;
                for (coded, old) in self.coded[joint..].iter_mut().zip(replaced) {
                    *coded = old;
                }
                return false;
            }
            replaced.push(std::mem::replace(&mut self.coded[index], coded));
        }
        true
    }

    fn code_joint(&mut self, index: usize, limit: f32) -> Coded {
        self.work += self.frames;
        let parent =
            |parent: usize| Parent { exact: &self.joints[parent].exact, decoded: &self.coded[parent].matrices };
        self.joints[index].code(self.links[index].parent.map(parent), limit)
    }

    /// Returns the steady components of rotations that are not the rest pose's.
    pub(super) fn fixed_numbers(&self, rest: &Rows) -> Vec<Constant> {
        let fixed = |(joint, link): (&Joint, &Link)| {
            let (component, value) = joint.steady?;
            let target = rest.numbers_of(link.bone)[component];
            (value != rest.floats()[target]).then_some(Constant { target: target as u32, value })
        };
        self.joints.iter().zip(&self.links).filter_map(fixed).collect()
    }

    /// Returns each number's place in a pose, its coding and its codes.
    pub(super) fn codings<'a>(&'a self, rest: &'a Rows) -> impl Iterator<Item = (usize, Coding, &'a [u32])> {
        self.ids().into_iter().map(move |id @ (joint, slot)| {
            let target = rest.numbers_of(self.links[joint].bone)[self.number(id).index];
            (target, self.number(id).choice.coding, &self.coded[joint].codes[slot][..])
        })
    }
}
