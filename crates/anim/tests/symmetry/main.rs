//! Pairing, finding the plane, mirroring, and symmetric copy.

mod copy;
mod mirroring;
mod pairing;
#[path = "../editing/random.rs"]
mod random;

use bunraku_anim::glam::{Mat4, Quat, Vec3};
use bunraku_anim::{Bone, Mirror, Pose, Skeleton, Transform};
use random::Dice;

/// `#` stands for the part, and `%` for a serial number.
const STYLES: [[&str; 2]; 14] = [
    ["#[L]", "#[R]"],
    ["#.L", "#.R"],
    ["#_l", "#_r"],
    ["#.L.001", "#.R.001"],
    ["L_#", "R_#"],
    ["rig:Left#", "rig:Right#"],
    ["Bip01 L #", "Bip01 R #"],
    ["b_Left#01_0%", "b_Right#01_0%"],
    ["左#", "右#"],
    ["L#", "R#"],
    ["l#", "r#"],
    ["#Left", "#Right"],
    ["#L", "#R"],
    ["LEFT_#", "RIGHT_#"],
];

/// A rig whose joints are symmetric about x = 0 in the space of bone 0, and whose bones' axes point anywhere.
struct Rig {
    skeleton: Skeleton,
    partners: Vec<usize>,
    /// In model space.
    reflection: Mat4,
}

impl Rig {
    fn random(dice: &mut Dice, style: [&str; 2]) -> Self {
        let scale = dice.pick(&[Vec3::splat(0.5), Vec3::new(1.0, 2.0, 0.5), Vec3::new(1.5, -1.0, 1.0)]);
        let rotation = [dice.rotation(), Quat::from_rotation_y(90f32.to_radians()), Quat::IDENTITY][dice.below(3)];
        let top = Transform { translation: dice.vector(3.0), rotation, scale };
        let (mut bones, mut partners) = (vec![Bone::new("Armature", None, top)], vec![0]);
        let mut spaces = vec![Mat4::IDENTITY];
        let mut add = |dice: &mut Dice, name: String, parent: usize, position: Vec3, partner: isize| {
            let scale = dice.pick(&[Vec3::ONE, Vec3::ONE, Vec3::NEG_ONE, Vec3::new(-1.0, 1.0, 1.0), Vec3::splat(1.25)]);
            let translation = spaces[parent].inverse().transform_point3(position);
            let rest = Transform { translation, rotation: dice.rotation(), scale };
            spaces.push(spaces[parent] * rest.to_mat4());
            partners.push(bones.len().wrapping_add_signed(partner));
            bones.push(Bone::new(name.replace('%', &bones.len().to_string()), Some(parent), rest));
            bones.len() - 1
        };
        let mut middle = 0;
        for (name, parts) in [("Bright", ["Thigh", "Leg", ""]), ("Leg", ["Arm", "Ring", ""])] {
            let position = dice.vector(1.0).with_x(0.0);
            middle = add(dice, name.to_owned(), middle, position, 0);
            let mut parents = [middle; 2];
            for part in parts {
                let left = dice.vector(1.0) + Vec3::X * 1.2;
                let name =
                    |side: usize| if part.is_empty() { "End Site".into() } else { style[side].replace('#', part) };
                parents = [
                    add(dice, name(0), parents[0], left, 1),
                    add(dice, name(1), parents[1], Mirror::X.point(left), -1),
                ];
            }
        }
        let reflection = top.to_mat4() * Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)) * top.to_mat4().inverse();
        Self { skeleton: Skeleton::new(bones).unwrap(), partners, reflection }
    }

    /// Checks that each bone lies at the reflection of its partner, and that a skin on it would too.
    #[track_caller]
    fn assert_reflected(&self, mirrored: &[Mat4], original: &[Mat4], limit: f32) {
        let rest = Pose::new(&self.skeleton).to_model_matrices();
        for (bone, &partner) in self.partners.iter().enumerate() {
            let miss = mirrored[bone].w_axis.distance(self.reflection * original[partner].w_axis);
            assert!(miss <= limit, "bone {bone} is {miss} from the reflection of bone {partner}");
            let skin = self.reflection * original[partner] * rest[partner].inverse() * self.reflection;
            assert!(mirrored[bone].abs_diff_eq(skin * rest[bone], limit), "bone {bone} is turned wrongly");
        }
    }
}

/// A middle bone with `Arm[L]` and `Arm[R]`, whose axes are mirror images.
fn arms() -> Skeleton {
    let left = Transform { rotation: Quat::from_rotation_z(0.4), ..Transform::from_translation(Vec3::ONE) };
    let middle = Bone::new("Hips", None, Transform::IDENTITY);
    Skeleton::new([middle, Bone::new("Arm[L]", Some(0), left), Bone::new("Arm[R]", Some(0), Mirror::X.transform(left))])
        .unwrap()
}
