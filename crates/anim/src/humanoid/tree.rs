//! Walks over a skeleton.

use std::collections::VecDeque;

use crate::Skeleton;

/// Returns a bone and its ancestors.
pub(crate) fn lineage(skeleton: &Skeleton, bone: usize) -> impl Iterator<Item = usize> {
    std::iter::once(bone).chain(skeleton.ancestors(bone))
}

/// Returns the bones below `top`, nearest first.
pub(crate) fn descendants(skeleton: &Skeleton, top: usize) -> impl Iterator<Item = usize> {
    let mut waiting: VecDeque<usize> = skeleton.children(top).collect();
    std::iter::from_fn(move || {
        let bone = waiting.pop_front()?;
        waiting.extend(skeleton.children(bone));
        Some(bone)
    })
}

/// Returns the bones strictly between the two from the top down, or `None` unless `top` is above `bottom`.
pub(crate) fn between(skeleton: &Skeleton, top: usize, bottom: usize) -> Option<Vec<usize>> {
    let count = skeleton.ancestors(bottom).position(|bone| bone == top)?;
    let mut bones: Vec<usize> = skeleton.ancestors(bottom).take(count).collect();
    bones.reverse();
    Some(bones)
}

/// Returns whether `bone` is `top` or lies below it.
pub(crate) fn hangs_from(skeleton: &Skeleton, bone: usize, top: usize) -> bool {
    lineage(skeleton, bone).any(|other| other == top)
}

/// Returns the lowest bone that is, or is above, each of the two.
pub(super) fn common_ancestor(skeleton: &Skeleton, one: usize, other: usize) -> Option<usize> {
    let [one, other] = [one, other].map(|bone| lineage(skeleton, bone).collect::<Vec<_>>());
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).last().map(|(&bone, _)| bone)
}
