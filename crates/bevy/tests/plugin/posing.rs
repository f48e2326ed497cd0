//! IK, springs, ragdolls, and characters out of view.

use bevy::camera::visibility::VisibleEntities;
use bevy::prelude::*;
use bevy_bunraku::anim::{FootPlanter, Humanoid, Spring, SpringBones, SpringChain, SpringSettings, TwoBoneIk};
use bevy_bunraku::*;

use crate::game::*;

fn adjust(game: &mut Game, mut change: impl FnMut(&mut Posing) -> Result<(), anim::Error> + Send + Sync + 'static) {
    let system = move |mut character: Single<&mut Character>| character.adjust(&mut change);
    game.add_systems(PostUpdate, system.in_set(BunrakuSystems::Adjust));
}

#[test]
fn a_hand_reaches_a_point_of_the_world_from_a_moving_parent() {
    for mode in [JointMode::Global, JointMode::Local] {
        let mut game = Game::new();
        let cart = game.spawn((Transform::from_rotation(Quat::from_rotation_y(2.0)), Visibility::default()));
        let place = Transform::from_xyz(1.0, 0.0, 2.0).with_scale(Vec3::splat(2.0));
        let hero = game.start((game.puppet("hero.glb").playing("idle"), place, ChildOf(cart), mode));
        let cup = game.get::<GlobalTransform>(hero).transform_point(Vec3::new(0.3, 1.3, 0.3));
        let skeleton = puppet().skeleton().clone();
        let arm = ["UpperArm[L]", "Forearm[L]", "Hand[L]"].map(|name| skeleton.bone_named(name).unwrap());
        let arm = TwoBoneIk::new(&skeleton, arm).unwrap();
        adjust(&mut game, move |pose| pose.reach(&arm, cup, None, 1.0));
        for _ in 0..5 {
            game.world_mut().get_mut::<Transform>(cart).unwrap().translation.y += 0.03;
            game.frames(1);
            assert_near(game.joint_position(hero, "Hand[L]"), cup);
        }
    }
}

#[test]
fn feet_stand_on_the_ground_and_springs_hang() {
    let mut game = Game::new();
    let hero = game.start((game.puppet("hero.glb"), Transform::from_xyz(5.0, 2.0, 0.0)));
    let [foot, hand] = ["Foot[L]", "Hand[L]"].map(|name| game.joint_position(hero, name));
    let skeleton = puppet().skeleton().clone();
    let mut feet = FootPlanter::from_humanoid(&Humanoid::new(&skeleton)).unwrap();
    let pulled = Spring::new(1.0, 4.0).with_gravity((Vec3::Z * 10.0).to_bunraku());
    let arm = SpringChain::from_branch(&skeleton, skeleton.bone_named("UpperArm[L]").unwrap(), pulled).unwrap();
    let mut springs = SpringBones::new(&skeleton, &SpringSettings::new([arm], [])).unwrap();
    adjust(&mut game, move |pose| {
        pose.plant(&mut feet, |point| Some((point.with_y(if point.x > 5.0 { 2.1 } else { 2.0 }), Vec3::Y)))?;
        pose.swing(&mut springs)
    });
    game.frames(80);
    assert!((game.joint_position(hero, "Foot[L]").y - foot.y - 0.1).abs() < 0.01);
    assert!(game.joint_position(hero, "Hand[L]").z > hand.z + 0.3);
}

#[test]
fn a_solver_that_fails_is_logged_once() {
    let mut game = Game::new();
    game.start(game.puppet("solver.glb"));
    adjust(&mut game, |pose| pose.set_local(999, Transform::IDENTITY));
    game.frames(3);
    assert_logged_once("solver.glb", "there is no bone 999");
}

#[test]
fn a_ragdoll_starts_from_the_pose_and_gets_up_from_where_it_lies() {
    let mut game = Game::new();
    let hero = game.start(game.puppet("hero.glb").playing("wave"));
    game.frames(20);
    let (hips, waving) = (game.joint(hero, "Hips"), game.joint_position(hero, "Hand[R]"));
    assert!(game.world().get::<Transform>(hips).is_none());

    game.insert(hero, JointMode::Ragdoll);
    game.frames(5);
    assert_near(game.joint_position(hero, "Hand[R]"), waving);
    game.world_mut().get_mut::<Transform>(hips).unwrap().translation.y -= 0.7;
    game.frames(5);
    let lying = game.joint_position(hero, "Hand[R]");
    assert_near(lying, waving - Vec3::Y * 0.7);

    game.insert(hero, JointMode::Global);
    game.character(hero).play("wave", Fade::seconds(0.5));
    game.frames(1);
    assert!(game.world().get::<Transform>(hips).is_none());
    assert!(game.joint_position(hero, "Hand[R]").distance(lying) < 0.02);
    game.frames(19);
    assert_near(game.joint_position(hero, "Hand[R]"), waving);
}

#[test]
fn out_of_view_a_character_only_advances_and_it_comes_back_posed() {
    let mut game = Game::new();
    let away = Transform::from_xyz(0.0, 1.0, 20.0).looking_to(Vec3::Z, Vec3::Y);
    let camera = game.spawn((Camera3d::default(), VisibleEntities::default(), away));
    let model = game.puppet("hero.glb").model().clone();
    let walker = || Character::new(model.clone()).playing("walk").with_root_motion_from("Root");
    let mut with_hit_boxes = walker();
    with_hit_boxes.always_posed = true;
    let [unseen, posed] = [walker(), with_hit_boxes].map(|character| game.start(character));
    let sword = game.spawn((Transform::IDENTITY, ChildOf(game.joint(unseen, "Hand[R]"))));
    let hand = |game: &Game, character| game.joint_position(character, "Hand[R]") - game.position(character);

    let first = hand(&game, unseen);
    game.frames(15);
    assert!(game.position(unseen).z > 0.2 && game.position(unseen) == game.position(posed));
    assert_near(hand(&game, unseen), first);
    assert!(hand(&game, posed).distance(first) > 0.1);

    game.insert(camera, away.looking_to(Vec3::NEG_Z, Vec3::Y));
    for _ in 0..3 {
        game.frames(1);
        assert_near(hand(&game, unseen), hand(&game, posed));
        assert_near(game.position(sword), game.joint_position(posed, "Hand[R]"));
    }
}

#[test]
fn a_character_whose_meshes_were_despawned_is_still_posed() {
    let mut game = Game::new();
    game.spawn(Camera3d::default());
    let hero = game.start(game.puppet("hero.glb").playing("walk"));
    for mesh in game.all::<Mesh3d>() {
        game.world_mut().despawn(mesh);
    }
    game.frames(2);
    let before = game.joint_position(hero, "Hand[R]");
    game.frames(10);
    assert!(game.joint_position(hero, "Hand[R]").distance(before) > 0.05);
}
