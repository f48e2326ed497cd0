//! Every format as a model, and as clips for another model.

use bevy::prelude::*;
use bevy_bunraku::anim::{BakeOptions, Bone, Clip, ClipSet, Model, Skeleton};
use bevy_bunraku::*;
use bunraku_io::Format;

use crate::game::*;

fn only(motion: &str) -> Model {
    let mut model = puppet();
    for id in puppet().motions().map(|(_, motion)| motion.name().to_owned()).filter(|name| name != motion) {
        let id = model.motions().find(|(_, motion)| motion.name() == id).unwrap().0;
        model.remove_motion(id).unwrap();
    }
    model
}

fn baked(motion: &str) -> Vec<u8> {
    let model = puppet();
    let clip = Clip::bake_with(model.motion_named(motion).unwrap(), &BakeOptions::default()).unwrap();
    ClipSet::new(model.skeleton(), [clip]).unwrap().to_bytes().unwrap()
}

/// Checks that a character waves as the puppet does, at a multiple of its size.
#[track_caller]
fn assert_waves(game: &mut Game, character: Character, hand: &str, size: f32) {
    let (original, character) = (game.start(Character::new(game.load(PUPPET)).playing("wave")), game.start(character));
    game.frames(30);
    let expected = game.joint_position(original, "Hand[R]");
    assert!(expected.y > 1.3);
    assert!(game.joint_position(character, hand).distance(expected * size) < 0.01 * size);
}

#[test]
fn other_formats_are_spawned_and_played() {
    let mut game = Game::new();
    let x = Character::new(game.file("hero.x", written(only("wave"), Format::X)));
    assert_waves(&mut game, x.playing("wave"), "Hand_R", 1.0);
    assert_eq!(game.all::<Mesh3d>().len(), 2 * puppet().meshes().len());
    let bvh = Character::new(game.file("greeting.bvh", written(only("wave"), Format::Bvh)));
    assert_waves(&mut game, bvh.playing("greeting"), "Hand[R]", 1.0);
    let baked = Character::new(game.file("hero.bunraku", baked("wave")));
    assert_waves(&mut game, baked.playing("wave"), "Hand[R]", 1.0);
}

#[test]
fn files_as_windows_saves_them_play_too() {
    let gltf = String::from_utf8(written(only("wave"), Format::Gltf)).unwrap().replace('\n', "\r\n");
    let marked = format!("\u{feff}{gltf}");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut game = Game::new();
    for (name, bytes) in [("HERO.GLTF", gltf.into_bytes()), ("héro (1).gltf", marked.into_bytes()), ("wide.gltf", wide)]
    {
        let hero = Character::new(game.file(name, bytes));
        assert_waves(&mut game, hero.playing("wave"), "Hand[R]", 1.0);
    }
}

#[test]
fn clips_of_the_same_rig_are_bound_and_reload() {
    let mut game = Game::new();
    let mut with_tail = only("idle");
    with_tail.add_bone(Bone::new("Tail", Some(1), anim::Transform::IDENTITY)).unwrap();
    let model = game.file("hero.glb", written(with_tail, Format::Glb));
    for (name, bytes) in [("moves.glb", written(only("wave"), Format::Glb)), ("moves.bunraku", baked("wave"))] {
        let hero = Character::new(model.clone()).with_clips(game.file(name, bytes));
        assert_waves(&mut game, hero.playing("wave"), "Hand[R]", 1.0);
    }

    let runner = game.start(Character::new(model).with_clips(game.load("moves.bunraku")).playing("run"));
    assert_eq!(game.playing(runner), None);
    game.save_again("moves.bunraku", baked("run"));
    game.wait(|game| game.playing(runner).is_some_and(|(clip, _)| clip == "run"));
}

fn giant() -> Vec<u8> {
    let bone = |bone: &Bone| {
        let rest = anim::Transform { translation: bone.rest.translation * 3.0, ..bone.rest };
        Bone::new(format!("giant:{}", bone.name), bone.parent, rest)
    };
    written(Model::new(Skeleton::new(puppet().skeleton().bones().iter().map(bone)).unwrap()), Format::Glb)
}

#[test]
fn clips_of_another_rig_are_retargeted() {
    let mut game = Game::new();
    let clips = game.file("greeting.bvh", written(only("wave"), Format::Bvh));
    let giant = Character::new(game.file("giant.glb", giant())).with_clips(clips);
    assert_waves(&mut game, giant.playing("greeting"), "giant:Hand[R]", 3.0);
}

#[test]
fn baked_clips_of_another_rig_are_logged_once() {
    let mut game = Game::new();
    let giant = Character::new(game.file("giant.glb", giant())).with_clips(game.file("small.bunraku", baked("wave")));
    let giant = game.start(giant);
    assert!(game.character(giant).clips().is_empty());
    assert_logged_once("small.bunraku", "the skeletons differ");
}

#[test]
fn side_files_are_read_but_not_from_outside_the_assets() {
    let mut game = Game::new();
    let glb = written(only("wave"), Format::Glb);
    let file = bevy::gltf::gltf::Glb::from_slice(&glb).unwrap();
    let with_buffer = |uri: &str| {
        let mut json: serde_json::Value = serde_json::from_slice(&file.json).unwrap();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string()
    };
    game.save("data/hero 1.bin", file.bin.as_deref().unwrap());
    let hero = Character::new(game.file("models/hero.gltf", with_buffer("../data/hero%201.bin")));
    assert_waves(&mut game, hero.playing("wave"), "Hand[R]", 1.0);

    let _outside = game.file::<ModelAsset>("outside.gltf", with_buffer("../hero.bin"));
    game.wait(|_| !logged("outside.gltf").is_empty());
    assert_logged_once("outside.gltf", "outside the asset folder");
}

#[test]
fn too_many_buffer_files_are_refused() {
    let mut game = Game::new();
    let buffer = |index| {
        game.save(&format!("{index}.bin"), [0]);
        serde_json::json!({"uri": format!("{index}.bin"), "byteLength": 1})
    };
    let file = serde_json::json!({"asset": {"version": "2.0"}, "buffers": Vec::from_iter((0..257).map(buffer))});
    let _model = game.file::<ModelAsset>("scattered.gltf", file.to_string());
    game.wait(|_| !logged("scattered.gltf").is_empty());
    assert_logged_once("scattered.gltf", "over 256 buffer files");
}

#[test]
fn the_knight_examples_own_files_can_be_read() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    bunraku_io::open_graph(folder.join("knight.graph.ron")).unwrap();
    let mut hud = HudView::new();
    hud.load(&bunraku_io::open_hud(folder.join("knight.hud.ron")).unwrap()).unwrap();
    assert!(["pace", "attack", "cheer", "steps", "plate"].into_iter().all(|name| hud.find(name).is_some()));
}

#[test]
fn every_real_file_is_spawned_with_its_meshes_and_clips() {
    let Some(corpus) = corpus() else { return };
    let file_path = corpus.to_str().unwrap().into();
    let mut game = Game::with(AssetPlugin { file_path, ..default() }, default());
    for folder in ["gltf", "fbx", "x", "bvh"] {
        let names = std::fs::read_dir(corpus.join(folder)).unwrap().map(|file| file.unwrap().file_name());
        let answers = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".expected.json")?.to_owned()));
        let paths: Vec<String> = answers.map(|name| format!("{folder}/{name}")).collect();
        assert!(!paths.is_empty(), "{folder} has no files");
        for path in paths {
            let model = bunraku_io::open(corpus.join(&path)).unwrap().into_model();
            let character = game.start(Character::new(game.load(&path)));
            let meshes =
                game.below(character).into_iter().filter(|&entity| game.world().get::<Mesh3d>(entity).is_some());
            assert!(meshes.count() >= model.meshes().iter().filter(|mesh| !mesh.hidden).count(), "{path}");
            let clips = game.character(character).clips().to_vec();
            assert!(clips.len() >= model.motions().filter(|(_, motion)| motion.key_count() > 0).count(), "{path}");
            game.world_mut().despawn(character);
        }
    }
}
