use super::{Behaviour, Control, Controls, Parts, edit};
use crate::glam::Vec2;
use crate::input::Interaction;
use crate::tree::Tree;
use crate::widget::SliderRange;
use crate::{Anchor, Button, Event, EventKind, Part, compute};

#[derive(Clone, Debug)]
pub(crate) struct Slider {
    range: SliderRange,
    pub value: f32,
    /// While a pointer holds the track, the value that a cancel goes back to.
    before_press: Option<f32>,
}

impl Slider {
    pub(super) fn new(tree: &mut Tree, parts: &Parts, range: SliderRange, value: f32) -> Self {
        let mut slider = Self { range, value, before_press: None };
        slider.set(tree, parts, value);
        slider
    }

    pub(crate) fn set(&mut self, tree: &mut Tree, parts: &Parts, value: f32) {
        self.value = self.range.nearest(value);
        let fraction = self.range.fraction(self.value) as f32;
        for knob in parts.all(Part::Knob) {
            edit(tree, knob, |knob| knob.placement = Anchor::point(fraction, 0.5).into());
        }
        for fill in parts.all(Part::Fill) {
            edit(tree, fill, |fill| fill.fill_amount = fraction);
        }
    }
}

/// Returns the fraction of the slider's range at a point of the screen, and whether the point's x is on the track.
fn locate(tree: &mut Tree, parts: &Parts, position: Vec2) -> Option<(f64, bool)> {
    compute::refresh(tree);
    let track = &tree.nodes[parts.first(tree, Part::Track)?].placed;
    let knob = parts.first(tree, Part::Knob).map_or(0.0, |knob| tree.nodes[knob].placed.bounds.size().x);
    let (x, width) = (track.to_local(position)?.x - track.bounds.min.x, track.bounds.size().x);
    let fraction = (x - knob / 2.0) / (width - knob);
    (width > knob).then_some((fraction.into(), (-knob / 2.0..=width + knob / 2.0).contains(&x)))
}

impl Controls {
    pub(super) fn react_to_sliding(&mut self, tree: &mut Tree, interaction: &mut Interaction, event: Event) {
        let Some(Control { behaviour: Behaviour::Slider(slider), parts }) = self.controls.get_mut(event.object.0)
        else {
            return;
        };
        let mut pointed = || locate(tree, parts, event.position?);
        let wanted = match event.kind {
            EventKind::Adjust(direction) => Some(slider.range.next(slider.value, direction)),
            EventKind::Press(Button::Primary) => {
                if let Some((fraction, true)) = pointed() {
                    slider.before_press = Some(slider.value);
                    Some(slider.range.at(fraction))
                } else {
                    slider.before_press = None;
                    None
                }
            }
            EventKind::Drag(_) if slider.before_press.is_some() => {
                pointed().map(|(fraction, _)| slider.range.at(fraction))
            }
            EventKind::Cancel(Button::Primary) => slider.before_press.take(),
            _ => None,
        };
        if let Some(value) = wanted.filter(|&value| value != slider.value) {
            slider.set(tree, parts, value);
            interaction.events.push(Event { kind: EventKind::ValueChanged(slider.value), ..event });
        }
    }
}
