//! Real rigs as humanoids.

use bunraku_io::anim::glam::Vec3;
use bunraku_io::anim::{BoneMap, Humanoid, Model, Motion, Part, RetargetOptions, Role, Side, Symmetry};

use crate::harness::{folder, motion_at, pose_at};

fn open(kind: &str, name: &str) -> Option<Model> {
    Some(bunraku_io::open(folder(kind)?.join(name)).unwrap().into_model())
}

/// Returns where a part is each hundredth of a second, in lengths of the leg.
fn path(motion: &Motion, part: Part) -> Vec<Vec3> {
    let humanoid = Humanoid::new(motion.skeleton());
    let at =
        |time: f32, part| pose_at(motion, time).model_matrix(humanoid.bone(part).unwrap()).unwrap().w_axis.truncate();
    let [hip, knee, ankle] = [Part::Thigh, Part::Shin, Part::Foot].map(|part| at(0.0, part(Side::Left)));
    let leg = hip.distance(knee) + knee.distance(ankle);
    (2..(100.0 * motion.length()) as usize).map(|step| at(step as f32 / 100.0, part) / leg).collect()
}

#[test]
fn a_figure_with_unnamed_bones_is_found_by_its_shape_and_skin() {
    let Some(man) = open("gltf", "CesiumMan.glb") else { return };
    let humanoid = Humanoid::new(man.skeleton());
    let parts = [Part::Hips, Part::Chest, Part::Head, Part::Hand(Side::Left), Part::Toe(Side::Right)];
    assert_eq!(parts.map(|part| humanoid.bone(part).unwrap()), [2, 12, 20, 18, 6]);
    assert_eq!(man.skeleton().bones().iter().filter(|bone| bone.role == Role::Skinned).count(), 19);
    let symmetry = Symmetry::from_model(&man, &Default::default()).unwrap();
    assert_eq!(symmetry.pairs(), [(7, 3), (8, 4), (9, 5), (10, 6), (16, 13), (17, 14), (18, 15)]);
}

#[test]
fn a_creature_with_many_legs_is_no_humanoid() {
    let Some(creature) = open("gltf", "Alien_Scolitex.gltf") else { return };
    assert_eq!(Humanoid::new(creature.skeleton()).bone(Part::Thigh(Side::Left)), None);
}

#[test]
fn a_captured_walk_keeps_its_feet_planted_on_other_legs() {
    let (Some(capture), Some(man)) = (open("bvh", "cmu_12_01_walk.bvh"), open("gltf", "CesiumMan.glb")) else { return };
    let (walk, map) = (motion_at(&capture, 0), BoneMap::detect(capture.skeleton(), man.skeleton()).unwrap());
    let [loose, planted] = [false, true].map(|plant_feet| {
        let mut options = RetargetOptions::from_skins(&map, &capture, &man).unwrap();
        options.plant_feet = plant_feet;
        let (moved, mut worst) = (map.retarget_with(walk, &options).unwrap(), 0.0_f32);
        for part in Side::BOTH.into_iter().flat_map(|side| [Part::Foot(side), Part::Toe(side)]) {
            // Planted is under 0.2 legs a second, over four hundredths.
            let (from, to, mut start) = (path(walk, part), path(&moved, part), None);
            for step in 2..from.len() - 2 {
                let is_planted = from[step + 2].distance(from[step - 2]) < 0.2 * 0.04;
                start = if is_planted { start.or(Some(to[step])) } else { None };
                worst = worst.max(start.map_or(0.0, |start| start.distance(to[step])));
            }
        }
        worst
    });
    assert!(loose > 0.03 && planted < 0.01, "{loose} and {planted}");
}
