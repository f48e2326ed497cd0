//! The component that a game spawns and steers.

mod player;
mod posing;
mod request;

use std::sync::Arc;

use bevy::prelude::*;
use bunraku_anim::{Animator, Clip, Error, Fade, GraphAnimator, Humanoid, RootMotion, Skeleton};

pub(crate) use self::player::Player;
pub use self::posing::Posing;
use self::request::{Pending, Request};
use crate::assets::{ClipsAsset, GraphAsset, ModelAsset};
use crate::joints::JointMode;
use crate::rig::{Files, Rig};

/// An animated model. Its meshes and joints are spawned below its entity once the files have loaded.
///
/// It can be told what to play from the start. A name that does not exist is logged once, and changes nothing.
#[derive(Component, Debug)]
#[require(Transform, Visibility, JointMode)]
#[doc(alias = "AnimationPlayer")]
pub struct Character {
    pub(crate) playback: Option<Playback>,
    /// Multiplies the time. At first 1; 0 pauses, and what is negative or not finite counts as 0.
    pub speed: f32,
    /// Whether to pose the joints even while no mesh is in view, as hit boxes need. At first off.
    pub always_posed: bool,
    pub(crate) files: Files,
    root_bone: Option<RootBone>,
    pending: Pending,
}

#[derive(Debug)]
enum RootBone {
    Hips,
    Named(String),
}

/// What a character has once its files are there.
#[derive(Debug)]
pub(crate) struct Playback {
    pub(crate) rig: Arc<Rig>,
    pub(crate) player: Player,
    /// As of the last frame.
    pub(crate) is_in_view: bool,
    /// Whether the pose is of this frame.
    pub(crate) is_posed: bool,
    /// This frame's step.
    pub(crate) seconds: f64,
    pub(crate) world_from_model: Transform,
}

impl Character {
    /// Returns a character that stands in its rest pose.
    pub fn new(model: Handle<ModelAsset>) -> Self {
        let files = Files { model, clips: Vec::new(), graph: None };
        Self { playback: None, speed: 1.0, always_posed: false, files, root_bone: None, pending: Pending::default() }
    }

    /// Adds the clips of another file: bound if the rig is the same, and retargeted otherwise. They replace earlier
    /// ones of the same name.
    #[must_use]
    #[doc(alias = "retarget")]
    pub fn with_clips(mut self, clips: Handle<ClipsAsset>) -> Self {
        self.files.clips.push(clips);
        self
    }

    /// Lets a state machine choose the clips.
    #[must_use]
    pub fn with_graph(mut self, graph: Handle<GraphAsset>) -> Self {
        self.files.graph = Some(graph);
        self
    }

    /// Moves the entity as the clips move a humanoid's hips. A graph has this setting in its own file.
    #[must_use]
    pub fn with_root_motion(self) -> Self {
        Self { root_bone: Some(RootBone::Hips), ..self }
    }

    /// As [`with_root_motion`](Self::with_root_motion), for any bone.
    #[must_use]
    pub fn with_root_motion_from(self, bone: impl Into<String>) -> Self {
        Self { root_bone: Some(RootBone::Named(bone.into())), ..self }
    }

    /// Starts with a clip.
    #[must_use]
    pub fn playing(mut self, clip: &str) -> Self {
        self.play(clip, Fade::NONE);
        self
    }

    /// Fades to a clip, unless that plays already, so it may be called each frame. Over a graph the clip plays once.
    pub fn play(&mut self, clip: &str, fade: Fade) {
        self.request(Request::Play { fade, is_once: false }, clip);
    }

    /// Plays a clip once from its start. It then holds its last pose, or a graph comes back.
    pub fn play_once(&mut self, clip: &str, fade: Fade) {
        self.request(Request::Play { fade, is_once: true }, clip);
    }

    /// Sets a number of the graph.
    pub fn set_number(&mut self, name: &str, value: f32) {
        self.request(Request::SetNumber(value), name);
    }

    /// Sets a flag of the graph.
    pub fn set_flag(&mut self, name: &str, value: bool) {
        self.request(Request::SetFlag(value), name);
    }

    /// Fires a trigger of the graph.
    pub fn fire(&mut self, name: &str) {
        self.request(Request::Fire, name);
    }

    /// Returns whether the clip that was last played has come to its end. With a graph, whether no clip plays over it.
    pub fn is_finished(&self) -> bool {
        match self.playback.as_ref().map(|playback| &playback.player) {
            Some(Player::Clips(animator)) => {
                animator.layer(0).is_ok_and(|layer| layer.playhead().is_some_and(|playhead| playhead.is_finished()))
            }
            Some(Player::Graph(graph)) => graph.action().is_none(),
            None => false,
        }
    }

    /// Changes this frame's pose, with IK or springs. Call it in [`BunrakuSystems::Adjust`](crate::BunrakuSystems).
    /// It does nothing while the character is not posed, and logs an error once.
    pub fn adjust(&mut self, adjust: impl FnOnce(&mut Posing) -> Result<(), Error>) {
        let Some(playback) = self.playback.as_mut().filter(|playback| playback.is_posed) else { return };
        let Playback { world_from_model, seconds, .. } = *playback;
        if let Err(cause) = playback.player.adjust_pose(|pose| adjust(&mut Posing { pose, world_from_model, seconds }))
        {
            playback.rig.log.error(cause);
        }
    }

    /// Returns the model's handle.
    pub fn model(&self) -> &Handle<ModelAsset> {
        &self.files.model
    }

    /// Returns the skeleton, once the files have loaded.
    pub fn skeleton(&self) -> Option<&Skeleton> {
        Some(self.playback.as_ref()?.rig.skeleton())
    }

    /// Returns the clips of all the files, once those have loaded.
    pub fn clips(&self) -> &[Clip] {
        self.playback.as_ref().map_or(&[], |playback| &playback.rig.clips)
    }

    /// Returns the animator of a character that has loaded and has no graph.
    pub fn animator(&self) -> Option<&Animator> {
        let Player::Clips(animator) = &self.playback.as_ref()?.player else { return None };
        Some(animator)
    }

    /// Returns that animator, for layers, blend spaces and playheads. The plugin updates it.
    pub fn animator_mut(&mut self) -> Option<&mut Animator> {
        let Player::Clips(animator) = &mut self.playback.as_mut()?.player else { return None };
        Some(animator)
    }

    /// Returns the animator of a character whose graph has loaded.
    pub fn graph(&self) -> Option<&GraphAnimator> {
        let Player::Graph(graph) = &self.playback.as_ref()?.player else { return None };
        Some(graph)
    }

    /// Returns that animator, for masked actions, warping and saving. The plugin updates it.
    pub fn graph_mut(&mut self) -> Option<&mut GraphAnimator> {
        let Player::Graph(graph) = &mut self.playback.as_mut()?.player else { return None };
        Some(graph)
    }

    /// A request that fails stays pending too, since a reload may bring what it names.
    fn request(&mut self, request: Request, name: &str) {
        self.pending.cancel(request, name);
        if let Some(Playback { rig, player, .. }) = &mut self.playback {
            let Err(cause) = request.apply(name, player, rig) else { return };
            // A graph that failed has been logged with the cause.
            let has_graph_failed = self.files.graph.is_some() && rig.graph.is_none();
            if !has_graph_failed || request.is_play() {
                rig.log.error(cause);
            }
        }
        self.pending.push(request, name);
    }

    /// Starts to use the files when they have loaded, and again after each reload.
    pub(crate) fn set_rig(&mut self, rig: Arc<Rig>) {
        let mut player = match self.playback.take() {
            None => Player::new(&rig),
            Some(Playback { mut player, .. }) => {
                player.reload(&rig).unwrap_or_else(|cause| rig.log.error(cause));
                player
            }
        };
        if let Some(bone) = &self.root_bone {
            bone.apply(&mut player, &rig).unwrap_or_else(|cause| rig.log.error(format_args!("root motion: {cause}")));
        }
        let world_from_model = Transform::IDENTITY;
        self.playback =
            Some(Playback { rig, player, is_in_view: true, is_posed: false, seconds: 0.0, world_from_model });
        for (request, name) in self.pending.take() {
            self.request(request, &name);
        }
    }
}

impl RootBone {
    fn apply(&self, player: &mut Player, rig: &Rig) -> Result<(), String> {
        let Player::Clips(animator) = player else {
            return Err("a graph takes it from `root_motion` in its file, not from the character".into());
        };
        let root_motion = match self {
            Self::Hips => RootMotion::from_humanoid(&Humanoid::new(rig.skeleton())),
            Self::Named(name) => RootMotion::new(rig.skeleton(), rig.bone(name)?),
        };
        root_motion
            .and_then(|root_motion| animator.set_root_motion(Some(root_motion)))
            .map_err(|cause| cause.to_string())
    }
}
