//! Simple solids as triangles.

use std::f32::consts::{FRAC_PI_2, TAU};

use bunraku_math::glam::{Mat4, Vec3};

use super::{Look, Triangle};

const SIDES: usize = 12;
const CAP_ROWS: usize = 3;

pub(super) const CAPSULE_TRIANGLES: usize = 2 * SIDES * (2 * CAP_ROWS + 1);
pub(super) const SPINDLE_TRIANGLES: usize = 16;

/// Covers a grid of cells, given the position and normal at each column and row of its vertices.
pub(super) fn sheet(
    columns: usize,
    rows: usize,
    color: Vec3,
    vertex: impl Fn(usize, usize) -> (Vec3, Vec3),
) -> Vec<Triangle> {
    let width = columns + 1;
    let vertices: Vec<_> = (0..width * (rows + 1)).map(|index| vertex(index % width, index / width)).collect();
    let triangle = |indices: [usize; 3]| Triangle {
        corners: indices.map(|index| vertices[index].0),
        normals: indices.map(|index| vertices[index].1),
        look: Look::Plain(color),
    };
    let cells = (0..width * rows).filter(|index| index % width < columns);
    cells.flat_map(|at| [[at, at + width, at + 1], [at + 1, at + width, at + width + 1]].map(triangle)).collect()
}

pub(super) fn capsule(from: Vec3, to: Vec3, radius: f32, color: Vec3) -> Vec<Triangle> {
    let along = (to - from).normalize_or(Vec3::Y);
    let (first, second) = along.any_orthonormal_pair();
    sheet(SIDES, 2 * CAP_ROWS + 1, color, |side, row| {
        let (center, step) = if row <= CAP_ROWS { (from, row) } else { (to, row - 1) };
        let (rise, width) = ((step as f32 / CAP_ROWS as f32 - 1.0) * FRAC_PI_2).sin_cos();
        let (sin, cos) = (side as f32 / SIDES as f32 * TAU).sin_cos();
        let normal = (first * cos + second * sin) * width + along * rise;
        (center + normal * radius, normal)
    })
}

/// A double pyramid, widest near `from`, whose edges turn with `frame` to show the bone's twist.
pub(super) fn spindle(from: Vec3, to: Vec3, frame: Mat4, radius: f32, color: Vec3) -> Vec<Triangle> {
    let Some(along) = (to - from).try_normalize() else { return Vec::new() };
    let across = |axis: Vec3| frame.transform_vector3(axis).normalize_or_zero().cross(along);
    let first = Vec3::AXES.map(across).into_iter().find(|side| side.length() > 0.6);
    let first = first.map_or(along.any_orthonormal_vector(), Vec3::normalize);
    let sides = [first, along.cross(first), -first, first.cross(along)];
    sheet(4, 2, color, |side, row| ([from, from.lerp(to, 0.2) + sides[side % 4] * radius, to][row], Vec3::ZERO))
}
