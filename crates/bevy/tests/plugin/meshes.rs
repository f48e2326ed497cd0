//! Morph weights, textures, and skins that are past Bevy's limits.

use std::sync::{Arc, Mutex};

use bevy::asset::LoadContext;
use bevy::gltf::extensions::{ErasedGltfExtensionHandler, GltfExtensionHandler, GltfExtensionHandlers};
use bevy::gltf::{GltfMaterial, gltf};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::MorphWeights;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_bunraku::anim::glam::{self, vec3};
use bevy_bunraku::anim::{Bone, Channel, Influence, Model, Morph, Motion, Skeleton, Skin};
use bevy_bunraku::*;
use bunraku_io::Format;

use crate::game::*;

const TRIANGLE: [glam::Vec3; 3] = [glam::Vec3::ZERO, glam::Vec3::X, glam::Vec3::Y];

#[test]
fn morph_weights_follow_their_channels() {
    for has_hidden_mesh in [false, true] {
        let channels = ["Wind", "Smile", "Blink"].map(|name| Channel::new(name, 0.0));
        let skeleton = Skeleton::with_channels([Bone::new("Face", None, anim::Transform::IDENTITY)], channels).unwrap();
        let (mut model, mut motion) = (Model::new(skeleton.clone()), Motion::new("emote", &skeleton, 1.0).unwrap());
        for (channel, value) in [(0, 9.0), (1, 1.0), (2, -2.0)] {
            motion.channel_mut(channel).unwrap().set(0.0, 0.0).unwrap();
            motion.channel_mut(channel).unwrap().set(1.0, value).unwrap();
        }
        model.add_motion(motion).unwrap();
        let mut mesh = anim::Mesh::new(0, TRIANGLE, [[0, 1, 2]]);
        mesh.morphs = vec![Morph::new(2, [glam::Vec3::Y; 3]), Morph::new(1, [glam::Vec3::X; 3])];
        model.add_mesh(mesh.clone()).unwrap();
        // That has the file written anew for Bevy.
        if has_hidden_mesh {
            mesh.hidden = true;
            model.add_mesh(mesh).unwrap();
        }

        let mut game = Game::new();
        game.start(Character::new(game.file("face.glb", written(model, Format::Glb))).playing("emote"));
        game.frames(10);
        let ([shown], [node]) = (&game.all::<Mesh3d>()[..], &game.all::<MorphWeights>()[..]) else { panic!() };
        let mesh = game.world().resource::<Assets<Mesh>>().get(game.get::<Mesh3d>(*shown)).unwrap();
        let targets = mesh.get_morph_targets().unwrap().chunks(mesh.count_vertices());
        let weights = game.get::<MorphWeights>(*node).weights();
        assert_near(
            targets.zip(weights).map(|(target, weight)| target[0].position * weight).sum(),
            Vec3::new(0.25, -0.5, 0.0),
        );
    }
}

/// Returns where Bevy's shader would put the corners of every triangle.
fn skinned_corners(game: &mut Game) -> Vec<Vec3> {
    let mut corners = Vec::new();
    for entity in game.all::<SkinnedMesh>() {
        let skin = game.get::<SkinnedMesh>(entity);
        assert!(skin.joints.len() <= 256);
        let binds =
            game.world().resource::<Assets<SkinnedMeshInverseBindposes>>().get(&skin.inverse_bindposes).unwrap();
        let mesh = game.world().resource::<Assets<Mesh>>().get(game.get::<Mesh3d>(entity)).unwrap();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let Some(VertexAttributeValues::Uint16x4(joints)) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX) else {
            panic!()
        };
        let Some(VertexAttributeValues::Float32x4(weights)) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT) else {
            panic!()
        };
        for vertex in mesh.indices().map_or((0..positions.len()).collect(), |indices| Vec::from_iter(indices.iter())) {
            let pull = |(joint, weight): (u16, f32)| {
                let matrix =
                    game.get::<GlobalTransform>(skin.joints[joint as usize]).to_matrix() * binds[joint as usize];
                matrix.transform_point3(positions[vertex].into()) * weight
            };
            corners.push(joints[vertex].into_iter().zip(weights[vertex]).map(pull).sum());
        }
    }
    corners
}

#[test]
fn many_joints_are_split_up_and_the_four_heaviest_influences_stay() {
    const TRIANGLES: u32 = 100;
    const WEIGHTS: [f32; 6] = [0.05, 0.2, 0.2, 0.05, 0.25, 0.25];
    // Joint n is n along z from where it was bound, and each triangle has six of its own.
    let joint = |z| Bone::new(format!("{z}"), Some(0), anim::Transform::from_translation(vec3(0.0, 0.0, z as f32)));
    let bones = [Bone::new("Root", None, anim::Transform::IDENTITY)].into_iter().chain((0..6 * TRIANGLES).map(joint));
    let mut model = Model::new(Skeleton::new(bones).unwrap());
    let triangles: Vec<_> = (0..TRIANGLES).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    let mut mesh = anim::Mesh::new(0, TRIANGLE.repeat(TRIANGLES as usize), triangles);
    mesh.skin = Some(Skin::new((1..=6 * TRIANGLES as usize).map(|bone| (bone, glam::Mat4::IDENTITY))).unwrap());
    let pulls = |vertex: u32| (vertex / 3 * 6..).zip(WEIGHTS).map(|(joint, weight)| Influence { joint, weight });
    mesh.influences = (0..3 * TRIANGLES).flat_map(pulls).collect();
    model.add_mesh(mesh).unwrap();

    let mut game = Game::new();
    game.start(Character::new(game.file("many.glb", written(model, Format::Glb))));
    let mut corners = skinned_corners(&mut game);
    corners.sort_by_key(|corner| (corner.z.round() as u32, corner.y.round() as u32, corner.x.round() as u32));
    assert_eq!(corners.len(), 300);
    for (vertex, corner) in corners.into_iter().enumerate() {
        let z = (vertex / 3 * 6) as f32 + (0.2 * 1.0 + 0.2 * 2.0 + 0.25 * 4.0 + 0.25 * 5.0) / 0.9;
        assert_near(corner, Vec3::from_bunraku(TRIANGLE[vertex % 3]) + Vec3::Z * z);
    }
}

#[test]
fn weights_that_do_not_add_up_do_not_pull_towards_the_origin() {
    let mut model = Model::new(Skeleton::new([Bone::new("Root", None, anim::Transform::IDENTITY)]).unwrap());
    let mut mesh = anim::Mesh::new(0, TRIANGLE, [[0, 1, 2]]);
    mesh.skin = Some(Skin::new([(0, glam::Mat4::IDENTITY)]).unwrap());
    mesh.influences = [Influence { joint: 0, weight: 1.0 }; 3].into();
    model.add_mesh(mesh).unwrap();
    let mut glb = written(model, Format::Glb);
    let weights = [1.0f32, 0.0, 0.0, 0.0].repeat(3).into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>();
    let first = glb.windows(weights.len()).position(|bytes| bytes == weights).unwrap();
    glb[first..first + 4].copy_from_slice(&0.9f32.to_le_bytes());

    let mut game = Game::new();
    game.start((Character::new(game.file("light.glb", glb)), Transform::from_xyz(100.0, 0.0, 0.0)));
    assert_near(skinned_corners(&mut game)[0], Vec3::X * 100.0);
}

#[test]
fn skins_that_would_make_bevy_panic_are_drawn() {
    let outside_the_scene = edited_puppet(|json| {
        let nodes = json["nodes"].as_array_mut().unwrap();
        let holder = nodes.iter().find(|node| node.get("skin").is_some()).unwrap();
        let alone = serde_json::json!({"mesh": holder["mesh"], "skin": holder["skin"]});
        nodes.push(alone);
        json["scenes"][0]["nodes"] = serde_json::json!([nodes.len() - 1]);
    });
    let no_scene = edited_puppet(|json| json.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene")));
    for file in [outside_the_scene, no_scene] {
        let mut game = Game::new();
        game.start(Character::new(game.file("odd.gltf", file)));
        assert!(skinned_corners(&mut game).iter().any(|corner| corner.y > 1.5));
    }
}

/// Holds each material's base colour texture, as a renderer would. Bevy frees those that nothing holds.
#[derive(Clone, Default)]
struct HeldTextures(Arc<Mutex<Vec<Handle<Image>>>>);

impl GltfExtensionHandler for HeldTextures {
    fn dyn_clone(&self) -> Box<dyn ErasedGltfExtensionHandler> {
        Box::new(self.clone())
    }

    fn on_material(
        &mut self,
        _: &mut LoadContext,
        _: &gltf::Material,
        _: Handle<GltfMaterial>,
        material: &GltfMaterial,
        _: &str,
    ) {
        self.0.lock().unwrap().extend(material.base_color_texture.clone());
    }
}

#[test]
fn a_texture_is_found_by_the_end_of_its_authors_path_and_a_missing_one_is_logged() {
    let x = |texture: &str| {
        format!(
            "xof 0303txt 0032\nFrame Wall {{ Mesh {{ 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;0,1,2;;\n\
             MeshTextureCoords {{ 3; 0;0;, 1;0;, 0;1;; }}\n\
             MeshMaterialList {{ 1; 1; 0;; Material {{ 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename {{ \"{texture}\"; }} }} }} }} }}"
        )
    };
    // A TGA of 3 by 1 pixels.
    let tga = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 1, 0, 24, 0][..], &[200; 9]].concat();
    let mut game = Game::new();
    let held = HeldTextures::default();
    bevy::tasks::block_on(game.world().resource::<GltfExtensionHandlers>().0.write()).push(Box::new(held.clone()));
    game.save("models/maps/bricks.tga", tga);
    game.start(Character::new(game.file("models/wall.x", x(r"C:\\work\\maps\\bricks.tga"))));
    let texture = held.0.lock().unwrap()[0].id();
    assert_eq!(game.world().resource::<Assets<Image>>().get(texture).unwrap().size(), UVec2::new(3, 1));

    game.start(Character::new(game.file("models/bare.x", x("gone.tga"))));
    assert_eq!(game.all::<Mesh3d>().len(), 2);
    assert_logged_once("bare.x", r#"the texture "gone.tga" cannot be read"#);
}
