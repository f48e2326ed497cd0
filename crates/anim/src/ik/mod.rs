//! Bends a pose to reach, aim and stand.

mod space;

pub(crate) use space::Space;
