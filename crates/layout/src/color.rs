use std::ops::Mul;

/// A colour from 0 to 1, with straight (not premultiplied) alpha.
///
/// Channels are multiplied and interpolated as they are, with no conversion from sRGB. A tint may exceed 1 to
/// brighten; only the vertices' colours are clamped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Color {
    /// The red channel.
    pub red: f32,
    /// The green channel.
    pub green: f32,
    /// The blue channel.
    pub blue: f32,
    /// 0 is transparent, 1 opaque.
    pub alpha: f32,
}

impl Color {
    /// As a tint, changes nothing.
    pub const WHITE: Self = Self::gray(1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::gray(0.0);

    /// Makes a colour from its channels.
    pub const fn new(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self { red, green, blue, alpha }
    }

    /// Makes an opaque grey. As a tint, a level below 1 darkens and one above 1 brightens.
    pub const fn gray(level: f32) -> Self {
        Self::new(level, level, level, 1.0)
    }

    /// Makes an opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0)
    }

    /// Replaces the alpha.
    #[must_use]
    pub const fn with_alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// Returns red, green, blue and alpha.
    pub const fn to_array(self) -> [f32; 4] {
        [self.red, self.green, self.blue, self.alpha]
    }

    /// Returns red, green, blue and alpha, clamped and rounded to bytes.
    #[inline]
    pub fn to_rgba8(self) -> [u8; 4] {
        let byte = |channel: f32| (channel * 255.0 + 0.5) as u8;
        [byte(self.red), byte(self.green), byte(self.blue), byte(self.alpha)]
    }

    pub(crate) fn lerp(self, to: Self, weight: f32) -> Self {
        self.zip(to, |from, to| from + (to - from) * weight)
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            red: join(self.red, other.red),
            green: join(self.green, other.green),
            blue: join(self.blue, other.blue),
            alpha: join(self.alpha, other.alpha),
        }
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl Mul for Color {
    type Output = Self;

    #[inline]
    fn mul(self, tint: Self) -> Self {
        self.zip(tint, f32::mul)
    }
}
