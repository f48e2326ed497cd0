//! Skeletal animation: exact, editable [`Motion`]s, and the [`Pose`]s and matrices that they give.

mod clip;
mod error;
mod ik;
mod mesh;
mod model;
mod motion;
mod play;
mod pose;
mod rig;
mod skeleton;
#[cfg(test)]
mod testing;

pub use bunraku_math::{Ease, Euler, EulerOrder, Matrices, Mirror, Transform, glam};
pub use clip::{BakeOptions, Clip};
pub use error::Error;
#[allow(unused_imports, unreachable_pub)]
pub use ik::*;
pub use mesh::{Influence, Mesh, Morph, Skin, Vertices};
pub use model::*;
pub use motion::*;
#[allow(unused_imports, unreachable_pub)]
pub use play::*;
pub use pose::Pose;
#[allow(unused_imports, unreachable_pub)]
pub use rig::{retarget::*, symmetry::*};
pub use skeleton::{Bone, Channel, Skeleton};
