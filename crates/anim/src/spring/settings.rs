//! What swings, how, and what it bumps into.

use bunraku_math::glam::Vec3;

use crate::ik::{check_chain, check_point};
use crate::{Error, Skeleton};

/// How one joint swings. Its *tail* is the next joint of its chain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Spring {
    /// The pull back to the pose, as the square of the angular frequency: at 40 it swings once a second, at 160 twice.
    pub stiffness: f32,
    /// The rate, a second, at which the tail loses speed against its own joint. Twice the root of the stiffness stops
    /// it without a swing.
    pub damping: f32,
    /// The rate at which the tail loses speed against the air. This makes it trail behind a runner, and catch the wind.
    pub drag: f32,
    /// An acceleration in the world, in its units a second squared.
    pub gravity: Vec3,
    /// The size of the tail against colliders, in the units of model space.
    pub radius: f32,
}

impl Spring {
    /// Returns a spring without drag, gravity or size.
    pub fn new(stiffness: f32, damping: f32) -> Self {
        Self { stiffness, damping, drag: 0.0, gravity: Vec3::ZERO, radius: 0.0 }
    }

    /// Sets the [`drag`](Self::drag).
    #[must_use]
    pub fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Sets the [`gravity`](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// Sets the [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

/// A strand of hair, a tail, or one strip of a cape.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct SpringChain {
    /// May be empty.
    pub name: String,
    /// The bones that turn, each somewhere below the one before.
    pub joints: Vec<(usize, Spring)>,
    /// The bone that holds the last joint's tail: one below that joint, or the joint itself.
    pub end: usize,
    /// Where that tail is, in the own space of `end`.
    pub tip: Vec3,
    /// The indices of the colliders that it stays out of, or `None` for all.
    pub colliders: Option<Vec<usize>>,
    /// A bone that carries the chain along, and its air too, so that only movement relative to it swings the chain.
    pub center: Option<usize>,
}

impl SpringChain {
    /// Returns a chain whose last tail is the joint of the bone `end`.
    pub fn new(joints: impl IntoIterator<Item = (usize, Spring)>, end: usize) -> Self {
        let joints = joints.into_iter().collect();
        Self { name: String::new(), joints, end, tip: Vec3::ZERO, colliders: None, center: None }
    }

    /// Returns the chain of a bone, its first child, that one's first child and so on, all with one spring. The last
    /// bone swings too, as if it went straight on for as long as the one before.
    ///
    /// # Errors
    ///
    /// If there is no such bone.
    pub fn from_branch(skeleton: &Skeleton, bone: usize, spring: Spring) -> Result<Self, Error> {
        let name = skeleton.check_bone(bone)?.name.clone();
        let bones = std::iter::successors(Some(bone), |&bone| skeleton.children(bone).next());
        let end = bones.clone().last().unwrap_or(bone);
        let rest = skeleton.bones()[end].rest;
        let tip = rest.inverse_transform_point(2.0 * rest.translation).unwrap_or_default();
        Ok(Self { name, tip, ..Self::new(bones.map(|bone| (bone, spring)), end) })
    }

    fn check(&self, skeleton: &Skeleton, colliders: usize) -> Result<(), Error> {
        let mut bones: Vec<usize> = self.joints.iter().map(|&(bone, _)| bone).collect();
        if *bones.last().ok_or(Error::Invalid("a chain needs a joint"))? != self.end {
            bones.push(self.end);
        }
        check_chain(skeleton, &bones)?;
        check_point("the tip", self.tip)?;
        if let Some(center) = self.center {
            skeleton.check_bone(center)?;
        }
        if self.colliders.iter().flatten().any(|&collider| collider >= colliders) {
            return Err(Error::Invalid("a chain names a collider that does not exist"));
        }
        for (_, spring) in &self.joints {
            check_point("the gravity", spring.gravity)?;
            if ![spring.stiffness, spring.damping, spring.drag, spring.radius].into_iter().all(is_non_negative) {
                return Err(Error::Invalid(
                    "a spring's stiffness, damping, drag and radius must be finite and not negative",
                ));
            }
        }
        Ok(())
    }
}

/// A sphere or a capsule that moves with a bone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Collider {
    /// The bone that carries it.
    pub bone: usize,
    /// The centres of its two ends, in the bone's own space. A sphere's are the same.
    pub ends: [Vec3; 2],
    /// In the units of model space.
    pub radius: f32,
}

impl Collider {
    /// Returns a sphere about a point in the bone's own space.
    pub fn sphere(bone: usize, center: Vec3, radius: f32) -> Self {
        Self::capsule(bone, center, center, radius)
    }

    /// Returns a capsule about the line between two points in the bone's own space.
    pub fn capsule(bone: usize, from: Vec3, to: Vec3, radius: f32) -> Self {
        Self { bone, ends: [from, to], radius }
    }
}

/// All that swings on one character, as [`SpringBones`](crate::SpringBones) takes it and a VRM file gives it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct SpringSettings {
    /// In any order. One may hang from another.
    pub chains: Vec<SpringChain>,
    /// What the chains stay out of.
    pub colliders: Vec<Collider>,
}

impl SpringSettings {
    /// Returns these chains and colliders.
    pub fn new(chains: impl IntoIterator<Item = SpringChain>, colliders: impl IntoIterator<Item = Collider>) -> Self {
        Self { chains: chains.into_iter().collect(), colliders: colliders.into_iter().collect() }
    }

    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<(), Error> {
        for collider in &self.colliders {
            skeleton.check_bone(collider.bone)?;
            collider.ends.into_iter().try_for_each(|end| check_point("a collider's place", end))?;
            if !is_non_negative(collider.radius) {
                return Err(Error::Invalid("a collider's radius must be finite and not negative"));
            }
        }
        self.chains.iter().try_for_each(|chain| chain.check(skeleton, self.colliders.len()))
    }
}

fn is_non_negative(number: f32) -> bool {
    number >= 0.0 && number.is_finite()
}
