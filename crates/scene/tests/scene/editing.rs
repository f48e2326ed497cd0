use bunraku_scene::glam::{Affine3A, Mat4, Vec3, Vec4};
use bunraku_scene::{Error, Keep, Local, Scene, Transform};

use crate::{assert_close, chain, skewing, step};

#[test]
fn a_scene_can_be_read_from_several_threads_between_edits() {
    let mut scene = Scene::new();
    let nodes = chain(&mut scene, 500);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(scene.position(nodes[499]), Some(Vec3::X * 500.0)));
        }
    });
    std::thread::spawn(move || scene.update()).join().unwrap();
}

#[test]
fn a_local_reads_back_in_the_form_written() {
    let mut scene = Scene::new();
    let sheared = skewing(1.0).to_mat4() * skewing(2.0).to_mat4();
    let node = scene.add(None, Affine3A::from_mat4(sheared)).unwrap();
    assert_eq!(scene.local(node), Some(Local::Matrix(sheared)));
    assert_eq!(scene.world(node), Some(sheared));
    scene.set_locals(&[node], &[skewing(3.0)]).unwrap();
    assert_eq!(scene.local(node), Some(Local::Transform(skewing(3.0))));
}

#[test]
fn a_projection_is_refused_but_a_rounded_last_row_is_not() {
    let mut scene = Scene::new();
    let projection = Mat4 { z_axis: Vec4::new(0.0, 0.0, 1.0, -1.0), ..Mat4::IDENTITY };
    assert_eq!(scene.add(None, projection), Err(Error::NotAffine));
    assert_eq!(scene.add(None, Mat4::ZERO), Err(Error::NotAffine));
    let node = scene.add(None, Mat4 { w_axis: Vec4::W * 0.999_999_9, ..Mat4::IDENTITY }).unwrap();
    assert_eq!(scene.world(node), Some(Mat4::IDENTITY));
    assert_eq!(scene.set_world(node, projection), Err(Error::NotAffine));
}

#[test]
fn a_removed_node_is_refused_everywhere_even_when_its_index_is_taken_again() {
    let mut scene = Scene::new();
    let gone = chain(&mut scene, 1)[0];
    scene.remove(gone).unwrap();
    let heir = chain(&mut scene, 1)[0];
    assert_eq!(heir.index(), gone.index());

    let results = [
        scene.add(Some(gone), step(2.0)).map(drop),
        scene.remove(gone),
        scene.remove_alone(gone, Keep::World),
        scene.reparent(gone, None, Keep::Local),
        scene.reparent(heir, Some(gone), Keep::Local),
        scene.set_local(gone, step(2.0)),
        scene.set_locals(&[heir, gone], &[step(2.0); 2]),
        scene.set_world(gone, Mat4::IDENTITY),
        scene.look_at(gone, Vec3::Z, Vec3::Y),
        scene.convert_point(Vec3::Z, Some(gone), None).map(drop),
        scene.convert_point(Vec3::Z, None, Some(gone)).map(drop),
    ];
    assert_eq!(results, [Err(Error::NoSuchNode(gone)); 11]);
    assert_eq!((scene.world(gone), scene.local(gone), scene.parent(gone)), (None, None, None));
    assert_eq!(scene.children(gone).chain(scene.descendants(gone)).chain(scene.ancestors(gone)).count(), 0);
    assert_eq!(scene.iter().collect::<Vec<_>>(), [(heir, step(1.0).to_mat4())]);
}

#[test]
fn an_id_from_a_larger_scene_is_refused() {
    let stranger = chain(&mut Scene::new(), 100)[99];
    assert_eq!(Scene::new().remove(stranger), Err(Error::NoSuchNode(stranger)));
}

#[test]
fn one_bad_number_anywhere_refuses_the_whole_write() {
    let mut scene = Scene::new();
    let nodes = chain(&mut scene, 20);
    scene.update();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for (node, number) in (0..20).flat_map(|node| (0..10).map(move |number| (node, number))) {
            let mut locals = [step(f32::MAX); 20];
            let Transform { translation: t, rotation: r, scale: s } = &mut locals[node];
            let r = &mut **r;
            *[&mut t.x, &mut t.y, &mut t.z, &mut r.x, &mut r.y, &mut r.z, &mut r.w, &mut s.x, &mut s.y, &mut s.z]
                [number] = bad;
            assert_eq!(scene.set_locals(&nodes, &locals), Err(Error::NotFinite));
            assert_eq!(scene.set_local(nodes[node], locals[node]), Err(Error::NotFinite));
            assert_eq!(scene.add(None, locals[node]), Err(Error::NotFinite));
        }
    }
    assert_eq!(scene.set_locals(&nodes, &[]), Err(Error::LengthMismatch { nodes: 20, locals: 0 }));
    scene.update();
    assert_eq!((scene.changed().count(), scene.position(nodes[19])), (0, Some(Vec3::X * 20.0)));
    assert_eq!(scene.set_locals(&nodes, &[Transform { scale: Vec3::MAX, ..step(f32::MAX) }; 20]), Ok(()));
}

#[test]
fn a_cycle_is_refused_at_any_distance() {
    let mut scene = Scene::new();
    let nodes = chain(&mut scene, 100);
    for _before_and_after_an_update in 0..2 {
        for (top, below) in (0..100).flat_map(|top| (top..100).map(move |below| (top, below))) {
            assert_eq!(scene.reparent(nodes[top], Some(nodes[below]), Keep::Local), Err(Error::Cycle));
        }
        scene.update();
    }
    assert!(scene.ancestors(nodes[99]).eq(nodes[..99].iter().rev().copied()));
}

#[test]
fn children_are_handed_up_in_place_even_under_a_scale_of_zero() {
    let mut scene = Scene::new();
    let flat = scene.add(None, Transform::from_scale(Vec3::new(1.0, 0.0, 1.0))).unwrap();
    let middle = scene.add(Some(flat), skewing(1.0)).unwrap();
    let child = scene.add(Some(middle), skewing(2.0)).unwrap();
    let world = scene.world(child).unwrap();
    scene.remove_alone(middle, Keep::World).unwrap();
    assert_eq!(scene.parent(child), Some(flat));
    assert_close(scene.world(child).unwrap(), world);
}

#[test]
fn handing_up_changes_nothing_if_one_child_would_overflow() {
    let mut scene = Scene::new();
    let huge = Transform::from_scale(Vec3::splat(1e30));
    let top = scene.add(None, huge).unwrap();
    let children = [step(1.0), huge].map(|local| scene.add(Some(top), local).unwrap());
    assert_eq!(scene.remove_alone(top, Keep::World), Err(Error::NotFinite));
    assert!(scene.children(top).eq(children));
    assert_eq!(scene.local(children[0]), Some(step(1.0).into()));
}
