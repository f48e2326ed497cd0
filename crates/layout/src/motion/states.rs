use std::sync::Arc;

use crate::error::not_negative;
use crate::{Ease, Error, Param};

/// What is happening to an object. Where several apply, the last of these that has a param counts.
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
}

const STATES: usize = State::Disabled as usize + 1;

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
    seconds: f32,
    ease: Ease,
}

impl States {
    /// Makes an empty table whose transitions take `seconds`.
    pub fn new(seconds: f32, ease: Ease) -> Self {
        Self(Arc::new(Table { params: [None; STATES], seconds, ease }))
    }

    /// Sets the param of one state.
    #[must_use]
    pub fn with(mut self, state: State, param: Param) -> Self {
        Arc::make_mut(&mut self.0).params[state as usize] = Some(param);
        self
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        not_negative("the transition's length", &[self.0.seconds])?;
        self.0.params.iter().flatten().try_for_each(Param::validate)
    }
}

/// An object's state, and its way to that state's param.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Look {
    pub hovers: u32,
    pub presses: u32,
    pub focused: bool,
    /// Where the transition is now.
    pub param: Param,
    from: Param,
    /// `None` until the first state, which is taken without a transition.
    to: Option<Param>,
    elapsed: f32,
    fading: bool,
}

impl Look {
    /// Heads for the param of the present state. Returns whether [`advance`](Self::advance) has to be called from
    /// now on.
    pub(crate) fn follow(&mut self, states: &States, enabled: bool) -> bool {
        let applies: [bool; STATES] = [true, self.focused, self.hovers > 0, self.presses > 0, !enabled];
        let wanted = states.0.params.iter().zip(applies).rev().find_map(|(param, applies)| param.filter(|_| applies));
        let wanted = wanted.unwrap_or_default();
        match self.to.replace(wanted) {
            Some(before) if before == wanted => false,
            Some(_) if states.0.seconds > 0.0 => {
                (self.from, self.elapsed) = (self.param, 0.0);
                !std::mem::replace(&mut self.fading, true)
            }
            _ => {
                self.param = wanted;
                false
            }
        }
    }

    /// Returns whether the transition goes on.
    pub(crate) fn advance(&mut self, seconds: f32, states: Option<&States>) -> bool {
        self.elapsed += seconds;
        let to = self.to.unwrap_or_default();
        let unfinished = states.map(|states| &states.0).filter(|table| self.elapsed < table.seconds);
        self.param = unfinished.map_or(to, |table| self.from.lerp(to, table.ease.apply(self.elapsed / table.seconds)));
        self.fading = unfinished.is_some();
        self.fading
    }
}
