use crate::{Error, Mesh, Motion, Skeleton};

/// Names a motion of a [`Model`] for as long as the motion is in it. No id is given out twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MotionId(u64);

/// A character: a skeleton, the meshes on it, and its motions.
#[derive(Clone, Debug)]
pub struct Model {
    skeleton: Skeleton,
    meshes: Vec<Mesh>,
    motions: Vec<(MotionId, Motion)>,
    next_id: u64,
}

impl Model {
    /// Returns a model without meshes or motions.
    pub fn new(skeleton: Skeleton) -> Self {
        Self { skeleton, meshes: Vec::new(), motions: Vec::new(), next_id: 0 }
    }

    /// Returns the skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns the meshes, in the order in which they were added.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// Adds a mesh.
    ///
    /// # Errors
    ///
    /// If the mesh's lists disagree in length, hold numbers that are not finite, or name a vertex, joint, bone or
    /// channel that does not exist.
    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<(), Error> {
        mesh.check(&self.skeleton)?;
        self.meshes.push(mesh);
        Ok(())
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
        self.motions().find_map(|(other, motion)| (other == id).then_some(motion)).ok_or(Error::NoSuchMotion)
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
    pub fn add_motion(&mut self, motion: Motion) -> Result<MotionId, Error> {
        self.skeleton.check_matches(motion.skeleton())?;
        let id = MotionId(self.next_id);
        self.next_id += 1;
        self.motions.push((id, motion));
        Ok(id)
    }
}
