use bunraku_scene::glam::{Mat4, Quat, Vec3};
use bunraku_scene::{Error, Keep, Local, NodeId, Scene, Transform};

use crate::{assert_close, skewing, step};

fn sheared_node(scene: &mut Scene, seed: f32) -> NodeId {
    let parent = scene.add(None, skewing(seed)).unwrap();
    scene.add(Some(parent), skewing(seed + 1.0)).unwrap()
}

fn forward(scene: &Scene, node: NodeId) -> Vec3 {
    -scene.world(node).unwrap().z_axis.truncate().normalize()
}

#[test]
fn keeping_the_world_matrix_holds_under_shear() {
    let mut scene = Scene::new();
    let (node, parent) = (sheared_node(&mut scene, 1.0), sheared_node(&mut scene, 3.0));
    let world = scene.world(node).unwrap();
    assert!(world.x_axis.normalize().dot(world.y_axis.normalize()).abs() > 0.1);
    for parent in [Some(parent), None] {
        scene.reparent(node, parent, Keep::World).unwrap();
        assert_close(scene.world(node).unwrap(), world);
    }
}

#[test]
fn a_flat_parent_is_singular_however_it_is_turned() {
    for (seed, scale) in (0..200).zip([Vec3::ZERO, Vec3::X, Vec3::new(3.0, 0.0, 1.0)].into_iter().cycle()) {
        let mut scene = Scene::new();
        let flat = scene.add(None, Transform { scale, ..skewing(seed as f32) }).unwrap();
        let parent = scene.add(Some(flat), skewing(seed as f32 * 0.7)).unwrap();
        let (child, other) = (scene.add(Some(parent), step(1.0)).unwrap(), scene.add(None, step(1.0)).unwrap());
        let results = [
            scene.reparent(other, Some(parent), Keep::World),
            scene.set_world(child, Mat4::IDENTITY),
            scene.look_at(child, Vec3::ONE, Vec3::Y),
            scene.convert_point(Vec3::ONE, None, Some(parent)).map(drop),
        ];
        assert_eq!(results, [Err(Error::Singular(parent)); 4]);
        assert_eq!((scene.parent(other), scene.local(child)), (None, Some(step(1.0).into())));
        assert_eq!(scene.reparent(other, Some(parent), Keep::Local), Ok(()));
    }
}

#[test]
fn a_tiny_or_thin_parent_is_not_singular() {
    for scale in [Vec3::splat(1e-20), Vec3::new(1.0, 1e-9, 1.0), Vec3::splat(1e20)] {
        let mut scene = Scene::new();
        let parent = scene.add(None, Transform { scale, ..skewing(1.0) }).unwrap();
        let node = scene.add(Some(parent), Transform::IDENTITY).unwrap();
        scene.set_world(node, skewing(2.0).to_mat4()).unwrap();
        assert_close(scene.world(node).unwrap(), skewing(2.0).to_mat4());
    }
}

#[test]
fn a_converted_point_is_the_same_point_in_the_world() {
    let mut scene = Scene::new();
    let (from, to) = (sheared_node(&mut scene, 1.0), sheared_node(&mut scene, 3.0));
    let point = Vec3::new(1.0, 2.0, 3.0);
    let in_world = scene.world(from).unwrap().transform_point3(point);
    let converted = scene.convert_point(point, Some(from), Some(to)).unwrap();
    assert!(scene.world(to).unwrap().transform_point3(converted).abs_diff_eq(in_world, 1e-5));
    assert!(scene.convert_point(point, Some(from), None).unwrap().abs_diff_eq(in_world, 1e-5));
    assert_eq!(scene.convert_point(Vec3::NAN, None, None), Err(Error::NotFinite));
}

#[test]
fn a_node_aims_true_and_keeps_its_shape_whatever_its_parent_and_local() {
    let mirrored = |scale| Local::Transform(Transform { scale, ..skewing(5.0) });
    let sheared = skewing(5.0).to_mat4() * skewing(6.0).to_mat4();
    let locals = [
        skewing(5.0).into(),
        mirrored(Vec3::new(1.0, 2.0, -3.0)),
        mirrored(Vec3::new(1.0, -2.0, 3.0)),
        sheared.into(),
        (sheared * Mat4::from_scale(Vec3::NEG_ONE)).into(),
    ];
    for (local, parent_scale) in locals.into_iter().flat_map(|local| [(local, 1.0), (local, -1.0)]) {
        let mut scene = Scene::new();
        let grandparent = sheared_node(&mut scene, 1.0);
        let parent = scene.add(Some(grandparent), Transform::from_scale(Vec3::splat(parent_scale))).unwrap();
        let node = scene.add(Some(parent), local).unwrap();
        let target = Vec3::new(7.0, -3.0, 2.0);
        let aim = (target - scene.position(node).unwrap()).normalize();
        scene.look_at(node, target, Vec3::Y).unwrap();

        assert!(forward(&scene, node).abs_diff_eq(aim, 1e-5));
        let y_axis = scene.world(node).unwrap().y_axis.truncate();
        assert!(y_axis.reject_from(aim).normalize().abs_diff_eq(Vec3::Y.reject_from(aim).normalize(), 1e-5));
        let turned = scene.local(node).unwrap();
        assert_eq!(std::mem::discriminant(&turned), std::mem::discriminant(&local));
        let (before, after) = (local.to_mat4(), turned.to_mat4());
        assert_eq!(after.w_axis, before.w_axis);
        let turn = Mat4 { w_axis: Mat4::IDENTITY.w_axis, ..after * before.inverse() };
        assert_close(turn * turn.transpose(), Mat4::IDENTITY);
        assert!(turn.determinant() > 0.0);
    }
}

#[test]
fn aiming_along_up_turns_the_shortest_way() {
    for up in [Vec3::Y, Vec3::NEG_Y, Vec3::ZERO] {
        let mut scene = Scene::new();
        let node = scene.add(None, Transform::IDENTITY).unwrap();
        scene.look_at(node, Vec3::Y * 5.0, up).unwrap();
        assert_close(scene.world(node).unwrap(), Mat4::from_rotation_x(90f32.to_radians()));
    }
}

#[test]
fn aiming_needs_a_direction_but_no_size() {
    let mut scene = Scene::new();
    let node = scene.add(None, Transform { scale: Vec3::ZERO, ..step(1.0) }).unwrap();
    assert_eq!(scene.look_at(node, Vec3::X, Vec3::Y), Err(Error::NoDirection));
    assert_eq!(scene.look_at(node, Vec3::NAN, Vec3::Y), Err(Error::NotFinite));
    scene.look_at(node, Vec3::ZERO, Vec3::Y).unwrap();
    let Some(Local::Transform(turned)) = scene.local(node) else { panic!("the local changed its form") };
    assert!(turned.rotation.abs_diff_eq(Quat::from_rotation_y(90f32.to_radians()), 1e-6));

    scene.set_local(node, Mat4::from_scale(Vec3::ZERO)).unwrap();
    assert_eq!(scene.look_at(node, Vec3::X, Vec3::Y), Ok(()));
}
