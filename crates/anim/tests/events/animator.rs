use bunraku_anim::{Animator, BlendSpace, Clip, Event, Fade, LayerMode, LoopMode, Mask};
use proptest::prelude::*;

use crate::playhead::{any_events, any_speed};
use crate::playing::*;
use crate::{assert_balanced, label};

fn update(animator: &mut Animator, seconds: f64) -> Vec<String> {
    animator.update(seconds).unwrap();
    animator.events().map(|event| label(event.kind, event.name)).collect()
}

fn two_layers() -> Animator {
    let mut animator = Animator::new(&biped());
    animator.add_layer(LayerMode::Override, Some(Mask::from_branch(&biped(), SPINE).unwrap())).unwrap();
    animator
}

/// A cycle with its footsteps at these phases, and an event of its own.
fn cycle(own: &str, length: f32, [left, right]: [f32; 2]) -> Clip {
    timer(
        length,
        &[Event::point("L", left * length), Event::point("R", right * length), Event::point(own, 0.3 * length)],
    )
}

/// The run's left step lies just before the seam, and the walk's just after it.
fn gaits(by_markers: bool) -> BlendSpace {
    let (walk, run) = (cycle("walk", 1.1, [0.05, 0.5]), cycle("run", 0.7, [0.95, 0.62]));
    BlendSpace::with_markers([(0.0, &walk), (1.0, &run)], if by_markers { &["L", "R"] } else { &[] }).unwrap()
}

fn marked(length: f32, events: &[Event], marker: f32) -> Clip {
    timer(length, &[events, &[Event::point("M", marker), Event::point("N", 0.4)]].concat())
}

fn footsteps(fired: &[String]) -> String {
    fired.iter().filter(|name| name.len() == 1).map(String::as_str).collect()
}

#[test]
fn a_synced_blend_gives_two_footsteps_a_cycle_at_every_weight() {
    for space in [gaits(false), gaits(true)] {
        for weight in (0..=100u8).map(|percent| f32::from(percent) / 100.0) {
            let mut animator = Animator::new(&biped());
            animator.set_blend_point(weight).unwrap();
            let cycle = f64::from(animator.play_blend(&space, Fade::NONE).unwrap().length());
            assert!((cycle - f64::from(1.1 - 0.4 * weight)).abs() < 1e-6);
            update(&mut animator, 0.2 * cycle);
            let fired: Vec<String> = (0..370).flat_map(|_| update(&mut animator, cycle / 37.0)).collect();
            assert_eq!(footsteps(&fired), "RL".repeat(10), "at a weight of {weight}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn feet_alternate_however_the_weights_change(
        by_markers: bool, speed in prop::sample::select(&[1.0f32, -1.0][..]),
        weights in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0f32], 400),
    ) {
        let mut animator = Animator::new(&biped());
        animator.play_blend(&gaits(by_markers), Fade::NONE).unwrap().set_speed(speed).unwrap();
        let mut all = Vec::new();
        for weight in weights {
            animator.set_blend_point(weight).unwrap();
            let fired = update(&mut animator, FRAME);
            let silent = if weight == 0.0 { "run" } else if weight == 1.0 { "walk" } else { "" };
            prop_assert!(!fired.iter().any(|name| name == silent));
            all.extend(fired);
        }
        let feet = footsteps(&all);
        prop_assert!(!feet.contains("LL") && !feet.contains("RR") && (12..=20).contains(&feet.len()), "{feet}");
    }

    #[test]
    fn any_cut_fires_the_events_of_all_layers_in_the_same_order(
        events in [any_events(), any_events(), any_events()], steps in steps(), modes in [loop_mode(), loop_mode()],
        speeds in [any_speed(), any_speed()], weight in prop::option::of(0.0..1.0f32), by_markers: bool,
    ) {
        let clips = [marked(1.1, &events[0], 0.2), timer(0.7, &events[1]), marked(0.9, &events[2], 0.7)];
        let markers: &[&str] = if by_markers { &["M", "N"] } else { &[] };
        let mut cut = two_layers();
        for layer in 0..2 {
            let target = cut.layer_mut(layer).unwrap();
            let playhead = match weight.filter(|_| layer == 0) {
                Some(weight) => {
                    target.set_blend_point(weight).unwrap();
                    target.play_blend(&BlendSpace::with_markers([(0.0, &clips[0]), (1.0, &clips[2])], markers).unwrap(), Fade::NONE)
                }
                None => target.play(&clips[layer], Fade::seconds(0.3)),
            };
            let playhead = playhead.unwrap();
            playhead.set_loop_mode(modes[layer]);
            playhead.set_speed(speeds[layer]).unwrap();
        }
        let at_once = update(&mut cut.clone(), steps.iter().sum());
        prop_assert_eq!(steps.iter().flat_map(|&step| update(&mut cut, step)).collect::<Vec<_>>(), at_once);
    }

    #[test]
    fn a_span_that_has_begun_ends_whatever_interrupts_it(
        events in [any_events(), any_events()],
        script in prop::collection::vec((0..16u8, 0..2usize, 0..12u8, any_speed(), loop_mode()), 1..150),
    ) {
        let clips = [marked(1.1, &events[0], 0.3), marked(0.7, &events[1], 0.7)];
        let space = |markers| BlendSpace::with_markers([(0.2, &clips[0]), (0.9, &clips[1])], markers).unwrap();
        let (spaces, mut animator, mut fired) = ([space(&[]), space(&["M", "N"])], two_layers(), Vec::new());
        for (action, layer, tenths, speed, mode) in script {
            let (value, which) = (f32::from(tenths) / 10.0, usize::from(tenths % 2));
            let fade = [Fade::NONE, Fade::seconds(value), Fade::inertial(value)][usize::from(tenths % 3)];
            let layer = animator.layer_mut(layer).unwrap();
            match (action, layer.playhead_mut()) {
                (0, Some(playhead)) => playhead.seek(value).unwrap(),
                (1, Some(playhead)) => playhead.set_speed(speed).unwrap(),
                (2, Some(playhead)) => playhead.set_loop_mode(mode),
                (3, Some(playhead)) => playhead.set_paused(tenths < 4),
                (4, _) => _ = layer.play(&clips[which], fade).unwrap(),
                (5, _) => _ = layer.play_blend(&spaces[which], fade).unwrap(),
                (6, _) => layer.stop(fade).unwrap(),
                (7, _) => layer.set_weight(value - 0.2).unwrap(),
                (8 | 9, _) => layer.set_blend_point(value).unwrap(),
                _ => fired.extend(update(&mut animator, f64::from(tenths) / 20.0)),
            }
        }
        (0..2).for_each(|layer| animator.layer_mut(layer).unwrap().stop(Fade::seconds(1.0)).unwrap());
        fired.extend(update(&mut animator, FRAME));
        assert_balanced(&fired);
    }
}

#[test]
fn a_cross_fade_fires_the_new_clip_alone_and_ends_the_spans_of_the_old() {
    let attack = timer(1.0, &[Event::span("blade", 0.1, 0.8), Event::point("grunt", 0.3)]);
    let mut animator = Animator::new(&biped());
    animator.play(&attack, Fade::NONE).unwrap();
    assert_eq!(update(&mut animator, 0.2), ["+blade"]);
    animator.play(&timer(1.0, &[Event::point("ouch", 0.0)]), Fade::seconds(0.5)).unwrap();
    assert!(update(&mut animator, 0.0).is_empty());
    assert_eq!(update(&mut animator, 0.2), ["-blade", "ouch"]);
    let end = animator.events().next().unwrap();
    assert!(end.clip.ptr_eq(&attack) && (end.index, end.layer) == (0, 0));
}

#[test]
fn a_footstep_that_the_old_lead_has_fired_is_still_heard_on_the_way_back() {
    let [early, late] = [0.4, 0.8].map(|time| timer(1.0, &[Event::point("step", time)]));
    let mut animator = Animator::new(&biped());
    let space = BlendSpace::new([(0.0, &early), (1.0, &late)]).unwrap();
    animator.play_blend(&space, Fade::NONE).unwrap().set_loop_mode(LoopMode::PingPong);
    assert_eq!(update(&mut animator, 0.6).len(), 1);
    animator.set_blend_point(1.0).unwrap();
    assert_eq!(update(&mut animator, 0.7).len(), 1);
}

#[test]
fn a_clip_at_weight_zero_fires_nothing() {
    let clip = timer(1.0, &[Event::span("glow", 0.1, 0.9), Event::point("tick", 0.5)]);
    let mut animator = Animator::new(&biped());
    animator.play(&clip, Fade::NONE).unwrap();
    assert_eq!(update(&mut animator, 0.2), ["+glow"]);
    animator.layer_mut(0).unwrap().set_weight(0.0).unwrap();
    assert_eq!(update(&mut animator, 1.0), ["-glow"]);
    animator.layer_mut(0).unwrap().set_weight(0.1).unwrap();
    assert_eq!(update(&mut animator, 0.4), ["+glow", "tick"]);

    let cover = animator.add_layer(LayerMode::Override, None).unwrap();
    animator.layer_mut(cover).unwrap().play(&timer(1.0, &[]), Fade::NONE).unwrap();
    assert_eq!(update(&mut animator, 3.0), ["-glow"]);
}

#[test]
fn a_span_that_both_clips_of_a_blend_are_in_carries_on() {
    let clips = [1.0, 0.5].map(|length| timer(length, &[Event::span("contact", 0.1 * length, 0.9 * length)]));
    let mut animator = Animator::new(&biped());
    animator.play_blend(&BlendSpace::new([(0.0, &clips[0]), (1.0, &clips[1])]).unwrap(), Fade::NONE).unwrap();
    assert_eq!(update(&mut animator, 0.5), ["+contact"]);
    animator.set_blend_point(1.0).unwrap();
    assert_eq!(update(&mut animator, 0.22), ["-contact"]);
}
