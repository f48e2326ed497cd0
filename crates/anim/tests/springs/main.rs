//! Hair, tails and capes.

mod colliders;
mod motion;
#[path = "../playing/mod.rs"]
mod playing;

use bunraku_anim::glam::{Quat, Vec3, vec3};
use bunraku_anim::*;
use playing::position;

/// The joints of the rope are bones 1 to 6, and 7 is its end.
const JOINTS: usize = 6;
const LINK: f32 = 0.1;
const GRAVITY: Vec3 = vec3(0.0, -9.8, 0.0);

/// A body at the origin, and a rope that stands out from it along x.
fn rope() -> Skeleton {
    let link = |bone: usize| Transform::from_translation(if bone < 2 { Vec3::ZERO } else { Vec3::X * LINK });
    Skeleton::new((0..JOINTS + 2).map(|bone| Bone::new("", bone.checked_sub(1), link(bone)))).unwrap()
}

fn chain(spring: Spring) -> SpringChain {
    SpringChain::new((1..=JOINTS).map(|bone| (bone, spring)), JOINTS + 1)
}

fn springs(spring: Spring, colliders: &[Collider]) -> SpringBones {
    SpringBones::new(&rope(), &SpringSettings::new([chain(spring)], colliders.to_vec())).unwrap()
}

fn hair() -> Spring {
    Spring::new(120.0, 9.0).with_drag(1.5).with_gravity(GRAVITY).with_radius(0.02)
}

/// Runs about, bobs and turns.
fn dash(time: f32) -> Transform {
    let translation =
        vec3(0.8 * (1.0 - (2.0 * time).cos()), 0.04 * (1.0 - (9.0 * time).cos()), 0.5 * (1.0 - (3.0 * time).cos()));
    Transform { rotation: Quat::from_rotation_y(1.0 - (2.5 * time).cos()), ..Transform::from_translation(translation) }
}

/// Takes a frame from the rest pose, and returns the rope's joints and its end in model space.
fn frame(springs: &mut SpringBones, placement: Transform, seconds: f64) -> Vec<Vec3> {
    let mut pose = Pose::new(&rope());
    springs.update(&mut pose, placement, seconds).unwrap();
    assert!(pose.locals().all(|local| local.is_finite() && local.rotation.is_normalized()), "{pose:?}");
    (1..JOINTS + 2).map(|bone| position(&pose, bone)).collect()
}

/// Stands still at 60 Hz, and returns the last frame.
fn wait(springs: &mut SpringBones, placement: Transform, seconds: u32) -> Vec<Vec3> {
    (0..60 * seconds).map(|_| frame(springs, placement, playing::FRAME)).last().unwrap()
}

fn distance(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

fn at_rest() -> Vec<Vec3> {
    (0..=JOINTS).map(|joint| Vec3::X * LINK * joint as f32).collect()
}
