use super::fields::Fields;

definition! {
    /// The timeline of an animation.
    Montage in "montages" {
        /// How long it is, in seconds. This is required.
        set length(into f64);
        /// The seconds that it takes to blend in.
        set blend_in(into f64);
        /// How many seconds before its end it begins to blend out.
        set blend_out(into f64);
        /// Adds a section. The first must be at 0.
        push section(Section) = "sections";
    }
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
    keys {
        /// The section that follows it, or `"end"`.
        set next(into String);
    }
}
values!(Section);
