use std::f32::consts::TAU;

use bunraku_layout::glam::Vec2;
use bunraku_layout::{Anchor, Arrangement, Color, Hud, Object, ObjectId, Param, Placement, Rect, Region};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{color_at, hud};

fn point(reach: f32) -> impl Strategy<Value = Vec2> {
    [-reach..reach, -reach..reach].prop_map(Vec2::from)
}

fn region() -> impl Strategy<Value = Region> {
    let size = || (40.0..500.0_f32, 40.0..500.0_f32);
    let star = vec(40.0..300.0_f32, 3..12).prop_map(|radii| {
        let corner =
            |(index, radius): (usize, &f32)| Vec2::from_angle(TAU * index as f32 / radii.len() as f32) * radius;
        Region::polygon(&radii.iter().enumerate().map(corner).collect::<Vec<_>>()).unwrap()
    });
    let shape = prop_oneof![
        size().prop_map(|(w, h)| Region::rect(-w / 2.0, -h / 2.0, w, h)),
        size().prop_map(|(w, h)| Region::nine_slice(Rect::new(-w / 2.0, 0.0, w, h), 30.0, 0.25)),
        size().prop_map(|(w, h)| Region::ellipse(-w / 2.0, -h / 2.0, w, h)),
        (size(), 0.0..200.0_f32).prop_map(|((w, h), radius)| Region::rounded_rect(-w / 2.0, -h / 2.0, w, h, radius)),
        (0.0..100.0_f32, -400.0..400.0_f32, -400.0..400.0_f32).prop_map(|(inner, start, sweep)| Region::ring_sector(
            inner,
            inner + 150.0,
            start,
            sweep
        )),
        vec(point(250.0), 3..7).prop_map(|points| Region::strip(&points, None).unwrap()),
        star,
    ];
    (shape, point(80.0)).prop_map(|(shape, pivot)| shape.with_pivot(pivot))
}

fn param() -> impl Strategy<Value = Param> {
    let scale = || prop_oneof![4 => 0.6..1.6_f32, 1 => -1.6..-0.6_f32];
    (point(120.0), -720.0..720.0_f32, [scale(), scale()])
        .prop_map(|(by, degrees, scale)| Param::from_translation(by).with_rotation_degrees(degrees).with_scale(scale))
}

fn object() -> impl Strategy<Value = Object> {
    let placement = prop_oneof![
        4 => Just(Placement::Auto),
        1 => Just(Anchor::CENTER.into()),
        1 => Just(Anchor::span([0.1, 0.2], [0.9, 0.7]).into()),
    ];
    (region(), param(), placement, -1..2, 0..10).prop_map(|(region, param, placement, z, role)| {
        let object = Object::new(region).with_param(param).with_placement(placement).with_z(z);
        match role {
            0..4 => object.clipping(),
            4 => object.hidden(),
            5 => object.with_arrangement(Arrangement::grid(2, [4.0, 4.0])),
            _ => object,
        }
    })
}

/// Adds objects under a group in the middle of the screen. Each is painted with its index, in red.
fn build(objects: &[(Object, Index)]) -> (Hud, Vec<ObjectId>) {
    let mut hud = hud();
    let middle = Object::group(Region::rect(-200.0, -200.0, 400.0, 400.0)).with_placement(Anchor::CENTER);
    let mut ids = vec![hud.add(None, middle).unwrap()];
    for (object, parent) in objects {
        let object = object.clone().with_paint(Color::hex((ids.len() as u32) << 16));
        ids.push(hud.add(*parent.get(&ids), object).unwrap());
    }
    (hud, ids)
}

fn scene() -> impl Strategy<Value = Vec<(Object, Index)>> {
    vec((object(), any::<Index>()), 1..9)
}

fn probes() -> impl Iterator<Item = Vec2> {
    (0..300).map(|index| Vec2::new((index % 20) as f32 * 39.7 + 9.3, (index / 20) as f32 * 39.1 + 11.7))
}

/// Adds the subtrees under `from` to another HUD.
fn copy_children(hud: &Hud, from: Option<ObjectId>, copy: &mut Hud, to: Option<ObjectId>) {
    for child in hud.children(from) {
        let added = copy.add(to, hud.object(child).unwrap().clone()).unwrap();
        copy_children(hud, Some(child), copy, Some(added));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn to_screen_and_back_returns_the_point(objects in scene(), point in point(300.0)) {
        let (mut hud, ids) = build(&objects);
        for id in ids {
            let on_screen = hud.to_screen(id, point).unwrap();
            prop_assert!(hud.to_local(id, on_screen).unwrap().abs_diff_eq(point, 2e-3));
        }
    }

    #[test]
    fn the_pivot_stays_fixed_under_rotation_and_scale(objects in scene(), region in region(), param in param()) {
        let (mut hud, ids) = build(&objects);
        let (pivot, moved) = (region.pivot(), Param::from_translation(param.translation));
        let alone = Object::new(region).with_param(param);
        prop_assert!(alone.to_parent(pivot).abs_diff_eq(pivot + param.translation, 1e-3));

        let id = hud.add(ids.last().copied(), alone.with_placement(Anchor::RIGHT)).unwrap();
        let turned = hud.to_screen(id, pivot).unwrap();
        hud.set_param(id, moved).unwrap();
        prop_assert!(hud.to_screen(id, pivot).unwrap().abs_diff_eq(turned, 1e-3));
    }

    #[test]
    fn a_point_hits_the_object_whose_triangles_are_topmost_there(objects in scene()) {
        let (mut hud, ids) = build(&objects);
        let list = hud.draw_list().clone();
        let drawn_at = |point: Vec2| color_at(&list, point).map(|[red, ..]| ids[usize::from(red)]);
        for point in probes() {
            let (hit, drawn) = (hud.hit_test(point), drawn_at(point));
            // Within the tolerance of curves, the two may differ next to an edge of either.
            let around = (0..16).map(|step| point + Vec2::from_angle(step as f32 * TAU / 16.0) * 0.15);
            let near_an_edge = || around.clone().any(|near| hud.hit_test(near) != hit || drawn_at(near) != drawn);
            prop_assert!(hit == drawn || { near_an_edge }(), "at {point}: hit {hit:?}, drawn {drawn:?}");
        }
    }

    #[test]
    fn a_hud_that_was_edited_equals_one_built_afresh(
        objects in scene(),
        edits in vec((0..6, any::<Index>(), any::<Index>(), object(), any::<bool>()), 1..12),
    ) {
        let (mut edited, mut ids) = build(&objects);
        for (kind, first, second, object, look) in edits {
            if look {
                edited.draw_list();
            }
            // Some of these are refused, for a removed object or a cycle.
            let (first, second) = (*first.get(&ids[1..]), *second.get(&ids));
            match kind {
                0 => drop(edited.set_param(first, object.param)),
                1 => drop(edited.edit(first, |old| *old = object.with_paint(old.paint))),
                2 => drop(edited.reparent(first, second)),
                3 => drop(edited.move_before(first, second)),
                4 => drop(edited.remove(first)),
                _ => ids.extend(edited.add(second, object.with_paint(Color::hex(ids.len() as u32)))),
            }
        }
        let mut fresh = hud();
        copy_children(&edited, None, &mut fresh, None);
        prop_assert_eq!(edited.draw_list().vertices(), fresh.draw_list().vertices());
        let paint_at = |hud: &mut Hud, point| hud.hit_test(point).map(|id| hud.object(id).unwrap().paint);
        for point in probes() {
            prop_assert_eq!(paint_at(&mut edited, point), paint_at(&mut fresh, point));
        }
    }
}
