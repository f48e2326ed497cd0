//! Models from code, as we and as other programs read them back.

use bunraku_io::anim::glam::{Mat4, Quat, Vec3};
use bunraku_io::anim::strategies::{euler_orders, vectors};
use bunraku_io::anim::{
    Bone, Channel, EulerChain, EulerOrder, Influence, Interpolation, Key, KeyChain, KeyValue, Mesh, Model, Morph,
    Motion, Pose, RotationChain, Skeleton, Skin, Transform, Vertices,
};
use bunraku_io::{Document, Format, WriteOptions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

/// Checks what a program that knows nothing of our extras would play.
fn assert_standard_channels_play_the_same(model: &Model) {
    let mut file = File::saved(&model.clone().into());
    file.json["animations"].as_array_mut().unwrap().iter_mut().for_each(|animation| drop(animation["extras"].take()));
    let plain = file.read().unwrap();
    assert_eq!(plain.warnings(), [], "times must rise strictly from 0");
    for ((_, plain), (_, exact)) in plain.model().motions().zip(model.motions()) {
        assert_eq!(plain.length(), exact.length());
        for time in (0..=240).map(|step| step as f32 / 80.0) {
            let (plain, exact) = (pose(plain, time), pose(exact, time));
            for (plain, exact) in plain.locals().zip(exact.locals()) {
                let turn = (plain.rotation.inverse() * exact.rotation).xyz().length() * 2.0;
                assert!(turn.to_degrees() < 0.011 && plain.abs_diff_eq(exact, 1e-3), "{time}: {plain:?}, {exact:?}");
            }
            // The first channel is not a morph weight.
            let mut weights = plain.channels().iter().zip(exact.channels()).skip(1);
            assert!(weights.all(|(plain, exact)| (plain - exact).abs() < 1e-3), "{time}");
        }
    }
}

#[test]
fn windings_splines_jumps_events_and_channels_come_back_exactly() {
    for format in [Format::Glb, Format::Gltf] {
        let document = Document::from_bytes(&to_bytes(&windmill().into(), format)).unwrap();
        assert_eq!((document.warnings(), document.format()), (&[][..], Some(format)));
        assert_same_motions(document.model(), &windmill());
        assert_eq!(document.model().skeleton().bones()[1].name, "Sail \"1\"\n{左}");
        assert!(!document.model().can_undo());
    }
    assert_standard_channels_play_the_same(&windmill());
}

#[test]
fn a_file_of_version_1_is_still_read() {
    let document = Document::from_bytes(include_bytes!("version_1.gltf")).unwrap();
    assert_eq!(document.warnings(), []);
    assert_same_motions(document.model(), &windmill());
}

#[test]
fn loop_splines_are_saved_as_version_2_which_is_still_read() {
    let mut model = windmill();
    let (id, _) = model.motions().next().unwrap();
    let tracks = bunraku_io::anim::Track::all(model.skeleton());
    model.edit(id, |motion| motion.set_interpolation(tracks, Interpolation::LoopSpline)).unwrap();
    let saved = to_bytes(&model.clone().into(), Format::Gltf);
    for bytes in [&saved[..], include_bytes!("version_2.gltf")] {
        let document = Document::from_bytes(bytes).unwrap();
        assert_eq!(document.warnings(), []);
        assert_same_motions(document.model(), &model);
    }
    let version =
        |model: Model| File::saved(&model.into()).json["animations"][0]["extras"]["bunraku"]["version"].take();
    assert_eq!([version(windmill()), version(model)], [1, 2]);
}

#[test]
fn a_motion_survives_without_any_bone() {
    let mut model = Model::new(Skeleton::with_channels([], [Channel::new("Fade", 1.0)]).unwrap());
    assert_same_motions(reread(&model.clone().into()).model(), &model);
    model.create_motion("Wait", 3.0).unwrap();
    assert_same_motions(reread(&model.clone().into()).model(), &model);
}

#[test]
fn a_turn_too_long_to_resample_is_still_saved_exactly() {
    let mut document = Document::from(windmill());
    let spin =
        EulerChain::new(EulerOrder::Xyz, chain(Interpolation::Linear, &[(0.0, Vec3::ZERO), (1.0, Vec3::X * 1e12)]));
    edit_first_motion(&mut document, |motion| motion.bone_mut(0).unwrap().rotation = RotationChain::Euler(spin));
    assert_warns(&document.to_bytes(Format::Glb, &WriteOptions::default()).unwrap().1, "straight from key to key");
    assert_same_motions(reread(&document).model(), document.model());
}

#[test]
fn one_motion_can_be_chosen() {
    let document = Document::from(windmill());
    let mut options = WriteOptions::default();
    options.motion = document.model().motions().nth(1).map(|(id, _)| id);
    let saved = Document::from_bytes(&document.to_bytes(Format::Glb, &options).unwrap().0).unwrap();
    assert_eq!((saved.model().motions().len(), first_motion(&saved).length()), (1, 0.75));
}

#[test]
fn skins_and_morphs_that_break_the_rules_of_gltf_deform_the_same() {
    let bone = |index: usize| Bone::new("", None, Transform::from_translation(Vec3::new(index as f32, 1.0, 0.0)));
    let skeleton = Skeleton::with_channels((0..7).map(bone), [Channel::new("A", 0.5), Channel::new("B", 1.0)]).unwrap();
    let plain = Mesh::new(6, [Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]]);
    let (mut skinned, mut first, mut second) = (plain.clone(), plain.clone(), plain);
    // One bone twice, under several roots; six joints on a vertex, one joint six times, and none.
    let joints = [0, 1, 2, 3, 4, 0].into_iter().zip(0..);
    skinned.skin = Skin::new(joints.map(|(bone, z)| (bone, Mat4::from_translation(Vec3::Z * z as f32)))).ok();
    let influence =
        |slot: u32| Influence { joint: if slot < 6 { slot } else { 5 }, weight: 12u32.saturating_sub(slot) as f32 };
    skinned.influences = (0..18).map(influence).collect();
    skinned.morphs = vec![Morph::new(1, [Vec3::X; 3])];
    first.morphs = vec![Morph::new(1, [Vec3::Y; 3]), Morph::new(1, [Vec3::Z; 3])];
    second.morphs = vec![Morph::new(0, [Vec3::Y; 3])];
    second.color = [0.5, 0.25, 1.0, 0.5];
    let mut model = Model::new(skeleton);
    [skinned, first, second].into_iter().for_each(|mesh| model.add_mesh(mesh).unwrap());

    let saved = reread(&model.clone().into()).into_model();
    let deformed = |model: &Model, index: usize| {
        let (pose, mut vertices) = (Pose::new(model.skeleton()), Vertices::default());
        model.meshes()[index].deform(&pose.to_model_matrices(), pose.channels(), &mut vertices).unwrap();
        vertices.positions().to_vec()
    };
    for index in 0..3 {
        let mut pairs = deformed(&saved, index).into_iter().zip(deformed(&model, index));
        assert!(pairs.all(|(found, expected)| found.abs_diff_eq(expected, 1e-5)), "mesh {index}");
        assert_eq!(saved.meshes()[index].color, model.meshes()[index].color);
    }
    assert_eq!(saved.skeleton().channels().len(), 2);
    assert_eq!(saved.skeleton().bones().iter().filter(|bone| bone.parent.is_none()).count(), 1);
}

/// Times come from a few eighths of a second, so that jumps and keys outside the motion are common.
fn any_chain<T: KeyValue>(value: impl Strategy<Value = T> + Clone) -> impl Strategy<Value = KeyChain<T>> {
    let interpolations = vec![Interpolation::Step, Interpolation::Linear, Interpolation::Spline, Interpolation::Cubic];
    let keys = prop::collection::vec((-2..20, value.clone(), value), 0..5);
    (prop::sample::select(interpolations), keys).prop_map(|(interpolation, mut keys)| {
        keys.sort_by_key(|key| key.0);
        let key = |(time, value, slope): (i32, T, T)| Key::new(time as f32 / 8.0, value).with_tangents(slope, slope);
        KeyChain::from_keys(interpolation, keys.into_iter().map(key)).unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_motion_comes_back_exactly_and_plays_the_same_elsewhere(
        eighths in 0..24,
        translation in any_chain(vectors(1.0)),
        degrees in any_chain(vectors(400.0)),
        order in euler_orders(),
        quaternions in any_chain(vectors(1.5).prop_map(Quat::from_scaled_axis)),
        channels in prop::collection::btree_map(0..3usize, any_chain(-1.0f32..1.0), 0..=3),
    ) {
        let mut model = windmill();
        let mut motion = Motion::empty("Any", model.skeleton(), eighths as f32 / 8.0).unwrap();
        motion.bone_mut(0).unwrap().translation = translation;
        motion.bone_mut(1).unwrap().rotation = RotationChain::Euler(EulerChain::new(order, degrees));
        motion.bone_mut(2).unwrap().rotation = RotationChain::Quaternion(quaternions);
        for (channel, chain) in channels {
            *motion.channel_mut(channel).unwrap() = chain;
        }
        model.add_motion(motion).unwrap();
        assert_same_motions(reread(&model.clone().into()).model(), &model);
        assert_standard_channels_play_the_same(&model);
    }
}
