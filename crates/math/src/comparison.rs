//! approx's traits.

use crate::{Euler, Transform};

/// Implements approx's three traits from a function that compares two values by a test for their numbers.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_approx {
    ($(#[$doc:meta])* $type:ty, $compare:path) => {
        $(#[$doc])*
        impl $crate::approx::AbsDiffEq for $type {
            type Epsilon = f32;

            fn default_epsilon() -> f32 {
                f32::EPSILON
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: f32) -> bool {
                $compare(self, other, |a, b| $crate::approx::AbsDiffEq::abs_diff_eq(&a, &b, epsilon))
            }
        }

        impl $crate::approx::RelativeEq for $type {
            fn default_max_relative() -> f32 {
                f32::EPSILON
            }

            fn relative_eq(&self, other: &Self, epsilon: f32, max_relative: f32) -> bool {
                $compare(self, other, |a, b| $crate::approx::RelativeEq::relative_eq(&a, &b, epsilon, max_relative))
            }
        }

        impl $crate::approx::UlpsEq for $type {
            fn default_max_ulps() -> u32 {
                <f32 as $crate::approx::UlpsEq>::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: f32, max_ulps: u32) -> bool {
                $compare(self, other, |a, b| $crate::approx::UlpsEq::ulps_eq(&a, &b, epsilon, max_ulps))
            }
        }
    };
}

impl_approx!(
    /// Compares each number. A rotation also equals its negation, which is the same turn.
    Transform,
    transforms_agree
);

impl_approx!(
    /// Compares the degrees of angles of one order. Whole turns count; to leave them out, compare the quaternions.
    Euler,
    angles_agree
);

fn all_agree<const N: usize>(a: [f32; N], b: [f32; N], is_near: impl Fn(f32, f32) -> bool) -> bool {
    a.into_iter().zip(b).all(|(a, b)| is_near(a, b))
}

fn transforms_agree(a: &Transform, b: &Transform, is_near: impl Fn(f32, f32) -> bool) -> bool {
    all_agree(a.translation.to_array(), b.translation.to_array(), &is_near)
        && all_agree(a.scale.to_array(), b.scale.to_array(), &is_near)
        && [b.rotation, -b.rotation].iter().any(|b| all_agree(a.rotation.to_array(), b.to_array(), &is_near))
}

fn angles_agree(a: &Euler, b: &Euler, is_near: impl Fn(f32, f32) -> bool) -> bool {
    a.order == b.order && all_agree(a.degrees.to_array(), b.degrees.to_array(), is_near)
}
