//! Which numbers of a pose a clip stores in each frame, and which it stores once.

use bunraku_math::glam::Vec4;
use bunraku_math::simd::Lanes;
use bytemuck::{Pod, Zeroable};

use crate::rows::Rows;

/// Eight words of a frame: floats, or pairs of 16-bit numbers.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(in crate::clip) struct Words(pub(super) [i32; 8]);

pub(in crate::clip) const HIGH_HALF: i32 = !0xffff;
/// The 16-bit number that stands for 1.
pub(super) const SNORM16_ONE: f32 = 32767.0;

/// How a frame holds rotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::clip) enum Precision {
    /// Signed 16-bit fixed point, two rows for eight bones: x above y in one word, z above w in the next.
    Snorm16,
    /// Four rows of floats for eight bones.
    Float32,
}

impl Precision {
    #[inline(always)]
    pub(in crate::clip) fn rows_per_block(self) -> usize {
        match self {
            Self::Snorm16 => 2,
            Self::Float32 => 4,
        }
    }

    /// Returns a lane of a block, not normalised.
    pub(in crate::clip) fn read(self, block: &[Words], lane: usize) -> Vec4 {
        let word = |row: usize| block[row].0[lane];
        Vec4::from_array(match self {
            Self::Snorm16 => {
                [word(0) & HIGH_HALF, word(0) << 16, word(1) & HIGH_HALF, word(1) << 16].map(|number| number as f32)
            }
            Self::Float32 => bytemuck::cast([word(0), word(1), word(2), word(3)]),
        })
    }

    fn write(self, block: &mut [Words], lane: usize, rotation: Vec4) {
        match self {
            Self::Snorm16 => {
                block[0].0[lane] = pair(rotation.x, rotation.y);
                block[1].0[lane] = pair(rotation.z, rotation.w);
            }
            Self::Float32 => {
                let words: [i32; 4] = bytemuck::cast(rotation);
                for (row, word) in block.iter_mut().zip(words) {
                    row.0[lane] = word;
                }
            }
        }
    }
}

/// Packs two numbers from -1 to 1.
fn pair(high: f32, low: f32) -> i32 {
    let quantise = |value: f32| (value * SNORM16_ONE + 0.5f32.copysign(value)) as i16 as i32;
    quantise(high) << 16 | quantise(low) & !HIGH_HALF
}

/// The tracks of one kind that move. Those that fill most of a vector in the pose are stored as that vector;
/// the loose ones follow, packed eight to a vector.
#[derive(Debug)]
pub(in crate::clip) struct Moving {
    /// Indices of vectors.
    pub(in crate::clip) whole: Box<[u32]>,
    /// Indices of lanes. One that is past the end of the pose is stored but not used.
    pub(in crate::clip) loose: Box<[u32]>,
}

impl Moving {
    /// Below this many moving lanes, writing them one by one is as fast as the vector, and takes less room.
    const WHOLE: usize = 4;

    fn new(moves: &[bool]) -> Self {
        let (mut whole, mut loose) = (Vec::new(), Vec::new());
        for (vector, lanes) in (0..).zip(moves.chunks(8)) {
            let moving = (8 * vector..).zip(lanes).filter_map(|(lane, &moves)| moves.then_some(lane));
            if moving.clone().count() >= Self::WHOLE {
                whole.push(vector);
            } else {
                loose.extend(moving);
            }
        }
        Self { whole: whole.into(), loose: loose.into() }
    }

    #[inline(always)]
    pub(in crate::clip) fn blocks(&self) -> usize {
        self.whole.len() + self.loose.len().div_ceil(8)
    }

    /// Returns the lanes of the pose that each block holds. The last one repeats a lane to fill up.
    pub(super) fn lanes(&self) -> impl Iterator<Item = [usize; 8]> + '_ {
        let whole = self.whole.iter().map(|&vector| std::array::from_fn(|lane| 8 * vector as usize + lane));
        let fill = |lanes: &[u32]| std::array::from_fn(|lane| lanes[lane.min(lanes.len() - 1)] as usize);
        whole.chain(self.loose.chunks(8).map(fill))
    }

    /// Returns the position of a lane of the pose among the stored ones.
    pub(in crate::clip) fn position(&self, lane: usize) -> Option<usize> {
        match self.whole.binary_search(&(lane as u32 / 8)) {
            Ok(block) => Some(8 * block + lane % 8),
            Err(_) => Some(8 * self.whole.len() + self.loose.iter().rposition(|&loose| loose as usize == lane)?),
        }
    }
}

/// Neighbouring rows of the pose that start from the same numbers in every frame.
#[derive(Debug)]
pub(in crate::clip) struct Run {
    pub(in crate::clip) first_row: usize,
    pub(in crate::clip) rows: Box<[Lanes]>,
}

/// The layout of a frame: its rotation blocks, then its linear ones.
#[derive(Debug)]
pub(in crate::clip) struct Tracks {
    pub(in crate::clip) precision: Precision,
    pub(in crate::clip) rotations: Moving,
    /// Translations, scales and channels, number by number.
    pub(in crate::clip) linear: Moving,
    /// Every row that is not stored whole in the frames.
    pub(in crate::clip) constants: Box<[Run]>,
}

impl Tracks {
    /// `moves` is not zero at each linear number that moves, and at the x of each rotation that does.
    pub(in crate::clip) fn new(first: &Rows, moves: &Rows, precision: Precision) -> Self {
        let (rotation_moves, linear_moves) = moves.split();
        let flags = |rows: &mut dyn Iterator<Item = &Lanes>| -> Vec<bool> {
            rows.flat_map(|row| row.0).map(|flag| flag != 0.0).collect()
        };
        let rotations = Moving::new(&flags(&mut rotation_moves.iter().map(|[x, ..]| x)));
        let linear = Moving::new(&flags(&mut linear_moves.iter()));
        Self::from_parts(first, precision, rotations, linear)
    }

    /// `first` gives the numbers that do not move.
    pub(super) fn from_parts(first: &Rows, precision: Precision, rotations: Moving, linear: Moving) -> Self {
        let mut in_frames = vec![false; first.all().len()];
        for &group in rotations.whole.iter() {
            in_frames[4 * group as usize..][..4].fill(true);
        }
        for &row in linear.whole.iter() {
            in_frames[4 * first.split().0.len() + row as usize] = true;
        }
        let mut constants = Vec::new();
        let mut first_row = 0;
        for run in in_frames.chunk_by(bool::eq) {
            if !run[0] {
                constants.push(Run { first_row, rows: first.all()[first_row..][..run.len()].into() });
            }
            first_row += run.len();
        }
        Self { precision, rotations, linear, constants: constants.into() }
    }

    #[inline(always)]
    pub(in crate::clip) fn rotation_rows(&self) -> usize {
        self.rotations.blocks() * self.precision.rows_per_block()
    }

    #[inline(always)]
    pub(in crate::clip) fn rows_per_frame(&self) -> usize {
        self.rotation_rows() + self.linear.blocks()
    }

    pub(in crate::clip) fn size_bytes(&self) -> usize {
        let indices = |moving: &Moving| size_of_val(&*moving.whole) + size_of_val(&*moving.loose);
        let constants: usize = self.constants.iter().map(|run| size_of::<Run>() + size_of_val(&*run.rows)).sum();
        indices(&self.rotations) + indices(&self.linear) + constants
    }

    /// Returns the number at an index of the pose, which must lie in no whole vector.
    pub(in crate::clip) fn constant(&self, row: usize, lane: usize) -> f32 {
        let run = &self.constants[self.constants.partition_point(|run| run.first_row <= row) - 1];
        run.rows[row - run.first_row].0[lane]
    }

    #[inline(always)]
    pub(super) fn write_constants(&self, pose: &mut Rows) {
        for run in &self.constants {
            pose.all_mut()[run.first_row..][..run.rows.len()].copy_from_slice(&run.rows);
        }
    }

    /// Fills `frame` from a pose, with each rotation in the hemisphere that it has in the `previous` frame,
    /// so that sampling need not check.
    pub(in crate::clip) fn pack(&self, pose: &Rows, previous: &[Words], frame: &mut [Words]) {
        let (rotations, linear) = frame.split_at_mut(self.rotation_rows());
        let rows = self.precision.rows_per_block();
        for ((block, previous), bones) in
            rotations.chunks_mut(rows).zip(previous.chunks(rows)).zip(self.rotations.lanes())
        {
            for (lane, bone) in bones.into_iter().enumerate() {
                let rotation = Vec4::from(pose.rotation(bone));
                let opposite = rotation.dot(self.precision.read(previous, lane)) < 0.0;
                self.precision.write(block, lane, if opposite { -rotation } else { rotation });
            }
        }
        let numbers: &[f32] = bytemuck::cast_slice(pose.split().1);
        for (row, lanes) in linear.iter_mut().zip(self.linear.lanes()) {
            *row = bytemuck::cast(lanes.map(|lane| numbers[lane]));
        }
    }
}
