//! Picks a coding for each number, by rate-distortion optimisation. A *price* is a Lagrange multiplier: the bits that
//! a unit of squared error is worth.
//!
//! 1. Each bone puts a price on its error, and each number takes the coding with the least bits plus the price of what
//!    it does to the bones below it. Prices rise and fall until the measured errors are at the tolerance.
//! 2. Bits are shaved, one number at a time, for as long as the measured errors allow.
//! 3. Lanes that would have a group nearly to themselves join a faster one.

use std::collections::BTreeMap;

use super::curve::{Choice, Coding};
use super::joint::{ROTATION, TRANSLATION};
use super::rig::{NumberId, Rig};
use crate::clip::compact::{GROUP_BYTES, MAX_WIDTH, Rate};

/// The rounds in which prices move both ways, and the most that follow in which they only rise.
const ROUNDS: usize = 8;
const MAX_RISING_ROUNDS: usize = 48;
/// A bone's price at first and at least, in bits a frame for an error of one tolerance.
const FIRST_PRICE: f64 = 4.0;
const MIN_PRICE: f64 = 0.05;
/// A price is multiplied each round by the square of its bone's error over the target. That ratio is held between
/// these, or prices would swing.
const MIN_EXCESS: f64 = 0.5;
const MAX_EXCESS: f64 = 4.0;
/// Once prices only rise, they do so by this factor more, which grows each round so that the search ends.
const FIRST_RISE: f64 = 1.1;
const RISE_A_ROUND: f64 = 0.05;
/// The share of a parent's turn that a bone which turns does not undo.
const CARRIED: f64 = 0.35;
/// How many of the next smaller codings are tried for a number.
const SHAVE_TRIES: usize = 3;
/// A lane that moves to a faster rate tries widths up to this many bits either side of its own.
const WIDTH_TRIES: u8 = 2;
/// The bits that are spent to save a group. It counts double, since it takes time as well as room.
const GROUP_WORTH: f32 = (2 * 8 * GROUP_BYTES) as f32;
/// Shaving ends when so many joints have been coded, times the frames. That takes about a second.
const MAX_WORK: usize = 1 << 24;

/// Returns whether the rig is now coded with no error over `max_error`, a share of the tolerance.
pub(super) fn run(rig: &mut Rig, max_error: f32) -> bool {
    let Some(prices) = settle_prices(rig, max_error) else { return false };
    rig.work = 0;
    shave(rig, &prices, max_error, |_, _| true);
    fill_groups(rig, max_error);
    // Shave again, without moving any lane out of its group.
    let rate = |choice: Choice| if let Coding::Lane(lane) = choice.coding { Some(lane.rate) } else { None };
    shave(rig, &prices, max_error, |now, smaller| rate(smaller).is_none_or(|smaller| Some(smaller) == rate(now)));
    true
}

/// Returns the price of each number's squared error, by joint, or `None` if no prices keep within `max_error`.
fn settle_prices(rig: &mut Rig, max_error: f32) -> Option<Vec<Vec<f64>>> {
    let frames = rig.frames as f64;
    let mut bone_prices = vec![FIRST_PRICE * frames; rig.joints.len()];
    let mut best: Option<(f32, Vec<Vec<f64>>)> = None;
    for round in 0..ROUNDS + MAX_RISING_ROUNDS {
        let prices = number_prices(rig, &bone_prices);
        let bits = choose(rig, &prices);
        if rig.code() <= max_error {
            if best.as_ref().is_none_or(|best| bits < best.0) {
                best = Some((bits, prices));
            }
            if round >= ROUNDS || bits == 0.0 {
                break;
            }
        }
        for (price, coded) in bone_prices.iter_mut().zip(&rig.coded) {
            let excess = f64::from(coded.error / max_error);
            let factor = match round.checked_sub(ROUNDS) {
                None => excess.clamp(MIN_EXCESS, MAX_EXCESS).powi(2),
                Some(late) if excess > 1.0 => {
                    excess.min(MAX_EXCESS).powi(2) * (FIRST_RISE + RISE_A_ROUND * late as f64)
                }
                Some(_) => 1.0,
            };
            *price = (*price * factor).max(MIN_PRICE * frames);
        }
    }
    let (_, prices) = best?;
    choose(rig, &prices);
    rig.code();
    Some(prices)
}

/// The prices of the points that a joint carries: their sum, and that weighted by their distances and squares of those.
#[derive(Clone, Copy, Default)]
struct Moments([f64; 3]);

/// Turns the bones' prices into the numbers', by summing moments from the leaves up.
fn number_prices(rig: &Rig, bone_prices: &[f64]) -> Vec<Vec<f64>> {
    let mut moments = vec![Moments::default(); rig.joints.len()];
    let mut prices = vec![Vec::new(); rig.joints.len()];
    for (index, (joint, link)) in rig.joints.iter().zip(&rig.links).enumerate().rev() {
        let (distance, angle) = (f64::from(joint.bound.distance), f64::from(joint.bound.angle));
        let Moments([sum, first, second]) = moments[index];
        let sum = sum + bone_prices[index] / (distance * distance);
        let (first, second) =
            (first + bone_prices[index] / (distance * angle) / 2.0, second + bone_prices[index] / (angle * angle));
        let price = |index: usize| if TRANSLATION.contains(&index) { sum } else { second };
        prices[index] =
            joint.numbers.iter().map(|number| price(number.index) * f64::from(number.effect).powi(2)).collect();

        if let Some(parent) = link.parent {
            let (length, carried) = (f64::from(link.length), if joint.has_lane_in(ROTATION) { CARRIED } else { 1.0 });
            let (first, second) = (carried * first, carried * carried * second);
            let Moments(above) = &mut moments[parent];
            above[0] += sum;
            above[1] += first + length * sum;
            above[2] += second + 2.0 * length * first + length * length * sum;
        }
    }
    prices
}

/// Gives each number its cheapest coding, and returns the bits of all.
fn choose(rig: &mut Rig, prices: &[Vec<f64>]) -> f32 {
    let mut bits = 0.0;
    for (number, &price) in rig.joints.iter_mut().flat_map(|joint| &mut joint.numbers).zip(prices.iter().flatten()) {
        number.choice = number.curve.cheapest(price);
        bits += number.choice.bits;
    }
    bits
}

/// Tries smaller codings that are `allowed` after the present one, first those that promise the least harm for a bit.
fn shave(rig: &mut Rig, prices: &[Vec<f64>], max_error: f32, allowed: impl Fn(Choice, Choice) -> bool) {
    let mut open = rig.ids();
    while !open.is_empty() {
        let mut tries: Vec<(f64, NumberId, Choice)> = Vec::new();
        for id @ (joint, slot) in std::mem::take(&mut open) {
            let (curve, now) = (&rig.number(id).curve, rig.number(id).choice);
            let smaller = curve.pareto.iter().rev().filter(|choice| choice.bits < now.bits && allowed(now, **choice));
            tries.extend(smaller.take(SHAVE_TRIES).map(|&choice| {
                let harm = prices[joint][slot] * (f64::from(choice.error).powi(2) - f64::from(now.error).powi(2));
                (harm / f64::from(now.bits - choice.bits), id, choice)
            }));
        }
        tries.sort_by(|one, other| one.0.total_cmp(&other.0));
        for (_, id, choice) in tries {
            if rig.work > MAX_WORK {
                return;
            }
            if choice.bits < rig.number(id).choice.bits && rig.try_choice(id, choice, max_error) {
                open.push(id);
            }
        }
        open.sort_unstable();
        open.dedup();
    }
}

/// Moves the lanes of a rate's last group to the next faster rate, where that saves a group and costs less than one.
fn fill_groups(rig: &mut Rig, max_error: f32) {
    for is_rotation in [true, false] {
        let mut sections: BTreeMap<Rate, Vec<(NumberId, u8)>> = BTreeMap::new();
        for id in rig.ids().into_iter().filter(|&id| ROTATION.contains(&rig.number(id).index) == is_rotation) {
            if let Coding::Lane(lane) = rig.number(id).choice.coding {
                sections.entry(lane.rate).or_default().push((id, lane.width));
            }
        }
        while let (Some((_, mut lanes)), Some(mut faster)) = (sections.pop_last(), sections.last_entry()) {
            let (rate, moving) = (*faster.key(), (lanes.len() - 1) % 8 + 1);
            let cost = |&(id, width): &(NumberId, u8)| {
                rig.number(id).curve.lane(rate, width).bits - rig.number(id).choice.bits
            };
            lanes.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
            lanes.truncate(moving);
            let saves_a_group = (faster.get().len() + moving).div_ceil(8) == faster.get().len().div_ceil(8);
            if !saves_a_group || lanes.iter().map(cost).sum::<f32>() > GROUP_WORTH || rig.work > 2 * MAX_WORK {
                continue;
            }
            for (id, width) in lanes {
                for width in width.saturating_sub(WIDTH_TRIES).max(1)..=MAX_WIDTH.min(width + WIDTH_TRIES) {
                    let choice = rig.number(id).curve.lane(rate, width);
                    if rig.try_choice(id, choice, max_error) {
                        faster.get_mut().push((id, width));
                        break;
                    }
                }
            }
        }
    }
}
