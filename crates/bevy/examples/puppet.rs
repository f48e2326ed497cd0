//! The built-in puppet waves.

use bevy::prelude::*;
use bevy_bunraku::{BunrakuPlugin, Character, PUPPET};

fn main() {
    App::new().add_plugins((DefaultPlugins, BunrakuPlugin)).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Character::new(assets.load(PUPPET)).playing("wave"));
    commands.spawn((Camera3d::default(), Transform::from_xyz(1.0, 1.4, 3.0).looking_at(Vec3::Y, Vec3::Y)));
    commands.spawn(DirectionalLight::default());
}
