use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bunraku_math::Transform;

use crate::error::check_finite;
use crate::rows::{Rows, checked_transform};
use crate::{Error, Role};

/// One node of a [`Skeleton`], whether or not a skin uses it as a joint.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias = "joint")]
pub struct Bone {
    /// May be empty, or the same as another bone's.
    pub name: String,
    /// The parent's index, which may be higher than the bone's own.
    pub parent: Option<usize>,
    /// The bone in its parent's space when nothing moves it.
    pub rest: Transform,
    /// The node's index in the file that the bone was read from.
    pub node: Option<usize>,
    /// What the bone is for, which helps to find a [`Humanoid`](crate::Humanoid). `==` ignores it.
    pub role: Role,
}

impl PartialEq for Bone {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.parent, self.rest, self.node) == (&other.name, other.parent, other.rest, other.node)
    }
}

impl Bone {
    /// Returns a bone that comes from no file.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, node: None, role: Role::Unknown }
    }
}

/// A number that is animated along with the bones: a morph weight, or a curve of the game's own.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias("morph weight", "float curve"))]
pub struct Channel {
    /// May be empty, or the same as another channel's.
    pub name: String,
    /// The value when nothing moves it.
    pub rest: f32,
    /// For a morph weight, the bone that holds the mesh. A bone's channels are in the order of its morph targets.
    pub bone: Option<usize>,
}

impl Channel {
    /// Returns a channel that belongs to no bone.
    pub fn new(name: impl Into<String>, rest: f32) -> Self {
        Self { name: name.into(), rest, bone: None }
    }
}

/// An immutable forest of bones, and the float channels that move with them. Clones share their storage.
///
/// Poses, motions and clips belong to a skeleton. They work together when their skeletons have the same parents
/// and rest values, as two loads of one file do; names play no part in that.
///
/// ```
/// use bunraku_anim::{Bone, Skeleton, Transform, glam::Vec3};
///
/// let skeleton = Skeleton::new([
///     Bone::new("Arm", None, Transform::IDENTITY),
///     Bone::new("Hand", Some(0), Transform::from_translation(Vec3::X)),
/// ])?;
/// assert_eq!(skeleton.bone_named("Hand")?, 1);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("armature", "rig"))]
pub struct Skeleton(Arc<Shared>);

#[derive(Clone)]
struct Shared {
    fingerprint: u64,
    bones: Vec<Bone>,
    channels: Vec<Channel>,
    order: Vec<usize>,
    links: Vec<Link>,
    /// The children of bone `b` are `order[children[b].0..children[b].1]`.
    children: Vec<(usize, usize)>,
    rest: Rows,
}

/// A bone that has a parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) child: u32,
    pub(crate) parent: u32,
}

impl Skeleton {
    /// The most bones, and the most channels, that a skeleton can have.
    const MAX_COUNT: usize = 1 << 24;

    /// Returns a skeleton without float channels. Bones keep their indices, and rest rotations are normalised.
    ///
    /// # Errors
    ///
    /// If a parent does not exist, parents form a cycle, or a rest transform is not finite or has a zero rotation.
    pub fn new(bones: impl IntoIterator<Item = Bone>) -> Result<Self, Error> {
        Self::with_channels(bones, [])
    }

    /// Returns a skeleton with float channels.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if a channel's bone does not exist or its rest value is not finite.
    pub fn with_channels(
        bones: impl IntoIterator<Item = Bone>,
        channels: impl IntoIterator<Item = Channel>,
    ) -> Result<Self, Error> {
        let mut bones: Vec<Bone> = bones.into_iter().collect();
        let channels: Vec<Channel> = channels.into_iter().collect();
        if bones.len().max(channels.len()) > Self::MAX_COUNT {
            return Err(Error::TooLarge { what: "the number of bones or channels", limit: Self::MAX_COUNT });
        }
        let parents = bones.iter().filter_map(|bone| bone.parent);
        let channel_bones = channels.iter().filter_map(|channel| channel.bone);
        let opposites = bones.iter().filter_map(|bone| match bone.role {
            Role::Value(opposite) => Some(opposite),
            _ => None,
        });
        if let Some(missing) = parents.chain(channel_bones).chain(opposites).find(|&index| index >= bones.len()) {
            return Err(Error::NoSuchBone(missing));
        }

        let mut rest = Rows::new(bones.len(), channels.len());
        for (index, bone) in bones.iter_mut().enumerate() {
            bone.rest = checked_transform(bone.rest)?;
            rest.set_local(index, bone.rest);
        }
        for (value, channel) in rest.channels_mut().iter_mut().zip(&channels) {
            check_finite("a channel's rest value", channel.rest)?;
            *value = channel.rest;
        }

        let Levels { order, children } = Levels::of(&bones)?;
        let link = |&child: &usize| Some(Link { child: child as u32, parent: bones[child].parent? as u32 });
        let links = order.iter().filter_map(link).collect();
        let fingerprint = fingerprint(&bones, &rest);
        Ok(Self(Arc::new(Shared { fingerprint, bones, channels, order, links, children, rest })))
    }

    /// Returns the skeleton with other roles for some bones. It still [matches](Self::matches) this one.
    pub(crate) fn with_roles(&self, roles: impl IntoIterator<Item = (usize, Role)>) -> Result<Self, Error> {
        let mut skeleton = self.clone();
        for (bone, role) in roles {
            if let Role::Value(opposite) = role {
                self.check_bone(opposite)?;
            }
            self.check_bone(bone)?;
            Arc::make_mut(&mut skeleton.0).bones[bone].role = role;
        }
        Ok(skeleton)
    }

    /// Returns the bones, by index.
    #[inline]
    pub fn bones(&self) -> &[Bone] {
        &self.0.bones
    }

    /// Returns the float channels, by index.
    #[inline]
    pub fn channels(&self) -> &[Channel] {
        &self.0.channels
    }

    /// Returns the index of the first bone with this name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn bone_named(&self, name: &str) -> Result<usize, Error> {
        let found = self.bones().iter().position(|bone| bone.name == name);
        found.ok_or_else(|| Error::NoSuchName { kind: "bone", name: name.to_owned() })
    }

    /// Returns the index of the first float channel with this name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn channel_named(&self, name: &str) -> Result<usize, Error> {
        let found = self.channels().iter().position(|channel| channel.name == name);
        found.ok_or_else(|| Error::NoSuchName { kind: "float channel", name: name.to_owned() })
    }

    /// Returns every bone's index, each after its parent's.
    pub fn parents_first(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone + '_ {
        self.0.order.iter().copied()
    }

    /// Returns a bone's children, lowest index first. A bone that does not exist has none.
    pub fn children(&self, bone: usize) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone + '_ {
        let (start, end) = self.0.children.get(bone).copied().unwrap_or_default();
        self.0.order[start..end].iter().copied()
    }

    /// Returns a bone's parent, that one's parent, and so on. A bone that does not exist has none.
    pub fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        let parent = |bone: &usize| self.bones().get(*bone)?.parent;
        std::iter::successors(parent(&bone), parent)
    }

    /// Returns whether poses, motions and clips of `other` work with those of this skeleton.
    #[inline]
    pub fn matches(&self, other: &Self) -> bool {
        self.0.fingerprint == other.0.fingerprint
    }

    #[inline]
    pub(crate) fn check_matches(&self, other: &Self) -> Result<(), Error> {
        if self.matches(other) { Ok(()) } else { Err(Error::OtherSkeleton) }
    }

    #[inline]
    pub(crate) fn check_bone(&self, bone: usize) -> Result<&Bone, Error> {
        self.bones().get(bone).ok_or(Error::NoSuchBone(bone))
    }

    #[inline]
    pub(crate) fn shares_storage(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Level by level, so that neighbours in the list seldom wait for each other's matrices.
    #[inline]
    pub(crate) fn links(&self) -> &[Link] {
        &self.0.links
    }

    #[inline]
    pub(crate) fn rest_rows(&self) -> &Rows {
        &self.0.rest
    }
}

impl PartialEq for Skeleton {
    fn eq(&self, other: &Self) -> bool {
        self.shares_storage(other) || (self.bones() == other.bones() && self.channels() == other.channels())
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skeleton").field("bones", &self.bones()).field("channels", &self.channels()).finish()
    }
}

/// The bones in breadth-first order, in which each bone's children lie side by side.
struct Levels {
    order: Vec<usize>,
    children: Vec<(usize, usize)>,
}

impl Levels {
    fn of(bones: &[Bone]) -> Result<Self, Error> {
        let mut by_parent: Vec<usize> = (0..bones.len()).collect();
        by_parent.sort_by_key(|&bone| bones[bone].parent);
        let children_of = |parent: Option<usize>| {
            let start = by_parent.partition_point(|&bone| bones[bone].parent < parent);
            by_parent[start..].iter().copied().take_while(move |&bone| bones[bone].parent == parent)
        };

        let mut order: Vec<usize> = children_of(None).collect();
        let mut children = vec![None; bones.len()];
        let mut next = 0;
        while let Some(&bone) = order.get(next) {
            let start = order.len();
            order.extend(children_of(Some(bone)));
            children[bone] = Some((start, order.len()));
            next += 1;
        }
        if let Some(unreached) = children.iter().position(Option::is_none) {
            // A bone that no root reaches hangs from a cycle; this many steps up end inside it.
            let on_cycle = (0..bones.len()).fold(unreached, |bone, _| bones[bone].parent.unwrap_or(bone));
            return Err(Error::Cycle(on_cycle));
        }
        Ok(Self { order, children: children.into_iter().flatten().collect() })
    }
}

fn fingerprint(bones: &[Bone], rest: &Rows) -> u64 {
    let mut hasher = DefaultHasher::new();
    (bones.len(), rest.channels().len()).hash(&mut hasher);
    for bone in bones.iter() {
        bone.parent.hash(&mut hasher);
    }
    // Adding zero turns -0.0 into 0.0.
    for value in rest.floats().iter() {
        (value + 0.0).to_bits().hash(&mut hasher);
    }
    hasher.finish()
}
