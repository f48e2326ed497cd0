//! Despawning, reloading and failed loads leave nothing behind.

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_bunraku::anim::{Bone, Model, Skeleton};
use bevy_bunraku::*;
use bunraku_io::Format;

use crate::game::*;
use crate::playing::GRAPH;

#[derive(Default, Resource)]
struct Readied(usize);

fn count_readied(game: &mut Game) {
    game.init_resource::<Readied>().add_observer(|_: On<CharacterReady>, mut count: ResMut<Readied>| count.0 += 1);
}

#[track_caller]
fn wait_until_readied(game: &mut Game, count: usize) {
    game.wait(|game| game.world().resource::<Readied>().0 == count);
}

fn asset_counts(game: &Game) -> [usize; 5] {
    let (models, clips) = (game.asset_count::<ModelAsset>(), game.asset_count::<ClipsAsset>());
    [models, clips, game.asset_count::<GraphAsset>(), game.asset_count::<WorldAsset>(), game.asset_count::<Mesh>()]
}

/// Bevy frees an asset a frame after its last handle, and then what that one held.
#[track_caller]
fn wait_for_assets(game: &mut Game, counts: [usize; 5]) {
    game.frames_of(0.0, 10);
    assert_eq!(asset_counts(game), counts);
}

#[test]
fn despawning_frees_the_entities_and_the_assets() {
    let mut game = Game::new();
    let before = game.entity_count();
    let clips = game.file("clips.glb", written(puppet(), Format::Glb));
    let hero = game.puppet("hero.glb").with_clips(clips).with_graph(game.file("hero.json", GRAPH));
    let hero = game.start((hero, children![Socket::new("Head")]));
    assert!(asset_counts(&game).iter().all(|&count| count > 0));
    game.world_mut().despawn(hero);
    assert_eq!(game.entity_count(), before);
    wait_for_assets(&mut game, [0; 5]);
}

#[test]
fn despawning_takes_along_joints_that_have_left_the_hierarchy() {
    let mut game = Game::new();
    let debris = game.spawn((Transform::IDENTITY, Visibility::default()));
    let before = game.entity_count();
    let hero = game.start((game.puppet("hero.glb"), JointMode::Ragdoll));
    let [head, arm] = ["Head", "UpperArm[L]"].map(|name| game.joint(hero, name));
    game.world_mut().entity_mut(head).remove::<ChildOf>();
    game.insert(arm, ChildOf(debris));
    game.world_mut().despawn(hero);
    assert_eq!(game.entity_count(), before);
}

#[test]
fn despawning_in_the_frame_of_a_change_of_mode_does_not_panic() {
    let mut game = Game::new();
    let before = game.entity_count();
    let hero = game.start(game.puppet("hero.glb"));
    game.insert(hero, JointMode::Ragdoll);
    let despawn = move |mut commands: Commands| commands.entity(hero).despawn();
    game.add_systems(PostUpdate, despawn.before_ignore_deferred(BunrakuSystems::Advance));
    game.frames(1);
    assert_eq!(game.entity_count(), before);
}

#[test]
fn despawning_before_the_load_ends_spawns_nothing() {
    let mut game = Game::new();
    let before = game.entity_count();
    let hero = game.puppet("hero.glb");
    let (model, hero) = (hero.model().clone(), game.spawn(hero));
    game.frames(1);
    game.world_mut().despawn(hero);
    game.wait(|game| game.world().resource::<AssetServer>().is_loaded(&model));
    drop(model);
    wait_for_assets(&mut game, [0; 5]);
    assert_eq!(game.entity_count(), before);
}

#[test]
fn removing_the_component_leaves_only_what_the_game_spawned() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("hero.glb"));
    let hat = game.spawn((Transform::IDENTITY, ChildOf(game.joint(hero, "Head"))));
    game.world_mut().entity_mut(hero).remove::<Character>();
    game.frames(1);
    assert_eq!(game.below(hero), [hat]);
    wait_for_assets(&mut game, [0; 5]);
}

#[test]
fn another_character_takes_over_the_entity_and_its_attachments() {
    let mut game = Game::new();
    count_readied(&mut game);
    let hero = game.start(game.puppet("hero.glb"));
    let hat = game.spawn((Transform::IDENTITY, ChildOf(game.joint(hero, "Head"))));
    let (entities, old_head) = (game.entity_count(), game.joint(hero, "Head"));
    let other = game.puppet("other.glb").playing("run");
    game.insert(hero, other);
    wait_until_readied(&mut game, 2);
    assert!(game.entity_count() == entities && game.world().get_entity(old_head).is_err());
    assert_eq!(game.get::<ChildOf>(hat).parent(), game.joint(hero, "Head"));
    game.wait(|game| game.asset_count::<ModelAsset>() == 1);
}

#[test]
fn a_character_that_fails_to_load_does_not_leave_the_last_one_standing() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("hero.glb"));
    let missing = Character::new(game.load("successor.glb"));
    game.insert(hero, missing);
    game.frames(1);
    assert_eq!(game.below(hero), []);
    wait_for_assets(&mut game, [0; 5]);
}

#[test]
fn what_hangs_on_a_bone_without_a_name_finds_it_again() {
    let unnamed = || {
        edited_puppet(|json| json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["name"] = "".into()))
    };
    let mut game = Game::new();
    count_readied(&mut game);
    let hero = game.start(Character::new(game.file("hero.gltf", unnamed())));
    let hat = game.spawn((Transform::IDENTITY, ChildOf(game.get::<Joints>(hero).get(5).unwrap())));
    game.save_again("hero.gltf", unnamed());
    wait_until_readied(&mut game, 2);
    assert_eq!(Some(game.get::<ChildOf>(hat).parent()), game.get::<Joints>(hero).get(5));
}

#[test]
fn a_saved_model_is_spawned_again_and_plays_on() {
    let mut game = Game::with(AssetPlugin { watch_for_changes_override: Some(true), ..default() }, default());
    count_readied(&mut game);
    let hero = Character::new(game.file("hero.gltf", edited_puppet(|_| ())));
    let hero = game.start(hero.playing("idle"));
    let hat = game.spawn((Transform::IDENTITY, ChildOf(game.joint(hero, "Head"))));
    game.frames(20);
    let (entities, assets) = (game.entity_count(), asset_counts(&game));

    let foot = puppet().skeleton().bone_named("Foot[L]").unwrap();
    game.save("hero.gltf", edited_puppet(|json| json["nodes"][foot]["name"] = "Peg".into()));
    game.wait(|game| game.get::<Joints>(hero).named("Peg").is_some());
    let (clip, time) = game.playing(hero).unwrap();
    assert!(clip == "idle" && (time - 0.5).abs() < 1e-5);
    assert_eq!(game.entity_count(), entities);
    assert_near(game.position(hat), game.joint_position(hero, "Head"));
    wait_for_assets(&mut game, assets);
}

#[test]
fn a_reloaded_model_with_another_skeleton_keeps_its_place_in_the_graph() {
    let mut game = Game::new();
    count_readied(&mut game);
    let hero = game.start(game.puppet("hero.glb").with_graph(game.file("hero.json", GRAPH)));
    game.character(hero).set_number("speed", 1.0);
    game.frames(5);
    game.character(hero).set_flag("tired", true);

    let mut model = puppet();
    model.add_bone(Bone::new("Tail", Some(1), anim::Transform::IDENTITY)).unwrap();
    game.save_again("hero.glb", written(model, Format::Glb));
    wait_until_readied(&mut game, 2);
    let graph = game.get::<Character>(hero).graph().unwrap();
    assert!(graph.is_in("walk") && graph.parameter("speed") == Ok(1.0) && graph.parameter("tired") == Ok(1.0));
    assert_near(game.joint_position(hero, "Tail"), game.joint_position(hero, "Hips"));
}

#[test]
fn a_reloaded_graph_keeps_the_joints_and_a_bad_one_changes_nothing() {
    let mut game = Game::new();
    count_readied(&mut game);
    let hero = game.start(game.puppet("hero.glb").with_graph(game.file("edited.json", GRAPH)));
    game.character(hero).set_number("speed", 1.0);
    game.frames(5);
    let head = game.joint(hero, "Head");
    let clip = |game: &Game| {
        let graph = game.get::<Character>(hero).graph().unwrap();
        graph.layer(0).unwrap().clip().unwrap().name().to_owned()
    };

    game.save_again("edited.json", GRAPH.replace(r#"{"clip": "walk"}"#, r#"{"clip": "run"}"#));
    wait_until_readied(&mut game, 2);
    assert!(clip(&game) == "run" && game.joint(hero, "Head") == head);

    game.save_again("edited.json", GRAPH.replace(r#"{"clip": "walk"}"#, r#"{"clip": "rnu"}"#));
    wait_until_readied(&mut game, 3);
    assert_eq!(clip(&game), "run");
    assert_logged_once("edited.json", r#"states.walk.clip: there is no clip "rnu""#);

    game.save_again("edited.json", "{");
    game.wait(|_| !logged("edited.json: EOF").is_empty());
    game.frames(3);
    assert!(clip(&game) == "run" && logged("edited.json: EOF").len() == 1);
}

#[test]
fn a_failed_load_is_logged_once_and_spawns_nothing_until_it_is_mended() {
    let chain = (0..129usize).map(|bone| Bone::new("Link", bone.checked_sub(1), anim::Transform::IDENTITY));
    let deep = written(Model::new(Skeleton::new(chain).unwrap()), Format::Glb);
    let whole = written(puppet(), Format::Glb);
    for (name, bytes, cause) in [
        ("absent.glb", None, "not found"),
        ("empty.glb", Some(&[][..]), "the file is empty"),
        ("cut.glb", Some(&whole[..whole.len() / 2]), "bytes"),
        ("words.txt", Some(b"hello"), "this is not glTF, BVH, .x or FBX"),
        ("damaged.bunraku", Some(b"\x89bunraku\r\n\x1a\n\x01"), "at byte"),
        ("deep.glb", Some(&deep), "nested over 128 deep"),
    ] {
        let mut game = Game::new();
        bytes.inspect(|bytes| game.save(name, bytes));
        let model = game.load(name);
        let heroes = [(); 2].map(|()| game.spawn(Character::new(model.clone()).playing("walk")));
        let entities = game.entity_count();
        game.wait(|game| matches!(game.world().resource::<AssetServer>().load_state(&model), LoadState::Failed(_)));
        game.wait(|_| !logged(name).is_empty());
        game.frames(3);
        assert_logged_once(name, cause);
        assert!(game.entity_count() == entities && asset_counts(&game) == [0; 5]);

        if name.ends_with(".glb") {
            game.save_again(name, &whole);
            game.wait(|game| heroes.iter().all(|&hero| game.playing(hero).is_some()));
        }
    }
}

#[test]
fn the_deepest_skeleton_that_is_allowed_loads() {
    let link = anim::Transform::from_translation(anim::glam::Vec3::Y);
    let chain = (0..128usize).map(|bone| Bone::new(bone.to_string(), bone.checked_sub(1), link));
    let mut game = Game::new();
    let rope = game.file("rope.glb", written(Model::new(Skeleton::new(chain).unwrap()), Format::Glb));
    let rope = game.start(Character::new(rope));
    assert_near(game.joint_position(rope, "127"), Vec3::Y * 128.0);
    game.world_mut().despawn(rope);
}

#[test]
fn a_character_shows_without_the_files_that_failed_and_takes_them_up_later() {
    let mut game = Game::new();
    let mut hero = game.puppet("patient.glb").with_clips(game.load("late.bvh")).with_graph(game.load("late.json"));
    hero.set_number("speed", 1.0);
    let hero = game.start(hero);
    game.wait(|_| logged("late.").len() == 2);
    assert!(game.get::<Character>(hero).graph().is_none() && logged("patient.glb").is_empty());
    game.save_again("late.json", GRAPH);
    game.wait(|game| game.get::<Character>(hero).graph().is_some_and(|graph| graph.is_in("walk")));
}
