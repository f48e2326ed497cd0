//! Joints are where Bevy's own player puts them.

use bevy::asset::LoadContext;
use bevy::gltf::convert_coordinates::GltfConvertCoordinates;
use bevy::gltf::extensions::{ErasedGltfExtensionHandler, GltfExtensionHandler, GltfExtensionHandlers};
use bevy::gltf::{GltfPlugin, gltf};
use bevy::prelude::*;
use bevy_bunraku::*;

use crate::game::*;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Node(usize);

struct MarkNodes;

impl GltfExtensionHandler for MarkNodes {
    fn dyn_clone(&self) -> Box<dyn ErasedGltfExtensionHandler> {
        Box::new(Self)
    }

    fn on_gltf_node(&mut self, _: &mut LoadContext<'_>, node: &gltf::Node, entity: &mut EntityWorldMut) {
        entity.insert(Node(node.index()));
    }
}

fn game(assets: AssetPlugin, gltf: GltfPlugin) -> Game {
    let mut game = Game::with(assets, gltf);
    game.register_type::<Node>();
    game.world().resource::<GltfExtensionHandlers>().0.write_blocking().push(Box::new(MarkNodes));
    game
}

/// Plays an animation of one file with Bevy, and of another with the plugin in both modes, side by side in one app.
fn compare(game: &mut Game, bevys_file: &str, our_file: &str, animation: usize) {
    let place =
        Transform::from_xyz(3.0, 1.0, -2.0).with_rotation(Quat::from_rotation_y(0.7)).with_scale(Vec3::splat(2.0));
    let gltf = game.load::<Gltf>(bevys_file);
    game.wait(|game| game.world().resource::<AssetServer>().is_loaded(&gltf));
    let loaded = game.world().resource::<Assets<Gltf>>().get(&gltf).unwrap();
    let (scene, clip) = (loaded.scenes[0].clone(), loaded.animations[animation].clone());
    let bevys = game.spawn((WorldAssetRoot(scene), place));
    let ours = [JointMode::Global, JointMode::Local].map(|mode| {
        let character = Character::new(game.load(our_file));
        game.start((character, place, mode))
    });

    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = game.world_mut().resource_mut::<Assets<AnimationGraph>>().add(graph);
    for entity in game.below(bevys) {
        let Some(mut player) = game.world_mut().get_mut::<AnimationPlayer>(entity) else { continue };
        player.play(node);
        game.insert(entity, AnimationGraphHandle(graph.clone()));
    }
    let clip = game.character(ours[0]).clips()[animation].clone();
    for character in ours {
        game.character(character).play(clip.name(), Fade::NONE);
    }
    game.frames_of(0.0, 3);

    let nodes: Vec<_> =
        game.below(bevys).into_iter().filter(|&node| game.world().get::<Node>(node).is_some()).collect();
    let placed = |game: &Game, entity| game.get::<GlobalTransform>(entity).affine();
    let at_rest: Vec<_> = nodes.iter().map(|&node| placed(game, node)).collect();
    let size = at_rest.iter().map(|node| node.translation.distance(place.translation.into())).fold(2.0, f32::max);
    let mut has_moved = false;
    for _ in 0..12 {
        game.frames_of((clip.length() / 13.0).min(0.2), 1);
        for (&node, at_rest) in nodes.iter().zip(&at_rest) {
            let (bone, expected) = (game.get::<Node>(node).0, placed(game, node));
            has_moved |= !expected.abs_diff_eq(*at_rest, 0.01);
            for character in ours {
                let found = placed(game, game.get::<Joints>(character).get(bone).unwrap());
                let scale = expected.matrix3.x_axis.length();
                assert!(found.translation.distance(expected.translation) < 0.002 * size, "{our_file}, bone {bone}");
                assert!(found.matrix3.abs_diff_eq(expected.matrix3, 0.005 * scale), "{our_file}, bone {bone}");
            }
        }
    }
    assert!(has_moved && nodes.len() == game.get::<Joints>(ours[0]).iter().count());
}

fn rename(name: impl Fn(&str) -> Option<&str>) -> Vec<u8> {
    edited_puppet(|json| {
        for node in json["nodes"].as_array_mut().unwrap() {
            match name(node["name"].as_str().unwrap_or_default()).map(String::from) {
                Some(name) => node["name"] = name.into(),
                None => _ = node.as_object_mut().unwrap().remove("name"),
            }
        }
    })
}

fn walk() -> usize {
    puppet().motions().position(|(_, motion)| motion.name() == "walk").unwrap()
}

#[test]
fn on_the_same_file() {
    let mut game = game(default(), default());
    game.save("same.gltf", edited_puppet(|_| ()));
    compare(&mut game, "same.gltf", "same.gltf", walk());
}

#[test]
fn with_unnamed_bones() {
    let mut game = game(default(), default());
    game.save("unnamed.gltf", rename(|_| None));
    compare(&mut game, "unnamed.gltf", "unnamed.gltf", walk());
}

#[test]
fn with_repeated_names() {
    let mut game = game(default(), default());
    game.save(
        "repeated.gltf",
        rename(|name| Some(name.strip_prefix("Hand").or(name.strip_prefix("Shin")).map_or(name, |_| "Bone"))),
    );
    compare(&mut game, "repeated.gltf", "repeated.gltf", walk());
}

/// Bevy itself mixes up siblings of one name, so it plays the file with its names intact.
#[test]
fn with_one_name_for_all_bones() {
    let mut game = game(default(), default());
    game.save("named.gltf", edited_puppet(|_| ()));
    game.save("one name.gltf", rename(|_| Some("Bone")));
    compare(&mut game, "named.gltf", "one name.gltf", walk());
}

#[test]
fn when_bevy_turns_the_scene_round() {
    let convert_coordinates = GltfConvertCoordinates { rotate_scene_entity: true, rotate_meshes: true };
    let mut game = game(default(), GltfPlugin { convert_coordinates, ..default() });
    game.save("turned.gltf", edited_puppet(|_| ()));
    compare(&mut game, "turned.gltf", "turned.gltf", walk());
}

#[test]
fn on_real_characters() {
    let Some(corpus) = corpus() else { return };
    let file_path = corpus.join("gltf").to_str().unwrap().into();
    let mut game = game(AssetPlugin { file_path, ..default() }, default());
    for (file, animation) in [("Fox.glb", 2), ("CesiumMan.glb", 0), ("robot.glb", 0), ("RiggedSimple.gltf", 0)] {
        assert!(corpus.join("gltf").join(file).is_file(), "{file} is missing");
        compare(&mut game, file, file, animation);
    }
}
