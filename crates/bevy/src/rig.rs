//! What the characters of the same files share: clips brought to their model, and the compiled graph.
//!
//! Retargeting takes long, so a rig is built on another thread, once, and again whenever one of its files is reloaded.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::asset::{LoadState, UntypedAssetId};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bunraku_anim::{Clip, Graph, Skeleton, unknown_name};

use crate::assets::{ClipSource, ClipsAsset, GraphAsset, GraphFile, ModelAsset, ModelFile};
use crate::log::Log;

#[derive(Debug)]
pub(crate) struct Rig {
    pub(crate) model_file: Arc<ModelFile>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) graph: Option<Graph>,
    pub(crate) log: Log,
    is_replaced: AtomicBool,
}

impl Rig {
    /// A graph that does not fit is logged, and the `previous` one stays if it can.
    fn new(Content { model_file, clips: sources, graph }: Content, previous: Option<Graph>) -> Self {
        let (model, mut clips) = (&model_file.source.model, model_file.clips.clone());
        for clip in sources.iter().flat_map(|source| source.clips_for(model)) {
            clips.retain(|earlier| earlier.name() != clip.name());
            clips.push(clip);
        }
        let graph = graph.and_then(|file| match Graph::new(&file.spec, &clips) {
            Ok(graph) => {
                for warning in graph.warnings() {
                    warn!("{}: {warning}", file.path);
                }
                Some(graph)
            }
            Err(cause) => {
                error!("{}: {cause}", file.path);
                previous.filter(|previous| previous.skeleton().matches(model.skeleton()))
            }
        });
        Self { log: Log::new(&model_file.source.path), model_file, clips, graph, is_replaced: false.into() }
    }

    pub(crate) fn skeleton(&self) -> &Skeleton {
        self.model_file.source.model.skeleton()
    }

    pub(crate) fn clip(&self, name: &str) -> Result<&Clip, String> {
        let found = self.clips.iter().find(|clip| clip.name() == name);
        found.ok_or_else(|| unknown_name("clip", name, self.clips.iter().map(Clip::name)))
    }

    pub(crate) fn bone(&self, name: &str) -> Result<usize, String> {
        let names = self.skeleton().bones().iter().map(|bone| bone.name.as_str());
        self.skeleton().bone_named(name).map_err(|_| unknown_name("bone", name, names))
    }

    pub(crate) fn is_replaced(&self) -> bool {
        self.is_replaced.load(Ordering::Relaxed)
    }
}

/// The files of a character.
#[derive(Clone, Debug)]
pub(crate) struct Files {
    pub(crate) model: Handle<ModelAsset>,
    pub(crate) clips: Vec<Handle<ClipsAsset>>,
    pub(crate) graph: Option<Handle<GraphAsset>>,
}

/// Names the files without keeping them loaded.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    model: AssetId<ModelAsset>,
    clips: Vec<AssetId<ClipsAsset>>,
    graph: Option<AssetId<GraphAsset>>,
}

/// What those files held, without the ones that failed to load.
#[derive(Clone)]
struct Content {
    model_file: Arc<ModelFile>,
    clips: Vec<Arc<ClipSource>>,
    graph: Option<Arc<GraphFile>>,
}

#[derive(Default)]
struct Entry {
    content: Option<Content>,
    building: Option<Task<Rig>>,
    rig: Option<Arc<Rig>>,
}

#[derive(Default, Resource)]
pub(crate) struct Rigs(HashMap<Key, Entry>);

impl Rigs {
    /// Returns the rig if it is there yet, and has it built otherwise.
    pub(crate) fn request(&mut self, files: &Files) -> Option<Arc<Rig>> {
        let clips = files.clips.iter().map(Handle::id).collect();
        let key = Key { model: files.model.id(), clips, graph: files.graph.as_ref().map(Handle::id) };
        self.0.entry(key).or_default().rig.clone()
    }
}

#[derive(SystemParam)]
pub(crate) struct Loaded<'w> {
    server: Res<'w, AssetServer>,
    models: Res<'w, Assets<ModelAsset>>,
    clips: Res<'w, Assets<ClipsAsset>>,
    graphs: Res<'w, Assets<GraphAsset>>,
}

impl Loaded<'_> {
    fn exists<A: Asset>(&self, assets: &Assets<A>, id: AssetId<A>) -> bool {
        assets.contains(id) || self.server.get_load_state(id).is_some()
    }

    fn all_exist(&self, key: &Key) -> bool {
        self.exists(&self.models, key.model)
            && key.clips.iter().all(|&id| self.exists(&self.clips, id))
            && key.graph.is_none_or(|id| self.exists(&self.graphs, id))
    }

    fn is_any_loading(&self, key: &Key) -> bool {
        let mut ids = key.clips.iter().map(|&id| UntypedAssetId::from(id)).chain(key.graph.map(UntypedAssetId::from));
        ids.any(|id| matches!(self.server.get_load_state(id), Some(LoadState::Loading)))
    }

    /// Returns what the files hold now, unless that is what is `known` or some have yet to arrive.
    fn changed_content(&self, key: &Key, known: Option<&Content>) -> Option<Content> {
        let model_file = &self.models.get(key.model)?.0;
        let clips = key.clips.iter().filter_map(|&id| Some(&self.clips.get(id)?.0));
        let graph = key.graph.and_then(|id| Some(&self.graphs.get(id)?.0));
        let is_known = known.is_some_and(|known| {
            Arc::ptr_eq(&known.model_file, model_file)
                && known.clips.iter().map(Arc::as_ptr).eq(clips.clone().map(Arc::as_ptr))
                && known.graph.as_ref().map(Arc::as_ptr) == graph.map(Arc::as_ptr)
        });
        if is_known || self.is_any_loading(key) {
            return None;
        }
        Some(Content { model_file: model_file.clone(), clips: clips.cloned().collect(), graph: graph.cloned() })
    }
}

/// Builds the rigs whose files have arrived or changed, and forgets those whose files have been dropped.
pub(crate) fn build_rigs(mut rigs: ResMut<Rigs>, loaded: Loaded) {
    rigs.0.retain(|key, _| loaded.all_exist(key));
    for (key, entry) in &mut rigs.0 {
        if let Some(content) = loaded.changed_content(key, entry.content.as_ref()) {
            entry.content = Some(content.clone());
            let previous = entry.rig.as_ref().and_then(|rig| rig.graph.clone());
            entry.building = Some(AsyncComputeTaskPool::get().spawn(async move { Rig::new(content, previous) }));
        }
        if let Some(rig) = entry.building.as_mut().and_then(check_ready) {
            entry.building = None;
            if let Some(old) = entry.rig.replace(rig.into()) {
                old.is_replaced.store(true, Ordering::Relaxed);
            }
        }
    }
}
