//! Text in nested braces.

use std::fmt::{self, Write};

use bunraku_anim::Skeleton;

use crate::Error;

/// The text of a file, indented by its open braces.
#[derive(Default)]
pub(crate) struct Output {
    text: String,
    depth: usize,
}

impl Output {
    /// Deeper lines are indented no farther, or the size of a long chain would grow with its square.
    const MAX_INDENT: usize = 32;
    const MAX_BYTES: usize = 1 << 29;

    pub(crate) fn line(&mut self, line: impl fmt::Display) {
        self.text.extend(std::iter::repeat_n('\t', self.depth.min(Self::MAX_INDENT)));
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{line}");
    }

    /// Writes a line that opens a block.
    pub(crate) fn open(&mut self, line: impl fmt::Display) {
        self.line(line);
        self.depth += 1;
    }

    pub(crate) fn close(&mut self) {
        self.depth -= 1;
        self.line('}');
    }

    pub(crate) fn check_size(&self) -> Result<(), Error> {
        Error::check_limit("bytes to write", self.text.len(), Self::MAX_BYTES)
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.text.into_bytes()
    }
}

/// Prints numbers with a separator between them, each in the fewest digits that read back exactly.
///
/// There is always a point and never an exponent: some readers take `1,0` for one number, and not all know `1e-7`.
pub(crate) struct Decimals<'a>(pub(crate) &'a [f32], pub(crate) char);

impl fmt::Display for Decimals<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, number) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_char(self.1)?;
            }
            // Adding zero turns -0.0 into 0.0.
            write!(f, "{}{}", number + 0.0, if number.fract() == 0.0 { ".0" } else { "" })?;
        }
        Ok(())
    }
}

/// A step through the hierarchy.
#[derive(Clone, Copy)]
pub(crate) enum Visit {
    Enter(usize),
    Leave(usize),
}

/// Walks every bone in the order of a file that nests them.
pub(crate) fn depth_first(skeleton: &Skeleton) -> impl Iterator<Item = Visit> {
    let roots = (0..skeleton.bones().len()).filter(|&bone| skeleton.bones()[bone].parent.is_none());
    let mut stack: Vec<Visit> = roots.rev().map(Visit::Enter).collect();
    std::iter::from_fn(move || {
        let visit = stack.pop()?;
        if let Visit::Enter(bone) = visit {
            stack.push(Visit::Leave(bone));
            stack.extend(skeleton.children(bone).rev().map(Visit::Enter));
        }
        Some(visit)
    })
}
