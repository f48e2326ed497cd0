/// Why an operation was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A matrix holds NaN or an infinity.
    #[error("the matrix holds a number that is not finite")]
    NotFinite,
    /// The last row of a matrix is not (0, 0, 0, 1).
    #[error("the matrix is a projection: its last row is not (0, 0, 0, 1)")]
    NotAffine,
    /// The axes of a matrix are not at right angles, which a [`Transform`](crate::Transform) cannot hold.
    #[error("the matrix has shear: two of its axes are {degrees} degrees from a right angle")]
    Shear {
        /// How far the worst pair of axes is from a right angle.
        degrees: f32,
    },
    /// Two slices that go together differ in length.
    #[error("{angles} sets of angles were given for {rotations} rotations")]
    LengthMismatch {
        /// The number of sets of angles.
        angles: usize,
        /// The number of rotations.
        rotations: usize,
    },
}
