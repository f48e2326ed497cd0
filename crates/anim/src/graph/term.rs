//! One condition of a transition.

use super::Parameter;
use super::parameters::{Declared, Value};
use crate::names::unknown;

pub(super) const FINISHED: &str = "finished";

/// A comparison of a parameter with a constant. Flags and triggers are 0 or 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub(super) parameter: usize,
    constant: f32,
    /// Whether it holds below the constant, at it, and above it.
    holds: [bool; 3],
}

/// Longer signs come first, since the shorter are parts of them.
const SIGNS: [(&str, [bool; 3]); 6] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
];

impl Term {
    #[inline(always)]
    pub(super) fn holds(&self, values: &[Value]) -> bool {
        let value = values[self.parameter].now;
        self.holds[usize::from(value >= self.constant) + usize::from(value > self.constant)]
    }

    /// Reads any term but `finished`. The error is the reason.
    pub(super) fn parse(text: &str, parameters: &[Declared]) -> Result<Self, String> {
        let find = |name: &str| {
            let found = parameters.iter().position(|declared| declared.name == name);
            let known = parameters.iter().map(|declared| declared.name.as_str()).chain([FINISHED]);
            found.ok_or_else(|| unknown("parameter", name, known))
        };
        let split = SIGNS.iter().find_map(|&(sign, holds)| Some((text.split_once(sign)?, holds)));
        let Some(((left, right), mut holds)) =
            split.filter(|_| !parameters.iter().any(|declared| declared.name == text))
        else {
            let (name, is_set) = text.strip_prefix('!').map_or((text, true), |name| (name.trim(), false));
            if name == FINISHED || name.contains('=') && find(name).is_err() {
                return Err(format!(
                    "{text:?} is no term: write a flag, !flag, finished, or a comparison such as speed == 1"
                ));
            }
            let parameter = find(name)?;
            return match parameters[parameter].first {
                Parameter::Number(_) => Err(format!("{name:?} is a number, so compare it, as in \"{name} > 0\"")),
                Parameter::Trigger if !is_set => Err(format!("{name:?} is a trigger, which cannot be negated")),
                _ => Ok(Self { parameter, constant: 0.0, holds: [false, !is_set, is_set] }),
            };
        };

        let (mut name, mut constant) = (left.trim(), right.trim());
        let number = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
        if number(constant).is_none() && number(name).is_some() {
            (name, constant) = (constant, name);
            holds.reverse();
        }
        let parameter = find(name)?;
        let Parameter::Number(_) = parameters[parameter].first else {
            return Err(format!("{name:?} is not a number, so write \"{name}\" or \"!{name}\" alone"));
        };
        let constant = number(constant).ok_or_else(|| {
            format!("{name:?} must be compared with one number such as 0.5, and not {constant:?}; give each condition a term of its own")
        })?;
        Ok(Self { parameter, constant, holds })
    }
}
