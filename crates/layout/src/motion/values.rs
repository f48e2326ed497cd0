use std::ops::{BitAnd, BitOr};

use crate::{Object, Param};

/// A set of the things that tweens move independently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fields(u8);

impl Fields {
    pub(super) const COUNT: usize = 6;
    pub(super) const NONE: Self = Self(0);
    pub(super) const TRANSLATION: Self = Self::single(0);
    pub(super) const ROTATION: Self = Self::single(1);
    pub(super) const SCALE: Self = Self::single(2);
    pub(super) const RGB: Self = Self::single(3);
    pub(super) const ALPHA: Self = Self::single(4);
    pub(super) const FILL: Self = Self::single(5);

    pub(super) const fn single(index: usize) -> Self {
        Self(1 << index)
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(super) fn has(self, field: Self) -> bool {
        !(self & field).is_empty()
    }

    pub(super) fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Fields {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Fields {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// All that a tween can move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Values {
    pub param: Param,
    pub fill_amount: f32,
}

impl Values {
    #[inline]
    pub(crate) fn of(object: &Object) -> Self {
        Self { param: object.param, fill_amount: object.fill_amount }
    }

    #[inline]
    pub(crate) fn write_to(self, object: &mut Object) {
        (object.param, object.fill_amount) = (self.param, self.fill_amount);
    }

    #[inline]
    pub(crate) fn differences(&self, other: &Self) -> Fields {
        let (ours, theirs) = (&self.param, &other.param);
        Fields::TRANSLATION.only_if(ours.translation != theirs.translation)
            | Fields::ROTATION.only_if(ours.rotation_degrees != theirs.rotation_degrees)
            | Fields::SCALE.only_if(ours.scale != theirs.scale)
            | Fields::RGB.only_if(ours.color.with_alpha(1.0) != theirs.color.with_alpha(1.0))
            | Fields::ALPHA.only_if(ours.color.alpha != theirs.color.alpha)
            | Fields::FILL.only_if(self.fill_amount != other.fill_amount)
    }

    /// Returns these values, with `fields` taken from `other`.
    pub(super) fn with(&self, fields: Fields, other: &Self) -> Self {
        let source = |field| if fields.has(field) { other } else { self };
        let param = Param {
            translation: source(Fields::TRANSLATION).param.translation,
            rotation_degrees: source(Fields::ROTATION).param.rotation_degrees,
            scale: source(Fields::SCALE).param.scale,
            color: source(Fields::RGB).param.color.with_alpha(source(Fields::ALPHA).param.color.alpha),
        };
        Self { param, fill_amount: source(Fields::FILL).fill_amount }
    }

    pub(super) fn lerp(&self, to: &Self, weight: f32) -> Self {
        let fill_amount = self.fill_amount + (to.fill_amount - self.fill_amount) * weight;
        Self { param: self.param.lerp(to.param, weight), fill_amount }
    }
}
