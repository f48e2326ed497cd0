//! The compact storage in a baked file. No offset is stored, so none can be wrong.

use super::stream::Group;
use super::table::{Layout, Numbers};
use super::{CompactFrames, Constant, Grid, Lane, MAX_NUMBERS, MAX_WIDTH, Range, Rate};
use crate::clip::bytes::{Reader, Writer};
use crate::{Error, Skeleton};

/// Squares of rotation components, and differences of linear numbers, must stay finite.
const MAX_ROTATION: f32 = 1e6;
pub(in crate::clip) const MAX_LINEAR: f32 = 1e37;

impl CompactFrames {
    pub(in crate::clip) fn write(&self, out: &mut Writer) {
        self.frames().write(out);
        out.flag(self.keys() != self.frames());
        if self.keys() != self.frames() {
            self.keys().write(out);
        }
        let mut code_bytes = 0;
        for stream in self.table.streams() {
            out.list(stream.constants, |out, constant| {
                out.count(constant.target as usize);
                out.float(constant.value);
            });
            let lanes: Vec<Lane> = stream.lanes().map(|packed| packed.lane).collect();
            // Only the size is wanted here.
            Group::lay_out(&lanes, self.frames().len(), &mut code_bytes);
            let sections: Vec<&[Lane]> = lanes.chunk_by(|one, other| one.rate == other.rate).collect();
            out.list(&sections, |out, lanes| {
                out.count(lanes[0].rate.0.into());
                out.list(lanes, |out, lane| {
                    out.optional(Some(lane.target as usize).filter(|&target| target != MAX_NUMBERS));
                    out.count(lane.width.into());
                    out.word(lane.range.0);
                });
            });
        }
        out.bytes(&self.bits()[..code_bytes]);
    }

    pub(in crate::clip) fn read(skeleton: &Skeleton, length: f32, input: &mut Reader<'_>) -> Result<Self, Error> {
        let knots = Grid::read_knots(length, input)?;
        let frames = Grid(&knots);
        input.check(frames.spans(length), "the frames do not span the clip")?;
        let keys = if input.flag()? { Some(Grid::read_knots(length, input)?) } else { None };

        let rest = skeleton.rest_rows();
        input.check(rest.floats().len() < MAX_NUMBERS, "the skeleton is too large for a compact clip")?;
        let (bones, groups) = (skeleton.bones().len(), skeleton.bones().len().div_ceil(8));
        // A group of eight bones has 32 rotation numbers, and 24 each of translation and scale. Padding is no target.
        let is_rotation = |number: usize| number / 32 * 8 + number % 8 < bones;
        let is_linear = |number: usize| match number.checked_sub(48 * groups) {
            Some(channel) => channel < skeleton.channels().len(),
            None => number / 24 % groups * 8 + number % 8 < bones,
        };
        let rotations = read_numbers(&is_rotation, MAX_ROTATION, frames.len(), input)?;
        let linear = read_numbers(&is_linear, MAX_LINEAR, frames.len(), input)?;

        let layout = Layout::new(frames, keys.as_deref().map_or(frames, Grid), [rotations, linear]);
        Ok(Self::new(&layout, input.bytes(layout.code_bytes)?))
    }
}

/// `is_number` says whether a target belongs to a bone or a channel, and `limit` how large its value may be.
fn read_numbers(
    is_number: &dyn Fn(usize) -> bool,
    limit: f32,
    frames: usize,
    input: &mut Reader<'_>,
) -> Result<Numbers, Error> {
    let constants = input.list(|input| {
        let (target, value) = (input.count()?, input.float()?);
        input.check(is_number(target), "a constant belongs to no bone or channel")?;
        input.check(value.abs() <= limit, "a constant is too large")?;
        Ok(Constant { target: target as u32, value })
    })?;
    let mut lanes = Vec::new();
    for _ in 0..input.count()? {
        let rate = Rate(input.index(Rate::all(frames).count())? as u8);
        for _ in 0..input.count()? {
            let target = input.optional_index(MAX_NUMBERS)?;
            input.check(target.is_none_or(is_number), "a lane belongs to no bone or channel")?;
            let (width, range) = (input.index(usize::from(MAX_WIDTH) + 1)? as u8, Range(input.word()?));
            input.check(width > 0 && range.is_within(width, limit), "a lane's range is empty or too large")?;
            lanes.push(Lane { target: target.unwrap_or(MAX_NUMBERS) as u32, rate, width, range });
        }
    }
    input.check(constants.len() + lanes.len() <= MAX_NUMBERS, "there are more numbers than a pose has")?;
    Ok(Numbers { constants, lanes })
}
