//! Random values for property tests, with proptest.
//!
//! ```
//! use bunraku_math::{Euler, strategies};
//! use proptest::prelude::*;
//!
//! proptest!(|(angles in strategies::near_gimbal_lock())| {
//!     let rotation = angles.to_quat();
//!     prop_assert!(Euler::from_quat(rotation, angles.order).to_quat().dot(rotation).abs() > 0.999_999);
//! });
//! ```

use glam::{Quat, Vec3};
use proptest::prelude::*;

use crate::{Euler, EulerOrder, Transform};

/// Gives vectors whose numbers are each within `limit` of zero.
///
/// # Panics
///
/// When a value is drawn, unless `limit` is positive and finite.
pub fn vectors(limit: f32) -> impl Strategy<Value = Vec3> + Clone {
    [-limit..limit, -limit..limit, -limit..limit].prop_map(Vec3::from_array)
}

/// Gives unit quaternions of either sign, about any axis and by any angle. They shrink towards the identity.
pub fn rotations() -> impl Strategy<Value = Quat> + Clone {
    // Past half a turn, so that `w` is often negative.
    vectors(4.0).prop_map(Quat::from_scaled_axis)
}

/// Gives each of the six orders.
pub fn euler_orders() -> impl Strategy<Value = EulerOrder> + Clone {
    prop::sample::select(&EulerOrder::ALL[..])
}

/// Gives angles of any order, each within `limit` degrees of zero.
///
/// # Panics
///
/// As [`vectors`].
pub fn euler_angles(limit: f32) -> impl Strategy<Value = Euler> + Clone {
    (vectors(limit), euler_orders()).prop_map(|(degrees, order)| Euler::from_degrees(degrees, order))
}

/// Gives angles of any order whose middle one is 90° or -90°, or from 0.00001° to 1° to either side of that.
pub fn near_gimbal_lock() -> impl Strategy<Value = Euler> + Clone {
    let (locks, sides) =
        (prop::sample::select(&[90.0_f32, -90.0][..]), prop::sample::select(&[0.0_f32, 1.0, -1.0][..]));
    (euler_angles(180.0), locks, sides, -5.0..0.0_f32).prop_map(|(mut angles, lock, side, power)| {
        angles.degrees[angles.order.axes()[1]] = lock + side * 10_f32.powf(power);
        angles
    })
}

/// Gives transforms that move by up to 10 along each axis, and scale each by from 0.1 to 10, of either sign.
pub fn transforms() -> impl Strategy<Value = Transform> + Clone {
    (vectors(10.0), rotations(), vectors(1.0), vectors(1.0)).prop_map(|(translation, rotation, powers, signs)| {
        Transform { translation, rotation, scale: powers.map(|power| 10_f32.powf(power)).copysign(signs) }
    })
}
