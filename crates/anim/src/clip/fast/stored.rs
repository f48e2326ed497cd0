//! The fast storage in a baked file.

use bunraku_math::glam::Vec4;

use super::tracks::{Moving, SNORM16_ONE};
use super::{FastFrames, Precision, Tracks, UNUSED_LANE, Words};
use crate::clip::bytes::{Reader, Writer};
use crate::{Error, Skeleton};

/// A stored rotation's squared length may be this far from 1.
const UNIT_SLACK: f32 = 1e-2;
/// What a rotation's components are multiplied by when they are read into the high half of a word.
const SNORM16_SCALE: f32 = SNORM16_ONE * 65536.0;

impl FastFrames {
    pub(in crate::clip) fn write(&self, skeleton: &Skeleton, out: &mut Writer) {
        for times in [self.timeline.times(), &self.key_times] {
            out.list(times, |out, &time| out.float(time));
        }
        out.flag(self.tracks.precision == Precision::Float32);
        for moving in [&self.tracks.rotations, &self.tracks.linear] {
            out.list(&moving.whole, |out, &vector| out.count(vector as usize));
            out.list(&moving.loose, |out, &lane| out.optional((lane != UNUSED_LANE).then_some(lane as usize)));
        }
        let mut still = skeleton.rest_rows().clone();
        self.tracks.write_constants(&mut still);
        for &number in still.floats().iter() {
            out.float(number);
        }
        for word in self.words.iter().flat_map(|words| words.0) {
            out.word(word as u32);
        }
    }

    pub(in crate::clip) fn read(skeleton: &Skeleton, length: f32, input: &mut Reader<'_>) -> Result<Self, Error> {
        let (times, key_times) = (read_times(length, input)?, read_times(length, input)?);
        input.check(times.first() == Some(&0.0) && times.last() == Some(&length), "the frames do not span the clip")?;
        let precision = if input.flag()? { Precision::Float32 } else { Precision::Snorm16 };

        let mut still = skeleton.rest_rows().clone();
        let rotations = read_moving(still.split().0.len(), input)?;
        let linear = read_moving(still.split().1.len(), input)?;
        for number in still.floats_mut() {
            *number = input.float()?;
        }
        let is_unit = |bone| is_unit(still.rotation(bone).into());
        input.check((0..8 * still.split().0.len()).all(is_unit), "a rotation is not of unit length")?;

        let tracks = Tracks::from_parts(&still, precision, rotations, linear);
        let bytes = input.bytes(times.len().saturating_mul(tracks.rows_per_frame() * size_of::<Words>()))?;
        let words = |row: &[[u8; 4]; 8]| Words(row.map(i32::from_le_bytes));
        let words = bytes.as_chunks().0.as_chunks().0.iter().map(words).collect();
        let frames = Self::new(tracks, times, words, key_times.into());
        input.check(frames.can_be_blended(), "a frame holds a number that cannot be blended")?;
        Ok(frames)
    }

    fn can_be_blended(&self) -> bool {
        let mut previous = None;
        for frame in self.words.chunks(self.tracks.rows_per_frame().max(1)) {
            let linear: &[f32] = bytemuck::cast_slice(&frame[self.tracks.rotation_rows()..]);
            let is_finite = linear.iter().all(|number| number.is_finite());
            if !(is_finite && self.rotations_follow(previous.unwrap_or(frame), frame)) {
                return false;
            }
            previous = Some(frame);
        }
        true
    }

    /// Returns whether each rotation of a frame is of unit length, and in the hemisphere that it had before.
    fn rotations_follow(&self, previous: &[Words], frame: &[Words]) -> bool {
        let precision = self.tracks.precision;
        let scale = if precision == Precision::Snorm16 { SNORM16_SCALE } else { 1.0 };
        (0..self.tracks.rotation_rows()).step_by(precision.rows_per_block()).all(|block| {
            (0..8).all(|lane| {
                let [from, to] = [previous, frame].map(|frame| precision.read(&frame[block..], lane) / scale);
                is_unit(to) && from.dot(to) > -UNIT_SLACK
            })
        })
    }
}

fn is_unit(rotation: Vec4) -> bool {
    (rotation.length_squared() - 1.0).abs() <= UNIT_SLACK
}

fn read_times(length: f32, input: &mut Reader<'_>) -> Result<Vec<f32>, Error> {
    let times = input.list(Reader::float)?;
    let are_inside = times.iter().all(|time| time.is_sign_positive() && *time <= length);
    input.check(are_inside && times.is_sorted_by(|a, b| a < b), "times do not ascend within the clip")?;
    Ok(times)
}

/// `vectors` is how many the pose has of this kind.
fn read_moving(vectors: usize, input: &mut Reader<'_>) -> Result<Moving, Error> {
    let whole = input.list(|input| Ok(input.index(vectors)? as u32))?;
    let loose = input.list(|input| Ok(input.optional_index(8 * vectors)?.map_or(UNUSED_LANE, |lane| lane as u32)))?;
    let is_apart = |lane: &u32| whole.binary_search(&(lane / 8)).is_err();
    input.check(whole.is_sorted_by(|a, b| a < b) && loose.iter().all(is_apart), "a track is stored twice")?;
    Ok(Moving { whole: whole.into(), loose: loose.into() })
}
