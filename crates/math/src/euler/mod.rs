mod kernel;
mod solve;

use fearless_simd::Level;
use glam::{Quat, Vec3};

use crate::{Error, EulerOrder};
pub use kernel::nearest_euler;
use solve::{ROUNDER, Solution, fits};

/// Three angles and the order in which they apply. Angles keep their windings: 720° stays 720°.
///
/// ```
/// use bunraku_math::glam::{Quat, Vec3};
/// use bunraku_math::{Euler, EulerOrder};
///
/// let previous = Euler::from_degrees(Vec3::new(0.0, 350.0, 0.0), EulerOrder::Zxy);
/// let next = previous.nearest(Quat::from_rotation_y(10_f32.to_radians()));
/// assert!(next.degrees.abs_diff_eq(Vec3::new(0.0, 370.0, 0.0), 1e-4));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[repr(C)]
pub struct Euler {
    /// The angles about x, y and z, whatever the order.
    pub degrees: Vec3,
    /// The sequence in which the angles apply.
    pub order: EulerOrder,
}

impl Euler {
    /// No turn, in the default order.
    pub const IDENTITY: Self = Self::from_degrees(Vec3::ZERO, EulerOrder::Zxy);

    /// Takes the angles about x, y and z.
    #[inline]
    pub const fn from_degrees(degrees: Vec3, order: EulerOrder) -> Self {
        Self { degrees, order }
    }

    /// Takes the angles about x, y and z.
    #[inline]
    pub fn from_radians(radians: Vec3, order: EulerOrder) -> Self {
        Self { degrees: radians.map(f32::to_degrees), order }
    }

    /// Returns the angles about x, y and z.
    #[inline]
    pub fn to_radians(self) -> Vec3 {
        self.degrees.map(f32::to_radians)
    }

    /// Returns the principal angles of `rotation`: the middle one within ±90°, the outer ones within ±180°.
    ///
    /// At gimbal lock the angle applied first is zero. `rotation` may have any length; if it is zero or not finite,
    /// all the angles are zero.
    pub fn from_quat(rotation: Quat, order: EulerOrder) -> Self {
        let sequence = Solution::new(rotation, order).map_or([0.0; 3], |solution| solution.principal());
        Self::from_sequence(sequence, order)
    }

    /// Returns the rotation. The quaternion is continuous in the angles, so a whole turn negates it.
    #[inline]
    pub fn to_quat(self) -> Quat {
        let handedness = self.order.handedness();
        let [(first_sin, first_cos), (middle_sin, middle_cos), (last_sin, last_cos)] =
            self.to_sequence().map(half_angle_sin_cos);
        let (x, y, z, w) =
            (middle_cos * first_sin, middle_sin * first_cos, -middle_sin * first_sin, middle_cos * first_cos);
        let [x, y, z] = self.order.to_xyz([
            (last_cos * x - last_sin * y) as f32,
            (last_cos * y + last_sin * x) as f32 * handedness,
            (last_cos * z + last_sin * w) as f32,
        ]);
        Quat::from_xyzw(x, y, z, (last_cos * w + last_sin * middle_sin * first_sin) as f32)
    }

    /// Returns the angles of `rotation` that lie closest to `self`, whole turns included.
    ///
    /// Closest is the least sum of squared differences. At gimbal lock the outer angles share the change equally.
    /// `self` comes back as it is when it already gives `rotation` (within 0.00005°), and when `rotation` is zero or
    /// not finite. An angle of `self` that is not finite counts as zero.
    #[must_use]
    #[doc(alias("Euler filter", "unwrap"))]
    pub fn nearest(self, rotation: Quat) -> Self {
        let Some(solution) = Solution::new(rotation, self.order) else { return self };
        // A locked solution has forgotten how far off the lock the rotation was.
        if matches!(solution, Solution::Locked { .. }) && fits(self.to_quat(), rotation) {
            return self;
        }
        let previous = self.to_sequence().map(|angle| if angle.is_finite() { angle } else { 0.0 });
        Self::from_sequence(solution.nearest(previous), self.order)
    }

    /// Replaces each of `angles` by its [`nearest`](Self::nearest) to the rotation at the same index, eight at a time.
    ///
    /// The orders may differ from one element to the next.
    ///
    /// ```
    /// use bunraku_math::{Euler, glam::Quat};
    ///
    /// let mut angles = [Euler::IDENTITY; 20];
    /// Euler::nearest_slice(&mut angles, &[Quat::from_rotation_x(0.5); 20])?;
    /// assert!((angles[19].to_radians().x - 0.5).abs() < 1e-6);
    /// # Ok::<(), bunraku_math::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::LengthMismatch`] when the slices differ in length; nothing is changed.
    pub fn nearest_slice(angles: &mut [Self], rotations: &[Quat]) -> Result<(), Error> {
        if angles.len() != rotations.len() {
            return Err(Error::LengthMismatch { angles: angles.len(), rotations: rotations.len() });
        }
        nearest_euler(Level::new(), angles, rotations);
        Ok(())
    }

    /// Returns whether no angle is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.degrees.is_finite()
    }

    /// Returns the angles in the sequence applied, with the middle one as if the order were right-handed.
    #[inline]
    fn to_sequence(self) -> [f64; 3] {
        let [first, middle, last] = self.order.to_sequence(self.degrees.to_array());
        [first, middle * self.order.handedness(), last].map(f64::from)
    }

    #[inline]
    fn from_sequence([first, middle, last]: [f64; 3], order: EulerOrder) -> Self {
        let degrees = order.to_xyz([first as f32, middle as f32 * order.handedness(), last as f32]);
        // Adding zero turns -0 into 0.
        Self { degrees: Vec3::from(degrees) + 0.0, order }
    }
}

impl From<Euler> for Quat {
    #[inline]
    fn from(euler: Euler) -> Self {
        euler.to_quat()
    }
}

/// Returns the sine and cosine of half of `degrees`, within 1e-9, and exact at multiples of 180°.
#[inline]
fn half_angle_sin_cos(degrees: f64) -> (f64, f64) {
    let degrees = if degrees.abs() < 1e12 { degrees } else { degrees % 720.0 };
    let shifted = degrees * (1.0 / 180.0) + ROUNDER;
    let x = (degrees - (shifted - ROUNDER) * 180.0) * (std::f64::consts::PI / 360.0);
    // Taylor series, for at most an eighth of a turn.
    let series = |terms: [f64; 5]| 1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) * (x * x));
    let sin = x * series([-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0]);
    let cos = series([-1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0]);
    let (cycle, quadrant) = ([sin, cos, -sin, -cos], shifted.to_bits() as usize % 4);
    (cycle[quadrant], cycle[(quadrant + 1) % 4])
}
