//! Between Direct3D's conventions and ours. Its space is ours mirrored in z, so each way is the same step.

use bunraku_anim::Skeleton;
use bunraku_anim::glam::{Mat4, Quat, Vec3};

const MIRROR: Vec3 = Vec3::new(1.0, 1.0, -1.0);

pub(super) fn mirror_vector(vector: Vec3) -> Vec3 {
    vector * MIRROR
}

pub(super) fn mirror_matrix(matrix: Mat4) -> Mat4 {
    Mat4::from_scale(MIRROR) * matrix * Mat4::from_scale(MIRROR)
}

/// Which bones are mirror images at rest. Direct3D tells a triangle's front by its winding on the screen, whereas ours
/// turns round under a mirror, so such meshes are wound the other way.
pub(super) struct Mirrors(Vec<bool>);

impl Mirrors {
    pub(super) fn of(skeleton: &Skeleton) -> Self {
        let mut mirrors = vec![false; skeleton.bones().len()];
        for index in skeleton.parents_first() {
            let bone = &skeleton.bones()[index];
            mirrors[index] =
                (bone.rest.scale.signum().element_product() < 0.0) != bone.parent.is_some_and(|parent| mirrors[parent]);
        }
        Self(mirrors)
    }

    /// A skinned mesh is placed by its joints, of which `joint` is one, and not by its bone.
    pub(super) fn mesh(&self, bone: usize, joint: Option<(usize, Mat4)>) -> bool {
        joint.map_or(self.0[bone], |(bone, inverse_bind)| self.0[bone] != (inverse_bind.determinant() < 0.0))
    }
}

/// A key is stored w first, and conjugated. Mirroring negates x and y again.
pub(super) fn rotation_from_key([w, x, y, z]: [f32; 4]) -> Quat {
    Quat::from_xyzw(x, y, -z, w)
}

pub(super) fn rotation_to_key(rotation: Quat) -> [f32; 4] {
    [rotation.w, rotation.x, rotation.y, -rotation.z]
}

/// Direct3D shows a material's colour as it stands, so it is sRGB.
pub(super) fn color_to_linear(color: [f32; 4]) -> [f32; 4] {
    map_rgb(color, |value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
}

pub(super) fn color_from_linear(color: [f32; 4]) -> [f32; 4] {
    map_rgb(color, |value| if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 })
}

/// The curve runs in `f64`, so that white stays exactly white.
fn map_rgb(color: [f32; 4], curve: fn(f64) -> f64) -> [f32; 4] {
    let [red, green, blue, alpha] = color.map(|value| value.clamp(0.0, 1.0));
    let [red, green, blue] = [red, green, blue].map(|value| curve(value.into()) as f32);
    [red, green, blue, alpha]
}
