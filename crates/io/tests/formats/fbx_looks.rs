//! FBX's materials, and what else decides how a mesh is drawn.

use bunraku_io::Format;
use bunraku_io::anim::glam::{Vec2, Vec3, Vec4};
use bunraku_io::anim::{AlphaMode, Mesh, Wrap};

use crate::support::*;

const LAMP: &str = include_str!("lamp.fbx");

fn changed(from: &str, to: &str) -> Mesh {
    assert!(LAMP.contains(from));
    read(LAMP.replace(from, to)).model().meshes()[0].clone()
}

#[test]
fn an_embedded_texture_takes_the_place_of_its_colour() {
    let document = read(LAMP);
    let mesh = &document.model().meshes()[0];
    let [color, normal] = mesh.material.textures().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((mesh.color, document.warnings()), ([1.0; 4], &[][..]));
    assert_eq!(
        (color.image.name(), color.image.media_type(), normal.image.name()),
        ("print.png", Some("image/png"), "weave.png")
    );
    assert_eq!(color.sampler.wrap, [Wrap::Repeat, Wrap::Clamp]);
    assert_eq!((mesh.second_uvs[0], mesh.vertex_colors[0]), (Vec2::X, Vec4::Y + Vec4::W));
    assert_eq!(changed("C: \"OP\",5,4, \"DiffuseColor\"", "").color, [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_textures_transform_counts_from_the_bottom_of_the_image() {
    let mesh = changed("P: \"WrapModeV\", \"enum\", \"\", \"\",1", "P: \"Scaling\", \"Vector\", \"\", \"A\",2,0.5,1");
    let transform = mesh.material.base_color_texture.as_ref().unwrap().transform;
    let uvs: Vec<Vec2> = mesh.uvs.iter().map(|&uv| transform.transform_point2(uv)).collect();
    assert_eq!(uvs, [Vec2::Y, Vec2::new(2.0, 1.0), Vec2::Y * 0.5]);
}

#[test]
fn alpha_is_the_opacity_or_else_what_transparency_leaves() {
    let factor = "\"TransparencyFactor\", \"Number\", \"\", \"A\",0";
    let glass = changed(factor, &format!("{factor}.75"));
    assert_eq!((glass.color[3], glass.material.alpha_mode), (0.25, AlphaMode::Blend));
    let solid = changed(factor, &format!("{factor}.75\nP: \"Opacity\", \"double\", \"Number\", \"\",1"));
    assert_eq!((solid.color[3], solid.material.alpha_mode), (1.0, AlphaMode::Opaque));
}

#[test]
fn normals_that_are_too_few_are_left_out() {
    let with_normals = |mapping: &str, lists: &str| {
        let layer = format!("LayerElementNormal: 0 {{\nMappingInformationType: {mapping:?}\n{lists}\n}}\n");
        read(LAMP.replace("LayerElementColor", &format!("{layer}LayerElementColor")))
    };
    let two = "Normals: *6 { a: 0,0,1,1,0,0 }";
    let too_few_indices = format!("{two}\nNormalsIndex: *2 {{ a: 0,0 }}");
    for (mapping, lists) in [("ByPolygonVertex", two), ("ByVertice", two), ("ByPolygonVertex", &too_few_indices)] {
        let document = with_normals(mapping, lists);
        let mesh = &document.model().meshes()[0];
        assert_eq!((mesh.normals.len(), mesh.triangles.len(), document.warnings().len()), (0, 1, 1));
        assert_warns(document.warnings(), "mesh \"Shade\": there are too few normals");
    }
    let enough = with_normals("ByPolygonVertex", &format!("{two}\nNormalsIndex: *3 {{ a: 0,0,0 }}"));
    assert_eq!((&enough.model().meshes()[0].normals[..], enough.warnings()), (&[Vec3::Z; 3][..], &[][..]));
}

#[test]
fn too_few_colours_are_left_out_and_too_few_coordinates_are_filled_up() {
    let document = read(LAMP.replace("AllSame", "ByVertice").replace("*6 { a: 0,0,1,0,0,1 }", "*4 { a: 0,0,1,0 }"));
    let mesh = &document.model().meshes()[0];
    assert_eq!((mesh.vertex_colors.len(), &mesh.uvs[..]), (0, &[Vec2::Y, Vec2::ONE, Vec2::ZERO][..]));
    assert_warns(document.warnings(), "mesh \"Shade\": there are too few vertex colours");
    assert_warns(document.warnings(), "mesh \"Shade\": there are too few texture coordinates");
}

#[test]
fn too_few_tangents_are_left_out() {
    for (tangents, kept) in [("*9 { a: 1,0,0,1,0,0,1,0,0 }", 3), ("*3 { a: 1,0,0 }", 0)] {
        let layers = format!(
            r#"LayerElementNormal: 0 {{ MappingInformationType: "AllSame"
              Normals: *3 {{ a: 0,0,1 }} }}
            LayerElementBinormal: 0 {{ MappingInformationType: "AllSame"
              Binormals: *3 {{ a: 0,1,0 }} }}
            LayerElementTangent: 0 {{ MappingInformationType: "ByVertice"
              Tangents: {tangents} }}
            Layer: 0 {{
              LayerElement: {{ Type: "LayerElementUV"
                TypedIndex: 0 }}
              LayerElement: {{ Type: "LayerElementBinormal"
                TypedIndex: 0 }}
              LayerElement: {{ Type: "LayerElementTangent"
                TypedIndex: 0 }}
            }}
            LayerElementColor"#
        );
        let document = read(LAMP.replace("LayerElementColor", &layers));
        let mesh = &document.model().meshes()[0];
        assert_eq!((mesh.normals.len(), mesh.tangents.len()), (3, kept));
        if kept == 0 {
            assert_warns(document.warnings(), "mesh \"Shade\": there are too few tangents");
        }
    }
}

#[test]
fn a_node_inherits_being_hidden() {
    assert!(changed("\"Visibility\", \"\", \"A\",1", "\"Visibility\", \"\", \"A\",0").hidden);
    assert!(!read(LAMP).model().meshes()[0].hidden);
}

#[test]
fn a_geometric_scale_that_mirrors_leaves_the_front_in_front() {
    for scale in ["-1,1,1", "-1,-1,1"] {
        let mesh = changed("\"Vector\", \"\",1,1,1", &format!("\"Vector\", \"\",{scale}"));
        let [first, second, third] = mesh.triangles[0].map(|vertex| mesh.positions[vertex as usize]);
        assert_near((second - first).cross(third - first), Vec3::Z.into());
    }
}

#[cfg(feature = "images")]
#[test]
fn separate_maps_of_opacity_and_shininess_are_packed_as_gltf_has_them() {
    let pixels = |texture: &Option<bunraku_io::anim::Texture>| {
        image::load_from_memory(texture.as_ref().unwrap().image.bytes().unwrap()).unwrap().into_rgba8().into_raw()
    };
    let veil = changed("NormalMap", "TransparentColor").material;
    assert_eq!(pixels(&veil.base_color_texture), [255, 0, 0, 64, 0, 0, 255, 192]);
    assert_eq!(veil.alpha_mode, AlphaMode::Blend);
    let satin = changed("NormalMap", "ShininessExponent").material;
    assert_eq!(pixels(&satin.metallic_roughness_texture), [255, 191, 255, 255, 255, 63, 255, 255]);
    assert_eq!((satin.metallic, satin.roughness), (0.0, 1.0));

    let without_image = read(LAMP.replace("NormalMap", "TransparentColor").replace("C: \"OO\",8,7", ""));
    assert_warns(without_image.warnings(), "opacity");
    assert_eq!(pixels(&without_image.model().meshes()[0].material.base_color_texture)[3], 255);
}

#[cfg(all(feature = "images", feature = "gltf"))]
#[test]
fn textures_go_to_gltf_unchanged_or_else_as_png() {
    let folder = tempfile::tempdir().unwrap();
    let [fbx, tga, glb] = ["lamp.fbx", "weave.tga", "lamp.glb"].map(|name| folder.path().join(name));
    std::fs::write(&fbx, LAMP.replace("weave.png", "weave.tga").replace("C: \"OO\",8,7", "")).unwrap();
    image::RgbImage::from_pixel(1, 1, [1, 2, 3].into()).save(tga).unwrap();
    let document = bunraku_io::open(fbx).unwrap();
    assert_eq!(document.save(&glb).unwrap(), []);

    let [old, new] = [document, bunraku_io::open(glb).unwrap()].map(|each| each.model().meshes()[0].material.clone());
    assert_eq!(new.base_color_texture, old.base_color_texture);
    let png = new.normal_texture.as_ref().unwrap().image.bytes().unwrap();
    assert_eq!(image::load_from_memory(png).unwrap().as_bytes(), [1, 2, 3]);
}

#[test]
fn no_damage_panics() {
    survives_damage(LAMP.as_bytes(), Format::Fbx);
}
