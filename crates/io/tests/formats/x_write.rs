use bunraku_io::anim::glam::{Mat4, Vec2, Vec3};
use bunraku_io::anim::{Event, Influence, Interpolation, Key, KeyChain, Mesh, Model, Motion, Skin};
use bunraku_io::{Format, WriteOptions};

use crate::compare::{Errors, errors, matrices, mesh_error, times};
use crate::models::*;
use crate::support::*;

#[track_caller]
fn assert_plays_the_same(model: &Model, more_times: &[f32]) -> Written {
    let written = write(model, Format::X);
    let (source, copy) = (first_motion(model), first_motion(&written.model));
    let Errors { place, axis } = errors(source, copy, &[&times(source), more_times].concat());
    assert!(place < 2e-4 && axis < 2e-4, "{place} {axis}");
    assert!((copy.length() - source.length()).abs() <= 2e-6);
    written
}

#[test]
fn curves_of_every_kind_play_the_same() {
    assert_eq!(assert_plays_the_same(&waving(arm()), &[]).warnings, []);
    assert_plays_the_same(&spinning(720.0), &[]);
    assert_plays_the_same(&spinning(3600.0), &[]);
    let bulging = animated(arm(), 1.0, |motion| {
        let keys = [0.0, 1.0].map(|time| Key::new(time, Vec3::ONE).with_tangents(Vec3::X, Vec3::X));
        motion.bone_mut(1).unwrap().scale = KeyChain::from_keys(Interpolation::Cubic, keys).unwrap();
    });
    assert!(assert_plays_the_same(&bulging, &[]).text.lines().count() < 1000);
}

#[test]
fn steps_and_jumps_stay_sharp() {
    for time in [0.25, 0.333_337, 1.0] {
        let model = animated(arm(), 1.0, |motion| {
            let jump = [(0.0, Vec3::ZERO), (time, Vec3::X), (time, Vec3::Y)];
            motion.bone_mut(0).unwrap().translation = chain(Interpolation::Linear, &jump);
            motion.bone_mut(1).unwrap().rotation =
                euler(Interpolation::Step, &[(0.0, Vec3::ZERO), (time, Vec3::X * 170.0)]);
        });
        assert_eq!(assert_plays_the_same(&model, &[time - 1e-5, time]).warnings, []);
    }
}

#[test]
fn every_track_starts_at_tick_zero_at_a_declared_rate() {
    let text = write(&waving(arm()), Format::X).text;
    assert!(text.contains("AnimTicksPerSecond {\n\t480000;"));
    assert!(write(&spinning(720.0), Format::X).text.contains("AnimTicksPerSecond {\n\t4800;"));
    let first_keys: Vec<&str> = text.split("AnimationKey {").skip(1).map(|keys| keys.lines().nth(3).unwrap()).collect();
    assert_eq!(first_keys.len(), 9);
    assert!(first_keys.iter().all(|key| key.trim_start().starts_with("0;")));
}

#[test]
fn motions_without_keys_or_of_any_length_survive() {
    for length in [0.0, 0.123_456, 1e9] {
        assert_plays_the_same(&animated(arm(), length, |_| {}), &[]);
    }
}

#[test]
fn mirrored_and_stretched_bones_play_the_same() {
    let mut bones = arm();
    (bones[1].rest.scale, bones[3].rest.scale) = (Vec3::new(1.0, -2.0, 1.0), Vec3::new(0.5, 1.0, -1.0));
    assert_plays_the_same(&waving(bones), &[]);
}

#[test]
fn a_skinned_mesh_deforms_the_same() {
    let mut mesh = Mesh::new(1, Vec3::AXES, [[0, 1, 2]]);
    (mesh.normals, mesh.uvs) = (Vec3::AXES.into(), [Vec2::ZERO, Vec2::X, Vec2::Y].into());
    mesh.color = [0.25, 0.5, 1.0, 0.5];
    mesh.skin = Some(Skin::new([(2, Mat4::from_rotation_x(0.5)), (0, Mat4::from_translation(Vec3::Z))]).unwrap());
    let weights = [(0, 2.0), (1, 6.0), (1, 0.5), (1, 0.5), (0, 0.0), (0, 0.0)];
    mesh.influences = weights.map(|(joint, weight)| Influence { joint, weight }).into();
    let mut model = waving(arm());
    model.add_mesh(mesh.clone()).unwrap();

    let copy = write(&model, Format::X).model;
    let posed = [&model, &copy].map(|model| matrices(first_motion(model), 0.4));
    assert!(mesh_error(&model, &copy, [&posed[0], &posed[1]]) < 1e-4);
    let found = &copy.meshes()[0];
    assert_eq!((&found.normals, &found.uvs, &found.triangles), (&mesh.normals, &mesh.uvs, &mesh.triangles));
    assert!(found.color.iter().zip(mesh.color).all(|(found, expected)| (found - expected).abs() < 1e-6));
    assert_eq!(found.influences_on(0).iter().map(|influence| influence.weight).sum::<f32>(), 1.0);
}

#[test]
fn awkward_names_become_unique_words() {
    let written = assert_plays_the_same(&waving(limb(&AWKWARD_NAMES)), &[]);
    let expected = "Left_Arm a_b Bone x two_lines Bone_2 Hand Hand_3 Hand_2 _3_4 _template 左腕";
    assert_eq!(names(&written.model).join(" "), expected);
    assert_warns(&written.warnings, "9 in all");
}

#[test]
fn all_motions_or_one_are_written_and_losses_are_named() {
    let mut model = waving(arm());
    let mut jump = Motion::empty("Big \"jump\" }", model.skeleton(), 2.0).unwrap();
    jump.add_event(Event::point("land", 1.0)).unwrap();
    let mut options = WriteOptions::default();
    options.motion = Some(model.add_motion(jump).unwrap());
    assert_eq!(write(&model, Format::X).model.motions().len(), 2);
    let written = write_with(&model, Format::X, &options);
    assert_eq!((written.model.motions().len(), first_motion(&written.model).name()), (1, "Big_jump"));
    assert_warns(&written.warnings, "cannot hold events");
}
