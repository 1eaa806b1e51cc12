//! A JSON schema of content files, for editors.
//!
//! Nothing here lists a definition's keys. The readers are given made-up values, and what they ask
//! for is written down, so the schema follows them, and a game's own, as they change.

mod explore;
mod file;
mod glossary;
mod json;
mod shape;

use explore::Explorer;
use glossary::Glossary;

use crate::Registry;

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
    pub fn json_schema(&self) -> String {
        let content = file::sample_content(self);
        let mut explorer = Explorer::new(&content);
        let file = explorer.file();
        let glossary = Glossary::new([include_str!("glossary.txt")].iter().chain(&self.glossaries));
        format!("{:#}", json::schema(&file, &explorer.families, &glossary))
    }
}
