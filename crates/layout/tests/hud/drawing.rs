use std::f32::consts::{PI, SQRT_2};

use bunraku_layout::glam::Vec2;
use bunraku_layout::{Color, Command, Fill, Hud, Object, Paint, Param, Rect, Region, Viewport};

use crate::{area, assert_near, color_at, drawn, hud, square, triangles, turn};

#[test]
fn neighbours_with_one_texture_share_a_batch_and_order_is_kept() {
    let mut hud = hud();
    let plain = Paint::Solid(Color::BLACK);
    for paint in [plain, Paint::None, plain, Paint::Texture(7), Paint::Texture(7), Paint::Custom(3), Paint::Texture(7)]
    {
        hud.add(None, square(0.0, 0.0, 10.0).with_paint(paint)).unwrap();
    }
    hud.add(None, square(900.0, 0.0, 10.0)).unwrap();
    let list = hud.draw_list();
    let summary = list.commands().map(|command| match command {
        Command::Triangles(batch) => (batch.texture, Some(batch.indices)),
        Command::Custom(custom) => (Some(custom.key()), None),
    });
    let expected = [(None, Some(0..12)), (Some(7), Some(12..24)), (Some(3), None), (Some(7), Some(24..30))];
    assert_eq!(summary.collect::<Vec<_>>(), expected);
    assert_eq!((list.vertex_bytes().len(), list.index_bytes().len()), (20 * 20, 30 * 4));
}

#[test]
fn a_fill_draws_its_part_and_the_empty_part_is_still_hit() {
    let cases = [
        (Fill::Right, [10.0, 50.0]),
        (Fill::Left, [90.0, 50.0]),
        (Fill::Down, [50.0, 10.0]),
        (Fill::Up, [50.0, 90.0]),
        (Fill::Clockwise, [60.0, 30.0]),
        (Fill::CounterClockwise, [40.0, 30.0]),
    ];
    for (fill, first_filled) in cases {
        for amount in [-1.0, 0.0, 0.25, 0.5, 0.75, 1.0, 2.0_f32] {
            let mut hud = hud();
            let gauge = hud.add(None, square(0.0, 0.0, 100.0).with_fill(fill, amount)).unwrap();
            assert!((area(hud.draw_list()) - 10_000.0 * amount.clamp(0.0, 1.0)).abs() < 0.01, "{fill:?} {amount}");
            assert_eq!(color_at(hud.draw_list(), first_filled).is_some(), amount > 0.0, "{fill:?} {amount}");
            assert_eq!(hud.hit_test(100.0 - Vec2::from(first_filled)), Some(gauge));
        }
    }
}

#[test]
fn a_radial_fill_follows_a_sectors_own_arc() {
    let dial = Object::new(Region::ring_sector(100.0, 200.0, 135.0, 270.0)).with_fill(Fill::Clockwise, 0.8);
    let list = drawn(&dial);
    assert!((area(&list) / (0.8 * 22_500.0 * PI) - 1.0).abs() < 2e-3);
    let filled = |degrees: f32| color_at(&list, Vec2::from_angle(degrees.to_radians()) * 150.0).is_some();
    assert_eq!([130.0, 140.0, 349.0, 353.0].map(filled), [false, true, true, false]);
}

#[test]
fn clips_and_fills_uncover_the_texture_without_squeezing_it() {
    let mut hud = hud();
    let turned = Param::IDENTITY.with_rotation_degrees(20.0);
    let porthole = Object::group(Region::ellipse(10.0, 20.0, 80.0, 60.0)).with_param(turned).clipping();
    let porthole = hud.add(None, porthole).unwrap();
    let region = Region::rect(0.0, 0.0, 100.0, 100.0).with_uv(Rect::new(0.5, 0.0, 0.5, 0.25));
    let picture = hud.add(porthole, Object::new(region).with_fill(Fill::Clockwise, 0.7)).unwrap();
    let vertices = hud.draw_list().vertices().to_vec();
    assert!(vertices.len() > 20);
    for vertex in vertices {
        let local = hud.to_local(picture, vertex.position).unwrap();
        assert_near(Vec2::from(vertex.uv), [0.5 + local.x / 200.0, local.y / 400.0]);
    }
}

#[test]
fn a_strip_keeps_the_uvs_of_its_points() {
    let (points, uvs) =
        ([[0.0, 0.0], [0.0, 9.0], [9.0, 0.0], [9.0, 9.0]], [[1.0, 1.0], [1.0, 0.0], [0.0, 1.0], [0.0, 0.0]]);
    let list = drawn(&Object::new(Region::strip(&points, Some(&uvs)).unwrap()));
    assert_eq!(list.indices().len(), 6);
    list.vertices().iter().for_each(|vertex| assert_near(1.0 - Vec2::from(vertex.position) / 9.0, vertex.uv));
}

#[test]
fn a_nine_slice_keeps_its_borders_when_it_is_resized() {
    let mut hud = hud();
    let panel = Object::new(Region::nine_slice(Rect::new(0.0, 0.0, 32.0, 32.0), 8.0, 0.25));
    hud.add(None, panel.with_placement(Rect::new(0.0, 0.0, 400.0, 10.0))).unwrap();
    let mut lines = |axis: usize| {
        let line =
            |vertex: &bunraku_layout::Vertex| (vertex.position[axis].round() as i32, (vertex.uv[axis] * 4.0) as i32);
        Vec::from_iter(hud.draw_list().vertices().iter().map(line).collect::<std::collections::BTreeSet<_>>())
    };
    assert_eq!(lines(0), [(0, 0), (8, 1), (392, 3), (400, 4)]);
    assert_eq!(lines(1), [(0, 0), (5, 1), (5, 3), (10, 4)]);
}

#[test]
fn custom_content_gets_its_transform_colour_and_nested_clip() {
    let mut hud = hud();
    let frame = |degrees| {
        let param = Param::from_color(Color::gray(0.5)).with_rotation_degrees(degrees);
        Object::group(Region::rect(100.0, 100.0, 100.0, 100.0)).with_param(param).clipping()
    };
    let outer = hud.add(None, frame(0.0)).unwrap();
    let inner = hud.add(outer, frame(45.0)).unwrap();
    hud.add(inner, square(140.0, 140.0, 20.0).with_paint(Paint::Custom(1))).unwrap();
    hud.add(None, square(0.0, 0.0, 20.0).with_paint(Paint::Custom(2))).unwrap();

    let commands: Vec<Command> = hud.draw_list().commands().collect();
    let [Command::Custom(clipped), Command::Custom(free)] = &commands[..] else { panic!("{commands:?}") };
    assert_eq!((clipped.color(), clipped.bounds()), (Color::gray(0.25), Rect::new(140.0, 140.0, 20.0, 20.0)));
    assert_near(clipped.transform().transform_point2(Vec2::splat(140.0)), [150.0, 150.0 - 10.0 * SQRT_2]);
    assert_near(clipped.scissor().min, [100.0, 100.0]);
    assert_near(clipped.scissor().max, [200.0, 200.0]);
    assert_eq!(clipped.clip().map(<[Vec2]>::len).collect::<Vec<_>>(), [8]);
    assert_eq!((free.clip().len(), free.scissor()), (0, Rect::new(0.0, 0.0, 800.0, 600.0)));
}

#[test]
fn clips_with_shared_edges_lose_and_double_nothing() {
    let mut hud = hud();
    let ring = Region::ring_sector(100.0, 200.0, 0.0, 360.0);
    let moved = Param::from_translation([400.0, 300.0]).with_rotation_degrees(17.0);
    let mut parent = hud.add(None, Object::group(ring.clone()).with_param(moved).clipping()).unwrap();
    for _ in 0..3 {
        parent = hud.add(parent, Object::group(ring.clone()).clipping()).unwrap();
    }
    hud.add(parent, square(-300.0, -300.0, 600.0)).unwrap();
    assert!((area(hud.draw_list()) / area(&drawn(&Object::new(ring))) - 1.0).abs() < 1e-5);
}

#[test]
fn curves_stay_within_a_tenth_of_a_pixel_at_any_scale() {
    for scale in [0.3, 1.0, 40.0] {
        let mut hud = Hud::new(Viewport::new([8000.0, 8000.0]).with_scale_factor(scale)).unwrap();
        hud.add(None, Object::new(Region::ellipse(0.0, 0.0, 100.0, 100.0))).unwrap();
        let corners: Vec<Vec2> = hud.draw_list().vertices().iter().map(|vertex| vertex.position.into()).collect();
        let radius = 50.0 * scale;
        let sag = radius - corners[0].midpoint(corners[1]).distance(Vec2::splat(radius));
        assert!((0.05..=0.101).contains(&sag), "{sag} at {scale}");
    }
}

#[test]
fn mirrored_triangles_are_still_clockwise() {
    let list = drawn(&square(0.0, 0.0, 10.0).with_param(Param::IDENTITY.with_scale([-1.0, 1.0])));
    assert_eq!(
        triangles(&list).map(|corners| turn(corners.map(|vertex| vertex.position))).collect::<Vec<_>>(),
        [100.0; 2]
    );
}

#[test]
fn a_size_that_overflows_is_refused_or_not_drawn() {
    let mut hud = hud();
    assert!(hud.add(None, Object::new(Region::rect(0.0, 0.0, f32::MAX, 9.0))).is_err());
    hud.add(None, square(0.0, 0.0, 1e20).with_param(Param::IDENTITY.with_scale([1e20, 1.0]))).unwrap();
    assert_eq!(hud.draw_list().vertices(), []);
}
