//! One number over the frames, and the ways to code it.

use crate::clip::compact::{Lane, MAX_WIDTH, Range, Rate};

/// What describing a constant or a lane takes.
const HEADER_BITS: f32 = 64.0;
/// The errors of rounding are spread evenly over a step, and have this share of it as their root mean square.
const ROUNDING_ERROR: f32 = 0.29;
/// The error of a fit comes in peaks. This share of the highest does as much harm as an even error.
const PEAK_ERROR: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Coding {
    Rest,
    Constant(f32),
    Lane(LaneCoding),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LaneCoding {
    pub(super) rate: Rate,
    pub(super) width: u8,
    range: Range,
}

impl LaneCoding {
    pub(super) fn at(self, target: usize) -> Lane {
        Lane { target: target as u32, rate: self.rate, width: self.width, range: self.range }
    }
}

/// A coding, with its size and an estimate of its error.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) coding: Coding,
    pub(super) bits: f32,
    pub(super) error: f32,
}

/// The control points at one rate, before they are rounded.
struct Fit {
    low: f32,
    high: f32,
    worst_error: f32,
}

pub(super) struct Curve {
    rest: f32,
    frames: usize,
    /// Whether the lowest and highest values get codes of their own, as a scale of 0 and a weight of 1 need.
    keeps_ends: bool,
    /// By rate.
    fits: Vec<Fit>,
    /// The Pareto front: the choices that no other beats in both size and error, the smallest first.
    pub(super) pareto: Vec<Choice>,
}

impl Curve {
    pub(super) fn new(values: &[f32], rest: f32, keeps_ends: bool) -> Self {
        let (low, high) = bounds(values.iter().copied());
        let fit = |rate| {
            let points: Vec<f32> = fit(values, rate).into_iter().map(|point| point as f32).collect();
            let mut line = values.to_vec();
            interpolate(&points, rate, &mut line);
            let (low, high) = bounds(points.into_iter());
            Fit { low, high, worst_error: line.iter().zip(values).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max) }
        };
        let fits = if low < high { Rate::all(values.len()).map(fit).collect() } else { Vec::new() };
        let mut curve = Self { rest, frames: values.len(), keeps_ends, fits, pareto: Vec::new() };

        let mut choices = vec![
            Choice { coding: Coding::Rest, bits: 0.0, error: PEAK_ERROR * (high - rest).max(rest - low) },
            Choice {
                coding: Coding::Constant(low.midpoint(high)),
                bits: HEADER_BITS,
                error: PEAK_ERROR * (high - low) / 2.0,
            },
        ];
        choices.extend(curve.lanes());
        choices.sort_by(|one, other| one.bits.total_cmp(&other.bits).then_with(|| one.error.total_cmp(&other.error)));
        for choice in choices {
            if curve.pareto.last().is_none_or(|last| choice.error < last.error) {
                curve.pareto.push(choice);
            }
        }
        curve
    }

    /// Returns the smallest coding, with its codes, that keeps each value within what is `allowed` for it.
    pub(super) fn smallest_within(
        values: &[f32],
        rest: f32,
        allowed: impl Fn(f32) -> f32,
    ) -> Option<(Coding, Vec<u32>)> {
        let curve = Self::new(values, rest, true);
        let most = values.iter().map(|&value| allowed(value)).fold(0.0, f32::max);
        let may_fit = |choice: &Choice| match choice.coding {
            Coding::Lane(lane) => curve.fits[usize::from(lane.rate.0)].worst_error <= most,
            _ => false,
        };
        let mut choices: Vec<Choice> = curve.lanes().filter(may_fit).collect();
        choices.extend(curve.pareto.iter().filter(|choice| !matches!(choice.coding, Coding::Lane(_))));
        choices.sort_by(|one, other| one.bits.total_cmp(&other.bits));
        for Choice { coding, .. } in choices {
            let mut decoded = values.to_vec();
            let codes = curve.code(coding, &mut decoded);
            if decoded.iter().zip(values).all(|(decoded, &value)| (decoded - value).abs() <= allowed(value)) {
                return Some((coding, codes));
            }
        }
        None
    }

    fn lanes(&self) -> impl Iterator<Item = Choice> + '_ {
        (0..self.fits.len() as u8).flat_map(move |rate| (1..=MAX_WIDTH).map(move |width| self.lane(Rate(rate), width)))
    }

    pub(super) fn is_constant(&self) -> bool {
        self.fits.is_empty()
    }

    /// The curve must not be constant.
    pub(super) fn lane(&self, rate: Rate, width: u8) -> Choice {
        let Fit { low, high, worst_error } = self.fits[usize::from(rate.0)];
        // Otherwise the outermost codes lie half a step inside.
        let inset = if self.keeps_ends { 0.0 } else { (high - low) / (2u32 << width) as f32 };
        let range = Range::covering(low + inset, high - inset, width);
        Choice {
            coding: Coding::Lane(LaneCoding { rate, width, range }),
            bits: HEADER_BITS + (rate.points(self.frames) * usize::from(width)) as f32,
            error: (PEAK_ERROR * worst_error).hypot(ROUNDING_ERROR * range.step()),
        }
    }

    /// Returns the choice with the least bits plus `price` times its squared error.
    pub(super) fn cheapest(&self, price: f64) -> Choice {
        let (mut cheapest, mut least) = (&self.pareto[0], f64::INFINITY);
        for choice in &self.pareto {
            if f64::from(choice.bits) >= least {
                break;
            }
            let cost = f64::from(choice.bits) + price * f64::from(choice.error).powi(2);
            if cost < least {
                (cheapest, least) = (choice, cost);
            }
        }
        *cheapest
    }

    /// Codes values that are at least close to the curve's own, and replaces them with what will be decoded.
    pub(super) fn code(&self, coding: Coding, values: &mut [f32]) -> Vec<u32> {
        match coding {
            Coding::Rest => values.fill(self.rest),
            Coding::Constant(value) => values.fill(value),
            Coding::Lane(LaneCoding { rate, width, range }) => {
                let codes: Vec<u32> = fit(values, rate).into_iter().map(|point| range.encode(point, width)).collect();
                let points: Vec<f32> = codes.iter().map(|&code| range.decode(code)).collect();
                interpolate(&points, rate, values);
                return codes;
            }
        }
        Vec::new()
    }
}

fn bounds(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// Returns the control points whose straight lines have the least squared distance from the values.
fn fit(values: &[f32], rate: Rate) -> Vec<f64> {
    if rate == Rate(0) {
        return values.iter().map(|&value| f64::from(value)).collect();
    }
    // The normal equations are tridiagonal: `off_diagonal[i]` ties point `i` to the next.
    let last = rate.points(values.len()) - 1;
    let (mut diagonal, mut off_diagonal, mut points) = (vec![0.0; last + 1], vec![0.0; last], vec![0.0; last + 1]);
    for point in 0..last {
        let steps = rate.steps_after(point, values.len());
        let share = 1.0 / steps as f64;
        for (step, &value) in values[point << rate.0..][..steps].iter().enumerate() {
            let (fraction, value) = (step as f64 * share, f64::from(value));
            diagonal[point] += (1.0 - fraction) * (1.0 - fraction);
            diagonal[point + 1] += fraction * fraction;
            off_diagonal[point] += fraction * (1.0 - fraction);
            points[point] += (1.0 - fraction) * value;
            points[point + 1] += fraction * value;
        }
    }
    diagonal[last] += 1.0;
    points[last] += f64::from(values[values.len() - 1]);

    // The Thomas algorithm: eliminate forwards, then substitute backwards.
    for point in 0..last {
        let factor = off_diagonal[point] / diagonal[point];
        diagonal[point + 1] -= factor * off_diagonal[point];
        points[point + 1] -= factor * points[point];
    }
    points[last] /= diagonal[last];
    for point in (0..last).rev() {
        points[point] = (points[point] - off_diagonal[point] * points[point + 1]) / diagonal[point];
    }
    points
}

fn interpolate(points: &[f32], rate: Rate, values: &mut [f32]) {
    let frames = values.len();
    for (point, pair) in points.windows(2).enumerate() {
        let steps = rate.steps_after(point, frames);
        let slope = (pair[1] - pair[0]) / steps as f32;
        for (step, value) in values[point << rate.0..][..steps].iter_mut().enumerate() {
            *value = pair[0] + slope * step as f32;
        }
    }
    values[frames - 1] = points[points.len() - 1];
}
