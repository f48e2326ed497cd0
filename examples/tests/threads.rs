//! The promise that everything can cross threads, checked by the compiler.

use bunraku_anim::*;

fn crosses_threads<T: Send + Sync>() {}

#[test]
fn what_a_game_keeps_is_send_and_sync() {
    crosses_threads::<(Model, Motion, Clip, Pose, Matrices, Vertices, Selection, Clipboard, Symmetry, BoneMap)>();
    crosses_threads::<(Animator, BlendSpace, Playhead, Step, Inertia, Mask, RootMotion, FiredEvent<'_>)>();
    crosses_threads::<(TwoBoneIk, AimIk, FootPlanter, Error)>();
    crosses_threads::<(bunraku_scene::Scene, bunraku_scene::Error, bunraku_math::Error)>();
    crosses_threads::<(bunraku_io::Document, bunraku_io::ReadOptions, bunraku_io::Warning, bunraku_io::Error)>();
    crosses_threads::<(bunraku_preview::Stage, bunraku_preview::Film<'_>, bunraku_preview::Gif)>();
}
