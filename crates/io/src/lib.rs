//! Reads and writes animated characters: glTF, BVH, DirectX .x and FBX.
//!
//! ```no_run
//! let mut document = bunraku_io::open("hero.glb")?;
//! for warning in document.warnings() {
//!     eprintln!("{warning}");
//! }
//!
//! let mut sprint = document.model().motion_named("Run")?.clone();
//! sprint.set_name("Sprint");
//! sprint.set_speed(1.5)?;
//! document.model_mut().add_motion(sprint)?;
//! document.save("hero.glb")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each format is a feature: `gltf`, `bvh`, `x` and `graph` (state machines, in JSON or RON) are on by default, and
//! `fbx`, which needs a C compiler, is not. Nor are `meshopt` and `draco`, which decode compressed glTF, `images`,
//! which converts the textures that glTF cannot hold as they are, and `hud`, which reads the files of HUDs.

// The formats share helpers, and none of them uses all.
#![cfg_attr(not(all(feature = "gltf", feature = "bvh", feature = "x", feature = "fbx")), allow(unused))]

#[cfg(feature = "bvh")]
mod bvh;
mod destination;
mod document;
mod error;
#[cfg(any(feature = "bvh", feature = "x", feature = "fbx"))]
mod exchange;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod images;
mod options;
mod printable;
mod roles;
#[cfg(feature = "graph")]
mod serde_file;
mod sniff;
#[doc(hidden)]
pub mod takes;
mod text;
mod warning;
#[cfg(feature = "x")]
mod x;

pub use bunraku_anim as anim;
#[doc(hidden)]
pub use destination::Destination;
pub use document::{Document, open};
pub use error::{Error, ErrorKind};
pub use format::Format;
pub use options::{PositionChannels, ReadOptions, WriteOptions};
#[cfg(feature = "hud")]
pub use serde_file::hud::{HudFile, hud_from_bytes, open_hud};
#[cfg(feature = "graph")]
pub use serde_file::{graph_from_bytes, open_graph, open_ron_or_json};
pub use warning::Warning;
