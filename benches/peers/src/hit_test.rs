//! Hit tests on a HUD beside a scan that undoes each object's transform in turn.

use bunraku_layout::{Hud, Input, Object, Param, Region, Viewport};
use bunraku_math::glam::{DVec3, Vec2};

use crate::Result;
use crate::report::Row;
use crate::timing::race;

const OBJECTS: usize = 10_000;
const MOVES: usize = OBJECTS / 100;
const POINTS: usize = 100;
const SCREEN: Vec2 = Vec2::new(3840.0, 2160.0);
const HALF_SIZE: Vec2 = Vec2::new(16.0, 8.0);

/// Returns places and angles that spread evenly over the screen: multiples of three square roots, modulo 1.
fn spread(number: usize) -> Param {
    let fractions = (DVec3::new(2.0, 3.0, 5.0).map(f64::sqrt) * number as f64).fract().as_vec3();
    Param::from_translation(fractions.truncate() * SCREEN).with_rotation_degrees(fractions.z * 360.0)
}

/// Returns the moves and the points of a frame.
fn frame(number: usize) -> (impl Iterator<Item = (usize, Param)>, impl Iterator<Item = Vec2>) {
    let moves = (number * MOVES..).take(MOVES).map(|index| (index * 7919 % OBJECTS, spread(OBJECTS + index)));
    (moves, (number * POINTS..).take(POINTS).map(|index| spread(1000 * OBJECTS + index).translation))
}

/// The scan has the best of it: its objects are packed, and keep their sine and cosine.
pub fn measure() -> Result<Row> {
    let mut hud = Hud::new(Viewport::new(SCREEN))?;
    let region = Region::rect(-HALF_SIZE.x, -HALF_SIZE.y, 2.0 * HALF_SIZE.x, 2.0 * HALF_SIZE.y);
    let add = |index| hud.add(None, Object::new(region.clone()).with_param(spread(index)));
    let ids = (0..OBJECTS).map(add).collect::<std::result::Result<Vec<_>, _>>()?;
    let undo = |param: Param| (param.translation, Vec2::from_angle(-param.rotation_degrees.to_radians()));
    let mut undone: Vec<_> = (0..OBJECTS).map(spread).map(undo).collect();

    let (mut our_hits, mut scan_hits) = (Vec::new(), Vec::new());
    let mut ours = || {
        let (moves, points) = frame(our_hits.len() / POINTS);
        moves.for_each(|(index, param)| hud.set_param(ids[index], param).unwrap());
        hud.update(1.0 / 60.0, &Input::new());
        our_hits.extend(points.map(|point| hud.hit_test(point)));
    };
    let mut scan = || {
        let (moves, points) = frame(scan_hits.len() / POINTS);
        moves.for_each(|(index, param)| undone[index] = undo(param));
        let topmost = |point: Vec2| {
            undone.iter().rposition(|&(centre, turn)| turn.rotate(point - centre).abs().cmplt(HALF_SIZE).all())
        };
        scan_hits.extend(points.map(|point| Some(ids[topmost(point)?])));
    };
    let nanoseconds = race(1, [&mut ours, &mut scan]);

    assert!(our_hits == scan_hits && our_hits.iter().any(Option::is_some), "the hits differ");
    Ok(Row::new("hit-test", "scan", "frame", nanoseconds))
}
