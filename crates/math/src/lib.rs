//! Transforms, Euler angles, mirrors and easing, on [`glam`].
//!
//! Space is right-handed with y up, and vectors are columns: `world = parent * local`.
//!
//! ```
//! use bunraku_math::glam::{Quat, Vec3};
//! use bunraku_math::{Ease, Euler, Mirror, Transform};
//!
//! // Follow a rotation through two whole turns: the angle never jumps back.
//! let mut angles = Euler::IDENTITY;
//! for frame in 0..=60 {
//!     let degrees = 720.0 * Ease::SineInOut.apply(frame as f32 / 60.0);
//!     angles = angles.nearest(Quat::from_rotation_y(degrees.to_radians()));
//! }
//! assert!((angles.degrees.y - 720.0).abs() < 1e-3);
//!
//! let left_hand = Transform { translation: Vec3::X, rotation: angles.to_quat(), scale: Vec3::ONE };
//! assert_eq!(Mirror::X.transform(left_hand).translation, Vec3::NEG_X);
//! ```
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `approx` | approx's comparisons, for [`Transform`], [`Euler`] and glam's types |
//! | `mint` | Conversions of [`Transform`] and glam's types to and from those of other libraries |
//! | `proptest` | The module `strategies` |
//! | `serde` | `Serialize` and `Deserialize` for those types, [`Ease`] and [`Mirror`] |

#[cfg(feature = "approx")]
mod comparison;
mod ease;
mod error;
mod euler;
mod matrices;
mod mirror;
#[cfg(feature = "names")]
#[doc(hidden)]
pub mod names;
mod order;
#[doc(hidden)]
pub mod simd;
#[cfg(feature = "proptest")]
pub mod strategies;
mod transform;

#[cfg(feature = "approx")]
#[doc(hidden)]
pub use approx;
pub use ease::Ease;
pub use error::Error;
pub use euler::Euler;
#[doc(hidden)]
pub use euler::nearest_euler;
pub use glam;
pub use matrices::Matrices;
pub use mirror::Mirror;
pub use order::EulerOrder;
pub use transform::Transform;
