//! An app with an asset folder of its own, a clock that the test moves, and a log that it can read.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use bevy::camera::CameraPlugin;
use bevy::ecs::resource::IsResource;
use bevy::gltf::GltfPlugin;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::input::InputPlugin;
use bevy::log::{Level, tracing, tracing_subscriber};
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_bunraku::anim::Model;
use bevy_bunraku::*;
use bunraku_io::{Document, Format, WriteOptions};

pub(crate) const FRAME: f32 = 0.025;

static LOG: Mutex<String> = Mutex::new(String::new());

struct ToLog;

impl Write for ToLog {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        LOG.lock().unwrap().push_str(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Returns the warnings and errors that hold this text. All tests share the log, so each has file names of its own.
pub(crate) fn logged(text: &str) -> Vec<String> {
    LOG.lock().unwrap().lines().filter(|line| line.contains(text)).map(String::from).collect()
}

#[track_caller]
pub(crate) fn assert_logged_once(file: &str, cause: &str) {
    let lines = logged(file);
    assert!(lines.len() == 1 && lines[0].contains(cause), "{lines:#?}");
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 1e-3, "{found} is not {expected}");
}

pub(crate) fn puppet() -> Model {
    bunraku_preview::puppet()
}

pub(crate) fn written(model: Model, format: Format) -> Vec<u8> {
    Document::from(model).to_bytes(format, &WriteOptions::default()).unwrap().0
}

/// Returns the puppet as a .gltf file, with a change to its JSON.
pub(crate) fn edited_puppet(edit: impl FnOnce(&mut serde_json::Value)) -> Vec<u8> {
    let mut json = serde_json::from_slice(&written(puppet(), Format::Gltf)).unwrap();
    edit(&mut json);
    serde_json::to_vec(&json).unwrap()
}

/// Returns the folder of real files, or says that the test is skipped.
pub(crate) fn corpus() -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("BUNRAKU_CORPUS") else {
        // Written past the test harness, which hides what a passing test prints.
        std::io::stderr().write_all(b"skipped the corpus: BUNRAKU_CORPUS is not set\n").unwrap();
        return None;
    };
    Some(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder))
}

#[derive(Deref, DerefMut)]
pub(crate) struct Game {
    #[deref]
    app: App,
    folder: tempfile::TempDir,
}

impl Game {
    pub(crate) fn new() -> Self {
        Self::with(default(), default())
    }

    pub(crate) fn with(assets: AssetPlugin, gltf: GltfPlugin) -> Self {
        static START_LOG: Once = Once::new();
        START_LOG.call_once(|| {
            let log = tracing_subscriber::fmt().with_max_level(Level::WARN).with_ansi(false).with_writer(|| ToLog);
            tracing::subscriber::set_global_default(log.finish()).unwrap();
        });
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        let own_folder = folder.path().to_str().unwrap().into();
        let file_path = if assets.file_path == "assets" { own_folder } else { assets.file_path.clone() };
        let watch_for_changes_override = assets.watch_for_changes_override.or(Some(false));
        let assets = AssetPlugin { file_path, watch_for_changes_override, ..assets };
        app.add_plugins((MinimalPlugins, assets, TransformPlugin, InputPlugin))
            .add_plugins((MeshPlugin, ImagePlugin::default(), CameraPlugin, WorldSerializationPlugin))
            .add_plugins((gltf, AnimationPlugin, BunrakuPlugin))
            .init_asset::<ColorMaterial>()
            .insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE))
            .finish();
        let mut game = Self { app, folder };
        game.frames_of(0.0, 1);
        game
    }

    pub(crate) fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// Saves a file, and tells Bevy as its watcher would.
    pub(crate) fn save_again(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.save(name, bytes);
        self.world().resource::<AssetServer>().reload(name.to_owned());
    }

    pub(crate) fn load<A: Asset>(&self, name: &str) -> Handle<A> {
        self.world().resource::<AssetServer>().load(name.to_owned())
    }

    pub(crate) fn file<A: Asset>(&self, name: &str, bytes: impl AsRef<[u8]>) -> Handle<A> {
        self.save(name, bytes);
        self.load(name)
    }

    pub(crate) fn puppet(&self, name: &str) -> Character {
        Character::new(self.file(name, written(puppet(), Format::Glb)))
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    /// Spawns a character and waits for its joints.
    #[track_caller]
    pub(crate) fn start(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.spawn(bundle);
        self.wait(|game| game.world().get::<Joints>(entity).is_some());
        entity
    }

    /// Runs with the clock stopped until something holds.
    #[track_caller]
    pub(crate) fn wait(&mut self, mut has_happened: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !has_happened(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it did not happen");
            self.frames_of(0.0, 1);
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub(crate) fn frames(&mut self, count: usize) {
        self.frames_of(FRAME, count);
    }

    pub(crate) fn frames_of(&mut self, seconds: f32, count: usize) {
        let step = Duration::from_micros((seconds * 1e6).round() as u64);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(step));
        for _ in 0..count {
            self.update();
        }
    }

    #[track_caller]
    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub(crate) fn character(&mut self, entity: Entity) -> Mut<'_, Character> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub(crate) fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    #[track_caller]
    pub(crate) fn joint(&self, character: Entity, name: &str) -> Entity {
        self.get::<Joints>(character).named(name).unwrap()
    }

    pub(crate) fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    #[track_caller]
    pub(crate) fn joint_position(&self, character: Entity, name: &str) -> Vec3 {
        self.position(self.joint(character, name))
    }

    /// Returns the clip that a character without a graph plays, and its time.
    pub(crate) fn playing(&self, character: Entity) -> Option<(String, f32)> {
        let layer = self.get::<Character>(character).animator()?.layer(0).unwrap();
        Some((layer.clip()?.name().into(), layer.playhead()?.time()))
    }

    pub(crate) fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<C>>().iter(self.world()).collect()
    }

    pub(crate) fn below(&self, top: Entity) -> Vec<Entity> {
        let children = self.world().get::<Children>(top).into_iter().flatten();
        children.flat_map(|&child| [vec![child], self.below(child)].concat()).collect()
    }

    pub(crate) fn entity_count(&mut self) -> usize {
        self.world_mut().query_filtered::<(), Without<IsResource>>().iter(self.world()).count()
    }

    pub(crate) fn asset_count<A: Asset>(&self) -> usize {
        self.world().resource::<Assets<A>>().len()
    }
}
