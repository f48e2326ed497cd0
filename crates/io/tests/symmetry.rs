//! Mirroring the corpus's real rigs, whose bone axes are not mirror images and whose joints only nearly are.
#![cfg(all(feature = "gltf", feature = "bvh"))]

use std::io::Write;
use std::path::Path;

use bunraku_io::anim::glam::Vec3;
use bunraku_io::anim::{EulerOrder, Mirror, Model, Motion, Pose, Symmetry};

fn open(name: &str) -> Option<Model> {
    let Some(corpus) = std::env::var_os("BUNRAKU_CORPUS") else {
        // The test runner hides what `eprintln!` prints.
        let _ = writeln!(std::io::stderr(), "skipped mirroring {name}: BUNRAKU_CORPUS is not set");
        return None;
    };
    // Cargo runs tests in the package's folder; a relative path is meant from the workspace's.
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(corpus).join(name);
    Some(bunraku_io::open(path).unwrap().into_model())
}

fn positions(motion: &Motion, time: f32) -> Vec<Vec3> {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose.to_model_matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect()
}

/// No bone can be nearer to its partner's reflection than the unevenness of the bones above it adds up to.
fn assert_mirrors(motion: &Motion, symmetry: &Symmetry) {
    let skeleton = motion.skeleton();
    let rest = positions(&Motion::empty("", skeleton, 0.0).unwrap(), 0.0);
    let size = rest.iter().map(|position| position.distance(rest[0])).fold(0.0, f32::max);
    let partner = |bone: usize| symmetry.partner(bone).unwrap();
    let offset = |bone: usize| rest[bone] - skeleton.bones()[bone].parent.map_or(Vec3::ZERO, |parent| rest[parent]);
    let uneven = |bone: usize| Mirror::X.point(offset(bone)).distance(offset(partner(bone)));

    let mirrored = symmetry.mirror_motion(motion).unwrap();
    let twice = symmetry.mirror_motion(&mirrored).unwrap();
    for time in (0..37).map(|step| motion.length() * step as f32 / 36.3) {
        let [original, mirrored, twice] = [motion, &mirrored, &twice].map(|motion| positions(motion, time));
        for (bone, name) in skeleton.bones().iter().map(|bone| &bone.name).enumerate() {
            let limit = 1e-4 * size + uneven(bone) + skeleton.ancestors(bone).map(uneven).sum::<f32>();
            let miss = mirrored[bone].distance(Mirror::X.point(original[partner(bone)]));
            assert!(miss <= limit, "{}: {name} misses by {miss} at {time}", motion.name());
            assert!(twice[bone].distance(original[bone]) <= 1e-4 * size, "{}: {name} at {time}", motion.name());
        }
    }
}

#[test]
fn the_foxs_bones_lie_at_the_reflections_of_their_partners() {
    let Some(fox) = open("gltf/Fox.glb") else { return };
    let symmetry = Symmetry::new(fox.skeleton());
    assert_eq!(symmetry.pairs(), [(12, 9), (13, 10), (14, 11), (18, 22), (19, 23), (20, 24), (21, 25)]);
    assert_eq!((symmetry.normal(), symmetry.unpaired()), (Vec3::X, &[][..]));
    for (_, motion) in fox.motions() {
        assert_mirrors(motion, &symmetry);
        let mut euler = motion.clone();
        (0..fox.skeleton().bones().len()).for_each(|bone| euler.convert_to_euler(bone, EulerOrder::Zxy, 0.5).unwrap());
        assert_mirrors(&euler, &symmetry);
    }
}

#[test]
fn captures_pair_every_sided_bone_and_mirror() {
    for name in ["bvh/cmu_12_01_walk.bvh", "bvh/makehuman_benchmark.bvh", "bvh/fair_dab.bvh"] {
        let Some(model) = open(name) else { continue };
        let symmetry = Symmetry::new(model.skeleton());
        assert_eq!((symmetry.normal(), symmetry.unpaired()), (Vec3::X, &[][..]), "{name}");
        assert!(4 * symmetry.pairs().len() > model.skeleton().bones().len(), "{name}");
        model.motions().for_each(|(_, motion)| assert_mirrors(motion, &symmetry));
    }
}
