//! The puppet's looks: an indigo jacket with a red sash, dark trousers, white socks and a topknot.

use std::f32::consts::FRAC_PI_2;

use bunraku_anim::{Error, Mesh, Pose, Skeleton, Skin};
use bunraku_math::glam::{Mat4, Vec3, vec3};

use super::loft::{Handover, Loft, Ring, Shape};
use super::rig::*;

#[rustfmt::skip]
mod rings {
    use super::Ring;

    // From the ground.
    pub(super) const JACKET: &[Ring] = &[
        [1.425, 0.0, 0.0, -0.005], [1.425, 0.07, 0.06, -0.005], [1.395, 0.195, 0.085, 0.0], [1.31, 0.165, 0.108, 0.006],
        [1.2, 0.148, 0.108, 0.008], [1.1, 0.128, 0.094, 0.003], [1.03, 0.126, 0.092, 0.0], [0.96, 0.165, 0.115, -0.002],
        [0.885, 0.186, 0.13, -0.002], [0.875, 0.17, 0.12, -0.002], [0.88, 0.0, 0.0, 0.0],
    ];
    pub(super) const SASH: &[Ring] = &[
        [1.09, 0.0, 0.0, 0.0], [1.09, 0.13, 0.095, 0.003], [1.085, 0.14, 0.106, 0.003], [1.04, 0.14, 0.106, 0.001],
        [1.0, 0.153, 0.113, 0.0], [0.995, 0.14, 0.1, 0.0], [0.995, 0.0, 0.0, 0.0],
    ];
    pub(super) const COLLAR: &[Ring] = &[
        [1.435, 0.0, 0.0, 0.0], [1.44, 0.048, 0.048, -0.002], [1.425, 0.068, 0.064, 0.0], [1.39, 0.07, 0.08, 0.018],
        [1.33, 0.02, 0.04, 0.078], [1.29, 0.0, 0.0, 0.108],
    ];
    pub(super) const THROAT: &[Ring] = &[
        [1.53, 0.0, 0.0, 0.0], [1.52, 0.04, 0.04, 0.0], [1.46, 0.036, 0.038, 0.0], [1.41, 0.042, 0.042, 0.0],
        [1.4, 0.0, 0.0, 0.0],
    ];
    // From the shoulder.
    pub(super) const SLEEVE: &[Ring] = &[
        [0.046, 0.0, 0.0, 0.0], [0.044, 0.03, 0.036, 0.0], [0.0, 0.058, 0.064, 0.0], [-0.1, 0.052, 0.058, 0.0],
        [-0.21, 0.048, 0.054, 0.0], [-0.27, 0.048, 0.054, 0.0], [-0.33, 0.05, 0.058, 0.0], [-0.42, 0.054, 0.068, -0.006],
        [-0.43, 0.046, 0.058, -0.006], [-0.42, 0.0, 0.0, 0.0],
    ];
    pub(super) const WRIST_AND_HAND: &[Ring] = &[
        [-0.38, 0.0, 0.0, 0.0], [-0.39, 0.032, 0.034, 0.0], [-0.48, 0.022, 0.026, 0.0], [-0.515, 0.019, 0.026, 0.0],
        [-0.56, 0.021, 0.044, 0.0], [-0.62, 0.015, 0.042, 0.0], [-0.665, 0.01, 0.028, 0.0], [-0.668, 0.0, 0.0, 0.0],
    ];
    // From the hip joint.
    pub(super) const TROUSER_LEG: &[Ring] = &[
        [0.08, 0.0, 0.0, 0.0], [0.07, 0.05, 0.06, 0.0], [0.0, 0.082, 0.092, 0.0], [-0.12, 0.086, 0.092, 0.002],
        [-0.26, 0.073, 0.078, 0.004], [-0.35, 0.061, 0.066, 0.004], [-0.41, 0.057, 0.062, 0.004],
        [-0.47, 0.056, 0.064, -0.002], [-0.56, 0.055, 0.063, -0.008], [-0.69, 0.041, 0.045, -0.002],
        [-0.7, 0.034, 0.038, 0.0], [-0.7, 0.0, 0.0, 0.0],
    ];
    pub(super) const ANKLE: &[Ring] = &[
        [-0.66, 0.0, 0.0, 0.0], [-0.67, 0.035, 0.038, 0.0], [-0.75, 0.031, 0.034, 0.0], [-0.81, 0.031, 0.038, 0.0],
        [-0.86, 0.035, 0.046, 0.0], [-0.87, 0.0, 0.0, 0.0],
    ];
    // From the ankle, lying down: y is forwards and z down.
    pub(super) const FOOT: &[Ring] = &[
        [0.195, 0.0, 0.0, 0.064], [0.194, 0.028, 0.017, 0.065], [0.16, 0.046, 0.024, 0.064], [0.12, 0.048, 0.028, 0.061],
        [0.07, 0.043, 0.04, 0.051], [0.01, 0.039, 0.052, 0.04], [-0.04, 0.037, 0.044, 0.046],
        [-0.06, 0.022, 0.026, 0.05], [-0.06, 0.0, 0.0, 0.05],
    ];
    // An ellipsoid of radius 1, once rounded off.
    pub(super) const BALL: &[Ring] = &[
        [1.0, 0.0, 0.0, 0.0], [0.99, 0.3, 0.3, 0.0], [0.74, 0.74, 0.74, 0.0], [0.27, 1.0, 1.0, 0.0],
        [-0.27, 1.0, 1.0, 0.0], [-0.74, 0.74, 0.74, 0.0], [-0.99, 0.3, 0.3, 0.0], [-1.0, 0.0, 0.0, 0.0],
    ];
}

const TRUNK: &[Handover] = &[(SPINE, 1.19, 0.07), (HIPS, 1.04, 0.07)];

pub(super) fn meshes(skeleton: &Skeleton) -> Result<Vec<Mesh>, Error> {
    let rest = Pose::new(skeleton).to_model_matrices();
    let skin = Skin::new(rest.iter().map(Mat4::inverse).enumerate())?;
    let shape = |frame, rings, bone, handovers| Shape { frame, rings, bone, handovers };
    let upright = |rings, bone, handovers| shape(Mat4::IDENTITY, rings, bone, handovers);
    // A centre from the bone's joint, radii, and a tilt forwards in radians.
    let ball = |bone: usize, center: Vec3, radii: Vec3, tilt: f32| {
        let frame = Mat4::from_translation(center) * Mat4::from_rotation_x(tilt) * Mat4::from_scale(radii);
        shape(rest[bone] * frame, rings::BALL, bone, &[])
    };
    let (arm, leg) = (rest[UPPER_ARM], rest[THIGH]);

    let jacket = Loft::default().with(&upright(rings::JACKET, CHEST, TRUNK)).with_pair(&shape(
        arm,
        rings::SLEEVE,
        UPPER_ARM,
        &[(FOREARM, -0.27, 0.06)],
    ));
    let red = Loft::default()
        .with(&upright(rings::SASH, CHEST, TRUNK))
        .with_pair(&ball(SPINE, vec3(0.036, 0.0, -0.112), vec3(0.045, 0.036, 0.022), 0.0))
        .with(&ball(HEAD, vec3(0.0, 0.028, 0.082), vec3(0.016, 0.006, 0.008), 0.0));
    let trousers =
        Loft::default().with_pair(&shape(leg, rings::TROUSER_LEG, HIPS, &[(THIGH, 0.0, 0.07), (SHIN, -0.41, 0.07)]));
    let white = Loft::default()
        .with(&upright(rings::COLLAR, CHEST, &[]))
        .with_pair(&shape(leg, rings::ANKLE, SHIN, &[(FOOT, -0.81, 0.035)]))
        .with_pair(&shape(rest[FOOT] * Mat4::from_rotation_x(FRAC_PI_2), rings::FOOT, TOE, &[(FOOT, 0.115, 0.02)]));
    let wood = Loft::default()
        .with(&upright(rings::THROAT, HEAD, &[(NECK, 1.49, 0.03)]))
        .with(&ball(HEAD, vec3(0.0, 0.078, 0.008), vec3(0.08, 0.104, 0.09), -0.15))
        .with(&ball(HEAD, vec3(0.0, 0.062, 0.094), vec3(0.009, 0.017, 0.011), -0.3))
        .with_pair(&ball(HEAD, vec3(0.079, 0.068, 0.004), vec3(0.009, 0.021, 0.013), 0.0))
        .with_pair(&shape(arm, rings::WRIST_AND_HAND, FOREARM, &[(HAND, -0.51, 0.025)]))
        .with_pair(&ball(HAND, vec3(-0.006, -0.055, 0.044), vec3(0.011, 0.036, 0.012), -0.6));
    let black = Loft::default()
        .with(&ball(HEAD, vec3(0.0, 0.122, -0.018), vec3(0.089, 0.07, 0.112), -0.62))
        .with(&ball(HEAD, vec3(0.0, 0.2, -0.06), vec3(0.028, 0.034, 0.034), -0.6))
        .with_pair(&ball(HEAD, vec3(0.032, 0.085, 0.085), vec3(0.009, 0.012, 0.008), 0.0));
    Ok(vec![
        jacket.into_mesh("Jacket", [58, 88, 160], &skin),
        red.into_mesh("Sash", [214, 66, 46], &skin),
        trousers.into_mesh("Trousers", [62, 64, 80], &skin),
        white.into_mesh("Linen", [246, 244, 238], &skin),
        wood.into_mesh("Wood", [244, 214, 178], &skin),
        black.into_mesh("Hair", [34, 32, 38], &skin),
    ])
}
