use bunraku_math::glam::{DVec3, EulerRot, Quat, Vec3};
use bunraku_math::strategies::{euler_angles, euler_orders, rotations, vectors};
use bunraku_math::{Error, Euler, EulerOrder, simd};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{degrees_between, exact, exact_degrees, seeded};

/// Returns what the scalar form gives, then what the slice form gives at each level.
fn nearest_in_every_form(previous: Euler, rotation: Quat) -> Vec<Euler> {
    let slice_form = |level| {
        let mut angles = [previous];
        bunraku_math::nearest_euler(level, &mut angles, &[rotation]);
        angles[0]
    };
    [previous.nearest(rotation)].into_iter().chain(simd::levels().into_iter().map(slice_form)).collect()
}

/// Angles at gimbal lock, or from 1e-7 to 1e-2 radians to either side of it.
fn near_lock() -> impl Strategy<Value = (DVec3, EulerOrder)> {
    let side = |sides: &'static [f64]| prop::sample::select(sides);
    (vectors(180.0), euler_orders(), side(&[-90.0, 90.0]), side(&[-1.0, 0.0, 1.0]), -7.0..-2.0_f64).prop_map(
        |(degrees, order, lock, side, power)| {
            let mut degrees = degrees.as_dvec3();
            degrees[order.axes()[1]] = lock + side * 10_f64.powf(power).to_degrees();
            (degrees, order)
        },
    )
}

fn anywhere_or_near_lock() -> impl Strategy<Value = (DVec3, EulerOrder)> {
    prop_oneof![euler_angles(360.0).prop_map(|angles| (angles.degrees.as_dvec3(), angles.order)), near_lock()]
}

/// Tries both triples of `degrees` with up to six turns either way on each axis.
fn brute_force_distance(previous: Euler, degrees: DVec3) -> f64 {
    let middle = previous.order.axes()[1];
    let mut other = degrees + 180.0;
    other[middle] = 180.0 - degrees[middle];
    let least_step = |step: f64| (-6..=6).map(|turns| (step + 360.0 * turns as f64).abs()).fold(f64::MAX, f64::min);
    let distance = |triple: DVec3| (triple - previous.degrees.as_dvec3()).map(least_step).length();
    distance(degrees).min(distance(other))
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn angles_apply_in_order_about_fixed_axes(angles in prop_oneof![euler_angles(360.0), euler_angles(1e6)]) {
        prop_assert!(angles.to_quat().abs_diff_eq(exact(angles).as_quat(), 1e-7));
    }

    #[test]
    fn the_round_trip_holds_everywhere((degrees, order) in anywhere_or_near_lock()) {
        let rotation = exact_degrees(degrees, order).as_quat();
        let found = Euler::from_quat(rotation, order);
        prop_assert!(degrees_between(found.to_quat().as_dquat(), rotation) < 1e-4);
        prop_assert!(found.degrees.abs().max_element() <= 180.0 && found.degrees[order.axes()[1]].abs() <= 90.0);
    }

    #[test]
    fn nearest_angles_give_the_rotation((degrees, order) in anywhere_or_near_lock(), previous in vectors(180.0)) {
        let rotation = exact_degrees(degrees, order).as_quat();
        for found in nearest_in_every_form(Euler::from_degrees(previous, order), rotation) {
            prop_assert!(degrees_between(exact(found), rotation) < 1e-4, "{found:?}");
        }
    }

    #[test]
    fn nearest_is_never_farther_than_brute_force(previous in euler_angles(1500.0), target in vectors(180.0)) {
        let rotation = exact_degrees(target.as_dvec3(), previous.order).as_quat();
        let principal = Euler::from_quat(rotation, previous.order).degrees.as_dvec3();
        let least = brute_force_distance(previous, principal);
        for found in nearest_in_every_form(previous, rotation) {
            prop_assert!(f64::from(found.degrees.distance(previous.degrees)) < least + 1e-3);
        }
    }

    #[test]
    fn at_the_lock_nearest_beats_every_point_of_the_line(
        previous in euler_angles(720.0),
        mut target in vectors(180.0),
        side in prop::sample::select(&[-1.0_f32, 1.0][..]),
    ) {
        let [first, middle, last] = previous.order.axes();
        target[middle] = 90.0 * side;
        // Multiplied in f32, the rotation lands a hair off the lock.
        let turn = |axis: usize| Quat::from_axis_angle(Vec3::AXES[axis], target[axis].to_radians());
        let rotation = turn(last) * turn(middle) * turn(first);
        let line = [1.0, -1.0].map(|sign| DVec3::AXES[first] + sign * DVec3::AXES[last]).into_iter().find(|&line| {
            degrees_between(exact_degrees(target.as_dvec3() + 45.0 * line, previous.order), rotation) < 1e-3
        });
        let point = |step: i32| target.as_dvec3() + line.unwrap() * f64::from(step * 5);
        let least = (0..72).map(|step| brute_force_distance(previous, point(step))).fold(f64::MAX, f64::min);
        for found in nearest_in_every_form(previous, rotation) {
            prop_assert!(f64::from(found.degrees.distance(previous.degrees)) < least + 1e-3);
            prop_assert!(degrees_between(exact(found), rotation) < 1e-4);
        }
    }

    #[test]
    fn angles_that_fit_come_back_as_they_are((degrees, order) in anywhere_or_near_lock(), turns in vectors(3.0)) {
        let previous = Euler::from_degrees(degrees.as_vec3() + 360.0 * turns.trunc(), order);
        for found in nearest_in_every_form(previous, previous.to_quat()) {
            prop_assert_eq!(found, previous);
        }
    }

    #[test]
    fn the_sign_and_length_of_a_quaternion_do_not_matter(
        previous in euler_angles(720.0),
        rotation in rotations(),
        power in -60..60,
    ) {
        prop_assert_eq!(Euler::from_quat(rotation, previous.order), Euler::from_quat(-rotation, previous.order));
        prop_assert_eq!(nearest_in_every_form(previous, rotation), nearest_in_every_form(previous, -rotation));
        for found in nearest_in_every_form(previous, rotation * 2_f32.powi(power)) {
            prop_assert!(found.degrees.abs_diff_eq(previous.nearest(rotation).degrees, 2e-4));
        }
    }

    #[test]
    fn finite_angles_stay_finite_whatever_the_quaternion(bits in any::<[u32; 7]>(), order in euler_orders()) {
        let numbers = bits.map(f32::from_bits);
        let previous = Euler::from_degrees(Vec3::from_slice(&numbers), order);
        prop_assume!(previous.is_finite());
        prop_assert!(previous.to_quat().is_normalized());
        for found in nearest_in_every_form(previous, Quat::from_slice(&numbers[3..])) {
            prop_assert!(found.is_finite());
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_slice_form_equals_the_scalar_form_at_every_level(pairs in vec((euler_angles(720.0), rotations()), 0..150)) {
        let (previous, rotations): (Vec<Euler>, Vec<Quat>) = pairs.iter().copied().unzip();
        for level in simd::levels() {
            let mut found = previous.clone();
            bunraku_math::nearest_euler(level, &mut found, &rotations);
            for (found, (previous, rotation)) in found.iter().zip(&pairs) {
                prop_assert_eq!(found.order, previous.order);
                prop_assert!(found.degrees.abs_diff_eq(previous.nearest(*rotation).degrees, 2e-4));
            }
        }
    }
}

#[test]
fn a_sweep_runs_through_two_turns_while_the_other_angles_stay_zero() {
    for (order, axis) in EulerOrder::ALL.into_iter().flat_map(|order| [0, 1, 2].map(|axis| (order, axis))) {
        for form in 0..=simd::levels().len() {
            let mut angles = Euler::from_degrees(Vec3::ZERO, order);
            for degrees in (0..=720).map(f64::from) {
                let expected = DVec3::AXES[axis] * degrees;
                angles = nearest_in_every_form(angles, exact_degrees(expected, order).as_quat())[form];
                assert!(angles.degrees.abs_diff_eq(expected.as_vec3(), 1e-4), "{angles:?} for {expected}");
                assert_eq!(angles.degrees * (1.0 - Vec3::AXES[axis]), Vec3::ZERO);
            }
        }
    }
}

#[test]
fn the_default_order_is_the_intrinsic_yxz_of_glam() {
    let found = Euler::from_radians(Vec3::new(0.1, 0.2, 0.3), EulerOrder::default()).to_quat();
    assert!(found.abs_diff_eq(Quat::from_euler(EulerRot::YXZ, 0.2, 0.1, 0.3), 1e-6));
}

#[test]
fn at_the_lock_the_principal_angles_begin_with_zero() {
    let angles = Euler::from_degrees(Vec3::new(90.0, 30.0, 0.0), EulerOrder::Zxy);
    assert!(Euler::from_quat(angles.to_quat(), angles.order).degrees.abs_diff_eq(angles.degrees, 1e-4));
}

#[test]
fn a_quaternion_that_is_no_rotation_changes_nothing() {
    let previous = Euler::from_degrees(Vec3::new(1.0, 2.0, 400.0), EulerOrder::Yzx);
    for rotation in [Quat::NAN, Quat::IDENTITY * 0.0, Quat::from_xyzw(f32::INFINITY, 0.0, 0.0, 1.0)] {
        assert!(nearest_in_every_form(previous, rotation).iter().all(|&found| found == previous));
        assert_eq!(Euler::from_quat(rotation, EulerOrder::Zxy), Euler::IDENTITY);
    }
}

#[test]
fn a_previous_angle_that_is_not_finite_counts_as_zero() {
    let previous = Euler::from_degrees(Vec3::new(f32::NAN, 360.0, f32::INFINITY), EulerOrder::Zxy);
    assert!(nearest_in_every_form(previous, Quat::IDENTITY).iter().all(|found| found.degrees == Vec3::Y * 360.0));
}

#[test]
fn slices_of_different_lengths_are_refused() {
    let mut angles = [Euler::IDENTITY; 2];
    let result = Euler::nearest_slice(&mut angles, &[Quat::from_rotation_x(1.0)]);
    assert_eq!(result, Err(Error::LengthMismatch { angles: 2, rotations: 1 }));
    assert_eq!(angles, [Euler::IDENTITY; 2]);
}
