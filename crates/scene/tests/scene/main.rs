//! The scene through its public API.

mod cost;
mod editing;
mod frames;
mod model;
mod saving;
mod spaces;

use bunraku_scene::glam::{Mat4, Quat, Vec3};
use bunraku_scene::{NodeId, Scene, Transform};

fn step(x: f32) -> Transform {
    Transform::from_translation(Vec3::X * x)
}

/// Turned and unevenly scaled, so that a turned child of it shears.
fn skewing(seed: f32) -> Transform {
    let rotation = Quat::from_scaled_axis(Vec3::new(seed.sin(), seed.cos(), 0.5));
    Transform { translation: Vec3::new(seed, 1.0, -2.0), rotation, scale: Vec3::new(2.0, 0.5, 1.25) }
}

/// Adds nodes one under the other, each a step of 1 along x.
fn chain(scene: &mut Scene, length: usize) -> Vec<NodeId> {
    let mut nodes = Vec::with_capacity(length);
    for _ in 0..length {
        nodes.push(scene.add(nodes.last().copied(), step(1.0)).unwrap());
    }
    nodes
}

#[track_caller]
fn assert_close(actual: Mat4, expected: Mat4) {
    assert!(actual.abs_diff_eq(expected, 1e-5), "{actual} is not {expected}");
}
