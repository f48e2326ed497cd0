use super::*;

/// `BODY` is 1.7 high.
const TOLERANCE: f32 = 5e-4 * 1.7;

#[test]
fn a_compact_clip_is_several_times_smaller() {
    let motion = dance(&rig(&BODY, &["Smile"]));
    let [fast, compact] = in_both_storages(&motion);
    assert!(3 * compact.size_bytes() < fast.size_bytes(), "{} and {}", compact.size_bytes(), fast.size_bytes());
    assert!(position_error(&motion, &compact, 8, 60) <= TOLERANCE);
    assert!((pose_at(&compact, 1.0).channels()[0] - 0.25).abs() <= 1e-3);
}

#[test]
fn a_far_off_camera_does_not_loosen_the_tolerance() {
    let alone = dance(&rig(&BODY, &[]));
    let size = Clip::bake(&alone).unwrap().deviation(&alone, &BakeOptions::default()).unwrap().size;
    assert!((1.5..=1.7).contains(&size), "{size}");

    for (parent, moves, distance) in [("", false, 5e3), ("", true, 5e3), ("Hips", false, 30.0), ("", true, 8.0)] {
        let skeleton = rig(&[&BODY[..], &[("Camera", parent, [distance, 2.0, 0.0])]].concat(), &[]);
        let mut motion = dance(&skeleton);
        if moves {
            motion.bone_mut(8).unwrap().translation = sampled(2.0, |time| Vec3::new(distance, 2.0, time.sin()));
        }
        for clip in in_both_storages(&motion) {
            assert!(position_error(&motion, &clip, 8, 60) <= TOLERANCE);
            assert!(clip.deviation(&motion, &BakeOptions::default()).unwrap().size <= 1.7001);
        }
    }
}

#[test]
fn rounding_noise_takes_no_room() {
    let (clean, mut dice) = (dance(&rig(&BODY, &[])), Dice(1));
    let mut noisy = clean.clone();
    for bone in 3..8 {
        let (rest, noise): (_, Vec<Vec3>) =
            (clean.skeleton().bones()[bone].rest, (0..=60).map(|_| dice.vector()).collect());
        let chains = noisy.bone_mut(bone).unwrap();
        chains.translation = sampled(2.0, |time| rest.translation + 1e-7 * noise[(30.0 * time) as usize]);
        chains.scale = sampled(2.0, |time| rest.scale + 5e-7 * noise[(30.0 * time) as usize]);
    }
    for (clean, noisy) in in_both_storages(&clean).into_iter().zip(in_both_storages(&noisy)) {
        assert!(
            noisy.size_bytes() <= clean.size_bytes() * 21 / 20,
            "{} and {}",
            noisy.size_bytes(),
            clean.size_bytes()
        );
    }
}

#[test]
fn a_bone_that_spins_in_a_compact_clip_takes_the_short_way_between_frames() {
    let mut motion = dance(&rig(&BODY, &[]));
    let axis = Vec3::new(1.0, 2.0, 3.0).normalize();
    motion.bone_mut(0).unwrap().rotation =
        RotationChain::Quaternion(sampled(2.0, |time| Quat::from_axis_angle(axis, 7.0 * time)));
    let [_, compact] = in_both_storages(&motion);
    assert!(position_error(&motion, &compact, 8, 997) <= 3.0 * TOLERANCE);
}

#[test]
fn a_bone_that_stays_still_in_a_compact_clip_is_the_same_at_every_time() {
    let mut motion = dance(&rig(&BODY, &[]));
    motion.bone_mut(0).unwrap().rotation = RotationChain::Quaternion(sampled(2.0, |_| Quat::from_rotation_x(-1.3)));
    let [_, compact] = in_both_storages(&motion);
    let rotation = |step: u8| compact.sample_local(f32::from(step) / 49.0, 0).unwrap().rotation;
    assert!((0..98).all(|step| rotation(step) == rotation(0)));
}

#[test]
fn a_prop_that_is_scaled_away_in_a_compact_clip_vanishes() {
    let mut motion = dance(&rig(&BODY, &[]));
    let keys = [Key::new(0.0, Vec3::ONE), Key::new(0.71, Vec3::ZERO), Key::new(1.5, Vec3::ONE)];
    motion.bone_mut(3).unwrap().scale = KeyChain::from_keys(Interpolation::Step, keys).unwrap();
    let [_, compact] = in_both_storages(&motion);
    let scale = |time: f32| compact.sample_local(time, 3).unwrap().scale;
    assert!(scale(0.71).length() < 1e-5 && scale(1.49).length() < 1e-5);
    assert!(scale(0.71f32.next_down()).abs_diff_eq(Vec3::ONE, 2e-3) && scale(1.5).abs_diff_eq(Vec3::ONE, 2e-3));
}

#[test]
fn a_motion_that_does_not_suit_compact_storage_gets_the_fast_one() {
    let mut motion = dance(&rig(&BODY, &["Smile"]));
    *motion.channel_mut(0).unwrap() = sampled(2.0, |time| 3e37 * (1.0 + time));
    assert_eq!(Clip::bake_with(&motion, &BakeOptions::compact()).unwrap().storage(), Storage::Fast);
}

/// A tree of bones that each turn by up to `swing` radians, with ten keys at times of their own.
fn unrelated_keys(bones: usize, swing: f32) -> Motion {
    let mut dice = Dice(7);
    let bone = |index: usize| {
        Bone::new(
            format!("bone {index}"),
            index.checked_sub(1).map(|above| above / 4),
            Transform::from_translation(dice.vector()),
        )
    };
    let skeleton = Skeleton::new((0..bones).map(bone)).unwrap();
    let mut motion = Motion::empty("", &skeleton, 1.0).unwrap();
    for bone in 0..bones {
        let key = |tenth: usize| {
            Key::new((tenth as f32 + 0.9 * dice.roll()) / 10.0, Quat::from_scaled_axis(swing * dice.vector()))
        };
        let chain = KeyChain::from_keys(Interpolation::Linear, (0..10).map(key)).unwrap();
        motion.bone_mut(bone).unwrap().rotation = RotationChain::Quaternion(chain);
    }
    motion
}

#[test]
fn keys_at_unrelated_times_are_followed_within_the_tolerance() {
    for swing in [0.003, 0.3] {
        let motion = unrelated_keys(100, swing);
        let clip = Clip::bake(&motion).unwrap();
        assert_eq!(clip.key_times().len(), 1000);
        let mut exact = Pose::new(motion.skeleton());
        for &time in clip.key_times() {
            motion.sample(time, &mut exact).unwrap();
            for (exact, baked) in exact.to_model_matrices().iter().zip(pose_at(&clip, time).to_model_matrices().iter())
            {
                assert!((0..3).all(|axis| exact.col(axis).distance(baked.col(axis)) <= 1.5e-3), "at {time}");
            }
        }
    }
}

#[test]
fn keys_at_unrelated_times_that_would_pass_the_limit_are_refused_by_name() {
    let mut options = BakeOptions::default();
    options.max_bytes = 1 << 20;
    let error = Clip::bake_with(&unrelated_keys(400, 0.3), &options).unwrap_err();
    assert_eq!(error.to_string(), "the clip's size in bytes would pass the limit of 1048576");
}

#[test]
fn retargeting_keys_at_unrelated_times_makes_about_as_many() {
    let motion = unrelated_keys(200, 0.3);
    let moved = BoneMap::by_name(motion.skeleton(), motion.skeleton()).retarget(&motion).unwrap();
    assert!(moved.key_count() <= 2 * motion.key_count(), "{}", moved.key_count());
    let [mut exact, mut found] = [(); 2].map(|()| Pose::new(motion.skeleton()));
    for time in (0..=50).map(|step| step as f32 / 50.0) {
        motion.sample(time, &mut exact).unwrap();
        moved.sample(time, &mut found).unwrap();
        assert!(exact.locals().zip(found.locals()).all(|(a, b)| a.to_mat4().abs_diff_eq(b.to_mat4(), 3e-4)));
    }
}

#[test]
fn sampling_either_storage_allocates_nothing() {
    for clip in in_both_storages(&dance(&rig(&BODY, &["Smile"]))) {
        let mut pose = Pose::new(clip.skeleton());
        assert_eq!(allocation_counter::measure(|| clip.sample(0.7, &mut pose).unwrap()).count_total, 0);
    }
}
