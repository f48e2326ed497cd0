use bunraku_anim::{Bone, Skeleton, Transform};
use bunraku_math::glam::Vec3;

/// Returns a rig of any size. At 64 bones it is one humanoid, 12 deep, with fingers and twist bones; a smaller one
/// keeps the bones nearest the root, and a larger one hangs more humanoids from the root. Parents come first.
pub fn humanoid(bone_count: usize) -> Skeleton {
    let mut rig = Rig::default();
    while rig.bones.len() < bone_count {
        rig.add_humanoid();
    }
    let whole = Skeleton::new(rig.bones).expect("the rig is a tree");
    let mut kept: Vec<usize> = whole.parents_first().take(bone_count).collect();
    kept.sort_unstable();
    let renumber = |&bone: &usize| {
        let bone = &whole.bones()[bone];
        Bone::new(&bone.name, bone.parent.and_then(|parent| kept.binary_search(&parent).ok()), bone.rest)
    };
    Skeleton::new(kept.iter().map(renumber)).expect("the rig is a tree")
}

#[derive(Default)]
struct Rig {
    bones: Vec<Bone>,
}

impl Rig {
    fn add(&mut self, parent: Option<usize>, offset: Vec3) -> usize {
        self.bones.push(Bone::new(format!("bone{}", self.bones.len()), parent, Transform::from_translation(offset)));
        self.bones.len() - 1
    }

    fn chain(&mut self, parent: usize, count: usize, offset: Vec3) -> usize {
        (0..count).fold(parent, |parent, _| self.add(Some(parent), offset))
    }

    /// Two long bones, each with a twist bone, and the hand or foot.
    fn limb(&mut self, parent: usize, start: Vec3, segment: Vec3) -> usize {
        let upper = self.chain(parent, 1, start);
        self.chain(upper, 1, segment / 2.0);
        let lower = self.chain(upper, 1, segment);
        self.chain(lower, 1, segment / 2.0);
        self.chain(lower, 1, segment)
    }

    fn add_humanoid(&mut self) {
        let root = self.add((!self.bones.is_empty()).then_some(0), Vec3::ZERO);
        let hips = self.chain(root, 1, Vec3::Y);
        let chest = self.chain(hips, 3, Vec3::Y * 0.14);
        let head = self.chain(chest, 2, Vec3::Y * 0.1);
        for x in [-0.03, 0.0, 0.03] {
            self.chain(head, 1, Vec3::new(x, 0.05, 0.08));
        }
        for side in [Vec3::X, Vec3::NEG_X] {
            let collar = self.chain(chest, 1, side * 0.05);
            let hand = self.limb(collar, side * 0.13, side * 0.27);
            for finger in -2..=2 {
                self.chain(hand, 3, side * 0.04 + Vec3::Z * 0.008 * finger as f32);
            }
        }
        for side in [Vec3::X, Vec3::NEG_X] {
            let foot = self.limb(hips, side * 0.1, Vec3::NEG_Y * 0.45);
            self.chain(foot, 1, Vec3::new(0.0, -0.07, 0.13));
        }
    }
}

#[test]
fn the_standard_rig_has_64_bones_and_is_12_deep() {
    let rig = humanoid(64);
    assert_eq!(rig.bones().len(), 64);
    assert_eq!((0..64).map(|bone| rig.ancestors(bone).count() + 1).max(), Some(12));
}
