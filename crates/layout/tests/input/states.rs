use bunraku_layout::{Ease, EventKind, Param, State, States};

use crate::{CLICK, down, hud, square, step, up};

#[test]
fn an_objects_own_state_does_not_move_it_from_under_the_pointer() {
    let mut hud = hud();
    let states = States::new(0.0, Ease::Linear)
        .with(State::Hover, Param::from_translation([0.0, -10.0]))
        .with(State::Pressed, Param::IDENTITY.with_scale([0.8, 0.8]));
    let card = hud.add(None, square(100.0, 100.0).with_states(&states)).unwrap();
    let events: Vec<_> = (0..60).flat_map(|_| step(&mut hud, up(150.0, 198.0))).collect();
    assert_eq!(events, [(card, EventKind::Enter)]);
    step(&mut hud, down(150.0, 198.0));
    assert!(step(&mut hud, up(150.0, 198.0)).contains(&(card, CLICK)));
    assert_eq!(step(&mut hud, up(150.0, 220.0)), [(card, EventKind::Leave)]);
}
