//! The objects at the top of a file, and its frames.

use bunraku_anim::{Bone, Transform};

use super::animation::Animations;
use super::mesh::{FileMaterial, FileMesh};
use super::parser::Parser;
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

impl<'a> File<'a> {
    /// An error comes with the line that was reached.
    pub(super) fn parse(
        tokens: Tokens<'a>,
        options: &ReadOptions,
        warnings: &mut Warnings,
    ) -> Result<Self, (Error, Line)> {
        let (mut file, mut parser) = (Self::default(), Parser { tokens, options, warnings });
        match file.read_all(&mut parser) {
            Ok(()) => Ok(file),
            Err(error) => Err((error.at(parser.tokens.line()), parser.tokens.line())),
        }
    }

    fn read_all(&mut self, parser: &mut Parser<'a, '_>) -> Result<(), Error> {
        let mut open: Vec<usize> = Vec::new();
        while parser.tokens.peek().is_some() || !open.is_empty() {
            match (parser.tokens.member()?, open.last().copied()) {
                (Some(Member::Object(object)), parent) if object.is("Frame") => {
                    let mut bone = Bone::new(object.label.name, parent, Transform::IDENTITY);
                    bone.node = Some(self.bones.len());
                    open.push(self.bones.len());
                    self.bones.push(bone);
                    self.frames.push(object.label);
                    Error::check_limit("bones", self.bones.len(), parser.options.max_bones)?;
                    Error::check_limit("levels of nested frames", open.len(), parser.options.max_depth)?;
                }
                (Some(Member::Object(object)), frame) => self.read_object(parser, object, frame)?,
                (Some(Member::Reference(name)), Some(frame)) => {
                    self.references.push((frame, name, parser.tokens.line()));
                }
                (Some(reference), None) => parser.skip(reference)?,
                (None, Some(_)) => drop(open.pop()),
                (None, None) => parser.warn("a `}` closes nothing, and was ignored"),
            }
        }
        Ok(())
    }

    fn read_object(
        &mut self,
        parser: &mut Parser<'a, '_>,
        object: Object<'a>,
        frame: Option<usize>,
    ) -> Result<(), Error> {
        if object.is("FrameTransformMatrix") {
            let rest = parser.read_transform()?;
            match frame {
                Some(frame) => self.bones[frame].rest = rest,
                None => self.transforms.push((object.label, rest)),
            }
            parser.finish_object()
        } else if object.is("Mesh") {
            let mesh = parser.read_mesh(object.label, frame, &mut self.materials)?;
            self.meshes.extend(mesh);
            Ok(())
        } else if object.is("Material") {
            parser.read_material(object.label, &mut self.materials).map(drop)
        } else if object.is("AnimTicksPerSecond") {
            parser.read_tick_rate(&mut self.animations)
        } else if object.is("AnimationSet") {
            parser.read_animation_set(object.label.name, &mut self.animations)
        } else if object.is("Animation") {
            parser.read_animation(object.label, &mut self.animations).map(drop)
        } else {
            parser.skip(Member::Object(object))
        }
    }
}
