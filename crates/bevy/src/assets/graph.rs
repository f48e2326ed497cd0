//! A graph file.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bunraku_anim::GraphSpec;

use super::reading::read_bytes;

/// A state machine in RON or JSON, for [`Character::with_graph`](crate::Character::with_graph).
#[derive(Asset, Debug, TypePath)]
pub struct GraphAsset(pub(crate) Arc<GraphFile>);

impl From<GraphSpec> for GraphAsset {
    fn from(spec: GraphSpec) -> Self {
        Self(Arc::new(GraphFile { path: "the graph".into(), spec }))
    }
}

#[derive(Debug)]
pub(crate) struct GraphFile {
    pub(crate) path: String,
    pub(crate) spec: GraphSpec,
}

#[derive(TypePath)]
pub(super) struct GraphLoader;

impl AssetLoader for GraphLoader {
    type Asset = GraphAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<GraphAsset> {
        let spec = bunraku_io::graph_from_bytes(&read_bytes(reader).await?, context.path().path())?;
        Ok(GraphAsset(Arc::new(GraphFile { path: context.path().to_string(), spec })))
    }

    fn extensions(&self) -> &[&str] {
        &["graph.ron", "graph.json"]
    }
}
