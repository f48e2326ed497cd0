use bunraku_io::anim::LoopMode;
use bunraku_io::anim::glam::{Vec2, Vec3, Vec4};
use bunraku_io::{Document, ErrorKind, Format};

use crate::compare::{corners, matrices};
use crate::support::*;
use crate::x_encodings::other_encodings;

/// A quad of two materials that faces Direct3D's viewer, on an arm that turns a quarter about y.
const ARM: &str = r#"xof 0303txt 0032
template Vector { <3d82ab5e-62da-11cf-ab39-0020af71e433> FLOAT x; FLOAT y; FLOAT z; [...] }
AnimTicksPerSecond { 10; }
Material Red { 1.0;0.0;0.0;1.0;; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; }
Frame Arm {
  FrameTransformMatrix { 1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,2.0,1.0;; }
  Frame 左手 {
    FrameTransformMatrix { 1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 1.0,0.0,0.0,1.0;; }
  }
  Mesh Sleeve {
    5; 0.0;0.0;0.0;, 0.0;1.0;0.0;, 1.0;1.0;0.0;, 1.0;0.0;0.0;, 2.0;0.0;0.0;;
    2; 4;0,1,2,3;, 3;3,2,4;;
    MeshNormals { 1; 0.0;0.0;-2.0;; 2; 4;0,0,0,0;, 3;0,0,0;; }
    MeshTextureCoords { 5; 0.0;1.0;, 0.0;0.0;, 0.5;0.0;, 0.5;1.0;, 1.0;1.0;; }
    MeshMaterialList { 2; 2; 0, 1;; { Red } Material { 0.5;0.5;0.5;0.5;; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; } }
    SkinWeights { "左手"; 1; 4; 1.0;
      1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, -1.0,3.0,0.0,1.0;; }
  }
}
AnimationSet Swing {
  Animation {
    { Arm }
    AnimationKey { 0; 2;
      0;4;1.0,0.0,0.0,0.0;;,
      20;4;1.0,0.0,-1.0,0.0;;; }
  }
}
"#;

fn animated(keys: &str) -> Document {
    read(format!("xof 0303txt 0032 AnimTicksPerSecond{{1;}} Frame a{{}} AnimationSet{{Animation{{{keys}{{a}}}}}}"))
}

#[test]
fn frames_and_keys_become_right_handed() {
    let document = read(ARM);
    assert_eq!((first_motion(document.model()).length(), document.warnings()), (2.0, &[][..]));
    assert_near(place(&document, "左手", 0.0), [1.0, 0.0, -2.0]);
    // In the file's space the turn takes x to -z.
    assert_near(place(&document, "左手", 2.0), [0.0, 0.0, -1.0]);
}

#[test]
fn a_mesh_is_split_by_material_and_faces_the_way_of_its_normals() {
    let model = read(ARM).into_model();
    let [quad, tip] = model.meshes() else { panic!() };
    assert_eq!((quad.triangles.len(), quad.positions.len(), quad.color), (2, 4, [1.0, 0.0, 0.0, 1.0]));
    assert_eq!((quad.normals[0], quad.uvs[0]), (Vec3::Z, Vec2::Y));
    assert!((tip.color[0] - 0.214).abs() < 1e-3 && tip.color[3] == 0.5);
    for triangle in quad.triangles.iter() {
        let [first, second, third] = triangle.map(|vertex| quad.positions[vertex as usize]);
        assert_eq!((second - first).cross(third - first), Vec3::Z);
    }
    let skinned = corners(&model, &matrices(first_motion(&model), 0.0), |bone| bone);
    assert_eq!(skinned[6..], [[1.0, 0.0, -2.0], [2.0, 3.0, -2.0], [1.0, 1.0, -2.0]].map(Vec3::from));
}

#[test]
fn a_file_reads_the_same_in_any_dialect() {
    let mut files = resaved(ARM);
    let texts = [
        ARM.replace(";;", ";"),
        ARM.replace(";,", ";;,"),
        ARM.replace([';', ','], " "),
        ARM.replace(".0", "").replace(", ", ",").replace("; ", ";").replace(" {", "{").replace('\n', " "),
        ARM.replace(".0", ",000").replace(".5", ",500"),
        ARM.replace("Frame ", "FRAME ").replace("AnimationKey", "animationkey").replace("{ Arm }", "{ARM}"),
        ARM.replace(" {\n", " // a { remark\n{ # \"another\n"),
        ARM.replace("Arm {", "Arm { <01234567-0000-0000-0000-000000000000>").replace("Arm }", "Arm <0123> }"),
        ARM.replace("AnimTicksPerSecond { 10; }", "") + "AnimTicksPerSecond { 10.0; } }",
    ];
    files.extend(texts.map(Vec::from));
    for file in files {
        assert_same(&read(file), &read(ARM));
    }
}

#[test]
fn the_tick_rate_defaults_with_a_warning_and_can_be_given() {
    let undeclared = read(ARM.replace("AnimTicksPerSecond { 10; }", ""));
    assert_eq!(first_motion(undeclared.model()).length(), 20.0 / 4800.0);
    assert_warns(undeclared.warnings(), "4800");
    let given = read_with(ARM, |options| options.ticks_per_second = Some(40.0)).unwrap();
    assert_eq!(first_motion(given.model()).length(), 0.5);
    assert!(read_with(ARM, |options| options.ticks_per_second = Some(f64::NAN)).is_err());
}

#[test]
fn each_set_takes_the_rate_before_it_and_may_refer_to_animations() {
    let model = read(
        "xof 0303txt 0032 Frame a {} Animation Rise { {a} AnimationKey { 2; 1; 10;3;0,1,0;;; } }
         AnimTicksPerSecond { 10; } AnimationSet Slow { { Rise } }
         AnimTicksPerSecond { 20; } AnimationSet Fast { { Rise } }",
    )
    .into_model();
    let motions: Vec<_> = model.motions().map(|(_, motion)| (motion.name(), motion.length())).collect();
    assert_eq!(motions, [("Slow", 1.0), ("Fast", 0.5)]);
}

#[test]
fn matrix_keys_keep_their_mirroring() {
    for kind in [3, 4] {
        let matrix = |x: u8| format!("16;1,0,0,0,0,2,0,0,0,0,-1,0,{x},0,0,1;;");
        let document = animated(&format!("AnimationKey{{{kind};2;0;{},2;{};}}", matrix(0), matrix(4)));
        let halfway = matrices(first_motion(document.model()), 1.0)[0];
        assert_near(halfway.transform_point3(Vec3::ONE), [3.0, 2.0, -1.0]);
    }
}

#[test]
fn keys_are_sorted_and_counted_with_warnings() {
    let document = animated("AnimationKey{2;4000000000;2;3;4,0,0;;,0;3;0,0,2;;;} AnimationKey{1;1;0;3;1,2,3;;;}");
    assert_near(matrices(first_motion(document.model()), 1.0)[0].transform_point3(Vec3::ONE), [3.0, 2.0, 2.0]);
    assert_warns(document.warnings(), "out of order");
    assert_warns(document.warnings(), "there are 2");
}

#[test]
fn a_mesh_outside_frames_goes_where_it_is_referred_to_or_gets_a_bone() {
    let triangle = "{ 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; }";
    let text = format!(
        "xof 0302txt 0064 Mesh A {triangle} Mesh B {triangle} Frame {{ {{A}} }} Frame Bip01 L Hand {{ {{A}} }}"
    );
    let model = read(text).into_model();
    let nodes: Vec<_> = model.skeleton().bones().iter().map(|bone| bone.node).collect();
    assert_eq!((names(&model), nodes), (vec!["", "Bip01 L Hand", "B"], vec![Some(0), Some(1), None]));
    assert_eq!(model.meshes().iter().map(|mesh| mesh.bone).collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn what_is_left_out_or_repaired_is_named() {
    for (from, to, words) in [
        ("\"左手\"", "\"Gone\"", "line 16: there is no frame \"Gone\""),
        ("{ Arm }", "{ Gone }", "line 21: there is no frame \"Gone\""),
        ("{ Red }", "{ Gone }", "there is no material \"Gone\""),
        ("Frame 左手", "Frame Arm", "several objects are named \"Arm\""),
        ("MeshNormals", "FVFData", "`FVFData` objects were left out"),
        ("0.0;0.0;-2.0", "-1.#IND00;1.#QNAN0;nan", "normals that are not numbers"),
        ("4;0,0,0,0;", "3;0,0,0;", "the normals were left out"),
        ("{ 1.0,0.0,0.0", "{ 1.0,0.5,0.0", "shear"),
    ] {
        assert_warns(read(ARM.replacen(from, to, 1)).warnings(), words);
    }
}

#[test]
fn binary_and_compressed_files_that_are_cut_short_are_refused_as_such() {
    for encoding in ["bin ", "tzip", "bzip"] {
        assert_refused([b"xof 0303", encoding.as_bytes(), b"0032\x01\x00\xff\xfe\x01"].concat(), "truncated");
    }
}

#[test]
fn damage_is_named_with_its_line() {
    for (from, to, words) in [
        ("    5; 0.0", "    4000000000; 0.0", "line 13: expected a finite number, found `MeshNormals`"),
        ("3;3,2,4", "3;3,2,5", "line 12: there is no vertex 5"),
        ("2; 4;0,1,2,3", "1; 4;0,1,2,3", "line 12: there are more numbers"),
        ("1; 4; 1.0", "1; 9; 1.0", "line 16: there is no vertex 9"),
        ("0.0,0.0,2.0,1.0", "0.0,nan,2.0,1.0", "line 6: expected a finite number"),
        ("{ 10; }", "{ 0; }", "line 3: the tick rate"),
        ("{ 0; 2;", "{ 7; 2;", "there is no key type 7"),
        ("20;4;", "20;3;", "line 25: a key of type 0 cannot have 3 values"),
        ("1.0,0.0,-1.0,0.0", "0,0,0,0", "line 25: the rotation key is all zeros"),
        ("20;4;", "1e12;4;", "line 20: a motion's length"),
    ] {
        assert_refused(ARM.replacen(from, to, 1), words);
    }
    assert_refused(&ARM[..ARM.len() - 3], "truncated");
    assert_refused("xof 0303txt 0032\n", "no frames");
}

#[test]
fn limits_are_kept_and_can_be_raised() {
    let nested = |kind: &str| format!("xof 0303txt 0032 Frame{{}} {}{}", kind.repeat(200_000), "}".repeat(200_000));
    assert_refused(nested("Frame{"), "levels of nested frames");
    let document = read_with(nested("Frame{"), |options| options.max_depth = usize::MAX).unwrap();
    assert_eq!(document.model().skeleton().bones().len(), 200_001);
    assert_warns(read(nested("Other{")).warnings(), "`Other`");
    for limit in 0..3 {
        let error = read_with(ARM, |options| {
            *[&mut options.max_bones, &mut options.max_keys, &mut options.max_mesh_bytes][limit] = 1;
        });
        assert_eq!(error.unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn no_damage_panics() {
    survives_damage(ARM.as_bytes(), Format::X);
    other_encodings(ARM)[1..3].iter().for_each(|file| survives_damage(file, Format::X));
}

#[test]
fn binary_and_compressed_files_read_as_their_text_does() {
    for file in other_encodings(ARM) {
        assert_same(&read(&file), &read(ARM));
        assert_same(&read([file, vec![0; 5]].concat()), &read(ARM));
    }
}

#[test]
fn a_compressed_file_that_would_pass_the_limit_is_refused_before_it_is_inflated() {
    let file = [&b"xof 0303tzip0032\0\0\0\0"[..], &b"\xff\xff\x03\0CK?".repeat(20_000)].concat();
    assert_refused(file, "bytes once decompressed");
}

#[test]
fn a_frame_that_is_referred_to_is_a_child_and_is_copied_for_each_further_parent() {
    let at = |x: u8| format!("FrameTransformMatrix {{ 1,0,0,0, 0,1,0,0, 0,0,1,0, {x},0,0,1;; }}");
    let document = read(format!(
        "xof 0303txt 0032 AnimTicksPerSecond {{ 1; }}
         Frame Wheel {{ <0123> Frame Spoke {{ Mesh {{ 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; }} }} }}
         Frame Front {{ {} {{ <0123> }} }} Frame Back {{ {} {{ wheel }} }}
         AnimationSet {{ Animation {{ {{ Spoke }} AnimationKey {{ 2; 1; 0;3;0,2,0;;; }} }} }}",
        at(1),
        at(5),
    ));
    let model = document.model();
    assert_eq!(
        (names(model), document.warnings()),
        (vec!["Wheel", "Spoke", "Front", "Back", "Wheel", "Spoke"], &[][..])
    );
    let matrices = matrices(first_motion(model), 0.0);
    let places: Vec<Vec3> = model.meshes().iter().map(|mesh| matrices[mesh.bone].w_axis.truncate()).collect();
    assert_eq!(places, [Vec3::new(1.0, 2.0, 0.0), Vec3::new(5.0, 2.0, 0.0)]);
}

#[test]
fn references_make_no_cycle_and_no_more_bones_than_the_limit() {
    assert_warns(read("xof 0303txt 0032 Frame a { Frame b { {a} } }").warnings(), "its own ancestor");
    let doubling: String =
        (0..60).map(|level| format!("Frame f{} {{ {{f{level}}} {{f{level}}} }}", level + 1)).collect();
    let result = read_with(format!("xof 0303txt 0032 Frame f0 {{}} {doubling}"), |options| options.max_bones = 1000);
    assert_eq!(result.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn under_a_frame_that_mirrors_faces_turn_round_and_are_written_back_so() {
    let model = read(ARM.replacen("{ 1.0,0.0,0.0", "{ -1.0,0.0,0.0", 1)).into_model();
    for model in [&write(&model, Format::X).model, &model] {
        let quad = &model.meshes()[0];
        let [first, second, third] = quad.triangles[0].map(|vertex| quad.positions[vertex as usize]);
        assert_eq!((second - first).cross(third - first), Vec3::NEG_Z);
    }
}

#[test]
fn decl_data_gives_normals_coordinates_and_colours() {
    let [zero, half, one] = [0.0, 0.5, 1.0].map(f32::to_bits);
    let words = vec![format!("{zero},{zero},{one},{half},{one},{}", 0xff00_ff00_u32); 3].join(",");
    let model = read(format!(
        "xof 0303txt 0032 Mesh {{ 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;;
         DeclData {{ 3; 2;0;3;0;, 1;0;5;0;, 4;0;10;0;; 18; {words}; }} }}"
    ))
    .into_model();
    let mesh = &model.meshes()[0];
    assert_eq!(
        (mesh.normals[2], mesh.uvs[2], mesh.vertex_colors[2]),
        (Vec3::NEG_Z, Vec2::new(0.5, 1.0), Vec4::Y + Vec4::W)
    );
}

#[test]
fn an_open_animation_plays_once() {
    for (first, mode) in [(1, LoopMode::Once), (0, LoopMode::Loop)] {
        let document = animated(&format!("AnimationOptions{{{first};1;}} AnimationKey{{2;1;1;3;0,0,0;;;}}"));
        assert_eq!(first_motion(document.model()).loop_mode(), mode);
    }
}

#[test]
fn a_texture_is_found_by_the_end_of_its_authors_path_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("arm.x");
    let name = r#"0.0;; TextureFilename { "C:\\Art {1}\\Maps\\SKIN.png"; } }"#;
    std::fs::write(&path, ARM.replacen("0.0;; }\nFrame", &format!("{name}\nFrame"), 1)).unwrap();
    assert_warns(bunraku_io::open(&path).unwrap().warnings(), "SKIN.png");

    std::fs::create_dir(folder.path().join("maps")).unwrap();
    std::fs::write(folder.path().join("maps/skin.png"), "pixels").unwrap();
    let document = bunraku_io::open(&path).unwrap();
    let [quad, tip] = document.model().meshes() else { panic!() };
    assert_eq!(quad.material.base_color_texture.as_ref().unwrap().image.bytes().unwrap(), b"pixels");
    assert_eq!((tip.material.textures().count(), document.warnings()), (0, &[][..]));
}
