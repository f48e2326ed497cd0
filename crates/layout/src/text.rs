use std::ops::Range;
use std::sync::Arc;

use crate::error::{finite, not_negative, positive};
use crate::glam::Vec2;
use crate::{Align, Color, Error};

const MAX_BYTES: usize = 1 << 16;
/// For the font's size, and for an outline's width and a line's height in their own units.
const MAX_SIZE: f32 = 4096.0;

/// Where the lines of a text lie in its width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum TextAlign {
    /// At the left, or at the right if the text runs from right to left.
    #[default]
    Start,
    /// In the middle.
    Center,
    /// Opposite the start.
    End,
    /// At the left, whichever way the text runs.
    Left,
    /// At the right, whichever way the text runs.
    Right,
    /// Spread from side to side, except for a paragraph's last line.
    Justify,
}

/// How a [`Text`] looks. Lengths are in the HUD's units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// The name of the font to try first. The others follow in their order, for the characters that it lacks.
    pub font: Option<Arc<str>>,
    /// The height of an em, over 0 and up to 4,096; 16 by default.
    pub size: f32,
    /// The colour of what is in no span; white by default.
    pub color: Color,
    /// The distance between lines, as a multiple of the size; 1.3 by default.
    pub line_height: f32,
    /// Where the lines lie in the width.
    pub align: TextAlign,
    /// Where the lines lie in the height; at the top by default, and for `Stretch`.
    pub vertical_align: Align,
    /// Whether a line that is too long is broken, as it is by default.
    pub wrap: bool,
    /// The text is cut short with an ellipsis where it needs more lines than this, which is at least 1.
    pub max_lines: Option<u32>,
    /// The width and colour of a line around the glyphs.
    pub outline: Option<(f32, Color)>,
    /// The offset and colour of a copy beneath the glyphs.
    pub shadow: Option<(Vec2, Color)>,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            font: None,
            size: 16.0,
            color: Color::WHITE,
            line_height: 1.3,
            align: TextAlign::Start,
            vertical_align: Align::Start,
            wrap: true,
            max_lines: None,
            outline: None,
            shadow: None,
        }
    }
}

/// A styled string of up to 64 KiB, for an [`Object`](crate::Object) to show. It has no markup. Clones share it.
///
/// It takes room and is drawn once the HUD has fonts: see [`Hud::set_fonts`](crate::Hud::set_fonts).
///
/// ```
/// use bunraku_layout::{Color, Text};
///
/// let found = Text::new("You found ").with_span("Excalibur", Color::hex(0xffd060)).with_span("!", None);
/// assert_eq!(found.with_size(24.0).as_str(), "You found Excalibur!");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Text(Arc<Content>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Content {
    string: String,
    /// Ranges of bytes, in order.
    spans: Vec<(Range<usize>, Color)>,
    style: TextStyle,
}

impl Text {
    /// Makes a text in the default style.
    pub fn new(string: impl Into<String>) -> Self {
        Self(Arc::new(Content { string: string.into(), ..Content::default() }))
    }

    /// Appends a string in a colour of its own, or with `None` in the style's.
    pub fn with_span(mut self, string: &str, color: impl Into<Option<Color>>) -> Self {
        let content = Arc::make_mut(&mut self.0);
        let start = content.string.len();
        content.string.push_str(string);
        if let Some(color) = color.into() {
            content.spans.push((start..start + string.len(), color));
        }
        self
    }

    /// Replaces the style.
    pub fn with_style(mut self, style: TextStyle) -> Self {
        *self.style_mut() = style;
        self
    }

    /// Sets [`TextStyle::font`].
    pub fn with_font(mut self, name: &str) -> Self {
        self.style_mut().font = Some(name.into());
        self
    }

    /// Sets [`TextStyle::size`].
    pub fn with_size(mut self, size: f32) -> Self {
        self.style_mut().size = size;
        self
    }

    /// Sets [`TextStyle::color`].
    pub fn with_color(mut self, color: Color) -> Self {
        self.style_mut().color = color;
        self
    }

    /// Sets [`TextStyle::align`].
    pub fn with_align(mut self, align: TextAlign) -> Self {
        self.style_mut().align = align;
        self
    }

    /// Sets [`TextStyle::max_lines`].
    #[doc(alias = "ellipsis")]
    pub fn with_max_lines(mut self, lines: u32) -> Self {
        self.style_mut().max_lines = Some(lines);
        self
    }

    /// Sets [`TextStyle::outline`].
    pub fn with_outline(mut self, width: f32, color: Color) -> Self {
        self.style_mut().outline = Some((width, color));
        self
    }

    /// Sets [`TextStyle::shadow`].
    pub fn with_shadow(mut self, offset: impl Into<Vec2>, color: Color) -> Self {
        self.style_mut().shadow = Some((offset.into(), color));
        self
    }

    /// Returns the whole string, spans included.
    pub fn as_str(&self) -> &str {
        &self.0.string
    }

    /// Returns the style.
    pub fn style(&self) -> &TextStyle {
        &self.0.style
    }

    /// Returns the style, to change it.
    pub fn style_mut(&mut self) -> &mut TextStyle {
        &mut Arc::make_mut(&mut self.0).style
    }

    /// Returns the colour of the character at a byte of [`as_str`](Self::as_str).
    #[doc(hidden)]
    pub fn color_at(&self, byte: usize) -> Color {
        let spans = &self.0.spans;
        let span = spans.get(spans.partition_point(|(range, _)| range.end <= byte));
        span.filter(|(range, _)| range.contains(&byte)).map_or(self.0.style.color, |&(_, color)| color)
    }

    /// Returns how far the outline and the shadow reach beyond the glyphs.
    pub(crate) fn overhang(&self) -> f32 {
        let style = self.style();
        style.outline.map_or(0.0, |(width, _)| width) + style.shadow.map_or(0.0, |(by, _)| by.abs().max_element())
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let Content { string, spans, style } = &*self.0;
        let (outline, outline_color) = style.outline.unwrap_or_default();
        let (offset, shadow_color) = style.shadow.unwrap_or_default();
        positive("the font's size", &[style.size])?;
        positive("the line height", &[style.line_height])?;
        not_negative("the outline's width", &[outline])?;
        finite("the shadow's offset", &offset.to_array())?;
        for color in spans.iter().map(|span| span.1).chain([style.color, outline_color, shadow_color]) {
            finite("the text's colour", &color.to_array())?;
        }
        let limits = [
            ("the text's length", string.len() <= MAX_BYTES),
            ("the font's size", style.size <= MAX_SIZE),
            ("the line height", style.line_height <= MAX_SIZE),
            ("the outline's width", outline <= MAX_SIZE),
            ("the number of lines", style.max_lines != Some(0)),
        ];
        for (name, is_in_range) in limits {
            if !is_in_range {
                return Err(Error::OutOfRange(name));
            }
        }
        Ok(())
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        Self::new(string)
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self::new(string)
    }
}
