use bunraku_io::anim::glam::{Vec2, Vec3};
use bunraku_io::anim::{Pose, Vertices};
use bunraku_io::{ErrorKind, Format};

use crate::compare::matrices;
use crate::support::*;

/// In centimetres, with z up. The arm is twice its size, which its hand does not inherit; it turns from 1 s to 2 s.
/// The sleeve has a geometric translation, a blend shape that grows during the take, and one vertex on the hand.
const ARM: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "UpAxisSign", "int", "Integer", "",1
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "CoordAxisSign", "int", "Integer", "",1
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
  Model: 1, "Model::Arm", "LimbNode" { Properties70: {
    P: "InheritType", "enum", "", "",1
    P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100
    P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2
  } }
  Model: 2, "Model::左手", "LimbNode" { Properties70: {
    P: "InheritType", "enum", "", "",2
    P: "Lcl Translation", "Lcl Translation", "", "A",50,0,0
  } }
  Model: 3, "Model::Sleeve", "Mesh" { Properties70: {
    P: "GeometricTranslation", "Vector3D", "Vector", "",0,-300,0
  } }
  Geometry: 4, "Geometry::", "Mesh" {
    Vertices: *12 { a: 0,0,0,100,0,0,100,0,100,0,0,100 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    LayerElementUV: 0 {
      MappingInformationType: "ByVertice"
      ReferenceInformationType: "Direct"
      UV: *8 { a: 0,0,1,0,1,1,0,1 }
    }
  }
  Material: 5, "Material::Red", "" {
    ShadingModel: "lambert"
    Properties70: { P: "DiffuseColor", "Color", "", "A",1,0,0 }
  }
  Deformer: 6, "Deformer::", "Skin" { }
  Deformer: 7, "SubDeformer::", "Cluster" {
    Indexes: *1 { a: 1 }
    Weights: *1 { a: 1 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,300,0,1 }
    TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-300,0,1 }
  }
  Deformer: 8, "Deformer::", "BlendShape" { }
  Deformer: 9, "SubDeformer::Puff", "BlendShapeChannel" { FullWeights: *1 { a: 100 } }
  Geometry: 10, "Geometry::Puff", "Shape" {
    Indexes: *1 { a: 3 }
    Vertices: *3 { a: 0,0,100 }
  }
  AnimationStack: 11, "AnimStack::Swing", "" { Properties70: {
    P: "LocalStart", "KTime", "Time", "",46186158000
    P: "LocalStop", "KTime", "Time", "",92372316000
  } }
  AnimationLayer: 12, "AnimLayer::", "" { }
  AnimationCurveNode: 13, "AnimCurveNode::R", "" { }
  AnimationCurveNode: 14, "AnimCurveNode::DeformPercent", "" { }
  AnimationCurve: 15, "AnimCurve::", "" {
    KeyTime: *2 { a: 46186158000,92372316000 }
    KeyValueFloat: *2 { a: 0,360 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
  }
}
Connections: {
  C: "OO",1,0
  C: "OO",2,1
  C: "OO",3,0
  C: "OO",4,3
  C: "OO",5,3
  C: "OO",6,4
  C: "OO",7,6
  C: "OO",2,7
  C: "OO",8,4
  C: "OO",9,8
  C: "OO",10,9
  C: "OO",12,11
  C: "OO",13,12
  C: "OO",14,12
  C: "OP",13,1, "Lcl Rotation"
  C: "OP",14,9, "DeformPercent"
  C: "OP",15,13, "d|Z"
  C: "OP",15,14, "d|DeformPercent"
}
"#;

#[test]
fn a_take_starts_at_zero_in_metres_with_y_up() {
    let document = read(ARM);
    let motion = first_motion(document.model());
    assert_eq!((motion.name(), motion.length(), document.warnings()), ("Swing", 1.0, &[][..]));
    assert_near(place(&document, "左手", 0.0), [1.0, 1.0, 0.0]);
    assert_near(place(&document, "左手", 0.25), [0.0, 1.0, -1.0]);
}

#[test]
fn a_node_that_ignores_its_parents_scale_keeps_its_own() {
    let model = read(ARM).into_model();
    let hand = matrices(first_motion(&model), 0.0)[model.skeleton().bone_named("左手").unwrap()];
    assert_near(hand.x_axis.truncate(), [1.0, 0.0, 0.0]);
}

#[test]
fn a_mesh_follows_its_geometric_transform_skin_and_blend_shape() {
    let model = read(ARM).into_model();
    let [mesh] = model.meshes() else { panic!() };
    assert_eq!((mesh.triangles.len(), mesh.color, mesh.uvs[0]), (2, [1.0, 0.0, 0.0, 1.0], Vec2::Y));
    let (mut pose, mut vertices) = (Pose::new(model.skeleton()), Vertices::default());
    first_motion(&model).sample(0.25, &mut pose).unwrap();
    mesh.deform(&pose.to_model_matrices(), pose.channels(), &mut vertices).unwrap();
    let expected = [[0.0, 0.0, 3.0], [0.0, 1.0, -2.0], [1.0, 1.0, 3.0], [0.0, 1.9, 3.0]];
    vertices.positions().iter().zip(expected).for_each(|(&found, expected)| assert_near(found, expected));
}

#[test]
fn normals_of_the_posed_mesh_go_back_to_the_bind_pose() {
    let posed = ARM
        .replace("*1 { a: 1 }\n    Weights: *1 { a: 1 }", "*4 { a: 0,1,2,3 }\n    Weights: *4 { a: 1,1,1,1 }")
        .replace("2,2,2", "2,2,2\nP: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",0,0,90");
    for (stored, warnings) in [("1,0,0", 1), ("0,-1,0", 0)] {
        let normals = format!(
            "LayerElementNormal: 0 {{\nMappingInformationType: \"ByPolygon\"\nNormals: *3 {{ a: {stored} }} }}\n"
        );
        let document = read(posed.replace("LayerElementUV", &format!("{normals}LayerElementUV")));
        assert_near(document.model().meshes()[0].normals[0], [0.0, -1.0, 0.0]);
        assert_eq!(document.warnings().len(), warnings);
    }
}

#[test]
fn a_left_handed_file_is_mirrored_without_negative_scale() {
    let document = read(ARM.replace("\"\",-1", "\"\",1"));
    assert_near(place(&document, "左手", 0.25), [0.0, 1.0, 1.0]);
    assert!(document.model().skeleton().bones().iter().all(|bone| bone.rest.scale.cmpgt(Vec3::ZERO).all()));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for file in resaved(ARM) {
        assert_same(&read(file), &read(ARM));
    }
}

#[test]
fn damage_is_refused_with_its_place() {
    assert_refused(&ARM[..ARM.find("PolygonVertexIndex").unwrap()], "near line 27");
    assert_refused(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff\xff", "truncated");
    assert_refused("; FBX 7.4.0 project file\n", "FBX");
    assert_refused(ARM.replace("\"A\",50,0,0", "\"A\",1e300,0,0"), "node \"左手\": the transform is not finite");
}

#[test]
fn limits_are_kept() {
    for limit in 0..3 {
        let error = read_with(ARM, |options| {
            *[&mut options.max_bones, &mut options.max_keys, &mut options.max_mesh_bytes][limit] = 1;
        });
        assert_eq!(error.unwrap_err().kind(), ErrorKind::TooLarge);
    }
    assert_refused(ARM.replace("Objects: {", &format!("Objects: {{{}", "A: {".repeat(200_000))), "damaged");
    assert_same(&read(ARM.replace("Vertices: *12", "Vertices: *4000000000")), &read(ARM));

    let joints = (20..200_020).map(|id| format!("Model: {id}, \"Model::a\", \"Null\" {{ }}\n")).collect::<String>();
    let links = (20..200_020).map(|id| format!("C: \"OO\",{id},{}\n", if id == 20 { 0 } else { id - 1 }));
    let deep = ARM.replace("Objects: {", &format!("Objects: {{\n{joints}"));
    assert_refused(deep.replace("Connections: {", &format!("Connections: {{\n{}", links.collect::<String>())), "limit");
}

#[test]
fn no_damage_panics() {
    survives_damage(ARM.as_bytes(), Format::Fbx);
}

#[test]
fn curves_go_on_past_their_keys_as_they_say() {
    // A take of four seconds, with a quarter turn and a weight of 0.9 in the second of them.
    let longer = ARM
        .replace("\"\",46186158000", "\"\",0")
        .replace("\"\",92372316000", "\"\",184744632000")
        .replace("0,360", "0,90");
    let ways = [
        ('R', -1, [22.5, 22.5, 22.5]),
        ('M', -1, [67.5, 67.5, 22.5]),
        ('A', -1, [-67.5, 112.5, 202.5]),
        ('K', -1, [-67.5, 112.5, 202.5]),
        ('A', 1, [-67.5, 112.5, 180.0]),
        ('C', -1, [0.0, 90.0, 90.0]),
    ];
    for (kind, count, expected) in ways {
        let way = format!("Extrapolation: {{\nType: {kind}\nRepetition: {count}\n}}\n");
        let document = read(longer.replace("KeyAttrFlags", &format!("Pre-{way}Post-{way}KeyAttrFlags")));
        for (time, degrees) in [0.25, 2.25, 3.25].into_iter().zip::<[f32; 3]>(expected) {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            let mut pose = Pose::new(document.model().skeleton());
            first_motion(document.model()).sample(time, &mut pose).unwrap();
            assert!((pose.channels()[0] - degrees / 100.0).abs() < 1e-4, "{kind} at {time}: {:?}", pose.channels());
            assert_near(place(&document, "左手", time), [cosine, 1.0, -sine]);
        }
    }
}
