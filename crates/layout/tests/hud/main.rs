//! Everything but input, through the public API.

mod allocation;
mod drawing;
mod features;
mod motion;
mod placement;
mod properties;
mod regions;
mod tree;

use bunraku_layout::glam::Vec2;
use bunraku_layout::{DrawList, Hud, Object, Region, Vertex, Viewport};

fn hud() -> Hud {
    Hud::new(Viewport::new([800.0, 600.0])).unwrap()
}

fn square(x: f32, y: f32, side: f32) -> Object {
    Object::new(Region::rect(x, y, side, side))
}

fn drawn(object: &Object) -> DrawList {
    let mut list = DrawList::new();
    list.push(object);
    list
}

#[track_caller]
fn assert_near(found: impl Into<Option<Vec2>>, expected: impl Into<Vec2>) {
    let (found, expected) = (found.into().unwrap(), expected.into());
    assert!(found.abs_diff_eq(expected, 1e-3), "found {found}, expected {expected}");
}

fn triangles(list: &DrawList) -> impl DoubleEndedIterator<Item = [Vertex; 3]> {
    list.indices().as_chunks::<3>().0.iter().map(|indices| indices.map(|index| list.vertices()[index as usize]))
}

/// Twice the area, positive if the corners are clockwise on screen.
fn turn(corners: [[f32; 2]; 3]) -> f64 {
    let [a, b, c] = corners.map(|corner| Vec2::from(corner).as_dvec2());
    (a - c).perp_dot(b - c)
}

fn area(list: &DrawList) -> f32 {
    triangles(list).map(|triangle| turn(triangle.map(|vertex| vertex.position)) / 2.0).sum::<f64>() as f32
}

/// Returns the colour of the topmost triangle that holds a point.
fn color_at(list: &DrawList, point: impl Into<Vec2>) -> Option<[u8; 4]> {
    let point = point.into().to_array();
    let holds = |triangle: &[Vertex; 3]| {
        let [a, b, c] = triangle.map(|vertex| vertex.position);
        turn([a, b, c]) > 0.0 && [[a, b, point], [b, c, point], [c, a, point]].into_iter().all(|part| turn(part) >= 0.0)
    };
    triangles(list).rfind(holds).map(|triangle| triangle[0].color)
}
