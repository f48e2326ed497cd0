use fearless_simd::Level;
use glam::Quat;

use crate::Euler;

/// [`Euler::nearest_slice`] at a given level. Elements beyond the shorter slice are left alone.
pub fn nearest_euler(_level: Level, angles: &mut [Euler], rotations: &[Quat]) {
    for (angles, &rotation) in angles.iter_mut().zip(rotations) {
        *angles = angles.nearest(rotation);
    }
}
