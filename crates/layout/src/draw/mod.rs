//! From objects to clipped triangles.

mod clips;
mod list;
mod mesh;
mod painter;
mod retained;

pub use list::{Batch, Command, Custom, DrawList};
pub use mesh::Vertex;
pub(crate) use retained::Drawing;
