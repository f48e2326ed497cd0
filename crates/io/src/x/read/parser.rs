//! The objects at the top of a file, and its frames.

use bunraku_anim::{Bone, Transform};

use super::animation::Animations;
use super::mesh::{FileMaterial, FileMesh};
use super::tokens::{Label, Member, Object, Tokens};
use crate::exchange::cursor::Line;
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// A file's objects, right-handed but with names still unresolved.
#[derive(Default)]
pub(super) struct File<'a> {
    /// One for each frame.
    pub(super) bones: Vec<Bone>,
    pub(super) frames: Vec<Label<'a>>,
    /// A frame, and the name and line of a reference in it.
    pub(super) references: Vec<(usize, Label<'a>, Line)>,
    /// The matrices that stand outside frames.
    pub(super) transforms: Vec<(Label<'a>, Transform)>,
    pub(super) materials: Vec<FileMaterial<'a>>,
    pub(super) meshes: Vec<FileMesh<'a>>,
    pub(super) animations: Animations<'a>,
}

pub(super) struct Parser<'a, 'b> {
    pub(super) tokens: Tokens<'a>,
    pub(super) file: File<'a>,
    pub(super) options: &'b ReadOptions,
    pub(super) warnings: &'b mut Warnings,
}

impl<'a, 'b> Parser<'a, 'b> {
    /// An error comes with the line that was reached.
    pub(super) fn parse(
        tokens: Tokens<'a>,
        options: &'b ReadOptions,
        warnings: &'b mut Warnings,
    ) -> Result<File<'a>, (Error, Line)> {
        let mut parser = Self { tokens, file: File::default(), options, warnings };
        match parser.read_all() {
            Ok(()) => Ok(parser.file),
            Err(error) => Err((error.at(parser.tokens.line()), parser.tokens.line())),
        }
    }

    fn read_all(&mut self) -> Result<(), Error> {
        let mut open: Vec<usize> = Vec::new();
        while self.tokens.peek().is_some() || !open.is_empty() {
            match (self.tokens.member()?, open.last().copied()) {
                (Some(Member::Object(object)), parent) if object.is("Frame") => {
                    let mut bone = Bone::new(object.label.name, parent, Transform::IDENTITY);
                    bone.node = Some(self.file.bones.len());
                    open.push(self.file.bones.len());
                    self.file.bones.push(bone);
                    self.file.frames.push(object.label);
                    Error::check_limit("bones", self.file.bones.len(), self.options.max_bones)?;
                    Error::check_limit("levels of nested frames", open.len(), self.options.max_depth)?;
                }
                (Some(Member::Object(object)), frame) => self.read_object(object, frame)?,
                (Some(Member::Reference(name)), Some(frame)) => {
                    self.file.references.push((frame, name, self.tokens.line()));
                }
                (Some(reference), None) => self.skip(reference)?,
                (None, Some(_)) => drop(open.pop()),
                (None, None) => self.warn("a `}` closes nothing, and was ignored"),
            }
        }
        Ok(())
    }

    fn read_object(&mut self, object: Object<'a>, frame: Option<usize>) -> Result<(), Error> {
        if object.is("FrameTransformMatrix") {
            let rest = self.read_transform()?;
            match frame {
                Some(frame) => self.file.bones[frame].rest = rest,
                None => self.file.transforms.push((object.label, rest)),
            }
            self.finish_object()
        } else if object.is("Mesh") {
            self.read_mesh(object.label, frame)
        } else if object.is("Material") {
            self.read_material(object.label).map(drop)
        } else if object.is("AnimTicksPerSecond") {
            self.read_tick_rate()
        } else if object.is("AnimationSet") {
            self.read_animation_set(object.label.name)
        } else if object.is("Animation") {
            self.read_animation(object.label).map(drop)
        } else {
            self.skip(Member::Object(object))
        }
    }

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
