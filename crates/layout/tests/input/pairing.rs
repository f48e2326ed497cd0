//! Whatever the input and the edits, every event that begins something is followed by exactly one that ends it.

use std::collections::HashSet;

use bunraku_layout::{Button, Drag, Ease, Event, EventKind, Hud, Input, ObjectId, Param, Pointer, State, States};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{FRAME, hud, square};

fn pointer() -> impl Strategy<Value = Pointer> {
    (0..2_u64, [-20.0..200.0_f32, -20.0..120.0_f32], 0..8, 0..4).prop_map(|(id, position, primary, secondary)| {
        Pointer::at(position)
            .with_id(id)
            .with_down(Button::Primary, primary > 1)
            .with_pressed(Button::Primary, primary % 6 == 1)
            .with_down(Button::Secondary, secondary == 0)
    })
}

fn edit(hud: &mut Hud, ids: &mut Vec<ObjectId>, kind: u8, first: ObjectId, second: ObjectId) {
    let states = States::new(0.1, Ease::Linear).with(State::Pressed, Param::IDENTITY.with_scale([0.9, 0.9]));
    let object = square((ids.len() % 3) as f32 * 40.0, 0.0).with_states(&states).focusable().drop_target();
    // Some of these are refused, for a removed object or a cycle.
    match kind {
        0 => drop(hud.remove(first)),
        1 => drop(hud.edit(first, |object| object.visible ^= true)),
        2 => drop(hud.edit(first, |object| object.enabled ^= true)),
        3 => drop(hud.edit(first, |object| object.modal ^= true)),
        4 => drop(hud.reparent(first, second)),
        5 => drop(hud.set_focus(first)),
        6 => ids.extend(hud.add(first, object)),
        7 | 8 => ids.extend(hud.add(None, object.with_drag(Drag::Move))),
        9 | 10 => ids.extend(hud.add(None, object.with_drag(Drag::Carry))),
        _ => {}
    }
}

/// Returns what an event begins or ends, and whether it begins it.
fn span(event: &Event) -> Option<(&'static str, Option<Button>, bool)> {
    Some(match event.kind {
        EventKind::Press(button) => ("press", Some(button), true),
        EventKind::Release(button) | EventKind::Cancel(button) => ("press", Some(button), false),
        EventKind::Enter | EventKind::Leave => ("hover", None, event.kind == EventKind::Enter),
        EventKind::DragStart | EventKind::DragEnd => ("drag", None, event.kind == EventKind::DragStart),
        EventKind::Focus | EventKind::Blur => ("focus", None, event.kind == EventKind::Focus),
        _ => return None,
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_press_hover_drag_and_focus_ends_exactly_once(
        frames in vec((vec(pointer(), 0..5), 0..20_u8, any::<[Index; 2]>(), 0..12), 1..80),
    ) {
        let mut hud = hud();
        let mut ids = vec![hud.add(None, square(0.0, 0.0).with_drag(Drag::Carry)).unwrap()];
        let mut events = Vec::new();
        for (pointers, kind, picks, key) in frames {
            let [first, second] = picks.map(|pick| *pick.get(&ids));
            edit(&mut hud, &mut ids, kind, first, second);
            let keys = Input::new().with_cancel(key == 0).with_direction([f32::from(key == 1), 0.0]);
            events.extend(hud.update(FRAME, &pointers.into_iter().fold(keys, Input::with_pointer)).events().to_vec());
            hud.draw_list();
        }
        hud.set_focus(None).unwrap();
        events.extend(hud.update(FRAME, &Input::new()).events().to_vec());

        let mut open = HashSet::new();
        for event in events {
            let Some((what, button, begins)) = span(&event) else { continue };
            let span = (what, button, event.pointer, event.object);
            prop_assert!(if begins { open.insert(span) } else { open.remove(&span) }, "{event:?}");
        }
        prop_assert!(open.is_empty(), "{open:?}");
    }
}
