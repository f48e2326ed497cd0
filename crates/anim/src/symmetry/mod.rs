//! Mirroring.
//!
//! `pairing` finds each bone's partner, mostly from the sides in the `names`, and `plane` the plane between them.
//! `frames` works out the constants that take a local transform to its partner's, and `mirror` applies them. The few
//! bones for which that is not enough are mirrored in `model_space`.

mod copy;
mod frames;
mod mirror;
mod model_space;
mod names;
mod pairing;
mod plane;
mod search;

use bunraku_math::glam::Vec3;
use frames::{Frame, MirrorMap};
pub(crate) use mirror::mirror_events;
use model_space::ModelSpaceBone;
use pairing::Pairing;
use plane::{MAX_ASYMMETRY, Plane, Points, find_normal};
pub(crate) use search::stances;

use crate::humanoid::{Hierarchy, Humanoid, Rig};
use crate::{Error, Mirror, Pose, Role, Skeleton, Track};

/// What a [`Symmetry`] should not find by itself.
///
/// ```
/// let mut options = bunraku_anim::SymmetryOptions::default();
/// options.mirror = Some(bunraku_anim::Mirror::Z);
/// options.pairs.push((3, 7));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SymmetryOptions {
    /// The axis of model space that the plane is normal to. By default it is found from the paired bones, and is x if
    /// there are none.
    pub mirror: Option<Mirror>,
    /// Left and right bones that are partners whatever their names. A bone paired with itself is in the middle.
    pub pairs: Vec<(usize, usize)>,
    /// The same for float channels.
    pub channel_pairs: Vec<(usize, usize)>,
    /// A symmetric pose, for a rig whose rest pose is not. It is the pose that mirrors to itself.
    pub reference: Option<Pose>,
}

/// A skeleton's left and right: which bones are partners, and the plane between them. It mirrors poses and motions.
///
/// Each bone moves from rest as the reflection of how its partner does, whichever way their own axes point. A bone
/// without a partner is its own.
///
/// Partners are found by name: `Hand[L]`, `hand.L.001`, `hand_l`, `L_Hand`, `rig:LeftArm`, `Bip01 L Hand`, `LHipJoint`,
/// `lShldr`, `左腕`, and `b_LeftLeg01_015` with `b_RightLeg01_019`. Below partners, bones without a side in their names
/// pair up by name or place. Where names tell nothing, the parts of the [`Humanoid`] are partners.
///
/// ```
/// use bunraku_anim::{Bone, Motion, Skeleton, Symmetry, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([
///     Bone::new("Arm.L", None, Transform::from_translation(Vec3::X)),
///     Bone::new("Arm.R", None, Transform::from_translation(Vec3::NEG_X)),
/// ])?;
/// let mut wave = Motion::new("wave", &skeleton, 1.0)?;
/// wave.add_angles(0, 1.0, Vec3::Z * 80.0)?;
///
/// let mirrored = Symmetry::new(&skeleton).mirror_motion(&wave)?;
/// assert_eq!(mirrored.angles(1, 1.0)?.degrees, Vec3::Z * -80.0);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "mirror")]
pub struct Symmetry {
    skeleton: Skeleton,
    plane: Plane,
    asymmetry: f32,
    pairs: Vec<(usize, usize)>,
    unpaired: Vec<usize>,
    bones: Vec<MirrorMap>,
    model_space_bones: Vec<ModelSpaceBone>,
    channel_pairs: Vec<(usize, usize)>,
    /// Each channel's partner, and what to add to the partner's value.
    channels: Vec<(usize, f32)>,
    /// What the rest pose mirrors to, when the reference is another pose.
    mirrored_rest: Option<Pose>,
}

impl Symmetry {
    /// Pairs the bones, and finds the plane from the rest pose.
    pub fn new(skeleton: &Skeleton) -> Self {
        Self::with_options(skeleton, &SymmetryOptions::default()).expect("only options can be wrong")
    }

    /// Takes from `options` what they give, and finds the rest.
    ///
    /// # Errors
    ///
    /// If a pair names a bone or channel that does not exist or is in another pair, or the reference pose is of another
    /// skeleton.
    pub fn with_options(skeleton: &Skeleton, options: &SymmetryOptions) -> Result<Self, Error> {
        let mut rest = Pose::new(skeleton);
        let reference = options.reference.as_ref().unwrap_or(&rest);
        skeleton.check_matches(reference.skeleton())?;
        let frames = Frame::all(reference);

        let rig = Rig::new(skeleton);
        let body = Humanoid::of(&rig).body;
        let mut bones = Pairing::of_bones(skeleton, &body, &options.pairs)?;
        let given = options.mirror.map(|mirror| mirror.normal().as_dvec3());
        let normal = given.unwrap_or_else(|| find_normal(skeleton, &bones.pairs, &frames));
        bones.pair_twins(skeleton, &frames, normal);
        bones.pair_children(skeleton, &frames, normal);
        bones.pairs.sort_unstable();
        let channels = Pairing::of_channels(skeleton, &bones, &options.channel_pairs)?;

        let (points, values) = (Points::of(&bones.pairs, &frames), reference.channels());
        let bone_map = |bone: usize| match skeleton.bones()[bone].role {
            Role::Value(_) => MirrorMap::copy_of(bones.partner(bone)),
            _ => MirrorMap::new(bone, bones.partner(bone), reference, &frames, normal),
        };
        let channel_map = |own: usize| (channels.partner(own), values[own] - values[channels.partner(own)]);
        let mut symmetry = Self {
            skeleton: skeleton.clone(),
            plane: points.plane(normal),
            asymmetry: points.misfit(normal) as f32,
            unpaired: bones.unpaired(),
            bones: (0..frames.len()).map(bone_map).collect(),
            channels: (0..values.len()).map(channel_map).collect(),
            model_space_bones: Vec::new(),
            pairs: bones.pairs,
            channel_pairs: channels.pairs,
            mirrored_rest: None,
        };
        if symmetry.is_symmetric() && points.width() > 0.0 {
            symmetry.model_space_bones =
                symmetry.find_model_space_bones(&frames, points.width(), &body, &Hierarchy::new(&rig, &body));
        }
        if options.reference.is_some() {
            symmetry.mirror_pose(&mut rest)?;
            symmetry.mirrored_rest = Some(rest);
        }
        Ok(symmetry)
    }

    /// Returns the skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns each left bone with its right partner, lowest left index first.
    pub fn pairs(&self) -> &[(usize, usize)] {
        &self.pairs
    }

    /// Returns the bones that have a side in their names but no partner. Each is mirrored by itself.
    pub fn unpaired(&self) -> &[usize] {
        &self.unpaired
    }

    /// Returns a bone's partner, which is the bone itself in the middle, or `None` if there is no such bone.
    pub fn partner(&self, bone: usize) -> Option<usize> {
        self.bones.get(bone).map(|map| map.partner)
    }

    /// Returns the float channels that are partners: by their names, or as the same morph target of paired bones.
    pub fn channel_pairs(&self) -> &[(usize, usize)] {
        &self.channel_pairs
    }

    /// Returns the axis of model space that is nearest to the plane's [`normal`](Self::normal).
    pub fn mirror(&self) -> Mirror {
        Mirror::ALL[self.plane.normal.abs().max_position()]
    }

    /// Returns the plane's unit normal in model space. It is an axis unless the whole rig stands at an angle.
    pub fn normal(&self) -> Vec3 {
        self.plane.normal.as_vec3()
    }

    /// Reflects a point of model space in the plane, which lies midway between the pairs.
    pub fn reflect(&self, point: Vec3) -> Vec3 {
        self.plane.reflect(point.as_dvec3()).as_vec3()
    }

    /// Returns how far partners are from each other's reflections in the reference pose, as a share of the distance
    /// between them (root mean square). Above about 0.1, the plane is wrong or the rig needs another reference pose.
    pub fn asymmetry(&self) -> f32 {
        self.asymmetry
    }

    fn is_symmetric(&self) -> bool {
        f64::from(self.asymmetry) <= MAX_ASYMMETRY
    }

    /// The track must exist.
    fn partner_track(&self, track: Track) -> Track {
        match track {
            Track::Translation(bone) => Track::Translation(self.bones[bone].partner),
            Track::Rotation(bone) => Track::Rotation(self.bones[bone].partner),
            Track::Scale(bone) => Track::Scale(self.bones[bone].partner),
            Track::Channel(channel) => Track::Channel(self.channels[channel].0),
        }
    }
}
