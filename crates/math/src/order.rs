use std::fmt;

/// The sequence in which three turns are applied about fixed axes.
///
/// `Zxy` turns about z, then x, then y: `q = qy * qx * qz`, which is glam's intrinsic `EulerRot::YXZ`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[repr(u32)]
#[doc(alias = "rotation order")]
pub enum EulerOrder {
    /// `q = qz * qy * qx`
    Xyz,
    /// `q = qy * qz * qx`
    Xzy,
    /// `q = qz * qx * qy`
    Yxz,
    /// `q = qx * qz * qy`
    Yzx,
    /// `q = qy * qx * qz`: roll, then pitch, then yaw.
    #[default]
    Zxy,
    /// `q = qx * qy * qz`
    Zyx,
}

impl EulerOrder {
    /// The six orders.
    pub const ALL: [Self; 6] = [Self::Xyz, Self::Xzy, Self::Yxz, Self::Yzx, Self::Zxy, Self::Zyx];

    /// Returns the axes in the sequence applied, with 0 for x, 1 for y and 2 for z.
    #[inline]
    pub const fn axes(self) -> [usize; 3] {
        match self {
            Self::Xyz => [0, 1, 2],
            Self::Xzy => [0, 2, 1],
            Self::Yxz => [1, 0, 2],
            Self::Yzx => [1, 2, 0],
            Self::Zxy => [2, 0, 1],
            Self::Zyx => [2, 1, 0],
        }
    }

    /// Returns the order with these [`axes`](Self::axes), or `None` unless each of 0, 1 and 2 occurs once.
    pub fn from_axes(axes: [usize; 3]) -> Option<Self> {
        Self::ALL.into_iter().find(|order| order.axes() == axes)
    }

    /// Returns 1 when the axes in sequence are right-handed, as x, y, z are, and otherwise -1.
    ///
    /// Negating the middle axis makes any order right-handed, so that the formulas for `Xyz` serve all six.
    #[inline]
    pub(crate) const fn handedness(self) -> f32 {
        match self {
            Self::Xyz | Self::Yzx | Self::Zxy => 1.0,
            Self::Xzy | Self::Yxz | Self::Zyx => -1.0,
        }
    }

    /// Returns the x, y and z values in the sequence applied.
    #[inline(always)]
    pub(crate) fn to_sequence<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Xyz => [x, y, z],
            Self::Xzy => [x, z, y],
            Self::Yxz => [y, x, z],
            Self::Yzx => [y, z, x],
            Self::Zxy => [z, x, y],
            Self::Zyx => [z, y, x],
        }
    }

    /// Undoes [`to_sequence`](Self::to_sequence).
    #[inline(always)]
    pub(crate) fn to_xyz<T>(self, sequence: [T; 3]) -> [T; 3] {
        let inverse = match self {
            Self::Yzx => Self::Zxy,
            Self::Zxy => Self::Yzx,
            swap => swap,
        };
        inverse.to_sequence(sequence)
    }
}

/// Writes the axes in capitals: `ZXY`.
impl fmt::Display for EulerOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"][*self as usize])
    }
}
