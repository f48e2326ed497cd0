use bunraku_math::glam::{Mat4, Vec3};

use crate::testing::chain_of;
use crate::{Error, Influence, Mesh, Model, Morph, Skin, Vertices};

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
    let damages: [fn(&mut Mesh); 6] = [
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
