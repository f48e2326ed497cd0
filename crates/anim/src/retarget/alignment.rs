//! How the target must bend to stand as the source does for reference.

use bunraku_math::glam::{DQuat, Mat3, Quat, Vec3};

use super::BoneMap;
use super::facing::Fit;
use super::reference::{Footing, Reference};
use crate::humanoid::Hierarchy;

/// Returns, for each target bone, the turn in model space that makes it lie as its source does.
///
/// Limbs are aimed. The lines of a trunk or a foot mostly tell where a rigger put the joints, so they are aimed only
/// when a rig is caught in action.
pub(super) fn alignments(
    map: &BoneMap,
    source: &Reference,
    target: &Reference,
    hierarchy: &Hierarchy,
    fit: &Fit,
) -> Vec<Quat> {
    let skeleton = target.skeleton();
    let mut alignments = vec![Quat::IDENTITY; skeleton.bones().len()];
    if fit.same_shape {
        return alignments;
    }
    // A bone is either aimed, from its parent's alignment on, so that a line of the target lies along the source's; or
    // it is given a whole turn, which ignores its parent's.
    let mut aims = vec![None; alignments.len()];
    let mut turns = vec![None; alignments.len()];
    for (bone, tip) in limb_tips(target) {
        aims[bone] = target.line(Some(bone), Some(tip)).zip(source.line(map.source_of(bone), map.source_of(tip)));
    }

    let posed = [source, target].iter().any(|rig| rig.footing() == Footing::Posed);
    let yaw = target.left().zip(source.left()).map_or(Quat::IDENTITY, |(from, to)| arc(from, fit.turn * to));
    for (girdle, bone) in [target.body.chest, target.body.hips].into_iter().enumerate() {
        let frames = if posed { trunk_frame(target, girdle).zip(trunk_frame(source, girdle)) } else { None };
        let turn = frames.map_or(yaw, |(from, to)| fit.turn * to * from.conjugate());
        if let Some(bone) = bone {
            turns[bone] = Some(turn);
        }
    }
    for (side, foot) in [0, 1].into_iter().filter_map(|side| Some((side, target.body.legs[side][2]?))) {
        if posed {
            aims[foot] = foot_line(target, side).zip(foot_line(source, side));
        } else {
            let unlevel = fit.turn * source.foot_levelling(side).conjugate() * fit.turn.conjugate();
            turns[foot] = Some(unlevel * yaw * target.foot_levelling(side));
        }
    }

    for &bone in &hierarchy.order {
        let inherited = hierarchy.carriers[bone].map_or(Quat::IDENTITY, |carrier| alignments[carrier]);
        let aimed = aims[bone].map_or(inherited, |(from, to)| arc(inherited * from, fit.turn * to) * inherited);
        alignments[bone] = turns[bone].unwrap_or(aimed).normalize();
    }
    alignments
}

/// Returns each bone of the arms, fingers and legs, with the bone that it points at.
fn limb_tips(rig: &Reference) -> Vec<(usize, usize)> {
    let mut tips = Vec::new();
    for side in [0, 1] {
        let ([upper_arm, forearm, hand], [thigh, shin, foot, _]) = (rig.body.arms[side], rig.body.legs[side]);
        let middle_finger = rig.body.fingers[side][2][0];
        let pairs = [
            (upper_arm, forearm),
            (forearm, hand.or(middle_finger)),
            (hand, middle_finger),
            (thigh, shin),
            (shin, foot),
        ];
        tips.extend(pairs.into_iter().filter_map(|(bone, tip)| bone.zip(tip)));
        for finger in &rig.body.fingers[side] {
            tips.extend(finger.windows(2).filter_map(|joints| joints[0].zip(joints[1])));
        }
    }
    tips
}

/// Returns the rotation that takes x along the shoulders (0) or the hips (1), and y up the trunk.
fn trunk_frame(rig: &Reference, girdle: usize) -> Option<Quat> {
    let x = rig.girdles()[girdle]?.try_normalize()?;
    let y = rig.line(rig.body.hips, rig.body.head.or(rig.body.chest))?.reject_from_normalized(x).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))))
}

fn foot_line(rig: &Reference, side: usize) -> Option<Vec3> {
    let [_, _, foot, toe] = rig.body.legs[side];
    rig.line(foot, toe.or(rig.skeleton().children(foot?).next()))
}

/// Returns the shortest turn from one direction to another. In `f32`, glam takes under 0.04° for none.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    let directions = from.as_dvec3().try_normalize().zip(to.as_dvec3().try_normalize());
    directions.map_or(Quat::IDENTITY, |(from, to)| DQuat::from_rotation_arc(from, to).as_quat())
}
