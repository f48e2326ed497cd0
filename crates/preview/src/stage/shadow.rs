use bunraku_math::glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Triangle, raster};

/// Toward the sun.
pub(super) const SUN: Vec3 = Vec3::new(0.28, 0.8, 0.53);

/// Cells along each side of the mask, and the empty ones at its edges.
const SIZE: usize = 256;
const MARGIN: f32 = 4.0;

/// What the solids cover as seen from the sun. Only the ground receives shadows, so no depth is needed.
pub(super) struct Shadow {
    mask: Vec<f32>,
    corner: Vec2,
    cells_per_unit: Vec2,
}

impl Shadow {
    pub(super) fn cast_by(solids: &[Triangle]) -> Self {
        let points = solids.iter().flat_map(|solid| solid.corners).map(flatten).filter(|point| point.is_finite());
        let (low, high) = points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let extent = (high - low).max(Vec2::splat((high - low).max_element() / 2.0));
        let mut shadow =
            Self { mask: vec![0.0; SIZE * SIZE], corner: low, cells_per_unit: (SIZE as f32 - 2.0 * MARGIN) / extent };
        for solid in solids {
            let corners = solid.corners.map(|corner| shadow.cell(corner));
            raster::fill(corners, SIZE, SIZE, |[x, y], _| shadow.mask[y * SIZE + x] = 1.0);
        }
        for stride in [1, SIZE] {
            let blurred = shadow.mask.windows(2 * stride + 1).map(|cells| cells[0] + cells[stride] + cells[2 * stride]);
            shadow.mask = [vec![0.0; stride], blurred.map(|sum| sum / 3.0).collect(), vec![0.0; stride]].concat();
        }
        shadow
    }

    /// Returns from 0 in full sun to 1 in full shade.
    pub(super) fn at(&self, point: Vec3) -> f32 {
        let cell = self.cell(point) - 0.5;
        if !(cell.cmpge(Vec2::ZERO) & cell.cmplt(Vec2::splat(SIZE as f32 - 1.0))).all() {
            return 0.0;
        }
        let (x, y) = (cell.x as usize, cell.y as usize);
        let row = |y: usize| Vec2::from_slice(&self.mask[y * SIZE + x..]);
        let between = row(y).lerp(row(y + 1), cell.y - y as f32);
        between.x + (between.y - between.x) * (cell.x - x as f32)
    }

    fn cell(&self, point: Vec3) -> Vec2 {
        (flatten(point) - self.corner) * self.cells_per_unit + MARGIN
    }
}

/// Follows a sunbeam to y = 0.
fn flatten(point: Vec3) -> Vec2 {
    point.xz() - SUN.xz() * (point.y / SUN.y)
}
