//! Where the camera goes, given the box round the figure at each moment.
//!
//! The camera moves with the smoothed centre of the boxes, along the axes on which the figure travels. It stands as
//! near as it can while every box, relative to that path, is in the picture.

use bunraku_math::glam::{BVec3, Quat, Vec3};

use crate::Camera;
use crate::bounds::Bounds;

const PITCH_DEGREES: f32 = 14.0;

/// The camera follows the figure's centre averaged over this long to either side, so that it does not sway with steps.
const SMOOTHING_SECONDS: f32 = 0.5;

/// The share of the picture that the boxes may fill.
const FILL: f32 = 0.94;

// These are parts of the figure's size, chosen by eye.
/// The camera follows travel over the ground that is farther than sway on the spot.
const FOLLOWED_TRAVEL: f32 = 0.4;
/// The camera follows a climb or a fall that is farther than a jump.
const FOLLOWED_RISE: f32 = 1.5;
const PADDING: f32 = 0.02;
/// The most that the figure may sink below the floor.
const MAX_SINKING: f32 = 0.03;

#[derive(Debug)]
pub(super) struct Framing {
    /// The figure's longest side.
    pub(super) size: f32,
    pub(super) floor: f32,
    pub(super) grid_spacing: f32,
    /// What the camera moves with, at even steps from the start to the end.
    path: Vec<Vec3>,
    /// Relative to the path.
    camera: Camera,
}

impl Framing {
    /// Takes at least two boxes, at even steps over `seconds`. They are square to the camera, which fits them more
    /// tightly; `yaw` turns them to the world.
    pub(super) fn new(bounds: &[Option<Bounds>], seconds: f32, yaw: Quat) -> Self {
        let fallback = bounds.iter().flatten().next().copied().unwrap_or(Bounds { low: Vec3::ZERO, high: Vec3::ZERO });
        let bounds: Vec<Bounds> = bounds.iter().map(|bounds| bounds.unwrap_or(fallback)).collect();
        let around = |points: Vec<Vec3>| Bounds::of(points).unwrap_or(fallback);
        let whole = around(bounds.iter().flat_map(|bounds| [bounds.low, bounds.high]).collect());
        let size = bounds.iter().map(|bounds| bounds.extent().max_element()).fold(0.0, f32::max);
        // A lone joint has no size but that of its path.
        let size = if size.is_normal() { size } else { whole.size() };

        let centers: Vec<Vec3> = bounds.iter().map(|bounds| bounds.center()).collect();
        let range = around(centers.clone()).extent() / size;
        let (across, up) = (range.x.max(range.z) > FOLLOWED_TRAVEL, range.y > FOLLOWED_RISE);
        let followed = Vec3::from(BVec3::new(across, up, across));
        let reach = (SMOOTHING_SECONDS / seconds * (centers.len() - 1) as f32) as usize;
        let path: Vec<Vec3> = smooth(&centers, reach).into_iter().map(|center| center * followed).collect();

        let pad = Vec3::splat(size * PADDING);
        let padded =
            bounds.iter().zip(&path).map(|(all, &at)| Bounds { low: all.low - at - pad, high: all.high - at + pad });
        let corners: Vec<Vec3> = padded.flat_map(Bounds::corners).collect();
        let camera = fit(&corners, around(corners.clone()).center());
        let camera = Camera::new(yaw * camera.eye, yaw * camera.target);
        let path: Vec<Vec3> = path.into_iter().map(|point| yaw * point).collect();

        // A whole number of cells to a lap lets a travelling loop repeat without a jump.
        let travel = (path[path.len() - 1] - path[0]).abs().max_element();
        let cells = (travel / (size / 4.0)).round();
        let grid_spacing = if cells >= 1.0 { travel / cells } else { size / 4.0 };
        // Not the very lowest point, or a toe that dips once would leave every other step in the air.
        let mut lows: Vec<f32> = bounds.iter().map(|bounds| bounds.low.y).collect();
        lows.sort_by(f32::total_cmp);
        let floor = lows[lows.len() / 4].min(whole.low.y + MAX_SINKING * size);
        Self { size, floor, grid_spacing, path, camera }
    }

    pub(super) fn camera(&self, fraction: f32) -> Camera {
        let step = fraction * (self.path.len() - 1) as f32;
        let before = (step as usize).min(self.path.len() - 2);
        let offset = self.path[before].lerp(self.path[before + 1], step - before as f32);
        Camera::new(self.camera.eye + offset, self.camera.target + offset)
    }
}

/// Averages each point with `reach` to either side. Beyond an end the path is reflected through its end point,
/// so that the ends stay and steady travel is unchanged.
fn smooth(points: &[Vec3], reach: usize) -> Vec<Vec3> {
    let last = points.len() as isize - 1;
    let reach = reach.min(last as usize) as isize;
    let point = |index: isize| {
        let end = index.clamp(0, last);
        2.0 * points[end as usize] - points[(2 * end - index) as usize]
    };
    (0..=last).map(|index| (index - reach..=index + reach).map(point).sum::<Vec3>() / (2 * reach + 1) as f32).collect()
}

/// Returns the nearest camera on the +z side that has every point in a square picture.
fn fit(points: &[Vec3], target: Vec3) -> Camera {
    let probe = Camera::orbit(Vec3::ZERO, 1.0, 0.0, PITCH_DEGREES);
    let (to_view, slope) = (probe.axes().transpose(), probe.half_height() * FILL);
    let needed = |point: Vec3| point.x.abs().max(point.y.abs()) / slope - point.z;
    let distance = points.iter().map(|&point| needed(to_view * (point - target))).fold(0.0, f32::max);
    Camera::orbit(target, distance, 0.0, PITCH_DEGREES)
}
