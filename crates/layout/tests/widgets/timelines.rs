use bunraku_layout::{Ease, Error, EventKind, Hud, Input, Keyframe, ObjectId, Timeline, Tween};

use crate::{block, hud};

fn slide<const N: usize>(keys: [(f32, f32); N]) -> [Keyframe; N] {
    keys.map(|(seconds, x)| Keyframe::at(seconds).with_translation([x, 0.0]))
}

fn x_after(hud: &mut Hud, id: ObjectId, seconds: f64) -> f32 {
    hud.update(seconds, &Input::new());
    hud.object(id).unwrap().param.translation.x
}

#[test]
fn an_intro_goes_on_into_a_loop_and_reverse_leads_back_through_it() {
    let mut hud = hud();
    let id = hud.add(None, block(9.0, 9.0)).unwrap();
    let keys = slide([(0.0, -100.0), (1.0, 0.0), (2.0, 10.0), (3.0, 0.0)]);
    let timeline = hud.add_timeline(Timeline::new().with_keys(id, keys).looping_from(1.0)).unwrap();
    assert_eq!(x_after(&mut hud, id, 1.0), 0.0);
    hud.play(timeline).unwrap();
    assert_eq!([0.5, 1.0, 2.0, 1000.5].map(|seconds| x_after(&mut hud, id, seconds)), [-50.0, 5.0, 5.0, 10.0]);
    hud.reverse(timeline).unwrap();
    assert_eq!(x_after(&mut hud, id, 1.5), -50.0);
    assert_eq!(hud.update(9.0, &Input::new()).events()[0].kind, EventKind::TimelineEnded(timeline));
    assert!(!hud.is_playing(timeline) && x_after(&mut hud, id, 1.0) == -100.0);
}

#[test]
fn seeking_sets_each_field_of_each_object_from_its_own_keyframes() {
    let mut hud = hud();
    let [first, second] = [(); 2].map(|()| hud.add(None, block(9.0, 9.0)).unwrap());
    let fade = [Keyframe::at(2.0).with_alpha(1.0).with_ease(Ease::QuadIn), Keyframe::at(0.0).with_alpha(0.0)];
    let timeline = Timeline::new().with_keys(first, slide([(0.0, 0.0), (4.0, 40.0)])).with_keys(first, fade);
    let timeline = hud.add_timeline(timeline.with_keys(second, slide([(2.0, 7.0), (3.0, 9.0)]))).unwrap();
    hud.seek(timeline, 1.0).unwrap();
    let param = hud.object(first).unwrap().param;
    assert_eq!((param.translation.x, param.color.alpha, x_after(&mut hud, second, 5.0)), (10.0, 0.25, 7.0));
    hud.remove(first);
    hud.play(timeline).unwrap();
    assert_eq!(x_after(&mut hud, second, 1.5), 8.0);
}

#[test]
fn a_tween_takes_a_field_over_until_the_timeline_is_played_again() {
    let mut hud = hud();
    let id = hud.add(None, block(9.0, 9.0)).unwrap();
    let timeline = hud.add_timeline(Timeline::new().with_keys(id, slide([(0.0, 0.0), (4.0, 40.0)]))).unwrap();
    hud.play(timeline).unwrap();
    hud.animate(id, Tween::translation([-8.0, 0.0], 1.0)).unwrap();
    assert_eq!(x_after(&mut hud, id, 2.0), -8.0);
    hud.play(timeline).unwrap();
    assert_eq!(x_after(&mut hud, id, 1.0), 30.0);
}

#[test]
fn a_timeline_that_is_wrong_is_refused() {
    let mut hud = hud();
    let id = hud.add(None, block(9.0, 9.0)).unwrap();
    for (key, start) in [((f32::NAN, 0.0), 0.0), ((-1.0, 0.0), 0.0), ((1.0, f32::INFINITY), 0.0), ((1.0, 0.0), 2.0)] {
        assert!(hud.add_timeline(Timeline::new().with_keys(id, slide([key, (2.0, 0.0)])).looping_from(start)).is_err());
    }
    let removed = hud.add_timeline(Timeline::new()).unwrap();
    assert!(hud.remove_timeline(removed));
    assert_eq!(hud.play(removed), Err(Error::NoSuchTimeline));
}
