//! Transforms, Euler angles, mirrors and easing.

mod matrices;
#[doc(hidden)]
pub mod simd;
mod transform;

pub use glam;
pub use matrices::Matrices;
pub use transform::Transform;
