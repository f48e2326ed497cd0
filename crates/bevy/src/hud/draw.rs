//! A HUD's draw list as Bevy's 2D meshes, one for each batch, on a render layer of the HUD's own.

use std::sync::LazyLock;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::camera::{CameraOutputMode, MsaaWriteback};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::image::ImageSampler;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{BlendState, Extent3d, TextureDimension, TextureFormat};
use bunraku_layout::{Atlas, Command, DrawList, glam};

use super::view::HudView;

/// Games mostly use the layers below this.
const FIRST_LAYER: usize = 48;
/// The camera sees 1,000 units deep, which is room for 100,000 batches.
const DEPTH_STEP: f32 = 0.01;

static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| Srgba::gamma_function(byte as f32 / 255.0)));

/// The entities and assets that show a HUD.
#[derive(Component)]
pub(super) struct Drawing {
    layer: usize,
    batches: Vec<Drawn>,
    /// With the version that it has been brought up to.
    atlas: Option<(Handle<Image>, u64)>,
}

/// A batch's entity, and what it shows, so that one that has not changed is not sent to the GPU again.
struct Drawn {
    entity: Entity,
    mesh: Handle<Mesh>,
    material: Handle<ColorMaterial>,
    triangles: Triangles,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Triangles {
    /// In the camera's unit square.
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Triangles {
    fn read(&mut self, list: &DrawList, indices: &[u32], size: glam::Vec2) {
        let Self { positions, uvs, colors, .. } = self;
        let first = indices.iter().copied().min().unwrap_or(0);
        let end = indices.iter().map(|&index| index + 1).max().unwrap_or(0);
        positions.clear();
        uvs.clear();
        colors.clear();
        for vertex in &list.vertices()[first as usize..end as usize] {
            let [red, green, blue, _] = vertex.color.map(|byte| LINEAR_FROM_SRGB[usize::from(byte)]);
            positions.push([vertex.position[0] / size.x, -vertex.position[1] / size.y, 0.0]);
            uvs.push(vertex.uv);
            colors.push([red, green, blue, f32::from(vertex.color[3]) / 255.0]);
        }
        self.indices.clear();
        self.indices.extend(indices.iter().map(|&index| index - first));
    }

    fn to_mesh(&self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions.clone())
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs.clone())
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors.clone())
            .with_inserted_indices(Indices::U32(self.indices.clone()))
    }
}

type Undrawn = (With<HudView>, Without<Drawing>);

/// Gives each new HUD a render layer, and clears up after those whose `HudView` has been removed.
pub(super) fn start_drawings(
    mut commands: Commands,
    mut new: Query<(Entity, &mut Camera), Undrawn>,
    drawings: Query<(Entity, &Drawing, Has<HudView>), Allow<Disabled>>,
) {
    let free_layers = (FIRST_LAYER..).filter(|&layer| drawings.iter().all(|(_, drawing, _)| drawing.layer != layer));
    for ((entity, mut camera), layer) in new.iter_mut().zip(free_layers) {
        // Here and not in the required `Camera`, which a game replaces when it gives an order.
        make_overlay(&mut camera);
        let drawing = Drawing { layer, batches: Vec::new(), atlas: None };
        commands.entity(entity).try_insert((drawing, RenderLayers::layer(layer)));
    }
    for (entity, drawing, _) in drawings.iter().filter(|&(.., has_view)| !has_view) {
        for drawn in &drawing.batches {
            commands.entity(drawn.entity).try_despawn();
        }
        // The camera stays, and must not see the next HUD that gets the layer.
        commands.entity(entity).try_remove::<Drawing>().try_insert(RenderLayers::none());
    }
}

/// Has a camera draw on a transparent image and blend that over the window, which works over HDR cameras too.
fn make_overlay(camera: &mut Camera) {
    let blend_state = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    camera.clear_color = ClearColorConfig::Custom(Color::NONE);
    camera.msaa_writeback = MsaaWriteback::Off;
    camera.output_mode = CameraOutputMode::Write { blend_state, clear_color: ClearColorConfig::Default };
}

#[derive(SystemParam)]
pub(super) struct Painter<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
    images: ResMut<'w, Assets<Image>>,
    triangles: Local<'s, Triangles>,
}

pub(super) fn draw(mut views: Query<(Entity, &mut HudView, &mut Drawing)>, mut painter: Painter) {
    for (entity, view, mut drawing) in &mut views {
        let HudView { hud, textures, .. } = view.into_inner();
        let (size, list) = (hud.viewport().size(), hud.draw_list());
        if let Some(atlas) = list.atlas() {
            painter.upload(atlas, &mut drawing.atlas);
        }
        let mut count = 0;
        for command in list.commands() {
            let Command::Triangles(batch) = command else { continue };
            let texture = match batch.texture {
                Some(Atlas::TEXTURE) => drawing.atlas.as_ref().map(|(image, _)| image.clone()),
                id => id.and_then(|id| textures.get(&id).cloned()),
            };
            let lacks_image = batch.texture.is_some() && texture.is_none();
            if !lacks_image && !batch.indices.is_empty() {
                painter.triangles.read(list, &list.indices()[batch.indices], size);
                painter.show(entity, &mut drawing, count, texture);
                count += 1;
            }
        }
        for unused in drawing.batches.drain(count..) {
            painter.commands.entity(unused.entity).try_despawn();
        }
    }
}

impl Painter<'_, '_> {
    /// Shows the triangles that were last read as a HUD's batch of this index.
    fn show(&mut self, hud: Entity, drawing: &mut Drawing, index: usize, texture: Option<Handle<Image>>) {
        let Some(drawn) = drawing.batches.get_mut(index) else {
            let mesh = self.meshes.add(self.triangles.to_mesh());
            let material = self.materials.add(ColorMaterial { texture, ..default() });
            let depth = Transform::from_xyz(0.0, 0.0, index as f32 * DEPTH_STEP);
            let shown = (Mesh2d(mesh.clone()), MeshMaterial2d(material.clone()), depth, GlobalTransform::from(depth));
            let entity =
                self.commands.spawn((shown, RenderLayers::layer(drawing.layer), NoFrustumCulling, ChildOf(hud)));
            drawing.batches.push(Drawn { entity: entity.id(), mesh, material, triangles: self.triangles.clone() });
            return;
        };
        if drawn.triangles != *self.triangles {
            std::mem::swap(&mut drawn.triangles, &mut self.triangles);
            // The handle is strong, so its id is valid.
            _ = self.meshes.insert(&drawn.mesh, drawn.triangles.to_mesh());
        }
        if self.materials.get(&drawn.material).is_some_and(|material| material.texture != texture) {
            _ = self.materials.insert(&drawn.material, ColorMaterial { texture, ..default() });
        }
    }

    fn upload(&mut self, atlas: &Atlas, uploaded: &mut Option<(Handle<Image>, u64)>) {
        const PIXEL_BYTES: usize = 4;
        let side = atlas.side();
        // `set_fonts` may have brought an atlas of another size.
        uploaded.take_if(|(image, _)| self.images.get(image).is_none_or(|image| image.width() != side));
        let (image, version) = uploaded.get_or_insert_with(|| {
            let (size, usage) = (Extent3d { width: side, height: side, ..default() }, RenderAssetUsages::default());
            let empty = Image::new_fill(size, TextureDimension::D2, &[0; 4], TextureFormat::Rgba8UnormSrgb, usage);
            (self.images.add(Image { sampler: ImageSampler::linear(), ..empty }), 0)
        });
        if *version == atlas.version() {
            return;
        }
        let Some(mut image) = self.images.get_mut(&*image) else { return };
        let Some(pixels) = &mut image.data else { return };
        for patch in atlas.changes_since(*version) {
            for (row, y) in patch.rgba.chunks(patch.side as usize * PIXEL_BYTES).zip(patch.y..) {
                pixels[(y * side + patch.x) as usize * PIXEL_BYTES..][..row.len()].copy_from_slice(row);
            }
        }
        *version = atlas.version();
    }
}
