use std::f32::consts::PI;

use bunraku_layout::glam::Vec2;
use bunraku_layout::{Error, Object, Param, Rect, Region};

use crate::{area, assert_near, drawn, hud};

#[test]
fn a_panel_turns_about_its_pivot_and_then_moves() {
    let region = Region::rect(0.0, 0.0, 200.0, 80.0).with_pivot([100.0, 40.0]);
    let panel = Object::new(region).with_param(Param::from_translation([310.0, 85.0]).with_rotation_degrees(30.0));
    assert_near(panel.to_parent([0.0, 0.0]), [343.397, 40.359]);
    assert_near(panel.to_local([343.397, 40.359]), [0.0, 0.0]);
    assert_near(Vec2::from(drawn(&panel).vertices()[0].position), [343.397, 40.359]);
    assert!(panel.contains([345.0, 45.0]) && !panel.contains([315.0, 160.0]));

    let mut hud = hud();
    let id = hud.add(None, panel).unwrap();
    assert_near(hud.to_screen(id, [0.0, 0.0]), [343.397, 40.359]);
}

#[test]
fn each_shape_is_drawn_with_its_area() {
    let comb = [[0.0, 0.0], [300.0, 0.0], [300.0, 200.0], [200.0, 200.0], [200.0, 100.0], [0.0, 100.0]];
    let strip = [[0.0, 0.0], [0.0, 100.0], [100.0, 0.0], [100.0, 100.0], [100.0, 100.0], [200.0, 0.0]];
    let cases = [
        (Region::rect(5.0, 5.0, 200.0, 80.0), 16_000.0),
        (Region::rounded_rect(0.0, 0.0, 400.0, 200.0, 50.0), 80_000.0 - 2500.0 * (4.0 - PI)),
        (Region::rounded_rect(0.0, 0.0, 200.0, 200.0, 999.0), 10_000.0 * PI),
        (Region::nine_slice(Rect::new(0.0, 0.0, 100.0, 10.0), 8.0, 0.25), 1000.0),
        (Region::ellipse(0.0, 0.0, 400.0, 200.0), 20_000.0 * PI),
        (Region::ring_sector(100.0, 200.0, 30.0, -270.0), 22_500.0 * PI),
        (Region::ring_sector(0.0, 200.0, 0.0, 1000.0), 40_000.0 * PI),
        (Region::polygon(&comb).unwrap(), 40_000.0),
        (Region::strip(&strip, None).unwrap(), 10_000.0),
        (Region::triangles(&strip, None).unwrap(), 5000.0),
    ];
    for (region, expected) in cases {
        let found = area(&drawn(&Object::new(region.clone())));
        assert!((found / expected - 1.0).abs() < 2e-3, "{region:?}: {found} against {expected}");
    }
}

#[test]
fn a_sector_turns_clockwise_from_the_x_axis() {
    for quarter in [Region::ring_sector(10.0, 20.0, -90.0, 90.0), Region::ring_sector(10.0, 20.0, 720.0, -90.0)] {
        assert!(quarter.contains([10.0, -10.0]));
        assert!(![[10.0, 10.0], [-10.0, -10.0], [3.0, -3.0], [15.0, -15.0]].iter().any(|&at| quarter.contains(at)));
    }
}

#[test]
fn a_bad_polygon_is_refused_with_the_reason() {
    let refusal = |points: &[[f32; 2]]| Region::polygon(points).unwrap_err();
    assert_eq!(refusal(&[]), Error::TooFewPoints(0));
    assert_eq!(refusal(&[[0.0, 0.0], [1.0, 1.0]]), Error::TooFewPoints(2));
    assert_eq!(refusal(&[[0.0, 0.0], [1.0, 1.0], [0.0, 0.0]]), Error::TooFewPoints(2));
    assert_eq!(refusal(&[[0.0, 0.0], [1.0, f32::NAN], [0.0, 1.0]]), Error::PointNotFinite(1));
    assert_eq!(refusal(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), Error::NoArea);
    let bow_tie = [[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]];
    assert_eq!(refusal(&bow_tie), Error::CrossesItself(0, 2));
    let pinched = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 0.0], [0.0, 4.0]];
    let spiked = [[0.0, 0.0], [4.0, 0.0], [8.0, 0.0], [6.0, 0.0], [0.0, 4.0]];
    let star: Vec<[f32; 2]> = (0..5).map(|tip| Vec2::from_angle(tip as f32 * 0.8 * PI).to_array()).collect();
    for points in [&pinched[..], &spiked, &star] {
        assert!(matches!(refusal(points), Error::CrossesItself(..)), "{points:?}");
    }
}

#[test]
fn a_polygon_may_be_closed_repeat_points_and_go_either_way() {
    let mut points = [[0.0, 0.0], [5.0, 0.0], [10.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0], [0.0, 0.0]];
    for _ in 0..2 {
        assert_eq!(area(&drawn(&Object::new(Region::polygon(&points).unwrap()))), 100.0);
        points.reverse();
    }
}

#[test]
fn triangles_and_uvs_have_to_add_up() {
    let points = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
    assert_eq!(Region::triangles(&points, None), Err(Error::IncompleteTriangle(4)));
    assert_eq!(Region::strip(&points, Some(&points[..3])), Err(Error::LengthMismatch { points: 4, uvs: 3 }));
    assert_eq!(Region::strip(&[[1.0, 1.0]; 4], None), Err(Error::NoArea));
}

#[test]
fn a_shape_with_a_bad_number_is_refused_by_a_hud_and_is_nothing_alone() {
    let regions = [
        Region::rect(f32::NAN, 0.0, 10.0, 10.0),
        Region::rect(10.0, 10.0, -10.0, -10.0),
        Region::ellipse(0.0, 0.0, f32::INFINITY, 10.0),
        Region::ring_sector(20.0, 10.0, 0.0, 90.0),
        Region::ring_sector(0.0, 10.0, f32::NAN, 90.0),
        Region::rect(0.0, 0.0, 10.0, 10.0).with_pivot([f32::NAN, 0.0]),
    ];
    for object in regions.map(Object::new) {
        assert!(hud().add(None, object.clone()).is_err(), "{object:?}");
        assert!(!object.contains([5.0, 5.0]) && drawn(&object).vertices().is_empty(), "{object:?}");
    }
}
