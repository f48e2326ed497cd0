use crate::glam::{Affine3A, Mat4, Vec4};
use crate::{Error, Transform};

/// Where a node is in its parent's space, in the form in which it was written.
///
/// Calls that take a local take a [`Transform`], a [`Mat4`] or an [`Affine3A`] as it is.
///
/// ```
/// use bunraku_scene::{Local, Scene, Transform};
///
/// let mut scene = Scene::new();
/// let node = scene.add(None, Transform::IDENTITY)?;
/// assert_eq!(scene.local(node), Some(Local::Transform(Transform::IDENTITY)));
/// # Ok::<(), bunraku_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Local {
    /// A translation, a rotation and a scale. The rotation is used as it is, so it should be of unit length.
    Transform(Transform),
    /// An affine matrix, which may shear. A last row within 1e-4 of (0, 0, 0, 1) is taken as exactly that.
    Matrix(Mat4),
}

impl Local {
    /// Returns the matrix of either form.
    #[inline]
    pub fn to_mat4(&self) -> Mat4 {
        match self {
            Self::Transform(transform) => transform.to_mat4(),
            Self::Matrix(matrix) => *matrix,
        }
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), Error> {
        match self {
            Self::Transform(transform) if is_finite(transform) => Ok(()),
            // Inverting an affine `Mat4` leaves rounding errors in its last row.
            Self::Matrix(matrix) if matrix.is_finite() => {
                matrix.row(3).abs_diff_eq(Vec4::W, 1e-4).then_some(()).ok_or(Error::NotAffine)
            }
            _ => Err(Error::NotFinite),
        }
    }
}

/// [`Transform::is_finite`] in three vectors and one branch.
#[inline(always)]
fn is_finite(&Transform { translation: t, rotation, scale: s }: &Transform) -> bool {
    // Zero times a finite number is zero; times any other, NaN.
    let zeros = Vec4::ZERO * Vec4::from(rotation) * t.extend(s.x) * Vec4::new(s.y, s.z, 0.0, 0.0);
    !zeros.is_nan()
}

impl From<Transform> for Local {
    #[inline]
    fn from(transform: Transform) -> Self {
        Self::Transform(transform)
    }
}

impl From<Mat4> for Local {
    #[inline]
    fn from(matrix: Mat4) -> Self {
        Self::Matrix(matrix)
    }
}

impl From<Affine3A> for Local {
    #[inline]
    fn from(matrix: Affine3A) -> Self {
        Self::Matrix(matrix.into())
    }
}
