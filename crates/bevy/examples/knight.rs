//! KayKit's Knight under a graph, with a HUD. Give the path of Knight.glb, from Kay Lousberg's Adventurers pack (CC0).

use bevy::asset::UnapprovedPathMode;
use bevy::prelude::*;
use bevy_bunraku::layout::{Fit, Pin};
use bevy_bunraku::{BunrakuPlugin, BunrakuSystems, Character, CharacterReady, ClipEvent, HudView, Joints, UsedInput};

/// The file has the knight hold all his props at once.
const SPARE_PROPS: [&str; 5] = ["1H_Sword_Offhand", "2H_Sword", "Badge_Shield", "Rectangle_Shield", "Spike_Shield"];
const METRES_A_SECOND: f32 = 1.0;
const CIRCLE_RADIUS: f32 = 1.2;

fn main() -> Result {
    let file = std::fs::canonicalize(std::env::args().nth(1).ok_or("give the path of Knight.glb")?)?;
    // The knight is outside the asset folder.
    let assets = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() };
    let spawn_knight = move |mut commands: Commands, assets: Res<AssetServer>| {
        let knight = Character::new(assets.load(file.clone())).with_graph(assets.load("knight.graph.ron"));
        commands.spawn((knight, Transform::from_xyz(-CIRCLE_RADIUS, 0.0, 0.0))).observe(hide_spare_props);
    };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), BunrakuPlugin))
        .add_systems(Startup, (spawn_knight, spawn_stage))
        .add_systems(Update, (steer, count_steps))
        .add_systems(PostUpdate, pin_plate.after(BunrakuSystems::WriteGlobal).before(BunrakuSystems::DrawHud))
        .run();
    Ok(())
}

fn spawn_stage(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let hud = HudView::new().with_file(assets.load("knight.hud.ron"));
    commands.spawn(hud.with_reference(Vec2::new(960.0, 540.0), Fit::Expand));
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 3.0, 6.5).looking_at(Vec3::Y * 1.2, Vec3::Y)));
    let sun = DirectionalLight { illuminance: 6000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let floor = meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(4.0)));
    commands.spawn((Mesh3d(floor), MeshMaterial3d(materials.add(Color::srgb(0.3, 0.42, 0.3)))));
}

fn hide_spare_props(ready: On<CharacterReady>, joints: Query<&Joints>, mut commands: Commands) -> Result {
    let joints = joints.get(ready.entity)?;
    for prop in SPARE_PROPS.into_iter().filter_map(|name| joints.named(name)) {
        commands.entity(prop).insert(Visibility::Hidden);
    }
    Ok(())
}

fn steer(
    knight: Single<(&mut Character, &mut Transform)>,
    hud: Single<&HudView>,
    (mouse, used): (Res<ButtonInput<MouseButton>>, Res<UsedInput>),
    time: Res<Time>,
) {
    let (mut knight, mut transform) = knight.into_inner();
    let pace = hud.find("pace").and_then(|slider| hud.value(slider)).unwrap_or(0.0);
    knight.set_number("pace", pace);
    if hud.clicked("attack") || (mouse.just_pressed(MouseButton::Left) && !used.mouse()) {
        knight.fire("attack");
    }
    if hud.clicked("cheer") {
        knight.fire("cheer");
    }
    // These clips run on the spot, so the game moves him.
    if knight.graph().is_some_and(|graph| graph.is_in("move")) {
        let angle = pace * METRES_A_SECOND * time.delta_secs() / CIRCLE_RADIUS;
        transform.rotate_around(Vec3::ZERO, Quat::from_rotation_y(angle));
    }
}

fn count_steps(mut events: MessageReader<ClipEvent>, mut hud: Single<&mut HudView>, mut steps: Local<usize>) -> Result {
    let new = events.read().filter(|event| event.name().starts_with("footfall")).count();
    *steps += new;
    if let Some(label) = hud.find("steps").filter(|_| new > 0) {
        hud.set_text(label, &format!("{} steps", *steps))?;
    }
    Ok(())
}

fn pin_plate(joints: Single<&Joints>, places: Query<&GlobalTransform>, mut hud: Single<&mut HudView>) -> Result {
    if let (Some(head), Some(plate)) = (joints.named("head"), hud.find("plate")) {
        let above = places.get(head)?.translation() + Vec3::Y * 1.5;
        hud.set_placement(plate, Pin::at(above.to_array()))?;
    }
    Ok(())
}
