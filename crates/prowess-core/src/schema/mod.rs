//! Offers the readers of content to `prowess_schema`, which works out a schema from them.

mod file;

use crate::Registry;
use crate::content::{Reader, Survey};
use crate::internal::ScenarioFormat;

/// # Editors
impl Registry {
    /// Gives descriptions to the [schema](Self::json_schema): lines of `name: text`, with a rule's
    /// keys indented under it. Magnitudes are called inside formulas, where a schema cannot look.
    ///
    /// ```
    /// prowess::Registry::new().describe(
    ///     "game.dash: Moves the owner along its aim.
    ///        metres: How far.",
    /// );
    /// ```
    pub fn describe(&mut self, glossary: &'static str) -> &mut Self {
        self.glossaries.push(glossary);
        self
    }

    /// A JSON schema (draft 7) of content and scenario files that use these rules.
    ///
    /// It learns a rule's keys by calling its setup function with made-up settings. It knows
    /// spellings and types, and leaves names, formulas and missing keys to the loader.
    pub fn json_schema<S>(&self) -> String
    where
        Self: ScenarioFormat<S>,
    {
        let content = file::sample_content(self);
        let read = |file: &_, subject| {
            let mut reader = Reader::new(&content.vocabulary);
            reader.survey = Some(Survey { subject, notes: Default::default() });
            file::read::<S>(file, &content, &mut reader);
            reader.survey.map(|survey| survey.notes.into_inner()).unwrap_or_default()
        };
        let glossaries = [&[Self::GLOSSARY], &self.glossaries[..]].concat();
        prowess_schema::json_schema(&read, &glossaries)
    }
}
