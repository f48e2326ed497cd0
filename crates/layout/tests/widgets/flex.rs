use bunraku_layout::{Align, Anchor, Edges, Flex, Object, Param};

use crate::{block, hud, place};

#[test]
fn a_container_follows_its_children_as_they_come_grow_and_hide() {
    let mut hud = hud();
    let panel = Object::container(Flex::column(10.0)).with_padding(5.0).with_placement(Anchor::BOTTOM_RIGHT);
    let panel = hud.add(None, panel).unwrap();
    let row = hud.add(panel, Object::container(Flex::row(0.0))).unwrap();
    let [first, second] = [(); 2].map(|()| hud.add(row, block(40.0, 20.0)).unwrap());
    let rule = hud.add(panel, block(0.0, 2.0)).unwrap();
    assert_eq!(place(&mut hud, panel), [710.0, 558.0, 90.0, 42.0]);
    assert_eq!(place(&mut hud, rule), [715.0, 593.0, 80.0, 2.0]);

    hud.edit(first, |first| *first = block(100.0, 30.0)).unwrap();
    assert_eq!(place(&mut hud, second), [755.0, 558.0, 40.0, 20.0]);
    hud.set_visible(first, false).unwrap();
    assert_eq!(place(&mut hud, panel), [750.0, 558.0, 50.0, 42.0]);
    assert_eq!(hud.hit_test([760.0, 570.0]), Some(second));
    hud.remove(row);
    assert_eq!(place(&mut hud, panel), [790.0, 588.0, 10.0, 12.0]);
}

#[test]
fn children_share_the_room_that_is_left_within_their_limits() {
    let mut hud = hud();
    let bar = Object::container(Flex::row(10.0)).with_placement(Anchor::span([0.0, 0.0], [1.0, 0.0]));
    let bar = hud.add(None, bar).unwrap();
    let capped = block(0.0, 10.0).with_grow(9.0).with_max_size([70.0, f32::INFINITY]);
    let children = [block(100.0, 10.0), block(0.0, 10.0).with_grow(1.0), block(0.0, 10.0).with_grow(2.0), capped];
    let children = children.map(|child| hud.add(bar, child).unwrap());
    assert_eq!(children.map(|child| place(&mut hud, child)[2]), [100.0, 200.0, 400.0, 70.0]);
}

#[test]
fn a_row_wraps_and_is_justified() {
    let mut hud = hud();
    let flex = Flex::row(10.0).wrapping().with_justify(Align::End);
    let bag = hud.add(None, block(120.0, 0.0).with_flex(flex).with_padding(Edges::symmetric(5.0, 0.0))).unwrap();
    let slots = [(); 3].map(|()| hud.add(bag, block(40.0, 40.0)).unwrap());
    assert_eq!(slots.map(|slot| place(&mut hud, slot))[1..], [[75.0, 0.0, 40.0, 40.0], [75.0, 50.0, 40.0, 40.0]]);
    assert_eq!(place(&mut hud, bag)[3], 90.0);
}

#[test]
fn a_param_does_not_move_the_neighbours() {
    let mut hud = hud();
    let row = hud.add(None, Object::container(Flex::row(0.0))).unwrap();
    let [first, second] = [(); 2].map(|()| hud.add(row, block(40.0, 20.0)).unwrap());
    hud.set_param(first, Param::from_translation([9.0, 9.0]).with_scale([2.0, 2.0])).unwrap();
    assert_eq!(place(&mut hud, second), [40.0, 0.0, 40.0, 20.0]);
}

#[test]
fn containers_of_any_depth_do_not_overflow_the_stack() {
    let mut hud = hud();
    let mut parent = None;
    for depth in 0..2000 {
        let flex = if depth % 2 == 0 { Flex::row(0.0) } else { Flex::column(0.0) };
        parent = Some(hud.add(parent, Object::container(flex).with_padding(1.0)).unwrap());
    }
    let top = hud.children(None).next().unwrap();
    assert_eq!(place(&mut hud, top), [0.0, 0.0, 130.0, 130.0]);
}
