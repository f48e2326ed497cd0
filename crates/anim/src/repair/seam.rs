//! Closing the seam of a loop.
//!
//! The gap between a track's last value and its first is spread over its whole length, where it is least seen. The gap
//! in velocity is made up close to the seam, half on each side.

use bunraku_math::glam::Vec3;

use super::travel::Trajectory;
use crate::{Error, Interpolation, LoopMode, Motion, Track};

/// The velocity is changed within this many seconds of the seam, with a key at least at each quarter of that.
const BLEND: f32 = 0.12;
/// A key within this share of a quarter serves for it.
const NEAR_KEY: f32 = 0.7;
/// Velocities at the seam are measured over this many seconds, or up to the next key.
const VELOCITY_STEP: f32 = 2e-3;
/// Straight lines between keys cut the change short, so it is made again, each time leaving under half of what is left.
const PASSES: usize = 12;
/// Smaller changes of velocity are rounding, as a share of the velocity.
const ROUNDING: f32 = 1e-3;
/// A figure that ends nearer to its start than this share of how far it ranges does not travel.
const IN_PLACE: f32 = 0.5;

impl Motion {
    /// Makes the motion a loop that ends in the pose, and at the velocity, that it begins with. Travel over the ground
    /// is kept, for root motion, and any net turn is taken out. What lies past the end is trimmed off.
    ///
    /// # Errors
    ///
    /// If the motion has no length, or a value would be too large for `f32`.
    pub fn close_seam(&mut self) -> Result<(), Error> {
        let length = self.length();
        if length <= 0.0 {
            return Err(Error::Invalid("a motion of no length has no seam"));
        }
        self.all_or_nothing(|motion| {
            motion.trim(0.0..=length)?;
            motion.set_loop_mode(LoopMode::Loop);
            let path = Trajectory::of(motion)?.filter(|path| path.net().length() > IN_PLACE * path.range);
            for track in motion.keyed_tracks() {
                if motion.times(track).len() < 2 {
                    continue;
                }
                let mut gap = motion.change_between(track, length, 0.0);
                if let (Track::Translation(bone), Some(path)) = (track, &path)
                    && path.root_bones.contains(&bone)
                {
                    gap += motion.in_parent(bone, 0.0, path.net());
                }
                motion.match_values(track, gap)?;
                if !matches!(motion.interpolation(track), Some(Interpolation::Step | Interpolation::LoopSpline)) {
                    motion.match_velocities(track)?;
                }
            }
            Ok(())
        })
    }

    fn match_values(&mut self, track: Track, gap: Vec3) -> Result<(), Error> {
        let length = self.length();
        self.add_keys(track, [0.0, length])?;
        self.offset_track(track, |time| gap * (time / length - 0.5))
    }

    fn match_velocities(&mut self, track: Track) -> Result<(), Error> {
        let (length, blend) = (self.length(), BLEND.min(self.length() / 2.0));
        for pass in 0..PASSES {
            let first = self.next_key([track], 0.0).unwrap_or(length).min(VELOCITY_STEP);
            let last = self.previous_key([track], length).unwrap_or(0.0).max(length - VELOCITY_STEP);
            let leaving = self.change_between(track, 0.0, first) / first;
            let arriving = self.change_between(track, last, length) / (length - last);
            let gap = arriving - leaving;
            if !gap.is_finite() || gap.length() <= ROUNDING * (leaving.length() + arriving.length()) {
                break;
            }
            if pass == 0 {
                self.add_blend_keys(track, blend)?;
            }
            // It leaves the seam with a slope of 1, and comes back to zero level.
            let bump = |seconds: f32| seconds * (1.0 - seconds / blend).max(0.0).powi(2);
            self.offset_track(track, |time| gap / 2.0 * (bump(time) + bump(length - time)))?;
        }
        Ok(())
    }

    fn add_blend_keys(&mut self, track: Track, blend: f32) -> Result<(), Error> {
        // More keys would change a spline's shape.
        if self.interpolation(track) == Some(Interpolation::Spline) {
            self.set_interpolation([track], Interpolation::Cubic)?;
        }
        let (step, length) = (blend / 4.0, self.length());
        let times = [1.0, 2.0, 3.0, 4.0].into_iter().flat_map(|count| [count * step, length - count * step]);
        let near = NEAR_KEY * step;
        let is_bare = |&time: &f32| self.key_times(track, time - near..=time + near).len() == 0;
        self.add_keys(track, times.filter(is_bare).collect::<Vec<_>>())
    }
}
