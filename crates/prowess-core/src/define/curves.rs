definition! {
    /// A function of one number, which formulas read as `curve(Name, x)`.
    Curve in "curves" listing "keys" {}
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
}
values!(CurveKey);
