use bunraku_math::Ease::{self, *};
use proptest::prelude::*;

use crate::seeded;

/// The in, out and in-out curves of each family, and the value of the first at one half.
const FAMILIES: [([Ease; 3], f32); 10] = [
    ([SineIn, SineOut, SineInOut], 0.292_893),
    ([QuadIn, QuadOut, QuadInOut], 0.25),
    ([CubicIn, CubicOut, CubicInOut], 0.125),
    ([QuartIn, QuartOut, QuartInOut], 0.0625),
    ([QuintIn, QuintOut, QuintInOut], 0.03125),
    ([ExpoIn, ExpoOut, ExpoInOut], 1.0 / 33.0),
    ([CircIn, CircOut, CircInOut], 0.133_975),
    ([BackIn, BackOut, BackInOut], -0.087_697),
    ([ElasticIn, ElasticOut, ElasticInOut], -0.5 / 33.0),
    ([BounceIn, BounceOut, BounceInOut], 0.234_375),
];

fn curves() -> impl Iterator<Item = Ease> {
    let others = [Linear, SmoothStep, SmootherStep, CubicBezier { x1: 0.25, y1: 0.1, x2: 0.25, y2: 1.0 }];
    FAMILIES.into_iter().flat_map(|family| family.0).chain(others)
}

#[test]
fn every_curve_is_exactly_zero_and_one_at_and_beyond_its_ends() {
    for ease in curves() {
        assert_eq!([f32::NAN, -1.0, 0.0, 1.0, f32::INFINITY].map(|t| ease.apply(t)), [0.0, 0.0, 0.0, 1.0, 1.0]);
    }
}

#[test]
fn no_curve_jumps() {
    for ease in curves() {
        for t in (0..=2000).map(|step| step as f32 / 2000.0) {
            assert!((ease.apply(t + 1e-7) - ease.apply(t - 1e-7)).abs() < 8e-4, "{ease:?} at {t}");
        }
    }
}

#[test]
fn each_family_has_its_known_values() {
    for ([ease_in, out, in_out], half) in FAMILIES {
        let found =
            [ease_in.apply(0.5), 1.0 - out.apply(0.5), 2.0 * in_out.apply(0.25), 2.0 - 2.0 * in_out.apply(0.75)];
        assert!(found.iter().all(|value| (value - half).abs() < 2e-6), "{ease_in:?} gives {found:?}");
    }
    assert_eq!([0.25, 0.75].map(|t| SmoothStep.apply(t)), [0.15625, 0.84375]);
    assert_eq!([0.25, 0.75].map(|t| SmootherStep.apply(t)), [106.0 / 1024.0, 918.0 / 1024.0]);
}

#[test]
fn a_bezier_that_is_not_finite_is_linear() {
    assert_eq!(CubicBezier { x1: 0.2, y1: f32::NAN, x2: 0.5, y2: 1.0 }.apply(0.3), 0.3);
}

#[test]
fn a_bezier_is_solved_where_it_stands_upright() {
    let ease = CubicBezier { x1: 1.0, y1: 0.0, x2: 0.0, y2: 1.0 };
    assert_eq!(ease.apply(0.5), 0.5);
    // The parameter is 1/2 + 1/64.
    assert!((ease.apply(0.5 + 4.0 / 262_144.0) - 0.523_43).abs() < 1e-5);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_bezier_passes_through_its_own_points([x1, x2, s] in prop::array::uniform3(0.02..0.98_f32), y1 in -2.0..2_f32, y2 in -2.0..2_f32) {
        let at = |first: f32, second: f32| 3.0 * (1.0 - s).powi(2) * s * first + 3.0 * (1.0 - s) * s * s * second + s.powi(3);
        let found = CubicBezier { x1, y1, x2, y2 }.apply(at(x1, x2));
        prop_assert!((found - at(y1, y2)).abs() < 2e-5);
    }
}
