//! How the feet move over the ground. Lengths are in lengths of the leg, and y is up.
//!
//! Under a motion that runs on the spot the ground itself moves, as the lowest part of a foot does.

use bunraku_math::glam::DVec3;

/// Hips that go slower than this, a second, may be running on the spot.
const ON_THE_SPOT: f64 = 0.25;
/// They are not if they ever get this far from where they began, as in a run that turns back.
const AWAY: f64 = 0.5;
/// The floor is the height that the lower foot is under for this share of the time.
const FLOOR_SHARE: f64 = 0.05;

/// The feet between two samples: each leg's ankle and toe.
pub(crate) struct Moment {
    pub(crate) heights: [[f64; 2]; 2],
    pub(crate) velocities: [[DVec3; 2]; 2],
    pub(crate) hips_velocity: DVec3,
}

pub(crate) struct Steps {
    pub(crate) moments: Vec<Moment>,
    /// The heights at which an ankle and a toe stand.
    pub(crate) floor: [f64; 2],
    /// The ground's velocity.
    pub(crate) ground: DVec3,
    pub(crate) leg_length: f64,
}

impl Steps {
    /// Takes evenly spaced samples of the hips, and of each leg's thigh, shin, ankle and toe. Returns `None` for fewer
    /// than two, or for legs of no length.
    pub(crate) fn follow(mut samples: impl Iterator<Item = (DVec3, [[DVec3; 4]; 2])>, interval: f64) -> Option<Self> {
        let mut last = samples.next()?;
        let [thigh, shin, ankle, _] = last.1[0];
        let leg = thigh.distance(shin) + shin.distance(ankle);
        if !leg.is_normal() {
            return None;
        }
        let mut moments = Vec::new();
        for next in samples {
            let ends = [0, 1].map(|side| [2, 3].map(|joint| (last.1[side][joint], next.1[side][joint])));
            moments.push(Moment {
                heights: ends.map(|foot| foot.map(|(from, to)| from.y.midpoint(to.y) / leg)),
                velocities: ends.map(|foot| foot.map(|(from, to)| (to - from) / (leg * interval))),
                hips_velocity: (next.0 - last.0) / (leg * interval),
            });
            last = next;
        }
        let floor = [0, 1].map(|part| {
            quantile(moments.iter().map(|moment| moment.heights[0][part].min(moment.heights[1][part])), FLOOR_SHARE)
        });
        if moments.is_empty() {
            return None;
        }
        Some(Self { ground: ground_velocity(&moments, floor, interval), moments, floor, leg_length: leg })
    }
}

/// Returns the velocity of the ground under the clip: that of the lowest part of a foot, while it is low.
fn ground_velocity(moments: &[Moment], floor: [f64; 2], interval: f64) -> DVec3 {
    let (mut travel, mut farthest) = (DVec3::ZERO, 0.0_f64);
    for moment in moments {
        travel += moment.hips_velocity.with_y(0.0) * interval;
        farthest = farthest.max(travel.length());
    }
    if farthest > AWAY || travel.length() > ON_THE_SPOT * interval * moments.len() as f64 {
        return DVec3::ZERO;
    }
    let lowest = moments.iter().map(|moment| {
        let part =
            |(side, part): (usize, usize)| (moment.heights[side][part] - floor[part], moment.velocities[side][part]);
        let [first, others @ ..] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(part);
        others.into_iter().fold(first, |lowest, other| if other.0 < lowest.0 { other } else { lowest })
    });
    let limit = quantile(lowest.clone().map(|(height, _)| height), 0.5);
    let standing = lowest.filter(|&(height, _)| height <= limit).map(|(_, velocity)| velocity);
    DVec3::new(
        quantile(standing.clone().map(|velocity| velocity.x), 0.5),
        0.0,
        quantile(standing.map(|velocity| velocity.z), 0.5),
    )
}

/// Returns the value that this part of them lie below, or 0 if there are none.
pub(crate) fn quantile(values: impl Iterator<Item = f64>, part: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values.get((part * values.len().saturating_sub(1) as f64) as usize).copied().unwrap_or(0.0)
}
