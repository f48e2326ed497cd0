//! `DeclData`: what each vertex has besides its position, as a Direct3D vertex buffer holds it.

use bunraku_anim::glam::Vec4;

use super::parser::Parser;
use crate::Error;

pub(super) const NORMAL: u32 = 3;
pub(super) const UV: u32 = 5;
pub(super) const TANGENT: u32 = 6;
pub(super) const BINORMAL: u32 = 7;
pub(super) const COLOR: u32 = 10;

/// How many words each type takes. The first four are floats.
const WORDS: [usize; 18] = [1, 2, 3, 4, 1, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2, 0];
const PACKED_COLOR: u32 = 4;

#[derive(Default)]
pub(super) struct Declaration {
    /// Each element's type, method, usage, and number among those of that usage.
    elements: Vec<[u32; 4]>,
    words: Vec<u32>,
    stride: usize,
}

impl Parser<'_, '_> {
    pub(super) fn read_declaration(&mut self, vertices: usize) -> Result<Declaration, Error> {
        let what = "a whole number";
        let elements = self
            .tokens
            .list(|tokens| Ok([tokens.whole(what)?, tokens.whole(what)?, tokens.whole(what)?, tokens.whole(what)?]))?;
        let words = self.tokens.list(|tokens| tokens.whole(what))?;
        self.finish_object()?;
        let stride: Option<usize> = elements.iter().map(|element| WORDS.get(element[0] as usize)).sum();
        let Some(stride) = stride.filter(|stride| stride.checked_mul(vertices) == Some(words.len())) else {
            self.warn("the DeclData does not fit the vertices, and was left out");
            return Ok(Declaration::default());
        };
        if elements.iter().any(|&[kind, _, usage, _]| kind > PACKED_COLOR && matches!(usage, NORMAL | UV)) {
            self.warn("packed normals or texture coordinates in DeclData were left out");
        }
        Ok(Declaration { elements, words, stride })
    }
}

impl Declaration {
    /// Returns an element for each vertex, or none. Numbers that it does not have are 1.
    pub(super) fn values(&self, usage: u32, number: u32) -> Vec<Vec4> {
        let found =
            self.elements.iter().position(|element| element[0] <= PACKED_COLOR && element[2..] == [usage, number]);
        let Some(found) = found else { return Vec::new() };
        let start: usize = self.elements[..found].iter().map(|element| WORDS[element[0] as usize]).sum();
        let kind = self.elements[found][0];
        let value = |vertex: &[u32]| {
            let words = &vertex[start..][..WORDS[kind as usize]];
            let [blue, green, red, alpha] = words[0].to_le_bytes().map(|byte| f32::from(byte) / 255.0);
            let float = |index: usize| words.get(index).map_or(1.0, |&bits| f32::from_bits(bits));
            if kind == PACKED_COLOR { Vec4::new(red, green, blue, alpha) } else { [0, 1, 2, 3].map(float).into() }
        };
        self.words.chunks_exact(self.stride).map(value).collect()
    }
}
