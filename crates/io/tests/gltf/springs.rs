use bunraku_io::anim::glam::{Vec3, vec3};
use bunraku_io::anim::{Collider, Pose, SpringBones, SpringSettings, Transform};
use bunraku_io::{Document, Error, ErrorKind, Format, WriteOptions};
use serde_json::{Value, json};

const LINK: f32 = 0.25;

/// A head, a strand of nodes 1 to 3 along x, and node 4, which branches off at node 1.
fn open(extensions: Value) -> Document {
    let nodes = json!([
        { "children": [1] },
        { "children": [2, 4] },
        { "children": [3], "translation": [LINK, 0, 0] },
        { "translation": [LINK, 0, 0] },
        { "translation": [0, 0, LINK] },
    ]);
    let json = json!({ "asset": { "version": "2.0" }, "nodes": nodes, "extensions": extensions });
    Document::from_bytes(json.to_string().as_bytes()).unwrap()
}

fn version_1(springs: Value) -> Result<SpringSettings, Error> {
    open(json!({ "VRMC_springBone": springs })).springs()
}

fn hair() -> Value {
    json!({
        "specVersion": "1.0",
        "colliders": [
            { "node": 0, "shape": { "sphere": { "offset": [0, 1, 2], "radius": 0.5 } } },
            { "node": 4, "shape": { "capsule": { "tail": [0, 3, 0], "radius": 0.25 } } },
        ],
        "colliderGroups": [{ "colliders": [0] }, { "colliders": [1] }],
        "springs": [
            {
                "name": "前髪", "center": 0, "colliderGroups": [1],
                "joints": [{ "node": 1, "hitRadius": 0.02, "gravityPower": 2, "gravityDir": [0, 0, 1] }, { "node": 3 }],
            },
            { "joints": [{ "node": 4 }] },
        ],
    })
}

#[test]
fn chains_and_colliders_are_read_with_the_defaults_and_survive_a_save() {
    let document = open(json!({ "VRMC_springBone": hair() }));
    let settings = document.springs().unwrap();
    let colliders =
        [Collider::sphere(0, vec3(0.0, 1.0, 2.0), 0.5), Collider::capsule(4, Vec3::ZERO, Vec3::Y * 3.0, 0.25)];
    assert_eq!(settings.colliders, colliders);
    let [chain] = &settings.chains[..] else { panic!("{settings:?}") };
    assert_eq!((chain.name.as_str(), chain.end, chain.center, &chain.colliders), ("前髪", 3, Some(0), &Some(vec![1])));
    let [(1, spring)] = chain.joints[..] else { panic!("{chain:?}") };
    assert_eq!((spring.stiffness, spring.drag, spring.gravity, spring.radius), (240.0, 60.0, Vec3::Z * 240.0, 0.02));

    let (bytes, _) = document.to_bytes(Format::Glb, &WriteOptions::default()).unwrap();
    assert_eq!(Document::from_bytes(&bytes).unwrap().springs().unwrap(), settings);
    assert_eq!(open(json!({})).springs().unwrap(), SpringSettings::default());
}

#[test]
fn a_joint_swings_as_the_specifications_integrator_does_at_60_hz() {
    for (stiffness, drag, gravity) in [(1.0, 0.4, 0.5), (0.3, 0.15, 0.0), (2.0, 1.0, 1.0)] {
        let joint = json!({ "node": 1, "stiffness": stiffness, "dragForce": drag, "gravityPower": gravity });
        let document = open(json!({ "VRMC_springBone": { "springs": [{ "joints": [joint, { "node": 2 }] }] } }));
        let skeleton = document.model().skeleton();
        let mut springs = SpringBones::new(skeleton, &document.springs().unwrap()).unwrap();
        let ([mut tail, mut previous], mut widest) = ([Vec3::X * LINK; 2], 0f32);
        for frame in 0..180 {
            let (head, mut pose) = (Vec3::Z * 0.2 * (1.0 - (frame as f32 / 10.0).cos()), Pose::new(skeleton));
            springs.update(&mut pose, Transform::from_translation(head), 1.0 / 60.0).unwrap();
            let swung = pose.model_transform(2).unwrap().translation;
            if frame > 0 {
                let next = tail + (tail - previous) * (1.0 - drag) + vec3(stiffness, -gravity, 0.0) / 60.0;
                (previous, tail) = (tail, head + (next - head).normalize() * LINK);
            }
            assert!(swung.distance(tail - head) < 0.05 * LINK, "{swung} for {} in frame {frame}", tail - head);
            widest = widest.max(swung.z.abs());
        }
        assert!(widest > 0.2 * LINK);
    }
}

#[test]
fn version_0_swings_every_bone_below_those_listed_once() {
    let secondary = json!({
        "colliderGroups": [{ "node": 0, "colliders": [{ "offset": { "x": 1, "y": 2, "z": 3 }, "radius": 0.1 }] }],
        "boneGroups": [{ "stiffiness": 2, "dragForce": 0.5, "center": -1, "bones": [1, 2], "colliderGroups": [0] }],
    });
    let document = open(json!({ "VRM": { "secondaryAnimation": secondary } }));
    let settings = document.springs().unwrap();
    assert_eq!(settings.colliders, [Collider::sphere(0, vec3(1.0, 2.0, -3.0), 0.1)]);
    let [strand, branch] = &settings.chains[..] else { panic!("{settings:?}") };
    assert_eq!(strand.joints.iter().map(|joint| joint.0).collect::<Vec<_>>(), [1, 2, 3]);
    assert_eq!((strand.joints[0].1.stiffness, strand.center, branch.end), (960.0, None, 4));
    assert!(strand.tip.distance(Vec3::X * 0.07) < 1e-6 && branch.tip.distance(Vec3::Z * 0.07) < 1e-6);
    assert!(SpringBones::new(document.model().skeleton(), &settings).is_ok());
}

#[test]
fn damage_is_refused_with_its_place_and_does_not_keep_the_file_from_opening() {
    for (pointer, value, message) in [
        ("/springs/0/joints/1/node", json!(9), ".springs[0].joints[1]: nodes[9] does not exist"),
        (
            "/springs/0/joints/1/node",
            json!(0),
            ".springs[0]: nodes[0] follows nodes[1] in the chain, but is not below it",
        ),
        ("/springs/0/joints/0/hitRadius", json!(-1), ".springs[0].joints[0]: `hitRadius` is negative"),
        ("/springs/0/joints/0/gravityPower", json!(3e38), ".springs[0]: the stiffness or the gravity is too large"),
        ("/springs/0/colliderGroups", json!([2]), ".springs[0]: colliderGroups[2] does not exist"),
        ("/colliderGroups/1/colliders", json!([2]), ".colliderGroups[1]: colliders[2] does not exist"),
        ("/colliders/1/shape", json!({}), ".colliders[1]: `shape` has neither a sphere nor a capsule"),
        ("/specVersion", json!("2.0"), ": this is version 2.0, and only 1 is read"),
        ("", json!([]), ": this is not an object"),
    ] {
        let mut springs = hair();
        *springs.pointer_mut(pointer).unwrap() = value;
        assert_eq!(version_1(springs).unwrap_err().to_string(), format!("extensions.VRMC_springBone{message}"));
    }
}

#[test]
fn groups_that_multiply_past_the_limit_are_refused() {
    let mut springs = hair();
    springs["colliderGroups"][1]["colliders"] = vec![0; 2000].into();
    springs["springs"][0]["colliderGroups"] = vec![1; 2000].into();
    assert_eq!(version_1(springs).unwrap_err().kind(), ErrorKind::TooLarge);
}
