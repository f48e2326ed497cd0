use std::f32::consts::{FRAC_PI_2, TAU};

/// A curve from (0, 0) to (1, 1) that shapes the progress of a tween or a fade.
///
/// An `Out` curve is its `In` curve turned half round, and `InOut` is the two joined at half size.
///
/// ```
/// use bunraku_math::Ease;
///
/// assert_eq!(Ease::QuadIn.apply(0.5), 0.25);
/// assert_eq!(Ease::ElasticOut.apply(1.0), 1.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[doc(alias("easing", "tween"))]
pub enum Ease {
    /// Constant speed.
    #[default]
    Linear,
    /// 3t² - 2t³: no speed at either end.
    SmoothStep,
    /// 6t⁵ - 15t⁴ + 10t³: no speed or acceleration at either end.
    SmootherStep,
    /// A quarter of a sine wave, with a slow start.
    SineIn,
    /// A quarter of a sine wave, with a slow end.
    SineOut,
    /// A quarter of a sine wave, slow at both ends.
    SineInOut,
    /// t², with a slow start.
    QuadIn,
    /// t², with a slow end.
    QuadOut,
    /// t², slow at both ends.
    QuadInOut,
    /// t³, with a slow start.
    CubicIn,
    /// t³, with a slow end.
    CubicOut,
    /// t³, slow at both ends.
    CubicInOut,
    /// t⁴, with a slow start.
    QuartIn,
    /// t⁴, with a slow end.
    QuartOut,
    /// t⁴, slow at both ends.
    QuartInOut,
    /// t⁵, with a slow start.
    QuintIn,
    /// t⁵, with a slow end.
    QuintOut,
    /// t⁵, slow at both ends.
    QuintInOut,
    /// Doubling every tenth of the way, with a slow start.
    ExpoIn,
    /// Doubling every tenth of the way, with a slow end.
    ExpoOut,
    /// Doubling every tenth of the way, slow at both ends.
    ExpoInOut,
    /// A quarter of a circle, with a slow start.
    CircIn,
    /// A quarter of a circle, with a slow end.
    CircOut,
    /// A quarter of a circle, slow at both ends.
    CircInOut,
    /// Overshooting by a tenth at the start.
    BackIn,
    /// Overshooting by a tenth at the end.
    BackOut,
    /// Overshooting by a twentieth at both ends.
    BackInOut,
    /// Swinging like a spring at the start.
    ElasticIn,
    /// Swinging like a spring at the end.
    ElasticOut,
    /// Swinging like a spring at both ends.
    ElasticInOut,
    /// Bouncing like a ball at the start.
    BounceIn,
    /// Bouncing like a ball at the end.
    BounceOut,
    /// Bouncing like a ball at both ends.
    BounceInOut,
    /// The curve with two control points, as CSS's `cubic-bezier(x1, y1, x2, y2)`.
    ///
    /// The x values are clamped to 0..=1. With a value that is not finite the curve is linear.
    CubicBezier {
        /// The time of the first control point.
        x1: f32,
        /// The progress of the first control point.
        y1: f32,
        /// The time of the second control point.
        x2: f32,
        /// The progress of the second control point.
        y2: f32,
    },
}

impl Ease {
    /// Returns the progress at time `t`: exactly 0 up to `t = 0` (and for NaN), and exactly 1 from `t = 1` on.
    ///
    /// In between, the back, elastic and Bézier curves may leave 0..=1.
    pub fn apply(self, t: f32) -> f32 {
        if t >= 1.0 {
            return 1.0;
        }
        if t <= 0.0 || t.is_nan() {
            return 0.0;
        }
        match self {
            Self::Linear => t,
            Self::SmoothStep => in_out(|t| t * t * (1.5 - 0.5 * t), t),
            Self::SmootherStep => in_out(|t| t * t * t * (2.5 + t * (0.375 * t - 1.875)), t),
            Self::SineIn => sine(t),
            Self::SineOut => out(sine, t),
            Self::SineInOut => in_out(sine, t),
            Self::QuadIn => quad(t),
            Self::QuadOut => out(quad, t),
            Self::QuadInOut => in_out(quad, t),
            Self::CubicIn => cubic(t),
            Self::CubicOut => out(cubic, t),
            Self::CubicInOut => in_out(cubic, t),
            Self::QuartIn => quart(t),
            Self::QuartOut => out(quart, t),
            Self::QuartInOut => in_out(quart, t),
            Self::QuintIn => quint(t),
            Self::QuintOut => out(quint, t),
            Self::QuintInOut => in_out(quint, t),
            Self::ExpoIn => expo(t),
            Self::ExpoOut => out(expo, t),
            Self::ExpoInOut => in_out(expo, t),
            Self::CircIn => circ(t),
            Self::CircOut => out(circ, t),
            Self::CircInOut => in_out(circ, t),
            Self::BackIn => back(t),
            Self::BackOut => out(back, t),
            Self::BackInOut => in_out(back, t),
            Self::ElasticIn => elastic(t),
            Self::ElasticOut => out(elastic, t),
            Self::ElasticInOut => in_out(elastic, t),
            Self::BounceIn => bounce(t),
            Self::BounceOut => out(bounce, t),
            Self::BounceInOut => in_out(bounce, t),
            Self::CubicBezier { x1, y1, x2, y2 } => cubic_bezier([x1, y1, x2, y2], t),
        }
    }
}

fn out(curve: fn(f32) -> f32, t: f32) -> f32 {
    1.0 - curve(1.0 - t)
}

fn in_out(curve: fn(f32) -> f32, t: f32) -> f32 {
    if t < 0.5 { curve(2.0 * t) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * t) / 2.0 }
}

fn sine(t: f32) -> f32 {
    1.0 - (t * FRAC_PI_2).cos()
}

fn quad(t: f32) -> f32 {
    t * t
}

fn cubic(t: f32) -> f32 {
    t * t * t
}

fn quart(t: f32) -> f32 {
    quad(t * t)
}

fn quint(t: f32) -> f32 {
    quart(t) * t
}

/// The common form, `2^(10t - 10)`, jumps by 1/1024 at the start; this one is lowered to begin at 0.
fn expo(t: f32) -> f32 {
    ((10.0 * t).exp2() - 1.0) / 1023.0
}

fn circ(t: f32) -> f32 {
    1.0 - (1.0 - t * t).sqrt()
}

fn back(t: f32) -> f32 {
    /// Puts the lowest point at -0.1.
    const PULL: f32 = 1.70158;
    t * t * (t + PULL * (t - 1.0))
}

fn elastic(t: f32) -> f32 {
    const PERIOD: f32 = 0.3;
    expo(t) * ((1.0 - t) * (TAU / PERIOD)).cos()
}

/// Parabolas of one gravity, each twice as wide as the last. Time is counted in half-widths of the first.
fn bounce(t: f32) -> f32 {
    let time = 22.0 * t;
    let arc = |peak: f32, half_width: f32| (quad(half_width) - quad(time - peak)) / 64.0;
    arc(1.0, 1.0).max(arc(4.0, 2.0)).max(arc(10.0, 4.0)).max(arc(22.0, 8.0))
}

/// Solves x for the curve's parameter by Newton's method, and halves the bracket where that would leave it.
fn cubic_bezier(controls: [f32; 4], t: f32) -> f32 {
    /// Bisection alone exhausts an `f64` in fewer.
    const MAX_ITERATIONS: usize = 64;
    /// Near the precision of an `f64`, because where x is flat a tiny error in it is a large one in y.
    const TOLERANCE: f64 = 1e-14;
    if !controls.iter().all(|value| value.is_finite()) {
        return t;
    }
    let [x1, y1, x2, y2] = controls.map(f64::from);
    let (x1, x2, time) = (x1.clamp(0.0, 1.0), x2.clamp(0.0, 1.0), f64::from(t));
    let value = |first: f64, second: f64, s: f64| 3.0 * s * (1.0 - s) * (first * (1.0 - s) + second * s) + s * s * s;
    let slope = |s: f64| 3.0 * ((1.0 - s) * (x1 * (1.0 - s) + 2.0 * (x2 - x1) * s) + (1.0 - x2) * s * s);
    let (mut low, mut high, mut s) = (0.0, 1.0, time);
    for _ in 0..MAX_ITERATIONS {
        let error = value(x1, x2, s) - time;
        if error.abs() < TOLERANCE {
            break;
        }
        (low, high) = if error < 0.0 { (s, high) } else { (low, s) };
        let newton = s - error / slope(s);
        s = if low < newton && newton < high { newton } else { (low + high) / 2.0 };
    }
    value(y1, y2, s) as f32
}
