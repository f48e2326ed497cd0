use bunraku_layout::glam::Mat4;
use bunraku_layout::{
    Arrangement, Button, DepthRange, Drag, Ease, EventKind, Fill, Input, Object, Paint, Param, Pin, Pointer, Region,
    State, States, Tween, Viewport,
};

use crate::{hud, square};

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut hud = hud();
    let states = States::new(0.1, Ease::QuadOut).with(State::Hover, Param::IDENTITY.with_scale([1.1, 1.1]));
    let bag = Object::new(Region::rounded_rect(0.0, 0.0, 400.0, 400.0, 30.0)).clipping();
    let bag = hud.add(None, bag.with_arrangement(Arrangement::grid(8, [0.0, 0.0]))).unwrap();
    let slot = square(0.0, 0.0, 50.0).with_states(&states).drop_target().focusable();
    let slots: Vec<_> = (0..64).map(|_| hud.add(bag, slot.clone()).unwrap()).collect();
    let gem = Region::polygon(&[[0.0, 0.0], [50.0, 0.0], [50.0, 50.0], [25.0, 40.0], [0.0, 50.0]]).unwrap();
    let item = hud.add(slots[9], Object::new(gem).with_drag(Drag::Carry)).unwrap();
    let dial = Object::new(Region::ring_sector(50.0, 90.0, 0.0, 360.0)).with_fill(Fill::Clockwise, 1.0);
    let dial = hud.add(slots[0], dial.pass_through()).unwrap();
    let plate = hud.add(None, square(0.0, 0.0, 9.0).with_paint(Paint::Custom(0)).pass_through()).unwrap();

    let mut drops = 0;
    let mut lap = || {
        hud.reparent(item, slots[9]).unwrap();
        hud.animate(dial, Tween::fill(0.1, 0.3).then(Tween::fill(1.0, 0.3))).unwrap();
        let flash = hud.add(None, square(500.0, 0.0, 9.0)).unwrap();
        for frame in 0..90 {
            let time = frame as f32;
            hud.set_viewport(Viewport::new([800.0 + time, 600.0])).unwrap();
            hud.set_camera(Mat4::from_rotation_z(time), DepthRange::ZeroToOne).unwrap();
            hud.set_placement(plate, Pin::at([time / 100.0, 0.0, 0.5])).unwrap();
            let pointer = Pointer::at([70.0 + 3.0 * time, 70.0]).with_down(Button::Primary, frame < 50);
            let input = Input::from(pointer.with_wheel([0.0, 1.0])).with_direction([0.0, time % 2.0]);
            for event in hud.update(1.0 / 60.0, &input).events() {
                if let EventKind::Drop(slot) = event.kind {
                    hud.reparent(event.object, slot).unwrap();
                    drops += 1;
                }
            }
            assert!(!hud.draw_list().indices().is_empty());
        }
        hud.remove(flash);
    };
    assert!(allocation_counter::measure(&mut lap).count_total > 0, "the counter sees the first lap");
    lap();
    assert_eq!(allocation_counter::measure(lap).count_total, 0);
    assert_eq!(drops, 3);
}
