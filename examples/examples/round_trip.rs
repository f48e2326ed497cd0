//! A game's own property test: whatever it sends over the network comes back near enough.
//!
//! It takes the features `proptest` and `approx`. In a game this goes in a test, as at the end of this file.

use approx::abs_diff_eq;
use bunraku_anim::Transform;
use bunraku_anim::glam::Quat;
use bunraku_anim::strategies::{poses, skeletons};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn pack(rotation: Quat) -> [i16; 4] {
    rotation.to_array().map(|number| (number * f32::from(i16::MAX)).round() as i16)
}

fn unpack(packed: [i16; 4]) -> Quat {
    Quat::from_array(packed.map(f32::from)).normalize()
}

fn main() {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() };
    proptest!(config, |(pose in skeletons(20).prop_flat_map(poses))| {
        for sent in pose.locals() {
            let received = Transform { rotation: unpack(pack(sent.rotation)), ..sent };
            prop_assert!(abs_diff_eq!(received, sent, epsilon = 1e-4), "{sent:?} came back as {received:?}");
        }
    });
    println!("Every pose came back.");
}

#[test]
fn poses_survive_the_network() {
    main();
}
