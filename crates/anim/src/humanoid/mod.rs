//! Finds which bone is which part of a humanoid.
//!
//! The limbs come first: as the file says, by their names, or else by their shape. The trunk is found from where the
//! limbs meet, and the fingers from the hands.

mod body;
mod chains;
mod fingers;
mod hierarchy;
mod labels;
mod limbs;
mod rig;
mod shape;
mod steps;
mod tree;
mod trunk;
mod twist;
mod volume;

pub(crate) use body::{Body, SAME_DIRECTION, line};
use bunraku_math::glam::Vec3;
pub(crate) use hierarchy::Hierarchy;
use labels::Word;
pub(crate) use rig::Rig;
pub(crate) use steps::{Moment, Steps, quantile};
pub(crate) use tree::{between, descendants, hangs_from, lineage};
pub(crate) use twist::Twist;

use crate::{Error, Mask, Part, Pose, Role, Skeleton};

/// Left and right bones whose lengths differ by more than this share are hardly the same part.
const UNEVEN_LIMBS: f32 = 0.25;

/// Which bone of a skeleton is which part of a humanoid.
///
/// Retargeting, mirroring, footfalls and graphs all find parts this way. The evidence is each bone's [`Role`], its
/// name, its place in the tree, and where its joint lies. To correct the result, give a bone [`Role::Part`]. The
/// spine and the neck cannot be given: they are what lies between the hips, the chest and the head.
///
/// ```
/// use bunraku_anim::{Bone, Humanoid, Part, Side, Skeleton, Transform, glam::Vec3};
///
/// let bone = |name, parent| Bone::new(name, parent, Transform::from_translation(Vec3::NEG_Y));
/// let skeleton = Skeleton::new([bone("pelvis", None), bone("thigh_l", Some(0)), bone("calf_l", Some(1))])?;
/// assert_eq!(Humanoid::new(&skeleton).bone(Part::Shin(Side::Left)), Some(2));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "Avatar", alias = "SkeletonProfile")]
pub struct Humanoid {
    skeleton: Skeleton,
    pub(crate) body: Body,
    /// Whether any limb was found by its shape alone.
    pub(crate) is_shaped: bool,
    /// Bones that are named as a foot and a head, which show the way up in a figure without whole limbs.
    ends: [Option<usize>; 2],
    warnings: Vec<String>,
}

impl Humanoid {
    /// Finds the parts. A skeleton that is no humanoid has few or none.
    pub fn new(skeleton: &Skeleton) -> Self {
        Self::of(&Rig::new(skeleton))
    }

    pub(crate) fn of(rig: &Rig<'_>) -> Self {
        let (mut body, mut sides) = rig.named_limbs();
        let mut warnings = Vec::new();
        if apply_roles(rig, &mut body) {
            sides = [0, 1];
        } else if sides != [0, 1] {
            warnings.push("the bones that are named left lie on the right, and were taken by where they lie".into());
        }
        let mut is_shaped = false;
        if body.limbs().contains(&None)
            && let Some((shaped, has_front)) = rig.shaped_limbs()
        {
            is_shaped = apply_shaped_limbs(rig, shaped, has_front, &mut body, &mut warnings);
        }

        rig.find_trunk(&mut body);
        if is_shaped && body.head.is_none() {
            body.head = rig.shaped_head(&body);
            rig.find_trunk(&mut body);
        }
        for side in [0, 1] {
            let [Some(upper_arm), Some(forearm), hand] = body.arms[side] else { continue };
            body.clavicles[side] = body.clavicles[side].or_else(|| rig.clavicle(upper_arm, sides[side]));
            body.fingers[side] = rig.fingers(hand.unwrap_or(forearm), rig.distance(upper_arm, forearm), sides[side]);
        }
        apply_roles(rig, &mut body);
        warnings.extend(faults(rig, &body));
        let ends = [Word::Foot, Word::Head].map(|word| rig.labels.iter().position(|label| label.word == Some(word)));
        Self { skeleton: rig.skeleton.clone(), body, is_shaped, ends, warnings }
    }

    /// Returns the skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns the bone of a part, if it was found.
    pub fn bone(&self, part: Part) -> Option<usize> {
        self.body.bone(part)
    }

    /// Returns the parts that were found with their bones: the trunk, the limbs, then the fingers.
    pub fn parts(&self) -> impl Iterator<Item = (Part, usize)> + Clone + '_ {
        Part::all().filter_map(|part| Some((part, self.bone(part)?)))
    }

    /// Returns the reasons to check the parts by eye, as sentences to show.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns the direction from the feet to the head in a pose, or `None` if nothing shows it, or if the pose
    /// is of another skeleton.
    pub fn up(&self, pose: &Pose) -> Option<Vec3> {
        if !self.skeleton.matches(pose.skeleton()) {
            return None;
        }
        let matrices = pose.to_model_matrices();
        self.body.up(&matrices).or_else(|| line(&matrices, self.ends[0], self.ends[1])?.try_normalize())
    }

    /// Returns a mask with weight 1 on a part and all that it carries, such as the upper body from [`Part::Spine`].
    /// That includes arms and IK targets that hang from elsewhere in the tree.
    ///
    /// # Errors
    ///
    /// If the part was not found.
    pub fn mask(&self, part: Part) -> Result<Mask, Error> {
        let mut mask = Mask::empty(&self.skeleton);
        for bone in self.branch(self.need(part)?) {
            mask.set_bone(bone, 1.0)?;
        }
        Ok(mask)
    }

    /// Returns a bone and all that it carries.
    pub(crate) fn branch(&self, top: usize) -> Vec<usize> {
        let is_in = Hierarchy::new(&Rig::new(&self.skeleton), &self.body).branch(top);
        (0..is_in.len()).filter(|&bone| is_in[bone]).collect()
    }

    pub(crate) fn need(&self, part: Part) -> Result<usize, Error> {
        self.bone(part).ok_or_else(|| Error::NoSuchName { kind: "humanoid part", name: part.to_string() })
    }
}

/// Puts in the parts that bones say they are. Returns whether any did.
fn apply_roles(rig: &Rig<'_>, body: &mut Body) -> bool {
    let role = |bone: usize| rig.skeleton.bones()[bone].role;
    // A bone that says it is one part is no other, though any may also be the chest.
    for part in Part::all() {
        if let Some(slot) = body.slot(part) {
            slot.take_if(|bone| matches!(role(*bone), Role::Part(given) if given != part && part != Part::Chest));
        }
    }
    let mut any = false;
    for bone in 0..rig.skeleton.bones().len() {
        if let Role::Part(part) = role(bone)
            && let Some(slot) = body.slot(part)
        {
            (*slot, any) = (Some(bone), true);
        }
    }
    any
}

/// Fills in the limbs from their shape, unless that contradicts those that are known. Returns whether it did.
fn apply_shaped_limbs(
    rig: &Rig<'_>,
    shaped: Body,
    has_front: bool,
    body: &mut Body,
    warnings: &mut Vec<String>,
) -> bool {
    let mut flipped = shaped.clone();
    flipped.arms.reverse();
    flipped.legs.reverse();
    flipped.clavicles.reverse();
    // Names in any language may still have their sides.
    let named_side = shaped.legs[0][0].and_then(|thigh| rig.labels[thigh].side);
    let ways = if !has_front && named_side == Some(1) { [flipped, shaped] } else { [shaped, flipped] };
    let agrees = |shaped: &Body| {
        body.limbs().into_iter().zip(shaped.limbs()).all(|(known, found)| known.is_none() || known == found)
    };
    let Some(shaped) = ways.into_iter().find(agrees) else { return false };
    // A creature that only looks like a figure standing on end shows it by the sides in its names.
    let is_misnamed = |(index, bone): (usize, Option<usize>)| {
        bone.and_then(|bone| rig.labels[bone].side).is_some_and(|side| side != index % 2)
    };
    if body.limbs() == [None; 4] && shaped.limbs().into_iter().enumerate().any(is_misnamed) {
        return false;
    }

    let is_guessed = !has_front && named_side.is_none() && body.limbs() == [None; 4];
    warnings.push(match is_guessed {
        true => {
            "limbs were found by their shape, which does not show the front: left and right may be exchanged".into()
        }
        false => "limbs were found by their shape, not by their names".into(),
    });
    for side in [0, 1] {
        if body.arms[side][0].is_none() {
            (body.arms[side], body.clavicles[side]) = (shaped.arms[side], shaped.clavicles[side]);
        }
        if body.legs[side][0].is_none() {
            body.legs[side] = shaped.legs[side];
        }
    }
    true
}

/// Says what is unlike a humanoid in the parts that were found.
fn faults(rig: &Rig<'_>, body: &Body) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, [left, right]) in
        [("arm", body.arms.each_ref().map(|arm| &arm[..])), ("leg", body.legs.each_ref().map(|leg| &leg[..3]))]
    {
        let lengths = |limb: &[Option<usize>]| [0, 1].map(|joint| Some(rig.distance(limb[joint]?, limb[joint + 1]?)));
        let is_uneven = |(left, right): (Option<f32>, Option<f32>)| match left.zip(right) {
            Some((left, right)) => (left - right).abs() > UNEVEN_LIMBS * left.max(right),
            None => left != right,
        };
        if left[0].is_some() != right[0].is_some() {
            faults.push(format!("only one {name} was found"));
        } else if lengths(left).into_iter().zip(lengths(right)).any(is_uneven) {
            faults.push(format!("the left and right {name}s differ in their bones or lengths"));
        }
    }
    if body.is_folded(&rig.rest) {
        faults.push("the rest pose is no pose, so the first frame of a motion has to stand for it".into());
    }
    faults
}
