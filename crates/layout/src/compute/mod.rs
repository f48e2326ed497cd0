//! Works out, from the objects in a [`Tree`](crate::tree::Tree), their order, sizes and places, and what is hit.

mod flex;
mod hit;
mod order;
mod place;
mod refresh;

pub(crate) use hit::{hit, is_inside_clips};
pub(crate) use place::{resting_bounds, resting_world};
pub(crate) use refresh::refresh;
