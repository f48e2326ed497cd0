mod bind_pose;
mod history;
mod meshes;
mod rig;

use std::sync::atomic::{AtomicU64, Ordering};

use history::{Change, History};
use meshes::Meshes;

use crate::{Bone, Channel, Error, Mesh, Motion, Skeleton};

/// Names a motion of a [`Model`] for as long as the motion is in it. No id is given out twice, and undo brings
/// a removed motion back under the id that it had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MotionId(u64);

/// A character: a skeleton, the meshes on it, and its motions.
///
/// Every change can be undone, at a cost in memory in proportion to the keys that it changed. One that fails changes
/// nothing.
///
/// ```
/// use bunraku_anim::{Bone, Model, Skeleton, Transform, glam::Vec3};
///
/// let mut model = Model::new(Skeleton::new([Bone::new("Head", None, Transform::IDENTITY)])?);
/// let nod = model.create_motion("nod", 1.0)?;
/// model.edit(nod, |motion| motion.add_angles(0, 0.5, Vec3::X * 20.0))?;
///
/// model.undo();
/// assert_eq!(model.motion(nod)?.angles(0, 0.5)?.degrees, Vec3::ZERO);
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    skeleton: Skeleton,
    meshes: Meshes,
    motions: Vec<(MotionId, Motion)>,
    history: History,
}

impl Model {
    /// Returns a model without meshes or motions.
    pub fn new(skeleton: Skeleton) -> Self {
        Self { skeleton, meshes: Meshes::default(), motions: Vec::new(), history: History::new() }
    }

    /// Returns the skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns the meshes, in the order in which they were added, with an offset for each vertex in every morph.
    ///
    /// The first call fills in the sparse morphs, which can take far more memory than they did.
    pub fn meshes(&self) -> &[Mesh] {
        self.meshes.in_full()
    }

    /// Returns the same meshes with their [sparse morphs](crate::Morph::vertices) left sparse. They deform alike.
    pub fn sparse_meshes(&self) -> &[Mesh] {
        self.meshes.as_given()
    }

    /// Adds a mesh.
    ///
    /// # Errors
    ///
    /// If the mesh's lists disagree in length, hold numbers that are not finite, or name a vertex, joint, bone or
    /// channel that does not exist.
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<(), Error> {
        mesh.check(&self.skeleton)?;
        self.commit(Change::InsertMesh(self.sparse_meshes().len(), Box::new(mesh)));
        Ok(())
    }

    /// Removes a mesh, and returns it as it was added. Those after it move up; its bone and channels stay.
    ///
    /// # Errors
    ///
    /// If there is no such mesh.
    pub fn remove_mesh(&mut self, index: usize) -> Result<Mesh, Error> {
        let mesh = self.sparse_meshes().get(index).ok_or(Error::NoSuchMesh(index))?.clone();
        self.commit(Change::RemoveMesh(index));
        Ok(mesh)
    }

    /// Returns the motions, in the order in which they were added.
    pub fn motions(&self) -> impl DoubleEndedIterator<Item = (MotionId, &Motion)> + ExactSizeIterator + Clone {
        self.motions.iter().map(|(id, motion)| (*id, motion))
    }

    /// Returns a motion.
    ///
    /// # Errors
    ///
    /// If it is not in the model.
    pub fn motion(&self, id: MotionId) -> Result<&Motion, Error> {
        Ok(&self.motions[self.position(id)?].1)
    }

    /// Returns the first motion with this name.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn motion_named(&self, name: &str) -> Result<&Motion, Error> {
        let found = self.motions().find_map(|(_, motion)| (motion.name() == name).then_some(motion));
        found.ok_or_else(|| Error::NoSuchName { kind: "motion", name: name.to_owned() })
    }

    /// Adds a motion after the others.
    ///
    /// # Errors
    ///
    /// If it is of another skeleton.
    pub fn add_motion(&mut self, mut motion: Motion) -> Result<MotionId, Error> {
        self.skeleton.check_matches(motion.skeleton())?;
        motion.set_skeleton(&self.skeleton);
        let id = MotionId(unique_number());
        self.commit(Change::InsertMotion(self.motions.len(), id, Box::new(motion)));
        Ok(id)
    }

    /// Adds a [new motion](Motion::new), with a rest key at time 0 on every bone.
    ///
    /// # Errors
    ///
    /// If the length is not between 0 and 1e9 seconds.
    pub fn create_motion(&mut self, name: impl Into<String>, length: f32) -> Result<MotionId, Error> {
        self.add_motion(Motion::new(name, &self.skeleton, length)?)
    }

    /// Adds a copy of a motion, under another name, after the others.
    ///
    /// # Errors
    ///
    /// If the motion is not in the model.
    pub fn duplicate_motion(&mut self, id: MotionId, name: impl Into<String>) -> Result<MotionId, Error> {
        let mut copy = self.motion(id)?.clone();
        copy.set_name(name);
        self.add_motion(copy)
    }

    /// Renames a motion.
    ///
    /// # Errors
    ///
    /// If it is not in the model.
    pub fn rename_motion(&mut self, id: MotionId, name: impl Into<String>) -> Result<(), Error> {
        self.edit(id, |motion| {
            motion.set_name(name);
            Ok(())
        })
    }

    /// Removes a motion, and returns it.
    ///
    /// # Errors
    ///
    /// If it is not in the model.
    pub fn remove_motion(&mut self, id: MotionId) -> Result<Motion, Error> {
        let motion = self.motion(id)?.clone();
        self.commit(Change::RemoveMotion(self.position(id)?));
        Ok(motion)
    }

    /// Lets `edit` change a motion in any way, as one step of undo, and returns what it returns. An edit that changes
    /// nothing is no step.
    ///
    /// # Errors
    ///
    /// If the motion is not in the model, or `edit` fails or puts a motion of another skeleton in its place. Whatever
    /// `edit` had done by then is discarded.
    pub fn edit<R>(&mut self, id: MotionId, edit: impl FnOnce(&mut Motion) -> Result<R, Error>) -> Result<R, Error> {
        let position = self.position(id)?;
        let mut motion = self.motions[position].1.clone();
        let result = edit(&mut motion)?;
        self.skeleton.check_matches(motion.skeleton())?;
        motion.set_skeleton(&self.skeleton);
        self.commit_motion(position, motion);
        Ok(result)
    }

    /// Adds a bone after the others, such as a socket for a weapon, and returns its index. It rests in every motion.
    ///
    /// The model and its motions get a new skeleton, as with [`add_channel`](Self::add_channel).
    ///
    /// # Errors
    ///
    /// If the bone's parent does not exist, or its rest transform is not finite.
    pub fn add_bone(&mut self, bone: Bone) -> Result<usize, Error> {
        let (bones, channels) = (self.skeleton.bones(), self.skeleton.channels());
        let index = bones.len();
        let skeleton = Skeleton::with_channels(bones.iter().cloned().chain([bone]), channels.iter().cloned())?;
        self.commit(Change::SetSkeleton(skeleton));
        Ok(index)
    }

    /// Adds a float channel, such as a curve of the game's own, and returns its index.
    ///
    /// The model and its motions get a new skeleton. Poses, clips, symmetries and clipboards of the old one do not
    /// match it, and have to be made again.
    ///
    /// # Errors
    ///
    /// If the channel's bone does not exist, or its rest value is not finite.
    pub fn add_channel(&mut self, channel: Channel) -> Result<usize, Error> {
        let (bones, channels) = (self.skeleton.bones(), self.skeleton.channels());
        let index = channels.len();
        let skeleton = Skeleton::with_channels(bones.iter().cloned(), channels.iter().cloned().chain([channel]))?;
        self.commit(Change::SetSkeleton(skeleton));
        Ok(index)
    }

    /// Ids only grow, and undo puts a motion back where it was, so the list is sorted.
    fn position(&self, id: MotionId) -> Result<usize, Error> {
        self.motions.binary_search_by_key(&id, |(id, _)| *id).map_err(|_| Error::NoSuchMotion)
    }
}

/// One count serves all models, so that an id from one names nothing in another.
fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
