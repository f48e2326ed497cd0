//! From objects to clipped triangles.

mod clips;
mod convex;
mod fill;
mod list;
mod painter;

pub(crate) use convex::Corner;
pub use fill::Fill;
pub use list::{Batch, Command, Custom, DrawList, Vertex};
