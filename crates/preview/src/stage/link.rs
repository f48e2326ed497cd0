use bunraku_anim::{Skeleton, Symmetry};
use bunraku_math::glam::{Mat4, Vec3};

const MIDDLE: [u8; 3] = [240, 180, 80];
const LEFT: [u8; 3] = [70, 140, 230];
const RIGHT: [u8; 3] = [230, 90, 70];

/// A bone as it is drawn: from its parent's joint to its own. One that stands alone is its own parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) parent: usize,
    pub(crate) child: usize,
    pub(super) color: [u8; 3],
}

impl Link {
    pub(crate) fn all(skeleton: &Skeleton) -> Vec<Self> {
        let mut colors = vec![MIDDLE; skeleton.bones().len()];
        for &(left, right) in Symmetry::new(skeleton).pairs() {
            (colors[left], colors[right]) = (LEFT, RIGHT);
        }
        let link = |child: usize| {
            let parent = match skeleton.bones()[child].parent {
                Some(parent) => parent,
                None if skeleton.children(child).len() == 0 => child,
                None => return None,
            };
            Some(Self { parent, child, color: colors[parent] })
        };
        (0..colors.len()).filter_map(link).collect()
    }

    pub(crate) fn ends(self, matrices: &[Mat4]) -> [Vec3; 2] {
        [self.parent, self.child].map(|bone| matrices[bone].w_axis.truncate())
    }
}
