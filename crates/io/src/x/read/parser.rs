//! What the readers of every kind of object share.

use bunraku_anim::Transform;

use super::tokens::{Member, Tokens};
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

pub(super) struct Parser<'a, 'b> {
    pub(super) tokens: Tokens<'a>,
    pub(super) options: &'b ReadOptions,
    pub(super) warnings: &'b mut Warnings,
}

impl Parser<'_, '_> {
    /// A matrix that mirrors always gets a negative x scale, so keys interpolate without passing through zero.
    pub(super) fn read_transform(&mut self) -> Result<Transform, Error> {
        // The cosine of 89.9°. Less is the rounding of six decimals.
        const SHEARED: f32 = 0.002;
        let matrix = self.tokens.matrix()?;
        let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).truncate().normalize_or_zero());
        if [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > SHEARED) {
            self.warnings.add("some matrices have shear, which a bone cannot hold");
        }
        Ok(Transform::from_mat4(matrix))
    }

    /// Takes what is left of an object whose numbers have been read.
    pub(super) fn finish_object(&mut self) -> Result<(), Error> {
        while let Some(member) = self.tokens.member()? {
            self.skip(member)?;
        }
        Ok(())
    }

    /// Skips a member, with a warning unless it only describes the file or repeats what is read elsewhere.
    pub(super) fn skip(&mut self, member: Member<'_>) -> Result<(), Error> {
        const NEEDLESS: [&str; 7] = [
            "template",
            "Header",
            "KeyValuePair",
            "ObjectMatrixComment",
            "XSkinMeshHeader",
            "VertexDuplicationIndices",
            "AnimationOptions",
        ];
        match member {
            Member::Reference(name) => self.warn(format_args!("the reference to {name} was left out")),
            Member::Object(object) => {
                if !NEEDLESS.iter().any(|kind| object.is(kind)) {
                    self.warnings.add(format_args!("`{}` objects were left out", object.kind));
                }
                self.tokens.skip_object()?;
            }
        }
        Ok(())
    }

    pub(super) fn warn(&mut self, cause: impl std::fmt::Display) {
        self.warnings.add_at(self.tokens.line(), cause);
    }
}
