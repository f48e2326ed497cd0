//! Sampling a clip beside bevy_animation.
//!
//! Bevy gets its evenly spaced curves, which need no search, and only the two systems that advance and sample.

use std::time::Duration;

use bevy_animation::prelude::*;
use bevy_animation::{AnimatedBy, AnimationTargetId, advance_animations, animate_targets, animated_field};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_curve::{Interval, SampleAutoCurve};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::Transform;
use bunraku_anim::{Clip, Motion, Pose, RotationChain};
use bunraku_benches::{CHARACTERS, Phases, humanoid, smooth_motion};
use bunraku_peers_scene::to_bevy;

use crate::Result;
use crate::report::Row;
use crate::sample::{BONES, assert_same_pose, crowd};
use crate::timing::race;

/// Every character keeps its pose, on both sides.
pub fn measure() -> Result<Row> {
    let motion = smooth_motion(&humanoid(BONES), 1);
    let clip = Clip::bake(&motion)?;
    let mut poses = vec![Pose::new(clip.skeleton()); CHARACTERS];
    let mut ours = crowd(CHARACTERS, |character, time| clip.sample(time, &mut poses[character]).unwrap());
    // Bevy's players start at the times of the first frame.
    ours();
    let (mut app, bones) = bevy_crowd(&motion)?;
    let mut schedule = Schedule::default();
    schedule.add_systems((advance_animations, animate_targets).chain());
    app.world_mut().resource_mut::<Time>().advance_by(Duration::from_secs_f64(1.0 / 60.0));
    let nanoseconds = race(CHARACTERS * BONES, [&mut ours, &mut || schedule.run(app.world_mut())]);

    drop(ours);
    for (pose, bones) in poses.iter().zip(bones.chunks(BONES)) {
        assert_same_pose(pose, bones.iter().filter_map(|&bone| app.world().get(bone).map(from_bevy)), 1.5e-3);
    }
    Ok(Row::new("sample", "bevy_animation", "bone", nanoseconds))
}

/// Returns the app, and the entities of the bones, character after character.
fn bevy_crowd(motion: &Motion) -> Result<(App, Vec<Entity>)> {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), AnimationPlugin)).init_resource::<Time>();
    let world = app.world_mut();
    let clip = world.resource_mut::<Assets<AnimationClip>>().add(bevy_clip(motion)?);
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));

    let mut bones = Vec::new();
    for &time in Phases::new(CHARACTERS).advance() {
        let mut player = AnimationPlayer::default();
        player.play(node).repeat().set_seek_time(time);
        let player = world.spawn((player, graph.clone())).id();
        for (index, bone) in motion.skeleton().bones().iter().enumerate() {
            bones.push(world.spawn((to_bevy(&bone.rest), target(index), AnimatedBy(player))).id());
        }
    }
    // The assets' events take two updates to reach the graph. The clock stands still meanwhile.
    (0..2).for_each(|_| app.update());
    Ok((app, bones))
}

fn bevy_clip(motion: &Motion) -> Result<AnimationClip> {
    let (mut clip, span) = (AnimationClip::default(), Interval::new(0.0, motion.length())?);
    for (bone, chains) in motion.bones() {
        let RotationChain::Quaternion(rotations) = &chains.rotation else {
            return Err("expected quaternion keys".into());
        };
        let curve = SampleAutoCurve::new(span, rotations.keys().map(|key| Quat::from_array(key.value.to_array())))?;
        clip.add_curve_to_target(target(bone), AnimatableCurve::new(animated_field!(Transform::rotation), curve));
        if !chains.translation.is_empty() {
            let curve =
                SampleAutoCurve::new(span, chains.translation.keys().map(|key| Vec3::from(key.value.to_array())))?;
            clip.add_curve_to_target(
                target(bone),
                AnimatableCurve::new(animated_field!(Transform::translation), curve),
            );
        }
    }
    Ok(clip)
}

fn target(bone: usize) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(bone.to_string()))
}

fn from_bevy(local: &Transform) -> bunraku_math::Transform {
    bunraku_math::Transform {
        translation: local.translation.to_array().into(),
        rotation: bunraku_math::glam::Quat::from_array(local.rotation.to_array()),
        scale: local.scale.to_array().into(),
    }
}
