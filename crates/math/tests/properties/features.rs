//! What the features `approx`, `proptest` and `serde` add.

use approx::{abs_diff_eq, relative_eq, ulps_eq};
use bunraku_math::glam::{Quat, Vec3};
use bunraku_math::strategies::{near_gimbal_lock, rotations, transforms};
use bunraku_math::{Euler, EulerOrder, Mirror, Transform};
use proptest::prelude::*;
use serde_json::json;

use crate::seeded;

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_transform_is_near_itself_turned_the_other_way_round_and_no_other(transform in transforms(), axis in 0..3_usize) {
        let negated = Transform { rotation: -transform.rotation, ..transform };
        prop_assert!(abs_diff_eq!(transform, negated) && relative_eq!(transform, negated) && ulps_eq!(transform, negated));
        let nudge = Vec3::AXES[axis] * 0.01;
        for other in [
            Transform { translation: transform.translation + nudge, ..transform },
            Transform { rotation: transform.rotation * Quat::from_scaled_axis(nudge), ..transform },
            Transform { scale: transform.scale + nudge, ..transform },
        ] {
            prop_assert!(abs_diff_eq!(transform, other, epsilon = 0.011) && !abs_diff_eq!(transform, other, epsilon = 0.001));
            prop_assert!(!relative_eq!(transform, other) && !ulps_eq!(transform, other));
        }
    }

    #[test]
    fn near_the_lock_the_outer_axes_line_up(angles in near_gimbal_lock()) {
        let [first, _, last] = angles.order.axes();
        prop_assert!((angles.to_quat() * Vec3::AXES[first])[last].abs() > 1.01_f32.to_radians().cos());
    }

    #[test]
    fn rotations_are_of_unit_length(rotation in rotations()) {
        prop_assert!((rotation.length() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn angles_differ_by_their_order_and_by_whole_turns() {
    let angles = |x, order| Euler::from_degrees(Vec3::new(x, 0.0, 0.0), order);
    assert!(relative_eq!(angles(1000.0, EulerOrder::Xyz), angles(1000.5, EulerOrder::Xyz), max_relative = 1e-3));
    assert!(!abs_diff_eq!(angles(10.0, EulerOrder::Xyz), angles(370.0, EulerOrder::Xyz), epsilon = 1.0));
    assert!(!abs_diff_eq!(angles(10.0, EulerOrder::Xyz), angles(10.0, EulerOrder::Zxy), epsilon = 1.0));
}

#[test]
fn the_saved_forms_stay_as_they_are() {
    let transform = Transform::from_translation(Vec3::new(1.0, 2.0, 3.0));
    let values = (transform, Euler::from_degrees(Vec3::X * 720.0, EulerOrder::Yzx), Mirror::Z);
    let saved = json!([
        {"translation": [1.0, 2.0, 3.0], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0]},
        {"degrees": [720.0, 0.0, 0.0], "order": "yzx"},
        "z",
    ]);
    assert_eq!(serde_json::to_value(values).unwrap(), saved);
    assert_eq!(serde_json::from_value::<(Transform, Euler, Mirror)>(saved).unwrap(), values);
}
