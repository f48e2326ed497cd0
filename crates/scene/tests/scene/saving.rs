//! A scene through serde.

use bunraku_math::strategies::transforms;
use bunraku_scene::glam::Vec3;
use bunraku_scene::{Keep, NodeId, Scene};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{chain, step};

const VERSION_1: &str = include_str!("version_1.json");

fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_loaded_scene_is_the_same_for_every_id_and_goes_on_alike(
        edits in prop::collection::vec((0..8, any::<[Index; 2]>(), transforms()), 0..60),
    ) {
        let mut scene = Scene::new();
        let mut ids = vec![scene.add(None, step(1.0)).unwrap()];
        for (kind, picks, local) in edits {
            let [node, other] = picks.map(|pick| *pick.get(&ids));
            match kind {
                0 => _ = scene.remove(node),
                1 | 2 => _ = scene.reparent(node, Some(other), Keep::Local),
                3 => ids.extend(scene.add(None, local.to_mat4())),
                _ => ids.extend(scene.add(Some(node).filter(|&node| scene.contains(node)), local)),
            }
        }

        let (mut loaded, loaded_ids) = (reloaded(&scene), reloaded(&ids));
        prop_assert_eq!(&loaded_ids, &ids);
        for _ in 0..ids.len() {
            prop_assert_eq!(loaded.add(None, step(1.0)), scene.add(None, step(1.0)));
        }
        prop_assert!(loaded.roots().eq(scene.roots()));
        for id in ids {
            prop_assert_eq!((loaded.local(id), loaded.world(id)), (scene.local(id), scene.world(id)));
            prop_assert!(loaded.children(id).eq(scene.children(id)));
        }
    }
}

#[test]
fn a_deep_chain_loads_and_all_its_nodes_count_as_changed() {
    let mut scene = Scene::new();
    let nodes = chain(&mut scene, 20_000);
    scene.update();
    let mut loaded = reloaded(&scene);
    loaded.update();
    assert_eq!((loaded.changed().count(), loaded.position(nodes[19_999])), (20_000, Some(Vec3::X * 20_000.0)));
}

#[test]
fn version_1_loads() {
    let mut scene: Scene = serde_json::from_str(VERSION_1).unwrap();
    let [pen, removed, next]: [NodeId; 3] = serde_json::from_str("[[0, 3], [3, 0], [3, 1]]").unwrap();
    assert_eq!(scene.position(pen), Some(Vec3::new(1.0, 10.0, 0.0)));
    assert_eq!(scene.add(None, step(1.0)), Ok(next));
    assert!(!scene.contains(removed) && scene.add(None, step(1.0)).unwrap().index() == 4);
}

#[test]
fn damage_is_an_error_that_names_it() {
    for (old, new, cause) in [
        (r#""version": 1"#, r#""version": 2, "layers": []"#, "of version 2"),
        (r#""parent": null"#, r#""parent": [0, 3]"#, "node 2v0: its parent is not"),
        (r#""parent": [2, 0]"#, r#""parent": [0, 3]"#, "node 0v3: its parent is not"),
        (r#""parent": [2, 0]"#, r#""parent": [3, 1]"#, "node 0v3: its parent is not"),
        ("[[3, 1]]", "[[2, 1]]", "there twice"),
        ("[[3, 1]]", "[[4000000000, 1]]", "missing"),
        ("[[3, 1]]", "[[3, 4000000000]]", "no node has had that id"),
        ("0, 5, 0, 1]", "0, 5, 0, 7]", "node 0v3"),
        ("scale", "size", "unknown field `size`"),
    ] {
        let error = serde_json::from_str::<Scene>(&VERSION_1.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let infinite = serde_json::from_str(&VERSION_1.replace("[2, 2, 2]", "[2, 2, 1e39]")).unwrap();
    assert!(serde_json::from_value::<Scene>(infinite).unwrap_err().to_string().contains("node 2v0"));
}
