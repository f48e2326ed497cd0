//! Random edits on a scene and on a plain model of one, which recomputes everything each time it is asked.

use std::collections::{BTreeMap, BTreeSet};

use bunraku_math::strategies::{rotations, vectors};
use bunraku_scene::glam::{DMat4, Mat4, Vec3};
use bunraku_scene::{Error, Keep, Local, NodeId, Scene, Transform};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Nodes are picked by a number, modulo how many there are.
#[derive(Clone, Debug)]
enum Edit {
    Add { parent: Option<usize>, local: Local },
    AddTree { parent: Option<usize>, size: usize, branching: usize, local: Transform },
    SetLocal(usize, Local),
    SetLocals { first: usize, count: usize, stride: usize, local: Transform },
    SetWorld(usize, Transform),
    Reparent(usize, Option<usize>, Keep),
    Remove(usize),
    RemoveAlone(usize, Keep),
    Read(usize),
    Update,
    Shrink,
    Reserve(usize),
}

/// The scale is near one, so that a product of hundreds stays in range.
fn transform() -> impl Strategy<Value = Transform> {
    (vectors(1.0), rotations(), vectors(1.0), prop::bool::weighted(0.1)).prop_map(
        |(translation, rotation, stretch, mirrored)| {
            let scale = (1.0 + stretch * 0.02) * if mirrored { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
            Transform { translation, rotation, scale }
        },
    )
}

fn edit() -> impl Strategy<Value = Edit> {
    let local = || {
        let sheared = (transform(), transform()).prop_map(|(a, b)| Local::Matrix(a.to_mat4() * b.to_mat4()));
        prop_oneof![transform().prop_map(Local::Transform), sheared]
    };
    let node = || 0..10_000usize;
    let parent = || prop::option::weighted(0.8, node());
    let keep = || prop_oneof![Just(Keep::Local), Just(Keep::World)];
    prop_oneof![
        2 => (parent(), local()).prop_map(|(parent, local)| Edit::Add { parent, local }),
        2 => (parent(), 1..70usize, 1..4usize, transform())
            .prop_map(|(parent, size, branching, local)| Edit::AddTree { parent, size, branching, local }),
        3 => (node(), local()).prop_map(|(node, local)| Edit::SetLocal(node, local)),
        3 => (node(), 0..90usize, prop_oneof![3 => Just(1), 1 => 0..9usize], transform())
            .prop_map(|(first, count, stride, local)| Edit::SetLocals { first, count, stride, local }),
        1 => (node(), transform()).prop_map(|(node, world)| Edit::SetWorld(node, world)),
        5 => (node(), parent(), keep()).prop_map(|(node, parent, keep)| Edit::Reparent(node, parent, keep)),
        1 => node().prop_map(Edit::Remove),
        1 => (node(), keep()).prop_map(|(node, keep)| Edit::RemoveAlone(node, keep)),
        2 => node().prop_map(Edit::Read),
        3 => Just(Edit::Update),
        1 => Just(Edit::Shrink),
        1 => (0..300usize).prop_map(Edit::Reserve),
    ]
}

#[derive(Default)]
struct Model {
    oldest_first: Vec<NodeId>,
    /// In the order in which the nodes got their parents.
    parents: Vec<(NodeId, Option<NodeId>)>,
    locals: BTreeMap<NodeId, Local>,
    removed: Vec<NodeId>,
    moved: BTreeSet<NodeId>,
    changed: BTreeSet<NodeId>,
}

impl Model {
    fn pick(&self, number: usize) -> NodeId {
        self.oldest_first[number % self.oldest_first.len()]
    }

    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        self.parents.iter().filter(|link| link.1 == parent).map(|link| link.0).collect()
    }

    fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.parents.iter().find(|link| link.0 == node).unwrap().1
    }

    fn subtree(&self, top: NodeId) -> Vec<NodeId> {
        [top].into_iter().chain(self.children(Some(top)).into_iter().flat_map(|child| self.subtree(child))).collect()
    }

    fn world(&self, node: Option<NodeId>) -> DMat4 {
        node.map_or(DMat4::IDENTITY, |node| self.world(self.parent(node)) * self.locals[&node].to_mat4().as_dmat4())
    }

    fn link(&mut self, node: NodeId, parent: Option<NodeId>) {
        self.parents.retain(|link| link.0 != node);
        self.parents.push((node, parent));
        self.moved.extend(self.subtree(node));
    }

    fn write(&mut self, node: NodeId, local: Local) {
        self.locals.insert(node, local);
        if !self.moved.contains(&node) {
            self.moved.extend(self.subtree(node));
        }
    }

    fn forget(&mut self, node: NodeId) {
        self.oldest_first.retain(|&other| other != node);
        self.parents.retain(|link| link.0 != node);
        self.moved.remove(&node);
        self.changed.remove(&node);
        self.removed.push(node);
    }
}

#[derive(Default)]
struct Pair {
    scene: Scene,
    model: Model,
}

impl Pair {
    fn add(&mut self, parent: Option<NodeId>, local: Local) -> NodeId {
        let node = self.scene.add(parent, local).unwrap();
        self.model.oldest_first.push(node);
        self.model.link(node, parent);
        self.model.write(node, local);
        node
    }

    /// Takes over the local that the scene worked out, which must put the node at `world`.
    fn adopt_local(&mut self, node: NodeId, world: DMat4) {
        self.model.write(node, self.scene.local(node).unwrap());
        assert_near(self.model.world(Some(node)).as_mat4(), world);
    }

    fn reparent(&mut self, node: NodeId, parent: Option<NodeId>, keep: Keep) {
        let (world, result) = (self.model.world(Some(node)), self.scene.reparent(node, parent, keep));
        let is_cycle = parent.is_some_and(|parent| self.model.subtree(node).contains(&parent));
        assert_eq!(result, if is_cycle { Err(Error::Cycle) } else { Ok(()) });
        if !is_cycle && parent != self.model.parent(node) {
            self.model.link(node, parent);
            if keep == Keep::World {
                self.adopt_local(node, world);
            }
        }
    }

    fn remove_alone(&mut self, node: NodeId, keep: Keep) {
        self.scene.remove_alone(node, keep).unwrap();
        for child in self.model.children(Some(node)) {
            let world = self.model.world(Some(child));
            self.model.link(child, self.model.parent(node));
            if keep == Keep::World {
                self.adopt_local(child, world);
            }
        }
        self.model.forget(node);
    }

    fn apply(&mut self, edit: Edit) {
        if self.scene.is_empty() {
            self.add(None, Transform::IDENTITY.into());
        }
        let Self { scene, model } = self;
        let varied =
            |local: Transform, by: usize| Transform { translation: local.translation + by as f32 / 64.0, ..local };
        match edit {
            Edit::Add { parent, local } => _ = self.add(parent.map(|parent| self.model.pick(parent)), local),
            Edit::AddTree { parent, size, branching, local } => {
                let mut tree = vec![parent.map(|parent| model.pick(parent))];
                for index in 0..size {
                    tree.push(Some(self.add(tree[index / branching], varied(local, index).into())));
                }
            }
            Edit::SetLocal(node, local) => {
                scene.set_local(model.pick(node), local).unwrap();
                model.write(model.pick(node), local);
            }
            Edit::SetLocals { first, count, stride, local } => {
                let (nodes, locals): (Vec<_>, Vec<_>) =
                    (0..count).map(|index| (model.pick(first + index * stride), varied(local, index))).unzip();
                scene.set_locals(&nodes, &locals).unwrap();
                nodes.into_iter().zip(locals).for_each(|(node, local)| model.write(node, local.into()));
            }
            Edit::SetWorld(node, world) => {
                scene.set_world(model.pick(node), world.to_mat4()).unwrap();
                self.adopt_local(self.model.pick(node), world.to_mat4().as_dmat4());
            }
            Edit::Reparent(node, parent, keep) => {
                self.reparent(self.model.pick(node), parent.map(|parent| self.model.pick(parent)), keep);
            }
            Edit::Remove(node) => {
                scene.remove(model.pick(node)).unwrap();
                model.subtree(model.pick(node)).into_iter().for_each(|node| model.forget(node));
            }
            Edit::RemoveAlone(node, keep) => self.remove_alone(self.model.pick(node), keep),
            Edit::Read(node) => {
                assert_near(scene.world(model.pick(node)).unwrap(), model.world(Some(model.pick(node))))
            }
            Edit::Update => {
                scene.update();
                model.changed = std::mem::take(&mut model.moved);
            }
            Edit::Shrink => scene.shrink_to_fit(),
            Edit::Reserve(additional) => scene.reserve(additional).unwrap(),
        }
    }

    /// Looks at a clone, since reading everything would change what the next edit meets.
    fn check(&self) {
        let (mut scene, model) = (self.scene.clone(), &self.model);
        let worlds: BTreeMap<_, _> = scene.iter().collect();
        assert_eq!(scene.iter().count(), model.oldest_first.len());
        assert_eq!(scene.len(), model.oldest_first.len());
        assert!(model.removed.iter().all(|&node| !scene.contains(node)));
        assert!(scene.roots().eq(model.children(None)));

        let mut expected = BTreeMap::from([(None, DMat4::IDENTITY)]);
        let parents: BTreeMap<_, _> = model.parents.iter().copied().collect();
        for node in scene.roots().flat_map(|root| [root].into_iter().chain(scene.descendants(root))) {
            assert_eq!((scene.parent(node), scene.local(node)), (parents[&node], Some(model.locals[&node])));
            let world = expected[&parents[&node]] * model.locals[&node].to_mat4().as_dmat4();
            assert_near(worlds[&node], world);
            assert!(expected.insert(Some(node), world).is_none());
        }
        assert_eq!(expected.len(), scene.len() + 1);

        let listed = |nodes: &BTreeSet<NodeId>| nodes.iter().map(|node| (*node, worlds[node])).collect::<Vec<_>>();
        assert_eq!(sorted(scene.changed()), listed(&model.changed));
        scene.update();
        assert_eq!(sorted(scene.changed()), listed(&model.moved));
        assert_eq!(scene.iter().collect::<BTreeMap<_, _>>(), worlds, "an update changed what reads had given");
    }
}

fn sorted(worlds: impl Iterator<Item = (NodeId, Mat4)>) -> Vec<(NodeId, Mat4)> {
    let mut worlds: Vec<_> = worlds.collect();
    worlds.sort_by_key(|&(node, _)| node);
    worlds
}

#[track_caller]
fn assert_near(actual: Mat4, expected: DMat4) {
    let size = expected.to_cols_array().iter().fold(1.0, |most, number| number.abs().max(most));
    assert!(actual.as_dmat4().abs_diff_eq(expected, 1e-4 * size), "{actual} is not {expected}");
}

#[test]
fn a_large_scene_stays_right_while_reparenting_scatters_its_trees() {
    let mut pair = Pair::default();
    let local = |seed: usize| Transform { scale: Vec3::ONE, ..crate::skewing(seed as f32 / 100.0) };
    for tree in 0..12 {
        pair.apply(Edit::AddTree { parent: None, size: 70, branching: 1 + tree % 3, local: local(tree) });
    }
    for frame in 0..40 {
        for number in (frame * 20..).take(20) {
            pair.apply(Edit::Reparent(number * 389, (number % 5 > 0).then_some(number * 97), Keep::Local));
        }
        pair.apply(Edit::RemoveAlone(frame * 53, Keep::Local));
        pair.apply(Edit::SetLocals { first: frame * 31, count: 600, stride: 1, local: local(frame) });
        pair.check();
        pair.apply(Edit::Update);
        pair.check();
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn after_any_edits_every_world_matrix_equals_a_fresh_recomputation(edits in prop::collection::vec(edit(), 1..100)) {
        let mut pair = Pair::default();
        for edit in edits {
            pair.apply(edit);
            pair.check();
        }
        for &node in &pair.model.oldest_first {
            prop_assert!(pair.scene.children(node).eq(pair.model.children(Some(node))));
        }
    }
}
