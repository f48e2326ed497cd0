use bunraku_anim::{Error, Event, LoopMode, Motion, Playhead};
use proptest::prelude::*;

use crate::playing::*;
use crate::{assert_balanced, label};

fn advance(playhead: &mut Playhead, seconds: f64, events: &[Event]) -> Vec<String> {
    playhead.advance(seconds).unwrap().events(events).map(|(kind, event)| label(kind, &event.name)).collect()
}

fn playhead(length: f32, mode: LoopMode, speed: f32) -> Playhead {
    let mut playhead = Playhead::new(length, mode).unwrap();
    playhead.set_speed(speed).unwrap();
    playhead
}

fn ends_and_middle() -> [Event; 3] {
    [Event::point("start", 0.0), Event::point("middle", 0.5), Event::point("end", 1.1)]
}

/// Points and spans on tenths of a second, so that they meet each other, the ends and the steps.
pub(crate) fn any_events() -> impl Strategy<Value = Vec<Event>> {
    let event = (0..13u8, prop::option::of(0..13u8), prop::sample::select(&["a", "b", "c"][..]));
    let tenths = |count: u8| f32::from(count) / 10.0;
    let event = event.prop_map(move |(start, length, name)| match length {
        Some(length) => Event::span(name, tenths(start), tenths(start + length)),
        None => Event::point(name.to_uppercase(), tenths(start)),
    });
    prop::collection::vec(event, 0..7)
}

pub(crate) fn any_speed() -> impl Strategy<Value = f32> {
    prop_oneof![Just(1.0), Just(-1.0), Just(0.5), Just(0.0), -4.0..4.0f32]
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_cut_of_a_time_fires_the_same_events_and_ends_at_the_same_place(
        events in any_events(), steps in steps(), mode in loop_mode(), speed in any_speed(),
        length in prop_oneof![Just(1.1f32), Just(0.0), 0.05..2.0f32],
    ) {
        let (mut whole, mut cut) = (playhead(length, mode, speed), playhead(length, mode, speed));
        let in_pieces: Vec<String> = steps.iter().flat_map(|&step| advance(&mut cut, step, &events)).collect();
        prop_assert_eq!(in_pieces, advance(&mut whole, steps.iter().sum(), &events));
        prop_assert_eq!(cut.time(), whole.time());
    }

    #[test]
    fn spans_balance_through_any_seeks_turns_and_pauses(
        events in any_events(),
        script in prop::collection::vec((0..8u8, 0..12u8, any_speed(), loop_mode()), 1..40),
    ) {
        let (mut playhead, mut fired) = (playhead(1.1, LoopMode::Loop, 1.0), Vec::new());
        for (action, tenths, speed, mode) in script {
            match action {
                0 => playhead.seek(f32::from(tenths) / 10.0).unwrap(),
                1 => playhead.set_speed(speed).unwrap(),
                2 => playhead.set_loop_mode(mode),
                3 => playhead.set_paused(tenths < 4),
                4 => playhead.set_length(f32::from(tenths) / 10.0).unwrap(),
                _ => fired.extend(advance(&mut playhead, f64::from(tenths) / 10.0, &events)),
            }
        }
        fired.extend(playhead.open_spans(&events).map(|span| format!("-{}", span.name)));
        assert_balanced(&fired);
    }

    #[test]
    fn asking_for_a_time_gives_that_time(time in prop_oneof![0.0..1e-4f32, 0.0..1.0f32, 0.0..1e5f32]) {
        let mut playhead = playhead(1e5, LoopMode::Loop, 1.0);
        playhead.seek(time).unwrap();
        prop_assert_eq!(playhead.time(), time);
    }
}

#[test]
fn each_mode_passes_the_ends_once_a_crossing() {
    let fired = |mode, speed| advance(&mut playhead(1.1, mode, speed), 2.2, &ends_and_middle()).join(" ");
    assert_eq!(fired(LoopMode::Once, 1.0), "start middle end");
    assert_eq!(fired(LoopMode::Once, -1.0), "end middle start");
    assert_eq!(fired(LoopMode::Loop, 1.0), "start middle end start middle end start");
    assert_eq!(fired(LoopMode::Loop, -1.0), "end middle start end middle start end");
    assert_eq!(fired(LoopMode::PingPong, 1.0), "start middle end middle start");
    assert_eq!(fired(LoopMode::PingPong, -1.0), "end middle start middle end");
}

#[test]
fn a_lap_of_1_1_seconds_ends_on_the_66th_frame_and_after_its_own_length() {
    for frame in [FRAME, f64::from(1.0f32 / 60.0)] {
        let mut playhead = playhead(1.1, LoopMode::Loop, 1.0);
        let wraps = (1..=660).filter(|_| playhead.advance(frame).unwrap().laps() == 1);
        assert!(wraps.eq((1..=10).map(|lap| 66 * lap)));
    }
    for length in [0.7, 1.1, 0.123_456_7] {
        let mut playhead = playhead(length, LoopMode::Once, 1.0);
        playhead.advance(length.into()).unwrap();
        assert!(playhead.is_finished());
        assert_eq!(playhead.time(), length);
    }
}

#[test]
fn a_zero_step_fires_nothing_and_a_loop_of_zero_length_fires_once() {
    let events = [Event::point("hit", 0.0), Event::span("flash", 0.0, 0.0)];
    for mode in [LoopMode::Once, LoopMode::Loop, LoopMode::PingPong] {
        let mut playhead = playhead(0.0, mode, 1.0);
        assert!(advance(&mut playhead, 0.0, &events).is_empty());
        assert_eq!(advance(&mut playhead, 5.0, &events), ["hit", "+flash", "-flash"]);
        assert!(advance(&mut playhead, 5.0, &events).is_empty());
    }
}

#[test]
fn turning_round_on_a_point_does_not_fire_it_again() {
    let mut playhead = playhead(1.1, LoopMode::Loop, 1.0);
    assert_eq!(advance(&mut playhead, 0.5, &ends_and_middle()), ["start", "middle"]);
    playhead.set_speed(-1.0).unwrap();
    assert_eq!(advance(&mut playhead, 0.5, &ends_and_middle()), ["start", "end"]);
    playhead.set_speed(1.0).unwrap();
    assert!(advance(&mut playhead, 0.1, &ends_and_middle()).is_empty());
}

#[test]
fn a_seek_ends_the_spans_left_and_begins_those_landed_in() {
    let events = [Event::span("early", 0.0, 0.4), Event::point("skipped", 0.5), Event::span("late", 0.6, 9.0)];
    let mut playhead = playhead(1.1, LoopMode::Once, 1.0);
    assert_eq!(advance(&mut playhead, 0.1, &events), ["+early"]);
    playhead.seek(0.8).unwrap();
    assert_eq!(advance(&mut playhead, 0.1, &events), ["-early", "+late"]);
    assert_eq!(advance(&mut playhead, 1.0, &events), ["-late"]);
}

#[test]
fn laps_are_not_gone_through_until_they_are_asked_for() {
    let step = playhead(1.1, LoopMode::Loop, f32::MAX).advance(f64::MAX).unwrap();
    assert!(step.laps() > 100_000_000);
    assert_eq!(step.events(&ends_and_middle()).take(1000).count(), 1000);
    assert_eq!(step.events(&[Event::point("past the end", 2.0)]).count(), 0);
}

#[test]
fn after_72_hours_at_60_hertz_the_phase_is_within_a_millisecond() {
    const SECONDS: u32 = 72 * 3600;
    for (length, exact, speed) in [(1.1, 1.1, 1.0), (17.0 / 24.0, 17.0 / 24.0, 0.37)] {
        let mut playhead = playhead(length, LoopMode::Loop, speed);
        (0..SECONDS * 60).for_each(|_| _ = playhead.advance(FRAME).unwrap());
        let expected = f64::from(SECONDS) * f64::from(speed) % exact;
        assert!((f64::from(playhead.time()) - expected).abs() < 1e-6, "{} is not {expected}", playhead.time());
    }
}

#[test]
fn a_pause_holds_the_time() {
    let mut playhead = playhead(1.1, LoopMode::PingPong, 2.0);
    playhead.advance(0.7).unwrap();
    playhead.set_paused(true);
    assert!(advance(&mut playhead, 5.0, &ends_and_middle()).is_empty());
    assert_eq!(playhead.time(), 0.8);
    playhead.set_paused(false);
    playhead.advance(0.1).unwrap();
    assert_eq!(playhead.time(), 0.6);
}

#[test]
fn jumps_visit_every_key_within_the_length() {
    let keys = [0.7, 0.0, 0.008_333_3, 1.1, 3.0, f32::NAN];
    let mut playhead = Playhead::from_motion(&Motion::empty("", &biped(), 1.1).unwrap());
    assert!(std::iter::from_fn(|| playhead.seek_next_key(&keys)).eq([0.008_333_3, 0.7, 1.1]));
    assert!(std::iter::from_fn(|| playhead.seek_previous_key(&keys)).eq([0.7, 0.008_333_3, 0.0]));
}

#[test]
fn bad_numbers_are_refused_and_change_nothing() {
    let mut playhead = playhead(1.1, LoopMode::Loop, 1.0);
    let before = playhead.clone();
    assert_eq!(playhead.advance(f64::NAN), Err(Error::NotFinite("the step")));
    assert!(playhead.advance(-1.0).is_err() && playhead.advance(f64::INFINITY).is_err());
    assert!(playhead.seek(f32::NAN).is_err() && playhead.set_speed(f32::INFINITY).is_err());
    assert!(playhead.set_length(-1.0).is_err() && Playhead::new(f32::NAN, LoopMode::Once).is_err());
    assert_eq!(playhead, before);
}
