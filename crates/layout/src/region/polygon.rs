use super::mesh::orientation;
use crate::glam::Vec2;
use crate::{Error, Rect};

/// One side of the outline.
struct Edge {
    /// The edge's place in the outline, once repeated points are left out.
    position: usize,
    from: Vec2,
    to: Vec2,
    bounds: Rect,
}

/// Cuts a simple polygon into triangles, given as indices of `points`.
pub(super) fn triangulate(points: &[Vec2]) -> Result<Vec<[usize; 3]>, Error> {
    let kept: Vec<usize> = (0..points.len()).filter(|&i| points[i] != points[(i + 1) % points.len()]).collect();
    let outline: Vec<Vec2> = kept.iter().map(|&index| points[index]).collect();
    if outline.len() < 3 {
        return Err(Error::TooFewPoints(outline.len().max(1)));
    }
    if outline.iter().all(|&point| orientation(outline[0], outline[1], point) == 0.0) {
        return Err(Error::NoArea);
    }
    if let Some((first, second)) = crossing(&outline) {
        return Err(Error::CrossesItself(kept[first.min(second)], kept[first.max(second)]));
    }
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(outline.iter().map(|point| point.as_dvec2().to_array()), &[], &mut indices);
    Ok(indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| kept[index])).collect())
}

/// Finds two edges that meet where they should not. Only edges that overlap along x are compared.
fn crossing(outline: &[Vec2]) -> Option<(usize, usize)> {
    let next = |position: usize| (position + 1) % outline.len();
    let mut edges: Vec<Edge> = (0..outline.len())
        .map(|position| {
            let (from, to) = (outline[position], outline[next(position)]);
            Edge { position, from, to, bounds: Rect::from_points([from, to]) }
        })
        .collect();
    edges.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));

    edges.iter().enumerate().find_map(|(index, edge)| {
        let mut near = edges[index + 1..].iter().take_while(|other| other.bounds.min.x <= edge.bounds.max.x);
        let other =
            near.find(|other| match (next(edge.position) == other.position, next(other.position) == edge.position) {
                (true, _) => edge.is_retraced_by(other),
                (_, true) => other.is_retraced_by(edge),
                _ => edge.meets(other),
            })?;
        Some((edge.position, other.position))
    })
}

impl Edge {
    fn is_retraced_by(&self, next: &Self) -> bool {
        orientation(self.from, self.to, next.to) == 0.0 && (self.to - self.from).dot(next.to - next.from) < 0.0
    }

    fn meets(&self, other: &Self) -> bool {
        let shared = self.bounds.intersection(other.bounds);
        shared.min.cmple(shared.max).all() && self.reaches_line_of(other) && other.reaches_line_of(self)
    }

    fn reaches_line_of(&self, other: &Self) -> bool {
        orientation(other.from, other.to, self.from) * orientation(other.from, other.to, self.to) <= 0.0
    }
}
