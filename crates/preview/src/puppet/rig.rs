//! The puppet's bones. Lengths are in metres.

use bunraku_anim::{Bone, Error, Skeleton};
use bunraku_math::glam::{Quat, Vec3, vec3};
use bunraku_math::{Mirror, Transform};

pub(super) const ROOT: usize = 0;
pub(super) const HIPS: usize = 1;
pub(super) const SPINE: usize = 2;
pub(super) const CHEST: usize = 3;
pub(super) const NECK: usize = 4;
pub(super) const HEAD: usize = 5;

// The left side. `Side::bone` gives either.
pub(super) const SHOULDER: usize = 6;
pub(super) const UPPER_ARM: usize = 7;
pub(super) const FOREARM: usize = 8;
pub(super) const HAND: usize = 9;
pub(super) const THIGH: usize = 10;
pub(super) const SHIN: usize = 11;
pub(super) const FOOT: usize = 12;
pub(super) const TOE: usize = 13;

const BONES_A_SIDE: usize = 8;
pub(super) const BONE_COUNT: usize = SHOULDER + 2 * BONES_A_SIDE;

/// The length of the thigh, and of the shin.
pub(super) const LEG_SEGMENT: f32 = 0.41;

/// The name, the parent and the offset from it, of the middle and the left side.
const BONES: [(&str, Option<usize>, Vec3); SHOULDER + BONES_A_SIDE] = [
    ("Root", None, Vec3::ZERO),
    ("Hips", Some(ROOT), vec3(0.0, 0.94, 0.0)),
    ("Spine", Some(HIPS), vec3(0.0, 0.1, 0.0)),
    ("Chest", Some(SPINE), vec3(0.0, 0.15, 0.0)),
    ("Neck", Some(CHEST), vec3(0.0, 0.22, 0.0)),
    ("Head", Some(NECK), vec3(0.0, 0.08, 0.0)),
    ("Shoulder", Some(CHEST), vec3(0.04, 0.16, 0.0)),
    ("UpperArm", Some(SHOULDER), vec3(0.135, 0.0, 0.0)),
    ("Forearm", Some(UPPER_ARM), vec3(0.0, -0.27, 0.0)),
    ("Hand", Some(FOREARM), vec3(0.0, -0.24, 0.0)),
    ("Thigh", Some(HIPS), vec3(0.085, -0.04, 0.0)),
    ("Shin", Some(THIGH), vec3(0.0, -LEG_SEGMENT, 0.0)),
    ("Foot", Some(SHIN), vec3(0.0, -LEG_SEGMENT, 0.0)),
    ("Toe", Some(FOOT), vec3(0.0, -0.06, 0.12)),
];

/// How far from the body the arms hang at rest.
const ARM_DEGREES: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Returns this side's counterpart of a left bone. A bone in the middle is its own.
    pub(super) fn bone(self, left: usize) -> usize {
        if self == Self::Right && left >= SHOULDER { left + BONES_A_SIDE } else { left }
    }

    /// Takes a point or direction of the left side to this one.
    pub(super) fn point(self, left: Vec3) -> Vec3 {
        if self == Self::Right { Mirror::X.point(left) } else { left }
    }

    pub(super) fn suffix(self) -> &'static str {
        if self == Self::Right { "[R]" } else { "[L]" }
    }
}

/// Returns where a middle or left bone rests in its parent's space.
pub(super) fn offset(bone: usize) -> Vec3 {
    BONES[bone].2
}

pub(super) fn skeleton() -> Result<Skeleton, Error> {
    let rest = |bone: usize| {
        let rotation = Quat::from_rotation_z(if bone == UPPER_ARM { ARM_DEGREES.to_radians() } else { 0.0 });
        Transform { rotation, ..Transform::from_translation(offset(bone)) }
    };
    let middle = (0..SHOULDER).map(|bone| Bone::new(BONES[bone].0, BONES[bone].1, rest(bone)));
    let limbs = |side: Side| {
        (SHOULDER..BONES.len()).map(move |bone| {
            let (name, parent, _) = BONES[bone];
            let rest = if side == Side::Left { rest(bone) } else { Mirror::X.transform(rest(bone)) };
            Bone::new(format!("{name}{}", side.suffix()), parent.map(|parent| side.bone(parent)), rest)
        })
    };
    Skeleton::new(middle.chain(Side::BOTH.into_iter().flat_map(limbs)))
}
