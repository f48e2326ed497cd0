//! Sampling a clip beside binary search and glam's slerp.

use std::hint::black_box;

use bunraku_anim::{Clip, Pose, Transform};
use bunraku_benches::{CHARACTERS, Phases, humanoid, scalar, smooth_motion};

use crate::Result;
use crate::report::Row;
use crate::timing::race;

pub const BONES: usize = 64;

/// Panics unless the two poses are the same, number by number, within `tolerance`.
pub fn assert_same_pose(ours: &Pose, theirs: impl IntoIterator<Item = Transform>, tolerance: f32) {
    let theirs: Vec<_> = theirs.into_iter().collect();
    assert_eq!(ours.locals().len(), theirs.len());
    for (bone, (ours, theirs)) in ours.locals().zip(theirs).enumerate() {
        assert!(ours.to_mat4().abs_diff_eq(theirs.to_mat4(), tolerance), "bone {bone} is {ours:?} and {theirs:?}");
    }
}

/// Returns a frame of the standard crowd, which calls `work` with each character and its next time.
pub fn crowd(characters: usize, mut work: impl FnMut(usize, f32)) -> impl FnMut() {
    let mut phases = Phases::new(characters);
    move || phases.advance().iter().enumerate().for_each(|(character, &time)| work(character, time))
}

/// Each side samples into one pose, as it would before blending.
pub fn against_scalar() -> Result<Row> {
    let motion = smooth_motion(&humanoid(BONES), 1);
    let (clip, plain_clip) = (Clip::bake(&motion)?, scalar::Clip::new(&motion));
    let (mut pose, mut plain) = (Pose::new(clip.skeleton()), [Transform::IDENTITY; BONES]);
    for &time in Phases::new(CHARACTERS).advance() {
        clip.sample(time, &mut pose)?;
        plain_clip.sample(time, &mut plain);
        assert_same_pose(&pose, plain, 1.5e-3);
    }
    let mut ours = crowd(CHARACTERS, |_, time| clip.sample(time, black_box(&mut pose)).unwrap());
    let mut theirs = crowd(CHARACTERS, |_, time| plain_clip.sample(time, black_box(&mut plain)));
    Ok(Row::new("sample", "scalar", "bone", race(CHARACTERS * BONES, [&mut ours, &mut theirs])))
}
