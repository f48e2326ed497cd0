//! Sampling Euler keys beside fyrox-animation, and finding Euler angles beside glam.

use std::hint::black_box;

use bunraku_anim::{EulerChain, Interpolation, KeyChain, Motion, Pose, RotationChain, Transform};
use bunraku_benches::{CHARACTERS, LENGTH, Phases, Rotations, humanoid, smooth_motion_with};
use bunraku_math::glam::{EulerRot, Quat, Vec3};
use bunraku_math::{Euler, EulerOrder};
use fyrox_animation::container::{TrackDataContainer, TrackValueKind};
use fyrox_animation::core::math::curve::{Curve, CurveKey, CurveKeyKind};
use fyrox_animation::value::TrackValue;

use crate::Result;
use crate::report::Row;
use crate::sample::{BONES, assert_same_pose, crowd};
use crate::timing::race;

/// Fyrox's tracks are sampled directly, without the hash maps of its `Animation`.
pub fn sample() -> Result<Row> {
    let mut motion = smooth_motion_with(&humanoid(BONES), 1, Rotations::Euler(Interpolation::Linear), LENGTH, 61);
    let tracks = fyrox_tracks(&mut motion)?;
    let mut pose = Pose::new(motion.skeleton());
    let mut locals: Vec<_> = pose.locals().collect();
    for &time in Phases::new(CHARACTERS).advance() {
        motion.sample(time, &mut pose)?;
        fyrox_sample(&tracks, time, &mut locals);
        assert_same_pose(&pose, locals.iter().copied(), 1e-5);
    }
    let mut ours = crowd(CHARACTERS, |_, time| motion.sample(time, black_box(&mut pose)).unwrap());
    let mut theirs = crowd(CHARACTERS, |_, time| fyrox_sample(&tracks, time, black_box(&mut locals)));
    Ok(Row::new("sample-euler", "fyrox-animation", "bone", race(CHARACTERS * BONES, [&mut ours, &mut theirs])))
}

/// Returns each track with its bone. Fyrox knows only the order X, Y, Z, so the motion is given that order too.
fn fyrox_tracks(motion: &mut Motion) -> Result<Vec<(usize, TrackDataContainer)>> {
    let track = |kind, chain: &KeyChain<Vec3>, unit: f32| {
        let mut track = TrackDataContainer::new(kind);
        for (axis, curve) in track.curves_mut().iter_mut().enumerate() {
            let keys = chain.keys().map(|key| CurveKey::new(key.time, key.value[axis] * unit, CurveKeyKind::Linear));
            *curve = Curve::from(keys.collect::<Vec<_>>());
        }
        track
    };
    let mut tracks = Vec::new();
    for bone in 0..BONES {
        let chains = motion.bone_mut(bone)?;
        let RotationChain::Euler(rotation) = &mut chains.rotation else { return Err("expected Euler keys".into()) };
        *rotation = EulerChain::new(EulerOrder::Xyz, rotation.degrees.clone());
        tracks.push((bone, track(TrackValueKind::UnitQuaternionEuler, &rotation.degrees, 1f32.to_radians())));
        if !chains.translation.is_empty() {
            tracks.push((bone, track(TrackValueKind::Vector3, &chains.translation, 1.0)));
        }
    }
    Ok(tracks)
}

fn fyrox_sample(tracks: &[(usize, TrackDataContainer)], time: f32, locals: &mut [Transform]) {
    for (bone, track) in tracks {
        match track.fetch(time) {
            Some(TrackValue::UnitQuaternion(rotation)) => {
                locals[*bone].rotation = Quat::from_array(rotation.coords.into())
            }
            Some(TrackValue::Vector3(translation)) => locals[*bone].translation = Vec3::from_array(translation.into()),
            other => panic!("a track gave {other:?}"),
        }
    }
}

/// glam does less: it gives one triple within a turn, and looks at no earlier angles.
pub fn nearest() -> Result<Row> {
    const COUNT: usize = 4096;
    // Angles over two turns, which move by a few degrees from one frame to the next and back.
    let angles = |index: usize, shift: f32| {
        Euler::from_degrees((Vec3::new(0.7, 1.9, 3.1) * index as f32).map(f32::sin) * 360.0 + shift, EulerOrder::Zxy)
    };
    let frames = [0.0, 3.0].map(|shift| (0..COUNT).map(|index| angles(index, shift).to_quat()).collect::<Vec<_>>());
    let mut found: Vec<_> = (0..COUNT).map(|index| angles(index, -3.0)).collect();
    let mut bare = vec![(0.0, 0.0, 0.0); COUNT];
    let mut ours =
        || frames.iter().for_each(|rotations| Euler::nearest_slice(black_box(&mut found), rotations).unwrap());
    let mut theirs = || {
        for rotations in &frames {
            black_box(&mut bare)
                .iter_mut()
                .zip(rotations)
                .for_each(|(bare, rotation)| *bare = rotation.to_euler(EulerRot::YXZ));
        }
    };
    let nanoseconds = race(2 * COUNT, [&mut ours, &mut theirs]);

    for (found, (y, x, z)) in found.into_iter().zip(bare) {
        let agreement = found.to_quat().dot(Quat::from_euler(EulerRot::YXZ, y, x, z)).abs();
        assert!(agreement > 0.99999, "{found:?} is not the rotation of {x}, {y} and {z} radians");
    }
    Ok(Row::new("nearest-euler", "glam", "rotation", nanoseconds))
}
