//! Each bone's logical parent, or *carrier*: what it moves with in the body, which the file's tree may not say.
//!
//! A *loose* part hangs from a root or a control, and is carried by the part before it. A *follower* is no part, but
//! stands for one from elsewhere in the tree: an IK target, or a bone of a second chain in the same place.

use super::body::Body;
use super::labels::{Kind, Word};
use super::rig::Rig;
use super::tree::hangs_from;

// In lengths of the leg.
const SAME_PLACE: f32 = 0.01;
/// A bone that is named as a hand's or a foot's IK target may lie this far from it.
const TARGET_REACH: f32 = 0.25;

#[derive(Clone, Debug)]
pub(crate) struct Hierarchy {
    /// The bone that carries each bone: its parent, unless it is loose or a follower.
    pub(crate) carriers: Vec<Option<usize>>,
    /// Every bone, each after its carrier.
    pub(crate) order: Vec<usize>,
    pub(crate) is_follower: Vec<bool>,
}

impl Hierarchy {
    pub(crate) fn new(rig: &Rig<'_>, body: &Body) -> Self {
        let parents: Vec<_> = rig.skeleton.bones().iter().map(|bone| bone.parent).collect();
        let mut carriers = parents.clone();
        for (above, bone) in links(body) {
            if !hangs_from(rig.skeleton, bone, above) && !hangs_from(rig.skeleton, above, bone) {
                carriers[bone] = Some(above);
            }
        }
        // Parts that were given outright may contradict the tree.
        if in_order(&carriers).len() < carriers.len() {
            carriers = parents;
        }
        let is_loose = carriers.iter().zip(rig.skeleton.bones()).any(|(carrier, bone)| *carrier != bone.parent);
        let mut is_follower = vec![false; carriers.len()];
        for (follower, leader) in followers(rig, body, &carriers) {
            carriers[follower] = Some(leader);
            is_follower[follower] = true;
        }
        let mut hierarchy = Self { order: in_order(&carriers), carriers, is_follower };
        if is_loose {
            hierarchy.attach_skinned_bones(rig, body);
        }
        hierarchy
    }

    /// Gives the bones that move the mesh from outside the body, such as a face's, to the parts that they lie in.
    fn attach_skinned_bones(&mut self, rig: &Rig<'_>, body: &Body) {
        let Some(hips) = body.hips else { return };
        let (mut is_carried, mut is_above) = (self.branch(hips), vec![false; self.carriers.len()]);
        for bone in self.lineage(hips) {
            is_above[bone] = true;
        }
        for bone in std::mem::take(&mut self.order) {
            is_carried[bone] |= self.carriers[bone].is_some_and(|carrier| is_carried[carrier]);
            if is_carried[bone] || is_above[bone] || rig.deform_rank(bone) == 0 {
                continue;
            }
            let Some(part) = rig.part_containing(body, bone) else { continue };
            if is_carried[part] && self.lineage(part).all(|other| other != bone) {
                self.carriers[bone] = Some(part);
                is_carried[bone] = true;
            }
        }
        self.order = in_order(&self.carriers);
    }

    /// Returns a bone and those that carry it.
    pub(crate) fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.carriers[bone])
    }

    /// Returns for each bone whether it is `top`, or is carried by it.
    pub(crate) fn branch(&self, top: usize) -> Vec<bool> {
        let mut is_in = vec![false; self.carriers.len()];
        for &bone in &self.order {
            is_in[bone] = bone == top || self.carriers[bone].is_some_and(|carrier| is_in[carrier]);
        }
        is_in
    }
}

/// Returns each part after the part before it.
fn links(body: &Body) -> Vec<(usize, usize)> {
    let mut chains = vec![body.column()];
    for side in [0, 1] {
        let arm = [body.chest, body.clavicles[side]].into_iter().chain(body.arms[side]);
        chains.push(arm.flatten().collect());
        chains.push([body.pelvis.or(body.hips)].into_iter().chain(body.legs[side]).flatten().collect());
        for finger in body.fingers[side] {
            chains.push([body.arms[side][2].or(body.arms[side][1])].into_iter().chain(finger).flatten().collect());
        }
    }
    chains.iter().flat_map(|chain| chain.windows(2).map(|pair| (pair[0], pair[1]))).collect()
}

/// Returns the bones, each after its carrier. Those in a cycle, or below one, are left out.
fn in_order(carriers: &[Option<usize>]) -> Vec<usize> {
    let (mut carried, mut order) = (vec![Vec::new(); carriers.len()], Vec::new());
    for (bone, carrier) in carriers.iter().enumerate() {
        match *carrier {
            Some(carrier) => carried[carrier].push(bone),
            None => order.push(bone),
        }
    }
    let mut next = 0;
    while let Some(&bone) = order.get(next) {
        order.append(&mut carried[bone]);
        next += 1;
    }
    order
}

/// Returns each follower with the part that it stands for.
fn followers(rig: &Rig<'_>, body: &Body, carriers: &[Option<usize>]) -> Vec<(usize, usize)> {
    let [Some(thigh), Some(shin), ..] = body.legs[0] else { return Vec::new() };
    let leg = 2.0 * rig.distance(thigh, shin);
    let mut column = body.column();
    column.truncate(super::rig::MAX_CANDIDATES);

    // Each bone's limb, by the limb's first bone. What carries a part is in the body, and follows nothing.
    let (mut limbs, mut is_in_body) = (vec![None; carriers.len()], vec![false; carriers.len()]);
    for bone in in_order(carriers) {
        let starts_limb = body.limbs().contains(&Some(bone));
        limbs[bone] = if starts_limb { Some(bone) } else { carriers[bone].and_then(|carrier| limbs[carrier]) };
    }
    for part in body.parts().flatten().chain(body.column()) {
        for bone in std::iter::successors(Some(part), |&bone| carriers[bone]) {
            if is_in_body[bone] {
                break;
            }
            is_in_body[bone] = true;
        }
    }
    let mut is_below_hips = vec![false; carriers.len()];
    for bone in in_order(carriers) {
        is_below_hips[bone] = Some(bone) == body.hips || carriers[bone].is_some_and(|carrier| is_below_hips[carrier]);
    }

    let ends = [0, 1].map(|side| [(body.arms[side][2], Word::Hand, side), (body.legs[side][2], Word::Foot, side)]);
    let sided: Vec<usize> = body.side(0).chain(body.side(1)).flatten().collect();
    let leader = |bone: usize| {
        let label = &rig.labels[bone];
        let lies_on = |part: usize| rig.distance(bone, part) < SAME_PLACE * leg;
        let is_elsewhere = |part: usize| limbs[bone].is_none() || limbs[bone] != limbs[part];
        let is_twin = |&part: &usize| {
            let same_name =
                label.word.is_some() && (label.word, label.side) == (rig.labels[part].word, rig.labels[part].side);
            same_name && lies_on(part) && is_elsewhere(part) && (label.kind == Kind::Plain || !is_below_hips[bone])
        };
        let end = ends.as_flattened().iter().find_map(|&(part, word, side)| {
            let part = part.filter(|&part| is_elsewhere(part))?;
            let is_named = (label.kind, label.word, label.side) == (Kind::Target, Some(word), Some(side));
            (lies_on(part) || (is_named && rig.distance(bone, part) < TARGET_REACH * leg)).then_some(part)
        });
        let trunk = || column.iter().copied().find(|&part| label.is_trunk() && !is_below_hips[bone] && lies_on(part));
        sided.iter().copied().find(is_twin).or(end).or_else(trunk)
    };
    let others = rig.skeleton.parents_first().filter(|&bone| !is_in_body[bone]);
    others.filter_map(|bone| Some((bone, leader(bone)?))).collect()
}
