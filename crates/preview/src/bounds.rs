use bunraku_math::glam::{BVec3, Vec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) low: Vec3,
    pub(crate) high: Vec3,
}

impl Bounds {
    /// Leaves out points whose squares are not finite. Returns `None` if that leaves none.
    pub(crate) fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let boxes = points.into_iter().filter(|point| point.length().is_finite()).map(|low| Self { low, high: low });
        boxes.reduce(|one, other| Self { low: one.low.min(other.low), high: one.high.max(other.high) })
    }

    /// Returns the longest side, or 1 for a point.
    pub(crate) fn size(self) -> f32 {
        Some(self.extent().max_element()).filter(|size| size.is_normal()).unwrap_or(1.0)
    }

    pub(crate) fn extent(self) -> Vec3 {
        self.high - self.low
    }

    pub(crate) fn center(self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub(crate) fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.high, self.low)
        })
    }
}
