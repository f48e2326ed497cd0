use bunraku_layout::{Align, Anchor, Command, Flex, Hud, Object, ObjectId, Paint, Param, Region};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{block, hud};

fn object(kind: u8, amount: f32) -> Object {
    match kind {
        0 => block(amount, 20.0),
        1 => block(0.0, amount).with_grow(1.0).with_paint(Paint::Texture(1)),
        2 => block(0.0, 0.0).with_flex(Flex::row(3.0).wrapping()).with_padding(2.0).with_max_size([amount; 2]),
        3 => block(0.0, 0.0).with_flex(Flex::column(1.0)).with_padding(4.0).clipping(),
        4 => Object::new(Region::ellipse(0.0, 0.0, amount, 60.0)).clipping(),
        5 => block(amount, 9.0).with_paint(Paint::Custom(5)).with_placement(Anchor::BOTTOM_RIGHT),
        6 => block(amount, 0.0).with_flex(Flex::row(0.0).with_align(Align::Stretch)),
        _ => block(0.0, 0.0).with_flex(Flex::column(0.0)).with_placement(Anchor::STRETCH).with_z(-1),
    }
}

/// Edits of objects that are gone, and cycles, are refused alike on both sides.
fn apply(hud: &mut Hud, ids: &mut Vec<ObjectId>, (edit, one, other, kind, amount): (u8, usize, usize, u8, f32)) {
    let (id, parent) = (ids[one % ids.len()], ids[other % ids.len()]);
    match edit {
        0..4 => ids.extend(hud.add(parent, object(kind, amount))),
        4 => drop(hud.edit(id, |old| *old = object(kind, amount))),
        5 => drop(hud.set_param(id, Param::from_translation([amount, 5.0]).with_rotation_degrees(kind.into()))),
        6 => drop(hud.set_visible(id, kind % 2 == 0)),
        7 => drop(hud.reparent(id, parent)),
        _ if id != ids[0] => drop(hud.remove(id)),
        _ => {}
    }
}

fn drawn(hud: &mut Hud) -> (Vec<[i32; 2]>, Vec<u32>, Vec<Option<u64>>) {
    let list = hud.draw_list();
    let positions = list.vertices().iter().map(|vertex| vertex.position.map(|at| (at * 64.0).round() as i32));
    let commands = list.commands().map(|command| match command {
        Command::Triangles(batch) => batch.texture,
        Command::Custom(custom) => Some(custom.transform().translation.x.round() as u64),
    });
    (positions.collect(), list.indices().to_vec(), commands.collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn drawing_after_each_edit_ends_as_drawing_once_does(
        edits in prop::collection::vec((0..9u8, 0..64usize, 0..64usize, 0..8u8, (1..30u8).prop_map(|n| 4.0 * f32::from(n))), 1..50)
    ) {
        let [often, once] = [true, false].map(|is_often| {
            let mut hud = hud();
            let mut ids = vec![hud.add(None, object(3, 0.0)).unwrap()];
            for &edit in &edits {
                apply(&mut hud, &mut ids, edit);
                if is_often {
                    hud.draw_list();
                }
            }
            drawn(&mut hud)
        });
        prop_assert_eq!(often, once);
    }
}

#[test]
fn eight_nested_ring_clips_make_few_vertices() {
    let mut hud = hud();
    let mut parent =
        hud.add(None, Object::group(Region::rect(0.0, 0.0, 0.0, 0.0)).with_placement(Anchor::CENTER)).unwrap();
    for _ in 0..8 {
        let ring = Object::new(Region::ring_sector(100.0, 250.0, 0.0, 360.0)).clipping();
        parent =
            hud.add(parent, ring.with_param(Param::from_translation([3.0, 1.0]).with_rotation_degrees(7.0))).unwrap();
    }
    let vertices = hud.draw_list().vertices().len();
    assert!((1000..12_000).contains(&vertices), "{vertices}");
}
