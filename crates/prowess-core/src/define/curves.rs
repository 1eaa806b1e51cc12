use super::Extrapolation;
use crate::Interpolation;

definition! {
    /// A function of one number, which formulas read as `curve(Name, x)`.
    Curve in "curves" listing "keys" {
        /// Adds a key that has its own interpolation or tangents.
        push key(CurveKey) = "keys";
        /// How it runs between keys.
        set interpolation(Interpolation);
        /// How it runs before the first key.
        set before(Extrapolation);
        /// How it runs after the last key.
        set after(Extrapolation);
        /// Its value if it has no keys.
        set default_value(into f64) = "default";
    }
}

impl Curve {
    /// Adds a key.
    #[track_caller]
    pub fn point(self, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self { fields: self.fields.push("keys", [x.into(), y.into()]), ..self }
    }
}

builder! {
    /// A key of a [`Curve`].
    CurveKey
    new {
        /// The curve is `y` at `x`.
        new(x: [into f64], y: [into f64]);
    }
    keys {
        /// How the curve runs from here to the next key.
        set interpolation(Interpolation);
        /// The slope coming in.
        set arrive(into f64);
        /// The slope going out.
        set leave(into f64);
        /// How far the incoming tangent reaches, from 0 to 1.
        set arrive_weight(into f64);
        /// How far the outgoing tangent reaches, from 0 to 1.
        set leave_weight(into f64);
    }
}
values!(CurveKey);
