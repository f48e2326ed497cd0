//! The model that every seed is written from.

use std::error::Error;
use std::sync::Arc;

use bunraku_io::anim::glam::{Affine2, Mat4, Quat, Vec2, Vec3, Vec4};
use bunraku_io::anim::{
    AlphaMode, Bone, Channel, EulerChain, EulerOrder, Event, Image, Influence, Interpolation, Key, KeyChain, KeyValue,
    Mesh, Model, Morph, Motion, RotationChain, Skeleton, Skin, Texture, Transform,
};

/// Returns a small model that has one of everything.
pub fn model(interpolation: Interpolation) -> Result<Model, Box<dyn Error>> {
    let rest = Transform::from_translation(Vec3::Y);
    let bones = [Bone::new("Hips", None, rest), Bone::new("Arm", Some(0), rest), Bone::new("Hand", Some(1), rest)];
    let mut bulge = Channel::new("Bulge", 0.0);
    bulge.bone = Some(0);
    let mut model = Model::new(Skeleton::with_channels(bones, [bulge, Channel::new("Effort", 0.5)])?);

    let mut mesh = Mesh::new(0, Vec3::AXES, [[0, 1, 2]]);
    mesh.normals = Vec3::AXES.into();
    mesh.uvs = [Vec2::ZERO, Vec2::X, Vec2::Y].into();
    mesh.skin = Some(Skin::new([(1, Mat4::IDENTITY), (2, Mat4::IDENTITY)])?);
    mesh.influences = [0, 1, 1].map(|joint| Influence { joint, weight: 1.0 }).into();
    mesh.second_uvs = mesh.uvs.clone();
    mesh.tangents = [Vec4::ONE; 3].into();
    mesh.vertex_colors = mesh.tangents.clone();
    let mut texture = Texture::new(Image::deferred("Skin", Some("skin.png"), || Ok(b"\x89PNG".to_vec())));
    texture.transform = Affine2::from_angle(1.0);
    let material = Arc::make_mut(&mut mesh.material);
    (material.base_color_texture, material.alpha_mode) = (Some(texture), AlphaMode::Mask(0.5));
    mesh.morphs = vec![Morph::new(0, Vec3::AXES)];
    model.add_mesh(mesh.clone())?;
    (mesh.morphs, mesh.hidden) = (vec![Morph::sparse(0, [(1, Vec3::X)])], interpolation == Interpolation::Step);
    model.add_mesh(mesh)?;

    let mut motion = Motion::empty("Wave", model.skeleton(), 1.0)?;
    motion.bone_mut(0)?.translation = chain(interpolation, [Vec3::ZERO, Vec3::X, Vec3::X * 2.0])?;
    let degrees = chain(interpolation, [Vec3::ZERO, Vec3::Z, Vec3::Z * 2.0])?;
    motion.bone_mut(1)?.rotation = RotationChain::Euler(EulerChain::new(EulerOrder::Zxy, degrees));
    let turns = chain(interpolation, [0.0, 0.01, 0.02].map(Quat::from_rotation_x))?;
    motion.bone_mut(2)?.rotation = RotationChain::Quaternion(turns);
    motion.bone_mut(2)?.scale = chain(interpolation, [Vec3::ONE; 3])?;
    for channel in 0..2 {
        *motion.channel_mut(channel)? = chain(interpolation, [0.0, 0.5, 1.0])?;
    }
    motion.add_event(Event::span("Swing", 0.25, 0.5))?;
    model.add_motion(motion)?;
    Ok(model)
}

fn chain<T: KeyValue>(interpolation: Interpolation, values: [T; 3]) -> Result<KeyChain<T>, Box<dyn Error>> {
    let keys = [0.0, 0.5, 1.0].into_iter().zip(values).map(|(time, value)| Key::new(time, value));
    Ok(KeyChain::from_keys(interpolation, keys)?)
}
