//! The bones that spread a limb's twist along it.

use super::body::Body;
use super::labels::Kind;
use super::rig::{MAX_CANDIDATES, Rig};
use super::tree::{between, descendants, hangs_from};

/// A twist bone that starts within this share of a forearm is taken at its middle.
const AT_THE_START: f32 = 0.1;

/// A bone that turns with `limb`, and about the line to `end` by a share of how `twisted` twists against its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Twist {
    pub(crate) bone: usize,
    pub(crate) limb: usize,
    pub(crate) end: usize,
    /// `end`, or `limb` itself, whose twist is then undone towards the shoulder or the hip.
    pub(crate) twisted: usize,
    pub(crate) share: f32,
}

impl Rig<'_> {
    pub(crate) fn twists(&self, body: &Body) -> Vec<Twist> {
        let mut twists = Vec::new();
        for limb in [0, 1].into_iter().flat_map(|side| [&body.arms[side][..], &body.legs[side][..3]]) {
            for (joint, pair) in limb.windows(2).enumerate() {
                if let [Some(limb), Some(end)] = *pair {
                    self.add_twists(limb, end, joint == 0, &mut twists);
                }
            }
        }
        twists.retain(|twist| twist.share.is_finite());
        twists
    }

    fn add_twists(&self, limb: usize, end: usize, is_upper: bool, twists: &mut Vec<Twist>) {
        let line = self.joint(end) - self.joint(limb);
        let along =
            |bone: usize| ((self.joint(bone) - self.joint(limb)).dot(line) / line.length_squared()).clamp(0.0, 1.0);
        let is_named = |bone: usize| self.labels[bone].kind == Kind::Twist;
        let in_line = between(self.skeleton, limb, end).unwrap_or_default();
        let near = descendants(self.skeleton, limb).take(MAX_CANDIDATES * MAX_CANDIDATES);
        for bone in near.filter(|&bone| !hangs_from(self.skeleton, bone, end)) {
            let (twisted, share) =
                if in_line.contains(&bone) && (is_named(bone) || self.labels[bone].word == self.labels[limb].word) {
                    (end, along(bone))
                } else if !is_named(bone) {
                    continue;
                } else if is_upper {
                    (limb, along(bone) - 1.0)
                } else if along(bone) < AT_THE_START {
                    (end, self.skeleton.children(bone).next().map_or(1.0, along) / 2.0)
                } else {
                    (end, along(bone))
                };
            twists.push(Twist { bone, limb, end, twisted, share });
        }
    }
}
