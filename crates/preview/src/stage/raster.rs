//! Which samples a triangle covers.

use bunraku_math::glam::{Vec2, Vec3};

/// Calls `plot` with the column and row, and the weights of the corners, for each sample whose centre lies in the triangle.
///
/// Corners are in samples, with (0, 0) at the outer corner of the first.
#[inline]
pub(super) fn fill(corners: [Vec2; 3], width: usize, height: usize, mut plot: impl FnMut([usize; 2], Vec3)) {
    // Lets neighbours overlap by more than rounding, so that no crack opens between them.
    const OVERLAP: f32 = 1e-4;
    let [a, b, c] = corners.map(|corner| corner - 0.5);
    let area = (b - a).perp_dot(c - a);
    if !area.is_normal() {
        return;
    }
    let per_x = Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y) / area;
    let per_y = Vec3::new(c.x - b.x, a.x - c.x, b.x - a.x) / area;
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    // Casting saturates, which cuts the ranges off at 0.
    for y in low.y.ceil() as usize..((high.y + 1.0) as usize).min(height) {
        let weights = Vec3::X + per_y * (y as f32 - a.y);
        let (mut left, mut right) = (low.x, high.x);
        for corner in 0..3 {
            let crossing = a.x - (weights[corner] + OVERLAP) / per_x[corner];
            if per_x[corner] > 0.0 {
                left = left.max(crossing);
            } else if per_x[corner] < 0.0 {
                right = right.min(crossing);
            }
        }
        for x in left.ceil() as usize..((right + 1.0) as usize).min(width) {
            plot([x, y], weights + per_x * (x as f32 - a.x));
        }
    }
}
