//! Turns one object into triangles: its shape is cut into convex pieces, by its fill, and then by its clip.

use super::clips::{ClipId, Clips, Cutter, pixels_per_unit};
use super::mesh::{Brush, Mesh, Vertex};
use crate::convex::{Convex, Corner, MIN_AREA};
use crate::glam::{Affine2, Mat2, Vec2};
use crate::region::SizedRegion;
use crate::typeset::{LabelId, Quad, Typesetter, View};
use crate::{Atlas, Color, Object, Paint, Rect, Text};

/// Text that is scaled or turned is rasterised at the next of this many sizes to a doubling, so that an animation
/// does not fill the atlas.
const SIZES_PER_OCTAVE: f32 = 4.0;
/// A scale that is less than this much of a step above one of those sizes is rounding, and takes that size.
const SIZE_STEP_TOLERANCE: f32 = 0.01;
/// A transform within this fraction of the viewport's scale differs from it by rounding alone.
const SCALE_TOLERANCE: f32 = 1e-5;

/// Memory that is kept so that a warm frame allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub cutter: Cutter,
    outline: Vec<Corner>,
    piece: Convex,
    quads: Vec<Quad>,
}

/// What the renderer is told of custom content.
#[derive(Clone, Debug)]
pub(super) struct Content {
    pub key: u64,
    pub transform: Affine2,
    pub bounds: Rect,
    pub color: Color,
    pub scissor: Rect,
    pub clip: Option<ClipId>,
}

/// An object as it appears on the screen.
#[derive(Clone, Copy)]
pub(super) struct Appearance<'a> {
    pub object: &'a Object,
    pub region: SizedRegion<'a>,
    /// The object's, or its state's.
    pub paint: Paint,
    pub transform: Affine2,
    pub tint: Color,
    pub clip: Option<ClipId>,
    /// Nothing outside this is seen.
    pub scissor: Rect,
}

impl Appearance<'_> {
    /// Returns whether any of a rectangle of the object's space may be seen.
    #[inline]
    pub(super) fn shows(&self, rect: Rect) -> bool {
        self.tint.alpha > 0.0 && rect.transformed(&self.transform).overlaps(self.scissor)
    }

    #[inline]
    pub(super) fn content(&self) -> Option<Content> {
        let Self { paint: Paint::Custom(key), transform, region, tint: color, scissor, clip, .. } = *self else {
            return None;
        };
        self.shows(region.extent()).then_some(Content { key, transform, bounds: region.bounds, color, scissor, clip })
    }
}

pub(super) struct Painter<'a> {
    pub mesh: &'a mut Mesh,
    pub clips: &'a Clips,
    pub scratch: &'a mut Scratch,
}

impl Painter<'_> {
    /// Returns the texture of the triangles, if there are any. Plain colour comes from the atlas if there is one.
    #[inline(always)]
    pub(super) fn paint_shape(&mut self, appearance: &Appearance, atlas: Option<&Atlas>) -> Option<u64> {
        let Appearance { object, region, tint, .. } = *appearance;
        let (texture, color, uv) = match (appearance.paint, atlas) {
            (Paint::None | Paint::Custom(_), _) => return None,
            (Paint::Texture(id), _) => (Some(id), tint, region.uv()),
            (Paint::Solid(color), None) => (None, color * tint, region.uv()),
            (Paint::Solid(color), Some(atlas)) => {
                (Some(Atlas::TEXTURE), color * tint, Rect::from_min_size(atlas.white_uv(), Vec2::ZERO))
            }
        };
        if object.fill_amount <= 0.0 || !appearance.shows(region.extent()) {
            return None;
        }
        let brush = Brush { color: color.to_rgba8(), uv };
        if region.is_rect() && object.fill_amount >= 1.0 {
            self.paint_rect(region.bounds, &appearance.transform, appearance.clip, brush);
        } else {
            self.paint_pieces(appearance, brush);
        }
        texture
    }

    /// `screen_scale` is the viewport's: text that has no scale of its own is drawn pixel for pixel.
    pub(super) fn paint_text(
        &mut self,
        appearance: &Appearance,
        (label, text): (LabelId, &Text),
        (fonts, atlas): (&mut dyn Typesetter, &mut Atlas),
        screen_scale: f32,
    ) {
        let Appearance { object, region, mut transform, tint, .. } = *appearance;
        let frame = region.bounds.inset(object.sizing.padding);
        transform.translation = transform.transform_point2(frame.min);
        let is_pixel_aligned = transform
            .matrix2
            .abs_diff_eq(Mat2::from_diagonal(Vec2::splat(screen_scale)), screen_scale * SCALE_TOLERANCE);
        let pixels_per_unit = if is_pixel_aligned {
            transform.translation = transform.translation.round();
            screen_scale
        } else {
            let steps =
                ((pixels_per_unit(&transform) / screen_scale).log2() * SIZES_PER_OCTAVE - SIZE_STEP_TOLERANCE).ceil();
            screen_scale * (steps / SIZES_PER_OCTAVE).exp2()
        };

        let mut quads = std::mem::take(&mut self.scratch.quads);
        let view =
            View { size: frame.size(), pixels_per_unit, is_pixel_aligned, characters: object.visible_characters };
        fonts.draw(label, text, view, atlas, &mut quads);
        for Quad { rect, uv, color } in quads.drain(..) {
            let on_screen = rect.transformed(&transform);
            if on_screen.overlaps(appearance.scissor) && on_screen.is_finite() {
                self.paint_rect(rect, &transform, appearance.clip, Brush { color: (color * tint).to_rgba8(), uv });
            }
        }
        self.scratch.quads = quads;
    }

    #[inline(always)]
    fn paint_rect(&mut self, rect: Rect, transform: &Affine2, clip: Option<ClipId>, brush: Brush) {
        let area = transform.matrix2.determinant() * rect.size().element_product();
        if f64::from(area.abs()) < MIN_AREA {
            return;
        }
        if let Some(clip) =
            clip.filter(|&clip| !self.clips.get(clip).interior.contains_rect(rect.transformed(transform)))
        {
            return self.paint_clipped_rect(rect, transform, clip, brush);
        }
        let (Rect { min, max }, uv) = (rect, brush.uv);
        let vertex = |x, y, u, v| Vertex {
            position: transform.transform_point2(Vec2::new(x, y)).to_array(),
            uv: [u, v],
            color: brush.color,
        };
        let (top_left, top_right) =
            (vertex(min.x, min.y, uv.min.x, uv.min.y), vertex(max.x, min.y, uv.max.x, uv.min.y));
        let (bottom_left, bottom_right) =
            (vertex(min.x, max.y, uv.min.x, uv.max.y), vertex(max.x, max.y, uv.max.x, uv.max.y));
        self.mesh.push_quad(if area < 0.0 {
            [bottom_left, bottom_right, top_right, top_left]
        } else {
            [top_left, top_right, bottom_right, bottom_left]
        });
    }

    fn paint_clipped_rect(&mut self, rect: Rect, transform: &Affine2, clip: ClipId, brush: Brush) {
        let mut piece = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| {
            // Selected, not interpolated, so that tiles share their edges exactly.
            let corner = Vec2::select(uv.cmpeq(Vec2::ZERO), rect.min, rect.max);
            Corner { position: transform.transform_point2(corner).as_dvec2(), uv }
        });
        if transform.matrix2.determinant() < 0.0 {
            piece.reverse();
        }
        for (part, _) in self.clips.cut(clip, &piece, &mut self.scratch.cutter).iter() {
            self.mesh.push_polygon(part, brush);
        }
    }

    #[inline(never)]
    fn paint_pieces(&mut self, appearance: &Appearance, brush: Brush) {
        let Appearance { object, region, .. } = appearance;
        let Self { mesh, clips, scratch: Scratch { outline, piece, cutter, .. } } = self;
        let windows = object.fill.windows(object.fill_amount, region);
        let transform = appearance.transform.as_daffine2();
        region.for_each_piece(pixels_per_unit(&appearance.transform).into(), outline, |corners| {
            for window in &windows {
                piece.set(corners);
                for &plane in window.iter() {
                    piece.cut(plane);
                }
                if !piece.project(&transform) {
                    continue;
                }
                let Some(clip) = appearance.clip else {
                    mesh.push_polygon(piece.corners(), brush);
                    continue;
                };
                for (part, _) in clips.cut(clip, piece.corners(), cutter).iter() {
                    mesh.push_polygon(part, brush);
                }
            }
        });
    }
}
