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
//! Two features are on by default. `default-font` embeds Noto Sans (Latin, Greek and Cyrillic). `dictionaries` embeds
//! some 4 MB of words, for scripts that are written without spaces.

mod fonts;
mod glyphs;
mod label;
mod shaper;

pub use fonts::{Error, Fonts};
