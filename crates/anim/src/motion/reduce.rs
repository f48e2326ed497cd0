//! Dropping the keys that a motion can do without.
//!
//! Each chain is thinned by itself, to a share of the tolerance. How the chains' errors add up is then measured in
//! model space, and the share is halved until they fit.

use bunraku_math::glam::{Mat4, Vec3};

use super::levers::Levers;
use super::{Motion, RotationChain};
use crate::{Error, Pose};

const CHANNEL_TOLERANCE: f32 = 1e-3;
/// The shell distance, as a share of the skeleton's size: points this far from a bone make a leaf's turns count.
const SHELL: f32 = 0.1;
/// The share of the tolerance that a probe may use; the rest is for the times between probes.
const MARGIN: f32 = 0.9;
const MAX_HALVINGS: i32 = 12;
/// Evenly spaced probes, for motions that do much between few keys.
const EVEN_PROBES: usize = 256;

impl Motion {
    /// Drops keys without which no bone strays by more than `tolerance`, a distance in model space, and returns how
    /// many went.
    ///
    /// Points around each bone, a tenth of the skeleton's size away, are held to the same distance, and float channels
    /// to 0.001. The keys that stay are unchanged; jumps stay.
    ///
    /// # Errors
    ///
    /// If the tolerance is not positive and finite.
    pub fn reduce_keys(&mut self, tolerance: f32) -> Result<usize, Error> {
        if !(tolerance > 0.0 && tolerance.is_finite()) {
            return Err(Error::Invalid("a tolerance must be positive and finite"));
        }
        let (count, levers, times) = (self.key_count(), Levers::of(self, self.shell_distance()), self.probe_times());
        for halvings in 0..=MAX_HALVINGS {
            let thinned = self.with_thinned_bones(&levers, tolerance * 0.5f32.powi(halvings))?;
            if thinned.stays_near(self, &times, &levers, MARGIN * tolerance)? {
                *self = thinned;
                break;
            }
        }
        for chain in self.channels.values_mut() {
            *chain = chain.thinned(MARGIN * CHANNEL_TOLERANCE).into();
        }
        Ok(count - self.key_count())
    }

    fn shell_distance(&self) -> f32 {
        let rest = Pose::new(&self.skeleton).to_model_matrices();
        let positions = rest.iter().map(|matrix| matrix.w_axis.truncate());
        let extent = positions.clone().fold(Vec3::MIN, Vec3::max) - positions.fold(Vec3::MAX, Vec3::min);
        SHELL * Some(extent.max_element()).filter(|size| *size > 0.0).unwrap_or(1.0)
    }

    fn with_thinned_bones(&self, levers: &Levers, tolerance: f32) -> Result<Self, Error> {
        let mut thinned = self.clone();
        for (bone, chains) in self.bones() {
            let above = self.skeleton.bones()[bone].parent.map_or(1.0, |parent| levers.gain[parent]);
            let relative = tolerance / levers.reach[bone];
            let target = thinned.bone_mut(bone)?;
            target.translation = chains.translation.thinned(tolerance / above);
            target.scale = chains.scale.thinned(relative * levers.gain[bone] / above);
            match &mut target.rotation {
                RotationChain::Euler(chain) => chain.degrees = chain.degrees.thinned(relative.to_degrees()),
                RotationChain::Quaternion(chain) => *chain = chain.thinned(relative.to_degrees()),
            }
        }
        Ok(thinned)
    }

    /// Returns the times of keys, the times half way between them, and some more.
    fn probe_times(&self) -> Vec<f32> {
        let mut times: Vec<f32> =
            (0..=EVEN_PROBES).map(|step| self.length * step as f32 / EVEN_PROBES as f32).collect();
        for track in self.keyed_tracks() {
            times.extend(self.key_times(track, 0.0..self.length));
        }
        times.sort_by(f32::total_cmp);
        times.dedup();
        times.windows(2).flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])]).chain([self.length]).collect()
    }

    fn stays_near(&self, exact: &Self, times: &[f32], levers: &Levers, tolerance: f32) -> Result<bool, Error> {
        let mut pose = Pose::new(&self.skeleton);
        let (mut found, mut wanted) = (pose.to_model_matrices(), pose.to_model_matrices());
        for &time in times {
            for (motion, matrices) in [(self, &mut found), (exact, &mut wanted)] {
                motion.sample(time, &mut pose)?;
                pose.write_model_matrices(matrices)?;
            }
            let near = |((found, wanted), gain): ((&Mat4, &Mat4), &f32)| {
                let error = *found - *wanted;
                let axes = error.x_axis.length().max(error.y_axis.length()).max(error.z_axis.length());
                error.w_axis.length() + axes * levers.shell / gain <= tolerance
            };
            if !found.iter().zip(wanted.iter()).zip(&levers.gain).all(near) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
