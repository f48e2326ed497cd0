use bunraku_layout::EventKind::{self, DragEnd, DragStart, Enter, Leave};
use bunraku_layout::glam::Vec2;
use bunraku_layout::{Drag, Hud, Input, ObjectId, Param, Tween};

use crate::{CANCEL, CLICK, RELEASE, down, hud, square, step, up};

/// Two slots side by side, and an item in the first.
fn inventory(drag: Drag) -> (Hud, [ObjectId; 3]) {
    let mut hud = hud();
    let [first, second] = [0.0, 200.0].map(|x| {
        let slot = square(0.0, 0.0).with_param(Param::from_translation([x, 0.0]));
        hud.add(None, slot.drop_target().clipping()).unwrap()
    });
    let item = hud.add(first, square(0.0, 0.0).with_drag(drag)).unwrap();
    (hud, [first, second, item])
}

#[test]
fn a_small_movement_is_still_a_click() {
    let (mut hud, [.., item]) = inventory(Drag::Move);
    step(&mut hud, down(50.0, 50.0));
    assert_eq!(step(&mut hud, down(53.0, 50.0)), []);
    assert_eq!(step(&mut hud, up(53.0, 50.0)), [(item, RELEASE), (item, CLICK)]);
    assert_eq!(hud.object(item).unwrap().param, Param::IDENTITY);
}

#[test]
fn a_drag_drops_on_the_target_beneath_and_is_no_click() {
    for drag in [Drag::Move, Drag::Carry, Drag::Report] {
        let (mut hud, [_, slot, item]) = inventory(drag);
        hud.add(slot, square(0.0, 0.0)).unwrap();
        step(&mut hud, down(50.0, 50.0));
        let moved = EventKind::Drag(Vec2::new(200.0, 0.0));
        assert_eq!(step(&mut hud, down(250.0, 50.0)), [(item, DragStart), (item, moved), (item, Leave), (slot, Enter)]);
        assert_eq!(step(&mut hud, up(250.0, 50.0)), [EventKind::Drop(slot), DragEnd, RELEASE].map(|kind| (item, kind)));
    }
}

#[test]
fn nothing_is_dropped_on_a_disabled_or_covered_target() {
    let obstacles: [fn(&mut Hud, ObjectId); 2] = [
        |hud, slot| hud.edit(slot, |slot| slot.enabled = false).unwrap(),
        |hud, _| _ = hud.add(None, square(200.0, 0.0)),
    ];
    for obstruct in obstacles {
        let (mut hud, [_, slot, item]) = inventory(Drag::Carry);
        obstruct(&mut hud, slot);
        step(&mut hud, down(50.0, 50.0));
        step(&mut hud, down(250.0, 50.0));
        assert_eq!(step(&mut hud, up(250.0, 50.0)), [(item, DragEnd), (item, RELEASE)]);
    }
}

#[test]
fn a_drag_follows_the_pointer_inside_rotated_scaled_and_moving_parents() {
    for drag in [Drag::Move, Drag::Carry] {
        let mut hud = hud();
        let skewed = Param::from_translation([200.0, 100.0]).with_rotation_degrees(70.0).with_scale([2.0, -0.5]);
        let outer = hud.add(None, square(0.0, 0.0).with_param(skewed)).unwrap();
        let inner = hud.add(outer, square(0.0, 0.0).with_param(Param::IDENTITY.with_rotation_degrees(25.0))).unwrap();
        let window = hud.add(inner, square(0.0, 0.0).with_drag(drag)).unwrap();
        hud.add(window, square(0.0, 0.0)).unwrap();

        let grip = hud.to_screen(window, [20.0, 70.0]).unwrap();
        step(&mut hud, down(grip.x, grip.y));
        hud.animate(outer, Tween::rotation_degrees(0.0, 0.2)).unwrap();
        for to in [[400.0, 300.0], [400.0, 300.0], [-50.0, 900.0], [10.0, 20.0]] {
            step(&mut hud, down(to[0], to[1]));
            assert!(hud.to_screen(window, [20.0, 70.0]).unwrap().abs_diff_eq(to.into(), 1e-2), "{drag:?} to {to:?}");
        }
    }
}

#[test]
fn a_drag_is_reported_in_the_parents_space() {
    let (mut hud, [slot, _, item]) = inventory(Drag::Report);
    hud.set_param(slot, Param::IDENTITY.with_rotation_degrees(90.0).with_scale([2.0, 2.0])).unwrap();
    step(&mut hud, down(50.0, 50.0));
    let (_, EventKind::Drag(movement)) = step(&mut hud, down(50.0, 70.0))[1] else { panic!("no drag") };
    assert!(movement.abs_diff_eq(Vec2::new(10.0, 0.0), 1e-4));
    assert_eq!(hud.object(item).unwrap().param, Param::IDENTITY);
}

#[test]
fn a_carried_object_is_above_all_and_unclipped_and_then_glides_to_its_new_place() {
    let (mut hud, [_, slot, item]) = inventory(Drag::Carry);
    step(&mut hud, down(50.0, 50.0));
    step(&mut hud, down(290.0, 50.0));
    assert_eq!([250.0, 330.0].map(|x| hud.hit_test([x, 50.0])), [Some(item); 2]);
    assert_eq!(hud.draw_list().vertices().last().unwrap().position, [240.0, 100.0]);

    step(&mut hud, up(290.0, 50.0));
    hud.reparent(item, slot).unwrap();
    let path = [0; 12].map(|_| {
        let x = hud.to_screen(item, Vec2::ZERO).unwrap().x;
        step(&mut hud, Input::new());
        x
    });
    assert_eq!((path[0], path[11]), (240.0, 200.0));
    assert!(path.windows(2).all(|pair| (0.0..10.0).contains(&(pair[0] - pair[1]))), "{path:?}");
    hud.set_param(item, Param::from_translation([50.0, 0.0])).unwrap();
    assert_eq!(hud.hit_test([330.0, 50.0]), None, "it is clipped again");
}

#[test]
fn a_cancelled_drag_drops_nothing_and_puts_the_object_back() {
    let (mut hud, [_, slot, item]) = inventory(Drag::Move);
    step(&mut hud, down(50.0, 50.0));
    step(&mut hud, down(250.0, 50.0));
    let mut removed = hud.clone();
    assert_eq!(step(&mut hud, Input::new()), [(item, DragEnd), (item, CANCEL), (slot, Leave)]);
    assert_eq!(hud.object(item).unwrap().param, Param::IDENTITY);
    removed.remove(item);
    assert_eq!(step(&mut removed, up(250.0, 50.0)), [(item, DragEnd), (item, CANCEL)]);
}

#[test]
fn a_second_finger_cannot_take_what_the_first_drags() {
    let (mut hud, [.., item]) = inventory(Drag::Carry);
    step(&mut hud, Input::from(down(50.0, 50.0)).with_pointer(down(50.0, 50.0).with_id(1)));
    let events = step(&mut hud, Input::from(down(400.0, 50.0)).with_pointer(down(50.0, 400.0).with_id(1)));
    assert_eq!(events.iter().filter(|(_, kind)| *kind == DragStart).count(), 1);
    assert_eq!(hud.hit_test([400.0, 50.0]), Some(item));
}
