use super::*;

/// What `sample_set` made when version 1 was released.
const VERSION_1: &[u8] = include_bytes!("version_1.bunraku");
const HEADER_BYTES: usize = 24;

fn root_motion(skeleton: &Skeleton) -> RootMotion {
    let root_motion = RootMotion::new(skeleton, 0).unwrap().with_axes([false, true, true]).with_up(Axis::Z);
    root_motion.with_yaw(false).with_path(RootPath::Straight).with_refacing(true)
}

fn sample_motion() -> Motion {
    let mut motion = dance(&rig(&BODY, &["Smile"]));
    motion.set_name("踊り");
    motion.set_length(0.5).unwrap();
    motion.set_speed(-1.5).unwrap();
    motion.set_loop_mode(LoopMode::PingPong);
    motion.add_event(Event::point("step", 0.1)).unwrap();
    motion.add_event(Event::span("blow", 0.2, 0.4)).unwrap();
    motion
}

/// A fast clip, and a compact one that plays once and has root motion.
fn sample_set() -> ClipSet {
    let [fast, compact] = in_both_storages(&sample_motion());
    let compact = compact.with_loop_mode(LoopMode::Once).with_root_motion(&root_motion(fast.skeleton())).unwrap();
    ClipSet::new(compact.skeleton(), [fast, compact.clone()]).unwrap()
}

#[test]
fn a_file_keeps_all_that_playback_needs_as_one_of_version_1_does() {
    let motion = sample_motion();
    for bytes in [&sample_set().to_bytes().unwrap(), VERSION_1] {
        let set = ClipSet::from_bytes(bytes).unwrap();
        assert!(set.skeleton() == motion.skeleton() && set.skeleton().matches(motion.skeleton()));
        let [fast, compact] = set.clips() else { panic!("{set:?}") };
        assert_eq!((fast.storage(), fast.loop_mode(), fast.root_motion()), (Storage::Fast, LoopMode::PingPong, None));
        assert_eq!((compact.storage(), compact.loop_mode()), (Storage::Compact, LoopMode::Once));
        assert_eq!(compact.root_motion(), Some(root_motion(set.skeleton())));
        for clip in set.clips() {
            assert_eq!((clip.name(), clip.length(), clip.speed(), clip.events()), ("踊り", 0.5, -1.5, motion.events()));
            assert!(position_error(&motion, clip, 8, 15) <= 5e-4 * 1.7);
            assert!((pose_at(clip, 0.5).channels()[0] - 0.0625).abs() <= 1e-3);
        }
        assert_eq!(set.to_bytes().unwrap(), bytes);
        let without_clips = ClipSet::new(set.skeleton(), []).unwrap().to_bytes().unwrap();
        assert_eq!(without_clips.len() + fast.file_bytes() + compact.file_bytes(), bytes.len());
    }
}

#[test]
fn any_changed_byte_and_any_other_length_is_an_error() {
    for place in 0..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[place] ^= 1 << (place % 8);
        assert!(matches!(ClipSet::from_bytes(&bytes), Err(Error::BakedFile { .. })), "byte {place}");
        assert!(matches!(ClipSet::from_bytes(&VERSION_1[..place]), Err(Error::BakedFile { .. })), "{place} bytes");
    }
    assert!(ClipSet::from_bytes(&[VERSION_1, &[0]].concat()).is_err());
}

#[test]
fn errors_say_what_is_wrong() {
    let error = |bytes: &[u8]| ClipSet::from_bytes(bytes).unwrap_err().to_string();
    let mut later = VERSION_1.to_vec();
    later[12] = 2;
    assert_eq!(error(&later), "the file is of version 2, and only 1 can be read (at byte 16)");
    assert_eq!(error(b"glTF"), "this is not a baked file (at byte 0)");
    assert!(error(&VERSION_1[..100]).contains(&format!("it has 100 bytes, and should have {}", VERSION_1.len())));
}

#[test]
fn damage_under_a_right_checksum_is_an_error_or_a_clip_that_plays() {
    let (mut dice, mut refused) = (Dice(5), 0);
    for place in HEADER_BYTES..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[place] = (256.0 * dice.roll()) as u8;
        let checksum = crc32fast::hash(&bytes[HEADER_BYTES..]);
        bytes[20..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
        let Ok(set) = ClipSet::from_bytes(&bytes) else {
            refused += 1;
            continue;
        };
        for (clip, part) in set.clips().iter().flat_map(|clip| [0.0, 0.4, 1.0].map(|part| (clip, part))) {
            let pose = pose_at(clip, part * clip.length());
            assert!(pose.locals().all(|local| local.is_finite()), "byte {place}");
        }
    }
    assert!(refused > 100);
}

#[test]
fn a_set_holds_only_what_it_can_save() {
    let set = sample_set();
    assert_eq!(ClipSet::new(&rig(&BODY, &[]), set.clips().to_vec()).unwrap_err(), Error::OtherSkeleton);
    let mirrored = set.clips()[0].mirrored(&Symmetry::new(set.skeleton())).unwrap();
    assert!(matches!(ClipSet::new(set.skeleton(), [mirrored]).unwrap().to_bytes(), Err(Error::Invalid(_))));
    assert!(matches!(set.clip_named("Walk"), Err(Error::NoSuchName { .. })));
}
