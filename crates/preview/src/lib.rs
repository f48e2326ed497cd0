//! A built-in puppet, and pictures of poses and HUDs without a GPU.
//!
//! ```
//! use bunraku_preview::{Film, FilmOptions, puppet};
//!
//! let puppet = puppet();
//! let mut options = FilmOptions::default();
//! options.size = 64;
//! let film = Film::new(&puppet, Some(puppet.motion_named("walk")?), &options)?;
//! let gif: Vec<u8> = film.to_gif(|_frames_done| {})?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Film`] draws one motion with a camera fitted to it. For scenes of your own, put things on a [`Stage`], render it
//! through a [`Camera`] into a [`Picture`], and add that to a [`Gif`].

mod bounds;
mod camera;
mod caption;
mod error;
mod film;
mod gif;
mod hud;
mod paint;
mod palette;
mod picture;
mod puppet;
mod stage;

pub use camera::Camera;
pub use error::Error;
#[doc(hidden)]
pub use film::Snapshot;
pub use film::{Film, FilmOptions};
#[doc(hidden)]
pub use paint::{Paint, Patch, Textures};
pub use picture::Picture;
pub use puppet::puppet;
pub use stage::Stage;

pub use self::gif::Gif;
