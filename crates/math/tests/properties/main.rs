//! The rules that the crate keeps, on seeded random input.

mod ease;
mod euler;
mod features;
mod kernels;
mod mirror;
mod transform;

use bunraku_math::glam::{DQuat, DVec3, Quat};
use bunraku_math::{Euler, EulerOrder};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1684), failure_persistence: None, ..ProptestConfig::default() }
}

/// The definition of an order, in double precision.
fn exact_degrees(degrees: DVec3, order: EulerOrder) -> DQuat {
    let turn = |axis: usize| DQuat::from_axis_angle(DVec3::AXES[axis], degrees[axis].to_radians());
    let [first, middle, last] = order.axes().map(turn);
    last * middle * first
}

fn exact(angles: Euler) -> DQuat {
    exact_degrees(angles.degrees.as_dvec3(), angles.order)
}

fn degrees_between(one: DQuat, other: Quat) -> f64 {
    let turn = one.conjugate() * other.as_dquat();
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}
