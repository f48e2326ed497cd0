use bunraku_layout::glam::{Mat4, Vec2, Vec4};
use bunraku_layout::{
    Anchor, Arrangement, DepthRange, Edges, Fit, Hud, Object, ObjectId, Param, Pin, Placement, Rect, Region, Viewport,
};

use crate::{assert_near, hud, square};

#[track_caller]
fn assert_on_screen(hud: &mut Hud, id: ObjectId, [left, top, right, bottom]: [f32; 4]) {
    let bounds = hud.bounds(id).unwrap();
    assert_near(hud.to_screen(id, bounds.min), [left, top]);
    assert_near(hud.to_screen(id, bounds.max), [right, bottom]);
}

#[test]
fn anchors_place_and_stretch_within_their_margins() {
    let cases: [(Placement, _); 7] = [
        (Anchor::TOP_LEFT.with_margin(10.0).into(), [10.0, 10.0, 50.0, 50.0]),
        (Anchor::CENTER.with_margin(10.0).into(), [380.0, 280.0, 420.0, 320.0]),
        (Anchor::BOTTOM_RIGHT.with_margin(10.0).into(), [750.0, 550.0, 790.0, 590.0]),
        (Anchor::STRETCH.with_margin(10.0).into(), [10.0, 10.0, 790.0, 590.0]),
        (Anchor::STRETCH.with_margin(350.0).into(), [350.0, 300.0, 450.0, 300.0]),
        (Anchor::span([0.5, 1.0], [1.0, 1.0]).with_margin(10.0).into(), [410.0, 550.0, 790.0, 590.0]),
        (Rect::new(1.0, 2.0, 30.0, 400.0).into(), [1.0, 2.0, 31.0, 402.0]),
    ];
    for (placement, expected) in cases {
        let mut hud = hud();
        let id = hud.add(None, square(-7.0, 3.0, 40.0).with_placement(placement)).unwrap();
        assert_on_screen(&mut hud, id, expected);
    }
}

#[test]
fn a_stretched_object_keeps_its_corner_radius_and_its_pivots_fraction() {
    let mut hud = hud();
    let panel = Object::new(Region::rounded_rect(0.0, 0.0, 40.0, 40.0, 20.0)).with_placement(Anchor::STRETCH);
    let panel = hud.add(None, panel).unwrap();
    let corner = hud.add(panel, square(0.0, 0.0, 10.0).with_placement(Anchor::BOTTOM_RIGHT)).unwrap();
    assert_eq!([5.0, 7.0].map(|at| hud.hit_test([at, at])), [None, Some(panel)]);
    assert_on_screen(&mut hud, corner, [790.0, 590.0, 800.0, 600.0]);
    hud.set_param(panel, Param::IDENTITY.with_scale([0.5, 0.5])).unwrap();
    assert_on_screen(&mut hud, panel, [200.0, 150.0, 600.0, 450.0]);
}

#[test]
fn each_fit_scales_the_reference_in_its_own_way() {
    let cases = [
        (Fit::Expand, [780.0, 580.0, 800.0, 600.0]),
        (Fit::Letterbox, [780.0, 380.0, 800.0, 400.0]),
        (Fit::Shrink, [740.0, 540.0, 800.0, 600.0]),
        (Fit::Width, [780.0, 580.0, 800.0, 600.0]),
        (Fit::Height, [740.0, 540.0, 800.0, 600.0]),
        (Fit::Stretch, [780.0, 540.0, 800.0, 600.0]),
    ];
    let mut hud = hud();
    let corner = hud.add(None, square(0.0, 0.0, 10.0).with_placement(Anchor::BOTTOM_RIGHT)).unwrap();
    for (fit, expected) in cases {
        hud.set_viewport(Viewport::new([800.0, 600.0]).with_reference([400.0, 100.0], fit)).unwrap();
        assert_on_screen(&mut hud, corner, expected);
        assert_eq!(hud.hit_test([expected[0] + 1.0, expected[1] + 1.0]), Some(corner));
    }
}

#[test]
fn anchors_keep_to_the_safe_area_and_a_backdrop_does_not() {
    let notch = Edges { left: 60.0, top: 20.0, ..Edges::ZERO };
    let mut hud = Hud::new(Viewport::new([800.0, 600.0]).with_scale_factor(2.0).with_safe_area(notch)).unwrap();
    let backdrop = hud.add(None, square(0.0, 0.0, 1.0).with_placement(Placement::Screen)).unwrap();
    let corner = hud.add(None, square(0.0, 0.0, 10.0).with_placement(Anchor::TOP_LEFT.with_margin(5.0))).unwrap();
    assert_on_screen(&mut hud, corner, [70.0, 30.0, 90.0, 50.0]);
    assert_on_screen(&mut hud, backdrop, [0.0, 0.0, 800.0, 600.0]);
}

#[test]
fn a_minimised_window_shows_nothing_and_a_bad_viewport_is_refused() {
    let mut hud = hud();
    let id = hud.add(None, square(0.0, 0.0, 10.0).with_placement(Anchor::STRETCH)).unwrap();
    hud.set_viewport(Viewport::new([0.0, 0.0]).with_reference([640.0, 360.0], Fit::Letterbox)).unwrap();
    assert!(hud.draw_list().indices().is_empty() && hud.hit_test([0.0, 0.0]).is_none());
    let good = Viewport::new([100.0, 100.0]);
    hud.set_viewport(good).unwrap();
    for bad in
        [Viewport::new([f32::NAN, 1.0]), good.with_scale_factor(0.0), good.with_reference([0.0, 1.0], Fit::Width)]
    {
        assert!(hud.set_viewport(bad).is_err());
    }
    assert_eq!((hud.viewport(), hud.hit_test([50.0, 50.0])), (good, Some(id)));
}

fn container(arrangement: Arrangement) -> (Hud, [ObjectId; 3]) {
    let mut hud = hud();
    let container = hud.add(None, square(100.0, 100.0, 200.0).with_arrangement(arrangement)).unwrap();
    hud.add(container, square(0.0, 0.0, 77.0).with_placement(Anchor::CENTER)).unwrap();
    let children = [10.0, 30.0, 20.0].map(|side| hud.add(container, square(0.0, 0.0, side)).unwrap());
    (hud, children)
}

#[test]
fn containers_line_children_up_with_gaps_padding_and_alignment() {
    let cases = [
        (Arrangement::row(5.0).with_padding(2.0), [[102.0, 102.0], [117.0, 102.0], [152.0, 102.0]]),
        (Arrangement::column(5.0), [[100.0, 100.0], [100.0, 115.0], [100.0, 150.0]]),
        (Arrangement::grid(2, [5.0, 1.0]), [[100.0, 100.0], [125.0, 100.0], [100.0, 131.0]]),
        (Arrangement::row(5.0).with_alignment([1.0, 0.5]), [[230.0, 195.0], [245.0, 185.0], [280.0, 190.0]]),
    ];
    for (arrangement, corners) in cases {
        let (mut hud, children) = container(arrangement);
        for (child, corner) in children.into_iter().zip(corners) {
            assert_near(hud.to_screen(child, Vec2::ZERO), corner);
        }
    }
    assert!(hud().add(None, square(0.0, 0.0, 1.0).with_arrangement(Arrangement::grid(0, [0.0, 0.0]))).is_err());
}

#[test]
fn a_param_never_moves_neighbours_but_resizing_hiding_and_removing_do() {
    let (mut hud, [first, second, third]) = container(Arrangement::row(0.0));
    hud.set_param(first, Param::from_translation([3.0, 0.0]).with_scale([5.0, 5.0])).unwrap();
    assert_near(hud.to_screen(first, [5.0, 5.0]), [108.0, 105.0]);
    assert_near(hud.to_screen(third, Vec2::ZERO), [140.0, 100.0]);
    hud.edit(first, |first| first.region = Region::rect(0.0, 0.0, 15.0, 5.0)).unwrap();
    assert_near(hud.to_screen(third, Vec2::ZERO), [145.0, 100.0]);
    hud.set_visible(second, false).unwrap();
    assert_near(hud.to_screen(third, Vec2::ZERO), [115.0, 100.0]);
    hud.remove(first);
    assert_near(hud.to_screen(third, Vec2::ZERO), [100.0, 100.0]);
}

/// Looks along -z from the origin, and sees 90° each way.
const PERSPECTIVE: Mat4 = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_W, Vec4::new(0.0, 0.0, 0.1, 0.0));

#[test]
fn a_pin_follows_its_point_and_the_camera_and_hides_behind_it() {
    let mut hud = hud();
    let turned = Param::IDENTITY.with_rotation_degrees(40.0).with_scale([2.0, 3.0]);
    let parent = hud.add(None, square(0.0, 0.0, 50.0).with_param(turned)).unwrap();
    let plate = hud.add(parent, square(0.0, 0.0, 20.0).with_placement(Pin::at([1.0, 1.0, -2.0]))).unwrap();
    assert!(!hud.is_shown(plate));
    hud.set_camera(PERSPECTIVE, DepthRange::ZeroToOne).unwrap();
    assert_near(hud.to_screen(plate, [10.0, 10.0]), [600.0, 150.0]);
    hud.set_camera(PERSPECTIVE * Mat4::from_translation([-1.0, 0.0, 0.0].into()), DepthRange::ZeroToOne).unwrap();
    assert_eq!(hud.hit_test([400.0, 150.0]), Some(plate));
    for z in [2.0, 0.0] {
        hud.set_placement(plate, Pin::at([1.0, 0.0, z])).unwrap();
        assert!(!hud.is_shown(plate) && hud.hit_test([400.0, 300.0]).is_none());
    }
}

#[test]
fn a_pin_behind_an_orthographic_camera_is_hidden() {
    let mut hud = hud();
    let plate = hud.add(None, square(0.0, 0.0, 20.0).with_placement(Pin::at([0.0, 0.0, -0.5]))).unwrap();
    for (depth, shown) in [(DepthRange::MinusOneToOne, true), (DepthRange::ZeroToOne, false)] {
        hud.set_camera(Mat4::IDENTITY, depth).unwrap();
        assert_eq!(hud.is_shown(plate), shown);
    }
}

#[test]
fn a_held_pin_stays_at_the_edge_on_the_side_of_its_point() {
    let cases = [
        ([0.0, 0.5, -1.0], [400.0, 150.0], None),
        ([9.0, 0.0, -1.0], [780.0, 300.0], Some(Vec2::X)),
        ([0.0, 9.0, -1.0], [400.0, 20.0], Some(Vec2::NEG_Y)),
        ([-0.1, 0.0, 5.0], [20.0, 300.0], Some(Vec2::NEG_X)),
        ([1.0, 0.0, 0.0], [780.0, 300.0], Some(Vec2::X)),
        ([0.0, 0.0, 5.0], [400.0, 580.0], Some(Vec2::Y)),
    ];
    let mut hud = hud();
    hud.set_camera(PERSPECTIVE, DepthRange::ZeroToOne).unwrap();
    for (point, expected, direction) in cases {
        let marker = hud.add(None, square(-5.0, -5.0, 10.0).with_placement(Pin::at(point).held_at_edge(20.0))).unwrap();
        assert_near(hud.to_screen(marker, Vec2::ZERO), expected);
        assert_eq!(hud.edge_direction(marker).map(|direction| (direction * 1e3).round() / 1e3), direction);
    }
}
