//! [`Euler::nearest`] eight at a time. The method is that of `solve.rs`.
//!
//! The three stages each run over a whole tile. Joined, they make a chain too long for the processor to overlap one
//! block with the next.

use fearless_simd::{Level, dispatch, f32x4, f32x8, i32x8, mask32x8, prelude::*, u32x8};
use glam::{Quat, Vec3};

use super::Euler;
use super::solve::{FIT_DEGREES, LOCK_RADIANS};
use crate::simd::{Lanes, ROUNDER, negate_by, transpose_halves};

/// Blocks of eight in a tile.
const TILE: usize = 8;
/// Lanes whose angles or quaternion have a larger squared length take the scalar path, which works in `f64`.
const MAX_SQUARED_SIZE: f32 = 1e12;
/// So do those whose middle cosine, scaled by the quaternion's squared length, is small enough to underflow.
const MIN_COSINE: f32 = 1e-12;

/// What one stage leaves for the next.
#[derive(Clone, Copy, Default)]
struct Block {
    /// Complex numbers whose directions are the three angles.
    real: [Lanes; 3],
    imaginary: [Lanes; 3],
    /// The principal angles, in sequence.
    angles: [Lanes; 3],
    previous: [Lanes; 3],
    /// The squared lengths of `difference` and `sum`.
    weights: [Lanes; 2],
    orders: Lanes,
}

/// [`Euler::nearest_slice`] at a given level. Elements beyond the shorter slice are left alone.
pub fn nearest_euler(level: Level, angles: &mut [Euler], rotations: &[Quat]) {
    let count = angles.len().min(rotations.len());
    let (angles, last_angles) = angles[..count].as_chunks_mut();
    let (rotations, last_rotations) = rotations[..count].as_chunks();
    let mut tile = [Block::default(); TILE];
    let mut run = |angles: &mut [[Euler; 8]], rotations: &[[Quat; 8]]| {
        dispatch!(level, simd => nearest_blocks(simd, angles, rotations, &mut tile));
    };
    run(angles, rotations);
    if !last_angles.is_empty() {
        let (mut angles, mut rotations) = ([[Euler::IDENTITY; 8]], [[Quat::IDENTITY; 8]]);
        angles[0][..last_angles.len()].copy_from_slice(last_angles);
        rotations[0][..last_rotations.len()].copy_from_slice(last_rotations);
        run(&mut angles, &rotations);
        last_angles.copy_from_slice(&angles[0][..last_angles.len()]);
    }
}

#[inline(always)]
fn nearest_blocks<S: Simd>(simd: S, angles: &mut [[Euler; 8]], rotations: &[[Quat; 8]], tile: &mut [Block; TILE]) {
    for (angles, rotations) in angles.chunks_mut(TILE).zip(rotations.chunks(TILE)) {
        let tile = &mut tile[..angles.len()];
        for ((block, angles), rotations) in tile.iter_mut().zip(&*angles).zip(rotations) {
            block.gather(simd, angles, rotations);
        }
        for block in &mut *tile {
            block.solve(simd);
        }
        for ((block, angles), rotations) in tile.iter().zip(angles).zip(rotations) {
            let scalar_lanes = block.choose(simd, angles);
            if scalar_lanes != 0 {
                nearest_scalar(scalar_lanes, angles, rotations);
            }
        }
    }
}

#[cold]
fn nearest_scalar(lanes: u64, angles: &mut [Euler; 8], rotations: &[Quat; 8]) {
    for lane in (0..8).filter(|lane| lanes >> lane & 1 == 1) {
        angles[lane] = angles[lane].nearest(rotations[lane]);
    }
}

impl Block {
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, angles: &[Euler; 8], rotations: &[Quat; 8]) {
        let mut rows = [[0.0; 4]; 8];
        for (row, Euler { degrees, order }) in rows.iter_mut().zip(angles) {
            // These are the bytes of an `Euler`, so the compiler makes it one load.
            *row = [degrees.x, degrees.y, degrees.z, f32::from_bits(*order as u32)];
        }
        let [x, y, z, orders] = load_rows(simd, &rows);
        self.orders.store(orders);
        let swaps = Swaps::new(orders);
        let [a, m, c] = swaps.to_sequence([x, y, z]);
        self.previous[0].store(a);
        self.previous[1].store(m);
        self.previous[2].store(c);

        let [x, y, z, w] = load_rows(simd, bytemuck::cast_ref(rotations));
        let [x, y, z] = swaps.to_sequence([x, y, z]);
        let y = negate_by(y, swaps.left_handed());
        let (difference, sum) = ([w + y, x - z], [w - y, x + z]);
        let difference_squared = difference[0].mul_add(difference[0], difference[1] * difference[1]);
        let sum_squared = sum[0].mul_add(sum[0], sum[1] * sum[1]);
        self.weights[0].store(difference_squared);
        self.weights[1].store(sum_squared);

        let (real, imaginary) = (sum[1] * difference[1], sum[0] * difference[1]);
        self.real[0].store(sum[0].mul_sub(difference[0], real));
        self.imaginary[0].store(sum[1].mul_add(difference[0], imaginary));
        self.real[1].store((difference_squared * sum_squared).sqrt());
        self.imaginary[1].store(negate_by((difference_squared - sum_squared) * 0.5, swaps.left_handed()));
        self.real[2].store(sum[0].mul_add(difference[0], real));
        self.imaginary[2].store(sum[1].mul_sub(difference[0], imaginary));
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S) {
        self.angles[0].store(argument(self.real[0].load(simd), self.imaginary[0].load(simd)));
        let sin = self.imaginary[1].load(simd);
        self.angles[1].store(negate_by(first_quadrant(self.real[1].load(simd), sin.abs()), sin.bitcast()));
        self.angles[2].store(argument(self.real[2].load(simd), self.imaginary[2].load(simd)));
    }

    /// Writes the nearest angles. Returns a bit for each lane that it left alone: those at gimbal lock, and those with
    /// numbers too large, too small or not finite.
    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, angles: &mut [Euler; 8]) -> u64 {
        let [a, m, c] = load_three(simd, &self.angles);
        let [old_a, old_m, old_c] = load_three(simd, &self.previous);

        // The other triple is half a turn farther on each outer axis, and (180 - d)² - d² = 360 (90 - d).
        let other_m = negate_by(f32x8::splat(simd, 180.0), m.bitcast()) - m;
        let (step, other_step) = (wrap(m - old_m), wrap(other_m - old_m));
        let outer_steps = wrap(a - old_a).abs() + wrap(c - old_c).abs();
        let other = other_step.mul_sub(other_step, step * step).simd_lt(outer_steps.mul_sub(360.0, 360.0 * 180.0));

        let (a, step_a) = wind(other.select(opposite(a), a), old_a);
        let (m, step_m) = wind(other.select(other_m, m), old_m);
        let (c, step_c) = wind(other.select(opposite(c), c), old_c);

        // The squared angle between the old and new rotations, times `total`, in a form that does not cancel.
        let (difference_weight, sum_weight) = (self.weights[0].load(simd), self.weights[1].load(simd));
        let swaps = Swaps::new(self.orders.load(simd));
        let (total, difference, sum) = (difference_weight + sum_weight, step_a - step_c, step_a + step_c);
        let outer_error = (difference * difference).mul_add(difference_weight, sum * sum * sum_weight);
        let moved = outer_error.simd_gt((-step_m).mul_add(step_m, (FIT_DEGREES * FIT_DEGREES) as f32) * total);

        let size = old_a.mul_add(old_a, old_m.mul_add(old_m, old_c.mul_add(old_c, total)));
        let ordinary = size.simd_lt(MAX_SQUARED_SIZE)
            & self.real[1].load(simd).simd_gt(total.mul_add(LOCK_RADIANS as f32, MIN_COSINE));
        let new = moved & ordinary;
        let [x, y, z] = swaps.to_xyz([new.select(a, old_a), new.select(m, old_m), new.select(c, old_c)]);
        for (lane, row) in transpose_halves(simd, [x, y, z, z]).into_iter().enumerate() {
            let (low, high) = row.split();
            angles[lane].degrees = Vec3::from_slice(low.as_slice());
            angles[lane + 4].degrees = Vec3::from_slice(high.as_slice());
        }
        !ordinary.to_bitmask() & 0xff
    }
}

/// Each lane's order, as up to three swaps that take x, y, z to the sequence applied.
#[derive(Clone, Copy)]
struct Swaps<S: Simd>([mask32x8<S>; 3]);

impl<S: Simd> Swaps<S> {
    /// Takes the bits of [`EulerOrder`](crate::EulerOrder), whose variants are in alphabetical order.
    #[inline(always)]
    fn new(orders: f32x8<S>) -> Self {
        let orders: i32x8<S> = orders.bitcast();
        Self([orders.simd_gt(1), orders.simd_gt(3), (orders & 1).simd_eq(1)])
    }

    /// Returns all ones in the lanes with an odd number of swaps.
    #[inline(always)]
    fn left_handed(self) -> u32x8<S> {
        (self.0[0] ^ self.0[1] ^ self.0[2]).to_vector().bitcast()
    }

    #[inline(always)]
    fn to_sequence(self, [x, y, z]: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
        let (first, middle) = swap(self.0[0], x, y);
        let (first, last) = swap(self.0[1], first, z);
        let (middle, last) = swap(self.0[2], middle, last);
        [first, middle, last]
    }

    #[inline(always)]
    fn to_xyz(self, [first, middle, last]: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
        let (middle, last) = swap(self.0[2], middle, last);
        let (first, z) = swap(self.0[1], first, last);
        let (x, y) = swap(self.0[0], first, middle);
        [x, y, z]
    }
}

#[inline(always)]
fn swap<S: Simd>(lanes: mask32x8<S>, one: f32x8<S>, other: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    (lanes.select(other, one), lanes.select(one, other))
}

/// Reads eight rows of four numbers as four vectors.
#[inline(always)]
fn load_rows<S: Simd>(simd: S, rows: &[[f32; 4]; 8]) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        *pair = f32x4::load_array_ref(simd, &rows[lane]).combine(f32x4::load_array_ref(simd, &rows[lane + 4]));
    }
    transpose_halves(simd, pairs)
}

#[inline(always)]
fn load_three<S: Simd>(simd: S, [first, middle, last]: &[Lanes; 3]) -> [f32x8<S>; 3] {
    [first.load(simd), middle.load(simd), last.load(simd)]
}

/// Returns the nearest whole number of turns.
#[inline(always)]
fn turns<S: Simd>(degrees: f32x8<S>) -> f32x8<S> {
    degrees.mul_add(1.0 / 360.0, ROUNDER) - ROUNDER
}

/// Brings an angle within ±180°.
#[inline(always)]
fn wrap<S: Simd>(degrees: f32x8<S>) -> f32x8<S> {
    turns(degrees).mul_add(-360.0, degrees)
}

/// Returns the angle half a turn away, within ±180°.
#[inline(always)]
fn opposite<S: Simd>(degrees: f32x8<S>) -> f32x8<S> {
    degrees - negate_by(f32x8::splat(degrees.simd, 180.0), degrees.bitcast())
}

/// Returns `degrees` with the whole turns that bring it nearest to `target`, and the step there from `target`.
#[inline(always)]
fn wind<S: Simd>(degrees: f32x8<S>, target: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let turns = turns(target - degrees);
    // Unwinding the target keeps the digits that winding the angle rounds away.
    (turns.mul_add(360.0, degrees), degrees - turns.mul_add(-360.0, target))
}

/// Returns the direction of a complex number in degrees.
#[inline(always)]
fn argument<S: Simd>(real: f32x8<S>, imaginary: f32x8<S>) -> f32x8<S> {
    let from_vertical = first_quadrant(imaginary.abs(), real.abs());
    negate_by(90.0 - negate_by(from_vertical, real.bitcast()), imaginary.bitcast())
}

/// [`argument`] for parts that are not negative: 45° plus the arctangent of a number within ±1.
#[inline(always)]
fn first_quadrant<S: Simd>(real: f32x8<S>, imaginary: f32x8<S>) -> f32x8<S> {
    // The minimax fit of R in atan t = t (45 + (1 - t²) R(t²)), off by at most 2.3e-6°. The form is exact on the axes.
    const R: [f32; 7] = [12.295_739, -6.800_778, 4.626_705_6, -3.336_718, 2.172_621_5, -1.009_083_7, 0.227_763_62];
    let t = (imaginary - real) / (imaginary + real);
    let square = t * t;
    let mut sum = square.mul_add(R[6], R[5]);
    for &coefficient in R[..5].iter().rev() {
        sum = sum.mul_add(square, coefficient);
    }
    sum.mul_add(1.0 - square, 45.0).mul_add(t, 45.0)
}
