use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use glam::Mat4;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine(Mat4);

/// A slice of matrices with one to a cache line, which is the fastest to fill, and views of it for upload.
///
/// ```
/// use bunraku_math::{Matrices, glam::Mat4};
///
/// let matrices = Matrices::new(3);
/// assert_eq!(matrices[2], Mat4::IDENTITY);
/// assert_eq!(matrices.as_bytes().len(), 3 * 64);
/// ```
#[derive(Clone, Default, PartialEq)]
#[doc(alias = "matrix palette")]
pub struct Matrices(Vec<CacheLine>);

impl Matrices {
    /// Returns `count` identity matrices.
    pub fn new(count: usize) -> Self {
        Self(vec![CacheLine(Mat4::IDENTITY); count])
    }

    /// Returns each matrix as 16 numbers, column after column.
    pub fn as_arrays(&self) -> &[[f32; 16]] {
        bytemuck::cast_slice(&self.0)
    }

    /// Returns the numbers of [`as_arrays`](Self::as_arrays) as native-endian bytes.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl Deref for Matrices {
    type Target = [Mat4];

    #[inline]
    fn deref(&self) -> &[Mat4] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Matrices {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Mat4] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

impl fmt::Debug for Matrices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
