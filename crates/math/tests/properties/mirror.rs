use bunraku_math::Mirror;
use bunraku_math::glam::Mat4;
use bunraku_math::strategies::{euler_angles, transforms};
use proptest::prelude::*;

use crate::seeded;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_mirrored_transform_is_the_matrix_between_two_reflections(transform in transforms()) {
        for mirror in Mirror::ALL {
            let reflection = Mat4::from_scale(1.0 - 2.0 * mirror.normal());
            let expected = reflection * transform.to_mat4() * reflection;
            prop_assert!(mirror.transform(transform).to_mat4().abs_diff_eq(expected, 1e-6));
        }
    }

    #[test]
    fn mirrored_angles_give_the_mirrored_rotation(angles in euler_angles(1000.0)) {
        for mirror in Mirror::ALL {
            prop_assert!(mirror.euler(angles).to_quat().abs_diff_eq(mirror.rotation(angles.to_quat()), 1e-7));
        }
    }

    #[test]
    fn mirroring_twice_restores_the_value(transform in transforms(), angles in euler_angles(1000.0)) {
        for mirror in Mirror::ALL {
            prop_assert_eq!(mirror.transform(mirror.transform(transform)), transform);
            prop_assert_eq!(mirror.euler(mirror.euler(angles)), angles);
        }
    }
}
