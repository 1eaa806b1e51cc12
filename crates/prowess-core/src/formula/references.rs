//! What formulas add to the [`index`] of names.

use super::parse::Parser;
use super::{Alias, List, NamedFormula, Scope, ScopeKind, Term, Wanted, calls, functions};
use crate::Named;
use crate::content::Reader;
use crate::source::{Word, index};

impl Parser<'_> {
    pub(super) fn resolve<T: Named>(&self, word: &Word<'_>) -> Option<T> {
        self.vocabulary.resolve(word.text, self.cursor.origin_of(word))
    }

    pub(super) fn used(&self, kind: &str, word: &Word<'_>) {
        index::used(kind, word.text, self.cursor.origin_of(word));
    }

    /// Offers the words that are right here, but would be poor guesses at a misspelt name.
    pub(super) fn offer_more(&self, word: &Word<'_>) {
        let events = functions::EVENT_WORDS.iter().filter(|_| self.scope.has_event());
        let words = functions::FUNCTIONS.iter().chain(functions::WORDS).chain(events);
        let registered = self.vocabulary.registry.magnitudes.keys().map(String::as_str);
        let words = words.map(|it| it.name).chain(calls::built_in_names()).chain(registered);
        index::offer(word.text, words.chain(self.vocabulary.tags.all_names()));
    }
}

impl NamedFormula {
    /// Reads it with no caller: in a step and in an effect, which between them have every word.
    pub(crate) fn read_alone(&self, reader: &mut Reader<'_>) {
        let Some(text) = self.value.text() else { return };
        for kind in [ScopeKind::Steps, ScopeKind::Execution] {
            reader.scope = Scope { is_in_step: true, ..Scope::new(kind) };
            // `targets` passes both as a number and as a list.
            let any = |name: &String| (name.clone(), Alias::Term(Term::List(List::TARGETS), 1));
            reader.scope.arguments.extend(self.arguments.iter().map(any));
            if reader.formula(&self.value, text, Wanted::Any).is_some() {
                return;
            }
        }
    }
}
