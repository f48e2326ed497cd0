//! FBX, binary and ASCII, through ufbx.

mod attributes;
mod cycles;
mod load;
mod material;
mod mesh;
mod nodes;
mod normals;
mod take;

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Model, Skeleton, Transform};

use crate::exchange::surface::MeshBudget;
use crate::images::SideImages;
use crate::warning::Warnings;
use crate::{Error, ReadOptions, text};
use nodes::Nodes;

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

/// Returns whether the content starts as this format does.
pub(crate) fn sniff(bytes: &[u8]) -> bool {
    let head = text::head(bytes);
    let first_line = head.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(';'));
    bytes.starts_with(BINARY_MAGIC)
        || head.starts_with("; FBX")
        || first_line.is_some_and(|line| line.starts_with("FBXHeaderExtension"))
}

pub(crate) fn read(
    bytes: &[u8],
    options: &ReadOptions,
    images: &mut SideImages,
    warnings: &mut Warnings,
) -> Result<Model, Error> {
    let (scene, mirrored) = load::scene(bytes, options, warnings)?;
    warn_of_unread_content(&scene, warnings);
    let nodes = Nodes::of(&scene, mirrored, options)?;
    let mut model = Model::new(Skeleton::with_channels(nodes.bones(&scene)?, nodes.channels())?);

    let mut materials = material::Materials::new(images);
    let mut budget = MeshBudget::new(options);
    for node in &scene.nodes {
        let mut add = || {
            let Some(surface) = mesh::surface(node, &nodes, &mut materials, &mut budget, warnings)? else {
                return Ok(());
            };
            for mesh in surface.into_meshes(&mut budget)? {
                model.add_mesh(mesh)?;
            }
            Ok(())
        };
        add().map_err(|error: Error| error.at(place("node", &node.element)))?;
    }

    let mut baker = take::Baker::new(&scene, &nodes, options);
    for stack in &scene.anim_stacks {
        let motion = baker.motion(stack, model.skeleton(), warnings);
        model.add_motion(motion.map_err(|error| error.at(place("take", &stack.element)))?)?;
    }
    Ok(model)
}

fn warn_of_unread_content(scene: &ufbx::Scene, warnings: &mut Warnings) {
    let has = |test: fn(&ufbx::Mesh) -> bool| scene.meshes.iter().any(|mesh| test(mesh));
    let kinds = [
        (!scene.constraints.is_empty(), "constraints"),
        (!scene.cache_deformers.is_empty(), "geometry caches"),
        (scene.nurbs_surfaces.len() + scene.nurbs_curves.len() + scene.line_curves.len() > 0, "curves and NURBS"),
        (scene.cameras.len() + scene.lights.len() > 0, "the settings of cameras and lights"),
        (has(|mesh| mesh.color_sets.len() > 1), "vertex colours after the first set"),
        (has(|mesh| mesh.uv_sets.len() > 2), "texture coordinates after the second set"),
        (has(|mesh| mesh.skin_deformers.len() > 1), "skins after a mesh's first"),
        (has(|mesh| mesh.num_point_faces + mesh.num_line_faces > 0), "points and lines"),
        (scene.blend_channels.iter().any(|channel| channel.keyframes.len() > 1), "in-between blend shapes"),
    ];
    let left: Vec<&str> = kinds.into_iter().filter_map(|(is_there, kind)| is_there.then_some(kind)).collect();
    if !left.is_empty() {
        warnings.add(format_args!("these were left out: {}", left.join(", ")));
    }
}

fn place(kind: &str, element: &ufbx::Element) -> String {
    format!("{kind} {:?}", &*element.name)
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

fn transform(local: &ufbx::Transform) -> Transform {
    Transform { translation: vector(local.translation), rotation: rotation(local.rotation), scale: vector(local.scale) }
}

fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from_xyzw(x as f32, y as f32, z as f32, w as f32)
}
