//! One condition of a transition.

use super::Parameter;
use super::parameters::{Declaration, Value};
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

/// Longer operators come first, since the shorter are parts of them.
const OPERATORS: [(&str, [bool; 3]); 6] = [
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
    pub(super) fn parse(text: &str, parameters: &[Declaration]) -> Result<Self, String> {
        // A flag's name may hold an operator.
        if parameters.iter().all(|declared| declared.name != text) {
            for (operator, holds) in OPERATORS {
                if let Some((left, right)) = text.split_once(operator) {
                    return Self::parse_comparison(left.trim(), right.trim(), holds, parameters);
                }
            }
        }
        Self::parse_flag(text, parameters)
    }

    /// Reads `flag`, `!flag` or `trigger`.
    fn parse_flag(text: &str, parameters: &[Declaration]) -> Result<Self, String> {
        let (name, is_set) = match text.strip_prefix('!') {
            Some(name) => (name.trim(), false),
            None => (text, true),
        };
        let parameter = find(name, parameters);
        if name == FINISHED || (name.contains('=') && parameter.is_err()) {
            return Err(format!(
                "{text:?} is no term: write a flag, !flag, finished, or a comparison such as speed == 1"
            ));
        }
        let parameter = parameter?;
        match parameters[parameter].initial {
            Parameter::Number(_) => Err(format!("{name:?} is a number, so compare it, as in \"{name} > 0\"")),
            Parameter::Trigger if !is_set => Err(format!("{name:?} is a trigger, which cannot be negated")),
            _ => Ok(Self { parameter, constant: 0.0, holds: [false, !is_set, is_set] }),
        }
    }

    /// The constant may be on either side.
    fn parse_comparison(
        left: &str,
        right: &str,
        mut holds: [bool; 3],
        parameters: &[Declaration],
    ) -> Result<Self, String> {
        let number = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
        let (mut name, mut constant) = (left, right);
        if number(right).is_none() && number(left).is_some() {
            (name, constant) = (right, left);
            holds.reverse();
        }
        let parameter = find(name, parameters)?;
        let Parameter::Number(_) = parameters[parameter].initial else {
            return Err(format!("{name:?} is not a number, so write \"{name}\" or \"!{name}\" alone"));
        };
        let Some(constant) = number(constant) else {
            return Err(format!(
                "{name:?} must be compared with one number such as 0.5, and not {constant:?}; \
                 give each condition a term of its own"
            ));
        };
        Ok(Self { parameter, constant, holds })
    }
}

fn find(name: &str, parameters: &[Declaration]) -> Result<usize, String> {
    let names = parameters.iter().map(|declared| declared.name.as_str());
    names.clone().position(|other| other == name).ok_or_else(|| unknown("parameter", name, names.chain([FINISHED])))
}
