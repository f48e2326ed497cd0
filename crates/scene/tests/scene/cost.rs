//! Memory, and sizes at which recursion would overflow the stack and quadratic work would take hours.

use allocation_counter::measure;
use bunraku_scene::glam::Vec3;
use bunraku_scene::{Error, Keep, Scene};

use crate::{chain, step};

const MILLION: usize = 1_000_000;

#[test]
fn a_chain_a_million_deep_is_read_updated_and_removed() {
    let mut scene = Scene::new();
    let nodes = chain(&mut scene, MILLION);
    for (depth, &node) in nodes.iter().enumerate().rev() {
        assert_eq!(scene.position(node).unwrap().x, depth as f32 + 1.0);
    }
    scene.update();
    scene.set_local(nodes[0], step(2.0)).unwrap();
    scene.update();
    assert_eq!(scene.position(nodes[MILLION - 1]).unwrap().x, MILLION as f32 + 1.0);
    assert_eq!((scene.changed().count(), scene.descendants(nodes[0]).count()), (MILLION, MILLION - 1));
    drop(scene.clone());
    scene.remove(nodes[0]).unwrap();
    assert!(scene.is_empty());
}

#[test]
fn editing_and_reading_in_turn_along_a_chain_is_not_quadratic() {
    let (mut scene, mut nodes) = (Scene::new(), Vec::new());
    for depth in 1..=MILLION / 4 {
        nodes.push(scene.add(nodes.last().copied(), step(1.0)).unwrap());
        assert_eq!(scene.position(nodes[depth - 1]).unwrap().x, depth as f32);
    }
    for (above, &node) in nodes.iter().enumerate() {
        scene.set_local(node, step(2.0)).unwrap();
        assert_eq!(scene.position(node).unwrap().x, 2.0 * above as f32 + 2.0);
    }
    for (above, &node) in nodes.iter().enumerate().rev() {
        scene.set_local(node, step(3.0)).unwrap();
        assert_eq!(scene.position(node).unwrap().x, 2.0 * above as f32 + 3.0);
    }
}

#[test]
fn joining_pieces_into_a_chain_from_either_end_is_not_quadratic() {
    for from_the_top in [true, false] {
        let mut scene = Scene::new();
        let pieces: Vec<_> = (0..MILLION / 4).map(|_| chain(&mut scene, 2)).collect();
        for pair in pieces.windows(2) {
            let (upper, lower) = if from_the_top { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
            scene.reparent(lower[0], Some(upper[1]), Keep::Local).unwrap();
        }
        scene.update();
        let last = &pieces[if from_the_top { pieces.len() - 1 } else { 0 }];
        assert_eq!(scene.position(last[1]).unwrap().x, scene.len() as f32);
    }
}

#[test]
fn a_node_takes_at_most_200_bytes_at_any_size_and_after_churn() {
    let mut trees = std::collections::VecDeque::with_capacity(1000);
    let (mut scene, mut bytes) = (Scene::new(), 0);
    for round in 0..4000 {
        let frame = measure(|| {
            if trees.len() == 1000 {
                scene.remove(trees.swap_remove_front(round * 7 % 1000).unwrap()).unwrap();
            }
            let tree = chain(&mut scene, 50);
            assert_eq!(scene.position(tree[49]), Some(Vec3::X * 50.0));
            trees.push_back(tree[0]);
            scene.update();
        });
        bytes += frame.bytes_current;
        assert!(bytes <= 200 * scene.len() as i64, "{bytes} bytes for {} nodes", scene.len());
    }
    bytes += measure(|| {
        trees.drain(100..).for_each(|root| scene.remove(root).unwrap());
        scene.shrink_to_fit();
    })
    .bytes_current;
    // Eight bytes stay for each id that there has been at one time, so that old ones are still refused.
    assert!(bytes <= 200 * 5000 + 8 * 50_000, "{bytes} bytes");
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut scene = Scene::new();
    let (arm, other) = (chain(&mut scene, 300), chain(&mut scene, 300));
    let (locals, mut bullets) = (vec![step(0.5); 300], chain(&mut scene, 10));
    let mut frame = |number: usize| {
        scene.set_locals(&arm, &locals).unwrap();
        scene.reparent(other[100], Some([arm[50], other[0]][number % 2]), Keep::World).unwrap();
        scene.remove_alone(bullets[number % 10], Keep::Local).unwrap();
        bullets[number % 10] = scene.add(Some(arm[299]), step(1.0)).unwrap();
        scene.look_at(other[0], scene.position(arm[299]).unwrap(), Vec3::Y).unwrap();
        scene.update();
        assert!(scene.changed().count() >= 600);
    };
    (0..500).for_each(&mut frame);
    assert_eq!(measure(|| (500..1500).for_each(&mut frame)).count_total, 0);
}

#[test]
fn a_deep_chain_stays_within_200_bytes_a_node_while_it_grows_and_is_read() {
    let mut scene = Scene::new();
    let root = chain(&mut scene, 1)[0];
    let (mut tip, mut bytes) = (root, 0);
    for _ in 0..200 {
        let frame = measure(|| {
            for _ in 0..100 {
                tip = scene.add(Some(tip), step(1.0)).unwrap();
            }
            scene.set_local(root, step(1.0)).unwrap();
            assert_eq!(scene.position(tip).unwrap().x, scene.len() as f32);
        });
        bytes += frame.bytes_current;
        assert!(bytes <= 200 * scene.len() as i64, "{bytes} bytes for {} nodes", scene.len());
    }
}

#[test]
fn reading_a_deep_chain_is_not_quadratic_in_a_frame_that_moves_many_other_trees() {
    let mut scene = Scene::new();
    let nodes = chain(&mut scene, MILLION / 4);
    let pairs: Vec<_> = (0..MILLION / 20).map(|_| chain(&mut scene, 2)).collect();
    scene.update();
    for pair in &pairs {
        scene.set_local(pair[0], step(2.0)).unwrap();
    }
    for (above, &node) in nodes.iter().enumerate().rev() {
        assert_eq!(scene.position(node).unwrap().x, above as f32 + 1.0);
    }
    for (above, &node) in nodes.iter().enumerate() {
        scene.set_world(node, step(2.0 * above as f32).to_mat4()).unwrap();
    }
    assert_eq!(scene.local(nodes[MILLION / 5]).unwrap().to_mat4(), step(2.0).to_mat4());
}

#[test]
fn within_reserved_room_nothing_allocates_from_the_first_frame_on_even_in_a_clone() {
    const NODES: usize = 5000;
    let mut original = Scene::new();
    original.reserve(NODES).unwrap();
    for mut scene in [original.clone(), original] {
        let mut nodes = Vec::with_capacity(NODES);
        let game = measure(|| {
            for frame in 0..300 {
                while nodes.len() < NODES {
                    let parent = nodes.last().copied().filter(|_| nodes.len() % [5, 5, 100][frame % 3] > 0);
                    nodes.push(scene.add(parent, step(1.0)).unwrap());
                }
                for number in frame * 50..frame * 50 + 50 {
                    let result =
                        scene.reparent(nodes[number * 389 % NODES], Some(nodes[number * 97 % NODES]), Keep::Local);
                    assert!(matches!(result, Ok(()) | Err(Error::Cycle)));
                }
                for &node in nodes.iter().step_by(1 + frame % 9) {
                    scene.set_local(node, step(2.0)).unwrap();
                }
                assert!(scene.position(nodes[frame]).is_some());
                scene.update();
                for number in 0..frame {
                    scene.remove_alone(nodes.swap_remove(number * 7 % nodes.len()), Keep::Local).unwrap();
                }
            }
        });
        assert_eq!(game.count_total, 0);
    }
}

#[test]
fn reserving_too_much_is_refused_and_loses_nothing() {
    let mut scene = Scene::new();
    let nodes = chain(&mut scene, 3);
    assert_eq!([1 << 30, usize::MAX].map(|additional| scene.reserve(additional)), [Err(Error::Full); 2]);
    assert_eq!(scene.position(nodes[2]), Some(Vec3::X * 3.0));
}
