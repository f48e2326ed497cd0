//! Cuts convex pieces down to what their clipping ancestors leave of them.
//!
//! A clip is one object's shape on the screen, and a link to the clip around that. Shapes are never intersected with
//! each other: a piece goes through them in turn, and is split only where an outline crosses it. A ring is a convex
//! outline less a convex hole, so that no cut runs across its inside.

use std::ops::Range;

use crate::Rect;
use crate::convex::{self, Convex, Corner, MIN_AREA};
use crate::glam::{Affine2, Vec2};
use crate::region::SizedRegion;

/// Clockwise convex polygons on the screen.
#[derive(Clone, Debug, Default)]
pub(super) struct Polygons {
    corners: Vec<Corner>,
    polygons: Vec<(Range<usize>, Rect)>,
}

impl Polygons {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&[Corner], Rect)> {
        self.polygons.iter().map(|(corners, bounds)| (&self.corners[corners.clone()], *bounds))
    }

    fn push(&mut self, corners: &[Corner]) {
        let start = self.corners.len();
        self.corners.extend_from_slice(corners);
        self.polygons.push((start..self.corners.len(), convex::bounds(corners)));
    }

    fn truncate(&mut self, count: usize) {
        self.polygons.truncate(count);
        self.corners.truncate(self.polygons.last().map_or(0, |(corners, _)| corners.end));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ClipId(u32);

#[derive(Clone, Debug, Default)]
pub(super) struct Clip {
    outer: Option<ClipId>,
    /// Together they cover the shape and its hole.
    covers: Polygons,
    /// One or none.
    hole: Polygons,
    /// Everything outside this is clipped away, by this clip or those around it.
    pub bounds: Rect,
    /// Nothing inside this is clipped.
    pub interior: Rect,
    /// All that is left, as the renderer gets it. Worked out when custom content first needs it.
    has_outlines: bool,
    outlines: Vec<Range<usize>>,
    points: Vec<Vec2>,
}

/// Memory for cutting.
#[derive(Clone, Debug, Default)]
pub(super) struct Cutter {
    outline: Vec<Corner>,
    rest: Convex,
    part: Convex,
    parts: Polygons,
    next: Polygons,
}

/// The clips of a HUD. Their memory is used again.
#[derive(Clone, Debug, Default)]
pub(super) struct Clips {
    clips: Vec<Clip>,
    free: Vec<ClipId>,
}

impl Clips {
    #[inline]
    pub(super) fn get(&self, id: ClipId) -> &Clip {
        &self.clips[id.0 as usize]
    }

    pub(super) fn add(&mut self) -> ClipId {
        self.free.pop().unwrap_or_else(|| {
            self.clips.push(Clip::default());
            ClipId(self.clips.len() as u32 - 1)
        })
    }

    pub(super) fn remove(&mut self, id: ClipId) {
        self.free.push(id);
    }

    pub(super) fn set(
        &mut self,
        id: ClipId,
        region: SizedRegion,
        world: &Affine2,
        outer: Option<ClipId>,
        cutter: &mut Cutter,
    ) {
        let around = outer.map(|outer| self.get(outer));
        let (outer_bounds, outer_interior) =
            around.map_or((Rect::UNBOUNDED, Rect::UNBOUNDED), |clip| (clip.bounds, clip.interior));
        let clip = &mut self.clips[id.0 as usize];
        (clip.outer, clip.has_outlines) = (outer, false);
        clip.covers.truncate(0);
        clip.hole.truncate(0);

        let Cutter { outline, part, .. } = cutter;
        let (transform, pixels_per_unit) = (world.as_daffine2(), f64::from(pixels_per_unit(world)));
        let mut project = |corners: &[Corner], polygons: &mut Polygons| {
            part.set(corners);
            if part.project(&transform) {
                polygons.push(part.corners());
            }
        };
        region.for_each_cover(pixels_per_unit, outline, |corners| project(corners, &mut clip.covers));
        region.hole(pixels_per_unit, outline);
        project(outline, &mut clip.hole);

        let corners = clip.covers.iter().flat_map(|(_, bounds)| [bounds.min, bounds.max]);
        clip.bounds = Rect::from_points(corners).intersection(outer_bounds);
        let is_upright = world.matrix2.x_axis.y == 0.0 && world.matrix2.y_axis.x == 0.0;
        let inner_rect = region.inner_rect().filter(|_| is_upright);
        clip.interior =
            inner_rect.map_or(Rect::EMPTY, |inner_rect| inner_rect.transformed(world).intersection(outer_interior));
    }

    /// Returns the parts of a clockwise convex piece that are left by a clip and those around it.
    pub(super) fn cut<'a>(&self, id: ClipId, piece: &[Corner], cutter: &'a mut Cutter) -> &'a Polygons {
        cutter.parts.truncate(0);
        cutter.parts.push(piece);
        let (bounds, mut next) = (cutter.parts.polygons[0].1, Some(id));
        while let Some(clip) = next.map(|id| self.get(id)).filter(|clip| !clip.interior.contains_rect(bounds)) {
            let Cutter { rest, part, parts, next: kept, .. } = cutter;
            kept.truncate(0);
            for (piece, bounds) in parts.iter().filter(|(_, bounds)| bounds.overlaps(clip.bounds)) {
                clip.cut(piece, bounds, rest, part, kept);
            }
            // Swapping would hand the larger buffers to whichever role comes next, and the others would grow later.
            parts.corners.clone_from(&kept.corners);
            parts.polygons.clone_from(&kept.polygons);
            next = clip.outer;
        }
        &cutter.parts
    }

    /// Works out what [`outlines`](Self::outlines) returns, and returns the least rectangle that holds that.
    pub(super) fn trace(&mut self, id: ClipId, cutter: &mut Cutter) -> Rect {
        if !self.get(id).has_outlines {
            let mut clip = std::mem::take(&mut self.clips[id.0 as usize]);
            clip.outlines.clear();
            clip.points.clear();
            let Clip { covers, hole, outer, outlines, points, .. } = &mut clip;
            let mut keep = |(corners, _): (&[Corner], Rect)| {
                outlines.push(points.len()..points.len() + corners.len());
                points.extend(corners.iter().map(|corner| corner.position.as_vec2()));
            };
            // What is left of the shape's own covers goes after them for a moment.
            let count = covers.polygons.len();
            for index in 0..count {
                cutter.rest.set(&covers.corners[covers.polygons[index].0.clone()]);
                subtract(hole, &mut cutter.rest, &mut cutter.part, covers);
            }
            for own in covers.iter().skip(count) {
                match *outer {
                    Some(outer) => self.cut(outer, own.0, cutter).iter().for_each(&mut keep),
                    None => keep(own),
                }
            }
            covers.truncate(count);
            self.clips[id.0 as usize] = Clip { has_outlines: true, ..clip };
        }
        Rect::from_points(self.get(id).points.iter().copied())
    }

    pub(super) fn outlines(&self, id: Option<ClipId>) -> impl ExactSizeIterator<Item = &[Vec2]> {
        let (outlines, points) =
            id.map(|id| self.get(id)).map_or((&[][..], &[][..]), |clip| (&clip.outlines, &clip.points));
        outlines.iter().map(move |outline| &points[outline.clone()])
    }
}

impl Clip {
    /// Adds to `kept` the parts of a piece that lie in this clip's own shape.
    fn cut(&self, piece: &[Corner], bounds: Rect, rest: &mut Convex, part: &mut Convex, kept: &mut Polygons) {
        let start = kept.polygons.len();
        for (cover, _) in self.covers.iter().filter(|(_, cover)| cover.overlaps(bounds)) {
            rest.set(piece);
            if rest.intersect(cover) {
                subtract(&self.hole, rest, part, kept);
            }
        }
        // A piece that has only been split along the seams between covers stays whole.
        if kept.polygons.len() > start + 1 {
            let area: f64 =
                kept.polygons[start..].iter().map(|(part, _)| convex::area(&kept.corners[part.clone()])).sum();
            if (area - convex::area(piece)).abs() < MIN_AREA {
                kept.truncate(start);
                kept.push(piece);
            }
        }
    }
}

/// Adds to `kept` what lies outside the hole: a part for each of its edges that passes through `rest`.
fn subtract(hole: &Polygons, rest: &mut Convex, part: &mut Convex, kept: &mut Polygons) {
    let Some((hole, _)) = hole.iter().find(|(_, bounds)| bounds.overlaps(convex::bounds(rest.corners()))) else {
        return kept.push(rest.corners());
    };
    for edge in convex::edges(hole) {
        if rest.is_crossed_by(edge) {
            part.set(rest.corners());
            part.cut(edge.opposite());
            if part.has_area() {
                kept.push(part.corners());
            }
            rest.cut(edge);
        }
    }
    // No edge crosses what is left, so it is all inside or all outside.
    if rest.has_area() && !rest.has_middle_in(hole) {
        kept.push(rest.corners());
    }
}

/// Returns how many pixels a unit covers, along the axis where that is most.
pub(super) fn pixels_per_unit(transform: &Affine2) -> f32 {
    let length = |axis: Vec2| axis.as_dvec2().length_squared();
    length(transform.matrix2.x_axis).max(length(transform.matrix2.y_axis)).sqrt() as f32
}
