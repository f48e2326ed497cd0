//! A crowd that blends two clips, under Bevy's own player and under the plugin, on one thread.
//!
//! A frame is all of `PostUpdate`: animation and propagation, without a renderer. The sides take turns, each counts with
//! its fastest frame, and the median of five such runs is given.

use std::time::{Duration, Instant};

use bevy::app::ScheduleRunnerPlugin;
use bevy::asset::UnapprovedPathMode;
use bevy::gltf::GltfPlugin;
use bevy::mesh::MeshPlugin;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_bunraku::anim::LayerMode;
use bevy_bunraku::{BunrakuPlugin, Character, Fade, JointMode, Joints};

const CHARACTERS: usize = 1000;
const RUNS: usize = 5;
const TURNS: usize = 6;
const FRAMES_A_TURN: usize = 5;
const FRAME: Duration = Duration::from_nanos(16_666_667);
/// The most that the two sides' joints may be apart, as a part of the figure's size.
const TOLERANCE: f32 = 0.002;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, first, second] = &arguments[..] else {
        return Err("give a glTF file and two of its clips, such as: Fox.glb Walk Run".into());
    };
    let (file, clips) = (std::fs::canonicalize(file)?.to_string_lossy().into_owned(), [first.as_str(), second]);
    let mut sides = [
        ("Bevy's player", own_player(&file, clips)?),
        ("The plugin", plugin(&file, clips, JointMode::Global)?),
        ("The plugin, writing `Transform`", plugin(&file, clips, JointMode::Local)?),
    ];

    let mut runs = [[Duration::MAX; 3]; RUNS];
    for fastest in &mut runs {
        for _ in 0..TURNS {
            for ((_, crowd), fastest) in sides.iter_mut().zip(&mut *fastest) {
                *fastest = (0..FRAMES_A_TURN).map(|_| crowd.frame()).fold(*fastest, Duration::min);
            }
        }
    }

    println!("| {CHARACTERS} characters | ms a frame | Times as fast | Farthest joint |\n| --- | --- | --- | --- |");
    let expected = sides[0].1.joint_positions();
    let size = expected[0].iter().map(|joint| joint.distance(expected[0][0])).fold(0.0, f32::max) * 2.0;
    for (index, (name, crowd)) in sides.iter().enumerate() {
        let positions = crowd.joint_positions().concat();
        let off =
            positions.iter().zip(expected.concat()).map(|(own, bevy)| own.distance(bevy) / size).fold(0.0, f32::max);
        if positions.len() != expected.concat().len() || off > TOLERANCE {
            return Err(format!("{name} is {off} of the figure's size away from Bevy's").into());
        }
        let milliseconds = median(runs.map(|run| run[index].as_secs_f64() * 1e3));
        let ratio = median(runs.map(|run| run[0].div_duration_f64(run[index])));
        println!("| {name} | {milliseconds:.2} | {ratio:.1} | {off:.5} |");
    }
    Ok(())
}

fn median(mut values: [f64; RUNS]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[RUNS / 2]
}

struct Crowd {
    app: App,
    characters: Vec<Entity>,
}

impl Crowd {
    fn frame(&mut self) -> Duration {
        let world = self.app.world_mut();
        world.resource_mut::<Time>().advance_by(FRAME);
        let start = Instant::now();
        world.run_schedule(PostUpdate);
        start.elapsed()
    }

    fn descendants(&self, top: Entity) -> Vec<Entity> {
        let children = self.app.world().get::<Children>(top).into_iter().flatten();
        children.flat_map(|&child| [vec![child], self.descendants(child)].concat()).collect()
    }

    /// Returns where each character's first skin has its joints.
    fn joint_positions(&self) -> Vec<Vec<Vec3>> {
        let world = self.app.world();
        let positions = |&character: &Entity| {
            let skin = self.descendants(character).into_iter().find_map(|entity| world.get::<SkinnedMesh>(entity));
            let joints = skin.into_iter().flat_map(|skin| &skin.joints);
            joints.filter_map(|&joint| world.get::<GlobalTransform>(joint)).map(GlobalTransform::translation).collect()
        };
        self.characters.iter().map(positions).collect()
    }

    /// Runs with the clock stopped until every character has a component on it or below it.
    fn wait_for<C: Component>(&mut self) -> Result {
        let start = Instant::now();
        while self.app.world_mut().query::<&C>().iter(self.app.world()).len() < CHARACTERS {
            if start.elapsed() > Duration::from_secs(30) {
                return Err("the file did not load".into());
            }
            self.app.update();
        }
        Ok(())
    }
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins.build().disable::<ScheduleRunnerPlugin>(),
        AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() },
        (TransformPlugin, MeshPlugin, ImagePlugin::default(), WorldSerializationPlugin, GltfPlugin::default()),
    ));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    app
}

fn place(index: usize) -> Transform {
    Transform::from_xyz((index % 32) as f32 * 100.0, 0.0, (index / 32) as f32 * 200.0)
}

/// Returns the phase at which a character starts, so that the crowd is out of step.
fn phase(index: usize) -> f32 {
    index as f32 / CHARACTERS as f32
}

fn own_player(file: &str, clips: [&str; 2]) -> Result<Crowd> {
    let mut app = app();
    app.add_plugins(AnimationPlugin).finish();
    let server = app.world().resource::<AssetServer>().clone();
    let gltf: Handle<Gltf> = server.load(file.to_owned());
    let scene = server.load(GltfAssetLabel::Scene(0).from_asset(file.to_owned()));
    let spawn = |index| app.world_mut().spawn((WorldAssetRoot(scene.clone()), place(index))).id();
    let characters = (0..CHARACTERS).map(spawn).collect();
    let mut crowd = Crowd { app, characters };
    crowd.wait_for::<AnimationPlayer>()?;

    let world = crowd.app.world();
    let named = &world.resource::<Assets<Gltf>>().get(&gltf).ok_or("the file did not load")?.named_animations;
    let (mut graph, mut nodes) = (AnimationGraph::new(), Vec::new());
    for name in clips {
        let handle = named.get(name).ok_or(format!("the file has no clip {name:?}"))?;
        let length = world.resource::<Assets<AnimationClip>>().get(handle).ok_or("a clip did not load")?.duration();
        nodes.push((graph.add_clip(handle.clone(), 0.5, graph.root), length));
    }
    let graph = crowd.app.world_mut().resource_mut::<Assets<AnimationGraph>>().add(graph);
    for (index, &character) in crowd.characters.iter().enumerate() {
        for entity in crowd.descendants(character) {
            let mut entity = crowd.app.world_mut().entity_mut(entity);
            let Some(mut player) = entity.get_mut::<AnimationPlayer>() else { continue };
            for &(node, length) in &nodes {
                player.play(node).repeat().set_seek_time(phase(index) * length);
            }
            entity.insert(AnimationGraphHandle(graph.clone()));
        }
    }
    crowd.app.update();
    crowd.app.update();
    Ok(crowd)
}

fn plugin(file: &str, clips: [&str; 2], mode: JointMode) -> Result<Crowd> {
    let mut app = app();
    app.add_plugins(BunrakuPlugin).finish();
    let model = app.world().resource::<AssetServer>().load(file.to_owned());
    let spawn = |index| app.world_mut().spawn((Character::new(model.clone()), place(index), mode)).id();
    let characters = (0..CHARACTERS).map(spawn).collect();
    let mut crowd = Crowd { app, characters };
    crowd.wait_for::<Joints>()?;

    for (index, &entity) in crowd.characters.iter().enumerate() {
        let mut character = crowd.app.world_mut().get_mut::<Character>(entity).ok_or("a character is gone")?;
        let played = clips.map(|name| character.clips().iter().find(|clip| clip.name() == name).cloned());
        let animator = character.animator_mut().ok_or("a character has not loaded")?;
        // Two layers, since Bevy's clips also run each on its own clock.
        let upper = animator.add_layer(LayerMode::Override, None)?;
        animator.layer_mut(upper)?.set_weight(0.5)?;
        for (layer, clip) in played.into_iter().enumerate() {
            let clip = clip.ok_or("the file has no such clip")?;
            animator.layer_mut(layer)?.play(&clip, Fade::NONE)?.seek(phase(index) * clip.length())?;
        }
    }
    crowd.app.update();
    Ok(crowd)
}
