//! Fills a draw list: each shape is cut into convex pieces, by its fill, and then by its clip.

use slotmap::SecondaryMap;

use super::clips::Clip;
use super::convex::{Convex, Corner};
use super::list::{Brush, Content};
use crate::glam::{Affine2, DAffine2};
use crate::region::Figure;
use crate::tree::{Key, Tree};
use crate::{Color, DrawList, Object, Paint, Rect};

/// Memory that is kept so that a warm frame allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    outline: Vec<Corner>,
    piece: Convex,
    part: Convex,
    clip_of: SecondaryMap<Key, Clip>,
}

/// An object as it appears on the screen.
struct Appearance<'a> {
    object: &'a Object,
    figure: Figure<'a>,
    transform: Affine2,
    tint: Color,
    clip: Option<Clip>,
    screen: Rect,
}

impl Appearance<'_> {
    fn scissor(&self) -> Rect {
        self.clip.as_ref().map_or(self.screen, |clip| clip.bounds.intersection(self.screen))
    }

    fn is_in_sight(&self) -> bool {
        self.figure.extent().transformed(&self.transform).overlaps(self.scissor())
    }

    /// Returns the transform, and how many pixels a unit of the object covers.
    fn projection(&self) -> (DAffine2, f64) {
        let transform = self.transform.as_daffine2();
        let (x_axis, y_axis) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        (transform, x_axis.length_squared().max(y_axis.length_squared()).sqrt())
    }
}

impl DrawList {
    /// Adds one object on top, with its parent's space as the screen. One that a `Hud` would refuse adds nothing.
    pub fn push(&mut self, object: &Object) {
        let transform = object.transform();
        if object.visible && object.validate().is_ok() && transform.is_finite() && !object.param.has_zero_scale() {
            let figure = object.region.figure(object.region.bounds());
            let tint = object.param.color;
            self.paint(&Appearance { object, figure, transform, tint, clip: None, screen: Rect::EVERYWHERE });
        }
    }

    /// Draws a tree that is up to date.
    pub(crate) fn redraw(&mut self, tree: &Tree) {
        self.clear();
        for (key, node) in tree.back_to_front().filter(|(_, node)| node.placed.is_drawn()) {
            let appearance = Appearance {
                object: &node.object,
                figure: node.figure(),
                transform: node.placed.world,
                tint: node.placed.color,
                // A clipping ancestor is drawn whenever its descendants are, and before them.
                clip: node.placed.clip.map(|ancestor| self.scratch.clip_of[ancestor].clone()),
                screen: tree.canvas.screen,
            };
            self.paint(&appearance);
            if node.object.clipping {
                let clip = self.clip_to(&appearance);
                self.scratch.clip_of.insert(key, clip);
            }
        }
    }

    fn paint(&mut self, appearance: &Appearance) {
        if appearance.tint.alpha <= 0.0 || !appearance.is_in_sight() {
            return;
        }
        match appearance.object.paint {
            Paint::None => {}
            Paint::Solid(color) => self.paint_shape(appearance, None, color * appearance.tint),
            Paint::Texture(id) => self.paint_shape(appearance, Some(id), appearance.tint),
            Paint::Custom(key) => self.output.push_custom(Content {
                key,
                transform: appearance.transform,
                bounds: appearance.figure.bounds,
                color: appearance.tint,
                scissor: appearance.scissor(),
                clip: appearance.clip.as_ref().map_or(0..0, |clip| clip.polygons.clone()),
            }),
        }
    }

    fn paint_shape(&mut self, appearance: &Appearance, texture: Option<u64>, color: Color) {
        let Appearance { object, figure, .. } = appearance;
        if object.fill_amount <= 0.0 {
            return;
        }
        let Self { output, clips, scratch: Scratch { outline, piece, part, .. } } = self;
        let brush = Brush { texture, color: color.to_rgba8(), uv: figure.uv() };
        let windows = object.fill.windows(object.fill_amount, figure);
        let (transform, pixels_per_unit) = appearance.projection();
        figure.for_each_piece(pixels_per_unit, outline, |corners| {
            for window in &windows {
                piece.set(corners);
                window.iter().for_each(|&plane| piece.cut(plane));
                if !piece.project(&transform) {
                    continue;
                }
                let Some(clip) = &appearance.clip else {
                    output.push_polygon(piece.corners(), &brush);
                    continue;
                };
                let bounds = piece.bounds();
                for polygon in clip.polygons.clone() {
                    if clips.intersect(polygon, piece.corners(), bounds, part) {
                        output.push_polygon(part.corners(), &brush);
                    }
                }
            }
        });
    }

    /// Returns the part of an object's shape that lies within its own clip.
    fn clip_to(&mut self, appearance: &Appearance) -> Clip {
        let Self { clips, scratch: Scratch { outline, piece, part, .. }, .. } = self;
        let start = clips.len();
        let (transform, pixels_per_unit) = appearance.projection();
        appearance.figure.for_each_piece(pixels_per_unit, outline, |corners| {
            piece.set(corners);
            if !piece.project(&transform) {
                return;
            }
            let Some(outer) = &appearance.clip else { return clips.push(piece) };
            let bounds = piece.bounds();
            for polygon in outer.polygons.clone() {
                if clips.intersect(polygon, piece.corners(), bounds, part) {
                    clips.push(part);
                }
            }
        });
        clips.since(start)
    }
}
