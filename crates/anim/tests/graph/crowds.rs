//! Doing less for characters that are far away or out of sight.

use bunraku_anim::glam::Mat4;
use bunraku_anim::*;
use proptest::prelude::*;
use serde_json::json;

use crate::figure::{HIPS, skeleton};
use crate::playing::{difference, seeded};
use crate::{after, assert_near, character, fired};

fn busy() -> GraphAnimator {
    let members = json!([{"at": 0, "clip": "walk"}, {"at": 1, "clip": "run"}]);
    let mut hero = character(json!({
        "parameters": {"speed": 0.4}, "root_motion": {}, "start": "move",
        "states": {"move": {"blend": "speed", "members": members}},
        "layers": [{"name": "arms", "mode": "additive", "start": "on", "states": {"on": {"clip": "right"}}}]
    }));
    hero.play_action("left", Fade::seconds(1.0), None).unwrap();
    hero
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_subset_is_the_whole_pose_with_the_other_bones_at_rest(
        last_bones in prop::collection::vec(HIPS..15, 0..5),
        seconds in 0.0..2.0,
    ) {
        let subset = BoneSubset::without_descendants(&skeleton(), &last_bones).unwrap();
        let (mut near, mut far) = (busy(), busy());
        far.set_bone_subset(Some(&subset)).unwrap();
        prop_assert_eq!(far.update(seconds).unwrap(), near.update(seconds).unwrap());
        prop_assert_eq!(fired(far.events()), fired(near.events()));

        let mut expected = near.pose().clone();
        for (index, bone) in skeleton().bones().iter().enumerate().filter(|(index, _)| !subset.contains(*index)) {
            expected.set_local(index, bone.rest).unwrap();
        }
        prop_assert!(difference(far.pose(), &expected) < 1e-5);
        for (bone, matrix) in far.model_matrices().iter().enumerate() {
            prop_assert!(matrix.abs_diff_eq(expected.model_matrix(bone).unwrap(), 1e-5));
        }
    }
}

#[test]
fn a_change_to_a_bone_that_is_left_out_is_dropped_from_the_pose_and_the_matrices() {
    let (subset, mut far) = (BoneSubset::without_descendants(&skeleton(), &[HIPS]).unwrap(), busy());
    far.set_bone_subset(Some(&subset)).unwrap();
    for (index, bone) in skeleton().bones().iter().enumerate().filter(|(index, _)| !subset.contains(*index)) {
        far.update_with(0.1, |pose, _| pose.set_local(index, bunraku_anim::Transform::from_scale([2.0; 3].into())))
            .unwrap();
        assert_eq!(far.pose().local(index), Some(bone.rest));
        assert!(far.model_matrices()[index].abs_diff_eq(far.pose().model_matrix(index).unwrap(), 1e-5));
    }
}

#[test]
fn each_stage_leaves_the_later_ones_alone() {
    let mut hero = busy();
    let (pose, matrices): (Pose, Vec<Mat4>) = (hero.pose().clone(), hero.model_matrices().to_vec());
    hero.advance(0.3).unwrap();
    assert_eq!(hero.pose(), &pose);
    assert_ne!(hero.update_pose(), &pose);
    assert_eq!(hero.model_matrices().to_vec(), matrices);
    assert_ne!(hero.update_matrices().to_vec(), matrices);
}

#[test]
fn a_year_in_one_step_goes_a_years_way() {
    const YEAR: f64 = 365.0 * 86_400.0;
    let mut hero = busy();
    after(&mut hero, 3.0);
    assert_near(hero.update(YEAR).unwrap().translation.z / YEAR as f32, 1.6, 0.02);
    assert_eq!(hero.events().take(5).count(), 5);
}
