//! Saved games, and the kept files of version 1.

use bunraku_anim::glam::Vec3;
use bunraku_anim::*;
use serde_json::{Value, json};

use crate::figure::{animator, clip, clips, root};
use crate::playing::{FRAME, difference};
use crate::{assert_near, fired, travel};

const SAVED: &str = include_str!("saved_version_1.json");

fn newborn() -> GraphAnimator {
    let spec = serde_json::from_str(include_str!("graph_version_1.json")).unwrap();
    GraphAnimator::new(&Graph::new(&spec, clips()).unwrap())
}

/// Returns the character that was saved: in two fades and an action, with a span open and a target waiting.
fn in_mid_fade() -> GraphAnimator {
    let mut hero = newborn();
    hero.set_number("speed", 1.5).unwrap();
    hero.play_action("right", Fade::inertial(0.8), Some("upper")).unwrap();
    hero.update(0.4).unwrap();
    hero.fire("vault").unwrap();
    hero.set_warp_target("leap", Some(Transform::from_translation(Vec3::new(1.0, 0.0, 3.0)))).unwrap();
    hero.update(0.1).unwrap();
    hero
}

#[test]
fn a_state_saved_by_version_1_plays_on() {
    let (mut loaded, mut hero) = (newborn(), in_mid_fade());
    loaded.restore(&serde_json::from_str(SAVED).unwrap()).unwrap();
    assert!(loaded.states().eq(["vault", "lean"]));
    for _ in 0..90 {
        assert!(difference(loaded.pose(), hero.pose()) < 1e-3);
        assert_near(travel(&mut loaded, 1).translation.distance(travel(&mut hero, 1).translation), 0.0, 1e-4);
        assert_eq!(fired(loaded.events()), fired(hero.events()));
    }
    assert!(loaded.is_in("move"));
}

/// Returns the path of every number, string and flag.
fn leaves(value: &Value, path: String) -> Vec<String> {
    match value {
        Value::Array(items) => {
            items.iter().take(4).enumerate().flat_map(|(index, item)| leaves(item, format!("{path}/{index}"))).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, item)| leaves(item, format!("{path}/{name}"))).collect()
        }
        _ => vec![path],
    }
}

#[test]
fn a_damaged_state_is_refused_and_changes_nothing_or_else_plays() {
    let (sound, fresh): (Value, _) = (serde_json::from_str(SAVED).unwrap(), newborn());
    let (before, mut refused) = (serde_json::to_string(&fresh.save().unwrap()).unwrap(), 0);
    let wrong: [Value; 10] = [
        0.into(),
        (-1).into(),
        7.into(),
        i64::MAX.into(),
        i64::MIN.into(),
        (1_i64 << 60).into(),
        1e39.into(),
        3e38.into(),
        "x".into(),
        Value::Null,
    ];
    for path in leaves(&sound, String::new()) {
        for value in &wrong {
            let (mut damaged, mut hero) = (sound.clone(), fresh.clone());
            *damaged.pointer_mut(&path).unwrap() = value.clone();
            let Ok(saved) = serde_json::from_value(damaged) else { continue };
            if hero.restore(&saved).is_err() {
                refused += 1;
                assert_eq!(serde_json::to_string(&hero.save().unwrap()).unwrap(), before);
            }
            for seconds in [FRAME, 0.5, 5.0] {
                hero.update(seconds).unwrap();
                assert!(hero.events().take(10_000).count() < 10_000 || path.contains("speed"), "{path} = {value}");
            }
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_later_version_is_refused() {
    let later = SAVED.replace(r#""version":1"#, r#""version":2"#);
    let error = newborn().restore(&serde_json::from_str(&later).unwrap()).unwrap_err();
    assert!(error.to_string().contains("later version"), "{error}");
}

#[test]
fn a_plain_animator_is_restored_in_mid_fade() {
    let spaces = [BlendSpace::with_footfalls([(0.0, clip("idle")), (1.0, clip("walk"))]).unwrap()];
    let (mut hero, mut loaded) = (animator(root()), animator(root()));
    hero.set_blend_point(0.7).unwrap();
    hero.play_blend(&spaces[0], Fade::NONE).unwrap();
    hero.update(3.3).unwrap();
    hero.play(clip("left"), Fade::seconds(0.9)).unwrap();
    hero.update(0.5).unwrap();
    assert!(hero.save(clips(), &[]).is_err());

    let text = serde_json::to_string(&hero.save(clips(), &spaces).unwrap()).unwrap();
    let saved = serde_json::from_str(&text).unwrap();
    assert!(loaded.restore(&saved, &[], &spaces).is_err());
    loaded.restore(&saved, clips(), &spaces).unwrap();
    for _ in 0..30 {
        assert_eq!(loaded.model_matrices(), hero.model_matrices());
        assert_eq!(loaded.update(FRAME).unwrap(), hero.update(FRAME).unwrap());
        assert_eq!(fired(loaded.events()), fired(hero.events()));
    }
}

#[test]
fn a_save_fits_a_graph_that_is_tuned_but_not_one_with_other_states() {
    let blend = |clip: &str| json!({"blend": "speed", "members": [{"at": 0, "clip": "idle"}, {"at": 1, "clip": clip}]});
    let with = |states: Value, speed: f32| {
        crate::character(json!({"parameters": {"speed": speed}, "start": "move", "states": states}))
    };
    let saved = with(json!({"move": blend("walk")}), 1.0).save().unwrap();
    with(json!({"move": blend("walk")}), 0.5).restore(&saved).unwrap();
    let error = with(json!({"aside": blend("strafe"), "move": blend("walk")}), 1.0).restore(&saved).unwrap_err();
    assert!(error.to_string().contains("other states"), "{error}");
}
