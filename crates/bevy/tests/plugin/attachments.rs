//! What hangs on a joint follows it in the same frame.

use bevy::light::SimulationLightSystems;
use bevy::prelude::*;
use bevy_bunraku::*;

use crate::game::*;

const GRIP: Transform = Transform::from_xyz(0.1, 0.2, 0.3);

/// Checks in each of some frames that `child` is at the grip of `parent`, and that it moves.
#[track_caller]
fn assert_follows(game: &mut Game, child: Entity, parent: Entity) {
    for _ in 0..5 {
        let before = game.position(child);
        game.frames(1);
        assert_near(game.position(child), game.get::<GlobalTransform>(parent).transform_point(GRIP.translation));
        assert!(game.position(child).distance(before) > 0.005);
    }
}

#[test]
fn children_and_grandchildren_do_not_lag() {
    for mode in [JointMode::Global, JointMode::Local] {
        let mut game = Game::new();
        let hero = game.start((game.puppet("hero.glb").playing("run").with_root_motion(), mode));
        game.frames(3);
        let hand = game.joint(hero, "Hand[R]");
        let sword = game.spawn((GRIP, ChildOf(hand)));
        let tip = game.spawn((GRIP, ChildOf(sword)));
        assert_follows(&mut game, sword, hand);
        assert_follows(&mut game, tip, sword);
    }
}

/// Bevy's renderer uploads only the joints that are marked as changed.
#[test]
fn joints_that_move_are_marked_as_changed() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("hero.glb").playing("run"));
    let changed = |joints: Query<(), (Changed<GlobalTransform>, With<Name>)>| joints.count();
    let changed = game.world_mut().register_system(changed);
    game.world_mut().run_system(changed).unwrap();
    game.frames(1);
    assert!(game.world_mut().run_system(changed).unwrap() >= game.get::<Joints>(hero).iter().count());
}

/// Bevy culls a torch in a hand by a sphere, which it makes from the `GlobalTransform`.
#[test]
fn lights_get_their_bounds_after_the_joints_are_written() {
    #[derive(Default, Resource)]
    struct Shared;

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), BunrakuPlugin)).init_resource::<Shared>();
    app.add_systems(PostUpdate, (|_: ResMut<Shared>| ()).in_set(BunrakuSystems::WriteGlobal));
    app.add_systems(PostUpdate, (|_: Res<Shared>| ()).in_set(SimulationLightSystems::UpdateBounds));
    let shared = app.world().component_id::<Shared>().unwrap();
    app.world_mut().schedule_scope(PostUpdate, |world, schedule| {
        schedule.initialize(world).unwrap();
        assert!(schedule.graph().conflicting_systems().iter().all(|(.., conflicts)| !conflicts.contains(&shared)));
    });
}

#[test]
fn a_socket_waits_for_its_joint_and_can_be_changed() {
    let mut game = Game::new();
    let hero = game.spawn(game.puppet("hero.glb").playing("run"));
    let sword = game.spawn((Socket::new("Hand[R]"), GRIP, ChildOf(hero)));
    game.wait(|game| game.world().get::<Joints>(hero).is_some());
    let [right, left] = ["Hand[R]", "Hand[L]"].map(|name| game.joint(hero, name));
    assert_near(game.position(sword), game.get::<GlobalTransform>(right).transform_point(GRIP.translation));
    assert_follows(&mut game, sword, right);
    game.insert(sword, Socket::new("Hand[L]"));
    assert_follows(&mut game, sword, left);
}

#[test]
fn a_socket_of_no_bone_is_logged_once() {
    let mut game = Game::new();
    game.start((game.puppet("socket.glb"), children![Socket::new("Hnad[R]"), Socket::new("Hnad[R]")]));
    game.frames(3);
    assert_logged_once("socket.glb", r#"there is no bone "Hnad[R]"; did you mean "Hand[R]"?"#);
}

#[test]
fn what_is_dropped_stays_behind() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("hero.glb").playing("run"));
    let sword = game.spawn((GRIP, ChildOf(game.joint(hero, "Hand[R]"))));
    game.frames(2);
    let chest = game.spawn(Transform::from_xyz(5.0, 0.0, 0.0));
    game.insert(sword, ChildOf(chest));
    game.frames(2);
    assert_near(game.position(sword), Vec3::X * 5.0 + GRIP.translation);
}

#[test]
fn a_rider_and_his_sword_do_not_lag() {
    for mode in [JointMode::Global, JointMode::Local] {
        let mut game = Game::new();
        let model = game.puppet("hero.glb").model().clone();
        // The rider comes first, so that his sword is placed before he is.
        let rider = game.start((Character::new(model.clone()).playing("wave"), GRIP, mode));
        let sword = game.spawn((GRIP, ChildOf(game.joint(rider, "Hand[R]"))));
        let horse = game.start(Character::new(model).playing("run"));
        let saddle = game.joint(horse, "Head");
        game.insert(rider, ChildOf(saddle));
        assert_follows(&mut game, rider, saddle);
        let hand = game.joint(rider, "Hand[R]");
        assert_follows(&mut game, sword, hand);

        let animator = game.get::<Character>(rider).animator().unwrap();
        let in_model = animator.socket(animator.skeleton().bone_named("Hand[R]").unwrap()).unwrap().w_axis.truncate();
        assert_near(
            game.position(hand),
            game.get::<GlobalTransform>(rider).transform_point(Vec3::from_bunraku(in_model)),
        );
    }
}

#[test]
fn a_component_that_brings_a_transform_does_not_unhinge_a_joint() {
    let mut game = Game::new();
    let model = game.puppet("hero.glb").model().clone();
    let [plain, lit] = [(); 2].map(|()| game.start(Character::new(model.clone()).playing("run").with_root_motion()));
    for (_, joint) in game.get::<Joints>(lit).iter().collect::<Vec<_>>() {
        game.insert(joint, PointLight::default());
    }
    game.frames(5);
    assert_near(game.joint_position(lit, "Hand[R]"), game.joint_position(plain, "Hand[R]"));
}
