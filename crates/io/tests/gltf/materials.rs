//! Materials, and what else a renderer needs of a mesh.

use std::fs;
use std::sync::Arc;

use bunraku_io::anim::glam::{Affine2, Vec2, Vec3, Vec4};
use bunraku_io::anim::{AlphaMode, Filter, Image, Material, Mesh, Model, Morph, Texture, Wrap};
use bunraku_io::{Document, Format, open};
use serde_json::{Value, json};

use crate::support::*;

const PICTURE: &[u8] = b"\x89PNG picture";

fn textured(material: Value) -> File {
    let mut file = File::with_triangle();
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]).into();
    file.primitive()["material"] = file.add("materials", material).into();
    file.json["images"] = json!([{ "bufferView": file.view(PICTURE), "mimeType": "image/png" }]);
    file.json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    file.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9729 }]);
    file
}

fn first_mesh(file: &File) -> Mesh {
    file.read().unwrap().model().meshes()[0].clone()
}

#[test]
fn a_material_is_read_with_its_textures_samplers_and_transforms() {
    let transform =
        json!({ "offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3], "texCoord": 1 });
    let mesh = first_mesh(&textured(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0, 0, 0.5],
            "roughnessFactor": 0.25,
            "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } },
        },
        "normalTexture": { "index": 0, "scale": 2 },
        "emissiveFactor": [0, 0.5, 0],
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
        "alphaMode": "MASK",
        "doubleSided": true,
    })));
    let material = &*mesh.material;
    assert_eq!((mesh.color, material.alpha_mode), ([1.0, 0.0, 0.0, 0.5], AlphaMode::Mask(0.5)));
    assert_eq!((material.metallic, material.roughness, material.normal_scale), (1.0, 0.25, 2.0));
    assert_eq!((material.emissive, material.double_sided, material.textures().count()), ([0.0, 2.0, 0.0], true, 2));

    let Texture { image, uv_set, transform, sampler, .. } = material.base_color_texture.as_ref().unwrap();
    assert_eq!((image.bytes().unwrap(), *uv_set), (PICTURE, 1));
    assert_eq!(
        (sampler.wrap, sampler.mag_filter, sampler.mipmap_filter),
        ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest, None)
    );
    // The turn is anticlockwise in the image, where v points down.
    assert!(transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(3.5, -2.0), 1e-5));
}

#[test]
fn an_opaque_material_has_no_alpha() {
    let file = textured(json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 0.5] } }));
    assert_eq!(first_mesh(&file).color, [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_side_image_is_read_when_it_is_asked_for_and_a_missing_one_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let [model, picture] = ["box.gltf", "skin 1.png"].map(|name| folder.path().join(name));
    let mut file = textured(json!({ "emissiveTexture": { "index": 0 } }));
    file.json["images"] = json!([{ "uri": "skin%201.png" }]);
    fs::write(&model, file.to_gltf()).unwrap();
    let image = |document: &Document| document.model().meshes()[0].material.textures().next().unwrap().image.clone();

    let without = open(&model).unwrap();
    assert_warns(without.warnings(), "skin%201.png");
    assert!(image(&without).bytes().is_err());

    fs::write(&picture, "as it was when the model was opened").unwrap();
    let with = open(&model).unwrap();
    fs::write(&picture, PICTURE).unwrap();
    assert_eq!((with.warnings(), image(&with).bytes().unwrap()), (&[][..], PICTURE));
}

#[cfg(feature = "x")]
#[test]
fn a_textures_transform_goes_into_the_coordinates_of_x_even_without_its_image() {
    let transform = json!({ "KHR_texture_transform": { "scale": [16, 16], "offset": [0, 0.5] } });
    let mut file = textured(json!({ "normalTexture": { "index": 0, "extensions": transform } }));
    file.json["textures"] = json!([{}]);
    let document = file.read().unwrap();
    assert_warns(document.warnings(), "textures[0]");
    let copy = Document::from_bytes(&to_bytes(&document, Format::X)).unwrap();
    assert_eq!(copy.model().meshes()[0].uvs[1], Vec2::new(16.0, 0.5));
}

#[test]
fn a_hidden_node_hides_the_meshes_below_it_which_keep_their_indices() {
    let mut file = File::with_triangle();
    file.add("nodes", json!({ "children": [0], "extensions": { "KHR_node_visibility": { "visible": false } } }));
    file.add("nodes", json!({ "mesh": 0 }));
    let model = file.read().unwrap().into_model();
    assert_eq!(model.meshes().iter().map(|mesh| mesh.hidden).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn all_that_a_new_mesh_has_survives_a_save() {
    let mut texture = Texture::new(Image::new("Skin", PICTURE.to_vec()));
    (texture.uv_set, texture.sampler.wrap) = (1, [Wrap::Mirror, Wrap::Clamp]);
    texture.transform = Affine2::from_scale_angle_translation(Vec2::new(2.0, -3.0), 0.0, Vec2::X);
    let mut material = Material::default();
    (material.metallic, material.emissive, material.alpha_mode) = (0.5, [4.0, 2.0, 0.0], AlphaMode::Mask(0.25));
    (material.base_color_texture, material.normal_texture) = (Some(texture.clone()), Some(texture));
    (material.double_sided, material.unlit) = (true, true);

    let mut mesh = Mesh::new(0, Vec3::AXES, [[0, 1, 2]]);
    (mesh.uvs, mesh.second_uvs) = ([Vec2::X; 3].into(), [Vec2::Y; 3].into());
    (mesh.normals, mesh.tangents) = ([Vec3::Z; 3].into(), [Vec4::X - Vec4::W; 3].into());
    (mesh.vertex_colors, mesh.material, mesh.hidden) = (Vec4::AXES[..3].into(), Arc::new(material), true);
    let mut model = Model::new(windmill().skeleton().clone());
    model.add_mesh(mesh.clone()).unwrap();

    let document = Document::from(model);
    assert_eq!(File::saved(&document).json["images"].as_array().unwrap().len(), 1);
    // It is hidden by a node of its own.
    mesh.bone = 3;
    assert_eq!(reread(&document).model().meshes(), [mesh]);
}

#[test]
fn sparse_morphs_stay_sparse_through_a_save() {
    let mut mesh = Mesh::new(0, vec![Vec3::ZERO; 1000], [[0, 1, 2]]);
    mesh.morphs = vec![Morph::sparse(1, [(7, Vec3::ONE), (999, Vec3::X)]), Morph::sparse(2, [])];
    let mut model = Model::new(windmill().skeleton().clone());
    model.add_mesh(mesh.clone()).unwrap();
    let document = Document::from(model);
    assert!(File::saved(&document).bytes.len() < 12_100);
    let copy = reread(&document).into_model();
    assert_eq!(copy.sparse_meshes()[0].morphs, mesh.morphs);
    assert_eq!(copy.meshes()[0].morphs[0].positions[6..9], [Vec3::ZERO, Vec3::ONE, Vec3::ZERO]);
}
