//! The rules that the crate keeps, on seeded random input.

mod ease;
mod euler;
mod kernels;
mod mirror;
mod transform;

use bunraku_math::glam::{DQuat, DVec3, Quat, Vec3};
use bunraku_math::{Euler, EulerOrder, Transform};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1684), failure_persistence: None, ..ProptestConfig::default() }
}

fn vectors(limit: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-limit..limit).prop_map(Vec3::from)
}

fn orders() -> impl Strategy<Value = EulerOrder> {
    prop::sample::select(&EulerOrder::ALL[..])
}

fn angles(limit: f32) -> impl Strategy<Value = Euler> {
    (vectors(limit), orders()).prop_map(|(degrees, order)| Euler::from_degrees(degrees, order))
}

fn rotations() -> impl Strategy<Value = Quat> {
    angles(360.0).prop_map(|angles| exact(angles).as_quat())
}

/// Scales are from 0.1 to 10 in size, of either sign.
fn transforms() -> impl Strategy<Value = Transform> {
    (vectors(10.0), rotations(), vectors(1.0), vectors(1.0)).prop_map(|(translation, rotation, powers, signs)| {
        Transform { translation, rotation, scale: powers.map(|power| 10_f32.powf(power)).copysign(signs) }
    })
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
