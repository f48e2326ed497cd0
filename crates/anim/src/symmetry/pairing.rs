//! Finding each bone's and each channel's partner.
//!
//! In order: the pairs that are given, bones with roles, opposite names, the parts of the humanoid, and last the
//! children that are left, by name or by position. A bone that has a partner keeps it.

use std::collections::{HashMap, HashSet, VecDeque};

use bunraku_math::glam::DVec3;

use super::frames::Frame;
use super::names::{Evidence, Sided, side_of, without_serial};
use crate::humanoid::Body;
use crate::{Error, Role, Skeleton};

/// How many pairs like `lfemur` and `rfemur` it takes to believe in them.
const INITIAL_PAIRS: usize = 3;
/// Children without a side in their names are compared each with each, up to this many.
const MAX_CHILDREN: usize = 256;
/// Children of unlike names pair up if they miss each other's reflection by less than this share of their length.
const NEAR: f64 = 0.1;

/// Which of a list of named things are partners.
#[derive(Clone, Debug)]
pub(super) struct Pairing {
    /// `None` while undecided; the thing itself if it was put in the middle outright.
    partners: Vec<Option<usize>>,
    /// Left, then right.
    pub(super) pairs: Vec<(usize, usize)>,
    sides: Vec<Option<Sided>>,
    /// Whether some limbs were paired without the help of their names.
    is_unnamed: bool,
}

impl Pairing {
    pub(super) fn of_bones(skeleton: &Skeleton, body: &Body, given: &[(usize, usize)]) -> Result<Self, Error> {
        let bones = skeleton.bones();
        let names: Vec<&str> = bones.iter().map(|bone| bone.name.as_str()).collect();
        let mut pairing = Self::new(&names, given, Error::NoSuchBone)?;
        for (bone, own) in bones.iter().enumerate() {
            // Values are no part of the figure, and so are in no list of pairs.
            if let Role::Value(opposite) = own.role
                && pairing.are_free(bone, opposite)
            {
                let opposite = if bones[opposite].role == Role::Value(bone) { opposite } else { bone };
                (pairing.partners[bone], pairing.partners[opposite]) = (Some(opposite), Some(bone));
            }
        }
        let parts: Vec<_> = body.side(0).zip(body.side(1)).filter_map(|(left, right)| left.zip(right)).collect();
        let is_given = |bone: usize| matches!(bones[bone].role, Role::Part(_));
        for &(left, right) in parts.iter().filter(|&&(left, right)| is_given(left) && is_given(right)) {
            pairing.pair_parts(skeleton, left, right);
        }
        let mut free = Candidates::new(&names, &pairing.sides, |bone| bones[bone].parent);
        for bone in skeleton.parents_first() {
            pairing.pair_by_name(bone, bones[bone].parent.map(|parent| pairing.partner(parent)), &mut free);
        }
        // Below partners, children pair up later by their names and places.
        let is_limb = |left: usize| body.limbs().contains(&Some(left)) || body.clavicles[0] == Some(left);
        for &(left, right) in parts.iter().filter(|&&(left, _)| is_limb(left)) {
            pairing.pair_parts(skeleton, left, right);
        }
        if pairing.is_unnamed {
            for &(left, right) in &parts {
                pairing.pair_parts(skeleton, left, right);
            }
            for &(left, right) in &parts {
                for (left, right) in skeleton.ancestors(left).zip(skeleton.ancestors(right)) {
                    if skeleton.ancestors(left).count() != skeleton.ancestors(right).count() {
                        break;
                    }
                    let were_free = pairing.pair_parts(skeleton, left, right);
                    if !were_free {
                        break;
                    }
                }
            }
        }
        Ok(pairing)
    }

    pub(super) fn of_channels(skeleton: &Skeleton, bones: &Self, given: &[(usize, usize)]) -> Result<Self, Error> {
        let channels = skeleton.channels();
        let names: Vec<&str> = channels.iter().map(|channel| channel.name.as_str()).collect();
        let mut pairing = Self::new(&names, given, Error::NoSuchChannel)?;
        let mut free = Candidates::new(&names, &pairing.sides, |channel| channels[channel].bone);
        for (index, channel) in channels.iter().enumerate() {
            let owner = channel.bone.map(|bone| bones.partner(bone));
            pairing.pair_by_name(index, owner, &mut free);
            // The same morph target on the partner's mesh.
            if pairing.is_sideless(index)
                && owner != channel.bone
                && let Some(other) = free.take((Some(owner), &channel.name, true), |other| pairing.is_sideless(other))
            {
                pairing.join(index, other, true);
            }
        }
        Ok(pairing)
    }

    fn new(names: &[&str], given: &[(usize, usize)], missing: fn(usize) -> Error) -> Result<Self, Error> {
        let mut pairing = Self {
            partners: vec![None; names.len()],
            pairs: Vec::new(),
            sides: confirmed_sides(names),
            is_unnamed: false,
        };
        for &(left, right) in given {
            for index in [left, right] {
                if pairing.partners.get(index).ok_or(missing(index))?.is_some() {
                    return Err(Error::Invalid("a bone or channel is in two pairs"));
                }
            }
            pairing.join(left, right, true);
        }
        Ok(pairing)
    }

    /// Returns the thing itself if it has no partner.
    pub(super) fn partner(&self, index: usize) -> usize {
        self.partners[index].unwrap_or(index)
    }

    /// Returns the things whose names have a side, but that found no partner.
    pub(super) fn unpaired(&self) -> Vec<usize> {
        (0..self.sides.len()).filter(|&index| self.partners[index].is_none() && self.sides[index].is_some()).collect()
    }

    /// In a rig whose names tell no sides, pairs the children of a middle bone that are each other's reflections.
    pub(super) fn pair_twins(&mut self, skeleton: &Skeleton, frames: &[Frame], normal: DVec3) {
        let Some(&(left, right)) = self.pairs.first().filter(|_| self.is_unnamed) else { return };
        let leftwards = normal * normal.dot(frames[left].position - frames[right].position).signum();
        let mut is_middle = vec![true; frames.len()];
        for parent in skeleton.parents_first() {
            is_middle[parent] = self.partner(parent) == parent
                && skeleton.ancestors(parent).next().is_none_or(|above| is_middle[above]);
            if !is_middle[parent] {
                continue;
            }
            let offset = |child: usize| frames[child].position - frames[parent].position;
            let children = skeleton.children(parent).take(MAX_CHILDREN);
            for left in children.clone().filter(|&child| offset(child).dot(leftwards) > NEAR * offset(child).length()) {
                let miss = |right: usize| offset(left).reflect(normal).distance(offset(right));
                let free = children.clone().filter(|&right| self.is_sideless(left) && self.is_sideless(right));
                let nearest = free.min_by(|&a, &b| miss(a).total_cmp(&miss(b)));
                if let Some(right) = nearest.filter(|&right| miss(right) < NEAR * offset(left).length()) {
                    self.join(left, right, true);
                }
            }
        }
    }

    /// Pairs the children of partners that have no side in their names, such as the tips of fingers.
    pub(super) fn pair_children(&mut self, skeleton: &Skeleton, frames: &[Frame], normal: DVec3) {
        let name = |bone: usize| skeleton.bones()[bone].name.as_str();
        let letters = |bone: usize| name(bone).chars().filter(|letter| !letter.is_ascii_digit());
        // The list grows as children become pairs themselves.
        let mut next = 0;
        while let Some(&(left, right)) = self.pairs.get(next) {
            next += 1;
            let children = |parent: usize| {
                let free = skeleton.children(parent).filter(|&child| self.is_sideless(child)).take(MAX_CHILDREN);
                free.map(move |child| (child, frames[child].position - frames[parent].position))
            };
            let mut matches = Vec::new();
            for ((first, offset), (second, other)) in children(left).flat_map(|a| children(right).map(move |b| (a, b)))
            {
                let miss = offset.reflect(normal).distance(other);
                if letters(first).eq(letters(second)) || miss < NEAR * offset.length() {
                    matches.push((name(first) != name(second), miss, first, second));
                }
            }
            matches.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            for (_, _, first, second) in matches {
                if self.is_sideless(first) && self.is_sideless(second) {
                    self.join(first, second, true);
                }
            }
        }
    }

    /// Returns whether they were free to pair.
    fn pair_parts(&mut self, skeleton: &Skeleton, left: usize, right: usize) -> bool {
        let opposite = skeleton.bones()[right].name.as_str();
        let is_new = left != right && self.are_free(left, right);
        if is_new {
            self.is_unnamed |= self.sides[left].as_ref().is_none_or(|side| side.opposite != opposite);
            self.join(left, right, true);
        }
        is_new
    }

    fn are_free(&self, one: usize, other: usize) -> bool {
        self.partners[one].or(self.partners[other]).is_none()
    }

    fn is_sideless(&self, index: usize) -> bool {
        self.partners[index].is_none() && self.sides[index].is_none()
    }

    /// Where names repeat, the one under `owner` is preferred.
    fn pair_by_name(&mut self, index: usize, owner: Option<usize>, free: &mut Candidates) {
        let Some(side) = self.sides[index].as_ref().filter(|_| self.partners[index].is_none()) else { return };
        let exact = free.names.contains(side.opposite.as_str());
        let name = if exact { &side.opposite } else { without_serial(&side.opposite) };
        let mut take = |owner| free.take((owner, name, exact), |other| self.partners[other].is_none());
        if let Some(other) = take(Some(owner)).or_else(|| take(None)) {
            self.join(index, other, side.left);
        }
    }

    fn join(&mut self, first: usize, second: usize, first_is_left: bool) {
        (self.partners[first], self.partners[second]) = (Some(second), Some(first));
        if first != second {
            self.pairs.push(if first_is_left { (first, second) } else { (second, first) });
        }
    }
}

/// Returns each name's side, where the other names confirm it.
pub(super) fn confirmed_sides(names: &[&str]) -> Vec<Option<Sided>> {
    let stems: HashSet<&str> = names.iter().map(|name| without_serial(name)).collect();
    let is_confirmed =
        |side: &Sided| side.evidence == Evidence::Certain || stems.contains(without_serial(&side.opposite));
    let mut sides: Vec<_> = names.iter().map(|name| side_of(name).filter(is_confirmed)).collect();
    let initial = |side: &Sided| side.evidence == Evidence::Initial;
    if sides.iter().flatten().filter(|side| initial(side)).count() < 2 * INITIAL_PAIRS {
        for side in sides.iter_mut() {
            side.take_if(|side| initial(side));
        }
    }
    sides
}

/// The owner (`None` for any), the name, and whether that is whole or lacks its serial number.
type Address<Name> = (Option<Option<usize>>, Name, bool);

/// The bones or channels by their addresses, each queue in the order of their indices.
struct Candidates<'a> {
    names: HashSet<&'a str>,
    queues: HashMap<Address<String>, VecDeque<usize>>,
}

impl<'a> Candidates<'a> {
    fn new(names: &[&'a str], sides: &[Option<Sided>], owner: impl Fn(usize) -> Option<usize>) -> Self {
        let mut candidates = Self { names: names.iter().copied().collect(), queues: HashMap::new() };
        for (index, &name) in names.iter().enumerate() {
            // What has an exact opposite is kept for it.
            let exact = sides[index].as_ref().is_none_or(|side| candidates.names.contains(side.opposite.as_str()));
            let name = if exact { name } else { without_serial(name) };
            for owner in [Some(owner(index)), None] {
                candidates.queues.entry((owner, name.to_owned(), exact)).or_default().push_back(index);
            }
        }
        candidates
    }

    fn take(&mut self, (owner, name, exact): Address<&str>, is_free: impl Fn(usize) -> bool) -> Option<usize> {
        let queue = self.queues.get_mut(&(owner, name.to_owned(), exact))?;
        while let Some(index) = queue.pop_front() {
            if is_free(index) {
                return Some(index);
            }
        }
        None
    }
}
