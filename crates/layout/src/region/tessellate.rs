//! Cuts a region into convex pieces, finely enough for the size at which it is seen.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use super::{Sector, Shape, SizedRegion};
use crate::Edges;
use crate::convex::Corner;
use crate::glam::{DVec2, Vec2};

/// How far a chord may lie from its arc, in pixels.
const TOLERANCE: f64 = 0.1;
/// Keeps the tolerance on circles of up to 85,000 pixels' radius, and bounds the work on larger ones.
const MIN_STEP_RADIANS: f64 = TAU / 2048.0;

impl SizedRegion<'_> {
    /// Calls `visit` with each convex piece, in the region's own space and with UVs in fractions of the picture.
    pub(crate) fn for_each_piece(
        &self,
        pixels_per_unit: f64,
        piece: &mut Vec<Corner>,
        mut visit: impl FnMut(&[Corner]),
    ) {
        if self.bounds.is_empty() {
            return;
        }
        piece.clear();
        match &self.region.shape {
            Shape::Rect => visit(&self.corners()),
            Shape::Rounded { radius } => {
                self.outline_rounded(self.fitted(*radius).into(), pixels_per_unit, piece);
                visit(piece);
            }
            Shape::Ellipse => {
                piece.extend(arc(0.0, TAU, self.outer_pixels(pixels_per_unit)).skip(1).map(|at| self.on_ellipse(at)));
                visit(piece);
            }
            Shape::Sector(sector) => self.cut_sector(sector, pixels_per_unit, visit),
            Shape::NineSlice { border, uv_border } => self.cut_nine_slice(*border, *uv_border, visit),
            Shape::Mesh(mesh) => {
                for triangle in mesh.triangles() {
                    let corner = |i: usize| Corner { uv: triangle.uvs[i], ..self.corner(triangle.corners[i].into()) };
                    visit(&[0, 1, 2].map(corner));
                }
            }
        }
    }

    /// As [`for_each_piece`](Self::for_each_piece), but in few pieces, which cover the [`hole`](Self::hole) too.
    pub(crate) fn for_each_cover(
        &self,
        pixels_per_unit: f64,
        piece: &mut Vec<Corner>,
        mut visit: impl FnMut(&[Corner]),
    ) {
        match &self.region.shape {
            Shape::NineSlice { .. } => visit(&self.corners()),
            Shape::Sector(sector) => {
                piece.clear();
                piece.extend(self.rim(sector, pixels_per_unit).map(|at| self.on_ellipse(at)));
                if sector.is_whole() {
                    return visit(&piece[1..]);
                }
                // A slice of over half a turn is not convex. Each step is under an eighth, so three parts are.
                let steps = piece.len() - 1;
                let parts = if f64::from(sector.sweep_radians) > PI { 3 } else { 1 };
                for part in 0..parts {
                    piece.extend_from_within(steps * part / parts..=steps * (part + 1) / parts);
                    piece.push(self.on_ellipse(DVec2::ZERO));
                    visit(&piece[steps + 1..]);
                    piece.truncate(steps + 1);
                }
            }
            _ => self.for_each_piece(pixels_per_unit, piece, visit),
        }
    }

    /// Gives the convex outline of a ring's hole; no corners for any other shape.
    pub(crate) fn hole(&self, pixels_per_unit: f64, outline: &mut Vec<Corner>) {
        outline.clear();
        let Shape::Sector(sector) = &self.region.shape else { return };
        let inner = |at: DVec2| self.on_ellipse(at * f64::from(sector.hole));
        outline.extend(self.rim(sector, pixels_per_unit).map(inner));
        if !sector.is_whole() {
            let (start, sweep) = (f64::from(sector.start_radians), f64::from(sector.sweep_radians));
            outline.extend(arc(start + sweep, TAU - sweep, 0.0).skip(1).map(inner));
        }
        outline.pop();
    }

    fn rim(&self, sector: &Sector, pixels_per_unit: f64) -> impl Iterator<Item = DVec2> + use<> {
        arc(sector.start_radians.into(), sector.sweep_radians.into(), self.outer_pixels(pixels_per_unit))
    }

    fn outer_pixels(&self, pixels_per_unit: f64) -> f64 {
        self.size().max_element() * 0.5 * pixels_per_unit
    }

    fn corners(&self) -> [Corner; 4] {
        [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|at| self.corner(at))
    }

    fn size(&self) -> DVec2 {
        self.bounds.max.as_dvec2() - self.bounds.min.as_dvec2()
    }

    fn corner(&self, fractions: DVec2) -> Corner {
        Corner { position: self.bounds.min.as_dvec2() + fractions * self.size(), uv: fractions.as_vec2() }
    }

    fn on_ellipse(&self, on_unit_circle: DVec2) -> Corner {
        self.corner(on_unit_circle * 0.5 + 0.5)
    }

    fn outline_rounded(&self, radius: f64, pixels_per_unit: f64, outline: &mut Vec<Corner>) {
        let radii = radius / self.size();
        for (quarter, sharp) in [DVec2::ONE, DVec2::Y, DVec2::ZERO, DVec2::X].into_iter().enumerate() {
            let center = sharp + (1.0 - 2.0 * sharp) * radii;
            let directions = arc(quarter as f64 * FRAC_PI_2, FRAC_PI_2, radius * pixels_per_unit);
            outline.extend(directions.map(|direction| self.corner(center + direction * radii)));
        }
    }

    fn cut_sector(&self, sector: &Sector, pixels_per_unit: f64, mut visit: impl FnMut(&[Corner])) {
        let hole = f64::from(sector.hole);
        let mut directions = self.rim(sector, pixels_per_unit);
        let Some(mut from) = directions.next() else { return };
        for to in directions {
            let quad = [from, to, to * hole, from * hole].map(|at| self.on_ellipse(at));
            visit(if hole > 0.0 { &quad } else { &quad[..3] });
            from = to;
        }
    }

    fn cut_nine_slice(&self, border: Edges, uv_border: Edges, mut visit: impl FnMut(&[Corner])) {
        let (lines, uv_lines) = (slice_lines(border, self.bounds.size()), slice_lines(uv_border, Vec2::ONE));
        let corner = |(x, y): (usize, usize)| Corner {
            uv: Vec2::new(uv_lines[x].x, uv_lines[y].y),
            ..self.corner(Vec2::new(lines[x].x, lines[y].y).into())
        };
        for (x, y) in (0..9).map(|cell| (cell % 3, cell / 3)) {
            visit(&[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(corner));
        }
    }
}

/// Returns where the four lines of a nine-slice lie on each axis, in fractions of `size`.
fn slice_lines(border: Edges, size: Vec2) -> [Vec2; 4] {
    let whole = size.max(border.top_left() + border.bottom_right());
    [Vec2::ZERO, border.top_left() / whole, 1.0 - border.bottom_right() / whole, Vec2::ONE]
}

/// Returns points on the unit circle, both ends included, close enough for a circle of `radius_pixels`.
fn arc(start_radians: f64, sweep_radians: f64, radius_pixels: f64) -> impl Iterator<Item = DVec2> {
    // A chord over the angle a lies r a² / 8 from its arc.
    let longest_step = (8.0 * TOLERANCE / radius_pixels).sqrt().clamp(MIN_STEP_RADIANS, FRAC_PI_4);
    let steps = (sweep_radians / longest_step).ceil().max(1.0);
    let step = DVec2::from_angle(sweep_radians / steps);
    std::iter::successors(Some(DVec2::from_angle(start_radians)), move |&point| Some(step.rotate(point)))
        .take(steps as usize + 1)
}
