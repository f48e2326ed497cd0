use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Error, EulerChain, EulerOrder, Interpolation, KEY_TIME_TOLERANCE, Key, KeyChain, RotationChain};
use proptest::prelude::*;

use crate::random::{Dice, seeded, times_between_keys};

fn degrees_between(first: Quat, second: Quat) -> f32 {
    first.as_dquat().normalize().dot(second.as_dquat().normalize()).abs().min(1.0).acos().to_degrees() as f32 * 2.0
}

fn euler(keys: &[(f32, Vec3)]) -> EulerChain {
    let keys = keys.iter().map(|&(time, degrees)| Key::new(time, degrees));
    EulerChain::new(EulerOrder::Zxy, KeyChain::from_keys(Interpolation::Linear, keys).unwrap())
}

/// On the keys, just before them, and between them.
fn probes() -> impl Iterator<Item = f32> {
    let on_keys = (0..=8).map(|tick| tick as f32 / 8.0);
    times_between_keys(400).chain(on_keys.clone()).chain(on_keys.skip(1).map(f32::next_down))
}

#[test]
fn an_occupied_time_gives_the_existing_key() {
    let mut chain = KeyChain::default();
    assert_eq!(chain.set(1.0, 1.0), Ok(0));
    assert_eq!(chain.insert(Key::new(1.0 + 0.9 * KEY_TIME_TOLERANCE, 2.0)), Ok(0));
    assert_eq!(chain.key(0), Some(Key::new(1.0, 1.0)));
    assert_eq!(chain.set(1.0 - 0.9 * KEY_TIME_TOLERANCE, 3.0), Ok(0));
    assert_eq!(chain.set(1.0 + 1.5 * KEY_TIME_TOLERANCE, 4.0), Ok(1));
    assert_eq!(chain.remove(0), Ok(Key::new(1.0, 3.0)));
    assert_eq!(chain.remove(1), Err(Error::NoSuchKey(1)));
    assert!(chain.set(f32::NAN, 0.0).is_err() && chain.set(2.0, f32::INFINITY).is_err());
    assert_eq!((chain.len(), chain.find(f32::NAN), chain.find(f32::INFINITY)), (1, None, None));
}

#[test]
fn a_jump_holds_two_values_at_one_time() {
    let mut chain = KeyChain::from_keys(Interpolation::Linear, [Key::new(0.0, 0.0), Key::new(1.0, 9.0)]).unwrap();
    assert_eq!(chain.set_jump(1.0, 2.0, 5.0), Ok(2));
    assert_eq!(chain.set(1.0, 6.0), Ok(2));
    assert_eq!((chain.sample(0.5), chain.sample(1.0)), (Some(1.0), Some(6.0)));
}

#[test]
fn a_turn_of_720_degrees_survives_quaternions_and_back() {
    let spin = RotationChain::Euler(euler(&[(0.0, Vec3::ZERO), (1.0, Vec3::Y * 720.0)]));
    let quaternions = RotationChain::Quaternion(spin.to_quaternion(0.01).unwrap());
    let back = quaternions.to_euler(EulerOrder::Zxy, Quat::IDENTITY, Quat::IDENTITY, 0.01).unwrap();
    assert!(back.degrees.sample(1.0).unwrap().abs_diff_eq(Vec3::Y * 720.0, 1e-3));
    assert!(back.degrees.len() < 20);
}

#[test]
fn conversion_passes_through_gimbal_lock() {
    let turns = [0.0, 60.0, 90.0, 130.0f32].map(|degrees| Quat::from_rotation_x(degrees.to_radians()));
    let keys = turns.into_iter().enumerate().map(|(index, turn)| Key::new(index as f32, turn));
    let chain = RotationChain::Quaternion(KeyChain::from_keys(Interpolation::Linear, keys).unwrap());
    let euler = chain.to_euler(EulerOrder::Zxy, Quat::IDENTITY, Quat::IDENTITY, 0.01).unwrap();
    assert_eq!(euler.degrees.len(), 4);
    assert!(euler.degrees.sample(3.0).unwrap().abs_diff_eq(Vec3::X * 130.0, 1e-2));
}

#[test]
fn absurd_chains_and_tolerances_are_refused() {
    let whirl = RotationChain::Euler(euler(&[(0.0, Vec3::ZERO), (1.0, Vec3::splat(1e30))]));
    assert!(matches!(whirl.to_linear(0.1), Err(Error::TooLarge { .. })));
    let turn = RotationChain::Euler(euler(&[(0.0, Vec3::ZERO), (1.0, Vec3::splat(90.0))]));
    assert!([0.0, -1.0, f32::NAN].iter().all(|&tolerance| turn.to_linear(tolerance).is_err()));
    assert!(turn.to_linear(1e-30).unwrap().len() < 5000);
}

#[test]
fn unwrapping_mends_wrapped_and_flipped_angles() {
    let mut chain = euler(&[(0.0, Vec3::Y * 170.0), (1.0, Vec3::Y * -170.0), (2.0, Vec3::new(170.0, 30.0, 180.0))]);
    chain.unwrap_angles();
    let values: Vec<Vec3> = chain.degrees.keys().map(|key| key.value).collect();
    assert_eq!(values, [Vec3::Y * 170.0, Vec3::Y * 190.0, Vec3::new(10.0, 210.0, 0.0)]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_rotation_chain_is_followed_within_the_tolerance(seed: u64) {
        let mut dice = Dice(seed);
        let chain = dice.rotation_chain();
        let linear = chain.to_linear(0.1)?;
        let euler = chain.to_euler(dice.pick(&EulerOrder::ALL), dice.rotation(), dice.rotation(), 0.1)?;
        prop_assert_eq!(linear.interpolation(), Interpolation::Linear);
        prop_assert!(linear.keys().is_sorted_by(|a, b| a.time < b.time && a.value.dot(b.value) >= 0.0));
        for time in probes().filter(|_| !chain.is_empty()) {
            for found in [linear.sample(time), euler.sample(time)] {
                let error = degrees_between(found.unwrap(), chain.sample(time).unwrap());
                prop_assert!(error <= 0.1, "{error} at {time}");
            }
        }
    }

    #[test]
    fn linear_and_cubic_forms_keep_the_curve(seed: u64) {
        let mut dice = Dice(seed);
        let (vectors, turns) = (dice.chain(|dice| dice.vector(2.0)), dice.chain(Dice::rotation));
        let (linear, cubic, cubic_turns) = (vectors.to_linear(1e-3)?, vectors.to_cubic()?, turns.to_cubic()?);
        let strict = cubic.without_jumps();
        prop_assert!([&linear, &strict].iter().all(|chain| chain.keys().is_sorted_by(|a, b| a.time < b.time)));
        for time in probes() {
            if let Some(exact) = vectors.sample(time) {
                prop_assert!(linear.sample(time).unwrap().distance(exact) <= 1e-3);
                prop_assert!(cubic.sample(time).unwrap().distance(exact) <= 1e-5);
                prop_assert!(strict.sample(time).unwrap().distance(exact) <= 1e-5);
            }
            if let Some(exact) = turns.sample(time) {
                prop_assert!(degrees_between(cubic_turns.sample(time).unwrap(), exact) <= 1e-3);
            }
        }
    }

    #[test]
    fn a_key_inserted_on_a_cubic_curve_leaves_it_alone(seed: u64, time in -0.2..1.2f32) {
        let chain = Dice(seed).chain(|dice| dice.vector(2.0)).to_cubic()?;
        let mut keyed = chain.clone();
        prop_assert_eq!(keyed.insert_on_curve(time).is_ok(), !chain.is_empty());
        for time in probes().filter(|_| !chain.is_empty()) {
            prop_assert!(keyed.sample(time).unwrap().distance(chain.sample(time).unwrap()) <= 1e-5);
        }
    }
}
