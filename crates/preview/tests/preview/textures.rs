//! Base colours: textures, vertex colours and alpha.

use std::io::Cursor;
use std::sync::Arc;

use bunraku_anim::{AlphaMode, Bone, Filter, Image, Mesh, Model, Skeleton, Texture, Wrap};
use bunraku_math::Transform;
use bunraku_math::glam::{Affine2, Mat4, Vec2, Vec3, Vec4};
use bunraku_preview::{Camera, Film, FilmOptions, Picture, Stage};
use image::{ImageFormat, RgbaImage};

fn encoded(image: RgbaImage, format: ImageFormat) -> Texture {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    Texture::new(Image::new("Flag", bytes.into_inner()))
}

/// Red and green above blue and a transparent red.
fn flag(format: ImageFormat) -> Texture {
    let pixels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 0, 0, 0]];
    let mut texture = encoded(RgbaImage::from_raw(2, 2, pixels.concat()).unwrap(), format);
    texture.sampler.mag_filter = Filter::Nearest;
    texture
}

/// A square of side 2 that faces +z, with the image upright on it.
fn square(texture: Texture) -> Mesh {
    let uvs = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    let mut mesh =
        Mesh::new(0, uvs.map(|uv| Vec3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0)), [[0, 1, 2], [0, 2, 3]]);
    mesh.uvs = uvs.into();
    Arc::make_mut(&mut mesh.material).base_color_texture = Some(texture);
    mesh
}

fn model(mesh: Mesh) -> Model {
    let mut model = Model::new(Skeleton::new([Bone::new("Pole", None, Transform::IDENTITY)]).unwrap());
    model.add_mesh(mesh).unwrap();
    model
}

fn picture(mesh: Mesh, placement: Mat4) -> Picture {
    let (mut stage, mut picture) = (Stage::new(), Picture::new(48, 48, [0; 3]).unwrap());
    stage.add_model(&model(mesh), placement, &[Mat4::IDENTITY], &[]).unwrap();
    stage.render(&Camera::new(Vec3::Z * 4.0, Vec3::ZERO), &mut picture);
    picture
}

/// Names the one colour that a pixel has, or gives a dot.
fn hue(picture: &Picture, x: u32, y: u32) -> char {
    match picture.pixel(x, y).unwrap() {
        [100..=255, 0, 0] => 'r',
        [0, 100..=255, 0] => 'g',
        [0, 0, 100..=255] => 'b',
        _ => '.',
    }
}

fn quarters(mesh: Mesh) -> String {
    let picture = picture(mesh, Mat4::IDENTITY);
    [(16, 16), (32, 16), (16, 32), (32, 32)].into_iter().map(|(x, y)| hue(&picture, x, y)).collect()
}

#[test]
fn a_texture_is_drawn_upright_in_any_format() {
    for format in [ImageFormat::Png, ImageFormat::Tga, ImageFormat::WebP, ImageFormat::Bmp] {
        assert_eq!(quarters(square(flag(format))), "rgbr", "{format:?}");
    }
}

#[test]
fn a_texture_follows_its_coordinates_transform_and_wrapping() {
    for (wrap, expected) in [(Wrap::Repeat, "rgbr"), (Wrap::Mirror, "grrb"), (Wrap::Clamp, "rrbb")] {
        let mut texture = flag(ImageFormat::Png);
        (texture.uv_set, texture.transform, texture.sampler.wrap[0]) = (1, Affine2::from_translation(-Vec2::X), wrap);
        let mut mesh = square(texture);
        mesh.second_uvs = std::mem::take(&mut mesh.uvs);
        assert_eq!(quarters(mesh), expected);
    }
}

#[test]
fn a_texture_is_drawn_in_perspective() {
    // However the square is turned, the image's middle is the picture's.
    let picture = picture(square(flag(ImageFormat::Png)), Mat4::from_rotation_y(1.0));
    assert_eq!([hue(&picture, 23, 20), hue(&picture, 24, 20)], ['r', 'g']);
}

#[test]
fn a_fine_pattern_is_drawn_as_its_mean() {
    let stripes = RgbaImage::from_fn(512, 512, |x, _| [255 * (x % 2) as u8, 0, 0, 255].into());
    let picture = picture(square(encoded(stripes, ImageFormat::Bmp)), Mat4::IDENTITY);
    assert!((16..32).all(|x| picture.pixel(x, 24) == picture.pixel(24, 24)));
}

#[test]
fn alpha_cuts_or_blends_as_the_material_says() {
    let mut mesh = square(flag(ImageFormat::Png));
    Arc::make_mut(&mut mesh.material).alpha_mode = AlphaMode::Mask(0.5);
    assert_eq!(quarters(mesh.clone()), "rgb.");
    (Arc::make_mut(&mut mesh.material).alpha_mode, mesh.color[3]) = (AlphaMode::Blend, 0.5);
    let picture = picture(mesh, Mat4::IDENTITY);
    let [over_red, sky] = [16, 32].map(|at| picture.pixel(at, at).unwrap()[1]);
    assert!(over_red.abs_diff(sky / 2) <= 1);
}

#[test]
fn vertex_colours_multiply_and_a_hidden_mesh_is_not_drawn() {
    let mut mesh = square(flag(ImageFormat::Png));
    mesh.vertex_colors = [Vec4::X + Vec4::W; 4].into();
    assert_eq!(quarters(mesh.clone()), "r..r");
    mesh.hidden = true;
    assert_eq!(quarters(mesh), "....");
}

#[test]
fn an_image_that_cannot_be_decoded_is_a_warning() {
    let model = model(square(Texture::new(Image::new("Torn", b"\x89PNG\r\n\x1a\n and no more".to_vec()))));
    let film = Film::new(&model, None, &FilmOptions::default()).unwrap();
    assert!(matches!(&film.warnings()[..], [warning] if warning.contains("Torn")) && film.to_sheet().is_ok());
}
