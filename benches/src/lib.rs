//! The rig and motions that the benchmarks share, and the plain scalar code that they are compared with.

mod rig;
pub mod scalar;
mod workload;

pub use rig::humanoid;
pub use workload::{CHARACTERS, LENGTH, Phases, Rotations, smooth_motion, smooth_motion_with};
