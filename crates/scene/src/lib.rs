//! A transform hierarchy: each node has a local, and its world matrix is `parent_world * local`.
//!
//! ```
//! use bunraku_scene::{Scene, Transform, glam::Vec3};
//!
//! let mut scene = Scene::new();
//! let desk = scene.add(None, Transform::from_translation(Vec3::X))?;
//! let pen = scene.add(Some(desk), Transform::from_translation(Vec3::Y))?;
//! assert_eq!(scene.position(pen), Some(Vec3::new(1.0, 1.0, 0.0))); // Right at once, before any update.
//!
//! scene.update(); // Once a frame.
//! for (node, world) in scene.changed() {
//!     println!("upload {world} to row {}", node.index());
//! }
//! # Ok::<(), bunraku_scene::Error>(())
//! ```

mod changed;
mod compute;
mod error;
mod hierarchy;
mod id;
mod local;
#[cfg(feature = "serde")]
mod saved;
mod scene;
mod space;
mod storage;
mod write;

pub use bunraku_math::{Transform, glam};
pub use error::Error;
pub use hierarchy::Keep;
pub use id::NodeId;
pub use local::Local;
pub use scene::Scene;
