//! Text for the HUDs of `bunraku-layout`: shaped and wrapped in any script, and drawn as triangles over an atlas.
//!
//! ```
//! use bunraku_layout::{Hud, Object, Text, Viewport};
//!
//! let mut hud = Hud::new(Viewport::new([800.0, 600.0]))?;
//! hud.set_fonts(bunraku_text::Fonts::new());
//! hud.add(None, Object::label(Text::new("Paused").with_size(32.0)))?;
//! assert_eq!(hud.draw_list().vertices().len(), 4 * "Paused".len());
//! # Ok::<(), bunraku_layout::Error>(())
//! ```
//!
//! The feature `default-font`, which is on by default, embeds Noto Sans (200 KB; Latin, Greek and Cyrillic).

mod fonts;
mod glyphs;
mod label;
mod shaper;

pub use fonts::{Error, Fonts};
