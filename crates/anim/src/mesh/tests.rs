use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bunraku_math::glam::{Mat4, Quat, Vec2, Vec3};

use crate::testing::chain_of;
use crate::{Bone, Error, Image, Influence, Mesh, MeshBounds, Model, Morph, Pose, Skin, Transform, Vertices};

fn triangle() -> Mesh {
    let mut mesh = Mesh::new(0, [Vec3::X, Vec3::Y, Vec3::Z], [[0, 1, 2]]);
    mesh.normals = [Vec3::ONE.normalize(); 3].into();
    mesh
}

fn skinned(weights: [[f32; 2]; 3]) -> Mesh {
    let mut mesh = triangle();
    mesh.skin = Some(Skin::new([(2, Mat4::from_translation(Vec3::NEG_X)), (1, Mat4::IDENTITY)]).unwrap());
    mesh.influences = weights
        .iter()
        .flat_map(|weights| (0..).zip(*weights))
        .map(|(joint, weight)| Influence { joint, weight })
        .collect();
    mesh
}

fn deformed(mesh: &Mesh, model: &[Mat4], channels: &[f32]) -> Vertices {
    let mut vertices = Vertices::default();
    mesh.deform(model, channels, &mut vertices).unwrap();
    vertices
}

#[test]
fn weights_count_in_proportion_and_a_vertex_without_any_follows_the_bone() {
    let model = [Vec3::Z * 100.0, Vec3::Y * 8.0, Vec3::X * 5.0].map(Mat4::from_translation);
    let vertices = deformed(&skinned([[0.5, 0.0], [0.125, 0.375], [0.0, 0.0]]), &model, &[]);
    assert_eq!(vertices.positions(), [Vec3::X * 5.0, Vec3::new(1.0, 7.0, 0.0), Vec3::Z * 101.0]);
}

#[test]
fn normals_stay_at_right_angles_and_outward_under_any_scale() {
    for scale in [Vec3::new(1.0, 5.0, 0.2), Vec3::new(-2.0, 1.0, 3.0)] {
        let vertices = deformed(&triangle(), &[Mat4::from_rotation_x(0.7) * Mat4::from_scale(scale)], &[]);
        let (&[a, b, c], normal) = (vertices.positions(), vertices.normals()[0]) else { panic!() };
        assert!(normal.dot(b - a).abs() < 1e-6 && normal.dot(c - a).abs() < 1e-6);
        assert!(normal.is_normalized() && normal.dot(a) > 0.0);
    }
}

#[test]
fn morphs_apply_before_the_matrices() {
    let mut mesh = triangle();
    mesh.morphs.push(Morph::new(1, [Vec3::X; 3]));
    assert_eq!(deformed(&mesh, &[Mat4::from_scale(Vec3::splat(2.0))], &[9.0, 0.5]).positions()[0], Vec3::X * 3.0);
    assert_eq!(mesh.deform(&[Mat4::IDENTITY], &[0.0], &mut Vertices::default()), Err(Error::NoSuchChannel(1)));
}

#[test]
fn a_model_refuses_a_mesh_that_does_not_hold_together() {
    let damages: [fn(&mut Mesh); 10] = [
        |mesh| mesh.second_uvs = [Vec2::X].into(),
        |mesh| mesh.tangents = [Vec3::NAN.extend(1.0); 3].into(),
        |mesh| mesh.vertex_colors = [Vec3::ONE.extend(1.0)].into(),
        |mesh| Arc::make_mut(&mut mesh.material).roughness = f32::NAN,
        |mesh| mesh.bone = 3,
        |mesh| mesh.triangles = [[0, 1, 3]].into(),
        |mesh| mesh.normals = [Vec3::X].into(),
        |mesh| mesh.positions = [Vec3::NAN; 3].into(),
        |mesh| mesh.influences = [Influence { joint: 2, weight: 1.0 }; 3].into(),
        |mesh| mesh.skin = Skin::new([(0, Mat4::IDENTITY), (3, Mat4::IDENTITY)]).ok(),
    ];
    let mut model = Model::new(chain_of(3));
    model.add_mesh(skinned([[1.0; 2]; 3])).unwrap();
    for damage in damages {
        let mut mesh = skinned([[1.0; 2]; 3]);
        damage(&mut mesh);
        assert!(model.add_mesh(mesh).is_err());
    }
    assert_eq!(model.meshes().len(), 1);
}

#[test]
fn a_sparse_morph_deforms_as_the_full_one_that_meshes_gives() {
    let mut model = Model::new(chain_of(1));
    let mut mesh = triangle();
    mesh.morphs.push(Morph::sparse(model.add_channel(crate::Channel::new("Dent", 0.0)).unwrap(), [(1, Vec3::Z)]));
    model.add_mesh(mesh.clone()).unwrap();
    model.add_mesh(mesh.clone()).unwrap();
    let (sparse, [full, copy]) = (&model.sparse_meshes()[0], model.meshes()) else { panic!() };
    assert_eq!((sparse.morphs[0].positions.len(), &full.morphs[0].vertices), (1, &None));
    assert_eq!(*full.morphs[0].positions, [Vec3::ZERO, Vec3::Z, Vec3::ZERO]);
    assert!(Arc::ptr_eq(&full.morphs[0].positions, &copy.morphs[0].positions));
    let channels = vec![0.5; model.skeleton().channels().len()];
    for mesh in [sparse, full] {
        assert_eq!(deformed(mesh, &[Mat4::IDENTITY], &channels).positions()[1], Vec3::new(0.0, 1.0, 0.5));
    }
    for vertices in [[1, 1], [2, 0], [0, 3]] {
        mesh.morphs[0] = Morph::sparse(0, vertices.map(|vertex| (vertex, Vec3::X)));
        assert!(model.add_mesh(mesh.clone()).is_err());
    }
}

#[test]
fn the_four_heaviest_influences_are_sorted_and_add_up_to_one() {
    let mut mesh = triangle();
    let weights = [[0.5, 1.0, 4.0, 2.0, 1.0], [0.0, 0.0, -1.0, 0.0, 0.25], [0.0; 5]];
    mesh.influences =
        weights.iter().flat_map(|row| (0..).zip(*row)).map(|(joint, weight)| Influence { joint, weight }).collect();
    let heaviest = |vertex| mesh.heaviest_influences(vertex).map(|influence| (influence.joint, influence.weight));
    assert_eq!(heaviest(0), [(2, 0.5), (3, 0.25), (1, 0.125), (4, 0.125)]);
    assert_eq!(heaviest(1), [(4, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]);
    assert_eq!([heaviest(2), heaviest(3)], [[(0, 0.0); 4]; 2]);
}

#[test]
fn tangents_follow_u_and_their_sign_says_where_the_top_of_the_image_is() {
    let mut mesh = Mesh::new(0, [Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]]);
    assert!(mesh.to_tangents().is_empty());
    mesh.normals = [Vec3::Z; 3].into();
    mesh.uvs = [Vec2::Y, Vec2::ONE, Vec2::ZERO].into();
    assert_eq!(mesh.to_tangents(), [Vec3::X.extend(1.0); 3]);
    mesh.uvs = [Vec2::ONE, Vec2::Y, Vec2::X].into();
    assert_eq!(mesh.to_tangents(), [Vec3::NEG_X.extend(-1.0); 3]);
}

#[test]
fn bounds_hold_every_vertex_in_any_pose() {
    let mut mesh = skinned([[0.5, 0.0], [0.125, 0.375], [0.0, 0.0]]);
    mesh.morphs.push(Morph::sparse(0, [(1, Vec3::new(1.0, -2.0, 0.5))]));
    let bounds = MeshBounds::new(&mesh);
    for step in 0..200 {
        let wave = |rate: f32| (step as f32 * rate).sin();
        let model = [1.0, 2.0, 3.0].map(|bone: f32| {
            let axis = Vec3::new(wave(bone), wave(bone + 0.3), wave(bone + 0.7));
            Mat4::from_scale_rotation_translation(axis + 0.5, Quat::from_scaled_axis(axis * 3.0), axis * bone)
        });
        let channels = [wave(0.9) * 2.0];
        let [low, high] = bounds.in_pose(&model, &channels).unwrap();
        for position in deformed(&mesh, &model, &channels).positions() {
            assert!(position.clamp(low, high).abs_diff_eq(*position, 1e-5), "{step}");
        }
    }
    let still = [Mat4::IDENTITY, Mat4::IDENTITY, Mat4::from_translation(Vec3::X)];
    assert_eq!(bounds.in_pose(&still, &[0.0]), Ok([Vec3::ZERO, Vec3::ONE]));
    assert_eq!(bounds.in_pose(&still[..2], &[0.0]), Err(Error::NoSuchBone(2)));
}

#[test]
fn an_image_is_loaded_once_and_only_when_asked_for() {
    static LOADS: AtomicUsize = AtomicUsize::new(0);
    let image = Image::deferred("", Some("a.png"), || Err(LOADS.fetch_add(1, Ordering::Relaxed).to_string()));
    assert!(image == image.clone() && format!("{image:?}").contains("a.png"));
    assert_eq!(LOADS.load(Ordering::Relaxed), 0);
    assert_eq!(image.clone().bytes().unwrap_err().to_string(), "the image \"a.png\" cannot be read: 0");
    assert_eq!((image.media_type(), LOADS.load(Ordering::Relaxed)), (None, 1));
}

#[test]
fn adding_a_bone_and_removing_a_mesh_can_be_undone() {
    let mut model = Model::new(chain_of(3));
    let motion = model.create_motion("Idle", 1.0).unwrap();
    [triangle(), skinned([[1.0; 2]; 3])].into_iter().for_each(|mesh| model.add_mesh(mesh).unwrap());
    let before = model.clone();

    assert!(model.add_bone(Bone::new("Lost", Some(9), Transform::IDENTITY)).is_err());
    let socket = model.add_bone(Bone::new("Socket", Some(0), Transform::from_translation(Vec3::Z))).unwrap();
    model.edit(motion, |motion| motion.add_angles(socket, 0.5, Vec3::X * 20.0)).unwrap();
    let mut pose = Pose::new(model.skeleton());
    model.motion(motion).unwrap().sample(0.5, &mut pose).unwrap();
    assert_eq!(pose.locals().last().unwrap().translation, Vec3::Z);
    assert_eq!((model.remove_mesh(2), model.remove_mesh(0)), (Err(Error::NoSuchMesh(2)), Ok(triangle())));
    assert_eq!(model.meshes(), &before.meshes()[1..]);

    assert!(model.undo() && model.undo() && model.undo());
    assert_eq!((model.meshes(), model.motion(motion)), (before.meshes(), before.motion(motion)));
}
