//! Long games in large scenes, where marking is deferred, the sweep meets parents from anywhere, and holes are being
//! closed. Locals are whole steps along x, so every position is known exactly.

use bunraku_scene::{Error, Keep, NodeId, Scene};

use crate::step;

#[derive(Clone, Copy)]
struct Node {
    id: NodeId,
    x: f32,
    is_edited: bool,
}

struct Game {
    scene: Scene,
    /// By [`NodeId::index`].
    nodes: Vec<Option<Node>>,
    random: u64,
}

impl Game {
    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as usize % limit
    }

    fn any_node(&mut self) -> NodeId {
        loop {
            let index = self.below(self.nodes.len());
            if let Some(node) = self.nodes[index] {
                return node.id;
            }
        }
    }

    fn node(&mut self, id: NodeId) -> &mut Node {
        self.nodes[id.index()].as_mut().unwrap()
    }

    /// Each node goes under one of the `reach` before it.
    fn add_tree(&mut self, size: usize, reach: usize) {
        let mut tree = Vec::new();
        for count in 0..size {
            let parent = (count > 0).then(|| tree[count - 1 - self.below(count.min(reach))]);
            let id = self.scene.add(parent, step(1.0)).unwrap();
            self.nodes.resize(self.nodes.len().max(id.index() + 1), None);
            self.nodes[id.index()] = Some(Node { id, x: 1.0, is_edited: true });
            tree.push(id);
        }
    }

    fn remove(&mut self, top: NodeId) {
        for id in self.scene.descendants(top).chain([top]) {
            self.nodes[id.index()] = None;
        }
        self.scene.remove(top).unwrap();
    }

    fn write(&mut self, id: NodeId) {
        let x = self.below(100) as f32;
        self.scene.set_local(id, step(x)).unwrap();
        *self.node(id) = Node { id, x, is_edited: true };
    }

    fn reparent(&mut self, id: NodeId, parent: NodeId) {
        let is_cycle = id == parent || self.scene.ancestors(parent).any(|ancestor| ancestor == id);
        self.node(id).is_edited |= !is_cycle && self.scene.parent(id) != Some(parent);
        let expected = if is_cycle { Err(Error::Cycle) } else { Ok(()) };
        assert_eq!(self.scene.reparent(id, Some(parent), Keep::Local), expected);
    }

    fn check_a_read(&mut self) {
        let id = self.any_node();
        let x: f32 = self.scene.ancestors(id).chain([id]).map(|id| self.nodes[id.index()].unwrap().x).sum();
        assert_eq!(self.scene.position(id).unwrap().x, x);
    }

    fn update_and_check(&mut self) {
        self.scene.update();
        let (mut positions, mut changed) = (vec![0.0; self.nodes.len()], vec![None; self.nodes.len()]);
        for id in self.scene.roots().flat_map(|root| [root].into_iter().chain(self.scene.descendants(root))) {
            let (node, parent) = (self.nodes[id.index()].as_mut().unwrap(), self.scene.parent(id));
            let x = parent.map_or(0.0, |parent| positions[parent.index()]) + node.x;
            assert_eq!(self.scene.position(id).unwrap().x, x);
            positions[id.index()] = x;
            if std::mem::take(&mut node.is_edited) || parent.is_some_and(|parent| changed[parent.index()].is_some()) {
                changed[id.index()] = Some((id, x));
            }
        }
        for (id, world) in self.scene.changed() {
            assert_eq!(changed[id.index()].take(), Some((id, world.w_axis.x)));
        }
        assert_eq!(changed.iter().flatten().next(), None, "a change was not listed");
    }
}

fn play(nodes: usize, tree_size: usize, reach: usize, frames: usize) {
    let mut game = Game { scene: Scene::new(), nodes: Vec::new(), random: nodes as u64 };
    for frame in 0..frames {
        while game.scene.len() < nodes {
            game.add_tree(tree_size, reach);
        }
        for _ in 0..nodes / [50, 2000, 500][frame % 3] {
            let (id, parent) = (game.any_node(), game.any_node());
            if game.scene.parent(id).is_some() {
                game.reparent(id, parent);
            }
        }
        let moving_per_thousand = [1000, 995, 0, 600, 990, 200, 1000, 10][frame % 8];
        for root in game.scene.roots().collect::<Vec<_>>() {
            if game.below(1000) < moving_per_thousand {
                game.write(root);
            }
        }
        for _ in 0..nodes / [20, 1000, 200, 1000, 1000][frame % 5] {
            let id = game.any_node();
            game.write(id);
            // A read down a long path ends the deferring, so some frames have none.
            if frame % 7 < 2 {
                game.check_a_read();
            }
        }
        while game.scene.len() > nodes - nodes / [100, 100, 30, 2][frame % 11 % 4] {
            let id = game.any_node();
            game.remove(id);
        }
        game.update_and_check();
    }
}

#[test]
fn many_small_trees_stay_right() {
    play(40_000, 10, 10, 16);
    play(4000, 10, 10, 120);
}

#[test]
fn deep_trees_stay_right() {
    play(4000, 20, 1, 120);
    play(5000, 400, 2, 60);
}

#[test]
fn trees_that_are_linked_from_the_leaves_up_stay_right() {
    let mut game = Game { scene: Scene::new(), nodes: Vec::new(), random: 1 };
    for _ in 0..6000 {
        game.add_tree(1, 1);
    }
    let ids: Vec<_> = game.scene.roots().collect();
    for pair in ids.chunks(20).flat_map(|tree| tree.windows(2)) {
        game.reparent(pair[0], pair[1]);
    }
    for stride in [1, 1, 2, 3, 50] {
        for tree in ids.chunks(20).step_by(stride) {
            game.write(tree[19]);
        }
        game.update_and_check();
    }
}
