use super::*;

fn knight() -> Skeleton {
    rig(&[&BODY[..], &[("Sword", "Hand", [0.1, 0.0, 0.0]), ("Cape", "Chest", [0.0, 0.0, -0.1])]].concat(), &["Smile"])
}

/// The same joints in another order, among other props.
fn rogue() -> Skeleton {
    let props = [("Knife", "Hand", [0.2, 0.0, 0.0]), ("Cape", "Chest", [0.0, 0.2, -0.3])];
    let parts: Vec<_> = props.into_iter().cycle().take(9).chain(BODY.into_iter().rev()).collect();
    rig(&parts, &["Blink", "Smile"])
}

#[test]
fn a_bound_clip_moves_the_bones_of_the_same_names_and_leaves_the_props() {
    let (knight, rogue) = (knight(), rogue());
    let mut motion = dance(&knight);
    motion.bone_mut(8).unwrap().scale = sampled(2.0, |time| Vec3::splat(1.0 + time));
    for clip in in_both_storages(&motion) {
        let bound = clip.with_root_motion(&RootMotion::new(&knight, 0).unwrap()).unwrap().bind(&rogue).unwrap();
        let saved = ClipSet::new(&rogue, [bound.clone()]).unwrap().to_bytes().unwrap();
        assert_eq!(bound.root_motion().unwrap().bone(), rogue.bone_named("Hips").unwrap());
        for bound in [&bound, &ClipSet::from_bytes(&saved).unwrap().clips()[0]] {
            for time in [0.0, 0.41, 1.3, 2.0] {
                let (ours, theirs) = (pose_at(&clip, time), pose_at(bound, time));
                for (index, bone) in rogue.bones().iter().enumerate() {
                    let joint = BODY.iter().position(|part| part.0 == bone.name);
                    let expected = joint.map_or(bone.rest, |joint| ours.local(joint).unwrap()).to_mat4();
                    assert!(theirs.local(index).unwrap().to_mat4().abs_diff_eq(expected, 1e-6), "{}", bone.name);
                    assert!(bound.sample_local(time, index).unwrap().to_mat4().abs_diff_eq(expected, 1e-5));
                }
                assert_eq!(theirs.channels(), [0.0, ours.channels()[0]]);
            }
        }
    }
}

#[test]
fn binding_does_not_copy_the_frames() {
    let (knight, rogue, mut dice) = (knight(), rogue(), Dice(3));
    let mut motion = Motion::empty("", &knight, 30.0).unwrap();
    for bone in 0..8 {
        let turns: Vec<Quat> = (0..=900).map(|_| Quat::from_scaled_axis(0.03 * dice.vector())).collect();
        motion.bone_mut(bone).unwrap().rotation =
            RotationChain::Quaternion(sampled(30.0, |time| turns[(30.0 * time).round() as usize]));
    }
    for clip in in_both_storages(&motion) {
        let mut bound = None;
        let kept = allocation_counter::measure(|| bound = clip.bind(&rogue).ok()).bytes_current as usize;
        assert!(bound.is_some() && kept < clip.size_bytes() / 3, "{kept} of {}", clip.size_bytes());
    }
}

#[test]
fn a_real_mismatch_names_the_first_bone_that_differs() {
    let motion = dance(&knight());
    let changed = |bone: usize, change: fn(&mut Bone)| {
        let mut bones = rig(&BODY, &[]).bones().to_vec();
        change(&mut bones[bone]);
        Skeleton::new(bones).unwrap()
    };
    for (other, expected) in [
        (changed(3, |bone| bone.name = "Wing".into()), r#""Arm" is missing"#),
        (changed(4, |bone| bone.parent = Some(1)), r#""Hand" has another parent"#),
        (changed(6, |bone| bone.rest.translation.y *= 1.2), r#""Shin" rests in another place"#),
        (changed(0, |bone| bone.rest.translation.y *= 1.2), r#""Hips" rests in another place"#),
        (changed(1, |bone| bone.rest.rotation = Quat::from_rotation_y(1.0)), r#""Chest" rests at another angle"#),
        (changed(0, |bone| bone.rest.scale *= 100.0), r#""Hips" rests at another scale"#),
        (rig(&[("Wheel", "", [0.0; 3])], &[]), r#""Hips" is missing"#),
    ] {
        let errors = in_both_storages(&motion).map(|clip| clip.bind(&other).unwrap_err());
        let of_motion = BoneMap::by_name(motion.skeleton(), &other).check_bind(&motion).unwrap_err();
        for error in errors.into_iter().chain([of_motion]) {
            assert_eq!(error.to_string(), format!("the skeletons differ: bone {expected}"));
        }
    }
}

#[test]
fn a_character_that_was_put_a_little_to_one_side_is_the_same_rig() {
    let mut bones = rig(&BODY, &[]).bones().to_vec();
    bones[0].rest.translation.z += 0.02;
    let moved = Skeleton::new(bones).unwrap();
    for clip in in_both_storages(&dance(&rig(&BODY, &[]))) {
        let [ours, theirs] = [&clip, &clip.bind(&moved).unwrap()].map(|clip| pose_at(clip, 0.7).to_model_matrices());
        assert!(ours[7].abs_diff_eq(theirs[7], 1e-5));
    }
}

#[test]
fn bones_without_names_bind_to_a_skeleton_that_matches() {
    let named = rig(&BODY, &[]);
    let nameless = Skeleton::new(named.bones().iter().map(|bone| Bone::new("", bone.parent, bone.rest))).unwrap();
    let clip = Clip::bake(&dance(&named)).unwrap();
    assert!(pose_at(&clip.bind(&nameless).unwrap(), 0.5).locals().eq(pose_at(&clip, 0.5).locals()));
}
