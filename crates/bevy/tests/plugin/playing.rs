//! Clips, graphs, events and root motion.

use bevy::gltf::GltfPlugin;
use bevy::gltf::convert_coordinates::GltfConvertCoordinates;
use bevy::prelude::*;
use bevy_bunraku::anim::{Animator, Clip, RootMotion};
use bevy_bunraku::*;

use crate::game::*;

pub(crate) const GRAPH: &str = r#"{
  "version": 1,
  "parameters": {"speed": 0.0, "greet": "trigger", "tired": false},
  "root_motion": {"bone": "Root"},
  "start": "idle",
  "states": {"idle": {"clip": "idle"}, "walk": {"clip": "walk"}, "wave": {"clip": "wave", "loop": "once"}},
  "transitions": [
    {"from": "idle", "to": "walk", "when": ["speed > 0.5", "!tired"]},
    {"from": "*", "to": "wave", "when": ["greet"]},
    {"from": "wave", "to": "idle", "when": ["finished"]}
  ]
}"#;

/// Returns how far the walk goes in 40 frames, by an animator alone.
fn walked() -> Vec3 {
    let model = puppet();
    let mut animator = Animator::new(model.skeleton());
    animator.set_root_motion(Some(RootMotion::new(model.skeleton(), 0).unwrap())).unwrap();
    animator.play(&Clip::bake(model.motion_named("walk").unwrap()).unwrap(), Fade::NONE).unwrap();
    let travel = Vec3::from_bunraku(animator.update(f64::from(FRAME) * 40.0).unwrap().translation);
    assert!(travel.z > 0.5);
    travel
}

#[test]
fn the_last_clip_asked_for_before_loading_plays() {
    let mut game = Game::new();
    let mut hero = Character::new(game.load(PUPPET)).playing("wave");
    hero.play("walk", Fade::NONE);
    let hero = game.start(hero);
    game.frames(4);
    assert_eq!(game.playing(hero), Some(("walk".into(), 0.1)));
}

#[test]
fn playing_each_frame_does_not_restart_but_playing_once_does() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("hero.glb"));
    for _ in 0..4 {
        game.character(hero).play("walk", Fade::seconds(0.2));
        game.frames(1);
    }
    assert_eq!(game.playing(hero).unwrap().1, 0.1);
    game.character(hero).play_once("walk", Fade::NONE);
    game.frames(2);
    assert!(game.playing(hero).unwrap().1 == 0.05 && !game.character(hero).is_finished());
    game.frames(80);
    assert!(game.character(hero).is_finished());
    game.character(hero).play("walk", Fade::NONE);
    game.frames(80);
    assert!(!game.character(hero).is_finished());
}

#[test]
fn speed_scales_the_time_and_a_bad_one_pauses() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("hero.glb").playing("idle"));
    for speed in [2.0, 0.0, -1.0, f32::NAN, f32::INFINITY] {
        game.character(hero).speed = speed;
        game.frames(2);
        assert_eq!(game.playing(hero).unwrap().1, 0.1);
    }
}

#[test]
fn a_missing_clip_is_logged_once_for_all_and_changes_nothing() {
    let mut game = Game::new();
    let model = game.puppet("misspelt.glb").model().clone();
    let heroes = [(); 3].map(|()| game.start(Character::new(model.clone()).playing("idle")));
    for hero in heroes.repeat(3) {
        game.character(hero).play("wlak", Fade::NONE);
        game.frames(1);
    }
    assert_logged_once("misspelt.glb", r#"there is no clip "wlak"; did you mean "walk"?"#);
    assert_eq!(game.playing(heroes[0]).unwrap().0, "idle");
}

#[test]
fn a_graph_takes_parameters_from_before_it_loaded() {
    let mut game = Game::new();
    let mut hero = game.puppet("steered.glb").with_graph(game.file("hero.json", GRAPH));
    hero.set_number("speed", 0.0);
    hero.set_number("speed", 1.0);
    hero.set_flag("tired", true);
    let hero = game.start(hero);
    let is_in = |game: &Game, state| game.get::<Character>(hero).graph().unwrap().is_in(state);
    assert!(is_in(&game, "idle"));
    game.character(hero).set_flag("tired", false);
    game.frames(40);
    assert_near(game.position(hero), walked());

    game.character(hero).fire("greet");
    game.character(hero).play("run", Fade::NONE);
    game.frames(1);
    assert!(is_in(&game, "wave") && !game.character(hero).is_finished());
    game.frames(120);
    assert!(game.character(hero).is_finished());

    (0..3).for_each(|_| game.character(hero).set_number("sped", 1.0));
    assert_logged_once("steered.glb", r#"there is no number "sped"; did you mean "speed"?"#);
}

#[test]
fn events_come_as_messages() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("hero.glb").playing("walk"));
    let (mut cursor, mut heard) = (game.world().resource::<Messages<ClipEvent>>().get_cursor(), Vec::new());
    for _ in 0..50 {
        let events = cursor.read(game.world().resource::<Messages<ClipEvent>>());
        heard.extend(events.map(|event| (event.character, event.clip().name().to_owned(), event.name().to_owned())));
        game.frames(1);
    }
    assert_eq!(heard, ["step[L]", "step[R]", "step[L]"].map(|name| (hero, "walk".into(), name.into())));
}

#[test]
fn a_flood_of_events_is_cut_short() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("flood.glb").playing("walk"));
    let mut cursor = game.world().resource::<Messages<ClipEvent>>().get_cursor_current();
    game.character(hero).speed = 1e30;
    game.frames(1);
    assert_eq!(cursor.read(game.world().resource()).len(), 1000);
    assert_logged_once("flood.glb", "over 1,000 events");
}

#[test]
fn root_motion_moves_the_entity_the_way_that_the_model_faces() {
    for is_turned in [false, true] {
        let convert_coordinates = GltfConvertCoordinates { rotate_scene_entity: is_turned, ..default() };
        let mut game = Game::with(default(), GltfPlugin { convert_coordinates, ..default() });
        let place =
            Transform::from_xyz(1.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0));
        let moved = game.start((game.puppet("hero.glb").playing("walk").with_root_motion_from("Root"), place));
        let unmoved = game.start((game.puppet("other.glb").playing("walk"), place));
        game.frames(20);
        assert_near(game.joint_position(moved, "Hand[L]"), game.joint_position(unmoved, "Hand[L]"));
        game.frames(20);
        assert_near(game.position(moved), place * if is_turned { -walked() } else { walked() });
        assert_eq!(game.get::<Transform>(unmoved), &place);
    }
}

#[test]
fn a_controller_is_handed_the_travel() {
    let mut game = Game::new();
    let hero = game.start((game.puppet("hero.glb").playing("walk").with_root_motion_from("Root"), Travel::default()));
    game.frames(40);
    assert_eq!(game.get::<Transform>(hero), &Transform::IDENTITY);
    let mut travel = game.world_mut().get_mut::<Travel>(hero).unwrap();
    assert_near(travel.take().translation, walked());
    assert_eq!(travel.take(), Transform::IDENTITY);
}

#[test]
fn root_motion_of_no_bone_is_logged_once() {
    let mut game = Game::new();
    game.start(game.puppet("rootless.glb").with_root_motion_from("Pelvis"));
    game.frames(3);
    assert_logged_once("rootless.glb", r#"root motion: there is no bone "Pelvis""#);
}
