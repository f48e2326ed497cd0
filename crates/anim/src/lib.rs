//! Skeletal animation: exact keys to edit, packed clips to play, and matrices to upload.
//!
//! ```
//! use bunraku_anim::{Animator, Bone, Clip, Fade, Motion, Skeleton, Transform, glam::Vec3};
//!
//! let skeleton = Skeleton::new([Bone::new("Arm", None, Transform::IDENTITY)])?; // Or read a file with bunraku-io.
//! let mut wave = Motion::new("Wave", &skeleton, 1.0)?;
//! wave.set_angles(0, 0.5, Vec3::new(0.0, 0.0, 90.0))?;
//!
//! let mut hero = Animator::new(&skeleton);
//! hero.play(&Clip::bake(&wave)?, Fade::seconds(0.2))?;
//! hero.update(0.5)?;
//! assert!(hero.model_matrices()[0].transform_point3(Vec3::X).abs_diff_eq(Vec3::Y, 1e-3));
//! # Ok::<(), bunraku_anim::Error>(())
//! ```
//!
//! | To | Start from |
//! | --- | --- |
//! | play a character | [`Animator`], [`BlendSpace`], [`RootMotion`] |
//! | drive one by a state machine | [`Graph`], [`GraphAnimator`] |
//! | run the stages yourself | [`Clip`], [`Playhead`], [`Pose`] |
//! | ship clips small, and load them at once | [`ClipSet`], [`Storage`] |
//! | reach, look, aim and plant feet | [`TwoBoneIk`], [`ChainIk`], [`LookAt`], [`AimIk`], [`FootPlanter`] |
//! | swing hair and tails, and twist limbs | [`SpringBones`], [`TwistBone`] |
//! | skin, draw and cull | [`Skin`], [`Mesh`], [`Material`], [`MeshBounds`] |
//! | edit keys, with undo | [`Motion`], [`KeyChain`], [`Model`] |
//! | make a game's loop out of a capture | [`Motion::make_loop`] |
//! | find the hips, hands and feet of any rig | [`Humanoid`] |
//! | mirror a motion, or move it to another rig | [`Symmetry`], [`BoneMap`] |

mod clip;
mod error;
mod graph;
mod humanoid;
mod ik;
mod mesh;
mod model;
mod motion;
mod part;
mod play;
mod pose;
mod repair;
mod retarget;
mod rows;
mod skeleton;
mod spring;
#[cfg(feature = "proptest")]
pub mod strategies;
mod symmetry;
#[cfg(test)]
mod testing;
mod words;

use bunraku_math::names;
pub use bunraku_math::{Ease, Euler, EulerOrder, Matrices, Mirror, Transform, glam};
pub use clip::{Axis, BakeOptions, Clip, ClipSet, Deviation, RootMotion, RootPath, Storage};
pub use error::Error;
#[cfg(feature = "serde")]
pub use graph::SavedGraphAnimator;
pub use graph::{
    Graph, GraphAnimator, GraphSpec, Interrupt, LayerModeSpec, LayerSpec, MemberSpec, NumberSpec, Parameter,
    RootMotionSpec, StateSpec, TransitionSpec,
};
pub use humanoid::Humanoid;
pub use ik::{AimIk, ChainIk, FootPlanter, Ground, JointLimit, LookAt, LookJoint, TwistBone, TwoBoneIk};
pub use mesh::{
    AlphaMode, Filter, Image, Influence, Material, Mesh, MeshBounds, Morph, Sampler, Skin, Texture, Vertices, Wrap,
};
pub use model::{Model, MotionId};
pub use motion::{
    BoneChains, Clipboard, EulerChain, Event, Interpolation, KEY_TIME_TOLERANCE, Key, KeyChain, KeyValue, LoopMode,
    Motion, RotationChain, Selection, Track,
};
#[doc(hidden)]
pub use names::unknown as unknown_name;
pub use part::{Part, Role, Side};
#[cfg(feature = "serde")]
pub use play::SavedAnimator;
pub use play::{
    Animator, BlendPoint, BlendSpace, EventKind, Fade, FiredEvent, Inertia, Layer, LayerMode, Playhead, Step,
};
pub use pose::{BoneSubset, Mask, Pose};
pub use repair::LoopOptions;
pub use retarget::{BoneMap, RetargetOptions};
pub use skeleton::{Bone, Channel, Skeleton};
pub use spring::{Collider, Spring, SpringBones, SpringChain, SpringSettings};
pub use symmetry::{Symmetry, SymmetryOptions};
