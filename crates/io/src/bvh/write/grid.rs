/// Even times from zero. There is one frame more than there are steps.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) steps: usize,
    pub(super) frame_time: f64,
}

impl Grid {
    /// Returns the grid that ends exactly at `length`, with the frame time that takes the fewest digits.
    pub(super) fn over(length: f32, steps: usize) -> Self {
        let exact = f64::from(length) / steps as f64;
        let mut rounded = (0..17).filter_map(|digits| format!("{exact:.digits$e}").parse::<f64>().ok());
        let frame_time = rounded.find(|frame_time| (frame_time * steps as f64) as f32 == length).unwrap_or(exact);
        Self { steps, frame_time }
    }

    pub(super) fn time(self, frame: f64) -> f32 {
        (frame * self.frame_time) as f32
    }

    pub(super) fn times(self) -> impl Iterator<Item = f32> {
        (0..=self.steps).map(move |frame| self.time(frame as f64))
    }
}
