//! From rows of numbers to key chains.

use std::cmp::Ordering;

use bunraku_anim::glam::{Quat, Vec3};
use bunraku_anim::{Euler, EulerChain, EulerOrder, Interpolation, Key, KeyChain, Motion, RotationChain, Skeleton};

use super::hierarchy::{Column, Joint};
use super::rows::Rows;
use crate::warning::Warnings;
use crate::{Error, PositionChannels};

pub(super) fn motion(
    skeleton: &Skeleton,
    joints: &[Joint],
    rows: &Rows,
    reading: PositionChannels,
    warnings: &mut Warnings,
) -> Result<Motion, Error> {
    let collapses = reading == PositionChannels::Auto && replacing_collapses(skeleton, joints, rows);
    if collapses {
        warnings.add("the position channels hold zeros that would collapse the skeleton, so they were added to OFFSET");
    }
    let adds = collapses || reading == PositionChannels::Add;

    let mut motion = Motion::empty("", skeleton, rows.length)?;
    for (index, (bone, joint)) in skeleton.bones().iter().zip(joints).enumerate() {
        let place = |error: bunraku_anim::Error| Error::from(error).at(format_args!("joint {:?}", bone.name));
        if !joint.position.is_empty() {
            let offset = bone.rest.translation;
            let base = if adds { offset } else { without_axes(offset, &joint.position) };
            let keys = chain(rows, |row| base + gather(&joint.position, row));
            motion.bone_mut(index)?.translation = keys.map_err(place)?;
        }
        if !joint.rotation.is_empty() {
            motion.bone_mut(index)?.rotation = rotation_chain(&joint.rotation, rows).map_err(place)?;
        }
        if !joint.scale.is_empty() {
            let base = without_axes(Vec3::ONE, &joint.scale);
            motion.bone_mut(index)?.scale = chain(rows, |row| base + gather(&joint.scale, row)).map_err(place)?;
        }
    }
    Ok(motion)
}

/// Returns the angles of the same rotation as `next` that lie nearest to `previous`.
pub(super) fn unwrapped(previous: Euler, next: Euler) -> Euler {
    let wound = next.degrees + ((previous.degrees - next.degrees) / 360.0).round() * 360.0;
    // Within a quarter turn the other triple is farther, and the file's own digits can be kept.
    if wound.distance(previous.degrees) < 90.0 {
        Euler { degrees: wound, ..next }
    } else {
        previous.nearest(next.to_quat())
    }
}

/// Returns `Less` if a joint's positions are more often zero than its offset, and `Greater` if it is the other way.
pub(super) fn compare_with_offset(offset: Vec3, positions: impl Iterator<Item = Vec3>) -> Ordering {
    // As parts of the offset's length. The two ranges do not meet, and a position in neither has no vote.
    const NEAR_OFFSET: f32 = 0.5;
    const NEAR_ZERO: f32 = 0.1;
    let length = offset.length();
    let vote = |position: Vec3| {
        let is_near_offset = position.distance(offset) < NEAR_OFFSET * length;
        let is_near_zero = position.length() < NEAR_ZERO * length;
        i64::from(is_near_offset) - i64::from(is_near_zero)
    };
    positions.map(vote).sum::<i64>().cmp(&0)
}

/// Returns whether most joints have zeros where their offsets should be. A root has no vote: wherever it stands, the
/// skeleton keeps its shape.
fn replacing_collapses(skeleton: &Skeleton, joints: &[Joint], rows: &Rows) -> bool {
    let mut votes = 0_i64;
    for (bone, joint) in skeleton.bones().iter().zip(joints) {
        if bone.parent.is_some() && !joint.position.is_empty() {
            let replaced = bone.rest.translation - without_axes(bone.rest.translation, &joint.position);
            let positions = rows.iter().map(|(_, row)| gather(&joint.position, row));
            votes += compare_with_offset(replaced, positions) as i64;
        }
    }
    votes < 0
}

fn rotation_chain(columns: &[Column], rows: &Rows) -> Result<RotationChain, bunraku_anim::Error> {
    let own_order = order_of(columns);
    let order = own_order.unwrap_or_default();
    let mut previous = None;
    let degrees = chain(rows, |row| {
        let angles = match own_order {
            Some(order) => Euler::from_degrees(gather(columns, row), order),
            None => Euler::from_quat(product(columns, row), order),
        };
        let angles = previous.map_or(angles, |previous| unwrapped(previous, angles));
        previous = Some(angles);
        angles.degrees
    })?;
    Ok(RotationChain::Euler(EulerChain::new(order, degrees)))
}

/// The channel listed last applies first. Returns `None` if an axis is repeated.
fn order_of(columns: &[Column]) -> Option<EulerOrder> {
    let applied = || columns.iter().rev().map(|column| column.axis);
    let fits = |order: &EulerOrder| {
        order.axes().into_iter().filter(|&axis| applied().any(|listed| listed == axis)).eq(applied())
    };
    std::iter::once(EulerOrder::default()).chain(EulerOrder::ALL).find(fits)
}

fn product(columns: &[Column], row: &[f32]) -> Quat {
    let turn =
        |column: &Column| Quat::from_axis_angle(Vec3::AXES[column.axis], (row[column.index] % 360.0).to_radians());
    columns.iter().fold(Quat::IDENTITY, |product, column| (product * turn(column)).normalize())
}

/// An axis without a channel is zero, and one with several is their sum.
fn gather(columns: &[Column], row: &[f32]) -> Vec3 {
    columns.iter().map(|column| Vec3::AXES[column.axis] * row[column.index]).sum()
}

fn without_axes(mut vector: Vec3, columns: &[Column]) -> Vec3 {
    for column in columns.iter() {
        vector[column.axis] = 0.0;
    }
    vector
}

fn chain(rows: &Rows, mut value: impl FnMut(&[f32]) -> Vec3) -> Result<KeyChain<Vec3>, bunraku_anim::Error> {
    KeyChain::from_keys(Interpolation::Linear, rows.iter().map(|(time, row)| Key::new(time, value(row))))
}
