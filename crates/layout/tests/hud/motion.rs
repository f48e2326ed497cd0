use bunraku_layout::{
    Button, Color, Ease, Error, EventKind, Hud, Input, Object, ObjectId, Param, Pointer, State, States, Tween, TweenId,
};

use crate::{assert_near, hud, square};

struct Stage {
    hud: Hud,
    id: ObjectId,
}

impl Stage {
    fn playing(tween: Tween) -> (Self, TweenId) {
        let mut hud = hud();
        let id = hud.add(None, square(0.0, 0.0, 100.0)).unwrap();
        let tween = hud.animate(id, tween).unwrap();
        (Self { hud, id }, tween)
    }

    /// Returns the object, and what happened.
    fn after(&mut self, seconds: f64) -> (Object, Vec<EventKind>) {
        let events = self.hud.update(seconds, &Input::new()).events().iter().map(|event| event.kind).collect();
        (self.hud.object(self.id).unwrap().clone(), events)
    }

    fn x_after(&mut self, seconds: f64) -> f32 {
        self.after(seconds).0.param.translation.x
    }
}

fn slide(x: f32, seconds: f32) -> Tween {
    Tween::translation([x, 0.0], seconds)
}

#[test]
fn each_tween_moves_its_field_and_no_other() {
    let cases = [
        (slide(10.0, 1.0), Param::from_translation([5.0, 0.0]), 1.0),
        (Tween::rotation_degrees(720.0, 1.0), Param::IDENTITY.with_rotation_degrees(360.0), 1.0),
        (Tween::scale([3.0, 0.0], 1.0), Param::IDENTITY.with_scale([2.0, 0.5]), 1.0),
        (Tween::color(Color::BLACK, 1.0), Param::from_color(Color::gray(0.5)), 1.0),
        (Tween::alpha(0.0, 1.0), Param::from_color(Color::WHITE.with_alpha(0.5)), 1.0),
        (Tween::param(Param::from_translation([2.0, 4.0]), 1.0), Param::from_translation([1.0, 2.0]), 1.0),
        (Tween::fill(0.0, 1.0).with_ease(Ease::QuadIn), Param::IDENTITY, 0.75),
    ];
    for (tween, param, fill_amount) in cases {
        let (object, _) = Stage::playing(tween).0.after(0.5);
        assert_eq!((object.param, object.fill_amount), (param, fill_amount));
    }
}

#[test]
fn a_sequence_waits_carries_time_over_and_ends_once() {
    let (mut stage, tween) = Stage::playing(slide(8.0, 1.0).with_delay(1.0).then(slide(0.1, 1.0).with_delay(0.5)));
    assert_eq!([0.5, 1.0, 0.75].map(|step| stage.x_after(step)), [0.0, 4.0, 8.0]);
    let (object, events) = stage.after(100.0);
    assert_eq!((object.param.translation.x, events), (0.1, vec![EventKind::Finished(tween)]));
    assert_eq!(stage.after(1.0).1, []);
}

#[test]
fn a_tween_ends_in_the_frame_that_reaches_its_length() {
    for (seconds, frames) in [(0.1, 6), (1.1, 66), (0.3, 18), (0.0, 1)] {
        let (mut stage, _) = Stage::playing(slide(1.0, seconds));
        assert_eq!((1..100).find(|_| !stage.after(1.0 / 60.0).1.is_empty()), Some(frames));
    }
}

#[test]
fn one_step_repeats_from_its_start_and_several_go_round() {
    let (mut spinner, tween) = Stage::playing(slide(8.0, 1.0).repeat(3));
    assert_eq!([0.5, 1.75].map(|step| spinner.x_after(step)), [4.0, 2.0]);
    assert_eq!(spinner.after(0.75).1, [EventKind::Finished(tween)]);

    let (mut pulse, _) = Stage::playing(slide(8.0, 1.0).then(slide(4.0, 1.0)).forever());
    assert_eq!([0.5, 1.5, 0.5, 2e8].map(|step| pulse.x_after(step)), [4.0, 4.0, 6.0, 6.0]);
}

#[test]
fn an_interrupting_tween_starts_where_the_object_is_and_leaves_other_fields_running() {
    let (mut stage, first) =
        Stage::playing(Tween::param(Param::from_translation([8.0, 0.0]).with_scale([3.0; 2]), 1.0));
    stage.after(0.5);
    let lost = stage.hud.animate(stage.id, slide(100.0, 0.25)).unwrap();
    let last = stage.hud.animate(stage.id, slide(0.0, 1.0)).unwrap();
    assert_eq!([0.0, 0.25].map(|step| stage.x_after(step)), [4.0, 3.0]);
    let (object, events) = stage.after(1.0);
    assert_eq!(object.param, Param::IDENTITY.with_scale([3.0; 2]));
    assert_eq!(events, [first, last].map(EventKind::Finished), "{lost:?} lost its only field");
}

#[test]
fn setting_a_field_stopping_or_removing_ends_a_tween_silently() {
    let interruptions: [fn(&mut Hud, ObjectId); 4] = [
        |hud, id| hud.set_param(id, Param::from_translation([4.0, 1.0])).unwrap(),
        |hud, id| hud.edit(id, |object| object.param.translation.y = 1.0).unwrap(),
        |hud, id| hud.stop(id).unwrap(),
        |hud, id| drop(hud.remove(id)),
    ];
    for interrupt in interruptions {
        let (mut stage, _) = Stage::playing(slide(8.0, 1.0));
        stage.after(0.5);
        interrupt(&mut stage.hud, stage.id);
        assert_eq!(stage.hud.update(1.0, &Input::new()).events(), []);
        assert!(stage.hud.object(stage.id).is_none_or(|object| object.param.translation.x == 4.0));
    }
}

#[test]
fn a_bad_tween_or_step_changes_nothing() {
    let (mut stage, _) = Stage::playing(slide(8.0, 1.0));
    for bad in [slide(f32::NAN, 1.0), slide(1.0, -1.0), slide(1.0, 1.0).with_delay(f32::NAN), slide(1.0, 1.0).repeat(0)]
    {
        assert!(stage.hud.animate(stage.id, bad).is_err());
    }
    assert_eq!(
        stage.hud.animate(stage.id, slide(1.0, 1.0).then(slide(0.0, 1.0).forever())),
        Err(Error::RepeatInSequence)
    );
    assert_eq!([0.5, f64::NAN, -1.0, f64::INFINITY].map(|step| stage.x_after(step)), [4.0; 4]);
}

#[test]
fn states_blend_on_top_of_the_param_and_turn_back_without_a_jump() {
    let at = |x| Param::from_translation([x, 0.0]);
    let states = [
        (State::Normal, 1.0),
        (State::Focused, 2.0),
        (State::Hover, 9.0),
        (State::Pressed, 4.0),
        (State::Disabled, 5.0),
    ]
    .into_iter()
    .fold(States::new(1.0, Ease::Linear), |states, (state, x)| states.with(state, at(x)));
    let mut hud = hud();
    let parent = hud.add(None, square(0.0, 0.0, 0.0)).unwrap();
    let button = square(0.0, 0.0, 100.0).with_param(at(100.0)).with_states(&states).focusable();
    let button = hud.add(parent, button).unwrap();
    let expect = |hud: &mut Hud, input: &Input, seconds: f64, x: f32| {
        hud.update(0.0, input);
        hud.update(seconds, input);
        assert_near(hud.to_screen(button, [0.0, 0.0]), [100.0 + x, 0.0]);
    };

    let (away, over) = (Input::new(), Pointer::at([150.0, 50.0]));
    expect(&mut hud, &away, 0.0, 1.0);
    expect(&mut hud, &over.into(), 0.5, 5.0);
    expect(&mut hud, &away, 0.25, 4.0);
    expect(&mut hud, &over.with_down(Button::Primary, true).into(), 1.0, 4.0);
    expect(&mut hud, &over.into(), 1.0, 9.0);
    expect(&mut hud, &away, 1.0, 2.0);
    hud.edit(parent, |parent| parent.enabled = false).unwrap();
    expect(&mut hud, &over.into(), 1.0, 5.0);
}
