//! The compact storage: how it is laid out and decoded. What to store is the baker's choice.
//!
//! A number of the pose is at rest, which costs nothing; or constant; or a *lane*. A lane has a control point at
//! every frame, every second, every fourth and so on, and is linear between them. Its points are codes of a few bits
//! within its own range. Lanes of one rate form a *section*, with one row of bits for each point, and are decoded in
//! *groups* of eight.
//!
//! A rotation is stored at any length, so that the baker can keep one component constant. The two frames around a
//! time are therefore decoded and normalised first, and blended after.

mod grid;
mod lane;
mod prefetch;
mod sample;
mod stored;
mod stream;
mod table;

use std::sync::{Arc, OnceLock};

pub(super) use grid::{Grid, Knot};
pub(super) use lane::{Lane, MAX_WIDTH, Range, Rate};
use prefetch::Prefetcher;
pub(super) use stored::MAX_LINEAR;
use stream::Stream;
pub(super) use stream::{Constant, GROUP_BYTES};
use table::{Layout, Numbers, Table};

use super::binding::Binding;
use crate::rows::Rows;

/// The most frames, and the most key times, that a clip can have.
pub(super) const MAX_FRAMES: usize = 1 << 20;
/// A pose must have fewer numbers than this, which is also the target of a lane that no pose uses.
pub(super) const MAX_NUMBERS: usize = (1 << 20) - 1;
/// A group is read as this many bytes, so the bits end with as many to spare.
const WINDOW: usize = 16;

/// Clones share their storage.
#[derive(Clone)]
pub(super) struct CompactFrames {
    table: Table,
    /// The words of the table that the codes were first laid out for. The codes end them, from `first_code` on.
    codes: Arc<[u32]>,
    first_code: u32,
    prefetcher: Prefetcher,
    key_times: OnceLock<Arc<[f32]>>,
}

impl CompactFrames {
    /// Packs lanes with their codes. Targets are indices among the floats of `rest`.
    pub(super) fn pack(
        frames: &[Knot],
        keys: &[Knot],
        rest: &Rows,
        constants: &[Constant],
        mut lanes: Vec<(Lane, &[u32])>,
    ) -> Self {
        // Rotations come first, then the linear numbers. Each kind counts its targets from its own start.
        let split = rest.rotation_numbers() as u32;
        lanes.sort_by_key(|(lane, _)| (lane.target >= split, lane.rate, lane.target));
        let kinds = [0..split, split..u32::MAX].map(|kind| {
            let lanes = lanes.iter().map(|(lane, _)| *lane).filter(|lane| kind.contains(&lane.target));
            let lanes = lanes.map(|lane| Lane { target: lane.target - kind.start, ..lane }).collect();
            Numbers { constants: constants_in(constants, &kind), lanes }
        });
        let layout = Layout::new(Grid(frames), Grid(keys), kinds);

        let mut bits = vec![0; layout.code_bytes + WINDOW];
        for (packed, (_, codes)) in layout.streams().into_iter().flat_map(Stream::lanes).zip(&lanes) {
            for (point, &code) in codes.iter().enumerate() {
                packed.write(&mut bits, point, code);
            }
        }
        Self::new(&layout, &bits[..layout.code_bytes])
    }

    fn new(layout: &Layout<'_>, bits: &[u8]) -> Self {
        let table = layout.to_table(bits);
        let prefetcher = Prefetcher::new(table.frames(), table.streams());
        Self {
            codes: table.words().clone(),
            first_code: table.first_code(),
            prefetcher,
            table,
            key_times: OnceLock::new(),
        }
    }

    /// Returns the same codes, with each lane sent to its place in another skeleton's pose.
    pub(super) fn bind(&self, source_rest: &Rows, target_rest: &Rows, binding: &Binding) -> Self {
        let [rotations, linear] = self.table.streams();
        // A rotation's length is part of its code, so the numbers come from here and not from a sampled pose.
        let mut still = source_rest.clone();
        let (rotation_numbers, linear_numbers) = still.floats_mut().split_at_mut(source_rest.rotation_numbers());
        rotations.write_constants(rotation_numbers);
        linear.write_constants(linear_numbers);
        let differing = binding.numbers().filter(|&(from, to)| still.floats()[from] != target_rest.floats()[to]);
        let constants: Vec<Constant> =
            differing.map(|(from, to)| Constant { target: to as u32, value: still.floats()[from] }).collect();

        let moved = |stream: Stream<'_>, kind, target: &dyn Fn(usize) -> Option<usize>| {
            let lane = |lane: Lane| Lane { target: target(lane.target as usize).unwrap_or(MAX_NUMBERS) as u32, ..lane };
            Numbers {
                constants: constants_in(&constants, &kind),
                lanes: stream.lanes().map(|packed| lane(packed.lane)).collect(),
            }
        };
        let split = target_rest.rotation_numbers() as u32;
        let kinds = [
            moved(rotations, 0..split, &|number| binding.rotation_number(number)),
            moved(linear, split..u32::MAX, &|number| binding.linear_number(number)),
        ];
        Self { table: Layout::new(self.frames(), self.keys(), kinds).to_table(&[]), ..self.clone() }
    }

    #[inline(always)]
    pub(super) fn frames(&self) -> Grid<'_> {
        self.table.frames()
    }

    pub(super) fn keys(&self) -> Grid<'_> {
        self.table.keys()
    }

    pub(super) fn key_times(&self) -> &[f32] {
        self.key_times.get_or_init(|| self.keys().times().collect())
    }

    #[inline(always)]
    fn bits(&self) -> &[u8] {
        bytemuck::cast_slice(&self.codes[self.first_code as usize..])
    }

    /// Returns the memory that it points to.
    pub(super) fn size_bytes(&self) -> usize {
        let listed = self.key_times.get().map_or(0, |times| size_of_val(&**times));
        size_of::<u32>() * self.table.first_code() as usize + self.bits().len() + listed
    }
}

/// Returns the constants whose targets are of one kind, counted from the first of that kind.
fn constants_in(constants: &[Constant], kind: &std::ops::Range<u32>) -> Vec<Constant> {
    let of_kind = constants.iter().filter(|constant| kind.contains(&constant.target));
    of_kind.map(|constant| Constant { target: constant.target - kind.start, ..*constant }).collect()
}
