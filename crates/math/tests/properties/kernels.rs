//! Each shared kernel against its scalar form, at every level.

use bunraku_math::glam::{Mat4, Quat, Vec3};
use bunraku_math::simd::{self, AffineX8, Lanes, QuatX8, Vec3X8};
use bunraku_math::strategies::{euler_orders, rotations, transforms, vectors};
use bunraku_math::{Euler, Transform};
use fearless_simd::{Simd, dispatch};
use proptest::array::uniform8;
use proptest::prelude::*;

use crate::seeded;

fn pack<const N: usize>(values: [[f32; N]; 8]) -> [Lanes; N] {
    std::array::from_fn(|index| Lanes(values.map(|value| value[index])))
}

fn quats<S: Simd>(simd: S, values: [Quat; 8]) -> QuatX8<S> {
    QuatX8::load(simd, &pack(values.map(|value| value.to_array())))
}

fn vec3s<S: Simd>(simd: S, values: [Vec3; 8]) -> Vec3X8<S> {
    Vec3X8::load(simd, &pack(values.map(|value| value.to_array())))
}

#[track_caller]
fn assert_quats<S: Simd>(found: QuatX8<S>, expected: impl Fn(usize) -> Quat) {
    let mut lanes = [Lanes::default(); 4];
    found.store(&mut lanes);
    for lane in 0..8 {
        let found = Quat::from_array(lanes.map(|values| values.0[lane]));
        assert!(found.abs_diff_eq(expected(lane), 4e-7), "{found} is not {}", expected(lane));
    }
}

fn check_quats<S: Simd>(simd: S, one: [Quat; 8], other: [Quat; 8], weights: [f32; 8]) {
    let (a, b, weight) = (quats(simd, one), quats(simd, other), Lanes(weights).load(simd));
    assert_quats(a * b, |lane| one[lane] * other[lane]);
    assert_quats(a + b, |lane| one[lane] + other[lane]);
    assert_quats(a.conjugate(), |lane| one[lane].conjugate());
    assert_quats(a.mul_add(weight, b), |lane| one[lane] * weights[lane] + other[lane]);
    assert_quats((a * (weight + 0.5)).normalize(), |lane| one[lane].normalize());
    assert_quats(a * a.dot(b), |lane| one[lane] * one[lane].dot(other[lane]));
    assert_quats(a.nlerp(b, weight), |lane| one[lane].lerp(other[lane], weights[lane]));
    assert_quats(QuatX8::splat(simd, one[3]), |_| one[3]);
}

fn check_vectors<S: Simd>(simd: S, one: [Vec3; 8], other: [Vec3; 8], weights: [f32; 8]) {
    let (a, b, mut found) = (vec3s(simd, one), vec3s(simd, other), [Lanes::default(); 3]);
    (a + (b - a) * Lanes(weights).load(simd)).store(&mut found);
    let expected = |lane: usize| (one[lane] + (other[lane] - one[lane]) * weights[lane]).to_array();
    assert_eq!(found, pack(std::array::from_fn(expected)));
}

fn check_matrices<S: Simd>(simd: S, transforms: [Transform; 8]) {
    let mut found = [Mat4::NAN; 8];
    let translation = vec3s(simd, transforms.map(|transform| transform.translation));
    let rotation = quats(simd, transforms.map(|transform| transform.rotation));
    let scale = vec3s(simd, transforms.map(|transform| transform.scale));
    AffineX8::from_parts(translation, rotation, scale).store(simd, &mut found);
    for (matrix, transform) in found.iter().zip(transforms) {
        assert!(matrix.abs_diff_eq(transform.to_mat4(), 4e-6));
        assert!(simd::multiply_affine(simd, &found[0], matrix).abs_diff_eq(found[0] * *matrix, 4e-5));
    }
}

fn sines_and_cosines(degrees: [f32; 8]) -> Vec<[Lanes; 2]> {
    let at_level = |level| {
        let mut found = [Lanes::default(); 2];
        dispatch!(level, simd => {
            let (sin, cos) = simd::sin_cos(Lanes(degrees).load(simd));
            found[0].store(sin);
            found[1].store(cos);
        });
        found
    };
    simd::levels().into_iter().map(at_level).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn quaternion_kernels_equal_glam(one in uniform8(rotations()), other in uniform8(rotations()), weights in uniform8(0.0..1_f32)) {
        for level in simd::levels() {
            dispatch!(level, simd => check_quats(simd, one, other, weights));
        }
    }

    #[test]
    fn vector_kernels_equal_glam(one in uniform8(vectors(9.0)), other in uniform8(vectors(9.0)), weights in uniform8(0.0..1_f32)) {
        for level in simd::levels() {
            dispatch!(level, simd => check_vectors(simd, one, other, weights));
        }
    }

    #[test]
    fn matrix_kernels_equal_glam(transforms in uniform8(transforms())) {
        for level in simd::levels() {
            dispatch!(level, simd => check_matrices(simd, transforms));
        }
    }

    #[test]
    fn the_euler_kernel_equals_to_quat(degrees in uniform8(prop_oneof![vectors(360.0), vectors(1e6)]), order in euler_orders()) {
        let expected = |lane: usize| Euler::from_degrees(degrees[lane], order).to_quat();
        for level in simd::levels() {
            dispatch!(level, simd => assert_quats(QuatX8::from_euler(vec3s(simd, degrees), order), expected));
        }
    }

    #[test]
    fn sine_and_cosine_stay_accurate_over_many_turns(degrees in uniform8(prop_oneof![-400.0..400_f32, -1e7..1e7_f32])) {
        for [sin, cos] in sines_and_cosines(degrees) {
            for (lane, radians) in degrees.map(|angle| f64::from(angle).to_radians()).into_iter().enumerate() {
                prop_assert!((f64::from(sin.0[lane]) - radians.sin()).abs() < 2e-7);
                prop_assert!((f64::from(cos.0[lane]) - radians.cos()).abs() < 2e-7);
            }
        }
    }
}

#[test]
fn sine_and_cosine_are_exact_on_the_axes_and_finite_for_huge_angles() {
    for [sin, cos] in sines_and_cosines([0.0, 90.0, 180.0, -90.0, 36_270.0, 1e20, f32::MAX, f32::MIN]) {
        assert_eq!((&sin.0[..5], &cos.0[..5]), (&[0.0, 1.0, 0.0, -1.0, -1.0][..], &[1.0, 0.0, -1.0, 0.0, 0.0][..]));
        assert!(sin.0.iter().zip(cos.0).all(|(sin, cos)| (sin.hypot(cos) - 1.0).abs() < 1e-6));
    }
}
