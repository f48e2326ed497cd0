//! What depends on the shape of a rig.

pub(crate) mod retarget;
pub(crate) mod symmetry;
