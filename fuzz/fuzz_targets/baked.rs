#![no_main]

use bunraku_io::anim::{Animator, Bone, Clip, ClipSet, Fade, Pose, Skeleton, Transform};

/// The magic and the version. The length and the checksum follow.
const START: &[u8] = b"\x89bunraku\r\n\x1a\n\x01\0\0\0";

// The input is tried as it is, and as the body of a file whose header is right, which damage would never get past.
libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let _ = ClipSet::from_bytes(body);
    let bytes = [START, &(body.len() as u32).to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat();
    let Ok(set) = ClipSet::from_bytes(&bytes) else { return };
    let saved = set.to_bytes().expect("what was read can be written");
    let again = ClipSet::from_bytes(&saved).expect("what was written can be read");

    let prop = Bone::new("prop", None, Transform::IDENTITY);
    let bones = set.skeleton().bones().iter().cloned().chain([prop]);
    let other = Skeleton::with_channels(bones, set.skeleton().channels().to_vec()).expect("a root can be added");
    for (clip, again) in set.clips().iter().zip(again.clips()).take(4) {
        assert_eq!(sample(clip), sample(again));
        if let Ok(bound) = clip.bind(&other) {
            sample(&bound);
        }
        let mut animator = Animator::new(set.skeleton());
        if animator.play(clip, Fade::seconds(0.1)).is_ok() {
            let _ = animator.update(0.05);
        }
    }
});

/// Returns the bits of each rotation at some times.
fn sample(clip: &Clip) -> Vec<[u32; 4]> {
    let (mut pose, mut rotations) = (Pose::new(clip.skeleton()), Vec::new());
    for time in [-1.0, 0.37, 0.999, 1.0].map(|part| part * clip.length()) {
        clip.sample(time, &mut pose).expect("a clip can be sampled at any time");
        for (bone, local) in pose.locals().enumerate() {
            assert!(local.rotation.is_finite() && clip.sample_local(time, bone).is_some());
            rotations.push(local.rotation.to_array().map(f32::to_bits));
        }
    }
    rotations
}
