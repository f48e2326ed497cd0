//! A model's entities, meshes and materials, which Bevy's own glTF loader makes.
//!
//! A glTF file goes to that loader as it is, so that it looks as it does elsewhere in Bevy. Whatever Bevy would refuse
//! or draw wrongly, other formats included, is first written as a plain GLB. Either way node `n` is bone `n`.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::asset::io::SliceReader;
use bevy::asset::{AssetPath, LoadContext};
use bevy::gltf::extensions::{ErasedGltfExtensionHandler, GltfExtensionHandler, GltfExtensionHandlers};
use bevy::gltf::{Gltf, GltfLoaderSettings, GltfSkin, gltf};
use bevy::prelude::*;
use bunraku_anim::{Model, Skeleton};
use bunraku_io::{Document, Format, WriteOptions};

use super::reading::read_side_images;
use super::skinning;

/// Bevy goes through a hierarchy by recursion, and a deeper one could overflow the stack.
const MAX_DEPTH: usize = 128;
const MAX_BONES: usize = 10_000;
/// Ends the paths under which Bevy loads a scene for us.
const EXTENSION: &str = "bunraku-scene";

#[derive(Debug)]
pub(crate) struct Scene {
    pub(crate) world: Handle<WorldAsset>,
    /// The nodes that have morph targets, each with the float channel of every target.
    pub(crate) morphs: Vec<(usize, Vec<usize>)>,
}

impl Scene {
    pub(super) async fn load(document: &Document, bytes: &[u8], context: &mut LoadContext<'_>) -> Result<Self> {
        check_size(document.model().skeleton())?;
        if suits_bevy(document, bytes) {
            return Ok(Self { world: load_gltf(bytes, context).await?, morphs: morphs(document.model()) });
        }
        let glb = write_glb(document.model(), context).await?;
        // Writing may move a mesh to a node of its own, and gives its targets a new order.
        let morphs = morphs(Document::from_bytes(&glb)?.model());
        Ok(Self { world: load_gltf(&glb, context).await?, morphs })
    }
}

fn check_size(skeleton: &Skeleton) -> Result {
    let count = skeleton.bones().len();
    if count > MAX_BONES {
        return Err(format!("the model has {count} bones, and the limit in Bevy is {MAX_BONES}").into());
    }
    if (0..count).any(|bone| skeleton.ancestors(bone).nth(MAX_DEPTH - 1).is_some()) {
        return Err(format!("the bones are nested over {MAX_DEPTH} deep, which is the limit in Bevy").into());
    }
    Ok(())
}

fn suits_bevy(document: &Document, bytes: &[u8]) -> bool {
    let is_gltf = matches!(document.format(), Some(Format::Glb | Format::Gltf));
    let meshes = document.model().sparse_meshes();
    if !is_gltf || !document.warnings().is_empty() || meshes.iter().any(|mesh| mesh.hidden || !skinning::fits(mesh)) {
        return false;
    }
    gltf::Gltf::from_slice(bytes).is_ok_and(|file| has_whole_scenes(&file) && has_plain_meshes(&file))
}

/// Bevy panics on a skin whose joints are not in the scene that shows it.
fn has_whole_scenes(file: &gltf::Document) -> bool {
    let is_whole = |scene: gltf::Scene| {
        let mut nodes: Vec<gltf::Node> = scene.nodes().collect();
        let (mut is_in_scene, mut next) = (vec![false; file.nodes().len()], 0);
        while let Some(node) = nodes.get(next).cloned() {
            if std::mem::replace(&mut is_in_scene[node.index()], true) {
                return false;
            }
            nodes.extend(node.children());
            next += 1;
        }
        nodes.iter().filter_map(gltf::Node::skin).all(|skin| skin.joints().all(|joint| is_in_scene[joint.index()]))
    };
    file.scenes().len() > 0 && file.scenes().all(is_whole)
}

/// Bevy's renderer panics unless a mesh has joints just where its node has a skin.
fn has_plain_meshes(file: &gltf::Document) -> bool {
    let has_joints = |primitive: gltf::Primitive| primitive.get(&gltf::Semantic::Joints(0)).is_some();
    file.nodes().all(|node| {
        node.mesh().is_none_or(|mesh| mesh.primitives().all(|primitive| has_joints(primitive) == node.skin().is_some()))
    })
}

/// Writes the bones and the meshes that are shown.
async fn write_glb(model: &Model, context: &mut LoadContext<'_>) -> Result<Vec<u8>> {
    let mut meshes = Vec::new();
    for mesh in model.sparse_meshes().iter().filter(|mesh| !mesh.hidden) {
        meshes.extend(skinning::fit(mesh)?);
    }
    read_side_images(&mut meshes, context).await;
    let mut shown = Model::new(model.skeleton().clone());
    for mesh in meshes {
        shown.add_mesh(mesh)?;
    }
    let (glb, warnings) = Document::from(shown).to_bytes(Format::Glb, &WriteOptions::default())?;
    for warning in warnings {
        warn!("{}: {warning}", context.path());
    }
    Ok(glb)
}

fn morphs(model: &Model) -> Vec<(usize, Vec<usize>)> {
    let morphed = model.sparse_meshes().iter().filter(|mesh| !mesh.morphs.is_empty());
    morphed.map(|mesh| (mesh.bone, mesh.morphs.iter().map(|morph| morph.channel).collect())).collect()
}

async fn load_gltf(bytes: &[u8], context: &mut LoadContext<'_>) -> Result<Handle<WorldAsset>> {
    // Under the file's own path, our meshes and scene would replace those of a game that also loads it as a `Gltf`.
    // The number keeps a reload from changing meshes under the entities of the old scene.
    static LOADS: AtomicU64 = AtomicU64::new(0);
    let mut name = context.path().path().as_os_str().to_owned();
    name.push(format!(".{}.{EXTENSION}", LOADS.fetch_add(1, Ordering::Relaxed)));
    let path = AssetPath::from_path_buf(name.into()).with_source(context.path().source().clone_owned());

    let only_meshes = |settings: &mut GltfLoaderSettings| {
        (settings.load_animations, settings.load_cameras, settings.load_lights) = (false, false, false);
    };
    let mut reader = SliceReader::new(bytes);
    let loader = context.load_builder().with_settings(only_meshes);
    let loaded = loader.load_value_from_reader::<Gltf>(path, &mut reader).await?;
    let scene = loaded.get().default_scene.as_ref().or(loaded.get().scenes.first());
    let scene = scene.ok_or("the model has no bones")?.clone();
    context.add_loaded_labeled_asset("BunrakuScene", loaded);
    Ok(scene)
}

/// The index of an entity's glTF node. Names cannot stand in for it, since they may be missing or repeated.
#[derive(Clone, Copy, Component, Debug, Reflect)]
#[reflect(Component)]
pub(crate) struct NodeIndex(pub(crate) usize);

#[derive(Clone)]
struct NumberNodes;

impl GltfExtensionHandler for NumberNodes {
    fn dyn_clone(&self) -> Box<dyn ErasedGltfExtensionHandler> {
        Box::new(Self)
    }

    fn on_gltf_node(&mut self, context: &mut LoadContext<'_>, node: &gltf::Node, entity: &mut EntityWorldMut) {
        if is_ours(context.path()) {
            entity.insert(NodeIndex(node.index()));
        }
    }
}

fn is_ours(path: &AssetPath) -> bool {
    path.path().extension().is_some_and(|extension| extension == EXTENSION)
}

/// Where a mesh lies below one of its own joints, Bevy's records of the skin and the nodes hold each other's handles, and
/// would keep the mesh loaded for ever. The scene does not need them.
fn drop_skin_records(
    mut events: MessageReader<AssetEvent<GltfSkin>>,
    mut skins: ResMut<Assets<GltfSkin>>,
    server: Res<AssetServer>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } = *event
            && server.get_path(id).is_some_and(|path| is_ours(&path))
        {
            skins.remove(id);
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.register_type::<NodeIndex>().add_systems(Last, drop_skin_records.run_if(resource_exists::<Assets<GltfSkin>>));
    let handlers = app.world_mut().get_resource_or_init::<GltfExtensionHandlers>().0.clone();
    bevy::tasks::block_on(handlers.write()).push(Box::new(NumberNodes));
}
