use super::fields::Fields;

definition! {
    /// The timeline of an animation.
    Montage in "montages" {}
}

impl Montage {
    /// Sends the gameplay event `event` when playback passes `at` seconds.
    #[track_caller]
    pub fn marker(self, at: impl Into<f64>, event: impl Into<String>) -> Self {
        let marker = Fields::new().set("at", at.into()).set("event", event.into());
        Self { fields: self.fields.push("markers", marker), ..self }
    }
}

builder! {
    /// A named stretch of a [`Montage`].
    Section
    new {
        /// A section from `at` seconds up to the next one.
        new(name: [into String], at: [into f64]);
    }
}
values!(Section);
