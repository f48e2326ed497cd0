use std::sync::Arc;

use crate::error::{finite, not_negative};
use crate::{Color, Ease, Error, Param};

/// What is happening to an object. Where several apply, the first that has a param counts, in the order
/// `Disabled`, `Pressed`, `Hover`, `Focused`, `Checked`, `Normal`; and likewise the first that has a paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// Always applies.
    Normal,
    /// The object has the focus.
    Focused,
    /// A pointer is over the object.
    Hover,
    /// A button was pressed on the object and is still held.
    Pressed,
    /// The object or an ancestor is not enabled.
    Disabled,
    /// The object is a toggle that is on, or the selected tab.
    Checked,
}

const STATES: usize = State::Checked as usize + 1;

/// A param for each [`State`], and how an object goes from one to the next. Clones share the table.
///
/// The param applies on top of the object's own: translations and rotations add, scales and colours multiply. So
/// one table serves many objects, and does not disturb their tweens.
///
/// ```
/// use bunraku_layout::{Color, Ease, Param, State, States};
///
/// let button = States::new(0.1, Ease::QuadOut)
///     .with(State::Hover, Param::from_color(Color::gray(1.3)).with_scale([1.1, 1.1]))
///     .with(State::Pressed, Param::from_translation([0.0, 2.0]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct States(Arc<Table>);

#[derive(Clone, Debug, PartialEq)]
struct Table {
    params: [Option<Param>; STATES],
    paints: [Option<Color>; STATES],
    seconds: f32,
    ease: Ease,
    is_of_parent: bool,
}

impl States {
    /// Makes an empty table whose transitions take `seconds`.
    pub fn new(seconds: f32, ease: Ease) -> Self {
        Self(Arc::new(Table { params: [None; STATES], paints: [None; STATES], seconds, ease, is_of_parent: false }))
    }

    /// Sets the param of one state.
    #[must_use]
    pub fn with(mut self, state: State, param: Param) -> Self {
        Arc::make_mut(&mut self.0).params[state as usize] = Some(param);
        self
    }

    /// Sets the colour of the object's own shape in one state. It takes the place of a solid paint and tints a
    /// texture, and unlike a param's colour it leaves the object's text and children alone.
    #[must_use]
    pub fn with_paint(mut self, state: State, color: Color) -> Self {
        Arc::make_mut(&mut self.0).paints[state as usize] = Some(color);
        self
    }

    /// Follows the state of the nearest ancestor that can be hit or focused, as a toggle's knob does.
    #[must_use]
    pub fn of_parent(mut self) -> Self {
        Arc::make_mut(&mut self.0).is_of_parent = true;
        self
    }

    pub(crate) fn is_of_parent(&self) -> bool {
        self.0.is_of_parent
    }

    fn style(&self, status: Status, enabled: bool) -> StateStyle {
        let by_priority = [
            (State::Disabled, !enabled),
            (State::Pressed, status.presses > 0),
            (State::Hover, status.hovers > 0),
            (State::Focused, status.focused),
            (State::Checked, status.checked),
            (State::Normal, true),
        ];
        let applying = || by_priority.into_iter().filter(|&(_, applies)| applies).map(|(state, _)| state as usize);
        let param = applying().find_map(|state| self.0.params[state]).unwrap_or_default();
        match applying().find_map(|state| self.0.paints[state]) {
            Some(paint) => StateStyle { param, paint, paint_weight: 1.0 },
            None => StateStyle { param, ..StateStyle::default() },
        }
    }

    /// Returns the param that an object would have without the pointer and the focus.
    pub(crate) fn resting_param(&self, checked: bool, enabled: bool) -> Param {
        self.style(Status { checked, ..Status::default() }, enabled).param
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.0.paints.iter().flatten().try_for_each(|paint| finite("the state's paint", &paint.to_array()))?;
        not_negative("the transition's length", &[self.0.seconds])?;
        self.0.params.iter().flatten().try_for_each(Param::validate)
    }
}

/// What is happening to an object.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Status {
    pub hovers: u32,
    pub presses: u32,
    pub focused: bool,
    pub checked: bool,
}

/// What a state does to an object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StateStyle {
    pub param: Param,
    pub paint: Color,
    /// How far `paint` takes the place of the object's own, from 0 to 1.
    pub paint_weight: f32,
}

impl StateStyle {
    fn lerp(self, to: Self, weight: f32) -> Self {
        // A paint of zero weight has no colour to fade from or to.
        let from_paint = if self.paint_weight == 0.0 { to.paint } else { self.paint };
        let to_paint = if to.paint_weight == 0.0 { from_paint } else { to.paint };
        let paint_weight = (self.paint_weight + (to.paint_weight - self.paint_weight) * weight).clamp(0.0, 1.0);
        Self { param: self.param.lerp(to.param, weight), paint: from_paint.lerp(to_paint, weight), paint_weight }
    }
}

/// An object's transition to the style of its current state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StateTransition {
    /// The blended style at this moment.
    pub now: StateStyle,
    from: StateStyle,
    /// `None` until the first state, which is taken without a transition.
    to: Option<StateStyle>,
    elapsed: f32,
    fading: bool,
}

impl StateTransition {
    /// Starts a transition if the state's style has changed. Returns whether [`advance`](Self::advance) has to be
    /// called from now on.
    pub(crate) fn follow(&mut self, states: &States, status: Status, enabled: bool) -> bool {
        let wanted = states.style(status, enabled);
        match self.to.replace(wanted) {
            Some(before) if before == wanted => false,
            Some(_) if states.0.seconds > 0.0 => {
                (self.from, self.elapsed) = (self.now, 0.0);
                let was_fading = std::mem::replace(&mut self.fading, true);
                !was_fading
            }
            _ => {
                (self.from, self.now) = (wanted, wanted);
                false
            }
        }
    }

    /// Returns whether the transition goes on.
    pub(crate) fn advance(&mut self, seconds: f32, states: Option<&States>) -> bool {
        self.elapsed += seconds;
        let to = self.to.unwrap_or_default();
        let unfinished = states.map(|states| &states.0).filter(|table| self.elapsed < table.seconds);
        self.now = unfinished.map_or(to, |table| self.from.lerp(to, table.ease.apply(self.elapsed / table.seconds)));
        self.fading = unfinished.is_some();
        self.fading
    }
}
