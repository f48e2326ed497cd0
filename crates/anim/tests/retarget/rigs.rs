//! One humanoid, built in many ways.

use bunraku_anim::glam::{Mat4, Quat, Vec3, vec3};
use bunraku_anim::{Bone, Interpolation, Key, KeyChain, Motion, Pose, Role, RotationChain, Skeleton, Transform};

/// The hips, spine, chest, neck and head; then a side's clavicle, upper arm, forearm, hand, thumb, thigh, shin, foot
/// and toe, with `?` for L or R, `!` for l or r, and `*` for Left or Right.
pub(crate) const NAMINGS: [&str; 10] = [
    "mixamorig:Hips,mixamorig:Spine,mixamorig:Spine1,mixamorig:Neck,mixamorig:Head,mixamorig:*Shoulder,mixamorig:*Arm,\
     mixamorig:*ForeArm,mixamorig:*Hand,mixamorig:*HandThumb1,mixamorig:*UpLeg,mixamorig:*Leg,mixamorig:*Foot,\
     mixamorig:*ToeBase",
    "Hips,Spine,Chest,Neck,Head,Shoulder[?],UpperArm[?],Forearm[?],Hand[?],Thumb[?],Thigh[?],Shin[?],Foot[?],Toe[?]",
    "spine,spine.001,spine.003,spine.004,spine.006,shoulder.?,upper_arm.?,forearm.?,hand.?,thumb.01.?,thigh.?,shin.?,\
     foot.?,toe.?",
    "pelvis,spine_01,spine_02,neck_01,head,clavicle_!,upperarm_!,lowerarm_!,hand_!,thumb_01_!,thigh_!,calf_!,foot_!,\
     ball_!",
    "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Neck,Bip01 Head,Bip01 ? Clavicle,Bip01 ? UpperArm,Bip01 ? Forearm,\
     Bip01 ? Hand,Bip01 ? Finger0,Bip01 ? Thigh,Bip01 ? Calf,Bip01 ? Foot,Bip01 ? Toe0",
    "Hips,LowerBack,Spine1,Neck,Head,*Shoulder,*Arm,*ForeArm,*Hand,?Thumb,*UpLeg,*Leg,*Foot,*ToeBase",
    "root,lowerback,thorax,lowerneck,head,!clavicle,!humerus,!radius,!wrist,!thumb,!femur,!tibia,!foot,!toes",
    "Hips,Chest,Chest2,Neck,Head,*Collar,*Shoulder,*Elbow,*Wrist,*Thumb,*Hip,*Knee,*Ankle,*Toe",
    "hip,abdomen,chest,neck,head,!Collar,!Shldr,!ForeArm,!Hand,!Thumb1,!Thigh,!Shin,!Foot,!Toe",
    "J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_Neck,J_Bip_C_Head,J_Bip_?_Shoulder,J_Bip_?_UpperArm,\
     J_Bip_?_LowerArm,J_Bip_?_Hand,J_Bip_?_Thumb1,J_Bip_?_UpperLeg,J_Bip_?_LowerLeg,J_Bip_?_Foot,J_Bip_?_ToeBase",
];

pub(crate) const HIPS: usize = 0;
pub(crate) const SPINE: usize = 1;
pub(crate) const CHEST: usize = 2;
pub(crate) const NECK: usize = 3;
pub(crate) const HEAD: usize = 4;
// On the left. Add `RIGHT` for the other side.
pub(crate) const CLAVICLE: usize = 5;
pub(crate) const UPPER_ARM: usize = 6;
pub(crate) const FOREARM: usize = 7;
pub(crate) const HAND: usize = 8;
pub(crate) const THIGH: usize = 10;
pub(crate) const SHIN: usize = 11;
pub(crate) const FOOT: usize = 12;
pub(crate) const TOE: usize = 13;
pub(crate) const RIGHT: usize = 9;
pub(crate) const COUNT: usize = 23;

/// Each bone's name, parent and joint in model space.
#[derive(Clone)]
pub(crate) struct Rig(pub(crate) Vec<(String, Option<usize>, Vec3)>);

impl Rig {
    /// In a T-pose, on the ground, facing +z.
    pub(crate) fn new(naming: usize) -> Self {
        #[rustfmt::skip]
        let joints = [
            (HIPS, [0.0, 1.0, 0.0]), (HIPS, [0.0, 1.1, -0.01]), (SPINE, [0.0, 1.3, 0.0]), (CHEST, [0.0, 1.5, 0.0]),
            (NECK, [0.0, 1.6, 0.02]), (CHEST, [0.05, 1.45, 0.0]), (CLAVICLE, [0.2, 1.45, 0.0]),
            (UPPER_ARM, [0.5, 1.45, 0.0]), (FOREARM, [0.75, 1.45, 0.0]), (HAND, [0.8, 1.45, 0.04]),
            (HIPS, [0.1, 0.9, 0.0]), (THIGH, [0.1, 0.5, 0.0]), (SHIN, [0.1, 0.1, 0.0]), (FOOT, [0.1, 0.02, 0.14]),
        ];
        let names: Vec<&str> = NAMINGS[naming].split(',').collect();
        let bone = |index: usize| {
            let right = index > TOE;
            let (left, [letter, small, word]) =
                if right { (index - RIGHT, ["R", "r", "Right"]) } else { (index, ["L", "l", "Left"]) };
            let (parent, [x, y, z]) = joints[left];
            let parent = (index != HIPS).then_some(if right && parent >= CLAVICLE { parent + RIGHT } else { parent });
            let name = names[left].replace('?', letter).replace('!', small).replace('*', word);
            (name, parent, vec3(if right { -x } else { x }, y, z))
        };
        Self((0..COUNT).map(bone).collect())
    }

    pub(crate) fn placed(mut self, place: impl Fn(Vec3) -> Vec3) -> Self {
        self.0.iter_mut().for_each(|bone| bone.2 = place(bone.2));
        self
    }

    /// Swings a left limb and its partner sideways; positive is up on each side.
    pub(crate) fn swung(mut self, first: usize, degrees: f32) -> Self {
        for (first, degrees) in [(first, degrees), (first + RIGHT, -degrees)] {
            let (pivot, turn) = (self.0[first].2, Quat::from_rotation_z(degrees.to_radians()));
            self.0[first..first + 4].iter_mut().for_each(|bone| bone.2 = pivot + turn * (bone.2 - pivot));
        }
        self
    }

    /// Puts a new bone between `child` and its parent. It comes last.
    pub(crate) fn with_above(mut self, child: usize, name: &str, joint: Vec3) -> Self {
        let index = self.0.len();
        let parent = self.0[child].1.replace(index);
        self.0.push((name.into(), parent, joint));
        self
    }

    /// Adds a left bone and then its partner, with `?` for L or R. Below a left bone, the partner's parent is `right`.
    pub(crate) fn with_pair(mut self, name: &str, [left, right]: [usize; 2], joint: Vec3) -> Self {
        self.0.push((name.replace('?', "L"), Some(left), joint));
        self.0.push((name.replace('?', "R"), Some(right), joint * vec3(-1.0, 1.0, 1.0)));
        self
    }

    /// Adds pairs that each hang from the one before.
    pub(crate) fn with_chains(mut self, mut parents: [usize; 2], links: &[(&str, Vec3)]) -> Self {
        for &(name, joint) in links {
            self = self.with_pair(name, parents, joint);
            parents = [self.0.len() - 2, self.0.len() - 1];
        }
        self
    }

    pub(crate) fn numbered(mut self) -> Self {
        self.0.iter_mut().enumerate().for_each(|(index, bone)| bone.0 = format!("Joint{}", index * 7 % 101));
        self
    }

    pub(crate) fn with_parent(mut self, left: usize, parent: usize) -> Self {
        (self.0[left].1, self.0[left + RIGHT].1) = (Some(parent), Some(parent));
        self
    }

    pub(crate) fn build(&self) -> Skeleton {
        self.build_with(|_| Mat4::IDENTITY)
    }

    /// Takes each bone's axes in model space.
    pub(crate) fn build_with(&self, axes: impl Fn(usize) -> Mat4) -> Skeleton {
        let world = |bone: usize| Mat4::from_translation(self.0[bone].2) * axes(bone);
        let bones = self.0.iter().enumerate().map(|(index, (name, parent, _))| {
            Bone::new(
                name,
                *parent,
                Transform::from_mat4(parent.map_or(Mat4::IDENTITY, world).inverse() * world(index)),
            )
        });
        Skeleton::new(bones).unwrap()
    }
}

/// Three numbers within ±1 that look random.
pub(crate) fn scatter(seed: usize) -> Vec3 {
    vec3(12.99, 78.23, 37.72).map(|rate| (rate * (seed + 1) as f32).sin())
}

pub(crate) fn scattered_axes(seed: usize) -> impl Fn(usize) -> Mat4 {
    move |bone| Mat4::from_quat(Quat::from_scaled_axis(2.0 * scatter(100 * seed + bone)))
}

pub(crate) fn keys(interpolation: Interpolation, keys: &[(f32, Vec3)]) -> KeyChain<Vec3> {
    KeyChain::from_keys(interpolation, keys.iter().map(|&(time, value)| Key::new(time, value))).unwrap()
}

pub(crate) fn set_degrees(motion: &mut Motion, bone: usize, degrees: KeyChain<Vec3>) {
    let RotationChain::Euler(chain) = &mut motion.bone_mut(bone).unwrap().rotation else { unreachable!() };
    chain.degrees = degrees;
}

/// One second in which every bone turns, and the hips rise by `lift` and go 2 along z.
pub(crate) fn dance(skeleton: &Skeleton, degrees: f32, lift: f32) -> Motion {
    let mut motion = Motion::empty("dance", skeleton, 1.0).unwrap();
    for bone in 0..COUNT {
        let values = [0, 1, 2].map(|key| (key as f32 / 2.0, degrees * scatter(3 * bone + key)));
        set_degrees(&mut motion, bone, keys(Interpolation::Spline, &values));
    }
    let start = skeleton.bones()[HIPS].rest.translation + Vec3::Y * lift;
    motion.bone_mut(HIPS).unwrap().translation =
        keys(Interpolation::Linear, &[(0.0, start), (1.0, start + Vec3::Z * 2.0)]);
    motion
}

pub(crate) fn joints(motion: &Motion, time: f32) -> Vec<Vec3> {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose.to_model_matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect()
}

pub(crate) fn times() -> impl Iterator<Item = f32> {
    (0..=37).map(|step| step as f32 / 37.0)
}

pub(crate) fn both(left: usize) -> [usize; 2] {
    [left, left + RIGHT]
}

pub(crate) fn with_roles(skeleton: &Skeleton, role: impl Fn(usize) -> Role) -> Skeleton {
    let mut bones = skeleton.bones().to_vec();
    bones.iter_mut().enumerate().for_each(|(index, bone)| bone.role = role(index));
    Skeleton::new(bones).unwrap()
}
