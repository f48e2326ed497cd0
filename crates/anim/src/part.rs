//! The parts of a humanoid, and what a file says that a bone is for.

use std::fmt;

/// A side of the body, as the character itself sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Side {
    /// Along +x when the character faces +z with y up.
    Left,
    /// Along -x.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

/// A part of a [`Humanoid`](crate::Humanoid). It prints as `left upper arm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[doc(alias = "HumanBone")]
pub enum Part {
    /// A bone above the hips that stays on the ground.
    Root,
    /// The bone that carries the whole body.
    Hips,
    /// A bone below the hips that carries the legs alone, as in Daz's and Character Creator's rigs.
    Pelvis,
    /// The first bone from the hips towards the chest.
    Spine,
    /// The bone that carries the arms.
    Chest,
    /// The first bone from the chest towards the head.
    Neck,
    /// The head.
    Head,
    /// The collar bone.
    #[doc(alias = "Shoulder")]
    Clavicle(Side),
    /// It starts at the shoulder.
    UpperArm(Side),
    /// It starts at the elbow.
    Forearm(Side),
    /// It starts at the wrist.
    Hand(Side),
    /// It starts at the hip joint.
    Thigh(Side),
    /// It starts at the knee.
    Shin(Side),
    /// It starts at the ankle.
    Foot(Side),
    /// It starts at the ball of the foot.
    Toe(Side),
    /// A finger, from 0 for the thumb to 4, and its joint, from 0 at the hand to 2.
    Finger(Side, u8, u8),
}

impl Part {
    /// Returns every part. A baked file names a part by its place here, so new ones go last.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        let trunk = [Self::Root, Self::Hips, Self::Pelvis, Self::Spine, Self::Chest, Self::Neck, Self::Head];
        let limbs =
            [Self::Clavicle, Self::UpperArm, Self::Forearm, Self::Hand, Self::Thigh, Self::Shin, Self::Foot, Self::Toe];
        let limbs = Side::BOTH.into_iter().flat_map(move |side| limbs.map(|part| part(side)));
        let fingers = |side| (0..15).map(move |joint| Self::Finger(side, joint / 3, joint % 3));
        trunk.into_iter().chain(limbs).chain(Side::BOTH.into_iter().flat_map(fingers))
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Left => "left",
            Self::Right => "right",
        })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FINGERS: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];
        f.pad(&match *self {
            Self::Root => "root".into(),
            Self::Hips => "hips".into(),
            Self::Pelvis => "pelvis".into(),
            Self::Spine => "spine".into(),
            Self::Chest => "chest".into(),
            Self::Neck => "neck".into(),
            Self::Head => "head".into(),
            Self::Clavicle(side) => format!("{side} clavicle"),
            Self::UpperArm(side) => format!("{side} upper arm"),
            Self::Forearm(side) => format!("{side} forearm"),
            Self::Hand(side) => format!("{side} hand"),
            Self::Thigh(side) => format!("{side} thigh"),
            Self::Shin(side) => format!("{side} shin"),
            Self::Foot(side) => format!("{side} foot"),
            Self::Toe(side) => format!("{side} toe"),
            Self::Finger(side, finger, joint) => {
                format!("{side} {} {}", FINGERS.get(usize::from(finger)).unwrap_or(&"finger"), u16::from(joint) + 1)
            }
        })
    }
}

/// What a [`Bone`](crate::Bone) is for, as far as its file says. It helps to find a [`Humanoid`](crate::Humanoid).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Role {
    /// The file does not say.
    #[default]
    Unknown,
    /// It carries skin weights, so it is taken before a control bone in the same place.
    Skinned,
    /// It is this part, whatever its name.
    Part(Part),
    /// Its transform holds a number, as an expression of a VRMA file does. Mirroring gives it the keys of the bone
    /// with this index as they are, which may be itself.
    Value(usize),
}
