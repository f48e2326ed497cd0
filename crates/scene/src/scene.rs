use std::fmt;

use fearless_simd::Level;

use crate::compute::{Checkpoints, Queue, compute_all};
use crate::glam::{Mat4, Vec3};
use crate::storage::{Compactor, Nodes, WORLD};
use crate::{Error, Local, NodeId};

/// Dense indices, spare ones included, have to fit in 32 bits.
const MAX_NODES: usize = 1 << 30;

/// The documented size of a node, spare room included.
const MAX_BYTES_PER_NODE: usize = 200;

/// A forest of nodes, each with a local and a world matrix.
///
/// A world matrix is never stale: reading one between edits gives the very numbers that [`update`](Self::update)
/// would. Where a call takes an `Option<NodeId>`, `None` is the world itself.
///
/// ```
/// use bunraku_scene::{Keep, Scene, Transform, glam::Vec3};
///
/// let mut scene = Scene::new();
/// let hand = scene.add(None, Transform::IDENTITY)?;
/// let cup = scene.add(None, Transform::from_translation(Vec3::X))?;
///
/// scene.reparent(cup, Some(hand), Keep::World)?;
/// scene.set_local(hand, Transform::from_translation(Vec3::Y))?;
/// assert_eq!(scene.position(cup), Some(Vec3::new(1.0, 1.0, 0.0)));
/// # Ok::<(), bunraku_scene::Error>(())
/// ```
#[doc(alias("scene graph", "transform hierarchy"))]
pub struct Scene {
    pub(crate) nodes: Nodes,
    pub(crate) compactor: Compactor,
    checkpoints: Checkpoints,
    queue: Queue,
    pub(crate) level: Level,
}

impl Default for Scene {
    fn default() -> Self {
        Self::from_parts(Nodes::default(), Compactor::default(), Level::new())
    }
}

impl Clone for Scene {
    fn clone(&self) -> Self {
        Self::from_parts(self.nodes.clone(), self.compactor.clone(), self.level)
    }
}

impl Scene {
    /// Returns a scene without nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the number of nodes.
    pub fn len(&self) -> usize {
        self.nodes.len
    }

    /// Returns whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns whether the node is still in the scene.
    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.nodes.index(node).is_ok()
    }

    /// Returns the local as it was last written, or `None` for a removed node.
    pub fn local(&self, node: NodeId) -> Option<Local> {
        Some(self.nodes.local(self.nodes.index(node).ok()?))
    }

    /// Returns the matrix from the node's space to the world's, or `None` for a removed node.
    ///
    /// After [`update`](Self::update) this is a look-up. Between edits it works through the ancestors that moved,
    /// and in a frame that moves much of the scene it has to look at them all.
    #[inline]
    #[doc(alias = "global transform")]
    pub fn world(&self, node: NodeId) -> Option<Mat4> {
        Some(self.world_at(self.nodes.index(node).ok()?))
    }

    /// Returns where the node's origin is in the world, or `None` for a removed node.
    #[inline]
    pub fn position(&self, node: NodeId) -> Option<Vec3> {
        Some(self.world(node)?.w_axis.truncate())
    }

    /// Brings all world matrices up to date, at a cost in proportion to how many changed, and lists those for
    /// [`changed`](Self::changed).
    pub fn update(&mut self) {
        self.checkpoints.clear();
        self.nodes.begin_update();
        compute_all(self.level, &mut self.nodes, &mut self.queue);
        self.nodes.end_update();
    }

    /// Returns every node with its world matrix, in no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, Mat4)> {
        self.nodes.indices().map(|index| (self.nodes.id(index), self.world_at(index)))
    }

    /// Makes room for `additional` more nodes, so that no later [`add`](Self::add) has to grow the arrays.
    ///
    /// The room lasts however many nodes come and go, as long as the scene holds no more than that at one time.
    ///
    /// ```
    /// use bunraku_scene::Scene;
    ///
    /// let mut scene = Scene::new();
    /// scene.reserve(10_000)?; // While the level loads.
    /// # Ok::<(), bunraku_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Full`].
    #[doc(alias = "with_capacity")]
    pub fn reserve(&mut self, additional: usize) -> Result<(), Error> {
        let wanted = self.len().saturating_add(additional);
        if wanted <= self.nodes.max_len() {
            return Ok(());
        }
        if wanted > MAX_NODES || !can_allocate(wanted.saturating_mul(MAX_BYTES_PER_NODE)) {
            return Err(Error::Full);
        }
        self.resize(wanted.max(self.grown_len()));
        Ok(())
    }

    /// Frees the memory of removed nodes, which is otherwise kept for new ones, and any room that was reserved.
    pub fn shrink_to_fit(&mut self) {
        self.settle_reads();
        self.compactor.close_all_holes(&mut self.nodes);
        self.resize(self.len());
    }

    /// Adds the working memory, which a clone needs as much of as the original.
    fn from_parts(nodes: Nodes, compactor: Compactor, level: Level) -> Self {
        let mut scene = Self { nodes, compactor, checkpoints: Checkpoints::default(), queue: Queue::default(), level };
        scene.resize(scene.nodes.max_len());
        scene
    }

    #[cold]
    pub(crate) fn grow(&mut self) -> Result<(), Error> {
        if self.len() == MAX_NODES {
            return Err(Error::Full);
        }
        self.resize(self.grown_len());
        Ok(())
    }

    /// A seventh more is the most that keeps a node within [`MAX_BYTES_PER_NODE`].
    fn grown_len(&self) -> usize {
        (self.len() + self.len() / 7 + 1).min(MAX_NODES)
    }

    fn resize(&mut self, max_len: usize) {
        let capacity = Compactor::capacity_for(max_len);
        self.nodes.resize(max_len, capacity);
        self.checkpoints = Checkpoints::new(capacity);
        self.queue = Queue::new(capacity);
    }

    #[inline]
    pub(crate) fn index_or_world(&self, node: Option<NodeId>) -> Result<usize, Error> {
        node.map_or(Ok(WORLD), |node| self.nodes.index(node))
    }

    #[inline]
    pub(crate) fn world_at(&self, index: usize) -> Mat4 {
        let is_stored = self.nodes.dirty.is_known_clean(index);
        // Choosing between references spares the usual case a copy through the stack.
        let world = if is_stored { &self.nodes.worlds[index] } else { &self.computed_world(index) };
        *world
    }

    #[cold]
    pub(crate) fn computed_world(&self, index: usize) -> Mat4 {
        self.checkpoints.world(self.level, &self.nodes, index)
    }

    /// Stores the world matrices of a node and its ancestors, so that reading them is a look-up. While marking is
    /// deferred it does nothing, because their dirty flags stand for their other descendants too.
    pub(crate) fn refresh(&mut self, index: usize) {
        if !self.nodes.dirty.is_deferred() {
            self.queue.push_path(&mut self.nodes, index);
            self.nodes.dirty.note_cleaned(self.queue.indices());
            self.queue.compute(self.level, &mut self.nodes);
        }
    }

    /// Stores for good what reads have worked out. Merely forgetting it would make editing and reading in turn
    /// quadratic. Every edit calls this, and does so first if it may move or remove a node.
    #[inline(always)]
    pub(crate) fn settle_reads(&mut self) {
        if !self.checkpoints.is_empty() {
            self.store_checkpoints();
        }
    }

    #[cold]
    fn store_checkpoints(&mut self) {
        self.nodes.stop_deferring();
        while let Some(index) = self.checkpoints.pop() {
            self.refresh(index);
        }
    }
}

/// Asks for the memory in one piece and gives it back, since growing an array aborts where it is refused.
fn can_allocate(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let is_granted = trial.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(trial);
    is_granted
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |index| (self.nodes.id(index), (self.parent(self.nodes.id(index)), self.nodes.local(index)));
        f.debug_map().entries(self.nodes.indices().map(entry)).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Transform;
    use crate::glam::Quat;

    fn transform(seed: usize) -> Transform {
        let wave = |rate: f32| Vec3::from([1.0, 2.0, 3.0].map(|axis| (seed as f32 * rate * axis).sin()));
        Transform { translation: wave(0.3), rotation: Quat::from_scaled_axis(wave(0.7)), scale: 1.0 + wave(1.1) * 0.1 }
    }

    #[test]
    fn every_instruction_level_gives_the_scalar_result() {
        let parent = |node: usize| (!node.is_multiple_of(50)).then(|| node - 1 - node % 50 % 3 / 2);
        for level in bunraku_math::simd::levels() {
            let (mut scene, mut nodes) = (Scene { level, ..Scene::default() }, Vec::new());
            for node in 0..203 {
                nodes.push(scene.add(parent(node).map(|parent| nodes[parent]), Mat4::IDENTITY).unwrap());
            }
            let mut transforms: Vec<_> = (0..203).map(transform).collect();
            scene.set_locals(&nodes, &transforms).unwrap();

            let mut expected: Vec<Mat4> = Vec::new();
            for (node, transform) in transforms.iter().enumerate() {
                let mut local = transform.to_mat4();
                if node % 13 == 0 {
                    local *= local;
                    scene.set_local(nodes[node], local).unwrap();
                }
                expected.push(parent(node).map_or(local, |parent| expected[parent] * local));
            }
            let read: Vec<_> = scene.iter().map(|(_, world)| world).collect();
            scene.update();
            assert!(scene.changed().map(|(_, world)| world).eq(read.iter().copied()), "{level:?}");
            assert!(read.iter().zip(expected).all(|(read, expected)| read.abs_diff_eq(expected, 1e-4)), "{level:?}");

            transforms[77].scale.z = f32::INFINITY;
            assert_eq!(scene.set_locals(&nodes, &transforms), Err(Error::NotFinite), "{level:?}");
        }
    }
}
