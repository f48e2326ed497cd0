use std::ops::{BitAnd, BitOr};

use crate::error::finite;
use crate::{Error, Object, Param};

/// A set of the things that tweens move independently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fields(u8);

impl Fields {
    pub(crate) const COUNT: usize = 7;
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const TRANSLATION: Self = Self::single(0);
    pub(crate) const ROTATION: Self = Self::single(1);
    pub(crate) const SCALE: Self = Self::single(2);
    pub(crate) const RGB: Self = Self::single(3);
    pub(crate) const ALPHA: Self = Self::single(4);
    pub(crate) const FILL: Self = Self::single(5);
    pub(crate) const CHARACTERS: Self = Self::single(6);

    pub(crate) const fn single(index: usize) -> Self {
        Self(1 << index)
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn has(self, field: Self) -> bool {
        !(self & field).is_empty()
    }

    pub(crate) fn only_if(self, condition: bool) -> Self {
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
    pub characters: f32,
}

impl Values {
    #[inline]
    pub(crate) fn of(object: &Object) -> Self {
        Self { param: object.param, fill_amount: object.fill_amount, characters: object.visible_characters }
    }

    #[inline]
    pub(crate) fn write_to(self, object: &mut Object) {
        (object.param, object.fill_amount, object.visible_characters) = (self.param, self.fill_amount, self.characters);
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
            | Fields::CHARACTERS.only_if(self.characters != other.characters)
    }

    /// Returns these values, with `fields` taken from `other`.
    pub(crate) fn with(&self, fields: Fields, other: &Self) -> Self {
        let source = |field| if fields.has(field) { other } else { self };
        let param = Param {
            translation: source(Fields::TRANSLATION).param.translation,
            rotation_degrees: source(Fields::ROTATION).param.rotation_degrees,
            scale: source(Fields::SCALE).param.scale,
            color: source(Fields::RGB).param.color.with_alpha(source(Fields::ALPHA).param.color.alpha),
        };
        Self { param, fill_amount: source(Fields::FILL).fill_amount, characters: source(Fields::CHARACTERS).characters }
    }

    pub(crate) fn lerp(&self, to: &Self, weight: f32) -> Self {
        let fill_amount = self.fill_amount + (to.fill_amount - self.fill_amount) * weight;
        let characters = self.characters + (to.characters - self.characters) * weight;
        Self { param: self.param.lerp(to.param, weight), fill_amount, characters }
    }

    /// For a target, whose count of characters is finite.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        finite("the fill amount", &[self.fill_amount])?;
        finite("the number of characters", &[self.characters])?;
        self.param.validate()
    }
}

/// Which tween or timeline may write each field of an object. Interrupting one is taking its fields away.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Owners([u64; Fields::COUNT]);

/// No owner has this number.
const NOBODY: u64 = 0;

impl Owners {
    #[inline]
    pub(crate) fn release(&mut self, fields: Fields) {
        self.give(fields, NOBODY);
    }

    #[inline]
    pub(crate) fn give(&mut self, fields: Fields, owner: u64) {
        for index in (0..Fields::COUNT).filter(|&index| fields.has(Fields::single(index))) {
            self.0[index] = owner;
        }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_free(&self, field: Fields) -> bool {
        self.fields_of(NOBODY).has(field)
    }

    pub(crate) fn fields_of(&self, owner: u64) -> Fields {
        (0..Fields::COUNT)
            .fold(Fields::NONE, |fields, index| fields | Fields::single(index).only_if(self.0[index] == owner))
    }
}
